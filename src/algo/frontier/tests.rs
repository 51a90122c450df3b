use rand::Rng;
use rand::seq::SliceRandom;

use super::linear::plan;
use crate::algo::lagrangian::Dual;
use crate::algo::program::samples::{brute_force, random_program, score};
use crate::run::{Options, Run};

#[test]
fn a_sweep_agrees_with_brute_force_in_any_order_and_under_any_multipliers() {
    let run = Run::new(&Options::default());
    let (mut random, mut solved) = (run.random(1), 0);
    for case in 0..1500 {
        let program = random_program(&mut random);
        let best = brute_force(&program);
        let floor = best.as_ref().map_or(0, |best| best.score) + random.random_range(-1..=1);
        let mut order: Vec<_> = program.variables().collect();
        if random.random_bool(0.5) {
            order.shuffle(&mut random);
        }
        let arbitrary = program.system.constraints.iter().map(|_| random.random_range(-2.0..2.0));
        let multipliers = match case % 3 {
            0 => None,
            1 => Some(Dual::new(&program).multipliers),
            _ => Some(arbitrary.collect()),
        };

        let mut sweep = plan::start(&program, &order, multipliers.as_deref(), true).unwrap();
        sweep.advance(None, random.random_range(0..10), usize::MAX, &run).unwrap();
        while !sweep.advance(Some(floor), 1, usize::MAX, &run).unwrap() {}
        let expected = best.filter(|best| best.score >= floor);
        assert_eq!(sweep.best().map(|best| best.0), expected, "{program:?}");
        if let Some((best, chosen)) = sweep.best() {
            let values = program.variables().map(|x| chosen.contains(&x)).collect();
            assert_eq!(score(&program, &values), Some(best.score));
            solved += 1;
        }
    }
    assert!(solved > 500, "{solved}");
}
