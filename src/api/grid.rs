//! A placement as the symbols on its cells.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::kernel::board::Cell;
use crate::kernel::question::place::Puzzle;

/// Symbols rank by rank, the top rank first. An empty cell is `"."`, and a hole `" "`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Grid {
    /// One placement on a flat board.
    Ranks(Vec<Vec<String>>),
    /// One grid for each placement, or for each layer.
    Several(Vec<Grid>),
}

impl Grid {
    /// `None` on a graph, which has no ranks.
    pub(crate) fn of(puzzle: &Puzzle, pieces: &[(Cell, usize)]) -> Option<Self> {
        let (board, symbols) = (&puzzle.board, puzzle.symbols());
        let located =
            |&(cell, army): &(Cell, usize)| ((puzzle.placement_of(army), cell), &*symbols[army]);
        let shown: FxHashMap<_, _> = pieces.iter().map(located).collect();
        let symbol = |placement, cell| match shown.get(&(placement, cell)) {
            Some(symbol) => symbol.to_string(),
            None if board.contains(cell) => puzzle.blank_symbol().into(),
            None => " ".into(),
        };
        let [layers, rows, cols] = board.sides();
        let ranks = |placement, layer| {
            let rank = |row| {
                (0..cols).map(|col| symbol(placement, board.cell_at([layer, row, col]))).collect()
            };
            Self::Ranks((0..rows).rev().map(rank).collect())
        };
        let whole = |placement| match board.layers() {
            Some(_) => Self::Several((0..layers).map(|layer| ranks(placement, layer)).collect()),
            None => ranks(placement, 0),
        };
        board.graph().is_none().then(|| match puzzle.placement_count() {
            1 => whole(0),
            count => Self::Several((0..count).map(whole).collect()),
        })
    }
}
