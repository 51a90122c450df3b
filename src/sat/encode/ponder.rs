//! Queens and kings as CNF. `encodings/queens.md` and `encodings/kings.md` describe the formulas.

use super::{Export, ExportFormat};
use crate::kernel::board::Cell;
use crate::kernel::constraint::{Assignment, System, Var};
use crate::kernel::error::{Result, ensure};
use crate::kernel::lower::ponder::{
    king_cells, kings_system, queens_system, require_kings_size, require_queens_size,
};
use crate::kernel::question::{KingsQuestion, PonderQuestion};
use crate::run::Run;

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

fn export(
    system: System,
    piece: &str,
    cells: &[Cell],
    format: ExportFormat,
    run: &Run,
) -> Result<Export> {
    let meanings = cells.iter().map(|cell| format!("{piece} {cell}"));
    let mut export = Export::new(format, Var::all(system.variables).zip(meanings).collect());
    export.state(system, run).map(|()| export)
}

pub fn export_kings(question: &KingsQuestion, format: ExportFormat, run: &Run) -> Result<Export> {
    let cells = king_cells(&question.queens);
    require_kings_size(cells.len(), question.kings)?;
    let notes = vec!["Only the safe squares have variables.".into()];
    let system = kings_system(&cells, Some(question.kings));
    Ok(Export { notes, ..export(system, "king", &cells, format, run)? })
}

pub fn export_queens(question: &PonderQuestion, format: ExportFormat, run: &Run) -> Result<Export> {
    ensure!(
        question.ways.is_some(),
        Input,
        Field("ways"),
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
    Ok(Export { notes, ..export(queens_system(&cells), "queen", &cells, format, run)? })
}
