//! The pieces that are fixed in advance: a region, or a list or drawing as for a placement.

use super::listing::read_listing;
use super::region::{Regions, is_drawing};
use super::stored::{is_json, read_cell_field};
use super::text::plain;
use super::{Reading, require_typed_size};
use crate::board::Board;
use crate::error::Result;

/// A few pieces need not touch row 0, so their numbers cannot tell a base: pairs count from 0.
pub fn read_fixed(text: &str, board: &Board) -> Result<Reading> {
    require_typed_size(text)?;
    let text = &*plain(text);
    let pairs_note =
        |order| Some(format!("Read the fixed pieces as {order} pairs, counted from 0."));
    if is_json(text) {
        return Ok(Reading { cells: read_cell_field(text, &["cells", "queens"])?, note: None });
    }
    let is_one_term = !text.trim().contains(['\n', '=', '#']) && !text.contains(": ");
    if is_one_term || is_drawing(text) {
        let cells = Regions::new(board).read(text)?;
        let is_numeric = !is_drawing(text) && !text.contains(char::is_alphabetic);
        return Ok(Reading { cells, note: pairs_note("(row, column)").filter(|_| is_numeric) });
    }
    let listing = read_listing(text, "fixed")?;
    Ok(match listing.cells.is_empty() {
        true => Reading { cells: listing.pairs()?, note: pairs_note(listing.order()) },
        false => Reading { cells: listing.cells, note: listing.note },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_fixes_the_same_pieces() {
        let board = Board::new(3, 4).unwrap();
        for text in [
            "b1,c1",
            "b1:c1",
            "0,1 0,2",
            "col;row\n1;0\n2;0\n",
            "# two of them\nb1\nc1",
            "queens = b1, c1",
            "1. b1\n2. c1",
            "....\n....\n.QQ.",
            "{\"cells\": [[0, 1], [0, 2]]}",
        ] {
            let cells = read_fixed(text, &board).map(|reading| reading.cells);
            assert_eq!(cells, Ok(vec![(0, 1).into(), (0, 2).into()]), "{text}");
        }
        assert!(read_fixed("0,1,0,2", &board).unwrap().note.is_some());
        for text in ["", "b1-d1", "b1..d1", "1 3 0\n2 0 3", "b1:c1\nc3"] {
            assert!(read_fixed(text, &board).is_err(), "{text}");
        }
    }
}
