//! Counting and listing tours, and the move graph.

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
