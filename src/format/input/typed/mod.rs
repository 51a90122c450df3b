//! The one reader of typed lists and drawings.
//!
//! Text is reduced to a `list` of numbers and cells, and to a `grid` of numbers and marks. `forms`
//! makes cells of those in each way that it can. The functions here say which forms their command
//! takes and what fits it, and `reading::choose` takes the one that fits or names the rivals.

mod forms;
mod grid;
mod list;
mod reading;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::BTreeSet;

use serde::Deserialize;

pub use reading::{Form, ReadAs, Reading};

use super::places::read_places;
use super::region::Regions;
use super::stored::{TYPED_KEYS, json_field};
use super::text::plain;
use crate::format::fen;
use crate::format::table::{Layout, Table};
use crate::kernel::board::{Board, Cell, quoted};
use crate::kernel::error::{Error, Result, bail, ensure};
use grid::{Extent, Grid};
use list::{List, without_comment};
use reading::choose;
use tokens::{Token, is_cell, is_permutation, number, token, words};

/// Bytes in a typed placement or tour: enough for a tour of 1000x1000.
const MAX_TYPED_BYTES: usize = 16 << 20;
/// Its lines and fields, each of which takes far more memory than its one byte.
const MAX_SEPARATORS: usize = 4_000_000;

/// Hands the text to `read`, or what a JSON object holds under one of the keys. Pairs under such a
/// key are ours, and need no reading.
fn open(text: &str, keys: &[&str], read: impl FnOnce(&str) -> Result<Reading>) -> Result<Reading> {
    let text = require_typed_size(text).map(|()| plain(text))?;
    let Some(value) = json_field(&text, keys)? else { return read(&text) };
    match Vec::<Cell>::deserialize(&value) {
        Ok(cells) if cells.first().is_some_and(|cell| cell.is_flat()) => {
            Ok(Reading::new(Form::Cells, cells, None))
        }
        _ => read(&value.to_string()),
    }
}

pub(super) fn require_typed_size(text: &str) -> Result<()> {
    let separators = text.bytes().filter(|byte| b"\n\t,;|&]".contains(byte)).count();
    ensure!(
        text.len() <= MAX_TYPED_BYTES && separators <= MAX_SEPARATORS,
        Input,
        "the text is past the limit of {} MiB, or of {MAX_SEPARATORS} lines and fields: check that it is the right file, or give it as a JSON answer",
        MAX_TYPED_BYTES >> 20
    );
    Ok(())
}

/// Refuses at once a text with far more numbers than a drawing and a list of every cell would hold.
fn require_room(text: &str, board: &Board) -> Result<()> {
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    ensure!(
        numbers <= 16 * board.area() + 10_000,
        Input,
        "the text holds {numbers} numbers, which is too many for the {board} board: check that it is the right file"
    );
    Ok(())
}

/// The readings of the table as a drawing, one for each kind of mark.
fn drawings(table: &Table, extent: Extent) -> Vec<Result<Reading>> {
    let is_numeric = |grid: &Grid| grid.squares.iter().all(|square| number(square.1).is_some());
    match (Grid::read(table, false, extent), extent.size()) {
        // A list of pairs may hold only zeros and ones too.
        (Some(Ok(grid)), _)
            if is_numeric(&grid) && grid.board.rows().min(grid.board.cols()) <= 2 =>
        {
            Vec::new()
        }
        (Some(Ok(grid)), Some(size)) => match require_size(&grid.board, size) {
            Ok(()) => forms::drawings(&grid),
            Err(error) => vec![Err(error)],
        },
        (Some(Ok(grid)), None) => forms::drawings(&grid),
        (other, _) => other.and_then(Result::err).map(Err).into_iter().collect(),
    }
}

/// The same where every piece must be read, so that no kind of mark may be passed over.
fn drawing(table: &Table, extent: Extent) -> Vec<Result<Reading>> {
    match &drawings(table, extent)[..] {
        [Ok(Reading { mark: Some(first), .. }), Ok(Reading { mark: Some(second), .. }), ..] => {
            vec![Err(Error::input(format!(
                "the drawing has both {first} and {second}: keep only one kind of mark"
            )))]
        }
        found => found.to_vec(),
    }
}

