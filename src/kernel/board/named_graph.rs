//! A graph that a user gave, with the names of its vertices.
//!
//! The vertices are numbered in the order of their names, numbers first. So the order of a file's
//! lines changes neither the question nor its proofs.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Cell, quoted};
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::graph::{Graph, Lists};
use crate::kernel::limits::{MAX_EDGES, MAX_NAME_BYTES, MAX_VERTICES};

/// A simple undirected graph whose vertices are cells.
#[derive(Debug, PartialEq, Eq)]
pub struct NamedGraph {
    /// Sorted.
    vertices: Vec<Cell>,
    numbers: FxHashMap<Cell, u32>,
    graph: Graph,
}

/// What a stored question holds of its graph.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredGraph {
    pub vertices: Vec<Cell>,
    pub edges: Vec<(Cell, Cell)>,
}

/// Refuses a graph past the limits.
pub fn require_graph_size(vertices: u64, edges: u64) -> Result<()> {
    ensure!(
        vertices <= MAX_VERTICES && edges <= MAX_EDGES,
        Input,
        "the graph is past the limit of {MAX_VERTICES} vertices and {MAX_EDGES} edges"
    );
    Ok(())
}

fn require_name(vertex: Cell) -> Result<()> {
    ensure!(vertex.is_vertex(), Input, "a vertex is named by a number or a word, unlike {vertex}");
    let Some(name) = vertex.word() else { return Ok(()) };
    ensure!(
        (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.contains(char::is_control),
        Input,
        "{} cannot name a vertex: a name has 1 to {MAX_NAME_BYTES} bytes, and no control character",
        quoted(name)
    );
    Ok(())
}

impl NamedGraph {
    /// A vertex or an edge may be given more than once.
    pub fn new(mut vertices: Vec<Cell>, edges: &[(Cell, Cell)]) -> Result<Self> {
        vertices.sort_unstable();
        vertices.dedup();
        ensure!(!vertices.is_empty(), Input, "the graph has no vertex");
        require_graph_size(vertices.len() as u64, edges.len() as u64)?;
        vertices.iter().copied().try_for_each(require_name)?;

        let numbers: FxHashMap<Cell, u32> = vertices.iter().copied().zip(0..).collect();
        let number = |vertex: Cell| {
            let unknown =
                || format!("an edge ends at {}, which is no vertex", quoted(&vertex.to_string()));
            numbers.get(&vertex).copied().ok_or_else(|| Error::input(unknown()))
        };
        let mut arcs = Vec::with_capacity(2 * edges.len());
        for &(from, to) in edges {
            let (u, v) = (number(from)?, number(to)?);
            ensure!(u != v, Input, "an edge joins {from} to itself: leave loops out");
            arcs.extend([(u, v), (v, u)]);
        }
        arcs.sort_unstable();
        arcs.dedup();
        let graph = Graph::new(Lists::new(vertices.len(), arcs.iter().copied()));
        Ok(Self { vertices, numbers, graph })
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn vertices(&self) -> &[Cell] {
        &self.vertices
    }

    pub fn number(&self, vertex: Cell) -> Option<u32> {
        self.numbers.get(&vertex).copied()
    }

    pub fn neighbours(&self, vertex: Cell) -> impl Iterator<Item = Cell> + use<'_> {
        let numbers = self.number(vertex).map_or(&[][..], |number| self.graph.neighbours(number));
        numbers.iter().map(|&other| self.vertices[other as usize])
    }

    pub fn joins(&self, from: Cell, to: Cell) -> bool {
        self.number(from).zip(self.number(to)).is_some_and(|(u, v)| self.graph.joins(u, v))
    }

    pub(super) fn stored(&self) -> StoredGraph {
        let ends = |(u, v): (u32, u32)| (self.vertices[u as usize], self.vertices[v as usize]);
        StoredGraph {
            vertices: self.vertices.clone(),
            edges: self.graph.edges().map(ends).collect(),
        }
    }
}

impl Hash for NamedGraph {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.vertices, self.graph.edge_count()).hash(state);
    }
}
