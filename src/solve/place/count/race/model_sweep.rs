//! The sweep of the typed model, which counts the best solutions.

use super::{Listed, Standing, Winner};
use crate::algo::frontier::model::Progress;
use crate::algo::portfolio::{Outlook, Strategy};
use crate::run::Run;
use crate::solve::place::typed::{SWEEP, sweep_outlook};

pub fn strategy(Listed { typed, floor }: Listed<'_>) -> Option<impl Strategy<Standing>> {
    (floor.is_none() || typed.is_optimum).then_some(())?;
    let (mut sweep, mut end) = (typed.sweep(false)?, 0);
    Some(move |standing: &mut Standing, work: u64, run: &Run| {
        end += work;
        Ok(match sweep.advance(floor, true, end, run)? {
            Progress::Paused | Progress::Bound(_) => sweep_outlook(&sweep),
            Progress::TooWide => Outlook::Retired,
            Progress::Over(found) => {
                let count = found.map(|found| found.0.count).unwrap_or_default();
                standing.winner = Some(Winner::Listed(count, SWEEP));
                Outlook::Retired
            }
        })
    })
}
