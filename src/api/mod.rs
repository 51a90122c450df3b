//! The front door: a question goes to its driver, and the answer to the checker.

pub mod answer;
pub mod batch;
mod checking;
mod classes;
mod cnf;
pub mod exports;
pub mod grid;
mod draw;
mod forced;
mod migration;
mod record;
pub mod sequence;
mod theorem;
mod stopping;

use std::ops::ControlFlow;

use crate::kernel::check::{Basis, Evidence};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::proof::{Claim, Proof};
use crate::kernel::question::Question;
use crate::run::shard::Goal;
use crate::run::{Method, Options, Run};
use crate::solve::{self as drivers, Outcome, Request};
use answer::{Answer, Reason, Verdict};
pub(crate) use checking::acceptance;
pub use checking::{Checked, check, check_proof};
use classes::Classes;
pub use cnf::{Cnf, Literal, Model, export};
pub use exports::{VeriPb, check_refutation, decode, decode_all, export_as, veripb};
pub use forced::forced;
pub(crate) use stopping::last_word;
pub use theorem::{BoardFamily, Theorem, check_theorem, theorem};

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
    if !matches!(question, Question::Ponder(_) | Question::Place(_) | Question::Puzzle(_)) {
        run.require_undivided("the search for one solution, unlike a count,")?;
    }
    let _budget = run.enter();
    draw::require_drawable(question, run)?;
    run.options().draws.map_or(Ok(()), |_| classes::require_sensible(question, run))?;
    let found = match question {
        Question::Tour(tour) => drivers::tour::solve(tour, run),
        Question::Ponder(_) | Question::Kings(_) => {
            drivers::ponder::solve(question, request(run), run)
        }
        Question::Place(_) | Question::Puzzle(_) => drivers::place::solve(question, run),
        Question::Graph(graph) => drivers::graph::describe(graph, run),
    };
    finish(question, found.and_then(|found| draw::redrawn(question, found, run)), run)
}

pub(crate) fn count_in(question: &Question, run: &Run) -> Result<Answer> {
    let _budget = run.enter();
    classes::require_sensible(question, run)?;
    if run.options().proof && !matches!(question, Question::Place(_) | Question::Puzzle(_)) {
        run.require_undivided("this count with a certificate")?;
    }
    let has_classes = classes::are_needed(question, run);
    let request = Request { distinct: run.options().distinct && !has_classes, ..request(run) };
    let found = match question {
        Question::Tour(tour) => drivers::tour::count::count(tour, request, run),
        Question::Ponder(_) | Question::Kings(_) => drivers::ponder::count(question, request, run),
        Question::Place(_) | Question::Puzzle(_) => {
            if run.options().method == Method::Sat && !run.options().proof {
                run.require_undivided("the SAT loop")?;
            }
            drivers::place::count(question, request, run)
        }
        Question::Graph(_) => bail!(Input, "a move graph has no solutions to count"),
    };
    let mut answer = finish(question, found, run)?;
    if has_classes && answer.verdict == Verdict::No {
        answer.distinct = answer.count.clone();
    } else if has_classes && answer.verdict == Verdict::Yes {
        answer = match Classes::new(question, run) {
            Err(stopped @ Error::Stopped(_)) => finish(question, Err(stopped), run)?,
            classes => {
                let classes = classes?;
                let (distinct, group) =
                    (classes.count().or(answer.count.clone()), Some(classes.group));
                let evidence = Evidence { count: Some(run.basis()), ..answer.evidence };
                Answer { distinct, group, seconds: run.seconds(), ..answer }.resting_on(evidence)
            }
        };
    }
    let is_stopped = answer.verdict == Verdict::Unknown && !answer.is_finished_shard();
    Ok(Answer { progress: run.headway().filter(|_| is_stopped), ..answer })
}

/// Hands each solution to `visit`, checked, until it breaks or none is left.
pub fn enumerate(
    question: &Question,
    options: &Options,
    visit: impl FnMut(Answer) -> ControlFlow<()>,
) -> Result<()> {
    list(question, options, visit).map(drop)
}

