//! One formula in the SAT solver, which is loaded once enough work has been saved up for that.

use std::mem::take;

use super::Knowledge;
use super::tuning::{WORK_PER_CONFLICT, WORK_PER_LITERAL};
use crate::kernel::constraint::{Constraint, System, add_constraint};
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::limits::MAX_LITERALS;
use crate::run::Run;
use crate::sat::solver::{Outcome, Purpose, Solver};
use crate::solve::place::problem::Problem;
use crate::solve::place::{clauses, lex_leader};

pub const METHOD: &str = "SAT";

/// What it takes to simplify a term of the constraints.
const WORK_PER_TERM: u64 = 100;

fn terms(problem: &Problem) -> u64 {
    problem.system.constraints.iter().map(|constraint| constraint.terms().len() as u64).sum()
}

pub struct Attempt {
    more: Vec<Constraint>,
    subgroup: Subset,
    saved: u64,
    /// The system for the solver, with about the number of its literals.
    system: Option<(System, u64)>,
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
        Self { more, subgroup, saved: 0, system: None, solver: None }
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
        let (system, literals) = match &mut self.system {
            Some(known) => known,
            None if terms(problem).saturating_mul(WORK_PER_TERM) > self.saved => return Ok(false),
            none => {
                let system = clauses::simplified(problem, &self.more);
                let literals = run.options().encoding.literal_bounds(&system.constraints);
                none.insert((system, literals))
            }
        };
        let solver = match &mut self.solver {
            Some(solver) => solver,
            None if work.is_some() && *literals > MAX_LITERALS => return Ok(false),
            None if literals.saturating_mul(WORK_PER_LITERAL) > self.saved => return Ok(false),
            none => {
                let mut solver = clauses::solver_for(&take(system), Purpose::Decide, run)?;
                lex_leader::add(problem, self.subgroup == Subset::TRIVIAL, solver.as_mut());
                none.insert(solver)
            }
        };
        let conflicts = work.map(|work| work.div_ceil(WORK_PER_CONFLICT.max(*literals / 8)));
        let outcome = solver.solve_within(&[], conflicts)?;
        if let Outcome::Satisfiable(model) = &outcome {
            known.offer(problem, problem.placement(model), METHOD);
        }
        Ok(outcome == Outcome::Unsatisfiable)
    }
}
