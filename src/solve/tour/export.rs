//! The DIMACS export of a tour question, with the implied clauses that outside solvers need.
//!
//! Resolution cannot count, so the moves that counting fixes are added as units. They hold in every
//! solution, and so change no model.

use super::deduce::deduce;
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::constraint::{ClauseSink, Formula, Lit, Var, require_size};
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::model::tour::{TourModel, TourProblem, one_cell_paths};
use crate::kernel::proof::Step;
use crate::kernel::question::{Length, TourQuestion};
use crate::run::{Method, Run};
use crate::sat::encode::Export;
use crate::sat::encode::tour::{add_tour, literal_bound, variable_names};

/// A solver can find for itself a contradiction that sums at most so many constraints.
const RESOLVABLE_CONSTRAINTS: usize = 24;

/// With the clause ends, the model beside the formula, and the growth of its vectors.
const BYTES_PER_LITERAL: u64 = 16;

pub fn export(question: &TourQuestion, run: &Run) -> Result<Export> {
    let literals = literal_bound(question)?;
    require_size(literals)?;
    run.require_memory(BYTES_PER_LITERAL * literals)?;
    let graph = question.graph()?;
    let mut export = Export {
        formula: Formula::default(),
        projection: Vec::new(),
        keeps_count: true,
        notes: Vec::new(),
    };
    ensure!(
        question.conditions.length != Some(Length::Exactly(1)),
        Input,
        "a path of one cell has no move to encode: raise the setting `length`"
    );
    if graph.vertex_count() == 1 && one_cell_paths(question).next().is_some() {
        export.notes.push("One cell alone is an open tour, so there is nothing to choose.".into());
        return Ok(export);
    }
    let mut least_cells = 1;
    if question.longest {
        let longest = super::solve(question, run)?;
        if let Some(stop) = longest.stop() {
            return Err(Error::Stopped(stop));
        }
        let size = longest.path().map(|cells| cells.len() as u32);
        least_cells = size.unwrap_or(1);
        ensure!(
            size != Some(1),
            Input,
            "the longest path is a single cell, so there is no move to encode"
        );
        export.notes.push(format!("The formula asks for at least {least_cells} cells, the most that boardsat found possible."));
    }
    let problem = TourProblem::on_board(question, &graph)?;
    let model = TourModel::new(&problem, least_cells)?;
    model.system.require_translatable()?;
    add_tour(&mut export.formula, &model);
    export.projection = variable_names(&model, &graph);
    // A tour that fits the clues in both directions has two numberings.
    export.keeps_count = !problem.conditions.is_numbered
        || problem.fixed_size().is_some_and(|size| question.directions(size) == 1);
    if run.options().method == Method::Auto && problem.is_plain() && !problem.longest {
        let implied = implied_clauses(&model, run)?;
        implied.iter().for_each(|clause| export.formula.add_clause(clause));
        export.notes.push(format!(
            "The last {} clauses follow from the others by counting; the SAT method leaves them out.",
            implied.len()
        ));
    }
    Ok(export)
}

/// The units that counting finds; or, where it refutes the question, the lemmas of its proof,
/// and two clashing units if the last count is too large to leave to resolution.
fn implied_clauses(model: &TourModel, run: &Run) -> Result<Vec<Vec<Lit>>> {
    let mut trail = Trail::new(&model.system);
    let Some(steps) = deduce(model, &mut trail, run)? else {
        return Ok(trail.fixed().map(|literal| vec![literal]).collect());
    };
    let mut clauses = Vec::new();
    for step in steps {
        match step {
            Step::Cut { vertices, inside, outside } => clauses.extend(
                model
                    .cut(&vertices, inside, outside)
                    .ok()
                    .and_then(|constraint| constraint.clause()),
            ),
            Step::Force { literals, .. } => {
                clauses.extend(literals.into_iter().map(|literal| vec![literal]))
            }
            Step::Refute { weights }
                if weights.iter().map(|group| group.1.len()).sum::<usize>()
                    > RESOLVABLE_CONSTRAINTS
                    && model.system.variables > 0 =>
            {
                clauses.extend([true, false].map(|value| vec![Var::FIRST.lit(value)]));
            }
            _ => {}
        }
    }
    Ok(clauses)
}
