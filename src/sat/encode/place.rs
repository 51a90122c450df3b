//! Placements as CNF, and a model as a placement.
//!
//! The clauses are those of the model's constraints. Gates and counters are defined by
//! equivalences, so each placement has exactly one model.

use super::Export;
use crate::kernel::board::Cell;
use crate::kernel::constraint::{self, Assignment, Encoding, Formula};
use crate::kernel::error::Result;
use crate::kernel::model::place::{Layout, Model, Spot};
use crate::kernel::question::place::Puzzle;

/// The placements that score at least `floor`, if one is given.
pub fn export(puzzle: &Puzzle, floor: Option<i64>, encoding: Encoding) -> Result<Export> {
    let model = Model::new(puzzle)?;
    let demand = floor.map(|floor| model.demand(floor));
    let Model { mut system, layout, scoring, .. } = model;
    system.constraints.extend(demand);
    constraint::require_size(encoding.literal_bounds(&system.constraints))?;
    let mut formula = Formula::new(encoding);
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
