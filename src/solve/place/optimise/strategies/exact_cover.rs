//! Exhaustive search for any solution, where the constraints are those of an exact cover.

use super::tuning::{EXACT_COVER_HORIZON, EXACT_COVER_IN_SIGHT, EXACT_COVER_SHARES};
use super::{Given, Knowledge};
use crate::algo::exact_cover::Pause;
use crate::algo::portfolio::{Outlook, Strategy};
use crate::algo::slices::once_paid_for;
use crate::run::Run;
use crate::solve::place::exact_cover::{Covers, METHOD, setup_work};

pub fn build(Given { problem, .. }: Given<'_>) -> Option<impl Strategy<Knowledge>> {
    let setup = problem.goal.is_none().then(|| setup_work(problem))??;
    let is_one_rider = matches!(&problem.armies[..], [army] if army.rides);
    Some(once_paid_for(setup, move || {
        let mut covers = Covers::up_to_symmetry(problem, None)?;
        Some(move |known: &mut Knowledge, work: u64, run: &Run| {
            run.check()?;
            let search = &mut covers.search;
            match search.advance(search.work() + work) {
                Pause::Solution(_) => known.offer(problem, covers.placement(), METHOD),
                Pause::Finished => known.incumbent.close(None, METHOD),
                Pause::OutOfWork => {
                    let (spent, done) = (search.work() as f64, search.part_done());
                    let is_in_sight = search.remaining_work() < EXACT_COVER_IN_SIGHT * spent
                        || (is_one_rider && spent < EXACT_COVER_HORIZON * done);
                    return Ok(Outlook::Share(EXACT_COVER_SHARES[usize::from(is_in_sight)]));
                }
            }
            Ok(Outlook::Retired)
        })
    }))
}
