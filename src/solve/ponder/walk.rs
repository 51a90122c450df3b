//! The plain guided walk, for the SAT path and for boards too large for bitboards.
//!
//! Each step changes some of the queens and counts the ways exactly. It is kept if the logarithm of
//! the ways comes nearer to that of the target, or by chance if it does not move far away.

use std::hash::BuildHasher;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use rand::Rng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::count::Counter;
use super::{by_sat, cells_of};
use crate::kernel::board::Cell;
use crate::kernel::error::Result;
use crate::run::{Method, Run};

/// The steps of one walk, for each queen.
const STEPS_PER_QUEEN: usize = 100;
/// The rise in distance that is taken about one time in three, for walks in turn. A hot walk suits
/// a rare count, such as a prime, which near misses do not lead to.
const TEMPERATURES: [f64; 2] = [0.7, 8.0];
/// The distance that each king without room adds.
const SHORTFALL: f64 = 2.0;

fn logarithm(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    (number >> dropped).to_f64().unwrap_or(0.0).ln_1p() + dropped as f64 * std::f64::consts::LN_2
}

/// Swaps files until no two queens share a diagonal, never adding a clash. It may get stuck, and
/// then gives up.
fn repaired(mut files: Vec<u32>, random: &mut Random) -> Option<Vec<u32>> {
    let size = files.len();
    let mut crowds = vec![0i32; 4 * size];
    let lines = |row: usize, col: u32| [row + col as usize, 3 * size + row - col as usize];
    // Puts a queen down or lifts it, and returns the change in clashes.
    let shift = |crowds: &mut [i32], row, col, change: i32| -> i32 {
        let clashes = |line: usize| {
            crowds[line] += change;
            if change > 0 { crowds[line] - 1 } else { -crowds[line] }
        };
        lines(row, col).map(clashes).iter().sum()
    };
    let mut clashes: i32 = (0..size).map(|row| shift(&mut crowds, row, files[row], 1)).sum();
    for _ in 0..100 * size * size {
        if clashes == 0 {
            return Some(files);
        }
        let [one, other] = [(); 2].map(|()| random.random_range(0..size as u32) as usize);
        if one == other || lines(one, files[one]).iter().all(|&line| crowds[line] == 1) {
            continue;
        }
        let mut swap = || {
            let lifted = shift(&mut crowds, one, files[one], -1)
                + shift(&mut crowds, other, files[other], -1);
            files.swap(one, other);
            lifted
                + shift(&mut crowds, one, files[one], 1)
                + shift(&mut crowds, other, files[other], 1)
        };
        let change = swap();
        clashes += if change > 0 { change + swap() } else { change };
    }
    None
}

/// Another placement: near the given one, or anywhere. The solver gets `lifted` queens to move.
fn propose(
    size: u32,
    from: Option<&[u32]>,
    lifted: usize,
    random: &mut Random,
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    let mut rows: Vec<u32> = (0..size).collect();
    rows.shuffle(random);
    if run.options().method == Method::Sat {
        let kept = |files: &[u32]| {
            rows[lifted..].iter().map(|&row| Cell::new(row, files[row as usize])).collect()
        };
        let kept: Vec<Cell> = from.map(kept).unwrap_or_default();
        return by_sat::refill(size, &kept, from, random, run);
    }
    let Some(mut files) = from.map(<[u32]>::to_vec) else { return Ok(repaired(rows, random)) };
    files.swap(rows[0] as usize, rows[rows.len() - 1] as usize);
    Ok(repaired(files, random))
}

/// Walk number `number`, which depends on that, the seed and the solver alone.
pub fn take(
    size: u32,
    kings: u32,
    target: &BigUint,
    number: u64,
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    let mut random = run.random(number);
    let mut counter = Counter::new(kings, run.options().method, run);
    let mut current: Option<(Vec<u32>, f64)> = None;
    // Without this the walk would go to and fro between near misses.
    let mut seen = FxHashSet::default();
    let mut lifted = size as usize / 2;
    for _ in 0..STEPS_PER_QUEEN * size as usize {
        run.check()?;
        let from = current.as_ref().map(|(files, _)| &files[..]);
        let proposal = propose(size, from, lifted, &mut random, run)?;
        let Some(files) = proposal.filter(|files| seen.insert(FxBuildHasher.hash_one(files)))
        else {
            lifted = (lifted + 1).min(size as usize);
            continue;
        };
        // So about one step in eight finds no new placement.
        lifted -= usize::from(lifted > 1 && random.random_ratio(1, 7));
        let counted = counter.count(&cells_of(&files))?;
        if counted.ways == *target {
            return Ok(Some(files));
        }
        let shortfall = if counted.ways.is_zero() { kings as usize - counted.room() } else { 0 };
        let distance =
            (logarithm(&counted.ways) - logarithm(target)).abs() + SHORTFALL * shortfall as f64;
        let allowance = -TEMPERATURES[(number % 2) as usize] * random.random::<f64>().ln();
        if current.as_ref().is_none_or(|(_, before)| distance <= before + allowance) {
            current = Some((files, distance));
        }
    }
    Ok(None)
}
