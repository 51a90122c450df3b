//! A certificate for a question that a sweep settled: an order in which the checker can sweep too.

use super::tuning::{FIRST_RESWEEP, WORK_PER_CHECKED_STATE};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::algo::slices::in_growing_slices;
use crate::kernel::check::recount::{MAX_STATES, Sweep};
use crate::kernel::proof::Step;
use crate::run::Run;
use crate::solve::place::sweep::{METHOD, checkable_orders};
use crate::solve::recount::narrowest;

pub fn build(
    Given { problem, run, .. }: Given<'_>,
    method: &str,
) -> Option<impl Strategy<Knowledge>> {
    let orders =
        (method == METHOD && !run.options().proof_for_veripb).then(|| checkable_orders(problem))?;
    let attempt = move |known: &mut Knowledge, work: u64, _: &Run| {
        let (system, floor) = (&problem.system, known.incumbent.floor());
        let score = floor.map_or(Vec::new(), |_| problem.objective().collect());
        let sweep = Sweep { system, score: &score, edges: None };
        let states = (work / WORK_PER_CHECKED_STATE / u64::from(system.variables.max(1))) as usize;
        let Some((order, (best, count))) = narrowest(&sweep, &orders, states.min(MAX_STATES))?
        else {
            return Ok(if states < MAX_STATES { Outlook::EVEN } else { Outlook::Retired });
        };
        if count == 0u8.into() || floor > Some(best) {
            let demand = floor.map(|_| system.constraints.len() as u32);
            known.incumbent.close(Some(vec![Step::Sweep { order, demand }]), METHOD);
        }
        Ok(Outlook::Retired)
    };
    Some(in_growing_slices(FIRST_RESWEEP, 4.0, attempt))
}
