//! What is left of an answer when a limit is reached outside the search.

use super::answer::Answer;
use super::finish;
use crate::kernel::error::{Error, Result, Stop};
use crate::kernel::question::Question;
use crate::run::shard::Goal;
use crate::run::{Options, Run};
use crate::solve::{Finding, Outcome, Solution};

/// Has the answer verified. A proof that cannot be checked within the limits is dropped, so that
/// its claim rests on the search; but if a proof was asked for, that leaves the question open.
pub fn verified(mut answer: Answer, run: &Run) -> Result<Answer> {
    match answer.verify(answer.proof.as_ref(), run.basis()) {
        Err(Error::Stopped(stop)) if !(run.options().proof && answer.is_settled()) => {
            log::warn!("the certificate was not checked, and is dropped: {stop}");
            answer.proof = None;
            answer.verified(run.basis())
        }
        evidence => Ok(answer.resting_on(evidence?)),
    }
}

/// The answer of a run that has not come back: its best solution if the checker accepts that, or
/// else "unknown". `counts` says whether it was a count.
pub fn last_word(
    question: &Question,
    options: &Options,
    counts: bool,
    stop: Stop,
) -> Result<Answer> {
    let goal = if counts { Goal::Count } else { Goal::Solve };
    // The checkpoint belongs to the run itself, and stays as that last saved it.
    let run = Run::start(question, goal, &Options { checkpoint: None, ..options.clone() })?;
    let best = options.best_so_far.as_ref().and_then(|best| best.get());
    let accepted = best.and_then(|(pieces, values, bound)| {
        let best = match question {
            Question::Tour(_) => Solution::Path(pieces.iter().map(|piece| piece.0).collect()),
            _ => Solution::Placement(pieces, values),
        };
        let optimum = Finding::Optimum { best, bound, stop: Some(stop) };
        finish(question, Ok(Outcome::new(optimum, "a search that was cut off")), &run).ok()
    });
    accepted.map_or_else(|| finish(question, Err(Error::Stopped(stop)), &run), Ok)
}
