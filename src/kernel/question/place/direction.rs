//! The directions to which an army's moves may be held.

use serde::{Deserialize, Serialize};

use crate::kernel::board::Vector;

/// North is up the board. A step that is neither along a rank nor along a file, such as a knight's,
/// has the direction of the quarter that it points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    N,
    Ne,
    E,
    Se,
    S,
    Sw,
    W,
    Nw,
}

impl Direction {
    /// Those in which a pawn attacks.
    pub const OF_PAWN: [Self; 2] = [Self::Ne, Self::Nw];

    pub fn of(step: Vector) -> Option<Self> {
        match (step.rows.signum(), step.cols.signum()) {
            (1, 0) => Some(Self::N),
            (1, 1) => Some(Self::Ne),
            (0, 1) => Some(Self::E),
            (-1, 1) => Some(Self::Se),
            (-1, 0) => Some(Self::S),
            (-1, -1) => Some(Self::Sw),
            (0, -1) => Some(Self::W),
            (1, -1) => Some(Self::Nw),
            _ => None,
        }
    }
}
