//! What an answer shows the checker: its verdict, its pieces, and its queens and kings.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::kernel::board::Cell;

/// The three outcomes. A limit reached is never `No`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// There is a solution.
    Yes,
    /// There is none.
    No,
    /// A limit was reached first.
    Unknown,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Yes => "yes",
            Self::No => "no",
            Self::Unknown => "unknown",
        })
    }
}

/// One piece of a solution.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlacedPiece {
    /// The kind of piece, such as `rook`.
    pub piece: String,
    /// The name of its army.
    pub army: String,
    /// Where it stands.
    pub cell: Cell,
}

/// The fields of `ponder` and `kings`. Cells are listed rank by rank from a1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PonderDetails {
    /// Where the queens stand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub queens: Option<Vec<Cell>>,
    /// The empty squares that exactly two queens attack.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub safe: Option<Vec<Cell>>,
    /// One arrangement of the kings, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kings: Option<Vec<Cell>>,
    /// The number of arrangements of the kings.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "crate::kernel::decimal::optional"
    )]
    pub ways: Option<BigUint>,
    /// For each number of ways, the number of placements of the queens that have it.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "spectrum")]
    pub spectrum: Option<BTreeMap<BigUint, BigUint>>,
}

mod spectrum {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{BTreeMap, BigUint};
    use crate::kernel::decimal::Decimal;

    type Spectrum = Option<BTreeMap<BigUint, BigUint>>;

    pub fn serialize<S: Serializer>(spectrum: &Spectrum, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = spectrum.iter().flatten();
        serializer.collect_map(entries.map(|(ways, count)| (ways.to_string(), count.to_string())))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Spectrum, D::Error> {
        let entries = BTreeMap::<Decimal, Decimal>::deserialize(deserializer)?;
        Ok(Some(entries.into_iter().map(|(ways, count)| (ways.0, count.0)).collect()))
    }
}
