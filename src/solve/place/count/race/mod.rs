//! The counters in one portfolio, since which is fastest cannot be told beforehand.
//!
//! The sweep costs as much as it has states, and the model counter as much as it has components.
//! They go part by part, and a part that one has counted is done for both. Backtracking, branch and
//! cut and the SAT loop take the whole, and cost at least as much as there are solutions, so they
//! give way once those are seen to be many.

mod backtracking;
mod by_parts;
mod exact_cover;
mod learning;
mod model_sweep;
mod optima;
mod sat_loop;
mod tuning;

pub use backtracking::Backtracking;
pub use by_parts::sweep_easy_parts;
pub use learning::Listed;

use num_bigint::BigUint;

use super::parts::{Parts, Product};
use crate::algo::frontier::linear::LinearSweep;
use crate::algo::portfolio::{Portfolio, Record};
use crate::kernel::constraint::Constraint;
use crate::kernel::error::Result;
use crate::run::{Progress, Run};
use crate::sat::solver::keeps_budget;
use crate::solve::place::problem::Problem;

#[derive(Clone)]
pub enum Winner {
    /// Every part is counted.
    Parts(Product),
    /// One method has counted the whole.
    Listed(BigUint, &'static str),
    /// It is over, or so near that the rest is best done on all threads.
    Backtracking,
}

/// What the counters know together.
#[derive(Clone, Default)]
struct Standing {
    winner: Option<Winner>,
    product: Option<Product>,
    /// Solutions that one counter has met, one by one.
    found: u64,
    /// A guess at a number that the count will pass.
    crowd: f64,
    /// The counter that is furthest on, with its part of the work done.
    leader: Option<(&'static str, f64)>,
}

impl Standing {
    fn note_found(&mut self, found: u64) {
        self.found = self.found.max(found);
        self.crowd = self.crowd.max(found as f64);
    }

    /// Whether the solutions alone, at so much work each, are far beyond a counter that has spent
    /// so much.
    fn is_too_crowded(&self, each: u64, spent: u64) -> bool {
        self.crowd * each as f64 > tuning::HORIZON * spent as f64
    }

    fn note_part_done(&mut self, method: &'static str, done: f64) {
        if self.leader.is_none_or(|leader| done > leader.1) {
            self.leader = Some((method, done));
        }
    }
}

impl Record for Standing {
    fn merge(&mut self, copy: Self) {
        self.winner = self.winner.take().or(copy.winner);
        let classes = |product: &Option<Product>| product.as_ref().map(|product| product.classes);
        if classes(&copy.product) > classes(&self.product) {
            self.product = copy.product;
        }
        self.note_found(copy.found);
        self.crowd = self.crowd.max(copy.crowd);
        copy.leader.into_iter().for_each(|(method, done)| self.note_part_done(method, done));
    }

    fn is_settled(&self) -> bool {
        self.winner.is_some()
    }
}

/// The parts, those of them that are counted, and the sweep of the next if it has begun.
pub struct Underway {
    pub parts: Parts,
    pub product: Product,
    pub sweep: Option<LinearSweep>,
}

pub struct Race<'a> {
    pub problem: &'a Problem,
    /// The best score, if there is a goal, and constraints that hold at that score.
    pub floor: Option<i64>,
    pub implied: &'a [Constraint],
    pub listed: Option<Listed<'a>>,
    pub backtracking: Option<&'a Backtracking<'a>>,
    /// The work of a method that is sure to end, and waits outside the race.
    pub fallback_work: Option<f64>,
}

impl Race<'_> {
    /// `None` if every counter gave up, or the fallback's time has come.
    pub fn run(&self, mut underway: Option<Underway>, run: &Run) -> Result<Option<Winner>> {
        let sweep = underway.as_mut().and_then(|x| Some((x.product.classes, x.sweep.take()?)));
        let parts = underway.as_ref().map(|underway| &underway.parts);
        let product = underway.as_ref().map(|underway| underway.product.clone());
        let mut standing = Standing { product, ..Standing::default() };

        // What cannot be split, or cannot pause, is left to the caller once the others have had a
        // trial.
        let is_trial = run.is_split() || (self.backtracking.is_none() && !keeps_budget(run));
        let patience = if is_trial { tuning::LONGEST_TRIAL } else { u64::MAX };
        let budget =
            self.fallback_work.map_or(u64::MAX, |work| (work / tuning::FALLBACK_LEAD) as u64);
        Portfolio::new()
            .with("count-learning", || Some(learning::strategy(self.problem, self.listed?)))
            .with("count-sweep", || Some(by_parts::sweeping(parts?, sweep)))
            .with("count-model-sweep", || model_sweep::strategy(self.listed?))
            .with("count-backtracking", || Some(self.backtracking?.strategy(patience)))
            .with("count-exact-cover", || exact_cover::strategy(self, patience))
            .with("count-components", || Some(by_parts::model_counting(parts?, patience)))
            .with("count-branch-and-cut", || optima::strategy(self, patience))
            .with("count-sat", || keeps_budget(run).then(|| sat_loop::strategy(self, patience)))
            .within(budget)
            .watched(|standing| report(standing, run))
            .run(&mut standing, run)?;
        Ok(standing.winner)
    }
}

fn report(standing: &Standing, run: &Run) {
    const STEPS: u64 = 1000;
    run.note_solutions(standing.found);
    match standing.leader {
        Some((method, done)) => {
            let done = (done * STEPS as f64) as u64;
            run.report(Progress::Work { label: method.into(), done, total: Some(STEPS) });
        }
        None => run.note_stage("the count", None),
    }
}
