//! The move-graph question.

use serde::{Deserialize, Serialize};

use crate::board::{Board, Piece};
use crate::error::Result;

/// What does the move graph of a piece look like?
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphQuestion {
    /// The piece that moves.
    pub piece: Piece,
    /// The board.
    #[serde(flatten)]
    pub board: Board,
}

impl GraphQuestion {
    pub(crate) fn validate(&self) -> Result<()> {
        Ok(())
    }
}
