//! Placements: the drivers for `place` and for puzzle files.
//!
//! Every question is lowered to a typed model, on which clause learning has the first turn. Then it
//! becomes a [`problem::Problem`] of linear constraints, which the SAT solver can always answer. The
//! other methods are accelerators, each used where the constraints have the shape that it needs.

mod automorphisms;
mod backtrack;
mod board;
mod by_pieces;
mod certified;
mod choices;
mod clauses;
mod clique_cover;
mod count;
mod cubes;
mod draw;
mod equivalences;
mod exact_cover;
mod export;
mod find;
mod forced;
mod lex_leader;
mod list;
mod optimise;
mod part;
mod partition;
mod problem;
mod rivals;
mod stages;
mod structure;
mod sweep;
mod symmetries;
mod tally;
mod typed;

pub use by_pieces::count_by_pieces;
pub use cubes::LISTING as CERTIFIED_COUNT;
pub use export::export;
pub use forced::vary;

use super::{Outcome, Request, Visit};
use crate::kernel::error::Result;
use crate::kernel::question::Question;
use crate::run::Run;

pub fn solve(question: &Question, run: &Run) -> Result<Outcome> {
    let puzzle = question.puzzle()?;
    match puzzle.expressions.stages {
        Some(_) => stages::solve(&puzzle, run),
        None => find::find(&puzzle, run),
    }
}

pub fn count(question: &Question, request: Request, run: &Run) -> Result<Outcome> {
    let puzzle = question.puzzle()?;
    match puzzle.expressions.stages {
        Some(_) => stages::count(&puzzle, request, run),
        None if run.options().proof && run.is_split() => certified::in_cubes(&puzzle, request, run),
        None if run.options().proof => {
            certified::certify(&puzzle, tally::count(&puzzle, request, run)?, run)
        }
        None => tally::count(&puzzle, request, run),
    }
}

pub fn enumerate(question: &Question, request: Request, run: &Run, visit: Visit) -> Result<()> {
    run.require_undivided("a list of placements")?;
    let puzzle = question.puzzle()?;
    if puzzle.expressions.stages.is_none() {
        return tally::enumerate(&puzzle, request, run, visit);
    }
    stages::enumerate(&puzzle, request, run, visit)
}
