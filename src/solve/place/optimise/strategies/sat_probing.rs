//! Asks straight for a solution that meets the bound. It has no freedom to spare, which can make it
//! easier to find than a worse one, and a symmetric one has less still. Gates make the bound too loose
//! to be met, so with them a symmetric solution need only be better than the best so far.

use super::tuning::{LATER_PROBE, LOOSE_PROBE, SAT_SHARES, SYMMETRIC_CLIMBING_SHARE};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Patience, Strategy};
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::run::Run;
use crate::sat::solver::keeps_budget;
use crate::solve::place::optimise::attempt::{Attempt, METHOD};
use crate::solve::place::problem::Problem;

/// The search among the placements that one subgroup fixes.
struct Probe {
    subgroup: Subset,
    /// With the score that it asks for, and how many consequences of that it was given.
    attempt: Option<((i64, usize), Attempt)>,
    /// No such placement reaches this score.
    beyond: i64,
}

pub struct Probing<'a> {
    problem: &'a Problem,
    share: f64,
    /// The largest subgroup first, and last the trivial one.
    probes: Vec<Probe>,
    patience: Patience,
}

pub fn build(Given { problem, choices, run, .. }: Given<'_>) -> Option<Probing<'_>> {
    let subgroups = problem.symmetry_guesses().into_iter().take(2).chain([Subset::TRIVIAL]);
    let probes = subgroups.map(|subgroup| Probe { subgroup, attempt: None, beyond: i64::MAX });
    let share = SAT_SHARES[usize::from(choices.is_none())]
        * if problem.gates.is_empty() { 1.0 } else { LOOSE_PROBE };
    let (probes, patience) = (probes.collect(), Patience::new(SYMMETRIC_CLIMBING_SHARE));
    keeps_budget(run).then_some(Probing { problem, share, probes, patience })
}

impl Strategy<Knowledge> for Probing<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        let (problem, bound, floor) =
            (self.problem, known.incumbent.bound(), known.incumbent.floor());
        let has_gap = floor.is_some_and(|floor| floor < bound);
        let (mut part, mut share, mut is_climbing) = (1.0, 0.0, false);
        for Probe { subgroup, attempt, beyond } in &mut self.probes {
            let is_plain = *subgroup == Subset::TRIVIAL;
            let climbs = has_gap && !is_plain && !problem.gates.is_empty();
            let aim = floor.filter(|_| climbs).unwrap_or(bound);
            if known.incumbent.is_closed() || (is_plain && !has_gap) || aim >= *beyond {
                continue;
            }
            let premises = (aim, known.dual.consequences(problem, aim).len());
            attempt.take_if(|attempt| attempt.0 != premises);
            let fresh = || (premises, Attempt::new(problem, known, Some(aim), *subgroup));
            let work = Some((work as f64 * std::mem::replace(&mut part, LATER_PROBE)) as u64);
            if attempt.get_or_insert_with(fresh).1.advance(problem, known, work, run)? {
                (*attempt, *beyond) = (None, aim);
                if is_plain {
                    known.incumbent.limit(bound - 1, None, METHOD);
                }
            } else {
                (share, is_climbing) = (self.share, is_climbing || climbs);
            }
        }
        let climbing = self.patience.after(work, known.incumbent.floor() > floor);
        Ok(if is_climbing { climbing } else { Outlook::Share(share) })
    }
}
