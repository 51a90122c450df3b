//! The longest path or cycle, between the incumbent and a proved bound.
//!
//! Each probe, "is there one of at least k vertices?", moves one of the two once it is decided.

use super::decide::{JOINING, decide, first_attempt};
use super::search::{Finding, Standing};
use super::tuning::{
    MAX_STATES, PROBE_GROWTH, PROBE_WORK, UNCROSSED_PROOF_FACTOR, WORK_PER_SWEPT_STATE,
};
use super::{conflict_sweep, narrow, uncrossed};
use crate::kernel::error::{Error, Result, Stop};
use crate::kernel::graph::Subset;
use crate::kernel::lower::tour::{TourModel, TourProblem};
use crate::run::{Method, Run};

struct Search<'a> {
    problem: &'a TourProblem<'a>,
    run: &'a Run,
    standing: Standing<'a>,
    /// The last method to decide anything.
    method: &'static str,
}

/// The best that is known when the gap has closed, or a limit has stopped the search.
pub fn longest(problem: &TourProblem, run: &Run) -> Result<Finding> {
    let mut search = Search { problem, run, standing: Standing::new(problem), method: JOINING };
    if let Some((hub, vertex)) = problem.hub().zip(problem.one_vertex_paths().next()) {
        search.standing.offer(&[hub, vertex], JOINING, run);
    }
    let stop = match search.close_gap() {
        Ok(()) => None,
        Err(Error::Stopped(stop)) => Some(stop),
        Err(error) => return Err(error),
    };
    Ok(search.standing.finish(search.method, stop))
}

impl Search<'_> {
    /// The fewest vertices that would be an improvement. A proof that there is no solution at all
    /// asks for one.
    fn least_better(&self) -> u32 {
        self.standing.best() + 1
    }

    fn is_open(&self) -> bool {
        self.least_better() <= self.standing.bound()
    }

    fn close_gap(&mut self) -> Result<()> {
        let (problem, options) = (self.problem, self.run.options());
        if !self.is_open() {
            return Ok(());
        }
        if options.method == Method::Sat {
            while self.is_open() {
                self.ask(self.least_better(), u64::MAX)?;
            }
            return Ok(());
        }
        if problem.is_plain() {
            let cycle = first_attempt(problem, self.run)?;
            self.standing.offer(&cycle.unwrap_or_default(), JOINING, self.run);
        } else if problem.crossings.is_some()
            && !problem.conditions.names_edges()
            && !problem.conditions.is_numbered
        {
            self.exhaust_uncrossed()?;
        }
        let mut budget = PROBE_WORK * u64::from(problem.graph.vertex_count());
        while self.is_open() {
            // The optimum is usually near the bound, so work down from there in growing strides.
            let mut stride = 0;
            while self.is_open() {
                let (target, bound) = (
                    self.standing.bound().saturating_sub(stride).max(self.least_better()),
                    self.standing.bound(),
                );
                let decided = self.ask(target, budget)?;
                stride = match (decided, self.standing.bound() < bound) {
                    (true, true) => 2 * stride + 1,
                    (true, false) => stride / 2,
                    (false, _) if stride > 0 => 0,
                    (false, _) => break,
                };
            }
            if self.least_better() < self.standing.bound() {
                self.sweep(budget)?;
            }
            if self.least_better() < self.standing.bound() {
                self.ask(
                    self.least_better().midpoint(self.standing.bound()),
                    budget / PROBE_GROWTH,
                )?;
            }
            budget = budget.saturating_mul(PROBE_GROWTH);
        }
        Ok(())
    }

    /// Closes the gap if the graph is narrow.
    fn sweep(&mut self, budget: u64) -> Result<()> {
        let (problem, run) = (self.problem, self.run);
        let states = budget / u64::from(problem.graph.vertex_count()) / WORK_PER_SWEPT_STATE;
        if states > MAX_STATES as u64
            || problem.conditions.length.is_some()
            || !run.allows("narrow-sweep")
        {
            return Ok(());
        }
        let cycle = match narrow::longest(problem, states as usize, run) {
            Ok(None) | Err(Error::Stopped(Stop::Memory { .. })) => return Ok(()),
            found => found?.unwrap_or_default(),
        };
        self.standing.offer(&cycle, conflict_sweep::METHOD, run);
        self.close(conflict_sweep::METHOD, run.certifying_budget())
    }

    /// Closes the gap if a search that leaves no certificate can. A proof is then made by asking.
    fn exhaust_uncrossed(&mut self) -> Result<()> {
        let (problem, run) = (self.problem, self.run);
        if problem.demanded != Subset::TRIVIAL {
            // A sweep has nothing to show until it ends, so a time limit needs a path from
            // elsewhere.
            let budget = PROBE_WORK * u64::from(problem.graph.vertex_count());
            while self.is_open() && self.ask(self.least_better(), budget)? {}
        }
        if !self.is_open() {
            return Ok(());
        }
        self.method = uncrossed::METHOD;
        uncrossed::longest(problem, &mut self.standing, run)?;
        let Some(method) = self.standing.decided_by.take() else { return Ok(()) };
        // With crossings the solver takes many times as long, so its try would mostly be wasted.
        let budget = run.certifying_budget();
        let may_end = run.search_work().saturating_mul(UNCROSSED_PROOF_FACTOR) <= budget;
        self.close(method, if may_end { budget } else { 0 })
    }

    /// Records that `method` has ruled out anything longer, with a certificate if `budget` allows.
    fn close(&mut self, method: &'static str, budget: u64) -> Result<()> {
        let ended = match self.is_open() && budget > 0 {
            true => self.ask_within(self.least_better(), budget).map(drop),
            false => Ok(()),
        };
        if self.is_open() && !self.run.options().proof {
            self.standing.limit(self.standing.best(), None, method, self.run);
        }
        self.method = method;
        ended
    }

    /// Asks for a solution of at least `target` vertices, and says whether that was decided.
    fn ask(&mut self, target: u32, budget: u64) -> Result<bool> {
        // With a gap of one there is nothing else to try.
        let budget = if self.least_better() == self.standing.bound() { u64::MAX } else { budget };
        self.ask_within(target, budget)
    }

    fn ask_within(&mut self, target: u32, budget: u64) -> Result<bool> {
        let model = TourModel::new(self.problem, target)?;
        decide(&model, target, budget, &mut self.standing, self.run)?;
        let decided_by = self.standing.decided_by.take();
        self.method = decided_by.unwrap_or(self.method);
        Ok(decided_by.is_some())
    }
}
