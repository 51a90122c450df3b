//! Asks straight for a solution that meets the bound. It has no freedom to spare, which can make it
//! easier to find than a worse one, and a symmetric one has less still.

use super::tuning::{LATER_PROBE, LOOSE_PROBE, SAT_SHARES};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::run::Run;
use crate::sat::solver::keeps_budget;
use crate::solve::place::optimise::attempt::{Attempt, METHOD};
use crate::solve::place::problem::Problem;

pub struct Probing<'a> {
    problem: &'a Problem,
    share: f64,
    /// The largest first, and last the trivial one.
    subgroups: Vec<Subset>,
    attempts: Vec<Option<Attempt>>,
    /// The bound that they aim at, and how many of its consequences they were given.
    premises: (i64, usize),
}

pub fn build(Given { problem, choices, run, .. }: Given<'_>) -> Option<Probing<'_>> {
    let guesses = problem.symmetry_guesses().into_iter().take(2);
    let subgroups = guesses.chain([Subset::TRIVIAL]).collect();
    let share = SAT_SHARES[usize::from(choices.is_none())]
        * if problem.gates.is_empty() { 1.0 } else { LOOSE_PROBE };
    keeps_budget(run).then(|| Probing {
        problem,
        share,
        subgroups,
        attempts: Vec::new(),
        premises: (i64::MAX, 0),
    })
}

impl Strategy<Knowledge> for Probing<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        let (problem, bound) = (self.problem, known.incumbent.bound());
        let premises = (bound, known.dual.consequences(problem, bound).len());
        if std::mem::replace(&mut self.premises, premises) != premises {
            self.attempts.clear();
        }
        self.attempts.resize_with(self.subgroups.len(), || None);

        let has_gap = known.incumbent.floor().is_some_and(|floor| floor < bound);
        let parts = std::iter::once(1.0).chain(std::iter::repeat(LATER_PROBE));
        let mut share = 0.0;
        for ((&subgroup, attempt), part) in self.subgroups.iter().zip(&mut self.attempts).zip(parts)
        {
            let is_plain = subgroup == Subset::TRIVIAL;
            if known.incumbent.is_closed() || (is_plain && !has_gap) {
                break;
            }
            let fresh = || Attempt::new(problem, known, Some(bound), subgroup);
            let work = Some((work as f64 * part) as u64);
            if !attempt.get_or_insert_with(fresh).advance(problem, known, work, run)? {
                share = self.share;
            } else if is_plain {
                known.incumbent.limit(bound - 1, None, METHOD);
            }
        }
        Ok(Outlook::Share(share))
    }
}
