//! The exact number of ways for given queens.
//!
//! Kings in groups of safe squares that do not touch are independent, so the groups' counts
//! multiply as polynomials. The tuned path sweeps each group. The SAT path counts a small group's
//! models, and splits a larger one on a square, which is either empty or holds a king.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::by_sat;
use super::polynomial::{add_shifted, coefficient, product};
use super::sweep::Sweep;
use crate::kernel::board::{Cell, Transform};
use crate::kernel::error::{Error, Result, Stop};
use crate::kernel::lower::ponder::{around, groups, safe_squares};
use crate::run::{Method, Run};

/// The SAT path lists the models of groups up to this size.
const MAX_LISTED_CELLS: usize = 8;
/// About what a remembered shape takes for each of its cells.
const BYTES_PER_CELL: u64 = 48;
/// A counter forgets its shapes between placements once they have this many cells.
const MAX_KEPT_CELLS: u64 = 1 << 20;

/// The groups of safe squares, each with its counts by number of kings, and the ways in all.
pub struct Counted {
    pub groups: Vec<(Vec<Cell>, Vec<BigUint>)>,
    pub ways: BigUint,
}

impl Counted {
    /// The most kings that fit, if those asked for do not.
    pub fn room(&self) -> usize {
        self.groups.iter().map(|(_, counts)| counts.len() - 1).sum()
    }
}

pub struct Counter<'a> {
    kings: usize,
    method: Method,
    run: &'a Run,
    shapes: FxHashMap<Vec<Cell>, Vec<BigUint>>,
    held_cells: u64,
    max_cells: u64,
}

/// The least of a group's eight images, moved to the corner.
fn shape(group: &[Cell]) -> Vec<Cell> {
    let rows = || group.iter().map(|cell| cell.row);
    let cols = || group.iter().map(|cell| cell.col);
    let low = Cell::new(rows().min().unwrap_or(0), cols().min().unwrap_or(0));
    let side = (rows().max().unwrap_or(0) - low.row).max(cols().max().unwrap_or(0) - low.col);
    let image = |transform: Transform| {
        let moved = group.iter().map(|cell| Cell::new(cell.row - low.row, cell.col - low.col));
        let mut cells: Vec<Cell> =
            moved.map(|cell| transform.apply(cell, Cell::new(side, side))).collect();
        cells.sort_unstable();
        let margin = Cell::new(cells[0].row, cells.iter().map(|cell| cell.col).min().unwrap_or(0));
        cells
            .iter_mut()
            .for_each(|cell| *cell = Cell::new(cell.row - margin.row, cell.col - margin.col));
        cells
    };
    Transform::ALL.into_iter().map(image).min().unwrap_or_default()
}

/// A square on the middle line across the group's longer side, so that splitting halves it.
fn middle(group: &[Cell]) -> Cell {
    let rows = group[group.len() - 1].row;
    let cols = group.iter().map(|cell| cell.col).max().unwrap_or(0);
    let off_centre = |cell: &&Cell| {
        if cols > rows { cell.col.abs_diff(cols / 2) } else { cell.row.abs_diff(rows / 2) }
    };
    *group.iter().min_by_key(off_centre).expect("a group has a cell")
}

impl<'a> Counter<'a> {
    pub fn new(kings: u32, method: Method, run: &'a Run) -> Self {
        let shapes = FxHashMap::default();
        Self { kings: kings as usize, method, run, shapes, held_cells: 0, max_cells: u64::MAX }
    }

    /// Stops as if out of memory once the shapes met have so many cells in all.
    pub fn within(self, max_cells: u64) -> Self {
        Self { max_cells, ..self }
    }

    pub fn count(&mut self, queens: &[Cell]) -> Result<Counted> {
        if self.held_cells > MAX_KEPT_CELLS {
            self.shapes.clear();
            self.held_cells = 0;
        }
        let cells = groups(&safe_squares(queens));
        let counts = self.counts_of_each(&cells)?;
        let ways =
            coefficient(counts.iter().map(Vec::as_slice), self.kings, &mut Vec::new(), self.run)?;
        Ok(Counted { groups: cells.into_iter().zip(counts).collect(), ways })
    }

    fn counts_of_each(&mut self, groups: &[Vec<Cell>]) -> Result<Vec<Vec<BigUint>>> {
        groups.iter().map(|group| self.counts(shape(group))).collect()
    }

    fn counts(&mut self, shape: Vec<Cell>) -> Result<Vec<BigUint>> {
        if let Some(counts) = self.shapes.get(&shape) {
            return Ok(counts.clone());
        }
        self.run.check()?;
        self.held_cells += shape.len() as u64;
        if self.held_cells > self.max_cells {
            let [needed, limit] =
                [self.held_cells, self.max_cells].map(|cells| cells * BYTES_PER_CELL);
            return Err(Error::Stopped(Stop::Memory { needed, limit }));
        } else if self.held_cells > MAX_KEPT_CELLS {
            self.run.require_memory(self.held_cells * BYTES_PER_CELL)?;
        }
        let counts = match self.method {
            Method::Auto => Sweep::along(&shape, self.run)?.counts(self.kings, self.run)?,
            Method::Sat if shape.len() <= MAX_LISTED_CELLS => {
                by_sat::counts(&shape, self.kings, self.run)?
            }
            Method::Sat => self.split(&shape)?,
        };
        self.shapes.insert(shape, counts.clone());
        Ok(counts)
    }

    fn split(&mut self, shape: &[Cell]) -> Result<Vec<BigUint>> {
        let square = middle(shape);
        let mut counts = Vec::new();
        for (kings, removed) in [vec![square], around(square).collect()].into_iter().enumerate() {
            let rest: Vec<Cell> =
                shape.iter().copied().filter(|cell| !removed.contains(cell)).collect();
            let factors = self.counts_of_each(&groups(&rest))?;
            add_shifted(&mut counts, &product(&factors, self.kings, self.run)?, kings, self.kings);
        }
        Ok(counts)
    }
}
