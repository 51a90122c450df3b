//! One solution, drawn uniformly.

use std::ops::ControlFlow;

use super::request;
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::question::Question;
use crate::run::Run;
use crate::solve::{self as drivers, Finding, Outcome, Request};

/// Refuses draws where they are not offered.
pub fn require_drawable(question: &Question, run: &Run) -> Result<()> {
    if run.options().draws.is_some() {
        ensure!(
            matches!(question, Question::Tour(_) | Question::Place(_) | Question::Puzzle(_)),
            Input,
            Field("random"),
            "only tours and placements can be drawn uniformly: drop the setting `random`"
        );
        run.require_undivided("a uniform draw")?;
        match question {
            Question::Tour(tour) => {
                drivers::tour::count::refuse_senseless(tour, request(run), run)?
            }
            Question::Puzzle(puzzle) => ensure!(
                puzzle.expressions.stages.is_none(),
                Input,
                Field("random"),
                "a puzzle with choose cannot be drawn uniformly: drop the setting `random`"
            ),
            _ => {}
        }
    }
    Ok(())
}

/// The same outcome, with a uniform draw in place of its solution if that is asked for.
pub fn redrawn(question: &Question, mut outcome: Outcome, run: &Run) -> Result<Outcome> {
    if run.options().draws.is_none() {
        return Ok(outcome);
    }
    if let Some(stop) = outcome.stop() {
        return Err(Error::Stopped(stop));
    }
    let (Finding::Solution(shown) | Finding::Optimum { best: shown, .. }) = &mut outcome.finding
    else {
        return Ok(outcome);
    };

    let (request, mut drawn) = (Request { draws: Some(1), ..request(run) }, None);
    let mut keep = |outcome: Outcome| {
        drawn = Some(outcome);
        Ok(ControlFlow::Break(()))
    };
    match question {
        Question::Tour(tour) => drivers::tour::count::enumerate(tour, request, run, &mut keep),
        _ => drivers::place::enumerate(question, request, run, &mut keep),
    }?;
    let Some(Outcome {
        finding: Finding::Solution(best) | Finding::Optimum { best, .. },
        method,
        ..
    }) = drawn
    else {
        bail!(Failed, "nothing was drawn, but a solution was found")
    };
    (*shown, outcome.method) = (best, method);
    Ok(outcome)
}
