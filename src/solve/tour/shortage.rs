//! The shortage of moves that is easiest to read.
//!
//! All the cells that are short in some largest fractional 2-factor form one set, which depends on
//! the graph alone, and so has its symmetries. Its exceptions, the moves from an A to no B, are
//! then thinned out by two changes that keep both the shortage and the symmetry.

use super::blocks::DoubleCover;
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::error::Result;
use crate::kernel::graph::Graph;
use crate::kernel::lower::tour::TourModel;
use crate::kernel::proof::Step;
use crate::run::Run;

/// A larger graph gets no figure, so its proof is left as it is.
const MOST_VERTICES: u32 = 10_000;
/// A reader checks a quarter of a symmetric figure, so it may have so many times the exceptions.
const SYMMETRY_WORTH: usize = 4;

/// Weights on degree constraints: 1 for an A, and -1 for a B.
type Letters = Vec<(u32, i64)>;

fn exceptions(graph: &Graph, weights: &[i64]) -> usize {
    graph.edges().filter(|&(u, v)| weights[u as usize] + weights[v as usize] > 0).count()
}

/// The same shortage or a greater one, and the number of its exceptions.
fn thinned(model: &TourModel, letters: Letters) -> (Letters, usize) {
    let (graph, mut weights) = (model.graph, vec![0; model.vertex_count() as usize]);
    letters.into_iter().for_each(|(vertex, weight)| weights[vertex as usize] = weight);
    // An unmarked cell with two exceptions takes no more as a B, and an A with two needs no more.
    for (from, to) in [(0, -1), (1, 0)] {
        let is_exception = |other: &&u32| from + weights[**other as usize] > 0;
        let has_two = |vertex| graph.neighbours(vertex).iter().filter(is_exception).count() >= 2;
        let changed: Vec<u32> = (0..graph.vertex_count())
            .filter(|&vertex| weights[vertex as usize] == from && has_two(vertex))
            .collect();
        changed.into_iter().for_each(|vertex| weights[vertex as usize] = to);
    }
    let exceptions = exceptions(graph, &weights);
    ((0..).zip(weights).filter(|letter| letter.1 != 0).collect(), exceptions)
}

/// The symmetric shortage, if there is any. The trail must have fixed nothing.
pub fn plainest_shortage(model: &TourModel, trail: &Trail, run: &Run) -> Result<Option<Letters>> {
    let (letters, _) = thinned(model, DoubleCover::new(model, trail).whole_shortage(run)?);
    Ok(trail.refute(&letters).map(|_| letters))
}

/// A proof that is one shortage, made plainer if it can be. The trail must have fixed nothing.
pub fn plainer_proof(
    model: &TourModel,
    trail: &mut Trail,
    steps: Vec<Step>,
    run: &Run,
) -> Result<Vec<Step>> {
    let [Step::Refute { weights }] = &steps[..] else { return Ok(steps) };
    let letters: Letters = weights
        .iter()
        .flat_map(|(weight, vertices)| vertices.iter().map(|&vertex| (vertex, *weight)))
        .collect();
    let vertices = model.graph.vertex_count();
    let is_letter =
        |&(number, weight): &(u32, i64)| number < model.vertex_count() && weight.abs() == 1;
    // One cell, or the two colours, are as plain as can be.
    let is_partial = (2..vertices as usize).contains(&letters.len());
    if vertices > MOST_VERTICES || !is_partial || !letters.iter().all(is_letter) {
        return Ok(steps);
    }

    let (own, own_exceptions) = thinned(model, letters);
    let (whole, exceptions) = thinned(model, DoubleCover::new(model, trail).whole_shortage(run)?);
    let order =
        if exceptions <= SYMMETRY_WORTH * own_exceptions { [whole, own] } else { [own, whole] };
    let contradiction = order.iter().find_map(|letters| trail.refute(letters));
    Ok(contradiction.and_then(|contradiction| trail.close(contradiction)).unwrap_or(steps))
}
