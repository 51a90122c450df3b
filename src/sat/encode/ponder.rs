//! Queens and kings as CNF. `encodings/queens.md` and `encodings/kings.md` describe the formulas.

use super::Export;
use crate::kernel::board::Cell;
use crate::kernel::constraint::{Assignment, Formula, System, Var};
use crate::kernel::error::{Result, ensure};
use crate::kernel::model::ponder::{
    king_cells, kings_system, queens_system, require_kings_size, require_queens_size,
};
use crate::kernel::question::{KingsQuestion, PonderQuestion};

/// The cells whose variables are true, sorted.
pub fn chosen(cells: &[Cell], model: &Assignment) -> Vec<Cell> {
    let occupied = cells
        .iter()
        .zip(Var::all(cells.len() as u32))
        .filter(|&(_, variable)| model.holds(variable));
    let mut chosen: Vec<Cell> = occupied.map(|(&cell, _)| cell).collect();
    chosen.sort_unstable();
    chosen
}

fn export(system: &System, piece: &str, cells: &[Cell], notes: Vec<String>) -> Export {
    let mut formula = Formula::default();
    system.add_to(&mut formula);
    let projection = Var::all(system.variables)
        .zip(cells.iter().map(|cell| format!("{piece} {cell}")))
        .collect();
    Export { formula, projection, keeps_count: true, notes }
}

pub fn export_kings(question: &KingsQuestion) -> Result<Export> {
    let cells = king_cells(&question.queens);
    require_kings_size(cells.len(), question.kings)?;
    let notes = vec!["Only the safe squares have variables.".into()];
    Ok(export(&kings_system(&cells, Some(question.kings)), "king", &cells, notes))
}

pub fn export_queens(question: &PonderQuestion) -> Result<Export> {
    ensure!(
        question.ways.is_some(),
        Input,
        "a spectrum has no formula: give the setting `ways` to export the queens"
    );
    require_queens_size(question.size)?;
    let cells: Vec<Cell> = question.board()?.cells().collect();
    let notes = vec![
        "This is the queens stage only: its solutions are all placements of non-attacking queens."
            .into(),
        "It says nothing of the kings. `boardsat decode` counts their ways for a model's queens."
            .into(),
    ];
    Ok(export(&queens_system(&cells), "queen", &cells, notes))
}
