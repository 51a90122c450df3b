//! Graphs and their symmetries, with no notion of a board. Vertices are numbered from 0.

mod layout;
mod lists;
mod permutations;

pub use layout::{Layout, Position};
pub use lists::Lists;
pub use permutations::{Element, Group, Permutations, Subset};

/// A simple undirected graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph(Lists);

impl Graph {
    /// From each vertex's neighbours, in order and without repeats.
    pub fn new(neighbours: Lists) -> Self {
        Self(neighbours)
    }

    pub fn vertex_count(&self) -> u32 {
        self.0.key_count()
    }

    pub fn edge_count(&self) -> usize {
        self.0.values().len() / 2
    }

    pub fn neighbours(&self, vertex: u32) -> &[u32] {
        self.0.of(vertex)
    }

    pub fn joins(&self, u: u32, v: u32) -> bool {
        self.neighbours(u).binary_search(&v).is_ok()
    }

    /// Each edge once, as `(lower, higher)`, in sorted order.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32)> + Clone + '_ {
        (0..self.vertex_count())
            .flat_map(|u| self.neighbours(u).iter().filter(move |&&v| u < v).map(move |&v| (u, v)))
    }

    pub fn two_colouring(&self) -> Option<Vec<bool>> {
        self.0.two_colouring(|&neighbour| neighbour)
    }
}
