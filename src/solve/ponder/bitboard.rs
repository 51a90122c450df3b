//! Safe squares and their kings on boards up to 64x64, one word to a rank.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::polynomial::coefficient;
use crate::kernel::error::Result;
use crate::run::Run;

pub const MAX_SIZE: usize = 64;
/// The shapes remembered before all are forgotten.
const MAX_SHAPES: usize = 1 << 16;
/// The new shapes between looks at the limits.
const SHAPES_PER_CHECK: usize = 1 << 14;
/// Where the counts of the empty shape lie.
const NO_SQUARES: Range<usize> = 0..1;

/// A set of squares. Rank r is word r + 1, so every rank has a word above and below it.
#[derive(Clone, Copy)]
pub struct Squares {
    ranks: [u64; MAX_SIZE + 3],
    /// Bit r is set if rank r is not empty.
    occupied: u64,
}

/// The squares with those beside them.
fn spread(squares: u64) -> u64 {
    squares | squares << 1 | squares >> 1
}

fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The numbers of a square's two diagonals.
pub fn diagonals(size: usize, row: usize, col: usize) -> [usize; 2] {
    [row + col, col + size - 1 - row]
}

/// The files and the diagonals that hold no queen.
#[derive(Clone, Copy)]
pub struct Lines {
    pub files: u64,
    pub diagonals: [u128; 2],
}

impl Lines {
    pub fn new(size: usize) -> Self {
        Self { files: u64::MAX >> (64 - size), diagonals: [u128::MAX; 2] }
    }

    pub fn take(&mut self, size: usize, row: u32, col: u32) {
        let [falling, rising] = diagonals(size, row as usize, col as usize);
        self.files &= !(1 << col);
        self.diagonals[0] &= !(1 << falling);
        self.diagonals[1] &= !(1 << rising);
    }
}

impl Squares {
    /// The squares both of whose [`diagonals`] are free.
    pub fn between(size: usize, [mut falling, rising]: [u128; 2]) -> Self {
        let files = u64::MAX >> (64 - size);
        let mut rising = rising << (65 - size);
        let mut squares = Self { ranks: [0; MAX_SIZE + 3], occupied: 0 };
        for (row, rank) in squares.ranks[1..=size].iter_mut().enumerate() {
            *rank = falling as u64 & (rising >> 64) as u64 & files;
            squares.occupied |= u64::from(*rank != 0) << row;
            falling >>= 1;
            rising <<= 1;
        }
        squares
    }

    /// The safe squares of the queens on these files.
    pub fn safe(files: &[u32]) -> Self {
        let mut free = Lines::new(files.len());
        (0..).zip(files).for_each(|(row, &col)| free.take(files.len(), row, col));
        Self::between(files.len(), free.diagonals)
    }

    /// A number of kings that fit, which is nearly always the most.
    ///
    /// If a square and its neighbours lie in one 2x2 block, some best arrangement has a king on
    /// it. Such squares are taken while there are any; only when there is none is one guessed.
    pub fn greedy_kings(mut self) -> u32 {
        let (mut kings, mut must_guess) = (0, false);
        while self.occupied != 0 {
            let before = kings;
            for row in bits(std::mem::take(&mut self.occupied)) {
                let [mut below, mut here, mut above] = [0, 1, 2].map(|word| self.ranks[row + word]);
                while here != 0 {
                    let near = below | here | above;
                    let sure = here & !(near << 1 & near >> 1) & !(spread(below) & spread(above));
                    let guess = std::mem::take(&mut must_guess);
                    let taken =
                        if guess { here & here.wrapping_neg() } else { sure & !(sure << 1) };
                    if taken == 0 {
                        self.occupied |= 1 << row;
                        break;
                    }
                    kings += taken.count_ones();
                    [below, here, above] = [below, here, above].map(|rank| rank & !spread(taken));
                }
                self.ranks[row..row + 3].copy_from_slice(&[below, here, above]);
            }
            must_guess = kings == before;
        }
        kings
    }

