//! A tour as people publish it: a list of moves, or a numbered board.

use super::listing::read_listing;
use super::numbered_board::read_numbered_board;
use super::stored::{TOUR_KEYS, is_json, read_cell_field};
use super::text::plain;
use super::{Reading, require_typed_size};
use crate::kernel::board::{Board, Cell};
use crate::kernel::error::{Result, ensure};

/// A path as it was typed. Nothing about its moves has been checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypedTour {
    pub reading: Reading,
    /// The number that the text gives to the first cell.
    pub first_number: u32,
    /// The size of the board, if the text draws one.
    pub drawn: Option<Board>,
}

/// Reads a tour. The board, where it is known, settles whether pairs count from 0 or from 1.
pub fn read_tour(text: &str, board: Option<&Board>) -> Result<TypedTour> {
    require_typed_size(text)?;
    let text = &*plain(text);
    let listed =
        |cells, note| TypedTour { reading: Reading { cells, note }, first_number: 1, drawn: None };
    if is_json(text) {
        return Ok(listed(read_cell_field(text, &TOUR_KEYS)?, None));
    }
    let listing = read_listing(text, "move");
    let is_list =
        listing.as_ref().is_ok_and(|listing| !listing.cells.is_empty() || listing.is_paired);
    if !is_list && let Some(numbered) = read_numbered_board(text)? {
        let (first_number, cells) = numbered.path()?;
        if let Some(board) = board {
            let drawn = &numbered.board;
            let is_turned = (drawn.rows(), drawn.cols()) == (board.cols(), board.rows());
            ensure!(
                !is_turned || board.rows() == board.cols(),
                Input,
                "the numbered board has {} ranks and {} files: the setting `board` should be {drawn}, not {board}",
                drawn.rows(),
                drawn.cols()
            );
        }
        let note = format!(
            "Read a numbered {} board, counted from {first_number}, with a1 at the bottom left.",
            numbered.board
        );
        return Ok(TypedTour {
            first_number,
            drawn: Some(numbered.board),
            ..listed(cells, Some(note))
        });
    }
    let listing = listing?;
    if !listing.cells.is_empty() {
        return Ok(listed(listing.cells, listing.note));
    }
    let pairs = listing.pairs()?;
    let has_zero = pairs.iter().any(|cell| cell.row == 0 || cell.col == 0);
    let fits_from_zero = board.is_some_and(|board| {
        pairs.iter().all(|cell| cell.row < board.rows() && cell.col < board.cols())
    });
    let base = u32::from(!has_zero && !fits_from_zero);
    let cells = pairs.iter().map(|cell| Cell::new(cell.row - base, cell.col - base)).collect();
    Ok(listed(
        cells,
        Some(format!("Read the moves as {} pairs, counted from {base}.", listing.order())),
    ))
}
