//! Sets of cells: lists, rectangles, named parts of the board, and drawings.

use std::collections::{BTreeMap, BTreeSet};

use super::keywords::{normal, singular, suggestion};
use super::places::read_places;
use super::typed::read_cells;
use crate::format::table::{Table, is_dash};
use crate::kernel::board::{Board, Cell, quoted};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::question::place::Region;

/// The cells that all the regions of one file or flag may look at.
const MAX_REGION_CELLS: usize = 8_000_000;

const WORDS: [&str; 8] = ["all", "dark", "light", "edge", "corners", "rank", "file", "layer"];

/// Marks for the cells of a drawn region, or for its pieces.
const MARKS: &str = "#QqXx*";

/// Whether the text is marks among dots.
fn is_drawing(text: &str) -> bool {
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
        if board.graph().is_some() {
            return self.listed(read_places(text, board)?);
        }
        let (first, last) = board.corners();
        let borders = |cell: Cell| {
            let axes = usize::from(board.is_flat())..3;
            axes.map(move |axis| [0, last.axes()[axis]].contains(&cell.axes()[axis]))
        };
        let (kind, which) = word.split_once('-').unwrap_or((&word, ""));
        match (singular(kind), which) {
            ("all", "") => self.select(|_| true),
            ("dark", "" | "cells" | "squares") => self.select(Cell::is_dark),
            ("light", "" | "cells" | "squares") => self.select(|cell| !cell.is_dark()),
            ("edge", "") => self.select(|cell| borders(cell).any(|is_on| is_on)),
            ("corner", "") => self.select(|cell| borders(cell).all(|is_on| is_on)),
            ("rank", rank) => self.slab(&format!("a{rank}"), text, 1),
            ("file", file) => self.slab(&format!("{file}1"), text, 2),
            ("layer", layer) if first.layer().is_some() => {
                self.slab(&format!("a1L{layer}"), text, 0)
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

    /// The cells that agree with the one that is `named` along an axis: a layer, a rank or a file.
    fn slab(&mut self, named: &str, typed: &str, axis: usize) -> Result<Vec<Cell>> {
        let unreadable = |_| {
            Error::input(format!(
                "{} is not one rank or file: write \"rank 1\" or \"file a\", and list several",
                quoted(typed)
            ))
        };
        let at = named.parse::<Cell>().map_err(unreadable)?.axes()[axis];
        let (mut start, mut end) = ([0; 3], self.board.sides().map(|side| side - 1));
        (start[axis], end[axis]) = (at, at);
        self.rectangle(self.board.cell_at(start), self.board.cell_at(end))
    }

    fn listed(&self, cells: Vec<Cell>) -> Result<Vec<Cell>> {
        cells.iter().try_for_each(|&cell| self.board.require(cell)).map(|()| cells)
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
            return self.listed(if self.board.is_flat() {
                read_cells(text)
            } else {
                read_places(text, self.board)
            }?);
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
        let whole = self.board.whole();
        whole.require(first).and(whole.require(second))?;
        let ends = [0, 1, 2].map(|axis| (first.axes()[axis], second.axes()[axis]));
        let [layers, rows, cols] = ends.map(|(a, b)| a.min(b)..a.max(b) + 1);
        self.spend(layers.len() * rows.len() * cols.len())?;
        let ranks = layers.flat_map(|layer| rows.clone().map(move |row| (layer, row)));
        let cells = ranks.flat_map(|(layer, row)| {
            cols.clone().map(move |col| first.moved_to([layer, row, col]))
        });
        Ok(cells.filter(|&cell| self.board.contains(cell)).collect())
    }

    /// A drawing of the whole board with a mark for each cell: one character, or a field of a
    /// separated line. A dot or a blank marks nothing. Layers are drawn one below another, from the first.
    pub fn map(&self, text: &str) -> Result<BTreeMap<Cell, String>> {
        let text = text.replace('…', "...");
        let (rows, cols) =
            (self.board.area() / self.board.cols() as usize, self.board.cols() as usize);
        let mut table = Table::read(&text);
        ensure!(
            table.take_shape(rows, cols),
            Input,
            "the drawing does not fit the board: give it {rows} lines of {cols} marks, with . for a cell that is left out"
        );
        let height = self.board.rows();
        let marks = (0..).zip(table.rows).flat_map(|(line, rank)| {
            let cell =
                move |col| self.board.cell_at([line / height, height - 1 - line % height, col]);
            (0..).map(cell).zip(rank.fields.into_iter().map(|field| field.text.to_string()))
        });
        Ok(marks
            .filter(|(cell, mark)| !["", "."].contains(&&mark[..]) && self.board.contains(*cell))
            .collect())
    }
}
