use rand::Rng;

use super::linear::Plan;
use super::{Best, order};
use crate::kernel::constraint::{Assignment, Constraint, Var};
use crate::run::{Options, Run};

#[test]
fn a_sweep_that_pauses_and_raises_its_floor_agrees_with_brute_force() {
    let run = Run::new(&Options::default());
    let mut random = run.random(1);
    let mut solved = 0;
    for _ in 0..300 {
        let count = random.random_range(1..=10);
        let weights: Vec<i64> = (0..=count).map(|_| random.random_range(-1..3)).collect();
        let constraints: Vec<_> = (0..random.random_range(0..6))
            .map(|_| {
                let lower = random.random_range(-1..3);
                let upper = random.random_bool(0.6).then(|| lower + random.random_range(0..3));
                let mut variable = || Var::new(random.random_range(1..=count));
                Constraint::new([1, 1, 2, -1].map(|times| (variable(), times)), Some(lower), upper)
            })
            .collect();
        let score = |values: &Assignment| {
            let chosen = Var::all(count).filter(|&x| values.holds(x));
            let is_solution = constraints.iter().all(|constraint| constraint.holds(values));
            is_solution.then(|| chosen.map(|x| weights[x.index()]).sum::<i64>())
        };
        let scores: Vec<i64> = (0..1 << count)
            .filter_map(|bits| score(&(0..count).map(|bit| bits >> bit & 1 == 1).collect()))
            .collect();
        let floor = random.random_range(-2..6);
        let expected = scores.iter().copied().max().filter(|&best| best >= floor).map(|score| {
            Best { score, count: scores.iter().filter(|&&other| other == score).count().into() }
        });

        let order = order::by_component(Var::all(count).collect(), &constraints);
        let mut sweep =
            Plan::new(&constraints, &order, |x| weights[x.index()]).unwrap().start(true);
        sweep.advance(random.random_range(0..500), usize::MAX, &run).unwrap();
        sweep.raise_floor(Some(floor));
        while !sweep.advance(1, usize::MAX, &run).unwrap() {}
        assert_eq!(sweep.extent().1, 0);
        assert_eq!(sweep.best().map(|best| best.0), expected, "{constraints:?}");
        if let Some((best, chosen)) = sweep.best() {
            let values = Var::all(count).map(|x| chosen.contains(&x)).collect();
            assert_eq!(score(&values), Some(best.score));
            solved += 1;
        }
    }
    assert!(solved > 50, "{solved}");
}
