//! Counting and listing tours, and the move graph.

#[path = "../support/mod.rs"]
mod support;

mod brute;
mod properties;
