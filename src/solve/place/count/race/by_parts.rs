//! The sweep and the model counter, which each work on the first part that is not yet counted.

use super::tuning::*;
use super::{Standing, Underway, Winner};
use crate::algo::frontier::linear::LinearSweep;
use crate::algo::model_count::{self, Counter};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::error::{Error, Result, Stop};
use crate::run::Run;
use crate::solve::place::count::parts::Parts;
use crate::solve::place::sweep::{self, MAX_STATES};

const MODEL_COUNTER: &str = "model counter";

/// Sweeps part after part, for as long as that is quicker than setting anything else up. It is
/// worth more patience if the best score `is_open`, since a sweep finds that too.
pub fn sweep_easy_parts(parts: Parts, is_open: bool, run: &Run) -> Result<Underway> {
    let mut product = parts.start(sweep::METHOD);
    while let Some(mut sweep) = parts.next(&product).and_then(|class| parts.sweep(class)) {
        let narrow = if is_open { FEW_SWEEP_STATES } else { NARROW_SWEEP };
        let ended = sweep.advance(SWEEP_HEAD_START, FEW_SWEEP_STATES, run);
        match ended.and_then(|is_over| Ok(is_over || sweep.advance(u64::MAX, narrow, run)?)) {
            Ok(true) => parts.multiply(&mut product, sweep.best().map(|x| x.0), sweep::METHOD),
            Ok(false) => return Ok(Underway { parts, product, sweep: Some(sweep) }),
            Err(Error::Stopped(Stop::Memory { .. })) => break,
            Err(error) => {
                let is_last = product.classes + 1 == parts.classes.len();
                run.note_stage(sweep::METHOD, is_last.then(|| sweep.part_done()));
                return Err(error);
            }
        }
    }
    Ok(Underway { parts, product, sweep: None })
}

/// An engine, and the class that it is counting.
struct Engaged<E> {
    class: usize,
    engine: E,
}

/// The engine for the class that is wanted, which is `begun` if that has it.
fn engage<E>(
    begun: &mut Option<Engaged<E>>,
    class: usize,
    start: impl FnOnce() -> Option<E>,
) -> Option<&mut E> {
    if begun.as_ref().is_none_or(|begun| begun.class != class) {
        *begun = None;
        *begun = Some(Engaged { class, engine: start()? });
    }
    begun.as_mut().map(|begun| &mut begun.engine)
}

/// It goes on with a sweep that has `begun` on some class.
pub fn sweeping(parts: &Parts, begun: Option<(usize, LinearSweep)>) -> impl Strategy<Standing> {
    let mut begun = begun.map(|(class, engine)| Engaged { class, engine });
    move |standing: &mut Standing, mut work: u64, run: &Run| {
        let Some(product) = &mut standing.product else { return Ok(Outlook::Retired) };
        while let Some(class) = parts.next(product) {
            let Some(sweep) = engage(&mut begun, product.classes, || parts.sweep(class)) else {
                return Ok(Outlook::Retired);
            };
            let before = sweep.work();
            sweep.raise_floor(class.floor);
            if !sweep.advance(work, MAX_STATES, run)? {
                if sweep.width() > MAX_STATES {
                    return Ok(Outlook::Retired);
                }
                if sweep.is_promising() && product.classes + 1 == parts.classes.len() {
                    standing.note_part_done(sweep::METHOD, sweep.part_done());
                }
                return Ok(Outlook::Share(match sweep.width() {
                    _ if sweep.is_promising() => PROMISING_SWEEP_SHARE,
                    WIDE_SWEEP.. => WIDE_SWEEP_SHARE,
                    _ => SWEEP_SHARE,
                }));
            }
            work = work.saturating_sub(sweep.work() - before);
            parts.multiply(product, sweep.best().map(|best| best.0), sweep::METHOD);
        }
        standing.winner = Some(Winner::Parts(product.clone()));
        Ok(Outlook::Retired)
    }
}

/// It gives up after `patience`, unless it has a promising tree decomposition.
pub fn model_counting(parts: &Parts, patience: u64) -> impl Strategy<Standing> {
    let mut begun: Option<Engaged<Box<dyn Counter>>> = None;
    move |standing: &mut Standing, mut work: u64, run: &Run| {
        let Some(product) = &mut standing.product else { return Ok(Outlook::Retired) };
        while let Some(class) = parts.next(product) {
            let start = || model_count::start(&class.program, class.floor, run);
            let Some(counter) = engage(&mut begun, product.classes, start) else {
                return Ok(Outlook::Retired);
            };
            let before = counter.work();
            let is_over = counter.advance(work, run)?;
            standing.crowd = standing.crowd.max(counter.largest_count());
            if !is_over {
                let done = counter.part_done();
                if product.classes + 1 == parts.classes.len() {
                    standing.note_part_done(MODEL_COUNTER, done);
                }
                let is_promising = counter.expected_work().is_some_and(|x| x <= PROMISING_COUNT);
                return Ok(if counter.work() > patience && !is_promising {
                    Outlook::Retired
                } else if is_promising || counter.is_crowded() {
                    Outlook::Share(GUIDED_COUNTER_SHARE)
                } else if done > 0.0 {
                    Outlook::Remaining(counter.work() as f64 * (1.0 - done) / done)
                } else {
                    Outlook::EVEN
                });
            }
            work = work.saturating_sub(counter.work() - before);
            parts.multiply(product, counter.best(), MODEL_COUNTER);
        }
        standing.winner = Some(Winner::Parts(product.clone()));
        Ok(Outlook::Retired)
    }
}
