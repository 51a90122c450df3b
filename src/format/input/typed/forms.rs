//! From a list or a table to cells, in each form that they could be in.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::Grid;
use super::list::{List, usual_width};
use super::reading::{Form, ReadAs, Reading};
use super::tokens::{is_permutation, number};
use crate::format::fen::Fen;
use crate::kernel::board::{Board, Cell};
use crate::kernel::error::{Error, Result, bail, ensure};

/// Marks that stand for nothing. The safe squares of a printed answer are among them.
const EMPTY: &str = ".·-_–—□⬜0+";
/// Marks that are no piece's letter. Beside such a letter they are chequering or holes.
const SIGNS: &str = "XOS";
const FIGURINES: [(char, &str); 5] =
    [('Q', "♛♕"), ('K', "♚♔"), ('R', "♜♖"), ('B', "♝♗"), ('N', "♞♘")];

/// The one character that stands for a mark: a capital for a piece, and a dash for -1.
pub fn kind(text: &str) -> char {
    let figurine = FIGURINES.iter().find(|each| each.1.contains(text)).map(|each| each.0);
    figurine.or(text.chars().next()).unwrap_or('.').to_ascii_uppercase()
}

/// A reading for each kind of mark that the drawing could be about.
pub fn drawings(grid: &Grid) -> Vec<Result<Reading>> {
    let mut kinds: BTreeSet<char> = grid.squares.iter().map(|square| kind(square.1)).collect();
    let is_letter = |mark: &char| mark.is_alphabetic() && !SIGNS.contains(*mark);
    let has_letter = kinds.iter().any(is_letter);
    kinds.retain(|mark| !EMPTY.contains(*mark) && (is_letter(mark) || !has_letter));
    let reading = |&mark: &char| {
        let cells = grid.squares.iter().filter(|x| kind(x.1) == mark).map(|x| x.0).collect();
        Ok(Reading {
            how: format!("the marks {mark} of a drawing, with a1 at the bottom left"),
            drawn: Some(grid.board.clone()),
            mark: Some(mark),
            is_doubtful: grid.is_doubtful || grid.has_blanks || kinds.len() > 1,
            ..Reading::new(Form::Drawing, cells, None)
        })
    };
    kinds.iter().map(reading).collect()
}

/// The pieces of a FEN, which are all of one kind.
pub fn from_fen(Fen { board, pieces }: Fen) -> Result<Reading> {
    let mark = pieces.first().map(|piece| piece.1);
    if let Some((_, other)) = pieces.iter().find(|piece| Some(piece.1) != mark) {
        bail!(
            Input,
            "the FEN holds both {} and {other}, and this takes one army: keep only one",
            pieces[0].1
        );
    }
    Ok(Reading {
        how: "a FEN".into(),
        drawn: Some(board),
        mark: mark.map(|mark| mark.to_ascii_uppercase()),
        ..Reading::new(Form::Drawing, pieces.into_iter().map(|piece| piece.0).collect(), None)
    })
}

/// Each number of the table with its cell, in order. Several zeros mark empty squares.
pub fn visits(grid: &Grid) -> Vec<(u32, Cell)> {
    let mut visits: Vec<_> =
        grid.squares.iter().filter_map(|x| Some((number(x.1)?, x.0))).collect();
    visits.sort_unstable();
    if visits.get(1).is_some_and(|second| second.0 == 0) {
        visits.retain(|visit| visit.0 != 0);
    }
    visits
}

