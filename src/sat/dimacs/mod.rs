//! Reading and writing DIMACS: formulas, and what solver programs say about them.

mod read;
mod reply;
mod write;

pub use read::{DimacsFile, Weighted, read};
pub use reply::{Reply, Status, assignment, read_maxsat_reply, read_reply};
pub use write::{write_clauses, write_comment, write_lines, write_weighted};
