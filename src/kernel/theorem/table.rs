//! The answer for every board, and the check that the families leave none out.
//!
//! Beyond the greatest `from`, whether a side belongs to a progression depends only on its
//! remainder by the least common multiple of the steps. So the boards up to the sum of those two
//! stand for all.

use num_integer::Integer;

use super::{Family, Sides};
use crate::kernel::error::{Result, bail, ensure};

/// The most that the greatest `from` and the common multiple of the steps may add up to.
pub const MAX_SPAN: u32 = 5000;

/// For each board: yes, no, or `None` for unknown.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The ranks of the strip, if only one is covered.
    pub strip: Option<u32>,
    /// A side above this has the same answers as the side one period longer.
    pub threshold: u32,
    pub period: u32,
    /// By ranks and files from 1. The outer `None` marks a board of no family.
    answers: Vec<Vec<Option<Option<bool>>>>,
}

impl Table {
    /// From families that are within [`MAX_SPAN`], each with its answer.
    pub fn new(strip: Option<u32>, cases: &[(Family, Option<bool>)]) -> Result<Self> {
        let sides = || cases.iter().flat_map(|(family, _)| [family.rows, family.cols]);
        let threshold = sides().map(|sides| sides.from).chain(strip).max().unwrap_or(0);
        let mut period = 1;
        for Sides { step, .. } in sides() {
            period = period.lcm(&step.max(1));
            ensure!(
                threshold + period <= MAX_SPAN,
                Rejected,
                "the families do not repeat within {MAX_SPAN} ranks and files"
            );
        }

        let span = threshold + period;
        let mut answers = vec![vec![None; span as usize + 1]; span as usize + 1];
        for &(family, answer) in cases {
            for family in [family, family.transposed()] {
                for rows in family.rows.up_to(span) {
                    for cols in family.cols.up_to(span) {
                        let known: &mut Option<Option<bool>> =
                            &mut answers[rows as usize][cols as usize];
                        if let (Some(old), Some(new)) = (known.flatten(), answer) {
                            ensure!(old == new, Rejected, "two cases differ on {rows}x{cols}");
                        }
                        *known = Some(known.flatten().or(answer));
                    }
                }
            }
        }
        for rows in strip.map_or(1..=span, |rows| rows..=rows) {
            if let Some(cols) = (1..=span).find(|&at| answers[rows as usize][at as usize].is_none())
            {
                bail!(Rejected, "the families leave out {rows}x{cols}");
            }
        }
        Ok(Self { strip, threshold, period, answers })
    }

    /// Whether the board has a tour, if that is settled.
    pub fn answer(&self, board: [u32; 2]) -> Option<bool> {
        let [rows, cols] = board.map(|side| match side.checked_sub(self.threshold + 1) {
            Some(beyond) => self.threshold + 1 + beyond % self.period,
            None => side,
        });
        self.answers[rows as usize][cols as usize].flatten()
    }
}
