//! Queens and kings as linear constraints.
//!
//! The queens of its rank and its file attack every empty square. So a square is safe exactly when
//! neither of its diagonals holds a queen.
//!
//! Stored proofs cite these variables and constraints by number, so their order is part of proof
//! format 1.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::kernel::board::Cell;
use crate::kernel::constraint::{Constraint, System, Var, require_size};
use crate::kernel::error::Result;

/// The literals that define one variable of a counter.
const COUNTER_LITERALS: u64 = 10;

/// The safe squares of non-attacking queens, one for each rank; rank by rank from a1.
pub fn safe_squares(queens: &[Cell]) -> Vec<Cell> {
    let size = queens.len() as u32;
    let diagonals =
        |cell: Cell| [cell.row + cell.col, 3 * size + cell.row - cell.col].map(|d| d as usize);
    let mut taken = vec![false; 4 * queens.len()];
    queens.iter().flat_map(|&queen| diagonals(queen)).for_each(|diagonal| taken[diagonal] = true);
    let cells = (0..size).flat_map(|row| (0..size).map(move |col| Cell::new(row, col)));
    cells.filter(|&cell| diagonals(cell).iter().all(|&diagonal| !taken[diagonal])).collect()
}

/// The cell and those that a king attacks from it, on a board with no far edges.
pub fn around(cell: Cell) -> impl Iterator<Item = Cell> {
    let near = |place: u32| place.saturating_sub(1)..=place + 1;
    near(cell.row).flat_map(move |row| near(cell.col).map(move |col| Cell::new(row, col)))
}

/// The king-connected groups of sorted cells: each sorted, in the order of their first cells.
pub fn groups(cells: &[Cell]) -> Vec<Vec<Cell>> {
    let mut left: FxHashSet<Cell> = cells.iter().copied().collect();
    let mut groups = Vec::new();
    for &first in cells {
        if !left.remove(&first) {
            continue;
        }
        let (mut group, mut next) = (vec![first], 0);
        while let Some(&cell) = group.get(next) {
            group.extend(around(cell).filter(|near| left.remove(near)));
            next += 1;
        }
        group.sort_unstable();
        groups.push(group);
    }
    groups
}

/// The safe squares in the order of their variables. Going group by group lets a solver count the
/// kings as it goes, where another order gives it a pigeonhole formula.
pub fn king_cells(queens: &[Cell]) -> Vec<Cell> {
    groups(&safe_squares(queens)).concat()
}

/// The variables of the cells on each line, where `lines` names those through a cell.
fn members<L: Ord, const N: usize>(
    cells: &[Cell],
    lines: impl Fn(Cell) -> [L; N],
) -> BTreeMap<L, Vec<Var>> {
    let mut members: BTreeMap<L, Vec<Var>> = BTreeMap::new();
    for (&cell, variable) in cells.iter().zip(Var::all(cells.len() as u32)) {
        lines(cell).into_iter().for_each(|line| members.entry(line).or_default().push(variable));
    }
    members
}

/// Variable i is a king on the i-th cell. Two kings touch exactly when a 2x2 block holds both.
pub fn kings_system(cells: &[Cell], kings: Option<u32>) -> System {
    let blocks =
        |Cell { row, col, .. }| [(row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)];
    let shared: BTreeSet<_> =
        members(cells, blocks).into_values().filter(|block| block.len() > 1).collect();
    let mut constraints: Vec<Constraint> =
        shared.into_iter().map(|block| Constraint::at_most(1, block)).collect();
    constraints
        .extend(kings.map(|kings| Constraint::exactly(kings.into(), Var::all(cells.len() as u32))));
    System { variables: cells.len() as u32, constraints }
}

/// Variable i is a queen on the i-th cell. Each rank and file that has one of the cells holds one
/// queen, and each diagonal at most one.
pub fn queens_system(cells: &[Cell]) -> System {
    let lines = |Cell { row, col, .. }| {
        let (row, col) = (i64::from(row), i64::from(col));
        [(0, row), (1, col), (2, row + col), (3, row - col)]
    };
    let constraint = |((kind, _), line)| {
        if kind < 2 { Constraint::exactly(1, line) } else { Constraint::at_most(1, line) }
    };
    System {
        variables: cells.len() as u32,
        constraints: members(cells, lines).into_iter().map(constraint).collect(),
    }
}

/// Refuses a formula for so many kings on so many cells that would pass the limit.
pub fn require_kings_size(cells: usize, kings: u32) -> Result<()> {
    let spare = (cells as u64).saturating_sub(kings.into());
    require_size(COUNTER_LITERALS * spare * u64::from(kings))
}

/// Refuses a formula for the queens that would pass the limit.
pub fn require_queens_size(size: u32) -> Result<()> {
    require_size(COUNTER_LITERALS * 8 * u64::from(size).pow(2))
}
