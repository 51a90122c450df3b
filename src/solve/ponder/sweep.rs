//! Kings on one group of cells, decided cell by cell.
//!
//! The state is the set of undecided cells that are attacked, as bits counted from the next cell.
//! Arrangements with one state have the same completions, so they are counted together.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::polynomial::{COUNT_BYTES, Count, Polynomials};
use crate::algo::frontier::{self, Specification, Transition};
use crate::kernel::board::Cell;
use crate::kernel::error::{Error, Result, Stop};
use crate::kernel::lower::ponder::around;
use crate::run::Run;

/// A sweep with fewer states than this does not look at its limits.
const FEW_STATES: usize = 64;

/// Cells in the order in which they are decided.
#[derive(Default)]
pub struct Sweep {
    cells: Vec<Cell>,
    /// Bit j of entry i is set if a king on cell i rules out cell i + 1 + j.
    attacks: Vec<u128>,
}

impl Sweep {
    /// A king-connected group, along its longer side.
    pub fn along(group: &[Cell], run: &Run) -> Result<Self> {
        let span = |place: fn(&Cell) -> u32| {
            group.iter().map(place).max().unwrap_or(0) - group.iter().map(place).min().unwrap_or(0)
        };
        let is_wide = span(|cell| cell.col) > span(|cell| cell.row);
        let mut cells = group.to_vec();
        cells.sort_unstable_by_key(|cell| {
            if is_wide { (cell.col, cell.row) } else { (cell.row, cell.col) }
        });
        Self::new(cells, around, run)
    }

    /// Cells in a given order, where a king on one rules out those that `rivals` names.
    pub fn new<R: Iterator<Item = Cell>>(
        cells: Vec<Cell>,
        rivals: impl Fn(Cell) -> R,
        run: &Run,
    ) -> Result<Self> {
        let places: FxHashMap<Cell, usize> = cells.iter().copied().zip(0..).collect();
        let attacks_of = |(place, &cell): (usize, &Cell)| {
            let mut ahead =
                rivals(cell).filter_map(|rival| places.get(&rival)?.checked_sub(place + 1));
            ahead.try_fold(0, |bits, distance| Some(bits | 1u128.checked_shl(distance as u32)?))
        };
        let attacks: Option<_> = cells.iter().enumerate().map(attacks_of).collect();
        // A group this wide has more states than any memory holds.
        let too_wide =
            || Error::Stopped(Stop::Memory { needed: u64::MAX, limit: run.memory_limit() });
        Ok(Self { attacks: attacks.ok_or_else(too_wide)?, cells })
    }

    /// Goes on with a group that does not touch the cells so far.
    pub fn append(&mut self, mut other: Self) {
        self.cells.append(&mut other.cells);
        self.attacks.append(&mut other.attacks);
    }

    /// The states after a cell, each with the number of kings put on it.
    fn successors(&self, place: usize, state: u128) -> impl Iterator<Item = (u128, usize)> + use<> {
        let with_king = (state & 1 == 0).then_some((state >> 1 | self.attacks[place], 1));
        [(state >> 1, 0)].into_iter().chain(with_king)
    }

    /// Entry k is the number of ways to place k kings, for k up to `most`.
    pub fn counts<T: Count>(&self, most: usize, run: &Run) -> Result<Vec<T>> {
        frontier::Sweep::new(self, Polynomials::up_to(most), false).finish(run)
    }

    /// For each place and each state that occurs there, the most kings that can still be placed.
    fn room(&self, run: &Run) -> Result<Vec<FxHashMap<u128, usize>>> {
        let mut layers = vec![FxHashMap::from_iter([(0, 0)])];
        let mut held = 0;
        for place in 0..self.cells.len() {
            let after = layers[place].keys().flat_map(|&state| self.successors(place, state));
            layers.push(after.map(|(state, _)| (state, 0)).collect());
            held += layers[place].len();
            if layers[place].len() >= FEW_STATES {
                run.check()?;
                run.require_memory((held * COUNT_BYTES) as u64)?;
            }
        }
        for place in (0..self.cells.len()).rev() {
            let (before, after) = layers.split_at_mut(place + 1);
            for (&state, room) in &mut before[place] {
                let rooms =
                    self.successors(place, state).map(|(state, kings)| kings + after[0][&state]);
                *room = rooms.max().unwrap_or(0);
            }
        }
        Ok(layers)
    }

    /// Visits each arrangement of exactly so many kings, sorted. Any fewer kings than the most fit
    /// too, so every step that leaves enough room leads to an arrangement.
    pub fn for_each_arrangement(
        &self,
        kings: usize,
        run: &Run,
        visit: &mut dyn FnMut(Vec<Cell>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let room = self.room(run)?;
        let mut placed = Vec::new();
        // The next place, the state there, the kings so far, and whether the last cell took one.
        let mut pending = vec![(0, 0, 0, false)];
        while let Some((place, state, count, is_new)) = pending.pop() {
            placed.truncate(count - usize::from(is_new));
            placed.extend(is_new.then(|| self.cells[place - 1]));
            if count == kings {
                run.check()?;
                let mut arrangement = placed.clone();
                arrangement.sort_unstable();
                if visit(arrangement)?.is_break() {
                    break;
                }
            } else if count + room[place][&state] >= kings {
                let successors = self.successors(place, state);
                pending.extend(
                    successors.map(|(state, new)| (place + 1, state, count + new, new == 1)),
                );
            }
        }
        Ok(())
    }
}

impl Specification for &Sweep {
    type State = u128;
    type Choice = ();

    const WORK_PER_STATE: u64 = 200;

    fn steps(&self) -> usize {
        self.cells.len()
    }

    fn start(&self) -> (u128, i64) {
        (0, 0)
    }

    fn transitions(&self, step: usize, &state: &u128, mut visit: impl FnMut(Transition<u128, ()>)) {
        for (to, kings) in self.successors(step, state) {
            visit(Transition { to: Some(to), choice: (), score: kings as i64, multiplicity: 1 });
        }
    }
}
