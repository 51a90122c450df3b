//! Clauses, linear constraints over 0/1 variables, and the one translation from constraints to
//! clauses.

mod linear;
mod sink;
mod translate;

pub use linear::{Constraint, System};
pub use sink::{Assignment, ClauseSink, Formula, Lit, require_size};
pub use translate::add_constraint;
