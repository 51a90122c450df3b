//! Branch and cut, which lists the best solutions an orbit at a time. It suits optima that are few.

use super::tuning::*;
use super::{Race, Standing, Winner};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::run::Run;
use crate::solve::place::optimise::Optima;

const METHOD: &str = "branch and cut";

/// It gives up after `patience`.
pub fn strategy<'a>(race: &'a Race, patience: u64) -> Option<impl Strategy<Standing> + 'a> {
    let (mut optima, mut spent) = (Optima::new(race.problem, Some(race.floor?))?, 0);
    Some(move |standing: &mut Standing, work: u64, run: &Run| {
        let (outlook, found) = (optima.advance(work, run)?, optima.found.len() as u64);
        spent += work;
        standing.note_found(found);
        if optima.is_complete {
            standing.winner = Some(Winner::Listed(found.into(), METHOD));
        }
        Ok(match outlook {
            _ if spent > patience => Outlook::Retired,
            Outlook::Retired => outlook,
            _ if standing.is_too_crowded(WORK_PER_OPTIMUM, spent) => Outlook::Share(HOPELESS),
            _ => outlook,
        })
    })
}
