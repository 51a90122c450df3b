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
mod search;
mod symmetric;
mod tuning;
mod uncrossed;

pub use export::export;

use search::Finding;
use tuning::{Bytes, JOINING_BYTES, MODEL_BYTES};

use crate::answer::{Answer, Reason, Verdict};
use crate::kernel::board::move_bound;
use crate::kernel::error::{Result, bail};
use crate::kernel::model::tour::{TourModel, TourProblem};
use crate::kernel::proof::{Claim, Proof};
use crate::kernel::question::TourQuestion;
use crate::run::Run;
use crate::sat::encode::tour::{path_answer, written_path};

/// One tour or longest path, or the proof that there is none.
pub fn solve(question: &TourQuestion, run: &Run) -> Result<Answer> {
    let needs_model = question.longest || question.uncrossed;
    let Bytes(per_cell, per_move) = if needs_model { MODEL_BYTES } else { JOINING_BYTES };
    let moves = move_bound(&question.piece, &question.board)?;
    run.require_memory(per_cell * question.board.area() as u64 + per_move * moves)?;

    let graph = question.graph()?;
    let problem = TourProblem::on_board(question, &graph)?;
    let search = if question.longest { longest::longest } else { search::hamiltonian };
    let Finding { cycle, bound, steps, method, stop } = search(&problem, run)?;
    let Some(cycle) = cycle else {
        let mut answer = Answer::new(question.clone(), Verdict::No, method);
        match (stop, steps) {
            (Some(stop), _) => return Ok(Answer::stopped(question.clone(), stop, method)),
            _ if bound > 0 => bail!(Failed, "the search ended without a verdict"),
            (None, Some(steps)) => {
                let model = TourModel::new(&problem, 1)?;
                answer.reason = Some(explain::explain(question, &graph, &model, &steps));
                answer.proof = Some(Proof::new(question.clone(), Claim::Impossible, steps));
            }
            (None, None) => {
                answer.reason = Some(Reason::new("exhausted", "A search of every path found none."))
            }
        }
        return Ok(answer);
    };

    let cells = written_path(question, &graph, cycle);
    let optimal = cells.len() == bound as usize;
    let mut answer = path_answer(question, cells, method);
    if question.longest {
        (answer.bound, answer.optimal) = (Some(bound.into()), Some(optimal));
        answer.reason = stop.filter(|_| !optimal).map(Reason::stopped);
        if steps.is_some() || bound == graph.vertex_count() {
            let claim = Claim::Bound { bound: bound.to_string() };
            answer.proof = Some(Proof::new(question.clone(), claim, steps.unwrap_or_default()));
        }
    }
    Ok(answer)
}