/// The path of a numbered board. It is `None` if the numbers repeat as the pairs of a list do.
/// Numbers that skip, or a few that repeat, are a false claim.
pub fn numbered(grid: &Grid) -> Option<Result<Reading>> {
    let (visits, board) = (visits(grid), &grid.board);
    let (first, side) = (visits.first()?.0, board.rows().min(board.cols()));
    let distinct = visits.chunk_by(|a, b| a.0 == b.0).count();
    let is_doubtful =
        grid.is_doubtful || side <= 2 || (grid.has_blanks && visits.len() * 3 > board.area() * 2);
    let pairs = || visits.windows(2).map(|pair| (pair[0], pair[1]));
    let missing =
        (first > 1).then_some(1).or(pairs().find(|(a, b)| b.0 - a.0 > 1).map(|x| x.0.0 + 1));
    let missing = missing.map(|number| format!("no square has the number {number}"));
    let twice = pairs().find(|(a, b)| a.0 == b.0);
    let twice =
        twice.map(|(a, b)| format!("the number {} stands on both {} and {}", a.0, a.1, b.1));
    let faults = twice.into_iter().chain(missing).collect::<Vec<_>>().join(", and ");
    if !faults.is_empty() {
        let is_slip = 4 * distinct > 3 * visits.len() && !is_doubtful;
        let error = match is_slip {
            true => Error::rejected(faults),
            false => {
                Error::input(format!("{faults}: give one board, with every square spelled out"))
            }
        };
        return (side > 2 && 2 * distinct >= visits.len()).then_some(Err(error));
    }
    let mut cells: Vec<Cell> = visits.iter().map(|visit| visit.1).collect();
    // Boards of a hundred squares are printed with 00 for 100.
    let shape = |a: usize, b: usize| {
        BTreeSet::from([cells[a].row.abs_diff(cells[b].row), cells[a].col.abs_diff(cells[b].col)])
    };
    let is_hundred = first == 0
        && cells.len() == 100
        && shape(0, 1) != shape(1, 2)
        && shape(99, 0) == shape(1, 2);
    cells.rotate_left(is_hundred.into());
    let base = first + u32::from(is_hundred);
    Some(Ok(Reading {
        how: format!("a numbered {board} board, counted from {base}, with a1 at the bottom left"),
        drawn: Some(board.clone()),
        is_path: true,
        is_doubtful,
        ..Reading::new(Form::Numbered, cells, Some(base))
    }))
}

/// The list's cells, or its numbers as rows and columns. `base` says where each axis counts from.
pub fn coordinates(
    list: &List,
    read_as: &ReadAs,
    base: impl Fn(&[Cell]) -> Cell,
) -> Vec<Result<Reading>> {
    let (records, numbers) = (&list.records, list.records.concat());
    if !list.cells.is_empty() {
        let plain = Reading::new(Form::Cells, list.cells.clone(), None);
        return vec![Ok(Reading {
            is_path: list.is_chained,
            remark: list.remark.clone(),
            ..plain
        })];
    }
    let is_turned = list.is_column_first == Some(true);
    let read = |form, pairs: Vec<[u32; 2]>, is_doubtful| {
        let cell = |[a, b]: [u32; 2]| if is_turned { Cell::new(b, a) } else { Cell::new(a, b) };
        let mut cells: Vec<Cell> = pairs.into_iter().map(cell).collect();
        let base = read_as.base().map_or_else(|| base(&cells), |base| Cell::new(base, base));
        for cell in &mut cells {
            ensure!(
                cell.row >= base.row && cell.col >= base.col,
                Input,
                "the list holds a 0, so it does not count from 1"
            );
            *cell = Cell::new(cell.row - base.row, cell.col - base.col);
        }
        let mut reading = Reading { is_doubtful, ..Reading::new(form, cells, Some(base.row)) };
        if is_turned {
            reading.how += ", the column first";
        }
        if base.col != base.row {
            reading.how += &format!(" and the columns from {}", base.col);
        }
        Ok(reading)
    };
    let mut found = Vec::new();
    if let [rows, cols] = &records[..]
        && rows.len() == cols.len()
        && (rows.len() > 2 || read_as.names(Form::Arrays))
    {
        let pairs = rows.iter().zip(cols).map(|(&row, &col)| [row, col]).collect();
        found.push(read(Form::Arrays, pairs, list.is_column_first.is_none()));
    }
    let width = usual_width(records).filter(|&width| width == 2 || records.len() > 2);
    let (pairs, rest) = numbers.as_chunks();
    found.push(match (width, records.iter().find(|record| Some(record.len()) != width)) {
        (Some(width @ (2 | 3)), Some(odd)) => Err(Error::input(format!(
            "one entry holds {:?} where the others hold {width} numbers, so it is not a pair like them: mend it",
            &odd[..odd.len().min(8)]
        ))),
        (Some(3), None) => Err(Error::input("the entries hold three numbers each, and none of them counts the entries: keep only a row and a column")),
        _ if !rest.is_empty() => Err(Error::input(format!("the list has {} numbers, which do not make pairs: give each row its column", numbers.len()))),
        // Rows and columns repeat, so numbers that all differ may well be something else.
        _ => {
            let differ = 4 * numbers.iter().collect::<FxHashSet<_>>().len() > 3 * numbers.len();
            read(Form::Pairs, pairs.to_vec(), width != Some(2) && (records.len() > 1 || differ))
        }
    });
    found
}

/// The bases that leave each number below `end`. A 0 or `end` among the numbers settles it.
fn bases(numbers: &[u32], end: usize, read_as: &ReadAs) -> Vec<u32> {
    let fits = |&base: &u32| numbers.iter().all(|&n| n >= base && ((n - base) as usize) < end);
    read_as.base().map_or(vec![0, 1], |base| vec![base]).into_iter().filter(fits).collect()
}

