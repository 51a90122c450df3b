//! One formula in the SAT solver, which is loaded once enough work has been saved up for that.

use super::Knowledge;
use super::tuning::{WORK_PER_CONFLICT, WORK_PER_LITERAL};
use crate::kernel::constraint::{Constraint, add_constraint};
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::limits::MAX_LITERALS;
use crate::run::Run;
use crate::sat::encode::sums::Translation;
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
    /// The work that was granted, and that which the solver has been charged.
    saved: u64,
    spent: u64,
    conflicts: u64,
    /// The clauses, until the solver has them.
    clauses: Option<Translation>,
    /// With about the number of its literals.
    solver: Option<(Box<dyn Solver>, u64)>,
}

impl Attempt {
    /// For the placements that the subgroup fixes and that reach the floor.
    pub fn new(problem: &Problem, known: &Knowledge, floor: Option<i64>, subgroup: Subset) -> Self {
        let mut more: Vec<_> = problem.ties(subgroup).collect();
        if let Some(floor) = floor {
            more.push(problem.demand(floor));
            more.extend(known.dual.consequences(problem, floor));
        }
        Self { more, subgroup, saved: 0, spent: 0, conflicts: 0, clauses: None, solver: None }
    }

    /// Asks for more of a solver that is loaded, and keeps what it has learnt. False if there is
    /// none.
    pub fn tighten(&mut self, demand: &Constraint) -> bool {
        self.solver.as_mut().map(|(solver, _)| add_constraint(solver.as_mut(), demand)).is_some()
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
        if self.solver.is_none() && terms(problem).saturating_mul(WORK_PER_TERM) <= self.saved {
            let translate = || clauses::translation(problem, &self.more, self.subgroup, run);
            let literals = self.clauses.get_or_insert_with(translate).literals();
            let is_due = (work.is_none() || literals <= MAX_LITERALS)
                && literals.saturating_mul(WORK_PER_LITERAL) <= self.saved;
            if let Some(clauses) = self.clauses.take_if(|_| is_due) {
                let mut solver = clauses::solver_for(clauses, Purpose::Decide, run)?;
                lex_leader::add(problem, self.subgroup == Subset::TRIVIAL, solver.as_mut());
                self.solver = Some((solver, literals));
                self.spent = self.saved - work.unwrap_or(self.saved);
            }
        }
        let Some((solver, literals)) = &mut self.solver else { return Ok(false) };
        let Some(credit) = self.saved.checked_sub(self.spent) else { return Ok(false) };
        let before = solver.work();
        let each = WORK_PER_CONFLICT.max(*literals / 8).max(before / self.conflicts.max(1));
        let conflicts = work.map(|_| credit.div_ceil(each));
        let outcome = solver.solve_within(&[], conflicts)?;
        if let Some(conflicts) = conflicts {
            self.conflicts += conflicts;
            self.spent += credit.max(solver.work() - before);
            log::trace!("the solver counted {} for {conflicts} conflicts", solver.work() - before);
        }
        if let Outcome::Satisfiable(model) = &outcome {
            known.offer(problem, problem.placement(model), METHOD);
        }
        Ok(outcome == Outcome::Unsatisfiable)
    }
}
