//! The sequences whose terms all come from one sweep.
//!
//! The first two questions suggest the sweep. Each term's own question is then held against the one
//! that the sweep answers, so a sequence that only starts evenly goes on term by term.

use num_bigint::BigUint;

use super::{Sequence, Source};
use crate::kernel::error::{Error, Result, Stop};
use crate::kernel::question::place::Amount;
use crate::kernel::question::{PlaceQuestion, Question, TourQuestion};
use crate::run::{Options, Run};
use crate::solve::place::count_by_pieces;
use crate::solve::tour::count::Strip;

/// Without a recurrence, a strip's matrix pays once the boards are so many times as long as wide.
const LEAST_ELONGATION: u32 = 2;

pub enum Shortcut {
    /// No term has needed it yet.
    Untried,
    None,
    /// The options' time limit is for each term.
    Strip(Box<(Strip, Options)>),
    /// The first question, and the count for each number of pieces from 0 to the most asked for.
    ByPieces(Box<PlaceQuestion>, Vec<BigUint>, u64),
}

/// The number of pieces that `question` asks for, if in all else it is `model`.
fn pieces(question: &Question, model: &PlaceQuestion) -> Option<u64> {
    let Question::Place(place) = question else { return None };
    let Amount::Exactly(pieces) = place.pieces else { return None };
    (PlaceQuestion { pieces: place.pieces, ..model.clone() } == *place).then_some(pieces)
}

fn is_long(first: &TourQuestion, last: &TourQuestion) -> bool {
    let (rows, cols) = (last.board.rows(), last.board.cols());
    let (width, length) = if first.board.rows() == rows { (rows, cols) } else { (cols, rows) };
    length >= LEAST_ELONGATION * width
}

impl Shortcut {
    pub fn is_sweep(&self) -> bool {
        !matches!(self, Self::Untried | Self::None)
    }

    fn new(sequence: &Sequence, source: &dyn Source) -> Result<Self> {
        let (first, last) = (*sequence.range.start(), *sequence.range.end());
        if sequence.field.as_deref().is_some_and(|field| field != "count") {
            return Ok(Self::None);
        }
        let valid = |n| source.plain_count(n).filter(|asked| asked.0.validate().is_ok());
        let [Some((question, options)), Some((next, _)), Some((end, _))] =
            [first, first + 1, last].map(valid)
        else {
            return Ok(Self::None);
        };
        let (run, is_many) = (Run::new(&options), last > first + 1);

        let sweep = match (&question, &next, &end) {
            (Question::Tour(tour), Question::Tour(next), Question::Tour(end))
                if sequence.recurrence || (is_many && is_long(tour, end)) =>
            {
                let strip = Strip::new(tour, next, &run);
                strip.map(|strip| strip.map(|strip| Self::Strip(Box::new((strip, options)))))
            }
            (Question::Place(place), ..) if is_many => {
                let ends = pieces(&question, place).zip(pieces(&end, place));
                let Some(most) = ends.map(|(first, last)| first.max(last)) else {
                    return Ok(Self::None);
                };
                let counts = count_by_pieces(place, most, &run);
                counts.map(|counts| Some(Self::ByPieces(place.clone().into(), counts?, most)))
            }
            _ => Ok(None),
        };
        match sweep {
            Err(Error::Stopped(Stop::Timeout | Stop::Memory { .. })) => Ok(Self::None),
            sweep => Ok(sweep?.unwrap_or(Self::None)),
        }
    }

    fn start(&mut self, sequence: &Sequence, source: &dyn Source) -> Result<()> {
        if matches!(self, Self::Untried) {
            *self = Self::new(sequence, source)?;
        }
        Ok(())
    }

    /// The term for `n`, unless it is to be asked by itself. Terms must be asked for in order.
    pub fn count(
        &mut self,
        sequence: &Sequence,
        source: &dyn Source,
        n: u32,
    ) -> Result<Option<BigUint>> {
        self.start(sequence, source)?;
        let question =
            self.is_sweep().then(|| source.plain_count(n)).flatten().map(|asked| asked.0);
        let place = (n - sequence.range.start()) as usize;
        let count = match (&mut *self, &question) {
            (Self::Strip(sweep), Some(Question::Tour(tour))) if sweep.0.asks(place, tour) => {
                Some(sweep.0.count(place, &Run::new(&sweep.1))?)
            }
            (Self::ByPieces(model, counts, most), Some(question)) => {
                let pieces = pieces(question, model).filter(|pieces| pieces <= most);
                pieces.map(|pieces| counts.get(pieces as usize).cloned().unwrap_or_default())
            }
            _ => None,
        };
        if count.is_none() {
            *self = Self::None;
        }
        Ok(count)
    }

    /// The strip and its options, if it answers every question of the range.
    pub fn strip(
        &mut self,
        sequence: &Sequence,
        source: &dyn Source,
    ) -> Result<Option<&(Strip, Options)>> {
        self.start(sequence, source)?;
        let Self::Strip(sweep) = self else { return Ok(None) };
        let is_asked = |(place, n)| matches!(source.plain_count(n), Some((Question::Tour(tour), _)) if sweep.0.asks(place, &tour));
        Ok(sequence.range.clone().enumerate().all(is_asked).then_some(sweep))
    }
}
