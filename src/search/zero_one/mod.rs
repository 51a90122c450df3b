//! Deciding a system of linear rows over 0/1 variables, with a certificate for each "no".
//!
//! The [`Ledger`] records what is known and why, in exact arithmetic. The linear relaxation and the
//! SAT solver only make suggestions to it, so no rounding error can decide a question.

mod branch;
mod factor;
mod ledger;
mod relaxation;
mod resolve;
mod simplex;
mod sum;

pub use branch::BranchAndCut;
pub use ledger::{Contradiction, Ledger};
pub use resolve::Resolver;

use crate::cnf::{Assignment, Lit, Row};
use crate::proof::Step;

/// How a search ended.
#[derive(Clone, Debug)]
pub enum Decision {
    Solution(Assignment),
    Refuted(Vec<Step>),
    /// The budget ran out. The search can go on from where it is.
    Undecided,
}

/// Rows that every solution satisfies, but that are too many to list.
pub trait LazyRows {
    /// Some rows that the point violates, each with the step that justifies it. `point[v]` is the
    /// value of variable `v`. A 0/1 point that gets no row is taken as a solution.
    fn separate(&mut self, point: &[f64]) -> Vec<(Step, Row)>;

    /// A solution made from a point that is none, if one is easily had.
    fn repair(&mut self, _point: &[f64]) -> Option<Assignment> {
        None
    }
}

/// A solution as a point, over so many variables.
pub fn as_point(solution: &Assignment, variables: u32) -> Vec<f64> {
    (0..=variables as Lit)
        .map(|variable| f64::from(variable > 0 && solution.holds(variable)))
        .collect()
}

/// For a system that is the whole question.
pub struct NoLazyRows;

impl LazyRows for NoLazyRows {
    fn separate(&mut self, _point: &[f64]) -> Vec<(Step, Row)> {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::cnf::System;
    use crate::run::{Options, Run};
    use crate::verify::refutation;

    #[test]
    fn both_searches_agree_with_brute_force_and_prove_each_no() {
        let run = Run::new(&Options::default());
        let mut random = run.random(1);
        let mut verdicts = [0; 2];
        for _ in 0..400 {
            let variables = random.random_range(1..=11);
            let mut system = System { variables: variables as u32, rows: Vec::new() };
            for _ in 0..random.random_range(1..8) {
                let terms: Vec<_> = (0..7)
                    .map(|_| (random.random_range(1..=variables), random.random_range(-2..5)))
                    .collect();
                let lower = random.random_range(1..7);
                let upper = random.random_bool(0.6).then(|| lower + random.random_range(0..2));
                system.rows.push(Row::new(terms, Some(lower), upper));
            }
            let solves = |values: &Assignment| system.rows.iter().all(|row| row.holds(values));
            let solvable = (0..1 << variables)
                .any(|bits| solves(&(0..variables).map(|bit| bits >> bit & 1 == 1).collect()));
            verdicts[usize::from(solvable)] += 1;
            let by_relaxation = BranchAndCut::new(Ledger::new(&system), &[]).advance(
                &mut NoLazyRows,
                u64::MAX,
                &run,
            );
            let by_sat = Resolver::new(Ledger::new(&system), &run).unwrap().advance(
                &mut NoLazyRows,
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
