//! The guided walk of the tuned path, on boards up to 64x64.
//!
//! A step lifts some queens, goes through the ways to put them back, and draws one, favouring low
//! energy. The energy is the distance between the logarithms of the ways and of the target. Far
//! from the target it is estimated from the most kings that fit, which is much cheaper to find.
//!
//! Few ways need an extreme placement. Under a half turn each change counts twice, so extremes come
//! sooner. Every other walk for no way keeps that symmetry if the side is odd; on an even side it
//! would leave both long diagonals free.
//!
//! Nothing here is trusted: whatever is found is counted again exactly.

use std::sync::LazyLock;

use rand::{Rng, RngCore, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::bitboard::{MAX_SIZE, ShapeCounter, Squares, diagonals};
use crate::error::Result;
use crate::run::Run;

/// The energies, in units of the final temperature, of each king too many and of a factor of e in
/// the ways.
const KING: f32 = 2.0;
const LOG_WAYS: f32 = 0.8;
/// The distance that stands for "too many kings fit for the target to be near".
const FAR: f32 = 8.0;
/// The number of queens lifted is steered to give about this many ways to put them back.
const CHOICES: f32 = 24.0;
/// The inverse temperature at the start of a walk. It ends at 1.
const HOT: f32 = 0.5;
/// The steps of the first walk, for each queen.
const STEPS: f32 = 20.0;
/// A step gives up after placing this many queens.
const MAX_NODES: u32 = 4000;

/// Quantiles of the Gumbel distribution. The least of energies less such noise is a Boltzmann draw.
static NOISE: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|place| -(-((place as f32 + 0.5) / 256.0).ln()).ln()));

/// Says whether the queens on these files are an answer.
pub type Accept<'a> = &'a dyn Fn(&[u32]) -> Result<bool>;

/// A rank without a queen, and the files that are open on it.
#[derive(Clone, Copy)]
struct Gap {
    row: u32,
    open: u64,
}

/// The files that a queen attacks on a rank so far away.
fn attacked(queen: u64, distance: u32) -> u64 {
    queen | queen << distance | queen >> distance
}

pub struct Walk<'a> {
    kings: u32,
    target: f64,
    /// With room for more kings than this, the ways are above the target.
    most_room: u32,
    counter: ShapeCounter,
    random: Xoshiro256PlusPlus,
    accept: Accept<'a>,
    run: &'a Run,
    is_symmetric: bool,
    coldness: f32,
    /// The placement being built, and the step's choice so far with its noisy energy.
    files: Vec<u32>,
    chosen: Vec<u32>,
    least: f32,
    /// A stack of the gaps at each depth.
    gaps: Vec<Gap>,
    choices: u32,
    nodes_left: u32,
}

impl<'a> Walk<'a> {
    pub fn new(kings: u32, target: f64, accept: Accept<'a>, run: &'a Run) -> Self {
        // Room for r kings gives at least C(r, kings) ways.
        let (mut room, mut least_ways) = (kings, 1.0);
        while least_ways <= target && room < (MAX_SIZE * MAX_SIZE) as u32 {
            room += 1;
            least_ways = least_ways * f64::from(room) / f64::from(room - kings);
        }
        Self {
            kings,
            target,
            most_room: room.saturating_sub(1),
            counter: ShapeCounter::new(kings),
            random: run.random(0),
            accept,
            run,
            is_symmetric: false,
            coldness: HOT,
            files: Vec::new(),
            chosen: Vec::new(),
            least: 0.0,
            gaps: Vec::new(),
            choices: 0,
            nodes_left: 0,
        }
    }

    /// Walk number `number`, which depends on that and the seed alone. Later walks cool more slowly.
    pub fn take(mut self, size: usize, number: u64) -> Result<Option<Vec<u32>>> {
        self.random = self.run.random(number);
        self.is_symmetric = self.target == 0.0 && size % 2 == 1 && number % 2 == 0;
        self.files = vec![size as u32 / 2; size];
        let copies = 1 + usize::from(self.is_symmetric);
        let mut rows: Vec<u32> = (0..(size / copies) as u32).collect();
        let mut lifted = rows.len() / 3;
        let steps = (STEPS as usize * size) << (number / 2).min(size as u64 / 4);
        for step in 0..steps {
            self.run.check()?;
            self.coldness = (HOT + (1.0 - HOT) * step as f32 / steps as f32) / copies as f32;
            let count = if self.chosen.is_empty() { rows.len() } else { lifted };
            let (rows_lifted, rows_kept) = rows.partial_shuffle(&mut self.random, count);
            if self.step(rows_lifted, rows_kept)? {
                return Ok(Some(self.files));
            }
            let is_narrow = self.choices < CHOICES as u32 && self.nodes_left > 0;
            lifted = if is_narrow { rows.len().min(lifted + 1) } else { lifted.saturating_sub(1) };
        }
        Ok(None)
    }

