//! A question for each n of a range: the terms, and their recurrence.

mod checkpoint;
mod formula;
mod shortcut;
mod term;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};
use std::time::{Duration, Instant};

use num_bigint::BigInt;
use serde::Serialize;
use serde_json::Value;

use super::answer::{Reason, Verdict};
use crate::algo::recurrence::{self, SPARE_TERMS};
use crate::kernel::check::Basis;
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::question::Question;
use crate::run::{Interrupt, Method, Options, Run};
pub use checkpoint::{Checkpoint, Inputs};
pub use formula::Recurrence;
use shortcut::Shortcut;
pub use term::Term;

/// The greatest n.
pub const MAX_N: u32 = 1_000_000;
/// The version of the JSON form of [`Terms`].
const FORMAT: u32 = 1;
/// The terms of one sweep come fast, so they are saved together, this often.
const SAVE_PAUSE: Duration = Duration::from_millis(200);

/// Which terms are wanted, and what is read from each answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sequence {
    /// The first and the last n.
    pub range: RangeInclusive<u32>,
    /// Whether each question is counted, rather than solved.
    pub counts: bool,
    /// The field of the answer's JSON that is the term, like `reentrant.count`. The default is
    /// `count`, or else `value`, or else `size`.
    pub field: Option<String>,
    /// The term for an optimum of no solutions. Without it, such an n has no term.
    pub none: Option<i64>,
    /// Whether to look for the least linear recurrence too.
    pub recurrence: bool,
}

/// The terms of a sequence, up to the first that is unknown. Its JSON form is what the program
/// prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Terms {
    format: u32,
    /// Yes, or unknown if a limit ended the sequence.
    #[serde(rename = "answer")]
    pub verdict: Verdict,
    /// From n to a whole number or a fraction.
    pub terms: BTreeMap<u32, String>,
    /// Each n that has no term, since its question has no solution to take a size or a value from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub none: Vec<u32>,
    /// The recurrence, if one was asked for and found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recurrence: Option<Recurrence>,
    /// Why the next term is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// For each kind of claim, the weakest evidence among the terms.
    pub evidence: BTreeMap<String, Basis>,
    /// `one sweep` or `term by term`.
    pub method: &'static str,
    /// How long it all took.
    pub seconds: f64,
    /// Why the recurrence is missing, or is only fitted.
    #[serde(skip)]
    pub notes: Vec<String>,
}

impl Terms {
    pub(crate) fn new() -> Self {
        Self {
            format: FORMAT,
            verdict: Verdict::Yes,
            terms: BTreeMap::new(),
            none: Vec::new(),
            recurrence: None,
            reason: None,
            evidence: BTreeMap::new(),
            method: "term by term",
            seconds: 0.0,
            notes: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, term: &Term) {
        match &term.value {
            Some(value) => drop(self.terms.insert(term.n, value.clone())),
            None => self.none.push(term.n),
        }
        term.weaken(&mut self.evidence);
    }

    /// Records that the term for `n` is unknown.
    pub(crate) fn stop_at(&mut self, n: u32, why: &str) {
        self.verdict = Verdict::Unknown;
        self.reason = Some(Reason::new("limit", format!("a({n}) is unknown: {why}")));
    }
}

/// The JSON of a settled answer, or the reason that there is none.
pub type Reply = std::result::Result<Value, String>;

/// Where the answers come from.
pub trait Source {
    fn answer(&self, n: u32) -> Result<Reply>;

    /// The question and the options, if the default method's count is all that is asked.
    fn plain_count(&self, n: u32) -> Option<(Question, Options)>;

    /// What a saved term for `n` is good for. Only a checkpoint asks.
    fn inputs(&self, _n: u32) -> Result<Inputs> {
        Ok(Inputs::Unknown)
    }
}

/// The library's own source.
struct Questions<'a, F> {
    question: F,
    counts: bool,
    options: &'a Options,
}

impl<F: Fn(u32) -> Result<Question>> Source for Questions<'_, F> {
    fn answer(&self, n: u32) -> Result<Reply> {
        let ask = if self.counts { super::count } else { super::solve };
        let answer = ask(&(self.question)(n)?, self.options)?;
        if !answer.is_settled() {
            return Ok(Err(answer.reason.map(|reason| reason.text).unwrap_or_default()));
        }
        serde_json::to_value(answer).map(Ok).map_err(|error| Error::failed(error.to_string()))
    }

    fn plain_count(&self, n: u32) -> Option<(Question, Options)> {
        let is_plain = self.counts && self.options.method == Method::Auto;
        Some(((self.question)(n).ok().filter(|_| is_plain)?, self.options.clone()))
    }
}

/// Answers `question(n)` for each n in turn, and hands each term to `visit` until that breaks. The
/// time limit is for each term, and the first that is unknown ends the sequence.
///
/// The tours of a strip that grows evenly, and placements by their number, take one sweep for all
/// terms. The recurrence of a strip is then proved, for the boards that go on growing so.
///
/// ```
/// use std::ops::ControlFlow;
/// use boardsat::{Board, Options, Sequence, TourQuestion};
/// let circuits = |n| {
///     let mut tour = TourQuestion::new("wazir".parse()?, Board::new(4, n)?);
///     tour.closed = true;
///     Ok(tour.into())
/// };
/// let mut sequence = Sequence::new(1..=6);
/// (sequence.counts, sequence.recurrence) = (true, true);
/// let found = boardsat::sequence(&sequence, circuits, &Options::default(), |_| ControlFlow::Continue(()))?;
/// assert_eq!(found.terms[&6], "37");
/// assert!(found.recurrence.is_some_and(|recurrence| recurrence.is_proved()));
/// # Ok::<(), boardsat::Error>(())
/// ```
pub fn sequence(
    sequence: &Sequence,
    question: impl Fn(u32) -> Result<Question>,
    options: &Options,
    mut visit: impl FnMut(&Term) -> ControlFlow<()>,
) -> Result<Terms> {
    let source = Questions { question, counts: sequence.counts, options };
    sequence.run(&source, None, &options.interrupt, &mut |term| Ok(visit(term)))
}