/// The pieces of a FEN, if the text holds one. Its board must be the one that is known.
fn read_fen(text: &str, board: Option<&Board>, read_as: &ReadAs) -> Result<Option<Reading>> {
    let Some(fen) = fen::read(text, board)?.filter(|_| !read_as.names(Form::Cells)) else {
        return Ok(None);
    };
    if let Some(board) = board {
        require_size(&fen.board, board)?;
        if let Some(hole) = fen.board.holes().iter().find(|&&hole| board.contains(hole)) {
            bail!(
                Input,
                Field("omit"),
                "the FEN has a hole at {hole}, and the board has none there: add it with the setting `omit`"
            );
        }
    }
    read_as.heed(Form::Drawing);
    forms::from_fen(fen).map(Some)
}

fn require_size(drawn: &Board, board: &Board) -> Result<()> {
    let (rows, cols) = (board.rows(), board.cols());
    ensure!(
        (drawn.rows(), drawn.cols()) == (rows, cols),
        Input,
        "the drawing is {drawn}, and does not fit the board: give it {rows} lines of {cols} squares, with . for an empty one"
    );
    Ok(())
}

/// Adds the readings of the text as a list. Numbers that a drawing has used are not tried again.
fn with_list(
    mut found: Vec<Result<Reading>>,
    list: Result<List>,
    read: impl FnOnce(&List) -> Vec<Result<Reading>>,
) -> Vec<Result<Reading>> {
    let is_drawn = found
        .iter()
        .flatten()
        .filter_map(|x| x.drawn.as_ref())
        .any(|x| x.rows() > 1 && x.cols() > 2);
    match list {
        Ok(list) if is_drawn && list.cells.is_empty() && !list.is_whole => {}
        Ok(list) => found.extend(read(&list)),
        Err(error) => found.push(Err(error)),
    }
    found
}

/// The numbers of a list that does not group them, but for breaking its lines.
fn flat(list: &List) -> Option<Vec<u32>> {
    let numbers = list.records.concat();
    let is_table =
        list.records.len() > 1 && list::usual_width(&list.records).is_some_and(|width| width < 4);
    (!numbers.is_empty() && !is_table).then_some(numbers)
}

/// One queen for each rank of a square board, sorted. Whether they attack is for the question to
/// say.
pub fn read_queens(text: &str, read_as: &ReadAs) -> Result<Reading> {
    let fits = |reading: &Reading| {
        let side = reading.cells.len() as u32;
        let whole = Board::new(side, side)?;
        let is_whole = |of: fn(&Cell) -> u32| is_permutation(reading.cells.iter().map(of));
        ensure!(
            reading.cells.iter().all(|&cell| whole.contains(cell))
                && reading.drawn.as_ref().is_none_or(|drawn| *drawn == whole),
            Input,
            "there are {side} queens, so the board is {whole}, but one is off it or a rank has no queen: give one queen for each rank of a square"
        );
        Ok(is_whole(|cell| cell.row) && is_whole(|cell| cell.col))
    };
    // An axis counts from 0 exactly when it holds a 0. Bases that differ need a flawless placement.
    let base = |cells: &[Cell]| {
        let least = |of: fn(&Cell) -> u32| cells.iter().map(of).min().unwrap_or(0).min(1);
        let (row, col) = (least(|cell| cell.row), least(|cell| cell.col));
        let is_whole = |of: fn(&Cell) -> u32| is_permutation(cells.iter().map(of));
        let is_flawless = is_whole(|cell| cell.row) && is_whole(|cell| cell.col);
        if is_flawless { Cell::new(row, col) } else { Cell::new(row & col, row & col) }
    };
    let as_list = |list: &List| {
        if let [first, _, ..] = &list.records[..]
            && list
                .records
                .iter()
                .all(|each| each.len() > 2 && is_permutation(each.iter().copied()))
            && (list.records.len() > 2
                || !(first.is_sorted()
                    || list.is_column_first.is_some()
                    || read_as.names(Form::Arrays)))
        {
            return vec![Err(Error::input(
                "the text holds several placements, one a line: keep only one",
            ))];
        }
        let whole = Some(list.records.concat()).filter(|all| is_permutation(all.iter().copied()));
        let entries: Vec<_> = whole.or(flat(list)).into_iter().flatten().map(Some).collect();
        let columns =
            (!entries.is_empty()).then(|| forms::columns(&entries, entries.len(), read_as));
        let mut found: Vec<_> = columns.into_iter().flatten().collect();
        found.retain(|x| {
            x.as_ref().map_or(list.records.len() == 1, |x| x.cells.len() == entries.len())
        });
        found.extend(forms::coordinates(list, read_as, base));
        found
    };
    let mut reading = open(text, &["queens", "cells"], |text| {
        // A small permutation may be written without separators, like 15863724.
        let digits: Option<Vec<u32>> =
            text.trim().chars().map(|digit| digit.to_digit(10)).collect();
        let joined = digits.filter(|digits| is_permutation(digits.iter().copied()));
        let list = joined.map_or_else(
            || List::read(text, "queen"),
            |digits| Ok(List { records: vec![digits], ..List::default() }),
        );
        let mut drawn = match fen::read(text, None)? {
            Some(mut fen) => {
                fen.pieces.retain(|piece| piece.1 != 'K');
                let reading = forms::from_fen(fen)?;
                read_as.heed(Form::Drawing);
                return fits(&reading).map(|_| reading);
            }
            None => drawings(&Table::read(text), Extent::Tight),
        };
        // A printed answer shows its kings too.
        drawn.retain(|each| !matches!(each, Ok(Reading { mark: Some('K'), .. })));
        let reading = choose(with_list(drawn, list, as_list), read_as, |reading| {
            ensure!(fits(reading)?, Input, "two queens share a rank or a file");
            Ok(())
        })?;
        fits(&reading).map(|_| reading)
    })?;
    reading.cells.sort_unstable();
    Ok(reading)
}