/// A column for each rank of the board, or none for a rank with no piece.
pub fn columns(entries: &[Option<u32>], cols: usize, read_as: &ReadAs) -> Vec<Result<Reading>> {
    // A list that counts from 1 has several zeros for its empty ranks.
    let has_zeros = entries.iter().filter(|&&entry| entry == Some(0)).count() > 1
        && !read_as.names(Form::FromZero);
    let filled = || {
        (0..)
            .zip(entries)
            .filter_map(|(row, col)| Some((row, col.filter(|&col| col > 0 || !has_zeros)?)))
    };
    let numbers: Vec<u32> = filled().map(|(_, col)| col).collect();
    let reading = |base| {
        let cells = filled().map(|(row, col)| Cell::new(row, col - base)).collect();
        let is_doubtful = !is_permutation(numbers.iter().copied()) || has_zeros;
        Ok(Reading { is_doubtful, ..Reading::new(Form::Columns, cells, Some(base)) })
    };
    let mut bases = bases(&numbers, cols, read_as);
    bases.retain(|&base| !numbers.is_empty() && (base == 1 || !has_zeros));
    if bases.is_empty() {
        let (count, most) = (entries.len(), numbers.iter().max().unwrap_or(&0));
        return vec![Err(Error::input(format!(
            "the list has {count} numbers, read as the column of each row, but {most} is not from 0 to {}: give one column for each row, or pairs like (0, 2), (1, 5)",
            cols.saturating_sub(1)
        )))];
    }
    bases.into_iter().map(reading).collect()
}

/// One line of numbers as a path: the squares in turn, or a numbered board without its line breaks.
pub fn flat_paths(numbers: &[u32], board: &Board, read_as: &ReadAs) -> Vec<Result<Reading>> {
    let cols = board.cols();
    let path = |form, cells, base| {
        Ok(Reading {
            is_path: true,
            is_doubtful: true,
            drawn: Some(board.clone()),
            ..Reading::new(form, cells, Some(base))
        })
    };
    let mut found = Vec::new();
    for base in bases(numbers, board.area(), read_as) {
        let cells = numbers.iter().map(|n| Cell::new((n - base) / cols, (n - base) % cols));
        found.push(path(Form::Squares, cells.collect(), base));
        if numbers.len() == board.area() && is_permutation(numbers.iter().copied()) {
            let mut cells = vec![Cell::new(0, 0); numbers.len()];
            for (visit, place) in numbers.iter().zip(0..) {
                cells[(visit - base) as usize] =
                    Cell::new(board.rows() - 1 - place / cols, place % cols);
            }
            found.push(path(Form::Numbered, cells, base));
        }
    }
    found
}

/// Joins the cells into a path if they are the two ends of each move, which shows in their repeats.
/// The moves may come in any order. A circuit ends on its first cell again.
pub fn join_moves(reading: Reading) -> Result<Reading> {
    let (moves, odd) = reading.cells.as_chunks::<2>();
    let mut links: FxHashMap<Cell, Vec<Cell>> = FxHashMap::default();
    for &[from, to] in moves {
        links.entry(from).or_default().push(to);
        links.entry(to).or_default().push(from);
    }
    let is_chain = moves.len() > 1 && moves.windows(2).all(|pair| pair[0][1] == pair[1][0]);
    if !(is_chain && odd.is_empty()) && (moves.len() < 4 || 3 * links.len() >= 4 * moves.len()) {
        return Ok(reading);
    }
    let is_end = |cell: &&Cell| links.get(*cell).is_some_and(|others| others.len() == 1);
    let start = moves.iter().map(|pair| &pair[0]).chain(&reading.cells).find(is_end);
    let mut cells = vec![if is_chain { moves[0][0] } else { *start.unwrap_or(&moves[0][0]) }];
    if is_chain {
        cells.extend(moves.iter().map(|pair| pair[1]));
    } else if links.values().all(|others| others.len() <= 2) {
        while let Some(here) = cells.last().copied()
            && let Some(next) = links.remove(&here).and_then(|others| {
                others.into_iter().find(|&x| Some(&x) != cells.iter().nth_back(1))
            })
        {
            cells.push(next);
        }
    }
    if cells.len() != moves.len() + 1 || !odd.is_empty() {
        bail!(
            Input,
            "most cells come twice, as the ends of moves do, but those moves do not join into one path: give one path, with each move once"
        );
    }
    let remark = Some(format!("Read the text as the two ends of each move, in {}.", reading.how));
    Ok(Reading { cells, is_path: true, is_doubtful: false, remark, ..reading })
}