    /// Puts the lifted queens back. Returns true if `files` is an answer.
    fn step(&mut self, lifted: &[u32], kept: &[u32]) -> Result<bool> {
        let size = self.files.len();
        let (mut files, mut free) = (u64::MAX >> (64 - size), [u128::MAX; 2]);
        let centre = self.is_symmetric.then_some(size as u32 / 2);
        for row in kept.iter().copied().chain(centre) {
            self.put(row, self.files[row as usize], &mut files, &mut free);
        }
        let last = size as u32 - 1;
        self.gaps.clear();
        self.gaps.extend(lifted.iter().map(|&row| {
            let open = files & (free[0] >> row) as u64 & (free[1] >> (last - row)) as u64;
            Gap { row, open }
        }));
        (self.least, self.choices, self.nodes_left) = (f32::INFINITY, 0, MAX_NODES);
        if self.fill(0, files, free)? {
            return Ok(true);
        }
        if !self.chosen.is_empty() {
            self.files.clone_from(&self.chosen);
        }
        Ok(false)
    }

    /// Puts a queen down, with its image if the walk is symmetric.
    #[inline(always)]
    fn put(&mut self, row: u32, col: u32, files: &mut u64, free: &mut [u128; 2]) {
        let last = self.files.len() as u32 - 1;
        let mut put = |row: u32, col: u32| {
            let [falling, rising] = diagonals(last as usize + 1, row as usize, col as usize);
            self.files[row as usize] = col;
            *files &= !(1 << col);
            *free = [free[0] & !(1 << falling), free[1] & !(1 << rising)];
        };
        put(row, col);
        if self.is_symmetric {
            put(last - row, last - col);
        }
    }

    /// The gap to fill next, with the files to try there; none if some rank or file has no square.
    fn tightest(&self, from: usize, files: u64) -> Option<(usize, u64)> {
        let gaps = &self.gaps[from..];
        let (mut once, mut twice) = (0, 0);
        for gap in gaps {
            twice |= once & gap.open;
            once |= gap.open;
        }
        let lone = if self.is_symmetric { 0 } else { files & !twice };
        if lone != 0 {
            let file = (once == files).then_some(lone & lone.wrapping_neg())?;
            return gaps.iter().position(|gap| gap.open & file != 0).map(|place| (place, file));
        }
        let width = |gap: &Gap| {
            let second = gap.open & gap.open.wrapping_sub(1);
            let third = second & second.wrapping_sub(1);
            [gap.open, second, third, third & third.wrapping_sub(1)]
                .map(|rest| usize::from(rest != 0))
                .iter()
                .sum::<usize>()
        };
        let least =
            gaps.iter().enumerate().map(|(place, gap)| width(gap) * MAX_SIZE + place).min()?;
        Some((least % MAX_SIZE, gaps[least % MAX_SIZE].open))
    }

    /// Goes through the ways to fill the gaps from `from` on.
    fn fill(&mut self, from: usize, files: u64, free: [u128; 2]) -> Result<bool> {
        let end = self.gaps.len();
        if from == end {
            return self.weigh(free);
        }
        let Some((place, open)) = self.tightest(from, files) else { return Ok(false) };
        self.gaps.swap(from, from + place);
        let (row, last) = (self.gaps[from].row, self.files.len() as u32 - 1);
        // Starting at a random file keeps a step that is cut short from always leaning one way.
        let turn = if open.is_power_of_two() { 0 } else { self.random.random_range(0..=last) };
        let mut open = open.rotate_right(turn);
        while open != 0 && self.nodes_left > 0 {
            self.nodes_left -= 1;
            let col = (open.trailing_zeros() + turn) % 64;
            open &= open - 1;
            let (mut files, mut free) = (files, free);
            self.put(row, col, &mut files, &mut free);
            self.gaps.extend_from_within(from + 1..end);
            let mut is_alive = true;
            for gap in &mut self.gaps[end..] {
                gap.open &= !attacked(1 << col, gap.row.abs_diff(row));
                if self.is_symmetric {
                    gap.open &= !attacked(1 << (last - col), last - row - gap.row);
                }
                is_alive &= gap.open != 0;
            }
            if is_alive && self.fill(end, files, free)? {
                return Ok(true);
            }
            self.gaps.truncate(end);
        }
        Ok(false)
    }

    /// Enters a whole placement in the step's draw. Returns true if it is an answer.
    fn weigh(&mut self, free: [u128; 2]) -> Result<bool> {
        self.choices += 1;
        if self.choices >= 4 * CHOICES as u32 {
            self.nodes_left = 0;
        }
        let safe = Squares::between(self.files.len(), free);
        let room = safe.greedy_kings();
        let mut energy = LOG_WAYS * FAR + KING * (room as f32 - self.most_room as f32);
        if room <= self.most_room {
            let ways = self.counter.ways(safe, self.run)?;
            if (ways - self.target).abs() <= self.target * 1e-12 && (self.accept)(&self.files)? {
                return Ok(true);
            }
            energy = match (ways, self.target) {
                (_, 0.0) => LOG_WAYS * FAR + KING,
                (0.0, target) => {
                    LOG_WAYS * target.ln() as f32 + KING * self.kings.saturating_sub(room) as f32
                }
                (ways, target) => LOG_WAYS * (ways / target).ln().abs() as f32,
            };
        }
        let noisy = self.coldness * energy - NOISE[(self.random.next_u64() >> 56) as usize];
        if noisy < self.least {
            self.least = noisy;
            self.chosen.clone_from(&self.files);
        }
        Ok(false)
    }
}
