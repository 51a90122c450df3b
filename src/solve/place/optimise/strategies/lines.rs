//! Exhaustive search over which army may stand on each line. One search serves every floor.

use super::tuning::LINES_SHARE;
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Record, Strategy};
use crate::algo::rivals::Pause;
use crate::run::Run;
use crate::solve::place::backtrack::SLICE;
use crate::solve::place::rivals::{Lines, METHOD};

pub fn build(Given { problem, choices, .. }: Given<'_>) -> Option<impl Strategy<Knowledge>> {
    let mut lines = Lines::new(choices?, false)?;
    Some(move |known: &mut Knowledge, work: u64, run: &Run| {
        let end = lines.search.work() + work;
        while lines.search.work() < end && !known.is_settled() {
            run.check()?;
            let needs = lines.needs(known.incumbent.floor());
            match lines.search.advance(&needs, end.min(lines.search.work() + SLICE)) {
                Pause::Solution(free) => known.offer(problem, lines.placement(&free), METHOD),
                Pause::OutOfWork => {}
                Pause::Finished => {
                    known.incumbent.close(None, METHOD);
                    return Ok(Outlook::Retired);
                }
            }
        }
        Ok(Outlook::Share(LINES_SHARE))
    })
}
