//! Finding a tour without proof: choose two edges at every vertex, then join the cycles.
//!
//! Success is a witness for the checker. Failure says nothing.

mod cycles;
mod two_factor;
mod join;

pub use cycles::Cycles;
pub use join::Joiner;
pub use two_factor::{Graph, TwoFactor};
