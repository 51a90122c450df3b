//! Input as people write it. An ordinary form reads the same as a clean one, and an ambiguous one
//! is refused with its cause.

mod cells;
mod drawing;
pub mod puzzle;
mod text;
mod tokens;

pub use cells::read_cells;
pub use drawing::{board_argument, read_drawing};
pub use text::{read_file, text_argument};
