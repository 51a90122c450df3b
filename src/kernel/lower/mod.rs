//! Each question as a system of linear constraints, whose solutions include all of the question's.
//!
//! This is the statement that a proof refutes, so the checker rebuilds it from the question, and
//! the numbering of its variables and constraints is part of the proof format.

pub mod expression;
pub mod place;
pub mod ponder;
pub mod tour;
