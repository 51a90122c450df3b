//! The guided walk of the tuned path: simulated annealing, on boards up to 64x64.
//!
//! The queens keep one rank and one file each, and a step swaps the files of two. They may share
//! diagonals for a price, which lets the walk pass between placements. The rest of the energy is
//! the distance between the logarithms of the ways and of the target. Far from the target that is
//! estimated from the most kings that fit, which is much cheaper to find.
//!
//! Few ways need an extreme placement. Under a half turn each step counts twice, so extremes come
//! sooner: every other walk starts with a symmetric placement, on an odd side, since on an even
//! one both long diagonals would stay free.
//!
//! Nothing here is trusted: `accept` counts each candidate exactly.

use std::sync::LazyLock;

use rand::{RngCore, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::bitboard::{MAX_SIZE, ShapeCounter, Squares, diagonals};
use crate::error::Result;
use crate::run::Run;

/// The energies, in units of the final temperature: of two queens on one diagonal, of each king too
/// many, and of a factor of e in the ways.
const CLASH: f32 = 4.0;
const KING: f32 = 0.7;
const LOG_WAYS: f32 = 0.25;
/// What a step may plausibly gain, apart from clashes. One that needs more is not evaluated.
const PLAUSIBLE_GAIN: f32 = 1.0;
/// The distance that stands for "too many kings fit for the target to be near".
const FAR: f32 = 12.0;
/// The steps between changes of temperature, and looks at the clock.
const STAGE: u64 = 1 << 10;
/// Smaller boards gain nothing from a symmetric start.
const LEAST_SYMMETRIC_SIZE: usize = 21;

/// Quantiles of the exponential distribution: the rises in energy that steps are allowed.
static ALLOWANCES: LazyLock<[f32; 1024]> =
    LazyLock::new(|| std::array::from_fn(|place| -((place as f32 + 0.5) / 1024.0).ln()));

/// Queens on different ranks and files.
struct Queens {
    size: usize,
    files: [u32; MAX_SIZE],
    /// The queens on each diagonal of the two directions.
    crowds: [[u8; 2 * MAX_SIZE]; 2],
    free: [u128; 2],
    clashes: i32,
}

impl Queens {
    fn new(files: &[u32]) -> Self {
        let crowds = [[0; 2 * MAX_SIZE]; 2];
        let mut queens = Self {
            size: files.len(),
            files: [0; MAX_SIZE],
            crowds,
            free: [u128::MAX; 2],
            clashes: 0,
        };
        files.iter().enumerate().for_each(|(row, &col)| queens.put(row, col));
        queens
    }

    fn files(&self) -> &[u32] {
        &self.files[..self.size]
    }

    /// The remainder changes nothing, and spares a bounds check.
    fn lines(&self, row: usize, col: u32) -> [usize; 2] {
        diagonals(self.size, row, col as usize).map(|line| line % (2 * MAX_SIZE))
    }

    fn put(&mut self, row: usize, col: u32) {
        self.files[row] = col;
        for (way, line) in self.lines(row, col).into_iter().enumerate() {
            self.clashes += i32::from(self.crowds[way][line] > 0);
            self.crowds[way][line] += 1;
            self.free[way] &= !(1 << line);
        }
    }

    fn lift(&mut self, row: usize) -> u32 {
        for (way, line) in self.lines(row, self.files[row]).into_iter().enumerate() {
            self.crowds[way][line] -= 1;
            self.clashes -= i32::from(self.crowds[way][line] > 0);
            self.free[way] |= u128::from(self.crowds[way][line] == 0) << line;
        }
        self.files[row]
    }

    /// Swaps two queens' files, and if asked those of their images under a half turn. Doing it
    /// again undoes it.
    fn swap(&mut self, one: usize, other: usize, is_symmetric: bool) {
        let (first, second) = (self.lift(one), self.lift(other));
        self.put(one, second);
        self.put(other, first);
        let last = self.size - 1;
        if is_symmetric && one + other != last {
            self.swap(last - one, last - other, false);
        }
    }

    /// The clashes that a swap would add, if its diagonals are all different.
    fn new_clashes(&self, one: usize, other: usize) -> i32 {
        let crowded = |row, col, limit| {
            let [falling, rising] = self.lines(row, col);
            i32::from(self.crowds[0][falling] > limit) + i32::from(self.crowds[1][rising] > limit)
        };
        let (first, second) = (self.files[one], self.files[other]);
        crowded(one, second, 0) + crowded(other, first, 0)
            - crowded(one, first, 1)
            - crowded(other, second, 1)
    }
}

/// Says whether the queens on these files are an answer.
pub type Accept<'a> = &'a dyn Fn(&[u32]) -> Result<bool>;

pub struct Walk<'a> {
    kings: u32,
    target: f64,
    /// With room for more kings than this, the ways are above the target.
    most_room: u32,
    counter: ShapeCounter,
    random: Xoshiro256PlusPlus,
    accept: Accept<'a>,
    run: &'a Run,
}