/// Reads cells such as `a1,h8`, `0,0;7,7` or `[(0, 0), (7, 7)]`, with no word among them.
pub(super) fn read_cells(text: &str) -> Result<Vec<Cell>> {
    const FORMS: &str =
        "write cells like a1,h8, or pairs of row and column from 0 like \"0,0 7,7\"";
    let (mut cells, mut rest) = (Vec::new(), words(text));
    while let Some(word) = rest.next() {
        cells.push(match token(word)? {
            Token::Cell(cell) => cell,
            Token::Number(row) => match rest.next().and_then(number) {
                Some(col) => Cell::new(row, col),
                None => bail!(Input, "the row {row} in {} has no column: {FORMS}", quoted(text)),
            },
            Token::Word(word) => bail!(Input, "{} is not a cell: {FORMS}", quoted(word)),
        });
    }
    ensure!(!cells.is_empty(), Input, "{} names no cell: {FORMS}", quoted(text));
    Ok(cells)
}

/// The cells of a region, if the text is one: a word, or cells and rectangles.
fn region(text: &str, board: &Board) -> Result<Option<Reading>> {
    let read = |text| Ok(Some(Reading::new(Form::Cells, Regions::new(board).read(text)?, None)));
    if !board.is_flat() {
        return read(text);
    }
    let bare = text.lines().map(without_comment).collect::<Vec<_>>().join("\n");
    let bare = bare.split_once('=').map_or(&bare[..], |(_, list)| list).trim();
    let is_line = text.trim().chars().all(|c| c.is_alphanumeric() || " ,;-_".contains(c));
    let is_named = is_line && text.contains(char::is_alphabetic) && words(text).count() < 1000;
    if is_named || (words(bare).next().is_some() && words(bare).all(|word| is_cell(&word))) {
        return read(bare);
    }
    let is_rectangle = |(before, after): (&str, &str)| {
        words(before).last().into_iter().chain(words(after).next()).filter(is_cell).count() == 2
    };
    ensure!(
        !bare.lines().filter_map(|line| line.rsplit_once(':')).any(is_rectangle),
        Input,
        "a rectangle stands among other text: keep only cells and rectangles, or put # before the rest"
    );
    Ok(None)
}

/// A few cells need not touch row 0, so they count from 0, unless they are one on each rank from 1.
fn sparse_base(board: &Board) -> impl Fn(&[Cell]) -> Cell {
    |cells| {
        let rows: BTreeSet<u32> = cells.iter().map(|cell| cell.row).collect();
        let base = rows.into_iter().eq(1..=board.rows())
            && cells.len() > 1
            && cells.iter().all(|cell| cell.col > 0);
        Cell::new(base.into(), base.into())
    }
}

