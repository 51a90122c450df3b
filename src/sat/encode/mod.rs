//! Question to clauses, and model to solution.

pub mod place;
pub mod ponder;
pub mod tight;
pub mod tour;

use crate::kernel::constraint::{Formula, Var};

/// A self-contained formula: satisfiable exactly when the answer is yes, and with the solutions as
/// its projected models, one to one.
pub struct Export {
    pub formula: Formula,
    /// The projection variables, each with what it means. Their numbers follow from the question
    /// alone, and never change within a format version.
    pub projection: Vec<(Var, String)>,
    /// Whether every other variable is defined by those, so that the plain model count is right
    /// too.
    pub keeps_count: bool,
    /// Sentences for the header.
    pub notes: Vec<String>,
}
