//! Placement questions.

use serde::{Deserialize, Serialize};

use crate::error::Result;

/// A placement of one kind of piece.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlaceQuestion {}

/// A placement under the rules of a puzzle file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Puzzle {}

impl PlaceQuestion {
    pub(crate) fn validate(&self) -> Result<()> {
        Ok(())
    }
}

impl Puzzle {
    pub(crate) fn validate(&self) -> Result<()> {
        Ok(())
    }
}
