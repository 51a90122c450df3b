//! Why an answer is no or unknown, in words and as marks on the board.

use serde::{Deserialize, Serialize};

use crate::kernel::board::Cell;
use crate::kernel::error::Stop;
use crate::solve::tour::count::BEYOND_ANY_MEMORY;

/// The reason for a no or an unknown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reason {
    /// A short name for the kind of reason, such as `snag` or `timeout`.
    pub kind: String,
    /// The argument, in a few sentences.
    pub text: String,
    /// The boards that the sentences refer to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) figures: Vec<Figure>,
}

/// One marked copy of the board.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figure {
    pub caption: String,
    /// A letter, a weight or another short mark for some of the cells.
    pub labels: Vec<(Cell, String)>,
    /// Moves to draw, such as the forced ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<(Cell, Cell)>,
    /// What those moves are, for a legend.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub lines: String,
}

impl Figure {
    /// Adds moves to draw, and says what they are.
    pub(super) fn with_moves(self, moves: Vec<(Cell, Cell)>, lines: &str) -> Self {
        let lines = if moves.is_empty() { String::new() } else { lines.into() };
        Self { moves, lines, ..self }
    }
}

impl Reason {
    pub(crate) fn new(kind: &str, text: impl Into<String>) -> Self {
        Self { kind: kind.to_string(), text: text.into(), figures: Vec::new() }
    }

    pub(crate) fn stopped(stop: Stop) -> Self {
        let kind = match stop {
            Stop::Timeout => "timeout",
            Stop::Interrupted => "interrupted",
            Stop::SolverLimit => "solver-gave-up",
            Stop::Memory { .. } => "memory",
        };
        if matches!(stop, Stop::Memory { needed: BEYOND_ANY_MEMORY, .. }) {
            let text = "Not settled: there are too many to count one by one, and a sweep of so wide a board needs more memory than any machine has.";
            return Self::new(kind, text);
        }
        Self::new(kind, format!("Not settled: {stop}."))
    }

    /// Adds a board with these marks, if there are any.
    pub(super) fn with_figure(mut self, caption: &str, labels: Vec<(Cell, String)>) -> Self {
        if !labels.is_empty() {
            self.figures.push(Figure { caption: caption.into(), labels, ..Figure::default() });
        }
        self
    }
}