/// Makes an error of each reading with a cell that the board lacks.
fn on_board(found: Vec<Result<Reading>>, board: &Board) -> Vec<Result<Reading>> {
    let check = |x: Reading| x.cells.iter().try_for_each(|&cell| board.require(cell)).map(|()| x);
    found.into_iter().map(|attempt| attempt.and_then(check)).collect()
}

/// The pieces that are fixed in advance. `allows` says whether the question lets them stand
/// together.
pub fn read_fixed(
    text: &str,
    board: &Board,
    read_as: &ReadAs,
    allows: impl Fn(&[Cell]) -> Result<()>,
) -> Result<Reading> {
    open(text, &["cells", "queens"], |text| {
        require_room(text, board)?;
        if board.is_flat()
            && let Some(reading) = read_fen(text, Some(board), read_as)?
        {
            return on_board(vec![Ok(reading)], board).remove(0);
        }
        if let Some(reading) = region(text, board)? {
            return Ok(reading);
        }
        let list = List::read(text, "fixed");
        // The column of each rank may be a list, or a table of one line with gaps in it.
        let table = Table::read(text);
        let line = Grid::read(&table, true, Extent::AsDrawn)
            .and_then(Result::ok)
            .filter(|x| x.board.rows() == 1 && x.board.cols() == board.rows());
        let numbers =
            list.as_ref().ok().and_then(flat).filter(|x| x.len() == board.rows() as usize);
        let mut entries: Vec<_> = numbers.into_iter().flatten().map(Some).collect();
        if let Some(line) = line.filter(|_| entries.is_empty()) {
            entries.resize(board.rows() as usize, None);
            line.squares.iter().for_each(|(cell, text)| entries[cell.col as usize] = number(text));
        }
        let mut found = drawing(&table, Extent::Known(board));
        let is_gapped = entries.contains(&None);
        let mut columns = Vec::new();
        if entries.len() > 2 || (!entries.is_empty() && read_as.names(Form::Columns)) {
            columns = forms::columns(&entries, board.cols() as usize, read_as);
            // Who writes -1 for an empty rank counts from 0.
            columns.truncate(if text.contains("-1") { 1 } else { 2 });
        }
        let has_rival = columns.iter().any(Result::is_ok);
        if is_gapped && has_rival {
            found = std::mem::take(&mut columns)
                .into_iter()
                .map(|x| x.map(|x| Reading { is_doubtful: false, ..x }))
                .collect();
        }
        let found = with_list(found, list, |list| {
            let pairs = forms::coordinates(list, read_as, sparse_base(board))
                .into_iter()
                .filter(|_| !is_gapped || !has_rival || list.records.len() > 1);
            let pairs =
                pairs.map(|x| x.map(|x| Reading { is_doubtful: x.is_doubtful || has_rival, ..x }));
            pairs.chain(columns).collect()
        });
        // A whole permutation is no accident, so it stays a rival even if its pieces attack.
        let is_whole = |x: &Reading| x.form == Form::Columns && !x.is_doubtful && !is_gapped;
        choose(
            on_board(found, board),
            read_as,
            |x| if is_whole(x) { Ok(()) } else { allows(&x.cells) },
        )
    })
}

/// Adds the inverse of a drawing of one kind of mark, where the marks are not as many as expected.
/// `#` is always meant as it stands.
fn or_inverse(found: &mut Vec<Result<Reading>>, expects_most: bool, read_as: &ReadAs) {
    let [Ok(Reading { cells, drawn: Some(drawn), mark: Some(mark), .. })] = &found[..] else {
        return;
    };
    if (*mark != '#' && (2 * cells.len() > drawn.area()) != expects_most)
        || read_as.names(Form::Inverse)
    {
        let marked: BTreeSet<Cell> = cells.iter().copied().collect();
        let others = drawn.cells().filter(|cell| !marked.contains(cell)).collect();
        found.push(Ok(Reading {
            drawn: Some(drawn.clone()),
            ..Reading::new(Form::Inverse, others, None)
        }));
    }
}

