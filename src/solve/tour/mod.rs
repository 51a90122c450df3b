//! Finding and refuting tours, and longest paths.

mod blocks;
mod conflict_sweep;
pub mod count;
mod cuts;
mod decide;
mod deduce;
mod export;
mod find;
mod lazy;
mod longest;
mod models;
mod narrow;
mod quotient;
mod ruled;
mod search;
mod shorten;
mod shortage;
mod symmetric;
pub mod theorem;
mod tuning;
mod uncrossed;

pub use decide::refutation;
pub use export::export;

use std::sync::Arc;

use tuning::{Bytes, JOINING_BYTES, MODEL_BYTES};

use crate::kernel::board::move_bound;
use crate::kernel::error::{Result, bail};
use crate::kernel::lower::tour::TourProblem;
use crate::kernel::question::TourQuestion;
use crate::run::Run;
use crate::sat::encode::tour::written_path;
use crate::solve::{Finding, Obstacle, Outcome, Solution};

/// One tour or longest path, or the proof that there is none.
pub fn solve(question: &TourQuestion, run: &Run) -> Result<Outcome> {
    if question.has_rules() {
        return ruled::solve(question, run);
    }
    let needs_model = question.may_skip() || question.uncrossed;
    let Bytes(per_cell, per_move) = if needs_model { MODEL_BYTES } else { JOINING_BYTES };
    let moves = move_bound(&question.piece, &question.board)?;
    run.require_memory(per_cell * question.board.area() as u64 + per_move * moves)?;

    let graph = Arc::new(question.graph()?);
    if question.longest {
        let (question, graph) = (question.clone(), graph.clone());
        run.name_best(move |cycle, bound| {
            let cells = written_path(&question, &graph, cycle.to_vec());
            let cells = cells.into_iter().map(|cell| (cell, 0)).collect();
            Some((cells, Default::default(), (bound as usize).into()))
        });
    }
    let problem = TourProblem::on_board(question, &graph)?;
    let search = if question.longest { longest::longest } else { search::hamiltonian };
    let search::Finding { cycle, bound, steps, method, stop } = search(&problem, run)?;
    let Some(cycle) = cycle else {
        let obstacle = if steps.is_some() { Obstacle::Refuted } else { Obstacle::Exhausted };
        return match stop {
            Some(stop) => Ok(Outcome::stopped(stop, method)),
            None if bound > 0 => bail!(Failed, "the search ended without a verdict"),
            None => Ok(Outcome::new(Finding::Impossible(obstacle), method).certified_by(steps)),
        };
    };

    let cells = written_path(question, &graph, cycle);
    if !question.longest {
        return Ok(Outcome::solution(Solution::Path(cells), method));
    }
    // That no path has more cells than the graph takes no step to show.
    let steps = steps.or((bound == graph.vertex_count()).then(Vec::new));
    let bound = bound as usize;
    let stop = stop.filter(|_| cells.len() < bound);
    let optimum = Finding::Optimum { best: Solution::Path(cells), bound: bound.into(), stop };
    Ok(Outcome::new(optimum, method).certified_by(steps))
}
