//! Paths and circuits, as a certificate writes them and as sets of moves.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::TheoremQuestion;
use crate::kernel::board::Cell;
use crate::kernel::error::{Result, bail, ensure};

/// A move is written as one digit of this base.
pub(super) const RADIX: u32 = 36;

/// The two cells of a move.
pub type Move = [Cell; 2];

/// A first cell, and a digit for each move: its place among the piece's leaps, in sorted order. The
/// move that closes a circuit is not written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Walk {
    from: Cell,
    moves: String,
}

impl Walk {
    /// Each cell must be a move from the one before.
    pub fn through(cells: &[Cell], question: &TheoremQuestion) -> Self {
        let leaps = question.leaps();
        let digit = |step: Move| {
            let place = leaps.binary_search(&leap(step)).expect("a walk is made of moves");
            char::from_digit(place as u32, RADIX).expect("the piece has few enough moves")
        };
        Self { from: cells[0], moves: moves_of(cells, false).map(digit).collect() }
    }

    pub fn cells(&self, question: &TheoremQuestion) -> Result<Vec<Cell>> {
        let leaps = question.leaps();
        let mut cells = vec![self.from];
        for digit in self.moves.chars() {
            let last = cells[cells.len() - 1];
            let leap = digit.to_digit(RADIX).and_then(|place| leaps.get(place as usize));
            let Some(next) = leap.and_then(|&leap| after(last, leap)) else {
                bail!(Rejected, "{digit:?} is no move from {last}")
            };
            cells.push(next);
        }
        Ok(cells)
    }
}

pub fn after(cell: Cell, (rows, cols): (i32, i32)) -> Option<Cell> {
    Some(Cell::new(cell.row.checked_add_signed(rows)?, cell.col.checked_add_signed(cols)?))
}

/// The vector of a move between two cells that are known to be on a board.
pub(super) fn leap([from, to]: Move) -> (i32, i32) {
    (to.row as i32 - from.row as i32, to.col as i32 - from.col as i32)
}

/// The move with its lesser cell first.
pub fn sorted([a, b]: Move) -> Move {
    [a.min(b), a.max(b)]
}

pub fn shifted(cells: Move, [rows, cols]: [u32; 2]) -> Move {
    cells.map(|cell| Cell::new(cell.row + rows, cell.col + cols))
}

/// The moves of a path, with the closing one if it is a circuit.
pub fn moves_of(cells: &[Cell], closed: bool) -> impl Iterator<Item = Move> + '_ {
    let closing = cells.last().zip(cells.first()).filter(|_| closed);
    cells.iter().zip(cells.iter().skip(1)).chain(closing).map(|(&from, &to)| [from, to])
}

/// The cells in order, if the moves form exactly one path, or exactly one circuit.
pub(super) fn trace(moves: &[Move], closed: bool) -> Result<Vec<Cell>> {
    let mut links: FxHashMap<Cell, Vec<Cell>> = FxHashMap::default();
    for &[a, b] in moves {
        links.entry(a).or_default().push(b);
        links.entry(b).or_default().push(a);
    }
    ensure!(
        links.values().all(|others| others.len() <= 2)
            && links.len() == moves.len() + usize::from(!closed),
        Rejected,
        "the moves do not meet in twos"
    );
    let starts = links.iter().filter(|(_, others)| closed || others.len() == 1);
    let mut next = starts.map(|(&cell, _)| cell).min();
    let mut cells = Vec::new();
    while let Some(cell) = next {
        cells.push(cell);
        let others = links.remove(&cell).unwrap_or_default();
        next = others.into_iter().find(|other| links.contains_key(other));
    }
    ensure!(links.is_empty(), Rejected, "the moves close a short circuit");
    Ok(cells)
}
