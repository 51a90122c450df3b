//! Asks the SAT solver for a symmetric placement that is better than the best so far. That search is
//! far smaller than the whole. It serves where gates make the bound too loose to be probed.

use super::tuning::SYMMETRIC_CLIMBING_SHARE;
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Patience, Strategy};
use crate::run::Run;
use crate::sat::solver::keeps_budget;
use crate::solve::place::optimise::attempt::Attempt;

pub fn build(Given { problem, run, .. }: Given<'_>) -> Option<impl Strategy<Knowledge>> {
    (keeps_budget(run) && problem.goal.is_some() && !problem.gates.is_empty()).then_some(())?;
    // The largest subgroup goes on until it has nothing better, and then the next.
    let mut subgroups = problem.symmetry_guesses().into_iter().take(2).peekable();
    let (mut attempt, mut patience) = (None, Patience::new(SYMMETRIC_CLIMBING_SHARE));
    Some(move |known: &mut Knowledge, work: u64, run: &Run| {
        let Some(&subgroup) = subgroups.peek() else { return Ok(Outlook::Retired) };
        let floor = known.incumbent.floor();
        if floor.is_none_or(|floor| floor >= known.incumbent.bound()) {
            return Ok(Outlook::Share(0.0));
        }
        attempt.take_if(|(asked, _)| *asked != floor);
        let fresh = || (floor, Attempt::new(problem, known, floor, subgroup));
        if attempt.get_or_insert_with(fresh).1.advance(problem, known, Some(work), run)? {
            attempt = None;
            subgroups.next();
        }
        Ok(patience.after(work, known.incumbent.floor() > floor))
    })
}