/// Refuses a third kind of mark, which could stand for a cell as well as for a hole.
fn require_two_marks(grid: &Grid, advice: &str) -> Result<()> {
    let kinds: BTreeSet<char> = grid.squares.iter().map(|square| forms::kind(square.1)).collect();
    let marks = kinds.iter().map(char::to_string).collect::<Vec<_>>().join(" ");
    ensure!(
        kinds.len() <= 2
            && !(kinds.len() == 2
                && kinds.contains(&'#')
                && grid.has_blanks
                && !kinds.contains(&'.')),
        Input,
        "the drawing has the marks {marks}, and each could be a cell or a hole: {advice}"
    );
    Ok(())
}

/// A maze of `#` and `.` without the letters that mark its start and its end, which are open cells.
fn without_ends(text: &str) -> String {
    let is_end = |c: char| "SEFGTAB".contains(c.to_ascii_uppercase());
    let is_corridor = |line: &str| {
        line.contains(['#', '.']) && line.chars().all(|c| is_end(c) || "#., ".contains(c))
    };
    let open = |line: &str| {
        if is_corridor(line) && text.contains('#') {
            line.replace(is_end, ".")
        } else {
            line.into()
        }
    };
    text.lines().map(open).collect::<Vec<_>>().join("\n")
}

/// The cells to make holes of.
pub fn read_holes(text: &str, board: &Board, read_as: &ReadAs) -> Result<Reading> {
    let whole = &board.whole();
    open(text, &["omit", "cells"], |text| {
        require_room(text, whole)?;
        if let Some(reading) = region(text, whole)? {
            return Ok(reading);
        }
        let table = Table::read(text);
        let mut found = drawing(&table, Extent::Known(whole));
        if let Some(Ok(grid)) =
            Grid::read(&table, false, Extent::Known(whole)).filter(|_| matches!(found[..], [Ok(_)]))
        {
            require_two_marks(&grid, "draw the holes with # and the other cells with .")?;
        }
        or_inverse(&mut found, false, read_as);
        let as_list = |list: &List| forms::coordinates(list, read_as, |_| Cell::new(0, 0));
        let found = on_board(with_list(found, List::read(text, "hole"), as_list), whole);
        choose(found, read_as, |_| Ok(()))
    })
}

/// A drawn board, and how it was read.
pub fn read_board(text: &str, read_as: &ReadAs) -> Result<(Board, Reading)> {
    let text = require_typed_size(text).map(|()| plain(text))?;
    let text = if read_as.names(Form::Inverse) { without_ends(&text) } else { text.into_owned() };
    let (table, advice) = (Table::read(&text), "draw the board with # for a cell and . for a hole");
    let grid = Grid::read(&table, false, Extent::AsDrawn).transpose()?;
    grid.iter().try_for_each(|grid| require_two_marks(grid, advice))?;
    let mut found = drawings(&table, Extent::AsDrawn);
    ensure!(found.len() == 1, Input, "there is no drawing with one kind of mark: {advice}");
    or_inverse(&mut found, true, read_as);
    let reading = choose(found, read_as, |_| {
        ensure!(
            !grid.as_ref().is_some_and(|grid| grid.has_blanks),
            Input,
            "blanks may have moved its marks, so {advice}"
        );
        Ok(())
    })?;
    let Some(drawn) = reading.drawn.clone() else { bail!(Input, "{advice}") };
    let cells: BTreeSet<Cell> = reading.cells.iter().copied().collect();
    let holes: Vec<Cell> = drawn.cells().filter(|cell| !cells.contains(cell)).collect();
    Ok((drawn.without(holes)?, reading))
}

pub(super) fn read_drawing(text: &str) -> Result<Board> {
    read_board(text, &ReadAs::default()).map(|(board, _)| board)
}

/// A numbered board with gaps: each number with its cell, in order.
pub fn read_clues(text: &str, board: &Board) -> Result<Vec<(u32, Cell)>> {
    let text = require_typed_size(text).map(|()| plain(text))?;
    let table = Table::read(&text);
    if let Layout::Nested { stray: Some(line) } = table.layout {
        bail!(
            Input,
            Line(line),
            "line {line}: a number stands in no rank: put every rank in its own brackets"
        );
    }
    let Some(grid) = Grid::read(&table, true, Extent::Known(board)).transpose()? else {
        bail!(Input, "there is no numbered board: give each square a number, or . for none")
    };
    require_size(&grid.board, board).map(|()| forms::visits(&grid))
}

