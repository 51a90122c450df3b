//! The sweep of the typed model, whose bound falls until a solution meets it.

use num_integer::Integer;

use super::{Given, Knowledge};
use crate::algo::frontier::model::Progress;
use crate::algo::portfolio::{Outlook, Strategy};
use crate::run::Run;
use crate::solve::place::typed::{SWEEP, sweep_outlook};

pub fn build(Given { problem, source, .. }: Given<'_>) -> Option<impl Strategy<Knowledge>> {
    let source = source?;
    let (mut sweep, [step, base], mut end) = (source.typed.sweep(true)?, source.score_in_model, 0);
    Some(move |known: &mut Knowledge, work: u64, run: &Run| {
        end += work;
        while !known.incumbent.is_closed() {
            let floor = known.incumbent.floor().map(|floor| source.in_model(floor));
            match sweep.advance(floor, false, end, run)? {
                Progress::Paused => return Ok(sweep_outlook(&sweep)),
                Progress::TooWide => break,
                Progress::Bound(bound) => {
                    known.incumbent.limit(Integer::div_floor(&(bound - base), &step), None, SWEEP);
                }
                Progress::Over(found) => {
                    found.iter().for_each(|x| known.offer(problem, source.spots(&x.1), SWEEP));
                    known.incumbent.close(None, SWEEP);
                }
            }
        }
        Ok(Outlook::Retired)
    })
}
