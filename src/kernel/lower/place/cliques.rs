//! Cliques that cover the edges of a graph. Each holds one piece at most, as a line of a board
//! does.

use rustc_hash::FxHashSet;

use crate::kernel::graph::Graph;

/// Each edge that no earlier clique has, in sorted order, grows into one by taking the least vertex
/// that is joined to all its members. Stored proofs depend on this order.
pub fn edge_cliques(graph: &Graph) -> Vec<Vec<u32>> {
    let (mut cliques, mut covered) = (Vec::new(), FxHashSet::default());
    for (u, v) in graph.edges() {
        if covered.contains(&(u, v)) {
            continue;
        }
        let mut clique = vec![u, v];
        let fewer =
            std::cmp::min_by_key(graph.neighbours(u), graph.neighbours(v), |list| list.len());
        for &candidate in fewer {
            if clique.iter().all(|&member| graph.joins(member, candidate)) {
                clique.push(candidate);
            }
        }
        clique.sort_unstable();
        for (place, &first) in clique.iter().enumerate() {
            covered.extend(clique[place + 1..].iter().map(|&second| (first, second)));
        }
        cliques.push(clique);
    }
    cliques
}
