//! Which moves cross, drawn as segments between the centres of their cells.

use crate::board::{MoveGraph, segments_cross};
use crate::error::{Result, ensure};

/// Pairs of moves compared before the question is refused as too large.
const MAX_COMPARISONS: u64 = 200_000_000;
/// Crossing pairs in one question.
const MAX_CROSSINGS: usize = 10_000_000;

/// Each pair of moves that cross, as places in `graph.moves()`, in sorted order.
pub fn crossing_pairs(graph: &MoveGraph) -> Result<Vec<(usize, usize)>> {
    let segments: Vec<_> = graph.moves().map(|(u, v)| (graph.cell(u), graph.cell(v))).collect();
    // Moves are sorted by their lower rank, so only those that start by the end of one can meet it.
    let reach =
        |first: usize| segments.partition_point(|other| other.0.row <= segments[first].1.row);
    let comparisons: u64 = (0..segments.len()).map(|first| (reach(first) - first) as u64).sum();
    let mut pairs = Vec::new();
    for first in 0..segments.len() {
        ensure!(
            comparisons <= MAX_COMPARISONS && pairs.len() <= MAX_CROSSINGS,
            Input,
            "too many moves cross on this board for --uncrossed (the limit is {MAX_CROSSINGS} pairs): choose a smaller board"
        );
        let crossing = (first + 1..reach(first))
            .filter(|&second| segments_cross(segments[first], segments[second]));
        pairs.extend(crossing.map(|second| (first, second)));
    }
    Ok(pairs)
}
