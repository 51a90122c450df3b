//! An elimination order of small width, by the minimum-degree heuristic.
//!
//! Eliminating a vertex joins its neighbours to each other. Any order gives the right tables, but
//! they grow exponentially with the neighbours that a vertex has at its turn.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// The vertices that can be eliminated with at most `width` neighbours each. Of those with the
/// fewest, the one that adds the fewest edges goes first.
pub fn elimination_order(vertices: usize, edges: &[(u32, u32)], width: usize) -> Vec<u32> {
    let mut neighbours = vec![BTreeSet::new(); vertices];
    for &(u, v) in edges {
        neighbours[u as usize].insert(v);
        neighbours[v as usize].insert(u);
    }
    let cost = |neighbours: &[BTreeSet<u32>], vertex: u32| {
        let around = &neighbours[vertex as usize];
        let strangers =
            |&u: &u32| around.range(..u).filter(|v| !neighbours[u as usize].contains(v)).count();
        (around.len() <= width).then(|| (around.len(), around.iter().map(strangers).sum::<usize>()))
    };

    let mut costs: Vec<_> = (0..vertices as u32).map(|vertex| cost(&neighbours, vertex)).collect();
    let mut queue: BinaryHeap<_> =
        costs.iter().zip(0u32..).filter_map(|(&cost, v)| Some(Reverse((cost?, v)))).collect();
    let mut order = Vec::new();
    while let Some(Reverse((queued, vertex))) = queue.pop() {
        if costs[vertex as usize].take_if(|cost| *cost == queued).is_none() {
            continue;
        }
        order.push(vertex);
        let around = std::mem::take(&mut neighbours[vertex as usize]);
        for &u in &around {
            neighbours[u as usize].remove(&vertex);
            neighbours[u as usize].extend(around.iter().filter(|&&v| v != u));
        }
        for &u in &around {
            costs[u as usize] = cost(&neighbours, u);
            queue.extend(costs[u as usize].map(|cost| Reverse((cost, u))));
        }
    }
    order
}
