//! What is asked, as plain data. A question holds all that its answer depends on, and nothing
//! about how to find it.

mod conditions;
pub mod graph;
pub mod place;
pub mod ponder;
mod reach;
mod stored;
pub mod tour;
pub mod tour_rules;

use serde::{Deserialize, Serialize};

pub use conditions::{Length, TourConditions};
pub use graph::GraphQuestion;
pub use place::{PlaceQuestion, Puzzle};
pub use ponder::{KingsQuestion, PonderQuestion};
pub use stored::unknown_key;
pub use tour::TourQuestion;

use crate::kernel::board::Board;
use crate::kernel::error::Result;

/// Any question. Each kind converts into it with `.into()`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Question {
    /// Queens whose safe squares hold kings in a given number of ways.
    Ponder(PonderQuestion),
    /// The kings on the safe squares of given queens.
    Kings(KingsQuestion),
    /// A tour, or a longest path.
    Tour(TourQuestion),
    /// A placement of one kind of piece.
    Place(PlaceQuestion),
    /// A placement under the rules of a puzzle file.
    #[serde(rename = "solve")]
    Puzzle(Puzzle),
    /// The shape of a move graph.
    Graph(GraphQuestion),
}

impl Question {
    /// The board or graph, unless the question makes its own.
    pub(crate) fn board(&self) -> Option<&Board> {
        match self {
            Self::Tour(question) => Some(&question.board),
            Self::Place(question) => Some(&question.board),
            Self::Puzzle(question) => Some(&question.board),
            Self::Graph(question) => Some(&question.board),
            _ => None,
        }
    }

    pub(crate) fn is_on_graph(&self) -> bool {
        self.board().is_some_and(|board| board.graph().is_some())
    }

    /// Refuses a question that is malformed or past a limit. The other layers rely on this.
    pub(crate) fn validate(&self) -> Result<()> {
        match self {
            Self::Ponder(question) => question.validate(),
            Self::Kings(question) => question.validate(),
            Self::Tour(question) => question.validate(),
            Self::Place(question) => question.validate(),
            Self::Puzzle(question) => question.validate(),
            Self::Graph(question) => question.validate(),
        }
    }
}

macro_rules! into_question {
    ($($variant:ident($kind:ty)),+) => {$(
        impl From<$kind> for Question {
            fn from(question: $kind) -> Self {
                Self::$variant(question)
            }
        }
    )+};
}

into_question!(
    Ponder(PonderQuestion),
    Kings(KingsQuestion),
    Tour(TourQuestion),
    Place(PlaceQuestion),
    Puzzle(Puzzle),
    Graph(GraphQuestion)
);
