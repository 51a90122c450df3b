//! The frontier sweep, as a strategy. It has nothing to show until it ends, and then settles all.

use super::tuning::{SWEEP_SHARE, WIDE_SWEEP, WIDE_SWEEP_SHARE};
use super::{Given, Knowledge};
use crate::algo::frontier::linear::LinearSweep;
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::place::problem::Problem;
use crate::solve::place::sweep::{MAX_STATES, METHOD, Reduced};

/// A sweep whose end is in sight gets so many times its share.
const FINAL_PUSH: f64 = 6.0;

pub struct Sweeping<'a> {
    problem: &'a Problem,
    reduced: Reduced,
    sweep: LinearSweep,
}

pub fn build(Given { problem, .. }: Given<'_>) -> Option<Sweeping<'_>> {
    let reduced = Reduced::new(problem)?;
    let sweep = LinearSweep::new(reduced.program.clone(), reduced.may_reorder, true)?;
    Some(Sweeping { problem, reduced, sweep })
}

impl Strategy<Knowledge> for Sweeping<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        self.sweep.raise_floor(known.incumbent.floor());
        if self.sweep.advance(work, MAX_STATES, run)? {
            if let Some((_, chosen)) = self.sweep.best() {
                known.offer(self.problem, self.reduced.placement(self.problem, &chosen), METHOD);
            }
            known.incumbent.close(None, METHOD);
        }
        if self.sweep.width() > MAX_STATES {
            return Ok(Outlook::Retired);
        }
        Ok(match self.sweep.width() {
            _ if self.sweep.is_promising() => Outlook::Share(FINAL_PUSH * SWEEP_SHARE),
            ..WIDE_SWEEP => Outlook::Share(SWEEP_SHARE),
            _ => match self.sweep.forecast() {
                (widest, work) if widest <= MAX_STATES as f64 => Outlook::Remaining(work),
                _ => Outlook::Share(WIDE_SWEEP_SHARE),
            },
        })
    }
}
