//! Pseudo-Boolean search: deciding linear constraints over 0/1 variables, with a cutting-planes
//! proof for each "no".
//!
//! The [`Trail`] records what is known and why, in exact arithmetic, and writes the proof log. The
//! linear relaxation and the SAT solver only make suggestions to it, so no rounding error can
//! decide a question.

mod branch;
mod combination;
mod dense;
mod lu;
mod presolve;
mod relaxation;
mod sat_search;
mod simplex;
mod trail;
mod tuning;
mod weighting;

pub use branch::BranchAndCut;
pub use dense::DenseSearch;
pub use presolve::{Component, Standing, presolve};
pub use sat_search::SatSearch;
pub use trail::{Contradiction, Trail};
pub use weighting::Weighting;

use crate::kernel::constraint::{Assignment, Constraint, Var};
use crate::kernel::proof::Step;

/// How a search ended.
#[derive(Clone, Debug)]
pub enum Decision {
    Solution(Assignment),
    Refuted(Vec<Step>),
    /// The budget ran out. The search can go on from where it is.
    Undecided,
}

/// Constraints that every solution satisfies, but that are too many to list.
pub trait LazyConstraints {
    /// Some constraints that the point violates, each with the step that justifies it. `point[v]`
    /// is the value of variable `v`. A 0/1 point that gets no constraint is taken as a solution.
    fn separate(&mut self, point: &[f64]) -> Vec<(Step, Constraint)>;

    /// A solution made from a point that is none, if one is easily had.
    fn repair(&mut self, _point: &[f64]) -> Option<Assignment> {
        None
    }
}

/// A solution as a point, over so many variables.
pub fn as_point(solution: &Assignment, variables: u32) -> Vec<f64> {
    let values = Var::all(variables).map(|variable| f64::from(solution.holds(variable)));
    [0.0].into_iter().chain(values).collect()
}

/// For a system that is the whole question.
pub struct NoLazyConstraints;

impl LazyConstraints for NoLazyConstraints {
    fn separate(&mut self, _point: &[f64]) -> Vec<(Step, Constraint)> {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::kernel::check::refutation;
    use crate::kernel::constraint::System;
    use crate::run::{Options, Run};

    #[test]
    fn both_searches_agree_with_brute_force_and_prove_each_no() {
        let run = Run::new(&Options::default());
        let mut random = run.random(1);
        let mut verdicts = [0; 2];
        for _ in 0..400 {
            let variables = random.random_range(1..=11);
            let mut system = System { variables, constraints: Vec::new() };
            for _ in 0..random.random_range(1..8) {
                let terms: Vec<_> = (0..7)
                    .map(|_| {
                        (Var::new(random.random_range(1..=variables)), random.random_range(-2..5))
                    })
                    .collect();
                let lower = random.random_range(1..7);
                let upper = random.random_bool(0.6).then(|| lower + random.random_range(0..2));
                system.constraints.push(Constraint::new(terms, Some(lower), upper));
            }
            let solves = |values: &Assignment| {
                system.constraints.iter().all(|constraint| constraint.holds(values))
            };
            let solvable = (0..1 << variables)
                .any(|bits| solves(&(0..variables).map(|bit| bits >> bit & 1 == 1).collect()));
            verdicts[usize::from(solvable)] += 1;
            let by_relaxation = BranchAndCut::new(Trail::new(&system), &[]).advance(
                &mut NoLazyConstraints,
                u64::MAX,
                &run,
            );
            let by_sat = SatSearch::new(Trail::new(&system), &run).unwrap().advance(
                &mut NoLazyConstraints,
                None,
                &run,
            );
            for decision in [by_relaxation, by_sat] {
                match decision.unwrap() {
                    Decision::Solution(values) => assert!(solves(&values)),
                    Decision::Refuted(steps) => {
                        assert!(!solvable);
                        refutation::check(&system, &steps, None).unwrap();
                    }
                    Decision::Undecided => panic!("no budget was set"),
                }
            }
        }
        assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
    }
}
