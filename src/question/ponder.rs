//! The two questions of IBM's Ponder This for February 2023.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::board::Cell;
use crate::error::Result;

/// Non-attacking queens whose safe squares hold the kings in exactly `ways` ways.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PonderQuestion {
    /// The side of the board, and the number of queens.
    pub size: u32,
    /// The number of kings.
    pub kings: u32,
    /// The number of ways wanted, or `None` for the spectrum of all of them.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "crate::decimal::optional")]
    pub ways: Option<BigUint>,
}

/// In how many ways do the safe squares of these queens hold the kings?
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KingsQuestion {
    /// One queen for each rank of a square board.
    pub queens: Vec<Cell>,
    /// The number of kings.
    pub kings: u32,
}

impl PonderQuestion {
    pub(crate) fn validate(&self) -> Result<()> {
        Ok(())
    }
}

impl KingsQuestion {
    pub(crate) fn validate(&self) -> Result<()> {
        Ok(())
    }
}
