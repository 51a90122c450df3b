//! What a theorem is about.

use serde::{Deserialize, Serialize};

use super::walk::RADIX;
use crate::kernel::board::{Board, Cell, Piece, Squares};
use crate::kernel::error::{Result, ensure};
use crate::kernel::question::TourQuestion;

/// The longest step of a piece, along either axis.
const MAX_REACH: u32 = 20;
/// The most ranks of a strip.
const MAX_ROWS: u32 = 1000;

/// Which rectangles can a leaper tour?
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TheoremQuestion {
    /// A leaper, or a sum of leapers.
    pub piece: Piece,
    /// Whether the tours are closed.
    pub closed: bool,
    /// Only the boards with so many ranks; every rectangle if `None`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rows: Option<u32>,
    /// The cells to visit. If `None`: the dark ones for a piece that never changes colour,
    /// otherwise all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub squares: Option<Squares>,
}

impl TheoremQuestion {
    /// Open tours of every rectangle. Set the fields to ask otherwise.
    pub fn new(piece: Piece) -> Self {
        Self { piece, closed: false, rows: None, squares: None }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let piece = &self.piece;
        piece.require_suits(&Board::new(1, 1)?)?;
        ensure!(
            piece.flat_vectors()[1].is_empty(),
            Input,
            "a theorem needs moves of bounded length, and the {piece} rides: name a leaper, or a sum of leapers"
        );
        ensure!(
            self.reach() <= MAX_REACH && self.leaps().len() <= RADIX as usize,
            Input,
            "a theorem is for a piece with at most {RADIX} moves from a cell, and no step longer than {MAX_REACH}: choose a smaller piece than {piece}"
        );
        ensure!(
            self.rows.is_none_or(|rows| (1..=MAX_ROWS).contains(&rows)),
            Input,
            Field("rows"),
            "the setting `rows` must be from 1 to {MAX_ROWS}"
        );
        Ok(())
    }

    /// Each leap as ranks and files, in sorted order.
    pub(crate) fn leaps(&self) -> Vec<(i32, i32)> {
        let [leaps, _] = self.piece.flat_vectors();
        leaps
    }

    /// The most ranks or files that one move goes.
    pub(crate) fn reach(&self) -> u32 {
        self.leaps().iter().map(|leap| leap.0.unsigned_abs()).max().unwrap_or(0)
    }

    /// The question for one board, of so many ranks and files.
    pub(crate) fn on(&self, [rows, cols]: [u32; 2]) -> Result<TourQuestion> {
        let mut question = TourQuestion::new(self.piece.clone(), Board::new(rows, cols)?);
        (question.closed, question.squares) = (self.closed, self.squares);
        Ok(question)
    }

    /// The colours to visit, with the default filled in. That does not depend on the rectangle.
    pub(crate) fn toured_squares(&self) -> Squares {
        self.on([1, 1]).expect("1x1 is a board").toured_squares()
    }

    /// Moving by a multiple of this, along either axis, keeps the cells to visit.
    pub(crate) fn colour_period(&self) -> u32 {
        if self.toured_squares() == Squares::All { 1 } else { 2 }
    }

    /// The cells to visit in the rectangle with this lower left cell and size.
    pub(crate) fn cells(&self, corner: Cell, [rows, cols]: [u32; 2]) -> Vec<Cell> {
        let squares = self.toured_squares();
        let rank = |row| (0..cols).map(move |col| Cell::new(corner.row + row, corner.col + col));
        (0..rows).flat_map(rank).filter(|&cell| squares.include(cell)).collect()
    }
}
