//! A placement as the symbols on its cells.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::answer::Answer;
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

impl Answer {
    /// Each piece of the placement, with its army.
    pub(crate) fn placed(&self, puzzle: &Puzzle) -> Vec<(Cell, usize)> {
        let army = |name: &str| puzzle.armies.iter().position(|x| x.name == name).unwrap_or(0);
        match &self.placement.pieces {
            Some(pieces) => pieces.iter().map(|piece| (piece.cell, army(&piece.army))).collect(),
            None => self.cells.iter().flatten().map(|&cell| (cell, 0)).collect(),
        }
    }
}

/// The answer's grid, if it has a placement; on a graph, the symbol of each vertex by its name.
pub(super) fn symbols(puzzle: &Puzzle, answer: &Answer) -> Option<Json> {
    let pieces = answer.cells.as_ref().map(|_| answer.placed(puzzle))?;
    if let Some(grid) = Grid::of(puzzle, &pieces) {
        return serde_json::to_value(grid).ok();
    }
    let (marks, mut named) = (puzzle.symbols(), serde_json::Map::new());
    let empty = puzzle.board.cells().map(|vertex| (vertex, puzzle.blank_symbol()));
    let held = empty.chain(pieces.iter().map(|&(vertex, army)| (vertex, &*marks[army])));
    named.extend(held.map(|(vertex, symbol)| (vertex.to_string(), symbol.into())));
    Some(named.into())
}
