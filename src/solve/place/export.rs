//! The export of a placement question.

use super::{board, optimise};
use crate::algo::forms;
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::error::{Result, ensure};
use crate::kernel::question::Question;
use crate::run::Run;
use crate::sat::encode::{self, Export, ExportFormat};
use crate::solve::lemmas;

/// Without an objective, the formula of an optimum has the best placements as its models, so that
/// is found first.
pub fn export(question: &Question, format: ExportFormat, run: &Run) -> Result<Export> {
    let puzzle = question.puzzle()?;
    ensure!(
        puzzle.expressions.stages.is_none(),
        Input,
        "a question in two stages is no single formula: remove choose and ways to export its rules"
    );
    let mut floor = None;
    if puzzle.is_optimum() && !format.has_objective() {
        floor = optimise::settle(&board::problem(&puzzle, run)?, run)?.incumbent.score();
    }
    let (model, ..) = board::encode(&puzzle, board::lower(&puzzle, run)?, forms::choose, run)?;
    let floor = floor.or(puzzle.reach.map(|value| model.scoring.reaching(value)));
    let lemmas = run.options().lemmas.then(|| {
        let mut trail = Trail::new(&model.flat.system);
        let refutation = trail.propagate().err().and_then(|found| trail.close(found));
        lemmas::verified(&model.flat.system, trail, refutation, None)
    });
    encode::place::export(&puzzle, &model, floor, lemmas.transpose()?, format, run)
}
