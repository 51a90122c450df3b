//! Branch and cut on a dense tableau, as a strategy. One search serves every floor after the first.

use super::tuning::{
    BLIND_BRANCHING_SHARE, BRANCHING_IN_SIGHT, FREE_PROOF_BYTES, LEADING_BRANCHING_SHARE,
    WEAK_RELAXATION_DOUBT,
};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Record, Strategy};
use crate::algo::pseudo_boolean::{Decision, DenseSearch};
use crate::kernel::constraint::Var;
use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::place::automorphisms::{FEW, automorphisms};
use crate::solve::place::optimise::aim::binding_limit;
use crate::solve::place::problem::Problem;

const METHOD: &str = "branch and cut";

pub struct Branching<'a> {
    problem: &'a Problem,
    /// With whether it began with a floor.
    search: Option<(bool, DenseSearch)>,
    may_lead: bool,
}

/// With a weak relaxation, it takes the lead only for the size of one army, and not if it `has_lost` the race.
pub fn build(Given { problem, .. }: Given<'_>, has_lost: bool) -> Option<Branching<'_>> {
    let may_lead = problem.armies.len() == 1 && problem.scores_by_army() && !has_lost;
    DenseSearch::suits(&problem.system).then_some(Branching { problem, search: None, may_lead })
}

/// A search for the solutions that reach the floor, if there is one.
pub fn start(problem: &Problem, floor: Option<i64>, symmetries: Vec<Vec<Var>>) -> DenseSearch {
    let system = problem.system.clone();
    let mut search = match binding_limit(problem) {
        Some(limit) => DenseSearch::pressing(system, limit),
        None => DenseSearch::maximising(system, &problem.objective().collect::<Vec<_>>(), floor),
    };
    search.trail().use_symmetries(symmetries);
    search
}

impl Strategy<Knowledge> for Branching<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        let (problem, floor) = (self.problem, known.incumbent.floor());
        self.search.take_if(|search| search.0 != floor.is_some());
        let (_, search) = self.search.get_or_insert_with(|| {
            let is_plain = run.options().proof_for_veripb;
            (
                floor.is_some(),
                start(
                    problem,
                    floor,
                    if is_plain { Vec::new() } else { automorphisms(problem, FEW) },
                ),
            )
        });
        if !run.options().proof && search.trail().proof_bytes() > Some(FREE_PROOF_BYTES) {
            search.trail().forget_proof();
        }
        let end = search.work() + work;
        while search.work() < end
            && !known.is_settled()
            && known.incumbent.floor().is_some() == floor.is_some()
        {
            known.incumbent.floor().into_iter().for_each(|floor| search.raise_floor(floor));
            match search.advance(end - search.work(), run)? {
                Decision::Refuted(_) if search.trail().proof_bytes().is_none() => {
                    known.incumbent.close(None, METHOD);
                    return Ok(Outlook::Retired);
                }
                decision => known.note(problem, decision, METHOD)?,
            }
        }
        // With lines and gates the estimate is poor until the search is well on. And where a
        // relaxation with no gates leaves a better solution no room to spare, no other method finds it as soon.
        let is_weak = problem.armies.iter().any(|army| army.rides) || !problem.gates.is_empty();
        let is_tight =
            problem.gates.is_empty() && known.incumbent.floor() == Some(known.dual.bound());
        let in_sight = BRANCHING_IN_SIGHT * search.work() as f64;
        Ok(match search.remaining_work() {
            Some(remaining) if is_weak && self.may_lead && (is_tight || remaining <= in_sight) => {
                Outlook::Share(LEADING_BRANCHING_SHARE)
            }
            Some(_) if !self.may_lead && !problem.gates.is_empty() => Outlook::EVEN,
            Some(remaining) if is_weak => Outlook::Remaining(WEAK_RELAXATION_DOUBT * remaining),
            Some(remaining) => Outlook::Remaining(remaining),
            None => Outlook::Share(BLIND_BRANCHING_SHARE),
        })
    }
}
