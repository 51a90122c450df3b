//! The frontier sweep, as a strategy. It has nothing to show until it ends, and then settles all.

use super::tuning::SWEEP_SHARE;
use super::{Given, Knowledge};
use crate::algo::frontier::linear::LinearSweep;
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::place::problem::Problem;
use crate::solve::place::sweep::{self, MAX_STATES, METHOD};

pub struct Sweeping<'a> {
    problem: &'a Problem,
    sweep: Box<dyn LinearSweep>,
}

pub fn build(Given { problem, .. }: Given<'_>) -> Option<Sweeping<'_>> {
    Some(Sweeping { problem, sweep: sweep::plan(problem)?.start(true) })
}

impl Strategy<Knowledge> for Sweeping<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        self.sweep.raise_floor(known.incumbent.floor());
        if self.sweep.advance(work, MAX_STATES, run)? {
            if let Some((_, chosen)) = self.sweep.best() {
                known.offer(self.problem, sweep::placement(self.problem, &chosen), METHOD);
            }
            known.incumbent.close(None, METHOD);
        }
        let is_too_wide = self.sweep.extent().0 > MAX_STATES;
        Ok(if is_too_wide { Outlook::Retired } else { Outlook::Share(SWEEP_SHARE) })
    }
}
