//! The front door: a question goes to its driver, and the answer to the checker.

pub mod batch;
mod checking;
mod cnf;
mod dimacs;

use std::ops::ControlFlow;

use crate::answer::shard::Goal;
use crate::answer::{Answer, Verdict};
use crate::kernel::check;
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::proof::{Claim, Proof};
use crate::kernel::question::Question;
use crate::run::{Options, Run};
use crate::solve as drivers;
pub use checking::{Checked, check, check_proof};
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
        Question::Tour(tour) => drivers::tour::solve(tour, run),
        Question::Ponder(_) | Question::Kings(_) => drivers::ponder::solve(question, run),
        Question::Place(_) | Question::Puzzle(_) => drivers::place::solve(question, run),
        Question::Graph(graph) => drivers::graph::describe(graph, run),
    };
    finish(question, found, run)
}

pub(crate) fn count_in(question: &Question, run: &Run) -> Result<Answer> {
    let found = match question {
        Question::Tour(tour) => drivers::tour::count::count(tour, run),
        Question::Ponder(_) | Question::Kings(_) => drivers::ponder::count(question, run),
        Question::Place(_) | Question::Puzzle(_) => drivers::place::count(question, run),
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
        Question::Tour(tour) => drivers::tour::count::enumerate(tour, &run, &mut checked),
        Question::Ponder(_) | Question::Kings(_) => {
            drivers::ponder::enumerate(question, &run, &mut checked)
        }
        Question::Place(_) | Question::Puzzle(_) => {
            drivers::place::enumerate(question, &run, &mut checked)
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
    answer.checked = check::check_witness(&answer)?;
    if run.options().proof && answer.proof.is_none() && answer.optimal.is_none() {
        answer.proof = witness_proof(&answer);
    }
    if let Some(proof) = &answer.proof {
        check::check_proof(proof)?;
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
