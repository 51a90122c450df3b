//! One square, and its two spellings.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::quoted;
use crate::kernel::error::{Error, Result};

/// A square. `a1` is row 0, column 0: it is dark, and drawn at the bottom left.
///
/// ```
/// use boardsat::Cell;
/// assert_eq!("c2".parse::<Cell>()?, Cell::new(1, 2));
/// assert_eq!("1,2".parse::<Cell>()?.to_string(), "c2");
/// # Ok::<(), boardsat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(u32, u32)", into = "(u32, u32)")]
#[non_exhaustive]
pub struct Cell {
    /// The rank, from 0.
    pub row: u32,
    /// The file, from 0.
    pub col: u32,
}

impl Cell {
    /// The cell at a row and a column, both from 0.
    pub const fn new(row: u32, col: u32) -> Self {
        Self { row, col }
    }

    /// Whether the cell has the colour of a1.
    pub const fn is_dark(self) -> bool {
        (self.row ^ self.col) & 1 == 0
    }
}

impl From<(u32, u32)> for Cell {
    fn from((row, col): (u32, u32)) -> Self {
        Self::new(row, col)
    }
}

impl From<Cell> for (u32, u32) {
    fn from(cell: Cell) -> Self {
        (cell.row, cell.col)
    }
}

/// The letters of a file: a to z, then aa, ab, and so on.
pub fn file_name(col: u32) -> String {
    let mut letters = Vec::new();
    let mut rest = u64::from(col) + 1;
    while rest > 0 {
        letters.push(char::from(b'a' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    letters.iter().rev().collect()
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", file_name(self.col), u64::from(self.row) + 1)
    }
}

fn parse_algebraic(text: &str) -> Option<Cell> {
    let (letters, digits) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    let file = letters.bytes().try_fold(0u32, |file, letter| {
        let value = u32::from(letter.to_ascii_lowercase() - b'a') + 1;
        file.checked_mul(26)?.checked_add(value)
    })?;
    let rank: u32 = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    Some(Cell::new(rank.checked_sub(1)?, file.checked_sub(1)?))
}

fn parse_pair(text: &str) -> Option<Cell> {
    let (row, col) = text.trim_matches(['(', ')', '[', ']', '{', '}']).split_once(',')?;
    Some(Cell::new(row.trim().parse().ok()?, col.trim().parse().ok()?))
}

impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        parse_algebraic(text).or_else(|| parse_pair(text)).ok_or_else(|| {
            Error::Input(format!(
                "{} is not a cell: write a file and a rank from 1, like c2, or row,col from 0, like 1,2",
                quoted(text)
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_spellings_agree() {
        for (text, row, col) in [("a1", 0, 0), ("C2", 1, 2), ("aa10", 9, 26), ("(3, 4)", 3, 4)] {
            assert_eq!(text.parse(), Ok(Cell::new(row, col)));
        }
        for col in [0, 25, 26, 701, 702, 99_999] {
            assert_eq!(Cell::new(7, col).to_string().parse(), Ok(Cell::new(7, col)));
        }
    }

    #[test]
    fn malformed_cells_are_refused() {
        for text in ["", "a", "1", "a0", "a+1", "-1,2", "é1", "zzzzzzzzzz1", "1,2,3"] {
            assert!(text.parse::<Cell>().is_err(), "{text}");
        }
    }
}