/// [`enumerate`], which also says what it rests on that no solution was left out.
pub(crate) fn list(
    question: &Question,
    options: &Options,
    mut visit: impl FnMut(Answer) -> ControlFlow<()>,
) -> Result<Basis> {
    question.validate()?;
    ensure!(
        options.checkpoint.is_none(),
        Input,
        Field("checkpoint"),
        "a list cannot be resumed: drop the setting `checkpoint`, or ask for a count"
    );
    options.validate_strategies()?;
    let run = Run::new(options);
    let _budget = run.enter();
    classes::require_sensible(question, &run)?;
    draw::require_drawable(question, &run)?;
    if !classes::are_needed(question, &run) {
        visit_all(question, request(&run), &run, &mut |answer| Ok(visit(answer)))?;
    } else {
        let classes = Classes::new(question, &run)?;
        visit_all(question, Request::default(), &run, &mut |answer| {
            Ok(if classes.leads(&answer) { visit(answer) } else { ControlFlow::Continue(()) })
        })?;
    }
    Ok(run.basis())
}

fn visit_all(
    question: &Question,
    request: Request,
    run: &Run,
    visit: &mut dyn FnMut(Answer) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let checked = &mut |outcome| visit(finish(question, Ok(outcome), run)?);
    match question {
        Question::Tour(tour) => drivers::tour::count::enumerate(tour, request, run, checked),
        Question::Ponder(_) | Question::Kings(_) => {
            drivers::ponder::enumerate(question, request, run, checked)
        }
        Question::Place(_) | Question::Puzzle(_) => {
            drivers::place::enumerate(question, request, run, checked)
        }
        Question::Graph(_) => bail!(Input, "a move graph has no solutions to list"),
    }
}

fn request(run: &Run) -> Request {
    let Options { distinct, by_ends, draws, .. } = *run.options();
    Request { distinct, by_ends, draws }
}

/// Has each claim verified, and turns a limit into "unknown".
fn finish(question: &Question, found: Result<Outcome>, run: &Run) -> Result<Answer> {
    let outcome = match found {
        Err(Error::Stopped(stop)) => Outcome::stopped(stop, "none"),
        other => other?,
    };
    let _budget = outcome.certificate.as_ref().map(|_| run.for_checking().enter());
    match check_outcome(question, outcome, run) {
        Err(Error::Stopped(stop)) => check_outcome(question, Outcome::stopped(stop, "none"), run),
        other => other,
    }
}

fn check_outcome(question: &Question, outcome: Outcome, run: &Run) -> Result<Answer> {
    let mut answer = Answer::of(question, outcome)?;
    conclude(&mut answer, run)?;
    if run.options().proof && answer.proof.is_none() && answer.optimal.is_none() {
        answer.proof = witness_proof(&answer);
    }
    let answer = stopping::verified(answer, run)?;
    Ok(Answer { seconds: run.seconds(), ..answer })
}

/// Saves the checkpoint, and makes a shard's answer claim no more than the shard knows.
fn conclude(answer: &mut Answer, run: &Run) -> Result<()> {
    if run.is_divided() {
        run.close_checkpoint();
    } else if answer.verdict == Verdict::Yes && run.is_journalled() {
        run.require_undivided(&format!("the method for this question ({})", answer.method))?;
    }
    answer.shard = run.shard_part(answer.is_settled());
    if let Some(part) = answer.shard.as_ref().filter(|part| run.is_divided() && part.of > 1) {
        (answer.distinct, answer.group) = (None, None);
        if answer.verdict == Verdict::No || (part.finished && answer.count == Some(0u8.into())) {
            let (index, of) = (part.index, part.of);
            let text = format!(
                "Shard {index} of {of} holds no solution. `merge` joins it with the others."
            );
            answer.verdict = Verdict::Unknown;
            answer.reason = Some(Reason::new("shard", text));
            answer.proof = None;
        } else if part.finished
            && answer.optimal.is_some()
            && answer.count.is_none()
            && !answer.meets_its_bound()
        {
            let (index, of) = (part.index, part.of);
            let text = format!(
                "Shard {index} of {of} holds nothing better. `merge` joins it with the others."
            );
            (answer.optimal, answer.proof) = (Some(false), None);
            answer.reason = Some(Reason::new("shard", text));
        }
    }
    Ok(())
}

/// A solution as its own certificate, where its cells say all there is to it.
fn witness_proof(answer: &Answer) -> Option<Proof> {
    let is_plain = matches!(answer.question, Question::Tour(_) | Question::Place(_));
    let cells = answer.cells.clone().filter(|_| is_plain && answer.verdict == Verdict::Yes)?;
    Some(Proof::new(answer.question.clone(), Claim::Witness { cells }, Vec::new()))
}
