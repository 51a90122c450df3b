//! What a tour question asks, in terms of a graph alone.

use super::Conditions;
use crate::kernel::graph::{Element, Graph, Layout, Permutations, Subset};

/// A Hamiltonian cycle or path of a graph, or a longest cycle or path.
///
/// A solution is written as a cycle of vertices. That of a path passes through the [`Self::hub`].
pub struct TourProblem<'a> {
    pub graph: &'a Graph,
    pub closed: bool,
    /// Whether vertices may be left out.
    pub longest: bool,
    /// The given ends of a path, or a vertex that a cycle must visit.
    pub named: Vec<u32>,
    /// Automorphisms of the graph, which keep its crossings too.
    pub symmetries: Permutations<'a>,
    /// The subgroup of them that must fix a solution.
    pub demanded: Subset,
    /// A central element of order two. A cycle that it fixes is either reversed by it or not. It is
    /// given only where the symmetries act as a square's do on the plane.
    pub half_turn: Option<Element>,
    /// Which of the two is demanded, if either is.
    pub reversed: Option<bool>,
    /// The pairs of edges that may not both be used, as places in `graph.edges()`, if that is
    /// asked.
    pub crossings: Option<Vec<(usize, usize)>>,
    /// Set by [`Self::under`].
    pub conditions: Conditions,
    pub layout: Layout<'a>,
}

impl TourProblem<'_> {
    /// The extra vertex that closes a path. It comes after the graph's own, and is joined to each.
    pub fn hub(&self) -> Option<u32> {
        (!self.closed).then(|| self.graph.vertex_count())
    }

    /// Whether nothing is demanded of the edges but to form a path or cycle, with or without some.
    pub fn is_plain(&self) -> bool {
        self.demanded == Subset::TRIVIAL && self.crossings.is_none() && !self.conditions.is_numbered
    }

    /// Where a symmetry takes a vertex. The hub stays.
    pub fn image(&self, symmetry: Element, vertex: u32) -> u32 {
        if Some(vertex) == self.hub() { vertex } else { self.symmetries.image(symmetry, vertex) }
    }

    /// The vertices that are a solution by themselves. These are the only solutions with no cycle.
    pub fn one_vertex_paths(&self) -> impl Iterator<Item = u32> {
        let vertices = self.graph.vertex_count();
        let allowed = !self.closed && (self.longest || vertices == 1);
        (0..if allowed { vertices } else { 0 }).filter(|&vertex| {
            let images = self.symmetries.orbit(self.demanded, vertex);
            self.admits_alone(vertex)
                && self.named.iter().copied().chain(images).all(|other| other == vertex)
        })
    }
}
