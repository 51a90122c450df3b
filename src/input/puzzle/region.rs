//! Sets of cells: lists, rectangles, named parts of the board, and drawings.

use std::collections::{BTreeMap, BTreeSet};

use super::table::{Table, Value, normal, suggestion};
use crate::board::{Board, Cell, quoted};
use crate::error::{Error, Result, bail, ensure};
use crate::input::read_cells;
use crate::question::place::Region;

/// The cells that all the regions of one file may look at.
const MAX_REGION_CELLS: usize = 8_000_000;

const WORDS: [&str; 7] = ["all", "dark", "light", "edge", "corners", "rank", "file"];

/// Reads the regions of one file.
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
            "the regions of this file span more than {MAX_REGION_CELLS} cells in all, which is the limit: use fewer, or a smaller board"
        );
        Ok(())
    }

    fn select(&mut self, keep: impl Fn(Cell) -> bool) -> Result<Vec<Cell>> {
        self.spend(self.board.area())?;
        Ok(self.board.cells().filter(|&cell| keep(cell)).collect())
    }

    /// The region of a table's `in` and `except`.
    pub fn of(&mut self, table: &Table) -> Result<Region> {
        let (within, except) = (
            table.read("in", |value| self.cells(value))?,
            table.read("except", |value| self.cells(value))?,
        );
        let cells = match (within, except) {
            (None, None) => return Ok(Region::default()),
            (Some(within), except) => &within - &except.unwrap_or_default(),
            (None, Some(except)) => table
                .whole
                .locate(self.select(|cell| !except.contains(&cell)))?
                .into_iter()
                .collect(),
        };
        Ok(Region::new(self.board, cells))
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

    pub fn cells(&mut self, value: Value) -> Result<BTreeSet<Cell>> {
        let mut cells = BTreeSet::new();
        for item in if value.is_pair() { vec![value] } else { value.items() } {
            let text = if item.is_pair() { item.cell()?.to_string() } else { item.text()? };
            cells.extend(item.locate(self.read_term(&text))?);
        }
        Ok(cells)
    }

    fn read_term(&mut self, text: &str) -> Result<Vec<Cell>> {
        let (word, board) = (normal(text), self.board);
        let last = Cell::new(board.rows() - 1, board.cols() - 1);
        let borders =
            |cell: Cell| [[0, last.row].contains(&cell.row), [0, last.col].contains(&cell.col)];
        match word.split_once('-').unwrap_or((&word, "")) {
            ("all", "") => self.select(|_| true),
            ("dark", "") => self.select(Cell::is_dark),
            ("light", "") => self.select(|cell| !cell.is_dark()),
            ("edge", "") => self.select(|cell| borders(cell).contains(&true)),
            ("corners", "") => self.select(|cell| !borders(cell).contains(&false)),
            ("rank", rank) => {
                self.line(&format!("a{rank}"), text, |start| Cell::new(start.row, last.col))
            }
            ("file", file) => {
                self.line(&format!("{file}1"), text, |start| Cell::new(last.row, start.col))
            }
            _ if text.contains('#') => {
                let marks = self.map(text)?;
                ensure!(
                    marks.values().all(|&mark| mark == '#'),
                    Input,
                    "draw a region with # for its cells and . for the others"
                );
                Ok(marks.into_keys().collect())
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
            cells.extend(if text.trim().is_empty() { Vec::new() } else { read_cells(text)? });
            ensure!(
                !text.contains(['-', '–']) && !text.contains(".."),
                Input,
                "{} could be cells or a range: write a rectangle by its corners, like a1:c3",
                quoted(text)
            );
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

    /// A drawing of the whole board with one character for each cell. A dot marks nothing.
    pub fn map(&self, text: &str) -> Result<BTreeMap<Cell, char>> {
        let text = text.replace('…', "...");
        let ranks = text
            .lines()
            .map(|line| line.chars().filter(|c| !c.is_whitespace()).collect::<Vec<_>>());
        let ranks: Vec<_> = ranks.filter(|rank| !rank.is_empty()).collect();
        let (rows, cols) = (self.board.rows() as usize, self.board.cols() as usize);
        ensure!(
            ranks.len() == rows && ranks.iter().all(|rank| rank.len() == cols),
            Input,
            "the drawing does not fit the board: give it {rows} lines of {cols} marks, with . for a cell that is left out"
        );
        let marks = (0..).zip(ranks.iter().rev()).flat_map(|(row, rank)| {
            (0..).zip(rank).map(move |(col, &mark)| (Cell::new(row, col), mark))
        });
        Ok(marks.filter(|&(cell, mark)| mark != '.' && self.board.contains(cell)).collect())
    }
}
