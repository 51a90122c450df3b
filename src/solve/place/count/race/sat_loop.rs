//! The SAT loop in time slices. It learns from conflicts, which no other counter does.

use super::tuning::*;
use super::{Race, Standing, Winner};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::error::{Error, Result};
use crate::run::Run;
use crate::solve::place::clauses::{Listing, Next};
use crate::solve::place::count::SAT;

/// It gives up after `patience`.
pub fn strategy<'a>(race: &'a Race, patience: u64) -> impl Strategy<Standing> + 'a {
    let constraints = &race.problem.system.constraints;
    let terms: u64 = constraints.iter().map(|constraint| constraint.terms().len() as u64).sum();
    let (per_conflict, per_model) = (WORK_PER_CONFLICT + terms / 2, WORK_PER_MODEL + 8 * terms);

    let (mut listing, mut found, mut conflicts) = (None, 0, FEWEST_CONFLICTS);
    let (mut granted, mut spent) = (0, terms * WORK_PER_TERM);
    move |standing: &mut Standing, work: u64, run: &Run| -> Result<Outlook> {
        granted += work;
        while spent < granted {
            let listing = match &mut listing {
                Some(listing) => listing,
                none => match Listing::new(race.problem, race.floor, race.implied, run) {
                    // The formula is too large, which need not stop the other counters.
                    Err(Error::Input(_)) => return Ok(Outlook::Retired),
                    loaded => none.insert(loaded?),
                },
            };
            // The solver does not say how many conflicts a model took, so the budget follows that.
            let budget = conflicts.min((work / per_conflict).max(FEWEST_CONFLICTS));
            match listing.next(Some(budget))? {
                Next::Placement(_) => {
                    (found, conflicts) = (found + 1, (budget * 3 / 4).max(FEWEST_CONFLICTS));
                    spent += per_model + per_conflict * (budget - FEWEST_CONFLICTS / 2) / 3;
                }
                Next::Undecided => (spent, conflicts) = (spent + per_conflict * budget, 2 * budget),
                Next::Finished => {
                    standing.winner = Some(Winner::Listed(found.into(), SAT));
                    break;
                }
            }
        }
        standing.note_found(found);
        // A crowded component says nothing of a whole that may have no solution.
        let is_solvable = standing.found > 0 || race.floor.is_some();
        Ok(if spent > patience {
            Outlook::Retired
        } else if is_solvable && standing.is_too_crowded(per_model, spent) {
            Outlook::Share(HOPELESS)
        } else {
            Outlook::Share(SAT_SHARE)
        })
    }
}
