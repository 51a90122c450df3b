//! Families of boards, whose sides run through arithmetic progressions.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The numbers `from + i * step`, for every i from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sides {
    /// The least.
    pub from: u32,
    /// 0 if there is no other.
    pub step: u32,
}

impl Sides {
    pub(crate) fn only(side: u32) -> Self {
        Self { from: side, step: 0 }
    }

    /// The i that gives this side, if it is one of them.
    pub(crate) fn place(self, side: u32) -> Option<u32> {
        let beyond = side.checked_sub(self.from)?;
        beyond.is_multiple_of(self.step).then(|| beyond / self.step.max(1))
    }

    pub(crate) fn up_to(self, last: u32) -> impl Iterator<Item = u32> + Clone {
        let last = if self.step == 0 { last.min(self.from) } else { last };
        (self.from..=last).step_by(self.step.max(1) as usize)
    }
}

/// Every board with one of these numbers of ranks, and one of these numbers of files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    pub rows: Sides,
    pub cols: Sides,
}

impl Family {
    pub fn new([rows, cols]: [u32; 2], steps: [u32; 2]) -> Self {
        Self {
            rows: Sides { from: rows, step: steps[0] },
            cols: Sides { from: cols, step: steps[1] },
        }
    }

    pub fn steps(self) -> [u32; 2] {
        [self.rows.step, self.cols.step]
    }

    pub fn is_single(self) -> bool {
        self.steps() == [0, 0]
    }

    /// The ranks and files of the board that is so many steps from the first.
    pub fn board(self, [i, j]: [u32; 2]) -> [u32; 2] {
        [self.rows.from + i * self.rows.step, self.cols.from + j * self.cols.step]
    }

    /// The inverse of [`Self::board`].
    pub fn place(self, [rows, cols]: [u32; 2]) -> Option<[u32; 2]> {
        Some([self.rows.place(rows)?, self.cols.place(cols)?])
    }

    pub fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows }
    }

    /// Whether it has the board or its transpose.
    pub fn holds(self, board: [u32; 2]) -> bool {
        self.place(board).is_some() || self.transposed().place(board).is_some()
    }
}

/// Such as "5x16", "5 x (20 + 2j)" or "(1 + 2i) x (1 + 2j)".
impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |Sides { from, step }, index| match step {
            0 => from.to_string(),
            1 => format!("({from} + {index})"),
            _ => format!("({from} + {step}{index})"),
        };
        let times = if self.is_single() { "x" } else { " x " };
        write!(f, "{}{times}{}", side(self.rows, 'i'), side(self.cols, 'j'))
    }
}
