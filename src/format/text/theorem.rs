//! A theorem as text: the statement, then each case with its figure.

use rustc_hash::FxHashMap;

use super::parts::{duration, moves, too_large, wrapped};
use super::{Style, Tint, grid, paint};
use crate::api::Theorem;
use crate::explain::theorem::Plate;
use crate::kernel::board::{Board, Cell};
use crate::kernel::error::Result;

/// A theorem as the program prints it: the statement, and each case with its figure.
pub fn theorem(theorem: &Theorem, style: Style) -> Result<String> {
    let mut text = wrapped(&theorem.text, style);
    for section in &theorem.sections {
        text += &format!("\n{}\n", paint(style, Tint::Secondary, &section.title));
        text += &wrapped(&section.text, style);
        if let Some(figure) = &section.figure {
            text += &plate(figure, style)?;
        }
    }
    text += "\n";
    if let Some(reason) = &theorem.reason {
        text += &wrapped(&reason.text, style);
    }
    let footer = format!(
        "Transposes count alike, and i and j run from 0. The checker accepted every case, and that they leave no board out. {}.",
        duration(theorem.seconds)
    );
    Ok(text + &wrapped(&footer, style))
}

/// The board, with `<` beside the ranks that repeat and `^` under the files.
fn plate(plate: &Plate, style: Style) -> Result<String> {
    let (board, [ranks, files]) = (Board::new(plate.board[0], plate.board[1])?, &plate.repeats);
    let numbers = (1..).zip(&plate.tour).map(|(number, &cell)| (cell, u32::to_string(&number)));
    let labels: FxHashMap<Cell, String> =
        plate.marks.labels.iter().cloned().chain(numbers).collect();
    let label = |cell: Cell| {
        let repeats = ranks.contains(&cell.row) || files.contains(&cell.col);
        let label = labels.get(&cell)?;
        Some(if repeats { paint(style, Tint::Primary, label) } else { label.clone() })
    };

    let mut text = wrapped(&plate.marks.caption, style);
    let narrower = Style { width: style.width.map(|width| width.saturating_sub(2)), ..style };
    let Some(drawn) = grid(&board, narrower, label) else {
        return Ok(text + &too_large(style));
    };
    let mut lines = drawn.lines();
    for (row, line) in (0..board.rows()).rev().zip(lines.by_ref()) {
        text += &format!("{line}{}\n", if ranks.contains(&row) { " <" } else { "" });
    }
    let names = lines.next().unwrap_or_default();
    let margin = board.rows().to_string().len() + 1;
    let each = (console::measure_text_width(names) - margin) / board.cols() as usize;
    let (before, under) = (margin + each * files.start as usize + 1, each * files.len());
    text += &format!("{names}\n");
    if under > 0 {
        text += &format!("{}{}\n", " ".repeat(before), "^".repeat(under - 1));
    }
    Ok(text + &moves(&plate.marks, style))
}
