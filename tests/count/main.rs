//! Counting and listing tours, and the move graph.

#[path = "../support/mod.rs"]
mod support;

mod brute;
mod graph;
mod jelliss;
mod properties;
mod runs;
mod sequences;
