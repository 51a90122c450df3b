//! Input as people write it. An ordinary form reads the same as a clean one, and an ambiguous one
//! is refused with its cause.

mod conditions;
mod keywords;
mod places;
pub mod puzzle;
mod region;
mod solution;
mod stored;
mod text;
mod typed;

pub use conditions::{read_clues, read_moves};
pub use solution::read_solution;
pub use stored::{Stored, is_json, is_stored, read_stored};
pub use text::{board_argument, decode, plain, read_file, text_argument};
pub use typed::{Form, ReadAs, Reading, read_claim, read_fixed, read_holes, read_queens};
use typed::{read_drawing, require_typed_size};
