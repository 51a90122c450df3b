//! Constraint weighting once the relaxation leaves a better solution little to spare. That bars
//! the dear variables and makes the heavy constraints tight, which tells the search where to look.

use super::tuning::AIMED_WEIGHTING_SHARE;
use super::weighting::Walks;
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::run::Run;

pub fn build(Given { problem, .. }: Given<'_>) -> Option<impl Strategy<Knowledge>> {
    let mut walks: Option<(i64, Walks)> = None;
    problem.goal.as_ref().filter(|_| problem.gates.is_empty())?;
    Some(move |known: &mut Knowledge, work: u64, run: &Run| {
        let floor = known.incumbent.floor().filter(|&floor| floor == known.dual.bound());
        let implied = floor.map_or(Vec::new(), |floor| known.dual.consequences(problem, floor));
        let Some(floor) = floor.filter(|_| !implied.is_empty()) else {
            return Ok(Outlook::Share(0.0));
        };
        // A slightly better relaxation is not worth a new start.
        walks.take_if(|(aim, walks)| *aim != floor || 8 * implied.len() > 9 * walks.implied.len());
        if walks.is_none() {
            let subgroups = [problem.demanded].into_iter().chain(problem.symmetry_guesses());
            let new =
                Walks::new(problem, subgroups.collect(), AIMED_WEIGHTING_SHARE, run.random(6));
            walks = new.map(|mut new| {
                new.implied = implied;
                (floor, new)
            });
        }
        walks.as_mut().map_or(Ok(Outlook::Retired), |walks| walks.1.advance(known, work, run))
    })
}