impl<'a> Walk<'a> {
    pub fn new(kings: u32, target: f64, accept: Accept<'a>, run: &'a Run) -> Self {
        // Room for r kings gives at least C(r, kings) ways.
        let (mut room, mut least_ways) = (kings, 1.0);
        while least_ways <= target && room < (MAX_SIZE * MAX_SIZE) as u32 {
            room += 1;
            least_ways = least_ways * f64::from(room) / f64::from(room - kings);
        }
        let (counter, random) = (ShapeCounter::new(kings), run.random(0));
        Self { kings, target, most_room: room.saturating_sub(1), counter, random, accept, run }
    }

    /// Walk number `number`, which depends on that and the seed alone. Later walks cool more slowly.
    pub fn take(mut self, size: usize, number: u64) -> Result<Option<Vec<u32>>> {
        self.random = self.run.random(number);
        let steps = (size.pow(2) as u64 * 256) << (number / 4).min(size as u64 / 8);
        let wants_few = self.most_room <= self.kings.saturating_add(1);
        if number % 2 == 1 || size < LEAST_SYMMETRIC_SIZE || !wants_few {
            let mut files: Vec<u32> = (0..size as u32).collect();
            files.shuffle(&mut self.random);
            return self.cool(&mut Queens::new(&files), size, false, steps, 0.8);
        }
        let odd = size - 1 + size % 2;
        let mut files: Vec<u32> = (0..odd as u32 / 2).collect();
        files.shuffle(&mut self.random);
        let images: Vec<u32> = files.iter().rev().map(|col| odd as u32 - 1 - col).collect();
        let mut queens = Queens::new(&[files, vec![odd as u32 / 2], images].concat());
        if let Some(found) = self.cool(&mut queens, size, true, steps / 2, 0.6)? {
            return Ok(Some(found));
        }
        let grown: Vec<u32> =
            queens.files().iter().copied().chain(odd as u32..size as u32).collect();
        self.cool(&mut Queens::new(&grown), size, false, steps / 2, 1.0)
    }

    /// The energy of the safe squares, and whether they seem to meet the target.
    fn judge(&mut self, queens: &Queens) -> Result<(f32, bool)> {
        let safe = Squares::between(queens.size, queens.free);
        let room = safe.greedy_kings();
        if room > self.most_room {
            return Ok((LOG_WAYS * FAR + KING * (room - self.most_room) as f32, false));
        }
        if self.target == 0.0 && queens.clashes > 0 {
            return Ok((LOG_WAYS * FAR - KING * (self.most_room - room) as f32, false));
        }
        let ways = self.counter.ways(safe, self.run)?;
        let energy = if self.target == 0.0 {
            LOG_WAYS * FAR - KING * (self.most_room - room) as f32
        } else if ways == 0.0 {
            LOG_WAYS * self.target.ln() as f32 + KING * self.kings.saturating_sub(room) as f32
        } else {
            LOG_WAYS * (ways / self.target).ln().abs() as f32
        };
        Ok((energy, (ways - self.target).abs() <= self.target * 1e-12))
    }

    /// Anneals from the inverse temperature `start` to 1, until a placement of `size` is accepted.
    fn cool(
        &mut self,
        queens: &mut Queens,
        size: usize,
        is_symmetric: bool,
        steps: u64,
        start: f32,
    ) -> Result<Option<Vec<u32>>> {
        let (allowances, side) = (&*ALLOWANCES, queens.size as u64);
        let copies = if is_symmetric { 2.0 } else { 1.0 };
        let fixed = if is_symmetric { queens.size / 2 } else { usize::MAX };
        let mut energy = self.judge(queens)?.0;
        let stages = steps.div_ceil(STAGE);
        for stage in 0..stages {
            self.run.check()?;
            let temperature = 1.0 / (start + (1.0 - start) * stage as f32 / stages as f32);
            for _ in 0..STAGE {
                let draw = self.random.next_u64();
                let [one, other] = [0, 24]
                    .map(|shift| (((draw >> shift & 0xFF_FFFF) * side) >> 24) as usize % MAX_SIZE);
                let allowance = temperature * allowances[(draw >> 54) as usize];
                let is_hopeless =
                    CLASH * queens.new_clashes(one, other) as f32 - PLAUSIBLE_GAIN > allowance;
                if is_hopeless || one == other || one == fixed || other == fixed {
                    continue;
                }
                let clashes = queens.clashes;
                queens.swap(one, other, is_symmetric);
                let (next, seems_right) = self.judge(queens)?;
                if seems_right
                    && queens.clashes == 0
                    && queens.size == size
                    && (self.accept)(queens.files())?
                {
                    return Ok(Some(queens.files().to_vec()));
                }
                if next - energy + CLASH * (queens.clashes - clashes) as f32 <= copies * allowance {
                    energy = next;
                } else {
                    queens.swap(one, other, is_symmetric);
                }
            }
        }
        Ok(None)
    }
}
