//! All that must be trusted: what a question means, and the checker of its answers.
//!
//! Nothing here imports from outside this folder, and nothing here searches.

// In layers: a module imports only those above it.
pub mod decimal;
pub mod error;
pub mod budget;
pub mod graph;
pub mod limits;

pub mod board;
pub mod constraint;
pub mod model;
pub mod encode;
pub mod expression;
pub mod evaluate;
pub mod question;
pub mod lower;
pub mod proof;
pub mod check;
pub mod theorem;