type Visit<'a> = &'a mut dyn FnMut(&Term) -> Result<ControlFlow<()>>;

impl Sequence {
    /// The size or the value of each question's solution.
    pub fn new(range: RangeInclusive<u32>) -> Self {
        Self { range, counts: false, field: None, none: None, recurrence: false }
    }

    /// No term goes to `visit` before the checkpoint holds it.
    pub(crate) fn run(
        &self,
        source: &dyn Source,
        mut checkpoint: Option<Checkpoint>,
        interrupt: &Interrupt,
        visit: Visit,
    ) -> Result<Terms> {
        ensure!(
            !self.range.is_empty() && *self.range.end() <= MAX_N,
            Input,
            Field("range"),
            "n must run upwards, to at most {MAX_N}"
        );
        let (started, mut found) = (Instant::now(), Terms::new());
        let (mut shortcut, mut pending, mut saved) = (Shortcut::Untried, Vec::new(), started);
        for n in self.range.clone() {
            let ended = match self.term(n, source, &mut shortcut, checkpoint.as_mut()) {
                Ok(Ok(term)) => {
                    let value = term.value.or(self.none.map(|none| none.to_string()));
                    pending.push(Term { value, ..term });
                    None
                }
                Ok(Err(why)) => Some(Ok(why)),
                Err(error) => Some(Err(error)),
            };
            let can_wait =
                checkpoint.is_some() && shortcut.is_sweep() && saved.elapsed() < SAVE_PAUSE;
            if ended.is_none() && n < *self.range.end() && can_wait {
                continue;
            }

            checkpoint.as_mut().map_or(Ok(()), Checkpoint::save)?;
            saved = Instant::now();
            for term in pending.drain(..) {
                found.add(&term);
                if visit(&term)?.is_break() {
                    return Ok(Terms { seconds: started.elapsed().as_secs_f64(), ..found });
                }
            }
            if let Some(why) = ended {
                found.stop_at(n, &why?);
                break;
            }
        }

        if self.recurrence && !interrupt.is_triggered() {
            self.add_recurrence(&mut found, source, &mut shortcut, interrupt)?;
        }
        let method = if shortcut.is_sweep() { "one sweep" } else { found.method };
        Ok(Terms { method, seconds: started.elapsed().as_secs_f64(), ..found })
    }

    /// The term, or the reason that it is unknown.
    fn term(
        &self,
        n: u32,
        source: &dyn Source,
        shortcut: &mut Shortcut,
        checkpoint: Option<&mut Checkpoint>,
    ) -> Result<std::result::Result<Term, String>> {
        let store = match checkpoint {
            Some(checkpoint) => Some((checkpoint, source.inputs(n)?)),
            None => None,
        };
        if let Some(term) =
            store.as_ref().and_then(|(checkpoint, inputs)| checkpoint.term(n, *inputs))
        {
            return Ok(Ok(term));
        }
        let term = match shortcut.count(self, source, n) {
            Ok(Some(count)) => Term::swept(n, &count),
            Ok(None) => match source.answer(n)? {
                Ok(answer) => Term::read(n, &answer, self.field.as_deref())?,
                Err(why) => return Ok(Err(why)),
            },
            Err(Error::Stopped(stop)) => return Ok(Err(format!("{stop}."))),
            Err(error) => return Err(error),
        };
        store.into_iter().for_each(|(checkpoint, inputs)| checkpoint.add(&term, inputs));
        Ok(Ok(term))
    }

    /// Proves the recurrence if it can, and otherwise fits one; or notes why there is none.
    fn add_recurrence(
        &self,
        found: &mut Terms,
        source: &dyn Source,
        shortcut: &mut Shortcut,
        interrupt: &Interrupt,
    ) -> Result<()> {
        let first = *self.range.start();
        if let Some((strip, options)) = shortcut.strip(self, source)? {
            match strip.recurrence(&Run::new(options)) {
                Ok(Some((proved, terms))) => {
                    found.recurrence = Some(Recurrence::new(proved, &terms, first, true));
                    return Ok(());
                }
                Ok(None) => {
                    found.notes.push("The sweep has too many states to prove a recurrence.".into())
                }
                Err(Error::Stopped(stop)) => {
                    found.notes.push(format!("No recurrence was proved: {stop}."))
                }
                Err(error) => return Err(error),
            }
        }
        let terms: Option<Vec<BigInt>> =
            found.terms.values().map(|term| term.parse().ok()).collect();
        let Some(terms) = terms.filter(|_| found.none.is_empty()) else {
            found.notes.push(
                "No recurrence is given: some terms are missing, or are not whole numbers.".into(),
            );
            return Ok(());
        };
        let run = Run::new(&Options { interrupt: interrupt.clone(), ..Options::default() });
        match recurrence::Recurrence::least(&terms, SPARE_TERMS, &run)? {
            Some(fitted) => found.recurrence = Some(Recurrence::new(fitted, &terms, first, false)),
            None => found.notes.push(format!(
                "No recurrence is given: these {} terms fit none with {SPARE_TERMS} to spare. One of degree d needs at least 2d + {SPARE_TERMS}.",
                terms.len()
            )),
        }
        Ok(())
    }
}
