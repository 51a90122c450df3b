//! Queens and kings as text.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;

use super::{Style, Tint, footer, grid, group, paint, reason, too_large};
use crate::api::answer::{Answer, Verdict};
use crate::format::ponder::{board, headline};
use crate::kernel::board::{Board, Cell};
use crate::kernel::question::Question;

/// Cells in the form that IBM asks for.
fn list(cells: &[Cell]) -> String {
    let pairs: Vec<_> = cells.iter().map(|cell| format!("({}, {})", cell.row, cell.col)).collect();
    format!("[{}]", pairs.join(", "))
}

fn placement(answer: &Answer, board: &Board, queens: &[Cell], style: Style) -> String {
    let (safe, kings) = (answer.ponder.safe.as_deref().unwrap_or_default(), &answer.ponder.kings);
    let mut labels = BTreeMap::new();
    labels.extend(safe.iter().map(|&cell| (cell, "+".to_string())));
    labels.extend(kings.iter().flatten().map(|&cell| (cell, paint(style, Tint::Secondary, "K"))));
    labels.extend(queens.iter().map(|&cell| (cell, paint(style, Tint::Primary, "Q"))));
    let mut text = match grid(board, style, |cell| labels.get(&cell).cloned()) {
        Some(drawn) => format!("\n{drawn}\nQ queen, K king, + another safe square.\n"),
        None => too_large(style),
    };
    text += &format!("Safe squares: {}\n", safe.len());
    if let Some(kings) = kings {
        text += &format!("Kings:\n{}\n", list(kings));
    }
    text + &format!("Queens:\n{}\n", list(queens))
}

fn table(spectrum: &BTreeMap<BigUint, BigUint>) -> String {
    let width = spectrum.last_key_value().map_or(0, |(ways, _)| ways.to_string().len()).max(4);
    let rows = spectrum.iter().map(|(ways, count)| format!("{ways:>width$}  {count:>10}\n"));
    format!("\n{:>width$}  placements\n{}\n", "ways", rows.collect::<String>())
}

pub fn answer(answer: &Answer, style: Style) -> String {
    let mut text = headline(answer) + "\n";
    if let Some(distinct) = answer.distinct.as_ref().filter(|distinct| !distinct.is_zero()) {
        text += &format!("Up to symmetry: {distinct}\n{}", group(answer));
    }
    if let Some(spectrum) = answer.ponder.spectrum.as_ref().filter(|table| !table.is_empty()) {
        text += &table(spectrum);
    }
    if let Ok(board) = board(answer) {
        if let Some(queens) = &answer.ponder.queens {
            text += &placement(answer, &board, queens, style);
            text += if answer.verdict == Verdict::No { "\n" } else { "" };
        }
        text += &reason(answer, &board, style);
    }
    text + &footer(answer, style)
}

pub fn line(answer: &Answer) -> String {
    let is_kings = matches!(answer.question, Question::Kings(_));
    let cells = if is_kings { &answer.ponder.kings } else { &answer.ponder.queens };
    list(cells.as_deref().unwrap_or_default()) + "\n"
}
