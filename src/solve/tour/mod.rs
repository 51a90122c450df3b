//! Finding and refuting tours, and longest paths.

mod blocks;
mod conflict_sweep;
pub mod count;
mod cuts;
mod decide;
mod deduce;
mod explain;
mod export;
mod find;
mod lazy;
mod longest;
mod models;
mod quotient;
mod symmetric;
mod uncrossed;

pub use export::export;
pub use models::for_each_by_sat;

use decide::{JOINING, Outcome, decide, first_attempt, is_plain};

use crate::answer::{Answer, Verdict};
use crate::kernel::error::{Result, bail};
use crate::kernel::model::tour::{TourModel, one_cell_paths};
use crate::kernel::proof::{Claim, Proof};
use crate::kernel::question::TourQuestion;
use crate::run::{Method, Run};
use crate::sat::encode::tour::{path_answer, written_path};

/// Peak bytes for each cell and for each move: while joining, and with a model and its searches.
const JOINING_BYTES: (u64, u64) = (80, 20);
const MODEL_BYTES: (u64, u64) = (400, 250);

fn require_memory(
    question: &TourQuestion,
    (per_cell, per_move): (u64, u64),
    run: &Run,
) -> Result<()> {
    let needed = per_cell * question.board.area() as u64
        + per_move * crate::kernel::board::move_bound(&question.piece, &question.board)?;
    run.require_memory(needed)
}

/// One tour or longest path, or the proof that there is none.
pub fn solve(question: &TourQuestion, run: &Run) -> Result<Answer> {
    require_memory(question, if question.longest { MODEL_BYTES } else { JOINING_BYTES }, run)?;
    let graph = question.graph()?;
    if question.longest {
        return longest::longest(question, &graph, run);
    }
    if let Some(cell) = one_cell_paths(question).next() {
        return Ok(path_answer(question, vec![cell], "one cell"));
    }
    let found =
        |cycle, method| Ok(path_answer(question, written_path(question, &graph, cycle), method));
    if run.options().method == Method::Auto
        && is_plain(question)
        && let Some(cycle) = first_attempt(question, &graph, false, run)?
    {
        return found(cycle, JOINING);
    }
    if run.options().method == Method::Auto
        && question.symmetry.is_some()
        && !question.uncrossed
        && let Some(cycle) = symmetric::attempt(question, graph.vertex_count(), run)?
    {
        return found(cycle, JOINING);
    }
    require_memory(question, MODEL_BYTES, run)?;
    let model = TourModel::new(question, &graph, 0)?;
    match decide(&model, run, &mut |_, _| Ok(true))? {
        (Outcome::Cycle(cycle), method) => found(cycle, method),
        (Outcome::Refuted(steps), method) => {
            let mut answer = Answer::new(question.clone(), Verdict::No, method);
            answer.reason = Some(explain::explain(&model, &steps));
            answer.proof = Some(Proof::new(question.clone(), Claim::Impossible, steps));
            Ok(answer)
        }
        (Outcome::Undecided, _) => bail!(Failed, "the search ended without a verdict"),
    }
}
