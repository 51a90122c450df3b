//! The board: a rectangle, less its holes, perhaps wrapped into a cylinder or a torus.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Cell, Transform, quoted};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::limits::MAX_CELLS;

/// Which opposite edges of a board are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Wrap {
    /// The last file is beside the first.
    Files,
    /// The last rank is beside the first.
    Ranks,
    /// A torus.
    Both,
}

/// The cells of one colour, or all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Squares {
    /// The colour of a1.
    Dark,
    /// The other colour.
    Light,
    /// Both colours.
    All,
}

impl Squares {
    pub(crate) fn include(self, cell: Cell) -> bool {
        self == Self::All || cell.is_dark() == (self == Self::Dark)
    }
}

/// A board. No piece stands on a hole, but every piece may pass over one.
///
/// ```
/// use boardsat::{Board, Cell};
/// let board = "5x16".parse::<Board>()?.without([Cell::new(0, 0)])?;
/// assert_eq!((board.rows(), board.cols(), board.cells().count()), (5, 16, 79));
/// # Ok::<(), boardsat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "StoredBoard", into = "StoredBoard")]
pub struct Board {
    rows: u32,
    cols: u32,
    /// Sorted, without repeats.
    holes: Vec<Cell>,
    wrap: Option<Wrap>,
    /// The corners of the least rectangle around the cells. Symmetries turn about its centre, so
    /// that a margin of holes around a drawing does not hide them.
    frame: (Cell, Cell),
}

/// The fields that a board adds to a stored question.
#[derive(Serialize, Deserialize)]
struct StoredBoard {
    board: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    omit: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    wrap: Option<Wrap>,
}

impl Board {
    /// A full rectangle.
    pub fn new(rows: u32, cols: u32) -> Result<Self> {
        ensure!(
            rows > 0 && cols > 0,
            Input,
            "a board needs at least one rank and one file, like 1x1, not {rows}x{cols}"
        );
        let cells = u64::from(rows) * u64::from(cols);
        ensure!(
            cells <= MAX_CELLS,
            Input,
            "{rows}x{cols} has {cells} cells, and the limit is {MAX_CELLS}: choose a smaller board"
        );
        let frame = (Cell::new(0, 0), Cell::new(rows - 1, cols - 1));
        Ok(Self { rows, cols, holes: Vec::new(), wrap: None, frame })
    }

    /// The same board with these cells made holes.
    pub fn without(mut self, holes: impl IntoIterator<Item = Cell>) -> Result<Self> {
        for hole in holes {
            self.require_inside(hole)?;
            self.holes.push(hole);
        }
        self.holes.sort_unstable();
        self.holes.dedup();
        ensure!(
            self.cell_count() > 0,
            Input,
            "every cell of the {self} board is a hole: leave at least one"
        );
        Ok(self.reframed())
    }

    /// The same board with opposite edges joined.
    #[must_use]
    pub fn wrapped(mut self, wrap: Wrap) -> Self {
        self.wrap = Some(wrap);
        self.reframed()
    }

    fn reframed(mut self) -> Self {
        if self.holes.is_empty() {
            return self;
        }
        let (mut low, mut high) = (Cell::new(self.rows, self.cols), Cell::new(0, 0));
        for cell in self.cells() {
            low = Cell::new(low.row.min(cell.row), low.col.min(cell.col));
            high = Cell::new(high.row.max(cell.row), high.col.max(cell.col));
        }
        if self.wraps_ranks() {
            (low.row, high.row) = (0, self.rows - 1);
        }
        if self.wraps_files() {
            (low.col, high.col) = (0, self.cols - 1);
        }
        self.frame = (low, high);
        self
    }

    /// The number of ranks.
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The number of files.
    pub fn cols(&self) -> u32 {
        self.cols
    }

