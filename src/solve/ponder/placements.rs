//! Every placement of the queens, once for each class under the board's symmetries.
//!
//! The one visited is the least of its class, comparing files rank by rank. Any queen on an edge
//! can be turned to the first rank, so in that placement none is nearer to a corner than the first
//! rank's. That prunes most of the search; the rest is settled by comparing the eight images.

use std::ops::ControlFlow;

use super::{by_sat, cells_of};
use crate::kernel::board::Cell;
use crate::kernel::error::{Result, ensure};
use crate::run::{Method, Run};

/// The longest side whose placements are gone through. It is far past what any cluster can do.
const MAX_SIZE: usize = 32;
/// The search looks at the clock whenever it has this many ranks left to fill.
const RANKS_PER_CHECK: usize = 13;

/// Receives the files of a placement, and the number of placements in its class.
pub type VisitClass<'a> = &'a mut dyn FnMut(&[u32], u32) -> Result<ControlFlow<()>>;

/// The placements, divided by their first ranks.
pub struct Placements {
    size: usize,
    starts: Vec<Vec<u32>>,
}

/// The files of a placement under symmetry `number`, below 8. `ranks` is the inverse of `files`.
fn image<'a>(files: &'a [u32], ranks: &'a [u32], number: u8) -> impl Iterator<Item = u32> + 'a {
    let (source, last) = (if number & 4 == 0 { files } else { ranks }, files.len() - 1);
    (0..=last).map(move |row| {
        let col = source[if number & 2 == 0 { row } else { last - row }];
        if number & 1 == 0 { col } else { last as u32 - col }
    })
}

fn invert(files: &[u32], ranks: &mut [u32]) {
    (0..).zip(files).for_each(|(row, &col)| ranks[col as usize] = row);
}

/// The different images of a placement, the least first.
pub fn class(files: &[u32]) -> Vec<Vec<u32>> {
    let mut ranks = files.to_vec();
    invert(files, &mut ranks);
    let mut images: Vec<Vec<u32>> =
        (0..8).map(|number| image(files, &ranks, number).collect()).collect();
    images.sort_unstable();
    images.dedup();
    images
}

/// The size of a placement's class, if it is the least of it.
fn weight(files: &[u32]) -> Option<u32> {
    let mut ranks = [0; MAX_SIZE];
    invert(files, &mut ranks);
    let mut fixing = 1;
    for number in 1..8 {
        let order = image(files, &ranks, number).cmp(files.iter().copied());
        fixing += order.is_ge().then_some(u32::from(order.is_eq()))?;
    }
    Some(8 / fixing)
}

impl Placements {
    pub fn new(size: u32) -> Result<Self> {
        ensure!(
            size as usize <= MAX_SIZE,
            Input,
            Field("size"),
            "the placements of {size} queens are too many to go through: the limit for the setting `size` is {MAX_SIZE}"
        );
        let mut placements = Self {
            size: size as usize,
            starts: (0..size.div_ceil(2)).map(|col| vec![col]).collect(),
        };
        for row in 1..(size / 4).min(4) {
            let longer = |start: &Vec<u32>| {
                let is_apart = |col: u32| {
                    (0..).zip(start).all(|(r, &c)| c != col && c.abs_diff(col) != row - r)
                };
                let allowed = placements.allowed(start[0], row as usize);
                let cols = (0..size).filter(|&col| allowed >> col & 1 == 1 && is_apart(col));
                cols.map(|col| [&start[..], &[col]].concat()).collect::<Vec<_>>()
            };
            placements.starts = placements.starts.iter().flat_map(longer).collect();
        }
        Ok(placements)
    }

    pub fn units(&self) -> usize {
        self.starts.len()
    }

    /// The files of a rank that are no nearer to a corner, along an edge, than `first`.
    fn allowed(&self, first: u32, row: usize) -> u32 {
        let (all, last) = (u32::MAX >> (32 - self.size), self.size - 1);
        let inside = |margin: u32| all >> margin & all << margin;
        match row.min(last - row) as u32 {
            0 => inside(first),
            near if near < first => inside(1),
            _ => all,
        }
    }

    /// Visits the classes of one unit, found by the run's method.
    pub fn for_each_class(
        &self,
        unit: usize,
        run: &Run,
        visit: VisitClass,
    ) -> Result<ControlFlow<()>> {
        let start = &self.starts[unit];
        let allowed: [u32; MAX_SIZE] =
            std::array::from_fn(
                |row| if row < self.size { self.allowed(start[0], row) } else { 0 },
            );
        let mut flow = ControlFlow::Continue(());
        let mut visit_least = |files: &[u32]| {
            if let Some(weight) = weight(files) {
                flow = visit(files, weight)?;
            }
            Ok(flow)
        };
        if run.options().method == Method::Sat {
            let allows = |cell: Cell| allowed[cell.row as usize] >> cell.col & 1 == 1;
            by_sat::for_each_completion(
                self.size as u32,
                &cells_of(start),
                allows,
                run,
                &mut visit_least,
            )?;
        } else {
            self.backtrack(start, allowed, run, &mut visit_least)?;
        }
        Ok(flow)
    }

    fn backtrack(
        &self,
        start: &[u32],
        mut allowed: [u32; MAX_SIZE],
        run: &Run,
        visit: &mut dyn FnMut(&[u32]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        start.iter().zip(&mut allowed).for_each(|(col, allowed)| *allowed = 1 << col);
        let last = self.size - 1;
        let mut files = [0; MAX_SIZE];
        // For a rank: the files still to try, and those attacked along files and along diagonals.
        let mut saved = [[0u32; 4]; MAX_SIZE];
        let (mut row, [mut open, mut taken, mut left, mut right]) = (0, [allowed[0], 0, 0, 0]);
        loop {
            while open == 0 {
                if row == 0 {
                    return Ok(());
                }
                row -= 1;
                [open, taken, left, right] = saved[row % MAX_SIZE];
            }
            let bit = open & open.wrapping_neg();
            open ^= bit;
            files[row % MAX_SIZE] = bit.trailing_zeros();
            if row == last {
                if visit(&files[..self.size])?.is_break() {
                    return Ok(());
                }
                continue;
            }
            let attacked = [taken | bit, (left | bit) << 1, (right | bit) >> 1];
            let next = allowed[(row + 1) % MAX_SIZE] & !(attacked[0] | attacked[1] | attacked[2]);
            if next != 0 {
                if row + RANKS_PER_CHECK == last {
                    run.check()?;
                }
                saved[row % MAX_SIZE] = [open, taken, left, right];
                (row, open, [taken, left, right]) = (row + 1, next, attacked);
            }
        }
    }
}
