//! The two questions of IBM's Ponder This for February 2023.
//!
//! Queens that do not attack each other stand one on each rank. An empty square that exactly two of
//! them attack is safe. The kings stand on safe squares, and may not touch.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::kernel::board::{Board, Cell};
use crate::kernel::error::{Result, bail, ensure};

/// The longest side of a board of queens.
const MAX_SIZE: usize = 1000;

/// Non-attacking queens whose safe squares hold the kings in exactly `ways` ways.
///
/// ```
/// use boardsat::{Options, PonderQuestion, solve};
/// let answer = solve(&PonderQuestion::new(14, 41u32).into(), &Options::default())?;
/// assert_eq!(answer.ponder.ways, Some(41u32.into()));
/// # Ok::<(), boardsat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PonderQuestion {
    /// The side of the board, and the number of queens.
    pub size: u32,
    /// The number of kings.
    pub kings: u32,
    /// The number of ways wanted, or `None` for the spectrum of all of them.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "crate::kernel::decimal::optional"
    )]
    pub ways: Option<BigUint>,
}

/// In how many ways do the safe squares of these queens hold the kings?
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KingsQuestion {
    /// One queen for each rank of a square board.
    pub queens: Vec<Cell>,
    /// The number of kings.
    pub kings: u32,
}

fn square(size: usize) -> Result<Board> {
    ensure!(
        (1..=MAX_SIZE).contains(&size),
        Input,
        "the board's side, and so the number of queens, must be from 1 to {MAX_SIZE}, not {size}"
    );
    Board::new(size as u32, size as u32)
}

impl PonderQuestion {
    /// As many kings as queens, in so many ways.
    pub fn new(size: u32, ways: impl Into<BigUint>) -> Self {
        Self { size, kings: size, ways: Some(ways.into()) }
    }

    /// How many placements have each number of ways, for as many kings as queens.
    pub fn spectrum(size: u32) -> Self {
        Self { size, kings: size, ways: None }
    }

    pub(crate) fn board(&self) -> Result<Board> {
        square(self.size as usize)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.board().map(drop)
    }
}

impl KingsQuestion {
    /// As many kings as queens.
    pub fn new(queens: impl IntoIterator<Item = Cell>) -> Self {
        let mut queens: Vec<Cell> = queens.into_iter().collect();
        queens.sort_unstable();
        Self { kings: queens.len() as u32, queens }
    }

    pub(crate) fn board(&self) -> Result<Board> {
        square(self.queens.len())
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let board = self.board()?;
        let name = |cell: Cell| format!("{cell} ({}, {})", cell.row, cell.col);
        let mut lines = FxHashMap::default();
        for &queen in &self.queens {
            ensure!(
                board.contains(queen),
                Input,
                "the queen on {} is off the {board} board: give as many queens as the board has ranks",
                name(queen)
            );
            let (row, col) = (i64::from(queen.row), i64::from(queen.col));
            for line in
                [("rank", row), ("file", col), ("diagonal", row - col), ("antidiagonal", row + col)]
            {
                if let Some(other) = lines.insert(line, queen) {
                    bail!(
                        Input,
                        "the queens on {} and {} attack each other along their {}: move one of them",
                        name(other),
                        name(queen),
                        line.0.trim_start_matches("anti")
                    );
                }
            }
        }
        Ok(())
    }
}
