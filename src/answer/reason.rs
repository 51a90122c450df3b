//! Why an answer is no or unknown, in words and as marks on the board.

use serde::{Deserialize, Serialize};

use crate::kernel::board::Cell;
use crate::kernel::error::Stop;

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
}

impl Reason {
    pub(crate) fn new(kind: &str, text: impl Into<String>) -> Self {
        Self { kind: kind.to_string(), text: text.into(), figures: Vec::new() }
    }

    pub(crate) fn stopped(stop: Stop) -> Self {
        let kind = match stop {
            Stop::Timeout => "timeout",
            Stop::Interrupted => "interrupted",
            Stop::Memory { .. } => "memory",
        };
        Self::new(kind, format!("Not settled: {stop}."))
    }
}