/// A tour or a placement to be checked. `holds` says whether a reading passes. A lone permutation
/// is a column for each rank if the piece `rides`, and otherwise a path over a square board.
pub fn read_claim(
    text: &str,
    board: Option<&Board>,
    rides: bool,
    read_as: &ReadAs,
    holds: impl Fn(&Reading) -> Result<()>,
) -> Result<Reading> {
    let base = |cells: &[Cell]| {
        let is_inside =
            |cell: &Cell| board.is_some_and(|x| cell.row < x.rows() && cell.col < x.cols());
        let base =
            cells.iter().all(|cell| cell.row > 0 && cell.col > 0) && !cells.iter().all(is_inside);
        Cell::new(base.into(), base.into())
    };
    let as_list = |list: &List| {
        let mut found = Vec::new();
        let numbers = flat(list).unwrap_or_default();
        let (count, side) = (numbers.len() as u32, numbers.len().isqrt() as u32);
        if count > 2
            && board.is_none_or(|x| x.rows() == count)
            && (rides || read_as.names(Form::Columns))
        {
            let entries: Vec<_> = numbers.iter().copied().map(Some).collect();
            found = forms::columns(&entries, board.map_or(count, Board::cols) as usize, read_as);
            found.retain(|x| x.as_ref().is_ok_and(|x| x.cells.len() == entries.len()));
        }
        let square = Board::new(side, side).ok().filter(|x| x.area() == numbers.len());
        let is_list = list.records.len() == 1
            || list.records.iter().any(|x| x.len() != list.records[0].len())
            || list.records.first().is_some_and(|x| x.len() == 1);
        if let Some(board) =
            board.or(square.as_ref()).filter(|x| x.rows() > 1 && count > 2 && is_list)
            && (found.is_empty() || read_as.names(Form::Squares) || read_as.names(Form::Numbered))
        {
            found.extend(forms::flat_paths(&numbers, board, read_as));
        }
        if found.is_empty() || !is_permutation(numbers) || read_as.names(Form::Pairs) {
            // Almost any numbers are a peaceful placement, so a guess at pairs must be a path.
            let as_path = |x: Reading| Reading { is_path: x.is_path || x.is_doubtful, ..x };
            let pairs = forms::coordinates(list, read_as, base).into_iter();
            let is_placement = read_as.names(Form::Placement);
            found.extend(pairs.map(|x| {
                if is_placement { x } else { x.map(as_path).and_then(forms::join_moves) }
            }));
        }
        found
    };
    open(text, &TYPED_KEYS, |text| {
        if let Some(board) = board.filter(|board| !board.is_flat()) {
            return Ok(Reading::new(Form::Cells, read_places(text, board)?, None));
        }
        if let Some(reading) = read_fen(text, board, read_as)? {
            ensure!(!reading.cells.is_empty(), Input, "the FEN holds no piece to check");
            return Ok(reading);
        }
        let (table, extent) = (Table::read(text), board.map_or(Extent::AsDrawn, Extent::Known));
        let mut found = match Grid::read(&table, true, extent) {
            // One line is a list, unless the board is known to have one rank.
            Some(Ok(grid))
                if grid.board.rows().min(grid.board.cols()) == 1
                    && board.is_none_or(|x| {
                        x.area() != grid.board.area() || x.rows().min(x.cols()) > 1
                    })
                    && !read_as.names(Form::Numbered) =>
            {
                Vec::new()
            }
            Some(Ok(grid)) => forms::numbered(&grid).into_iter().collect(),
            other => other.and_then(Result::err).map(Err).into_iter().collect(),
        };
        let drawn = drawing(&table, extent);
        // A drawing of zeros and ones is no numbered board, and a printed tour is no drawing.
        if drawn.iter().any(Result::is_ok) && !found.iter().flatten().any(|x| x.cells.len() > 1) {
            found.clear();
        }
        if !found.iter().any(Result::is_ok) {
            found.extend(drawn);
        }
        choose(with_list(found, List::read(text, "move"), as_list), read_as, holds)
    })
}
