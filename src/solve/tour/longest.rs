//! The longest path or circuit, between a witness and a proved bound.
//!
//! Invariant: `best` is a solution, and no solution has more than `bound` cells, as `steps` show
//! (with no steps, the bound is the number of cells). Each question "is there one of at least k
//! cells?" moves one of the two.

use super::decide::{JOINING, Outcome, decide, first_attempt, is_plain};
use super::explain::explain;
use super::uncrossed;
use crate::answer::{Answer, Reason, Verdict};
use crate::kernel::board::{Cell, MoveGraph};
use crate::kernel::error::{Error, Result};
use crate::kernel::model::tour::{TourModel, one_cell_paths};
use crate::kernel::proof::{Claim, Proof, Step};
use crate::kernel::question::TourQuestion;
use crate::run::{Method, Progress, Run};
use crate::sat::encode::tour::{path_answer, written_path};

/// The work, for each cell, of a question that is asked only in case it is easy.
const PROBE_WORK: u64 = 50_000;

/// Most searches end sooner than this, and their progress would only be noise.
const QUIET_SECONDS: f64 = 0.5;

struct Search<'a> {
    question: &'a TourQuestion,
    graph: &'a MoveGraph,
    run: &'a Run,
    best: Vec<Cell>,
    bound: u32,
    steps: Option<Vec<Step>>,
    method: &'static str,
}

pub fn longest(question: &TourQuestion, graph: &MoveGraph, run: &Run) -> Result<Answer> {
    let best = one_cell_paths(question).take(1).collect();
    let mut search = Search {
        question,
        graph,
        run,
        best,
        bound: graph.vertex_count(),
        steps: None,
        method: JOINING,
    };
    let stop = match search.close_gap() {
        Ok(()) => None,
        Err(Error::Stopped(stop)) => Some(stop),
        Err(error) => return Err(error),
    };
    let Search { best, bound, steps, method, .. } = search;
    if best.is_empty() {
        let mut answer = Answer::new(question.clone(), Verdict::No, method);
        match (stop, steps) {
            (Some(stop), _) => return Ok(Answer::stopped(question.clone(), stop, method)),
            (None, Some(steps)) => {
                answer.reason = Some(explain(&TourModel::new(question, graph, 1)?, &steps));
                answer.proof = Some(Proof::new(question.clone(), Claim::Impossible, steps));
            }
            (None, None) => {
                answer.reason = Some(Reason::new("exhausted", "A search of every path found none."))
            }
        }
        return Ok(answer);
    }
    let optimal = best.len() == bound as usize;
    let mut answer = path_answer(question, best, method);
    (answer.bound, answer.optimal) = (Some(bound.into()), Some(optimal));
    answer.reason = stop.filter(|_| !optimal).map(Reason::stopped);
    if steps.is_some() || bound == graph.vertex_count() {
        let claim = Claim::Bound { bound: bound.to_string() };
        answer.proof = Some(Proof::new(question.clone(), claim, steps.unwrap_or_default()));
    }
    Ok(answer)
}

impl Search<'_> {
    /// The fewest cells that would be an improvement. A proof that there is no solution at all asks
    /// for one.
    fn least_better(&self) -> u32 {
        self.best.len() as u32 + 1
    }

    fn is_open(&self) -> bool {
        self.least_better() <= self.bound
    }

    fn offer(&mut self, cycle: &[u32]) {
        if cycle.len() - usize::from(!self.question.closed && !cycle.is_empty()) > self.best.len() {
            self.best = written_path(self.question, self.graph, cycle.to_vec());
            self.report();
        }
    }

    fn report(&self) {
        if self.run.seconds() >= QUIET_SECONDS {
            self.run.report(Progress::Improved {
                best: self.best.len().to_string(),
                bound: self.bound.to_string(),
            });
        }
    }

    fn close_gap(&mut self) -> Result<()> {
        let (question, options) = (self.question, self.run.options());
        if !self.is_open() {
            return Ok(());
        }
        if options.method == Method::Sat {
            while self.is_open() {
                self.ask(self.least_better(), u64::MAX)?;
            }
            return Ok(());
        }
        if is_plain(question) {
            let cycle = first_attempt(question, self.graph, true, self.run)?;
            self.offer(&cycle.unwrap_or_default());
        } else if question.uncrossed {
            self.exhaust_uncrossed()?;
        }
        let mut budget = PROBE_WORK * u64::from(self.graph.vertex_count());
        while self.is_open() {
            // The optimum is usually near the bound, so work down from there in growing strides.
            let mut stride = 0;
            while self.is_open() {
                let (target, bound) =
                    (self.bound.saturating_sub(stride).max(self.least_better()), self.bound);
                let decided = self.ask(target, budget)?;
                stride = match (decided, self.bound < bound) {
                    (true, true) => 2 * stride + 1,
                    (true, false) => stride / 2,
                    (false, _) if stride > 0 => 0,
                    (false, _) => break,
                };
            }
            if self.least_better() < self.bound {
                self.ask(self.least_better().midpoint(self.bound), budget / 4)?;
            }
            budget = budget.saturating_mul(4);
        }
        Ok(())
    }

    /// Closes the gap if a search that leaves no certificate can. A proof is then made by asking.
    fn exhaust_uncrossed(&mut self) -> Result<()> {
        let (question, graph, run) = (self.question, self.graph, self.run);
        if question.symmetry.is_some() {
            // A sweep has nothing to show until it ends, so a time limit needs a path from
            // elsewhere.
            let budget = PROBE_WORK * u64::from(graph.vertex_count());
            while self.is_open() && self.ask(self.least_better(), budget)? {}
        }
        if !self.is_open() {
            return Ok(());
        }
        self.method = uncrossed::METHOD;
        let Some(method) = uncrossed::longest(question, run, &mut |cycle| self.offer(cycle))?
        else {
            return Ok(());
        };
        self.method = method;
        if run.options().proof && self.is_open() {
            self.ask(self.least_better(), u64::MAX)?;
        }
        if self.is_open() {
            (self.bound, self.steps) = (self.best.len() as u32, None);
        }
        Ok(())
    }

    /// Asks for a solution of at least `target` cells, and says whether that was decided.
    fn ask(&mut self, target: u32, budget: u64) -> Result<bool> {
        let (model, run) = (TourModel::new(self.question, self.graph, target)?, self.run);
        // With a gap of one there is nothing else to try.
        let go_on = &mut |work, cycle: &[u32]| {
            self.offer(cycle);
            Ok(work < budget || self.least_better() == self.bound)
        };
        let (outcome, method) = decide(&model, run, go_on)?;
        match outcome {
            Outcome::Cycle(cycle) => self.offer(&cycle),
            Outcome::Refuted(steps) => {
                (self.bound, self.steps) = (target - 1, Some(steps));
                self.report();
            }
            Outcome::Undecided => return Ok(false),
        }
        self.method = method;
        Ok(true)
    }
}
