//! Finding a tour without proof: choose two edges at every vertex, then join the cycles.
//!
//! Success is a witness for the checker. Failure says nothing.

mod cycles;
mod factor;
mod join;

pub use cycles::Cycles;
pub use factor::{Factor, Graph};
pub use join::Joiner;
