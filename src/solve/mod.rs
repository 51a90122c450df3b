//! The drivers and their fast paths. Nothing here is trusted: `engine` has it all checked.

pub mod graph;
pub mod place;
pub mod ponder;
pub mod tour;

use std::ops::ControlFlow;

use crate::answer::Answer;
use crate::kernel::error::Result;

/// Receives each solution of an enumeration, and says whether to go on.
pub type Visit<'a> = &'a mut dyn FnMut(Answer) -> Result<ControlFlow<()>>;
