use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{ModelSweep, Progress, suits};
use crate::kernel::model::tests::{KINDS, sample, solutions};
use crate::run::{Options, Run};

#[test]
fn it_finds_and_counts_the_best_as_brute_force_does() {
    let (run, mut with_graphs) = (Run::new(&Options::default()), 0);
    let has_graph = |seed: &u64| (4..=6).contains(&(seed % KINDS));
    for seed in (0..4 * KINDS).chain((4 * KINDS..200 * KINDS).filter(has_graph)) {
        let (model, mut random) = (sample(seed, 1), Xoshiro256PlusPlus::seed_from_u64(seed));
        let mut order = Vec::from_iter(0..model.input_count());
        order.shuffle(&mut random);
        let Some(mut sweep) = ModelSweep::new(&model, order, true) else { continue };
        let floor = random.random_bool(0.3).then(|| random.random_range(-3..4));
        let all = solutions(&model);
        let most = all.iter().map(|solution| solution.1).max();
        let found = loop {
            match sweep.advance(floor, false, sweep.work + 3000, &run).unwrap() {
                Progress::Paused => {}
                Progress::Bound(bound) => assert!(most <= Some(bound), "seed {seed}"),
                Progress::Over(found) => break found,
                Progress::TooWide => panic!("seed {seed}"),
            }
        };
        let score = found.as_ref().map(|found| found.0.score);
        assert_eq!(score, most.filter(|_| most >= floor), "seed {seed}");
        if let Some((best, inputs)) = found {
            let count = all.iter().filter(|solution| solution.1 == best.score).count();
            assert_eq!(best.count, count.into(), "seed {seed}");
            assert!(all.contains(&(inputs, best.score)), "seed {seed}");
            with_graphs += u32::from(suits(&model));
        }
    }
    assert!(with_graphs > 80, "{with_graphs}");
}
