//! The engines of the typed model, going on from their first turn.

use super::tuning::{LATE_LEARNING_SHARE, LEARNING_SHARES, LEARNING_TRIAL};
use super::{Given, Knowledge};
use crate::algo::learning::Progress;
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::lower::place::Spot;
use crate::run::Run;
use crate::solve::place::lex_leader;
use crate::solve::place::typed::Typed;

/// The model that a problem was made from. The problem has all of its constraints that presolve left.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub typed: &'a Typed,
    /// The model's input for each of the problem's spots, in order.
    pub inputs: &'a [Spot],
    /// The model's score is the second, plus the first times the problem's.
    pub score_in_model: [i64; 2],
}

impl Source<'_> {
    pub fn in_model(&self, score: i64) -> i64 {
        self.score_in_model[0].saturating_mul(score).saturating_add(self.score_in_model[1])
    }

    /// The problem's share of a solution of the model.
    pub fn spots(&self, solution: &[Spot]) -> Vec<Spot> {
        let spots = solution.iter().filter_map(|input| self.inputs.binary_search(input).ok());
        spots.map(|spot| spot as Spot).collect()
    }
}

pub fn build(Given { problem, source, .. }: Given<'_>) -> Option<impl Strategy<Knowledge>> {
    let (source @ Source { typed, inputs, .. }, mut engines) = (source?, None);
    Some(move |known: &mut Knowledge, work: u64, run: &Run| {
        let engines = match &mut engines {
            Some(engines) => engines,
            none => {
                let engines = none.insert(typed.take(None, run)?);
                lex_leader::add(problem, true, &mut engines.sink(inputs.iter().copied()));
                engines
            }
        };
        let end = engines.work() + work;
        while !known.incumbent.is_closed() && engines.work() < end {
            if let Some(floor) = known.incumbent.floor() {
                engines.demand(source.in_model(floor));
            }
            match engines.find(typed, end, run)? {
                (Progress::Solution, solution, method) => {
                    known.offer(problem, source.spots(&solution), method);
                }
                (Progress::Exhausted, _, method) => known.incumbent.close(None, method),
                (Progress::Paused, ..) => {}
            }
        }
        // It leaves no certificate, so it has nothing to give once only that is missing.
        Ok(match known.incumbent.is_closed() {
            true => Outlook::Retired,
            false if !typed.is_rich && end > LEARNING_TRIAL => Outlook::Share(LATE_LEARNING_SHARE),
            false => Outlook::Share(LEARNING_SHARES[usize::from(typed.is_rich)]),
        })
    })
}