    /// Moves the group of the first square of a word into the empty `group`. Returns its last word.
    fn take_group(&mut self, first: usize, group: &mut [u64; MAX_SIZE + 3]) -> usize {
        group[first] = self.ranks[first] & self.ranks[first].wrapping_neg();
        self.ranks[first] ^= group[first];
        let (mut word, mut last) = (first, first);
        while word <= last + 1 {
            let reached =
                spread(group[word - 1] | group[word] | group[word + 1]) & self.ranks[word];
            if reached == 0 {
                word += 1;
            } else {
                self.ranks[word] ^= reached;
                group[word] |= reached;
                last = last.max(word);
                word = first.max(word - 1);
            }
        }
        last
    }
}

/// Counts the ways of many placements, remembering the counts of each shape of group.
pub struct ShapeCounter {
    kings: usize,
    /// Where each shape's counts lie in `counts`.
    shapes: FxHashMap<Box<[u64]>, Range<usize>>,
    counts: Vec<f64>,
    factors: Vec<Range<usize>>,
    scratch: Vec<f64>,
}

impl ShapeCounter {
    pub fn new(kings: u32) -> Self {
        let (shapes, factors, scratch) = Default::default();
        Self { kings: kings as usize, shapes, counts: vec![1.0], factors, scratch }
    }

    /// The number of ways: exact below 2^53, and close above.
    pub fn ways(&mut self, mut safe: Squares, run: &Run) -> Result<f64> {
        if self.shapes.len() > MAX_SHAPES {
            self.shapes.clear();
            self.counts.truncate(NO_SQUARES.end);
        }
        self.factors.clear();
        let mut group = [0; MAX_SIZE + 3];
        for first in bits(safe.occupied).map(|row| row + 1) {
            while safe.ranks[first] != 0 {
                let last = safe.take_group(first, &mut group);
                let factor = self.counts_of(&mut group[first..=last], run)?;
                self.factors.push(factor);
                group[first..=last].fill(0);
            }
        }
        let factors = self.factors.iter().map(|factor| &self.counts[factor.clone()]);
        coefficient(factors, self.kings, &mut self.scratch, run)
    }

    /// Where the counts of some squares lie. A new shape is split on the square at one end, which
    /// is either empty or holds a king; both remainders are shapes that are likely to be known.
    fn counts_of(&mut self, ranks: &mut [u64], run: &Run) -> Result<Range<usize>> {
        let Some(first) = ranks.iter().position(|&rank| rank != 0) else { return Ok(NO_SQUARES) };
        let last = ranks.iter().rposition(|&rank| rank != 0).unwrap_or(first);
        let shape = &mut ranks[first..=last];
        let files = shape.iter().fold(0, |files, rank| files | rank);
        shape.iter_mut().for_each(|rank| *rank >>= files.trailing_zeros());
        if let Some(known) = self.shapes.get(shape) {
            return Ok(known.clone());
        }
        if self.shapes.len().is_multiple_of(SHAPES_PER_CHECK) && !self.shapes.is_empty() {
            run.check()?;
            run.require_memory(self.counts.len() as u64 * 32)?;
        }
        let key: Box<[u64]> = (*shape).into();
        let is_wide = (files.ilog2() - files.trailing_zeros()) as usize > last - first;
        let row = shape.iter().position(|rank| !is_wide || rank & 1 == 1).unwrap_or(0);
        let square = shape[row] & shape[row].wrapping_neg();
        shape[row] ^= square;
        let empty = self.counts_of(shape, run)?;
        shape.copy_from_slice(&key);
        shape
            .iter_mut()
            .take(row + 2)
            .skip(row.saturating_sub(1))
            .for_each(|rank| *rank &= !spread(square));
        let taken = self.counts_of(shape, run)?;
        let start = self.counts.len();
        self.counts.extend_from_within(empty.clone());
        self.counts.resize(start + empty.len().max(taken.len() + 1).min(self.kings + 1), 0.0);
        for (sum, term) in (start + 1..self.counts.len()).zip(taken) {
            self.counts[sum] += self.counts[term];
        }
        self.shapes.insert(key, start..self.counts.len());
        Ok(start..self.counts.len())
    }
}
