//! One formula in the SAT solver, which is loaded once enough work has been saved up for that.

use super::Knowledge;
use super::tuning::{WORK_PER_CONFLICT, WORK_PER_LITERAL};
use crate::kernel::constraint::{Constraint, add_constraint};
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::limits::MAX_LITERALS;
use crate::run::Run;
use crate::sat::encode::place::estimate_literals;
use crate::sat::solver::{Outcome, Purpose, Solver};
use crate::solve::place::clauses;
use crate::solve::place::problem::Problem;

pub const METHOD: &str = "SAT";

pub struct Attempt {
    more: Vec<Constraint>,
    literals: u64,
    saved: u64,
    solver: Option<Box<dyn Solver>>,
}

impl Attempt {
    /// For the placements that the subgroup fixes and that reach the floor.
    pub fn new(problem: &Problem, known: &Knowledge, floor: Option<i64>, subgroup: Subset) -> Self {
        let mut more: Vec<_> = problem.ties(subgroup).collect();
        if let Some(floor) = floor {
            more.push(problem.demand(floor));
            more.extend(known.dual.consequences(problem, floor));
        }
        let literals = estimate_literals(problem.system.constraints.iter().chain(&more));
        Self { more, literals, saved: 0, solver: None }
    }

    /// Asks for more of a solver that is loaded, and keeps what it has learnt. False if there is
    /// none.
    pub fn tighten(&mut self, demand: &Constraint) -> bool {
        self.solver.as_mut().map(|solver| add_constraint(solver.as_mut(), demand)).is_some()
    }

    /// Gives the solver a time slice, and says whether the formula has been shown to have no model.
    pub fn advance(
        &mut self,
        problem: &Problem,
        known: &mut Knowledge,
        work: Option<u64>,
        run: &Run,
    ) -> Result<bool> {
        self.saved = self.saved.saturating_add(work.unwrap_or(u64::MAX));
        let solver = match &mut self.solver {
            Some(solver) => solver,
            None if work.is_some() && self.literals > MAX_LITERALS => return Ok(false),
            None if self.literals.saturating_mul(WORK_PER_LITERAL) > self.saved => {
                return Ok(false);
            }
            none => none.insert(clauses::load(problem, &self.more, Purpose::Decide, run)?),
        };
        let conflicts = work.map(|work| work.div_ceil(WORK_PER_CONFLICT.max(self.literals / 8)));
        let outcome = solver.solve_within(&[], conflicts)?;
        if let Outcome::Satisfiable(model) = &outcome {
            known.offer(problem, problem.placement(model), METHOD);
        }
        Ok(outcome == Outcome::Unsatisfiable)
    }
}
