//! The front door: a question goes to its driver, and the answer to the checker.

mod check;
mod cnf;
mod dimacs;

use std::ops::ControlFlow;

use crate::answer::shard::Goal;
use crate::answer::{Answer, Verdict};
use crate::error::{Error, Result, bail, ensure};
use crate::proof::{Claim, Proof};
use crate::question::Question;
use crate::run::{Options, Run};
use crate::{search, verify};
pub use check::{Checked, check, check_proof};
pub use cnf::{Cnf, Literal, Model, export};
pub use dimacs::decode;

/// Finds a solution, or shows that there is none.
pub fn solve(question: &Question, options: &Options) -> Result<Answer> {
    question.validate()?;
    solve_in(question, &Run::start(question, Goal::Solve, options)?)
}

/// Counts the solutions exactly.
pub fn count(question: &Question, options: &Options) -> Result<Answer> {
    question.validate()?;
    count_in(question, &Run::start(question, Goal::Count, options)?)
}

pub(crate) fn solve_in(question: &Question, run: &Run) -> Result<Answer> {
    if !matches!(question, Question::Ponder(_)) {
        run.require_undivided("the search for one solution, unlike --count,")?;
    }
    let found = match question {
        Question::Tour(tour) => search::tour::solve(tour, run),
        Question::Ponder(_) | Question::Kings(_) => search::ponder::solve(question, run),
        Question::Place(_) | Question::Puzzle(_) => search::place::solve(question, run),
        Question::Graph(graph) => search::graph::describe(graph, run),
    };
    finish(question, found, run)
}

pub(crate) fn count_in(question: &Question, run: &Run) -> Result<Answer> {
    let found = match question {
        Question::Tour(tour) => search::census::count(tour, run),
        Question::Ponder(_) | Question::Kings(_) => search::ponder::count(question, run),
        Question::Place(_) | Question::Puzzle(_) => search::place::count(question, run),
        Question::Graph(_) => bail!(Input, "a move graph has no solutions to count"),
    };
    finish(question, found, run)
}

/// Hands each solution to `visit`, checked, until it breaks or none is left.
pub fn enumerate(
    question: &Question,
    options: &Options,
    mut visit: impl FnMut(Answer) -> ControlFlow<()>,
) -> Result<()> {
    question.validate()?;
    ensure!(
        options.checkpoint.is_none(),
        Input,
        "a list cannot be resumed: drop --checkpoint, or ask for --count"
    );
    let run = Run::new(options);
    let mut checked = |answer| Ok(visit(finish(question, Ok(answer), &run)?));
    match question {
        Question::Tour(tour) => search::census::enumerate(tour, &run, &mut checked),
        Question::Ponder(_) | Question::Kings(_) => {
            search::ponder::enumerate(question, &run, &mut checked)
        }
        Question::Place(_) | Question::Puzzle(_) => {
            search::place::enumerate(question, &run, &mut checked)
        }
        Question::Graph(_) => bail!(Input, "a move graph has no solutions to list"),
    }
}

/// Has the witness and the proof checked, and turns a limit into "unknown".
fn finish(question: &Question, found: Result<Answer>, run: &Run) -> Result<Answer> {
    let mut answer = match found {
        Err(Error::Stopped(stop)) => Answer::stopped(question.clone(), stop, "none"),
        other => other?,
    };
    run.conclude(&mut answer)?;
    answer.checked = verify::check_witness(&answer)?;
    if run.options().proof && answer.proof.is_none() && answer.optimal.is_none() {
        answer.proof = witness_proof(&answer);
    }
    if let Some(proof) = &answer.proof {
        verify::check_proof(proof)?;
        answer.checked = true;
    }
    answer.seconds = run.seconds();
    Ok(answer)
}

/// A solution as its own certificate, where its cells say all there is to it.
fn witness_proof(answer: &Answer) -> Option<Proof> {
    let is_plain = matches!(answer.question, Question::Tour(_) | Question::Place(_));
    let cells = answer.cells.clone().filter(|_| is_plain && answer.verdict == Verdict::Yes)?;
    Some(Proof::new(answer.question.clone(), Claim::Witness { cells }, Vec::new()))
}
