use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

/// Random rows with their images under the rotations of blocks of `period` options.
fn instance(random: &mut impl Rng) -> (usize, Vec<Row>, Vec<Vec<u32>>) {
    let period = [1, 2, 3, 4, 6][random.random_range(0..5)];
    let options = period * random.random_range(0..=12 / period);
    // Blocks may turn at different rates, so that some options have stabilisers.
    let rates: Vec<u32> = (0..options / period).map(|_| random.random_range(0..3)).collect();
    let image = |turn: u32, at: u32| {
        at / period * period + (at + turn * rates[(at / period) as usize]) % period
    };
    let group: Vec<Vec<u32>> =
        (0..period).map(|turn| (0..options).map(|at| image(turn, at)).collect()).collect();
    let mut rows = Vec::new();
    for _ in 0..random.random_range(0..6) {
        let limits =
            [(1, 1), (1, 1), (1, 1), (0, 1), (1, 9), (2, 2), (1, 2), (0, 2), (3, 4), (0, 0)];
        let (lower, upper) = limits[random.random_range(0..limits.len())];
        let mut members: Vec<u32> = (0..options).filter(|_| random.random_bool(0.35)).collect();
        if random.random_bool(0.7) {
            members = (0..options).filter(|at| members.contains(&(at / period * period))).collect();
        }
        for images in &group {
            let mut members: Vec<_> = members.iter().map(|&at| images[at as usize]).collect();
            members.sort_unstable();
            rows.push(Row { members, lower, upper });
        }
    }
    (options as usize, rows, group)
}

/// Each solution that the search meets, as a mask, with its weight.
fn met(mut search: ExactCover) -> Vec<(u32, u64)> {
    let mut found = Vec::new();
    loop {
        match search.advance(search.work() + 100) {
            Pause::Solution(weight) => {
                found.push((search.chosen().iter().map(|option| 1 << option).sum(), weight));
            }
            Pause::OutOfWork => {}
            Pause::Finished => break,
        }
    }
    assert!((search.part_done() - 1.0).abs() < 1e-9);
    found.sort_unstable();
    found
}

#[test]
fn it_lists_and_counts_as_brute_force_does() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut solvable, mut shortened) = (0, 0);
    for _ in 0..1500 {
        let (options, rows, group) = instance(&mut random);
        let masks: Vec<u32> =
            rows.iter().map(|row| row.members.iter().map(|at| 1 << at).sum()).collect();
        let solves = |set: &u32| {
            let mut rows = rows.iter().zip(&masks);
            rows.all(|(row, mask)| (row.lower..=row.upper).contains(&(set & mask).count_ones()))
        };
        let all: Vec<_> = (0..1 << options).filter(solves).map(|set| (set, 1)).collect();

        let mut plain = ExactCover::new(options, &rows, &[]);
        if random.random_bool(0.5) {
            plain.tables.lookahead_needs = 0;
        }
        assert_eq!(met(plain), all, "{rows:?}");
        let weighted = met(ExactCover::new(options, &rows, &group));
        assert!(weighted.iter().all(|each| solves(&each.0)), "{rows:?}");
        assert_eq!(weighted.iter().map(|each| each.1).sum::<u64>(), all.len() as u64, "{rows:?}");
        solvable += usize::from(!all.is_empty());
        shortened += usize::from(weighted.len() < all.len());
    }
    assert!((300..1200).contains(&solvable) && shortened > 30, "{solvable}, {shortened}");
}
