//! Refutes "better than the best so far" with an LRAT certificate.

use super::tuning::{
    HEAD_START, SAT_SHARES, WORK_PER_CONFLICT, WORK_PER_LITERAL, WORK_PER_PROVED_LITERAL,
};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::algo::pseudo_boolean::{NoLazyConstraints, SatSearch, Trail};
use crate::kernel::error::Result;
use crate::kernel::limits::MAX_LITERALS;
use crate::run::{Method, Run};
use crate::sat::solver::keeps_budget;
use crate::solve::place::optimise::attempt::METHOD;
use crate::solve::place::problem::Problem;

pub struct Proving<'a> {
    problem: &'a Problem,
    /// With the floor that it asks for.
    search: Option<(Option<i64>, SatSearch<'a>)>,
    /// The work to let pass before it starts, or `None` if it has no rival.
    wait: Option<u64>,
    spent: u64,
}

pub fn build(Given { problem, run, .. }: Given<'_>) -> Option<Proving<'_>> {
    let terms = problem.system.constraints.iter().map(|each| each.terms().len() as u64);
    let is_auto = run.options().method == Method::Auto;
    let wait = is_auto.then(|| terms.sum::<u64>() * 100 * WORK_PER_LITERAL);
    Some(Proving { problem, search: None, wait, spent: 0 })
}

impl Strategy<Knowledge> for Proving<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        self.spent += work;
        let head_start = if keeps_budget(run) { 0 } else { 4 * HEAD_START };
        if self.wait.is_some_and(|wait| self.spent < wait.max(head_start)) {
            return Ok(Outlook::EVEN);
        }
        let floor = known.incumbent.floor();
        self.search.take_if(|(asked, _)| *asked != floor);
        let (_, search) = match &mut self.search {
            Some(search) => search,
            none => {
                let plain = Trail::owning(self.problem.system_with(floor));
                // If propagation refutes it, the solver will too, and give the lines for that.
                let mut propagated = plain.clone();
                let trail = if propagated.propagate().is_ok() { propagated } else { plain };
                let literals = SatSearch::literal_bound(&trail, run);
                if literals > run.certifying_budget() / WORK_PER_PROVED_LITERAL {
                    return Ok(Outlook::Retired);
                }
                let is_dear = literals > MAX_LITERALS || literals * WORK_PER_LITERAL > self.spent;
                if self.wait.is_some() && is_dear {
                    self.wait = Some(self.spent.saturating_mul(4));
                    return Ok(Outlook::EVEN);
                }
                none.insert((floor, SatSearch::new(trail, run)?))
            }
        };
        let conflicts = self.wait.map(|_| work.div_ceil(WORK_PER_CONFLICT));
        let decision = search.advance(&mut NoLazyConstraints, conflicts, run)?;
        known.note(self.problem, decision, METHOD)?;
        Ok(Outlook::Share(SAT_SHARES[1]))
    }
}
