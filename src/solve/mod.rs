//! The drivers and their fast paths.
//!
//! Each returns an [`Outcome`], whose witness and certificate `api` hands to the checker. A claim
//! that has neither rests on the code here.

pub mod details;
pub mod graph;
mod lemmas;
mod outcome;
pub mod place;
pub mod ponder;
mod recount;
pub mod tour;
pub mod veripb;

use std::ops::ControlFlow;

pub use outcome::{Count, Finding, Obstacle, Outcome, Solution};

use crate::kernel::error::Result;

/// What a count or a list is asked for, beyond its question.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// Count also, or list only, the solutions that differ up to symmetry.
    pub distinct: bool,
    /// Break a count of open tours down by their ends.
    pub by_ends: bool,
    /// So many uniform draws, in place of a list.
    pub draws: Option<u64>,
}

/// Receives each solution of an enumeration, and says whether to go on.
pub type Visit<'a> = &'a mut dyn FnMut(Outcome) -> Result<ControlFlow<()>>;
