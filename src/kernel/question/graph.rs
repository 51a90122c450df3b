//! The move-graph question.

use serde::{Deserialize, Serialize};

use super::TourQuestion;
use crate::kernel::board::{Board, MoveGraph, Piece, Squares};
use crate::kernel::error::Result;

/// What does the move graph of a piece look like? The answer is yes if it is connected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphQuestion {
    /// The piece that moves.
    pub piece: Piece,
    /// The board.
    #[serde(flatten)]
    pub board: Board,
    /// The cells of the graph. If `None`, those that a tour would visit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub squares: Option<Squares>,
    /// Whether the forced moves are those of an open tour, rather than a closed one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
}

impl GraphQuestion {
    /// The graph on the cells that a tour would visit.
    pub fn new(piece: Piece, board: Board) -> Self {
        Self { piece, board, squares: None, open: false }
    }

    fn as_tour(&self) -> TourQuestion {
        let tour = TourQuestion::new(self.piece.clone(), self.board.clone());
        TourQuestion { squares: self.squares, ..tour }
    }

    /// The colours in the graph, with the default filled in.
    pub(crate) fn chosen_squares(&self) -> Squares {
        self.as_tour().toured_squares()
    }

    /// Such as "knight on 8x8". It holds no word of a user's.
    pub(crate) fn title(&self) -> String {
        match self.board.graph() {
            Some(_) => self.board.description(),
            None => format!("{} on {}", self.piece, self.board.description()),
        }
    }

    pub(crate) fn graph(&self) -> Result<MoveGraph> {
        self.as_tour().graph()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.as_tour().validate()
    }
}
