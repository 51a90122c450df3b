//! Input as people write it. An ordinary form reads the same as a clean one, and an ambiguous one
//! is refused with its cause.

mod cells;
mod drawing;
mod fields;
mod fixed;
mod keywords;
mod listing;
mod marked_board;
mod numbered_board;
mod places;
pub mod puzzle;
mod queens;
mod region;
mod stored;
mod text;
mod tokens;
mod tour;

pub use drawing::{board_argument, read_drawing};
pub use fixed::read_fixed;
pub use places::{read_places, read_steps};
pub use queens::read_queens;
pub use region::Regions;
pub use stored::{Stored, is_json, is_stored, read_stored};
pub use text::{read_file, text_argument};
pub use tour::read_tour;

use crate::kernel::board::Cell;
use crate::kernel::error::{Result, ensure};

/// Bytes in a typed placement or tour: enough for a tour of 1000x1000.
const MAX_TYPED_BYTES: usize = 16 << 20;
/// Its lines and fields, each of which takes far more memory than its one byte.
const MAX_SEPARATORS: usize = 4_000_000;

/// Cells that were read, and what had to be assumed to read them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub cells: Vec<Cell>,
    /// A sentence for the user, such as whether numbers were taken to count from 0 or from 1.
    pub note: Option<String>,
}

fn require_typed_size(text: &str) -> Result<()> {
    ensure!(
        text.len() <= MAX_TYPED_BYTES,
        Input,
        "the text has {} bytes, and the limit for what is typed is {} MiB: check that it is the right file, or give it as a JSON answer",
        text.len(),
        MAX_TYPED_BYTES >> 20
    );
    ensure!(
        text.bytes().filter(|byte| b"\n\t,;|&]".contains(byte)).count() <= MAX_SEPARATORS,
        Input,
        "the text is past the limit of {MAX_SEPARATORS} lines and fields: check that it is the right file"
    );
    Ok(())
}

#[cfg(test)]
mod tests;
