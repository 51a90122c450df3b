//! Any tour question as circuits in multigraphs, with its symmetry divided out.
//!
//! `cases` splits the solutions that a `group` fixes, `fold` turns each case into a `network`, and
//! a `route` is a solution back on the board of the `subject`.

pub mod cases;
pub mod fold;
pub mod group;
pub mod network;
pub mod route;
pub mod subject;
