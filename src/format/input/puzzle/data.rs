//! The `[data]` table: lists and tables as they are typed, written out as expressions.

use super::table::Value;
use crate::format::input::text::plain;
use crate::kernel::board::{Board, quoted};
use crate::kernel::error::Result;
use crate::kernel::question::place::Fraction;

/// A number if it reads as one, or else text.
pub fn entry(field: &str) -> Option<String> {
    let is_number =
        field.contains(|c: char| c.is_ascii_digit()) && field.parse::<Fraction>().is_ok();
    match ['"', '\''].into_iter().find(|&quote| !field.contains([quote, '\n'])) {
        _ if is_number => Some(field.into()),
        quote => quote.map(|quote| format!("{quote}{field}{quote}")),
    }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

/// A TOML value as it is; but a string as a list of its fields, or a table of its lines.
pub fn literal(value: Value, board: &Board) -> Result<String> {
    if value.is_text() { table(value, board) } else { nested(value) }
}

fn nested(value: Value) -> Result<String> {
    if value.is_list() {
        return Ok(list(value.items().into_iter().map(nested).collect::<Result<Vec<_>>>()?));
    }
    let text = value.text()?;
    let is_truth = !value.is_text() && text.parse::<bool>().is_ok();
    if is_truth { Ok(text) } else { checked_entry(&text, value) }
}

fn checked_entry(field: &str, value: Value) -> Result<String> {
    entry(field).ok_or_else(|| {
        value.error(&format!(
            "{} cannot be an entry: leave out its quotes and line breaks",
            quoted(field)
        ))
    })
}

fn table(value: Value, board: &Board) -> Result<String> {
    let text = plain(&value.text()?).replace('…', "...").replace(['−', '–'], "-");
    let is_gap = |c: char| c.is_whitespace() || ",;|".contains(c);
    let fields = |line: &str| {
        line.split(is_gap).filter(|field| !field.is_empty()).map(String::from).collect::<Vec<_>>()
    };
    let mut lines: Vec<_> = text.lines().map(fields).filter(|line| !line.is_empty()).collect();

    // A drawing of the board needs no gaps between its marks.
    let [layers, rows, cols] = board.sides().map(|side| side as usize);
    let has_rows = lines.len() == layers * rows;
    if has_rows
        && lines.iter().all(|line| line.concat().chars().count() == cols)
        && lines.iter().any(|line| line.len() < cols)
    {
        lines =
            lines.iter().map(|line| line.concat().chars().map(String::from).collect()).collect();
    }
    let line = |fields: &Vec<String>| {
        fields.iter().map(|field| checked_entry(field, value)).collect::<Result<Vec<_>>>().map(list)
    };
    let lines = lines.iter().map(line).collect::<Result<Vec<_>>>()?;
    Ok(match &lines[..] {
        _ if has_rows && layers > 1 => list(lines.chunks(rows).map(|layer| list(layer.to_vec()))),
        [only] if !(has_rows && text.contains('\n')) => only.clone(),
        _ => list(lines),
    })
}
