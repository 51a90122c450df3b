//! Clauses, linear constraints over 0/1 variables, and the translations from constraints to
//! clauses.

mod gate;
mod linear;
mod literal;
mod sink;
mod translate;

pub use gate::Gate;
pub use linear::{Constraint, System};
pub use literal::{Lit, Var};
pub use sink::{Assignment, ClauseSink, Formula, require_size};
pub use translate::{Encoding, Signal, add_constraint, add_signals};
