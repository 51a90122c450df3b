//! Placements as CNF, and a model as a placement.
//!
//! The clauses are those of the model's constraints. Gates and counters are defined by
//! equivalences, so each placement has exactly one model.

use super::Export;
use crate::kernel::board::Cell;
use crate::kernel::constraint::{self, Assignment, Constraint, Formula, System};
use crate::kernel::error::Result;
use crate::kernel::model::place::{Layout, Model, Spot};
use crate::kernel::question::place::Puzzle;

/// Roughly the most literals that the constraints' clauses can have: a counter has a variable for
/// each term and each sum that is still in question, and ten literals define it.
pub fn estimate_literals<'a>(constraints: impl IntoIterator<Item = &'a Constraint>) -> u64 {
    let of_constraint = |constraint: &Constraint| {
        let least: i64 = constraint.terms().iter().map(|term| term.1.min(0)).sum();
        let most: i64 = constraint.terms().iter().map(|term| term.1.max(0)).sum();
        let limits = constraint.lower.into_iter().chain(constraint.upper.map(|upper| upper + 1));
        let sums =
            limits.map(|limit| (limit - least).min(most - limit + 1)).fold(1, i64::max) as u64;
        // However large the weights, a sum depends only on how many terms of each weight it has.
        let mut weights: Vec<_> = constraint.terms().iter().map(|term| term.1).collect();
        weights.sort_unstable();
        let choices = weights.chunk_by(|a, b| a == b).map(|same| same.len() as u64 + 1);
        let sums = sums.min(choices.fold(1, u64::saturating_mul));
        let is_clause = constraint.upper.is_none() && sums == 1 || weights.len() < 3;
        (weights.len() as u64).saturating_mul(if is_clause { 1 } else { sums.saturating_mul(10) })
    };
    constraints.into_iter().map(of_constraint).fold(0, u64::saturating_add)
}

/// The placements of a system, which demands a score of `floor` if one is given.
pub fn export(
    puzzle: &Puzzle,
    layout: &Layout,
    system: &System,
    floor: Option<i64>,
) -> Result<Export> {
    let scoring = puzzle.scoring()?;
    constraint::require_size(estimate_literals(&system.constraints))?;
    let mut formula = Formula::default();
    system.add_to(&mut formula);

    let describe = |spot| {
        let meaning = format!("{} {}", puzzle.armies[layout.army(spot)].name, layout.cell(spot));
        (Layout::variable(spot), meaning)
    };
    let note = |floor| {
        format!("The models are the best placements, whose value is {}.", scoring.value(floor))
    };
    Ok(Export {
        formula,
        projection: (0..layout.spot_count()).map(describe).collect(),
        keeps_count: true,
        notes: floor.map(note).into_iter().collect(),
    })
}

/// The cell and the army of each piece, rank by rank.
pub fn pieces(layout: &Layout, placement: &[Spot]) -> Vec<(Cell, usize)> {
    let mut pieces: Vec<_> =
        placement.iter().map(|&spot| (layout.cell(spot), layout.army(spot))).collect();
    pieces.sort_unstable();
    pieces
}

pub fn decode(puzzle: &Puzzle, model: &Assignment) -> Result<Vec<(Cell, usize)>> {
    Model::estimate_terms(puzzle)?;
    let layout = Layout::new(puzzle);
    Ok(pieces(&layout, &layout.placement(model)))
}
