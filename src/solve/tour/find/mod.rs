//! Finding a tour without proof: choose a 2-factor, then join its cycles; or eliminate vertices.
//!
//! Success is a witness for the checker. Failure says nothing.

mod cycles;
pub mod elimination;
mod two_factor;
mod join;

pub use cycles::Cycles;
pub use join::Joiner;
pub use two_factor::{Candidates, TwoFactor};
