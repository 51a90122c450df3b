//! Deciding one board, within a budget.

use crate::kernel::board::Cell;
use crate::kernel::error::Result;
use crate::kernel::lower::tour::{TourModel, TourProblem, one_cell_paths};
use crate::kernel::proof::Step;
use crate::kernel::theorem::TheoremQuestion;
use crate::run::Run;
use crate::sat::encode::tour::written_path;
use crate::solve::tour::decide::{self, first_attempt};
use crate::solve::tour::search::Standing;
use crate::solve::tour::tuning::MODEL_BYTES;

pub enum Decided {
    Tour(Vec<Cell>),
    Refuted(Vec<Step>),
    /// The budget ran out.
    Open,
}

pub fn decide(
    question: &TheoremQuestion,
    board: [u32; 2],
    budget: u64,
    run: &Run,
) -> Result<Decided> {
    run.check()?;
    let question = question.on(board)?;
    if let Some(cell) = one_cell_paths(&question).next() {
        return Ok(Decided::Tour(vec![cell]));
    }
    if question.cells().next().is_none() {
        return Ok(Decided::Refuted(Vec::new()));
    }
    let graph = question.graph()?;
    run.require_memory(MODEL_BYTES.of(&graph))?;
    let problem = TourProblem::on_board(&question, &graph)?;
    if let Some(cycle) = first_attempt(&problem, run)? {
        return Ok(Decided::Tour(written_path(&question, &graph, cycle)));
    }
    let mut standing = Standing::new(&problem);
    decide::decide(&TourModel::new(&problem, 1)?, 1, budget, &mut standing, run)?;
    let finding = standing.finish("", None);
    Ok(match (finding.cycle, finding.steps) {
        (Some(cycle), _) if graph.vertex_count() as usize <= cycle.len() => {
            Decided::Tour(written_path(&question, &graph, cycle))
        }
        (None, Some(steps)) if finding.bound == 0 => Decided::Refuted(steps),
        _ => Decided::Open,
    })
}
