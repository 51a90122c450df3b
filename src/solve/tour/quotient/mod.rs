//! Any tour problem as circuits in multigraphs, with its symmetry divided out.
//!
//! `cases` splits the solutions that a subgroup fixes, `fold` turns each case into a `network`, and
//! a `route` is a solution back in the graph of the `subject`.
//!
//! The cases are complete for symmetries that act as a square's do on points of the plane: each has
//! order 1, 2 or 4, and at most one besides the identity fixes any two vertices. They are complete
//! for any one symmetry of order two as well. `TourProblem::can_fold` says which groups those are.

pub mod cases;
pub mod fold;
pub mod network;
pub mod route;
pub mod subject;
