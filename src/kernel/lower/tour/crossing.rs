//! Which moves cross, drawn as segments between the centres of their cells.
//!
//! Two segments that cross overlap along both axes, so a sweep along either one finds every pair.

use crate::kernel::board::{Cell, MoveGraph, segments_cross};
use crate::kernel::budget;
use crate::kernel::error::{Result, ensure};

/// Pairs of moves compared before the question is refused as too large.
const MAX_COMPARISONS: usize = 200_000_000;
/// Crossing pairs in one question.
const MAX_CROSSINGS: usize = 10_000_000;
/// Roughly what a pair takes, here and as a constraint.
const BYTES_PER_CROSSING: usize = 128;

/// The extent of a move along one axis.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    start: u32,
    end: u32,
    place: usize,
}

fn sorted_spans(segments: &[(Cell, Cell)], axis: fn(Cell) -> u32) -> Vec<Span> {
    let span = |(place, &(from, to))| {
        let (from, to) = (axis(from), axis(to));
        Span { start: from.min(to), end: from.max(to), place }
    };
    let mut spans: Vec<_> = segments.iter().enumerate().map(span).collect();
    spans.sort_unstable();
    spans
}

/// Each span, with the later ones that start by its end.
fn overlaps(spans: &[Span]) -> impl Iterator<Item = (&Span, &[Span])> {
    spans.iter().enumerate().map(|(at, span)| {
        (span, &spans[at + 1..spans.partition_point(|other| other.start <= span.end)])
    })
}

/// Each pair of moves that cross, as places in `graph.moves()`, in sorted order.
pub fn crossing_pairs(graph: &MoveGraph) -> Result<Vec<(usize, usize)>> {
    let segments: Vec<_> = graph.moves().map(|(u, v)| (graph.cell(u), graph.cell(v))).collect();
    let comparisons = |spans: &Vec<Span>| overlaps(spans).map(|(_, later)| later.len()).sum();
    let spans = std::cmp::min_by_key::<_, _, usize>(
        sorted_spans(&segments, |cell| cell.row),
        sorted_spans(&segments, |cell| cell.col),
        comparisons,
    );
    ensure!(
        comparisons(&spans) <= MAX_COMPARISONS,
        Input,
        Field("uncrossed"),
        "too many moves lie side by side on this board for the setting `uncrossed` (the limit is {MAX_COMPARISONS} pairs): choose a smaller board"
    );
    let mut pairs = Vec::new();
    for (span, later) in overlaps(&spans) {
        budget::require((pairs.len() * BYTES_PER_CROSSING) as u64)?;
        let places = later.iter().map(|other| other.place);
        let crossing =
            places.filter(|&other| segments_cross(segments[span.place], segments[other]));
        pairs.extend(crossing.map(|other| (span.place.min(other), span.place.max(other))));
        ensure!(
            pairs.len() <= MAX_CROSSINGS,
            Input,
            Field("uncrossed"),
            "too many moves cross on this board for the setting `uncrossed` (the limit is {MAX_CROSSINGS} pairs): choose a smaller board"
        );
    }
    pairs.sort_unstable();
    Ok(pairs)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::board::Squares;

    fn graph(piece: &str, board: &str) -> MoveGraph {
        MoveGraph::new(&piece.parse().unwrap(), &board.parse().unwrap(), Squares::All).unwrap()
    }

    #[test]
    fn either_axis_finds_every_pair() {
        for (piece, board) in [("knight", "3x9"), ("knight", "9x3"), ("king+zebra", "5x6")] {
            let graph = graph(piece, board);
            let moves: Vec<_> =
                graph.moves().map(|(u, v)| (graph.cell(u), graph.cell(v))).collect();
            let all = (0..moves.len()).flat_map(|a| (a + 1..moves.len()).map(move |b| (a, b)));
            let expected: Vec<_> =
                all.filter(|&(a, b)| segments_cross(moves[a], moves[b])).collect();
            assert_eq!(crossing_pairs(&graph).unwrap(), expected, "{piece} {board}");
        }
    }

    #[test]
    fn a_long_strip_is_accepted_in_both_orientations() {
        let [wide, tall] = ["3x6000", "6000x3"]
            .map(|board| crossing_pairs(&graph("knight", board)).unwrap().len());
        assert_eq!(wide, tall);
    }
}
