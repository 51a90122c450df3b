//! Asks for a placement that is better than the best so far.

use super::sat_proving::{self, Proving};
use super::tuning::{FAR_STEP, HEAD_START, SAT_SHARES};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::run::{Method, Run};
use crate::sat::solver::keeps_budget;
use crate::solve::place::optimise::attempt::{Attempt, METHOD};
use crate::solve::place::problem::Problem;

pub struct Climbing<'a> {
    problem: &'a Problem,
    /// Whether backtracking is in the portfolio too, or `None` if nothing else is.
    has_rival: Option<bool>,
    /// With the floor that it asks for.
    attempt: Option<(Option<i64>, Attempt)>,
    spent: u64,
    /// Takes its place where a proof is wanted, so that a refutation is found only once.
    proving: Option<Proving<'a>>,
}

pub fn build(given @ Given { problem, choices, run, .. }: Given<'_>) -> Option<Climbing<'_>> {
    let has_rival = (run.options().method == Method::Auto).then_some(choices.is_some());
    // Alone it climbs through many floors, and a proving solver starts afresh on each.
    let proves = run.options().proof && keeps_budget(run);
    let proves = proves && (has_rival.is_some() || problem.goal.is_none());
    let proving = sat_proving::build(given).filter(|_| proves);
    Some(Climbing { problem, has_rival, attempt: None, spent: 0, proving })
}

impl Strategy<Knowledge> for Climbing<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        let (problem, floor) = (self.problem, known.incumbent.floor());
        let share = SAT_SHARES[usize::from(self.has_rival != Some(true))];
        let is_far = floor.is_some_and(|floor| floor + 1 < known.incumbent.bound());
        let outlook = Outlook::Share(if is_far && problem.gates.is_empty() {
            FAR_STEP * share
        } else {
            share
        });
        if let Some(proving) = &mut self.proving {
            return proving.advance(known, work, run).map(|_| outlook);
        }
        self.spent += work;
        if !keeps_budget(run) && self.has_rival == Some(true) && self.spent < HEAD_START {
            return Ok(Outlook::EVEN);
        }
        if let Some(((asked, attempt), better)) = self.attempt.as_mut().zip(floor)
            && *asked != floor
        {
            // Alone it climbs through many floors, and what it has learnt is worth keeping.
            *asked = floor;
            if self.has_rival.is_some() || !attempt.tighten(&problem.demand(better)) {
                self.attempt = None;
            }
        }
        let fresh = || (floor, Attempt::new(problem, known, floor, Subset::TRIVIAL));
        let (_, attempt) = self.attempt.get_or_insert_with(fresh);
        if attempt.advance(problem, known, self.has_rival.map(|_| work), run)? {
            known.incumbent.close(None, METHOD);
        }
        Ok(outlook)
    }
}
