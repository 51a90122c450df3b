//! "Yes" for a strip: a tour that crosses two seams alike, so that what lies between can repeat.
//!
//! Left of a seam, a tour falls into strands. Each links two of the crossing moves, or one of them
//! and an end of the tour. Whether the whole is a tour depends on the left part only through that
//! *pairing*, and one more copy of the middle turns equal pairings into equal pairings. So once a
//! pairing comes back, every longer board is like one that was checked.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::walk::{shifted, trace};
use super::{Family, Move, TheoremQuestion, Walk, moves_of, refusal};
use crate::kernel::board::Cell;
use crate::kernel::check::tour::check_path;
use crate::kernel::error::{Result, bail, ensure};

/// The most copies that are added before a pairing must have come back.
const MAX_REPEATS: u32 = 120;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pump {
    /// A tour of the family's first board.
    pub tour: Walk,
    /// The first file of the middle, which is as long as the family's step.
    pub middle: u32,
}

/// A move across a seam: the rank and the file, counted from the seam, of its left and right cells.
type Crossing = [(u32, i64); 2];

/// For each move of a tour across the seam just left of a file, the one at the other end of its
/// strand on the left; or `None` if the tour ends there.
fn pairing(tour: &[Cell], closed: bool, seam: u32) -> BTreeMap<Crossing, Option<Crossing>> {
    let is_left = |cell: Cell| cell.col < seam;
    let crossing = |[a, b]: Move| {
        let cells = if is_left(a) { [a, b] } else { [b, a] };
        cells.map(|cell| (cell.row, i64::from(cell.col) - i64::from(seam)))
    };
    let across: Vec<Move> =
        moves_of(tour, closed).filter(|&[a, b]| is_left(a) != is_left(b)).collect();
    let mut pairing: BTreeMap<_, _> = across.iter().map(|&step| (crossing(step), None)).collect();
    let following = across.iter().skip(1).chain(across.first().filter(|_| closed));
    for (&entry, &exit) in across.iter().zip(following).filter(|(entry, _)| is_left(entry[1])) {
        pairing.insert(crossing(entry), Some(crossing(exit)));
        pairing.insert(crossing(exit), Some(crossing(entry)));
    }
    pairing
}

impl Pump {
    /// The tour with so many more copies of the middle. A move belongs to the file of its left
    /// cell.
    pub fn tour(&self, question: &TheoremQuestion, step: u32, more: u32) -> Result<Vec<Cell>> {
        let mut moves = Vec::new();
        for [a, b] in moves_of(&self.tour.cells(question)?, question.closed) {
            let copies = match a.col.min(b.col).checked_sub(self.middle) {
                None => 0..=0,
                Some(beyond) if beyond < step => 0..=more,
                Some(_) => more..=more,
            };
            moves.extend(copies.map(|copy| shifted([a, b], [0, copy * step])));
        }
        trace(&moves, question.closed)
    }

    pub fn check(&self, question: &TheoremQuestion, family: Family) -> Result<()> {
        let ([up, step], closed) = (family.steps(), question.closed);
        ensure!(up == 0 && step > 0, Rejected, "a pump adds files, and no ranks");
        ensure!(self.middle < family.cols.from, Rejected, "the middle is not on the board");
        let first = self.tour.cells(question)?;
        check_path(&question.on(family.board([0, 0]))?, &first)?;
        let [left, right] = [0, step].map(|by| pairing(&first, closed, self.middle + by));
        ensure!(
            !left.is_empty() && left.keys().eq(right.keys()),
            Rejected,
            "the tour does not cross the two sides of the middle by the same moves"
        );

        let mut seen = BTreeSet::from([right]);
        for more in 1..=MAX_REPEATS {
            let [rows, cols] = family.board([0, more]);
            let refusal = &refusal(format!("on {rows}x{cols},"));
            let tour = self.tour(question, step, more).map_err(refusal)?;
            check_path(&question.on([rows, cols])?, &tour).map_err(refusal)?;
            if !seen.insert(pairing(&tour, closed, self.middle + (more + 1) * step)) {
                return Ok(());
            }
        }
        bail!(Rejected, "no pairing of the strands comes back within {MAX_REPEATS} copies")
    }
}
