use num_bigint::BigUint;
use rand::Rng;

use super::*;
use crate::algo::frontier::linear::LinearSweep;
use crate::algo::program::samples::{brute_force, random_program};
use crate::kernel::constraint::{Constraint, System, Var};
use crate::run::Options;

/// The count, made in the shortest slices, and whether it followed a decomposition.
fn counted(program: &Program, floor: Option<i64>, run: &Run) -> (Option<Best>, bool) {
    let mut counter = start(program, floor, run).unwrap();
    while !counter.advance(1, run).unwrap() {}
    (counter.best(), counter.expected_work().is_some())
}

#[test]
fn small_programmes_agree_with_brute_force() {
    let run = Run::new(&Options::default());
    let (mut random, mut solved) = (run.random(1), 0);
    for _ in 0..1500 {
        let program = random_program(&mut random);
        let best = brute_force(&program);
        let near = best.as_ref().map_or(0, |best| best.score) + random.random_range(-1..=1);
        let floor = random.random_bool(0.7).then_some(near);
        let expected = best.filter(|best| Some(best.score) >= floor);
        solved += usize::from(expected.is_some());
        assert_eq!(counted(&program, floor, &run).0, expected, "{floor:?} {program:?}");
    }
    assert!(solved > 500, "{solved}");
}

/// Constraints on variables within a band, which a sweep finds easy.
fn banded(random: &mut impl Rng, variables: u32, has_objective: bool) -> Program {
    let mut constraints = Vec::new();
    for first in 1..variables - 12 {
        let (kind, mut near) = (random.random_range(0..8), vec![first]);
        near.extend((first + 1..first + 13).filter(|_| random.random_bool(0.3)));
        let literals = near.iter().map(|&number| Var::new(number).lit(number % 7 != 0));
        constraints.push(match kind {
            _ if near.len() < 3 => continue,
            0 => Constraint::at_most(1, literals.take(3)),
            1 => Constraint::new(literals.zip(1..), Some(2), Some(9)),
            _ => Constraint::at_least(1, literals),
        });
    }
    let weight = |number| i64::from(has_objective && number > 0) * random.random_range(-2..1);
    Program {
        system: System { variables, constraints },
        weights: (0..=variables).map(weight).collect(),
    }
}

#[test]
fn larger_programmes_agree_with_the_sweep_even_if_the_cache_overflows() {
    let mut random = Run::new(&Options::default()).random(2);
    let (mut decomposed, mut largest) = (0, BigUint::ZERO);
    for (case, variables) in [40, 50, 60, 140, 250, 400].repeat(3).into_iter().enumerate() {
        let program = banded(&mut random, variables, variables <= 60 && case % 2 == 0);
        let roomy = Run::new(&Options::default());
        let mut sweep = LinearSweep::new(program.clone(), false, false).unwrap();
        assert_eq!(sweep.advance(u64::MAX, usize::MAX, &roomy), Ok(true));

        let memory = (variables <= 60).then_some(1 << 16);
        let (best, followed) =
            counted(&program, None, &Run::new(&Options { memory, ..Options::default() }));
        assert_eq!(best, sweep.best().map(|best| best.0), "{program:?}");
        decomposed += usize::from(followed);
        largest = largest.max(best.map_or(BigUint::ZERO, |best| best.count));
    }
    assert!(decomposed > 3 && largest.bits() > 128, "{decomposed} {largest}");
}
