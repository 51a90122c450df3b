//! The queens that stand still in a symmetric walk.
//!
//! A queen on a long diagonal shares it with her image under a half turn, so pairs leave both long
//! diagonals free, and those make many safe squares. A few queens without images fill them.

use rand::{Rng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::bitboard::Lines;

/// The centre, or on an even side six queens whose ranks and files are symmetric. A diagonal that
/// mirrors one of theirs stays free, so of many random cores the one is taken that keeps those
/// farthest from the centre.
pub fn core(size: u32, draws: usize, random: &mut Xoshiro256PlusPlus) -> Vec<(u32, u32)> {
    if size % 2 == 1 {
        return vec![(size / 2, size / 2)];
    }
    let last = size - 1;
    let draw = || {
        let [one, other, row, col] = [(); 4].map(|()| random.random_range(0..size));
        let mut cols = [last - one, other, col, last - col];
        cols.shuffle(random);
        let rest = [last - one, last - other, row, last - row].into_iter().zip(cols);
        let queens: Vec<_> = [(one, one), (other, last - other)].into_iter().chain(rest).collect();
        let (mut free, mut rows) = (Lines::new(size as usize), 0u64);
        for &(row, col) in &queens {
            free.take(size as usize, row, col);
            rows |= 1 << row;
        }
        let taken = free.diagonals.map(|free| !free);
        let lines = [
            rows.count_ones(),
            size - free.files.count_ones(),
            taken[0].count_ones(),
            taken[1].count_ones(),
        ];
        (lines == [6; 4]).then_some(())?;
        let cost = |taken: u128| -> u32 {
            let is_lone = |line: &u32| taken >> (2 * last - line) & 1 == 0;
            let own = (0..=2 * last).filter(|line| taken >> line & 1 == 1).filter(is_lone);
            own.map(|line| (2 * size / 3).saturating_sub(line.abs_diff(last)).pow(2)).sum()
        };
        Some((cost(taken[0]) + cost(taken[1]), queens))
    };
    let cores = std::iter::repeat_with(draw).flatten().take(draws);
    cores.min().map(|(_, queens)| queens).unwrap_or_default()
}
