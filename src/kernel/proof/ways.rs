//! What certifies a number of ways. `docs/proof-format.md` defines the format.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::kernel::board::Cell;
use crate::kernel::decimal::Decimal;

/// The kings have exactly `ways` arrangements on the safe squares of `queens`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaysCertificate {
    pub queens: Vec<Cell>,
    #[serde(with = "crate::kernel::decimal")]
    pub ways: BigUint,
    pub evidence: Evidence,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// The lower left cells of 2x2 blocks that cover the safe squares, and are fewer than the
    /// kings.
    Blocks(Vec<Cell>),
    /// The safe squares, in groups that do not touch each other.
    Groups(Vec<Group>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub cells: Vec<Cell>,
    /// Entry k is the number of ways to place k kings on the cells. The list ends at the most that
    /// fit, or at the number in the question.
    pub counts: Vec<Decimal>,
}

/// Whether the 2x2 block with this lower left corner holds the cell.
pub fn covers(corner: Cell, cell: Cell) -> bool {
    (corner.row..=corner.row + 1).contains(&cell.row)
        && (corner.col..=corner.col + 1).contains(&cell.col)
}
