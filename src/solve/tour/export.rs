//! The export of a tour question.

use super::deduce::deduce;
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::constraint::{Constraint, require_size};
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::lower::tour::{TourModel, TourProblem, one_cell_paths};
use crate::kernel::question::TourQuestion;
use crate::run::Run;
use crate::sat::encode::{self, Export, ExportFormat};
use crate::solve::lemmas;

/// With the clause ends, the model beside the formula, and the growth of its vectors.
const BYTES_PER_LITERAL: u64 = 16;

pub fn export(question: &TourQuestion, format: ExportFormat, run: &Run) -> Result<Export> {
    let literals = encode::tour::literal_bound(question)?;
    require_size(literals)?;
    run.require_memory(BYTES_PER_LITERAL * literals)?;
    ensure!(
        question.closed || question.conditions.length.is_none_or(|length| !length.admits(1)),
        Input,
        "a path of one cell has no move to encode: ask for two cells or more"
    );
    let graph = question.graph()?;
    let has_objective = question.longest && format.has_objective();
    if graph.vertex_count() == 1 && one_cell_paths(question).next().is_some() && !has_objective {
        let notes = vec!["One cell alone is an open tour, so there is nothing to choose.".into()];
        return Ok(Export { notes, ..Export::new(format, Vec::new()) });
    }
    let best = (question.longest && !has_objective).then(|| longest(question, run)).transpose()?;
    let problem = TourProblem::on_board(question, &graph)?;
    let model = TourModel::new(&problem, best.unwrap_or(1))?;

    let mut export = encode::tour::named(&model, &graph, format);
    // A tour that fits the clues in both directions has two numberings.
    export.keeps_count = !problem.conditions.is_numbered
        || problem.fixed_size().is_some_and(|size| question.directions(size) == 1);
    export.notes.extend(best.map(|cells| {
        format!(
            "The formula asks for at least {cells} cells, the most that boardsat found possible."
        )
    }));
    let (mut system, mut implied) = encode::tour::defining_and_implied(&model);
    if let Some(number) = model.skip_constraint.filter(|_| has_objective) {
        let skips = system.constraints.remove(number as usize).terms().to_vec();
        // A hub or a flow's root is always visited. Without either, the empty circuit is a model.
        if question.closed && !format.is_linear() {
            let most = skips.len() as i64 - 1;
            system.constraints.push(Constraint::at_most(most, skips.iter().map(|term| term.0)));
        }
        export.objective = Some(skips);
    }
    encode::tour::state(&mut export, system, &model, run)?;
    if run.options().lemmas {
        implied.extend(counted(&model, run)?);
        export.add_lemmas(implied);
    }
    Ok(export)
}

/// The cells of a longest path, or 1 if there is none.
fn longest(question: &TourQuestion, run: &Run) -> Result<u32> {
    let outcome = super::solve(question, run)?;
    if let Some(stop) = outcome.stop() {
        return Err(Error::Stopped(stop));
    }
    let size = outcome.path().map(|cells| cells.len() as u32);
    ensure!(
        size != Some(1),
        Input,
        "the longest path is a single cell, so there is no move to encode"
    );
    Ok(size.unwrap_or(1))
}

/// The moves that counting fixes and the cuts that it uses. Resolution cannot count, so a solver
/// may not find them for itself.
fn counted(model: &TourModel, run: &Run) -> Result<Vec<Constraint>> {
    let mut trail = Trail::new(&model.system);
    let refutation = if model.problem.is_plain() && !model.problem.longest {
        deduce(model, &mut trail, run)?
    } else {
        trail.propagate().err().and_then(|found| trail.close(found))
    };
    let cut = |vertices: &[u32], inside, outside| model.cut(vertices, inside, outside);
    lemmas::verified(&model.system, trail, refutation, Some(&cut))
}
