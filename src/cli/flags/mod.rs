//! The groups of flags that commands share. A command flattens only the groups that apply to it.

mod board;
mod conditions;
mod print;
mod question;
mod search;
mod values;

pub use board::{BoardFlags, GraphFlags, PieceOnBoard, ReadFlags, read_board};
pub use conditions::ConditionFlags;
pub use print::PrintFlags;
pub use question::QuestionFlags;
pub use search::{SearchFlags, SplitFlags};
pub use values::{duration, squares, symmetry, words, wrap};
