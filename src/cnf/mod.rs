//! Clauses, linear rows over 0/1 variables, and the one translation from rows to clauses.

pub mod dimacs;
mod linear;
mod sink;
mod translate;

pub use linear::{Row, System};
pub use sink::{Assignment, ClauseSink, Formula, Lit, require_size};
pub use translate::add_row;
