//! The sequences whose terms all come from one sweep.

use std::time::Duration;

use clap::Parser;
use num_bigint::BigUint;

use super::template::Template;
use crate::cli::Cli;
use crate::cli::commands::Command;
use crate::kernel::error::{Error, Result, Stop};
use crate::kernel::question::place::Amount;
use crate::kernel::question::{PlaceQuestion, Question};
use crate::run::{Options, Run};
use crate::solve::place::count_by_pieces;
use crate::solve::tour::count::Strip;

/// Without a recurrence, a strip's matrix pays once the boards are so many times as long as wide.
const LEAST_ELONGATION: u32 = 2;

pub struct Shortcut {
    pub sweep: Sweep,
    /// Those of the command. Its time limit is for each term.
    pub options: Options,
}

pub enum Sweep {
    Strip(Box<Strip>),
    /// The count for each n of the range.
    ByPieces(Vec<BigUint>),
}

/// The question and the options of a command that asks for a count and no more.
fn plain_count(template: &Template, n: u32) -> Option<(Question, Options)> {
    let words = ["boardsat".to_string()].into_iter().chain(template.words(n));
    // What is wrong with a command is said when it is run.
    let (question, options) = match Cli::try_parse_from(words).ok()?.command {
        Command::Tour(args) => args.plain_count(),
        Command::Place(args) => args.plain_count(),
        _ => None,
    }?;
    question.validate().is_ok().then_some((question, options))
}

impl Shortcut {
    /// `None` if each term is better asked by itself.
    pub fn new(
        template: &Template,
        (first, last): (u32, u32),
        timeout: Option<Duration>,
        wants_recurrence: bool,
    ) -> Result<Option<Self>> {
        let counts =
            [first, first + 1].map(|n| plain_count(template, n).zip(template.only_value(n)));
        let [Some(((question, options), value)), Some(((next, _), next_value))] = counts else {
            return Ok(None);
        };
        let options = Options { timeout: timeout.or(options.timeout), ..options };
        let run = Run::new(&options);
        let value_at = |n: u32| value + i64::from(n - first) * (next_value - value);

        let sweep = match (&question, &next) {
            (Question::Tour(tour), Question::Tour(next)) => {
                let width = match tour.board.rows() == next.board.rows() {
                    true => tour.board.rows(),
                    false => tour.board.cols(),
                };
                let is_long =
                    last > first + 1 && value_at(last) >= i64::from(LEAST_ELONGATION * width);
                let is_valid = plain_count(template, last).is_some();
                if !is_valid || !(is_long || wants_recurrence) {
                    return Ok(None);
                }
                Strip::new(tour, next, &run)
                    .map(|strip| strip.map(|strip| Sweep::Strip(strip.into())))
            }
            (Question::Place(place), Question::Place(next)) => {
                let with = |pieces: i64| PlaceQuestion {
                    pieces: Amount::Exactly(pieces as u64),
                    ..place.clone()
                };
                let pieces = || (first..=last).map(value_at);
                if with(value) != *place
                    || with(next_value) != *next
                    || last <= first + 1
                    || value_at(last) < 0
                {
                    return Ok(None);
                }
                let most = value.max(value_at(last)) as u64;
                count_by_pieces(place, most, &run).map(|counts| {
                    let counts = counts?;
                    let term =
                        |pieces: i64| counts.get(pieces as usize).cloned().unwrap_or_default();
                    Some(Sweep::ByPieces(pieces().map(term).collect()))
                })
            }
            _ => Ok(None),
        };
        match sweep {
            Err(Error::Stopped(Stop::Timeout | Stop::Memory { .. })) => Ok(None),
            sweep => Ok(sweep?.map(|sweep| Self { sweep, options })),
        }
    }

    /// The term at a place in the range, from 0. Places must be asked for in order.
    pub fn term(&mut self, place: usize) -> Result<BigUint> {
        match &mut self.sweep {
            Sweep::Strip(strip) => strip.count(place, &Run::new(&self.options)),
            Sweep::ByPieces(counts) => Ok(counts[place].clone()),
        }
    }
}
