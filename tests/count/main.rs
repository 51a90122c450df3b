//! Counting and listing tours, and the move graph.

#[path = "../support/mod.rs"]
mod support;

mod brute;
mod conditions;
mod draws;
mod graph;
mod jelliss;
mod properties;
mod recurrences;
mod rules;
mod runs;
mod sequences;
