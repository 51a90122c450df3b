//! Named unknowns as text: their values, and their lines and tiles drawn on the board.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::{Style, grid};
use crate::format::scene::{Clues, Scene};
use crate::kernel::board::{Board, Cell, file_name};
use crate::kernel::evaluate::{Domain, NamedValues};
use crate::kernel::question::place::Puzzle;

/// The columns from one corner of a drawn grid to the next.
const CELL_WIDTH: usize = 4;

/// A value on one line. `null` is what the solutions differ in.
fn written(value: &Json) -> String {
    match value {
        Json::Null => "?".into(),
        Json::String(text) => text.replace(char::is_control, " "),
        Json::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(written)).join(", ")),
        Json::Object(parts) => {
            let part = |(name, value)| format!("{name} {}", written(value));
            Vec::from_iter(parts.iter().map(part)).join(", ")
        }
        _ => value.to_string(),
    }
}

/// `name = value` for each unknown, in the file's order. With `by_rows`, an array of arrays has one
/// for each of its first keys.
pub fn equations(puzzle: &Puzzle, values: &NamedValues, by_rows: bool) -> Vec<String> {
    let mut equations = Vec::new();
    for unknown in puzzle.unknowns().unwrap_or_default().iter() {
        let Some((name, value)) = values.get_key_value(&unknown.name) else { continue };
        match (&unknown.domain, value) {
            (Domain::Array(entries), Json::Array(rows))
                if by_rows && rows.iter().any(|row| row.is_array() || row.is_object()) =>
            {
                let keys = entries.iter().map(|entry| written(&entry.0.json(&puzzle.board)));
                let row = |(key, row)| format!("{name}[{key}] = {}", written(row));
                equations.extend(keys.zip(rows).map(row));
            }
            _ => equations.push(format!("{name} = {}", written(value))),
        }
    }
    equations
}

/// A letter for each tile. Letters repeat only after all 52, and never on two tiles that touch.
fn lettered(tiles: &[Vec<Cell>], board: &Board) -> BTreeMap<Cell, char> {
    let (mut letters, mut alphabet) = (BTreeMap::new(), ('A'..='Z').chain('a'..='z').cycle());
    let mut tiles = Vec::from_iter(tiles);
    tiles.sort_by_cached_key(|tile| tile.iter().map(|cell| (!cell.row, cell.col)).min());
    for tile in tiles {
        let steps = [(0, 1), (1, 0), (0, -1), (-1, 0)];
        let beside = tile.iter().flat_map(|&cell| steps.map(|step| board.step(cell, step)));
        let taken = Vec::from_iter(beside.filter_map(|cell| letters.get(&cell?).copied()));
        let letter = alphabet.by_ref().take(52).find(|letter| !taken.contains(letter));
        letters.extend(tile.iter().map(|&cell| (cell, letter.unwrap_or('#'))));
    }
    letters
}

/// The board with its lines, if each is one step long. `held` is what the cells hold.
fn ruled(scene: &Scene, board: &Board, held: &BTreeMap<Cell, String>) -> Option<String> {
    let (rows, cols) = (board.rows() as usize, board.cols() as usize);
    let mut page = vec![vec![' '; CELL_WIDTH * cols + 1]; 2 * rows + 1];
    let corner = |at: Cell| (2 * (rows - at.row as usize), CELL_WIDTH * at.col as usize);
    let centre = |at: Cell| (corner(at).0 - 1, corner(at).1 + CELL_WIDTH / 2);
    if scene.borders.is_empty() {
        board.cells().map(centre).for_each(|(y, x)| page[y][x] = '.');
    }
    let borders = scene.borders.iter().map(|&(a, b)| [a, b].map(corner));
    for mut ends in borders.chain(scene.links.iter().map(|&(a, b)| [a, b].map(centre))) {
        ends.sort_unstable();
        let [(top, from), (bottom, to)] = ends;
        match (bottom - top, from.abs_diff(to)) {
            (0, CELL_WIDTH) => page[top][from + 1..to].fill('-'),
            (2, 0) => page[top + 1][from] = '|',
            (2, CELL_WIDTH) => {
                let middle = &mut page[top + 1][from.midpoint(to)];
                let slope = if from < to { '\\' } else { '/' };
                *middle = if [' ', slope].contains(middle) { slope } else { 'X' };
            }
            _ => return None,
        }
        ends.into_iter().for_each(|(y, x)| page[y][x] = '+');
    }
    for (&cell, text) in held {
        let ((y, x), length) = (centre(cell), text.chars().count());
        (length < CELL_WIDTH).then_some(())?;
        page[y][x - length / 2..].iter_mut().zip(text.chars()).for_each(|(at, mark)| *at = mark);
    }

    let margin = rows.to_string().len();
    let line = |(y, marks): (usize, Vec<char>)| {
        let rank = if y % 2 == 1 { (rows - y / 2).to_string() } else { String::new() };
        format!("{rank:>margin$} {}", String::from_iter(marks)).trim_end().to_string() + "\n"
    };
    let files = (0..board.cols()).map(|col| format!("{:>CELL_WIDTH$}", file_name(col)));
    let drawing: String = page.into_iter().enumerate().map(line).collect();
    Some(format!("{}\n{:margin$}{}\n", drawing.trim_matches('\n'), "", String::from_iter(files)))
}

/// The scene's lines or tiles, with the puzzle's clues. `None` if text cannot show them.
pub fn drawing(scene: &Scene, puzzle: &Puzzle, style: Style) -> Option<String> {
    let (board, letters) = (&puzzle.board, lettered(&scene.tiles, &puzzle.board));
    if scene.links.is_empty() && scene.borders.is_empty() {
        letters.first_key_value()?;
        return grid(board, style, |cell| letters.get(&cell).map(char::to_string));
    }
    let mut held = Clues::of(puzzle).entries;
    held.values_mut().for_each(|clue| *clue = clue.replace(char::is_control, " "));
    held.retain(|_, clue| clue.chars().count() < CELL_WIDTH);
    held.extend(letters.into_iter().map(|(cell, letter)| (cell, letter.into())));
    let fits = |width| CELL_WIDTH * (board.cols() as usize + 1) <= width;
    style.width.is_none_or(fits).then(|| ruled(scene, board, &held))?
}
