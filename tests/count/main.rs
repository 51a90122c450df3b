//! Counting and listing tours, and the move graph.

#[path = "../support/mod.rs"]
mod support;

mod brute;
mod conditions;
mod graph;
mod jelliss;
mod properties;
mod runs;
mod sequences;