    /// Whether a piece may stand on the cell.
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols && self.holes.binary_search(&cell).is_err()
    }

    /// The cells, rank by rank from a1.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.rows)
            .flat_map(|row| (0..self.cols).map(move |col| Cell::new(row, col)))
            .filter(|&cell| self.contains(cell))
    }

    /// The size, the joined edges and the holes, in words.
    pub(crate) fn description(&self) -> String {
        let shape = match self.wrap {
            None => "",
            Some(Wrap::Files) => " (files wrapped)",
            Some(Wrap::Ranks) => " (ranks wrapped)",
            Some(Wrap::Both) => " (torus)",
        };
        let holes = match self.holes.len() {
            0 => String::new(),
            1..=6 => self
                .holes
                .iter()
                .fold(" without".to_string(), |text, hole| format!("{text} {hole}")),
            many => format!(" with {many} holes"),
        };
        format!("{self}{shape}{holes}")
    }

    pub(crate) fn holes(&self) -> &[Cell] {
        &self.holes
    }

    pub(crate) fn wrap(&self) -> Option<Wrap> {
        self.wrap
    }

    pub(crate) fn wraps_files(&self) -> bool {
        matches!(self.wrap, Some(Wrap::Files | Wrap::Both))
    }

    pub(crate) fn wraps_ranks(&self) -> bool {
        matches!(self.wrap, Some(Wrap::Ranks | Wrap::Both))
    }

    /// The number of cells, holes included.
    pub(crate) fn area(&self) -> usize {
        self.rows as usize * self.cols as usize
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.area() - self.holes.len()
    }

    /// A cell's place in the rectangle, below [`Self::area`].
    pub(crate) fn index(&self, cell: Cell) -> usize {
        cell.row as usize * self.cols as usize + cell.col as usize
    }

    fn require_inside(&self, cell: Cell) -> Result<()> {
        let last = Cell::new(self.rows - 1, self.cols - 1);
        ensure!(
            cell.row < self.rows && cell.col < self.cols,
            Input,
            "{cell} (row {}, column {}) is off the {self} board: choose a cell from a1 to {last}",
            cell.row,
            cell.col
        );
        Ok(())
    }

    /// Refuses a cell that is off the board or a hole.
    pub(crate) fn require(&self, cell: Cell) -> Result<()> {
        self.require_inside(cell)?;
        ensure!(self.contains(cell), Input, "{cell} is a hole in the board: choose another cell");
        Ok(())
    }

    /// Where one step of `(rows, cols)` lands, unless it leaves the rectangle. It may be a hole.
    pub(crate) fn step(&self, from: Cell, (rows, cols): (i32, i32)) -> Option<Cell> {
        let along = |start: u32, step: i32, side: u32, wraps: bool| {
            let (end, side) = (i64::from(start) + i64::from(step), i64::from(side));
            if (0..side).contains(&end) {
                Some(end as u32)
            } else {
                wraps.then(|| end.rem_euclid(side) as u32)
            }
        };
        Some(Cell::new(
            along(from.row, rows, self.rows, self.wraps_ranks())?,
            along(from.col, cols, self.cols, self.wraps_files())?,
        ))
    }

    /// The cells that a rider passes from `from`, nearest first, until it leaves the board or
    /// comes round to `from` again.
    pub(crate) fn ray(&self, from: Cell, step: (i32, i32)) -> impl Iterator<Item = Cell> + '_ {
        std::iter::successors(self.step(from, step), move |&cell| self.step(cell, step))
            .take_while(move |&cell| cell != from)
            .filter(|&cell| self.contains(cell))
    }

    /// Whether the transform maps the board, with its holes and joined edges, to itself.
    pub(crate) fn is_fixed_by(&self, transform: Transform) -> bool {
        self.keeps_holes(transform, Squares::All)
    }

    /// The same, heeding only the holes of the given colours.
    pub(crate) fn keeps_holes(&self, transform: Transform, squares: Squares) -> bool {
        let (low, high) = self.frame;
        let square =
            high.row - low.row == high.col - low.col && self.wraps_files() == self.wraps_ranks();
        let framed = |cell: &&Cell| {
            (low.row..=high.row).contains(&cell.row) && (low.col..=high.col).contains(&cell.col)
        };
        (square || !transform.swaps_axes())
            && self
                .holes
                .iter()
                .filter(framed)
                .filter(|&&hole| squares.include(hole))
                .all(|&hole| !self.contains(self.image(transform, hole)))
    }

    /// Where a transform that fixes the board takes one of its cells.
    pub(crate) fn image(&self, transform: Transform, cell: Cell) -> Cell {
        let (low, high) = self.frame;
        let last = Cell::new(high.row - low.row, high.col - low.col);
        let image = transform.apply(Cell::new(cell.row - low.row, cell.col - low.col), last);
        Cell::new(image.row + low.row, image.col + low.col)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_lowercase().replace("by", "x");
        let (rows, cols) = lower.split_once(['x', '×', '✕', '*']).unwrap_or((&lower, &lower));
        let sides = [rows.trim(), cols.trim()];
        ensure!(
            sides.iter().all(|side| !side.is_empty() && side.bytes().all(|b| b.is_ascii_digit())),
            Input,
            "{} is not a board: write ROWSxCOLS, like 5x16, or one number for a square",
            quoted(text)
        );
        let [Ok(rows), Ok(cols)] = sides.map(str::parse) else {
            bail!(
                Input,
                "{} is past the limit of {MAX_CELLS} cells: choose a smaller board",
                quoted(text)
            );
        };
        Self::new(rows, cols)
    }
}

impl TryFrom<StoredBoard> for Board {
    type Error = Error;

    fn try_from(stored: StoredBoard) -> Result<Self> {
        let board = Self { wrap: stored.wrap, ..stored.board.parse()? };
        board.without(stored.omit)
    }
}

impl From<Board> for StoredBoard {
    fn from(board: Board) -> Self {
        Self { board: board.to_string(), omit: board.holes, wrap: board.wrap }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_are_read_as_people_write_them() {
        for text in ["5x16", "5X16", "5×16", " 5 x 16 ", "5 by 16"] {
            assert_eq!(text.parse(), Board::new(5, 16), "{text}");
        }
        for text in ["", "x", "5x", "0", "5x-1", "5x6x7", "2.5", "99999999999", "5001x5000"] {
            assert!(text.parse::<Board>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_margin_of_holes_hides_no_symmetry() {
        let margin = (0..3).map(|row| Cell::new(row, 0));
        let board = Board::new(3, 4).unwrap().without(margin).unwrap();
        assert!(Transform::ALL.iter().all(|&t| board.is_fixed_by(t)));
        assert_eq!(board.image(Transform::HalfTurn, Cell::new(0, 1)), Cell::new(2, 3));
        assert!(!board.wrapped(Wrap::Files).is_fixed_by(Transform::LeftRight));
    }

    #[test]
    fn a_ray_on_a_torus_stops_before_its_start() {
        let board = Board::new(4, 6).unwrap().wrapped(Wrap::Both);
        assert_eq!(board.ray(Cell::new(0, 0), (1, 1)).count(), 11);
    }
}
