//! Plain lists of cells.

use super::tokens::{Token, token, words};
use crate::kernel::board::{Cell, quoted};
use crate::kernel::error::{Result, bail, ensure};

const FORMS: &str = "write cells like a1,h8, or pairs of row and column from 0 like \"0,0 7,7\"";

/// Reads cells such as `a1,h8`, `0,0;7,7` or `[(0, 0), (7, 7)]`. Pairs count from 0.
pub fn read_cells(text: &str) -> Result<Vec<Cell>> {
    let mut cells = Vec::new();
    let mut rest = words(text);
    while let Some(word) = rest.next() {
        cells.push(match token(word)? {
            Token::Cell(cell) => cell,
            Token::Number(row) => match rest.next().map(token).transpose()? {
                Some(Token::Number(col)) => Cell::new(row, col),
                _ => bail!(Input, "the row {row} in {} has no column: {FORMS}", quoted(text)),
            },
            Token::Word(word) => bail!(Input, "{} is not a cell: {FORMS}", quoted(word)),
        });
    }
    ensure!(!cells.is_empty(), Input, "{} names no cell: {FORMS}", quoted(text));
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_cells() {
        for text in ["a1,c2", "A1 C2", "0,0;1,2", "0,0,1,2", "[(0, 0), (1, 2)]", "a1 1,2"] {
            assert_eq!(read_cells(text), Ok(vec![Cell::new(0, 0), Cell::new(1, 2)]), "{text}");
        }
        for text in ["", "a0", "1,2,3", "1,a1", "-1,2", "corner"] {
            assert!(read_cells(text).is_err(), "{text}");
        }
    }
}
