//! Reading and writing DIMACS: formulas, and what solver programs say about them.

mod read;
mod reply;
mod write;

pub use read::{DimacsFile, read};
pub use reply::{Reply, Status, assignment, read_reply};
pub use write::{write_clauses, write_comment, write_lines, write_weighted};
