//! The pieces that are fixed in advance: a region, or a list or drawing as for a placement.

use super::listing::{is_cell, read_listing, without_comment};
use super::region::{Regions, is_drawing};
use super::stored::{is_json, read_cell_field};
use super::text::plain;
use super::tokens::words;
use super::{Reading, require_typed_size};
use crate::kernel::board::Board;
use crate::kernel::error::{Result, ensure};

/// A few pieces need not touch row 0, so their numbers cannot tell a base: pairs count from 0.
pub fn read_fixed(text: &str, board: &Board) -> Result<Reading> {
    require_typed_size(text)?;
    let text = &*plain(text);
    let pairs_note =
        |order| Some(format!("Read the fixed pieces as {order} pairs, counted from 0."));
    if is_json(text) {
        return Ok(Reading { cells: read_cell_field(text, &["cells", "queens"])?, note: None });
    }
    let mut regions = Regions::new(board);
    if is_drawing(text) {
        return Ok(Reading { cells: regions.read(text)?, note: None });
    }
    let bare = text.lines().map(without_comment).collect::<Vec<_>>().join("\n");
    let list = bare.split_once('=').map_or(&bare[..], |(_, list)| list).trim();
    if !list.contains('\n') || words(list).all(|word| is_cell(&word)) {
        let is_numeric = !list.contains(char::is_alphabetic);
        let note = pairs_note("(row, column)").filter(|_| is_numeric);
        return Ok(Reading { cells: regions.read(list)?, note });
    }
    let is_rectangle = |(before, after): (&str, &str)| {
        words(before).last().into_iter().chain(words(after).next()).filter(is_cell).count() == 2
    };
    ensure!(
        !list.lines().filter_map(|line| line.rsplit_once(':')).any(is_rectangle),
        Input,
        "a rectangle stands among other text: keep only cells and rectangles, or put # before the rest"
    );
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
            "Pieces\nb1\nc1",
            "# a rectangle\nb1:c1\n",
            "1. b1\n2. c1",
            "....\n....\n.QQ.",
            "{\"cells\": [[0, 1], [0, 2]]}",
        ] {
            let cells = read_fixed(text, &board).map(|reading| reading.cells);
            assert_eq!(cells, Ok(vec![(0, 1).into(), (0, 2).into()]), "{text}");
        }
        assert!(read_fixed("0,1,0,2", &board).unwrap().note.is_some());
        for text in ["", "b1-d1", "b1..d1", "1 3 0\n2 0 3", "Pieces\nb1:d1"] {
            assert!(read_fixed(text, &board).is_err(), "{text}");
        }
    }
}
