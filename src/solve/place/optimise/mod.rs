//! Finding a placement, or the best one, or that there is none.
//!
//! Every method works on one record: the best placement so far, and a score that none can pass.
//! The question is settled when the two meet. A puzzle without an objective scores 0 throughout,
//! so its first solution settles it. Budgets are counted in work, never in time, so the same seed
//! gives the same answer.

mod certify;
mod packing;
mod portfolio;

use super::choices::Choices;
use super::clauses;
use super::relaxation::{Relaxation, Sum};
use crate::answer::Reason;
use crate::kernel::constraint;
use crate::kernel::error::{Error, Result, Stop};
use crate::kernel::model::place::{Model, Spot};
use crate::kernel::proof::Step;
use crate::kernel::question::place::Puzzle;
use crate::run::{Method, Progress, Run};
use crate::sat::solver::Purpose;

/// The bound of a puzzle that has no solution.
const IMPOSSIBLE: i64 = i64::MIN;

pub struct Search<'a> {
    puzzle: &'a Puzzle,
    model: &'a Model,
    run: &'a Run,
    pub best: Option<Vec<Spot>>,
    /// No solution scores more.
    pub bound: i64,
    /// The least bound that has a certificate, with its steps.
    pub certified: (i64, Vec<Step>),
    /// The best bound by a single sum of constraints.
    pub sum: Sum,
    /// What found the best placement, and what gave the bound.
    methods: [Option<&'static str>; 2],
    /// The argument for the bound, where it can be put in words.
    pub reason: Option<Reason>,
}

impl<'a> Search<'a> {
    pub fn new(puzzle: &'a Puzzle, model: &'a Model, run: &'a Run) -> Self {
        let sum = Sum::new(model, 1, Vec::new());
        let (bound, steps) = (sum.bound(), sum.steps(model, true));
        Self {
            puzzle,
            model,
            run,
            best: None,
            bound,
            certified: (bound, steps),
            sum,
            methods: [None; 2],
            reason: None,
        }
    }

    /// Searches until the question is settled.
    pub fn settle(&mut self) -> Result<()> {
        if self.run.options().method == Method::Sat {
            return self.climb_by_sat();
        }
        let choices = Choices::new(self.model, self.puzzle.group());
        if let Some(choices) = &choices {
            self.pack(choices)?;
        }
        if self.is_settled() { Ok(()) } else { self.run_portfolio(choices.as_ref()) }
    }

    /// Settles the question and certifies the result, or says which limit ended that.
    pub fn settle_and_certify(&mut self) -> Result<Option<Stop>> {
        match self.settle().and_then(|()| self.certify()) {
            Ok(()) => Ok(None),
            Err(Error::Stopped(stop)) if self.run.options().proof || !self.is_settled() => {
                if self.run.options().proof {
                    self.bound = self.certified.0;
                }
                Ok(Some(stop))
            }
            Err(Error::Stopped(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn score(&self) -> Option<i64> {
        self.best.as_ref().map(|best| self.model.score(best))
    }

    pub fn is_impossible(&self) -> bool {
        self.bound == IMPOSSIBLE
    }

    pub fn is_settled(&self) -> bool {
        self.is_impossible() || self.score() == Some(self.bound)
    }

    pub fn method(&self) -> String {
        let mut names: Vec<_> = self.methods.iter().flatten().copied().collect();
        names.dedup();
        if names.is_empty() { "none".into() } else { names.join(" and ") }
    }

    /// The least score that is still of interest.
    fn floor(&self) -> Option<i64> {
        self.score().map(|score| score + 1)
    }

    fn offer(&mut self, placement: Vec<Spot>, method: &'static str) {
        if Some(self.model.score(&placement)) > self.score() {
            (self.best, self.methods[0]) = (Some(placement), Some(method));
            self.report();
        }
    }

    fn limit(&mut self, bound: i64, steps: Option<Vec<Step>>, method: &'static str) {
        if let Some(steps) = steps.filter(|_| bound < self.certified.0) {
            self.certified = (bound, steps);
        }
        if bound < self.bound {
            (self.bound, self.methods[1], self.reason) = (bound, Some(method), None);
            self.report();
        }
    }

    fn limit_by_sum(&mut self, sum: Sum, method: &'static str) {
        if self.puzzle.goal.is_none() && sum.bound() < 0 {
            self.limit(IMPOSSIBLE, Some(sum.steps(self.model, false)), method);
        } else if sum.is_tighter_than(&self.sum) {
            self.limit(sum.bound(), Some(sum.steps(self.model, true)), method);
            self.sum = sum;
        }
    }

    /// Gives the relaxation a turn.
    fn relax(&mut self, relaxation: &mut Relaxation, work: u64) -> Result<()> {
        let sums = relaxation.advance(work.div_ceil(Relaxation::cost(self.model)), self.run)?;
        sums.into_iter().for_each(|sum| self.limit_by_sum(sum, "relaxation"));
        Ok(())
    }

    /// Records that nothing is better than the best so far.
    fn close(&mut self, steps: Option<Vec<Step>>, method: &'static str) {
        self.limit(self.score().unwrap_or(IMPOSSIBLE), steps, method);
    }

    fn report(&self) {
        if let Some(score) = self.score().filter(|_| self.puzzle.goal.is_some()) {
            let [best, bound] =
                [score, self.bound].map(|score| self.model.scoring.value(score).to_string());
            log::debug!("{best} by {}, with the bound {bound}", self.method());
            self.run.report(Progress::Improved { best, bound });
        }
    }

    /// Asks the solver for a better placement until there is none.
    fn climb_by_sat(&mut self) -> Result<()> {
        let mut solver = clauses::load(self.model, &[], Purpose::Decide, self.run)?;
        while !self.is_settled() {
            if let Some(floor) = self.floor() {
                constraint::add_constraint(solver.as_mut(), &self.model.demand(floor));
            }
            match solver.solve()? {
                Some(assignment) => self.offer(self.model.layout.placement(&assignment), "SAT"),
                None => self.close(None, "SAT"),
            }
        }
        Ok(())
    }
}
