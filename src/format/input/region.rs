//! Sets of cells: lists, rectangles, named parts of the board, and drawings.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::read_cells;
use super::keywords::{normal, singular, suggestion};
use super::tokens::is_dash;
use crate::kernel::board::{Board, Cell, quoted};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::question::place::Region;

/// The cells that all the regions of one file or flag may look at.
const MAX_REGION_CELLS: usize = 8_000_000;

const WORDS: [&str; 7] = ["all", "dark", "light", "edge", "corners", "rank", "file"];

/// Marks for the cells of a drawn region, or for its pieces.
const MARKS: &str = "#QqXx*";

/// Whether the text is marks among dots.
pub fn is_drawing(text: &str) -> bool {
    text.contains(|c| MARKS.contains(c))
        && text.chars().all(|c| c.is_whitespace() || ".…,;".contains(c) || MARKS.contains(c))
}

/// Reads the regions of one file or flag.
pub struct Regions<'a> {
    pub board: &'a Board,
    spent: usize,
}

impl<'a> Regions<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self { board, spent: 0 }
    }

    fn spend(&mut self, cells: usize) -> Result<()> {
        self.spent += cells;
        ensure!(
            self.spent <= MAX_REGION_CELLS,
            Input,
            "the regions span more than {MAX_REGION_CELLS} cells in all, which is the limit: use fewer, or a smaller board"
        );
        Ok(())
    }

    pub fn select(&mut self, keep: impl Fn(Cell) -> bool) -> Result<Vec<Cell>> {
        self.spend(self.board.area())?;
        Ok(self.board.cells().filter(|&cell| keep(cell)).collect())
    }

    /// Parts a region by a key. A cell with no key is in no part.
    pub fn split<K: Ord>(
        &mut self,
        region: &Region,
        key: impl Fn(Cell) -> Option<K>,
    ) -> Result<Vec<Region>> {
        let mut parts: BTreeMap<K, BTreeSet<Cell>> = BTreeMap::new();
        for cell in self.select(|cell| region.contains(cell))? {
            key(cell).map(|key| parts.entry(key).or_default().insert(cell));
        }
        Ok(parts.into_values().map(|cells| Region::new(self.board, cells)).collect())
    }

    /// The cells of the board in one region.
    pub fn read(&mut self, text: &str) -> Result<Vec<Cell>> {
        let (word, board) = (normal(text), self.board);
        let last = Cell::new(board.rows() - 1, board.cols() - 1);
        let borders =
            |cell: Cell| [[0, last.row].contains(&cell.row), [0, last.col].contains(&cell.col)];
        let (kind, which) = word.split_once('-').unwrap_or((&word, ""));
        match (singular(kind), which) {
            ("all", "") => self.select(|_| true),
            ("dark", "" | "cells" | "squares") => self.select(Cell::is_dark),
            ("light", "" | "cells" | "squares") => self.select(|cell| !cell.is_dark()),
            ("edge", "") => self.select(|cell| borders(cell).contains(&true)),
            ("corner", "") => self.select(|cell| !borders(cell).contains(&false)),
            ("rank", rank) => {
                self.line(&format!("a{rank}"), text, |start| Cell::new(start.row, last.col))
            }
            ("file", file) => {
                self.line(&format!("{file}1"), text, |start| Cell::new(last.row, start.col))
            }
            _ if is_drawing(text) => Ok(self.map(text)?.into_keys().collect()),
            _ if text.contains('#') => {
                bail!(Input, "draw a region with # for its cells and . for the others")
            }
            _ if text.contains(|c: char| c.is_ascii_digit()) || word.is_empty() => self.list(text),
            _ => bail!(
                Input,
                "{} is not a region: {}, or write cells like \"a1 c3:d5\"",
                quoted(text),
                suggestion(&word, &WORDS)
            ),
        }
    }

    fn line(&mut self, start: &str, typed: &str, end: impl Fn(Cell) -> Cell) -> Result<Vec<Cell>> {
        let unreadable = |_| {
            Error::Input(format!(
                "{} is not one rank or file: write \"rank 1\" or \"file a\", and list several",
                quoted(typed)
            ))
        };
        let start = start.parse().map_err(unreadable)?;
        self.rectangle(start, end(start))
    }

    /// Cells and rectangles, such as `a1 c3:d5`.
    fn list(&mut self, text: &str) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        if !text.contains(':') {
            ensure!(
                !text.contains(is_dash) && !text.contains(".."),
                Input,
                "{} could be cells or a range: part cells with commas, or write a rectangle by its corners, like a1:c3",
                quoted(text)
            );
            cells = read_cells(text)?;
            return cells.iter().try_for_each(|&cell| self.board.require(cell)).map(|()| cells);
        }
        let tight = text.split(':').map(str::trim).collect::<Vec<_>>().join(":");
        for term in tight.split([' ', '\t', '\n', ',', ';']).filter(|term| !term.is_empty()) {
            match term.split_once(':') {
                Some((first, second)) => {
                    cells.extend(self.rectangle(first.parse()?, second.parse()?)?)
                }
                None => cells.extend(self.list(term)?),
            }
        }
        Ok(cells)
    }

    fn rectangle(&mut self, first: Cell, second: Cell) -> Result<Vec<Cell>> {
        let whole = Board::new(self.board.rows(), self.board.cols())?;
        whole.require(first).and(whole.require(second))?;
        let rows = first.row.min(second.row)..first.row.max(second.row) + 1;
        let cols = first.col.min(second.col)..first.col.max(second.col) + 1;
        self.spend(rows.len() * cols.len())?;
        let cells = rows.flat_map(|row| cols.clone().map(move |col| Cell::new(row, col)));
        Ok(cells.filter(|&cell| self.board.contains(cell)).collect())
    }

    /// A drawing of the whole board with a mark for each cell: one character, or a field of a
    /// separated line. A dot marks nothing.
    pub fn map(&self, text: &str) -> Result<BTreeMap<Cell, String>> {
        let text = text.replace('…', "...");
        let (rows, cols) = (self.board.rows() as usize, self.board.cols() as usize);
        let is_gap = |c: char| c.is_whitespace() || ",;".contains(c);
        let marks_of = |line: &str| -> Vec<String> {
            let fields = || line.split(is_gap).filter(|field| !field.is_empty());
            match fields().count() == cols {
                true => fields().map(String::from).collect(),
                false => fields().flat_map(str::chars).map(String::from).collect(),
            }
        };
        let ranks: Vec<_> = text.lines().map(marks_of).filter(|rank| !rank.is_empty()).collect();
        ensure!(
            ranks.len() == rows && ranks.iter().all(|rank| rank.len() == cols),
            Input,
            "the drawing does not fit the board: give it {rows} lines of {cols} marks, with . for a cell that is left out"
        );
        let marks = (0..).zip(ranks.into_iter().rev()).flat_map(|(row, rank)| {
            (0..).zip(rank).map(move |(col, mark)| (Cell::new(row, col), mark))
        });
        Ok(marks.filter(|(cell, mark)| mark != "." && self.board.contains(*cell)).collect())
    }
}
