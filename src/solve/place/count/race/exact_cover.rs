//! The exact cover search, which meets one solution for each few that are images of each other.

use super::tuning::*;
use super::{Race, Standing, Winner};
use crate::algo::exact_cover::Pause;
use crate::algo::portfolio::{Outlook, Strategy};
use crate::algo::slices::once_paid_for;
use crate::run::Run;
use crate::solve::place::exact_cover::{Covers, METHOD, setup_work};

/// It gives up after `patience`.
pub fn strategy<'a>(race: &'a Race, patience: u64) -> Option<impl Strategy<Standing> + 'a> {
    Some(once_paid_for(setup_work(race.problem)?, move || {
        let (mut search, mut found) = (Covers::up_to_symmetry(race.problem, race.floor)?.search, 0);
        Some(move |standing: &mut Standing, work: u64, run: &Run| {
            run.check()?;
            let end = search.work() + work;
            loop {
                match search.advance(end) {
                    Pause::Solution(weight) => found += weight,
                    Pause::OutOfWork => break,
                    Pause::Finished => {
                        standing.winner = Some(Winner::Listed(found.into(), METHOD));
                        break;
                    }
                }
            }
            let (spent, remaining) = (search.work(), search.remaining_work());
            standing.note_found(found);
            standing.note_part_done(METHOD, search.part_done());
            Ok(if spent > patience {
                Outlook::Retired
            } else if remaining < EXACT_COVER_NEAR_END * spent as f64 {
                Outlook::Share(EXACT_COVER_FINAL_SHARE)
            } else if remaining < EXACT_COVER_IN_SIGHT * spent as f64 {
                Outlook::Share(EXACT_COVER_SHARE)
            } else {
                Outlook::Remaining(remaining)
            })
        })
    }))
}
