//! The search for one solution of a tour problem, and the record that its strategies share.

use std::sync::Arc;

use super::decide::{JOINING, decide, first_attempt};
use super::shorten::shortened;
use super::symmetric;
use super::tuning::{MODEL_BYTES, QUIET_SECONDS};
use crate::algo::portfolio::{Incumbent, Record};
use crate::kernel::error::{Result, Stop};
use crate::kernel::lower::tour::{TourModel, TourProblem};
use crate::kernel::proof::Step;
use crate::run::{Method, Progress, Run};

/// What a search ends with.
pub struct Finding {
    /// The best solution, with the hub if it is a path.
    pub cycle: Option<Vec<u32>>,
    /// No solution has more vertices.
    pub bound: u32,
    /// The refutation of a longer one, if the bound has one.
    pub steps: Option<Vec<Step>>,
    pub method: &'static str,
    pub stop: Option<Stop>,
}

/// The incumbent, scored by its vertices, while one question about it is being decided.
#[derive(Clone)]
pub struct Standing<'a> {
    problem: &'a TourProblem<'a>,
    incumbent: Incumbent<Vec<u32>>,
    /// The method that decided the question in hand.
    pub decided_by: Option<&'static str>,
}

impl Record for Standing<'_> {
    fn merge(&mut self, copy: Self) {
        self.incumbent.merge(copy.incumbent);
        self.decided_by = self.decided_by.or(copy.decided_by);
    }

    fn is_settled(&self) -> bool {
        self.decided_by.is_some()
    }
}

impl<'a> Standing<'a> {
    pub fn new(problem: &'a TourProblem<'a>) -> Self {
        let incumbent = Incumbent::new(problem.graph.vertex_count().into());
        Self { problem, incumbent, decided_by: None }
    }

    /// The vertices of the best solution, or 0.
    pub fn best(&self) -> u32 {
        self.incumbent.score().unwrap_or(0) as u32
    }

    pub fn bound(&self) -> u32 {
        self.incumbent.bound() as u32
    }

    pub fn offer(&mut self, cycle: &[u32], method: &'static str, run: &Run) {
        let vertices = (cycle.len() as u32).saturating_sub(u32::from(!self.problem.closed));
        if vertices > self.best() && self.problem.admits(cycle) {
            self.incumbent.offer(cycle.to_vec(), vertices.into(), method);
            self.report(run);
        }
    }

    /// Records that no solution has more than `bound` vertices, which decides the question in hand.
    pub fn limit(&mut self, bound: u32, steps: Option<Vec<Step>>, method: &'static str, run: &Run) {
        self.incumbent.limit(bound.into(), steps, method);
        self.decided_by = Some(method);
        self.report(run);
    }

    fn report(&self, run: &Run) {
        if self.problem.longest {
            run.keep_best(self.incumbent.solution(), self.incumbent.bound());
        }
        if self.problem.longest
            && self.problem.conditions.length.is_none()
            && run.seconds() >= QUIET_SECONDS
        {
            let (best, bound) = (self.best().to_string(), self.bound().to_string());
            run.report(Progress::Improved { best, bound });
        }
    }

    pub fn finish(self, method: &'static str, stop: Option<Stop>) -> Finding {
        let (cycle, bound) = (self.incumbent.solution().cloned(), self.bound());
        let certificate = self.incumbent.certificate().filter(|_| self.incumbent.is_certified());
        let steps = certificate.map(|certificate| certificate.steps.clone());
        // The steps may be many, and are not copied once the incumbent has let go of them.
        drop(self);
        Finding { cycle, bound, steps: steps.map(Arc::unwrap_or_clone), method, stop }
    }
}

/// A solution by joining cycles, and cutting the result down where a length is asked for.
fn joined(problem: &TourProblem, run: &Run) -> Result<Option<Vec<u32>>> {
    let cycle = match (problem.is_plain(), problem.longest) {
        _ if problem.crossings.is_some() || problem.conditions.is_numbered => None,
        (true, _) => first_attempt(problem, run)?,
        (false, false) => symmetric::attempt(problem, run)?,
        (false, true) => None,
    };
    let cycle = match (cycle, problem.fixed_size()) {
        (Some(cycle), Some(size)) => {
            shortened(problem, cycle, size as usize + usize::from(!problem.closed), run)?
        }
        (cycle, _) => cycle,
    };
    Ok(cycle.filter(|cycle| problem.admits(cycle)))
}

/// A cycle or path through all the vertices or of the given length, or the refutation of one.
pub fn hamiltonian(problem: &TourProblem, run: &Run) -> Result<Finding> {
    let found = |cycle, method| {
        let bound = problem.graph.vertex_count();
        Ok(Finding { cycle: Some(cycle), bound, steps: None, method, stop: None })
    };
    if let Some(vertex) = problem.one_vertex_paths().next() {
        return found(problem.hub().into_iter().chain([vertex]).collect(), "one cell");
    }

    if run.options().method == Method::Auto
        && let Some(cycle) = joined(problem, run)?
    {
        return found(cycle, JOINING);
    }

    run.require_memory(MODEL_BYTES.of(problem.graph))?;
    let mut standing = Standing::new(problem);
    decide(&TourModel::new(problem, 1)?, 1, u64::MAX, &mut standing, run)?;
    let method = standing.decided_by.unwrap_or("none");
    Ok(standing.finish(method, None))
}
