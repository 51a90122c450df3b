//! The guided walk of the tuned path, on boards up to 64x64.
//!
//! A step lifts some queens, goes through the ways to put them back, and draws one, favouring low
//! energy. The energy is the distance between the logarithms of the ways and of the target. Far
//! from the target it is estimated from the most kings that fit, which is much cheaper to find.
//!
//! Few ways need an extreme placement. Under a half turn each change counts twice, so extremes come
//! sooner. On a large board most such walks keep that symmetry at first, and then let it go.
//!
//! Nothing here is trusted: whatever is found is counted again exactly.

use std::sync::LazyLock;

use rand::{Rng, RngCore, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::bitboard::{Lines, MAX_SIZE, ShapeCounter, Squares};
use super::core::core;
use crate::kernel::error::Result;
use crate::run::Run;

/// The energies, in units of the final temperature, of each king too many and of a factor of e in
/// the ways.
const KING: f32 = 2.0;
const LOG_WAYS: f32 = 1.5;
/// The distance that stands for "too many kings fit for the target to be near".
const FAR: f32 = 8.0;
/// The number of queens lifted is steered to give about this many ways to put them back.
const CHOICES: u32 = 16;
/// The inverse temperature at the start of a walk. It ends at 1.
const HOT: f32 = 0.3;
/// The steps of the first walk, for each queen.
const STEPS: usize = 30;
/// Smaller boards gain nothing from symmetry.
const LEAST_SYMMETRIC_SIZE: usize = 29;
/// The most cores that are drawn to choose one.
const MAX_CORES: usize = 20_000;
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
    /// The queens that have no image, while the others are kept symmetric.
    core: Vec<(u32, u32)>,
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
            core: Vec::new(),
            coldness: HOT,
            files: Vec::new(),
            chosen: Vec::new(),
            least: 0.0,
            gaps: Vec::new(),
            choices: 0,
            nodes_left: 0,
        }
    }

    /// Walk number `number`, which depends on that and the seed alone. Each length of walk gets
    /// about the same share of the time, since the best length is not known.
    pub fn take(mut self, size: usize, number: u64) -> Result<Option<Vec<u32>>> {
        self.random = self.run.random(number);
        self.files = vec![0; size];
        let steps = (STEPS * size) << (number / 2 + 1).trailing_zeros().min(size as u32 / 8);
        let wants_few = self.most_room <= self.kings.saturating_add(1);
        let all_rows = (0..size as u32).collect();
        let is_found = if wants_few && size >= LEAST_SYMMETRIC_SIZE && number % 7 != 6 {
            // Few counts have symmetric placements, so those need longer without the symmetry.
            let free_steps = if self.target == 0.0 { steps / 4 } else { steps };
            self.cool_in_pairs(steps)? || self.cool(all_rows, free_steps, 1.0)?
        } else {
            self.cool(all_rows, steps, HOT)?
        };
        Ok(is_found.then_some(self.files))
    }

    fn cool_in_pairs(&mut self, steps: usize) -> Result<bool> {
        let size = self.files.len() as u32;
        self.core = core(size, steps.min(MAX_CORES), &mut self.random);
        self.core.iter().for_each(|&(row, col)| self.files[row as usize] = col);
        let is_paired = |row: &u32| self.core.iter().all(|queen| queen.0 != *row);
        let is_found = self.cool((0..size / 2).filter(is_paired).collect(), steps, HOT);
        self.core.clear();
        is_found
    }

    /// Moves the queens of some ranks while the inverse temperature goes from `start` to 1.
    /// Returns true if `files` is an answer.
    fn cool(&mut self, mut rows: Vec<u32>, steps: usize, start: f32) -> Result<bool> {
        let copies = if self.is_symmetric() { 2.0 } else { 1.0 };
        let mut lifted = rows.len() / 3;
        for step in 0..steps {
            self.run.check()?;
            self.coldness = (start + (1.0 - start) * step as f32 / steps as f32) / copies;
            let count = if self.chosen.is_empty() { rows.len() } else { lifted };
            let (rows_lifted, rows_kept) = rows.partial_shuffle(&mut self.random, count);
            if self.step(rows_lifted, rows_kept)? {
                return Ok(true);
            }
            let is_narrow = self.choices < CHOICES && self.nodes_left > 0;
            lifted = if is_narrow { rows.len().min(lifted + 1) } else { lifted.saturating_sub(1) };
        }
        Ok(false)
    }

    fn is_symmetric(&self) -> bool {
        !self.core.is_empty()
    }

    /// Puts the lifted queens back. Returns true if `files` is an answer.
    fn step(&mut self, lifted: &[u32], kept: &[u32]) -> Result<bool> {
        let (size, last) = (self.files.len(), self.files.len() as u32 - 1);
        let mut free = Lines::new(size);
        kept.iter().for_each(|&row| self.put(row, self.files[row as usize], &mut free));
        self.core.iter().for_each(|&(row, col)| free.take(size, row, col));
        // A queen's image must not be attacked either.
        let mut usable = free;
        self.core.iter().for_each(|&(row, col)| usable.take(size, last - row, last - col));
        let [falling, rising] = usable.diagonals;
        let open = |row| usable.files & (falling >> row) as u64 & (rising >> (last - row)) as u64;
        self.gaps.clear();
        self.gaps.extend(lifted.iter().map(|&row| Gap { row, open: open(row) }));
        (self.least, self.choices, self.nodes_left) = (f32::INFINITY, 0, MAX_NODES);
        if self.fill(0, free)? {
            return Ok(true);
        }
        if !self.chosen.is_empty() {
            self.files.clone_from(&self.chosen);
        }
        Ok(false)
    }

    /// Puts a queen down, with its image if the walk is symmetric.
    fn put(&mut self, row: u32, col: u32, free: &mut Lines) {
        let (size, last) = (self.files.len(), self.files.len() as u32 - 1);
        self.files[row as usize] = col;
        free.take(size, row, col);
        if self.is_symmetric() {
            self.files[(last - row) as usize] = last - col;
            free.take(size, last - row, last - col);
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
        let lone = if self.is_symmetric() { 0 } else { files & !twice };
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
    fn fill(&mut self, from: usize, free: Lines) -> Result<bool> {
        let end = self.gaps.len();
        if from == end {
            return self.weigh(free.diagonals);
        }
        let Some((place, open)) = self.tightest(from, free.files) else { return Ok(false) };
        self.gaps.swap(from, from + place);
        let (row, last) = (self.gaps[from].row, self.files.len() as u32 - 1);
        // Starting at a random file keeps a step that is cut short from always leaning one way.
        let turn = if open.is_power_of_two() { 0 } else { self.random.random_range(0..=last) };
        let mut open = open.rotate_right(turn);
        while open != 0 && self.nodes_left > 0 {
            self.nodes_left -= 1;
            let col = (open.trailing_zeros() + turn) % 64;
            open &= open - 1;
            let mut free = free;
            self.put(row, col, &mut free);
            self.gaps.extend_from_within(from + 1..end);
            let (mut is_alive, is_symmetric) = (true, self.is_symmetric());
            for gap in &mut self.gaps[end..] {
                gap.open &= !attacked(1 << col, gap.row.abs_diff(row));
                if is_symmetric {
                    gap.open &= !attacked(1 << (last - col), last - row - gap.row);
                }
                is_alive &= gap.open != 0;
            }
            if is_alive && self.fill(end, free)? {
                return Ok(true);
            }
            self.gaps.truncate(end);
        }
        Ok(false)
    }

    /// Enters a whole placement in the step's draw. Returns true if it is an answer.
    fn weigh(&mut self, free: [u128; 2]) -> Result<bool> {
        self.choices += 1;
        if self.choices >= 4 * CHOICES {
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
