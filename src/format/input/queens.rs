//! A placement of n queens on n by n: pairs, a permutation, algebraic cells or a drawing.
//!
//! Such a placement uses every row and column once, and that settles what the text leaves open. A
//! permutation holds each number once and a list of pairs holds each twice; an axis counts from 0
//! exactly when it holds a 0.

use super::fields::is_permutation;
use super::listing::{Listing, read_listing};
use super::marked_board::read_marked_board;
use super::stored::{is_json, read_cell_field};
use super::text::plain;
use super::{Reading, require_typed_size};
use crate::kernel::board::Cell;
use crate::kernel::error::{Result, bail, ensure};

const SEVERAL: &str = "the text holds several placements, one a line: keep only one";

/// Reads the queens, sorted by row. Whether they attack each other is for the question to say.
pub fn read_queens(text: &str) -> Result<Reading> {
    require_typed_size(text)?;
    let text = &*plain(text);
    let mut reading = if is_json(text) {
        Reading { cells: read_cell_field(text, &["queens", "cells"])?, note: None }
    } else if let Some(digits) = joined_digits(text) {
        from_permutation(&digits)?
    } else if let Some(cells) = read_marked_board(text)? {
        Reading {
            cells,
            note: Some("Read the queens as a drawing, with a1 at the bottom left.".into()),
        }
    } else {
        from_listing(read_listing(text, "queen")?)?
    };
    reading.cells.sort_unstable();
    Ok(reading)
}

/// A small permutation written without separators, like `15863724`.
fn joined_digits(text: &str) -> Option<Vec<u32>> {
    let digits: Option<Vec<u32>> = text.trim().chars().map(|digit| digit.to_digit(10)).collect();
    digits.filter(|digits| is_permutation(digits))
}

fn from_listing(mut listing: Listing) -> Result<Reading> {
    if !listing.cells.is_empty() {
        return Ok(Reading { cells: listing.cells, note: listing.note });
    }
    let whole_lines = listing.numbers.iter().filter(|line| line.len() > 2 && is_permutation(line));
    if listing.numbers.len() > 1
        && whole_lines.count() == listing.numbers.len()
        && !listing.is_paired
    {
        // A table on its side has the rows in order on one line, and their columns on the next.
        let [rows, cols] = &listing.numbers[..] else { bail!(Input, "{SEVERAL}") };
        ensure!(rows.is_sorted() && rows.len() == cols.len(), Input, "{SEVERAL}");
        listing.numbers = rows.iter().zip(cols).map(|(&row, &col)| vec![row, col]).collect();
    }
    let numbers = listing.numbers.concat();
    let is_table = listing.usual_width().is_some();
    let as_pairs = listing.pairs();
    let makes_pairs = as_pairs.as_ref().is_ok_and(|cells| {
        let rows: Vec<u32> = cells.iter().map(|cell| cell.row).collect();
        let fits = numbers.iter().all(|&number| number as usize <= cells.len());
        is_permutation(&rows) && fits && (cells.len() > 2 || numbers == [0, 0])
    });
    if is_permutation(&numbers) || !(listing.is_paired || is_table || makes_pairs) {
        from_permutation(&numbers)
    } else {
        from_pairs(as_pairs?, listing.order())
    }
}

/// Whether an axis counts from 0 or from 1, if its numbers tell.
fn base(numbers: impl Iterator<Item = u32> + Clone, side: usize) -> Option<u32> {
    let has = |wanted: usize| numbers.clone().any(|number| number as usize == wanted);
    if has(0) { Some(0) } else { has(side).then_some(1) }
}

fn from_permutation(numbers: &[u32]) -> Result<Reading> {
    let side = numbers.len();
    let base = base(numbers.iter().copied(), side).unwrap_or(0);
    if let Some(past) = numbers.iter().find(|&&number| (number - base) as usize >= side) {
        bail!(
            Input,
            "the list has {side} numbers, read as the columns of {side} queens, but {past} is not from {base} to {}: give one column for each row, or pairs like (0, 2), (1, 5)",
            side - 1 + base as usize
        );
    }
    Ok(Reading {
        cells: (0..).zip(numbers).map(|(row, col)| Cell::new(row, col - base)).collect(),
        note: Some(format!("Read the queens as the column of each row, counted from {base}.")),
    })
}

fn from_pairs(cells: Vec<Cell>, order: &str) -> Result<Reading> {
    let side = cells.len();
    let rows = base(cells.iter().map(|cell| cell.row), side);
    let cols = base(cells.iter().map(|cell| cell.col), side);
    let (rows, cols) = (rows.or(cols).unwrap_or(0), cols.or(rows).unwrap_or(0));
    let is_whole = |of: fn(&Cell) -> u32| is_permutation(&cells.iter().map(of).collect::<Vec<_>>());
    // Bases that differ are believed only of a placement with no other fault.
    let is_sound = rows == cols || (is_whole(|cell| cell.row) && is_whole(|cell| cell.col));
    let (rows, cols) = if is_sound { (rows, cols) } else { (0, 0) };
    let is_off = |cell: &&Cell| (cell.row - rows).max(cell.col - cols) as usize >= side;
    if let Some(cell) = cells.iter().find(is_off) {
        bail!(
            Input,
            "the list has {side} queens, so the board is {side}x{side}, but row {}, column {} is off it when counted from {rows}: give one queen for each row",
            cell.row,
            cell.col
        );
    }
    let bases = if rows == cols {
        format!("counted from {rows}")
    } else {
        format!("rows from {rows} and columns from {cols}")
    };
    Ok(Reading {
        cells: cells.iter().map(|cell| Cell::new(cell.row - rows, cell.col - cols)).collect(),
        note: Some(format!("Read the queens as {order} pairs, {bases}.")),
    })
}
