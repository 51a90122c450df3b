//! Graphs whose vertices and edges depend on the solution: components, cycles and regions.

use std::sync::Arc;

use super::{Bit, Linear, Model, Node};

/// What the lowering calls a vertex. The model only keeps vertices in this order, so that a graph
/// and its image under a symmetry can be compared.
pub type Label = [i32; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GraphId(usize);

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    /// In order.
    pub labels: Vec<Label>,
    /// Whether each vertex is there.
    pub vertices: Vec<Bit>,
    /// From one vertex to another, in order. An arrow is there if its bit holds and its ends are.
    pub arrows: Vec<((usize, usize), Bit)>,
    /// For [`Node::ComponentWeight`]: each vertex's weight, from 0. All vertices are then there,
    /// and each arrow has its reverse.
    pub weights: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// At least this many components, whichever way the arrows point. A graph is *connected* if it
    /// does not have 2.
    Components(usize),
    /// A cycle of three vertices or more, whichever way the arrows point.
    Cycle,
    DirectedCycle,
}

impl Graph {
    pub(super) fn bits(&self) -> impl Iterator<Item = Bit> {
        self.vertices.iter().copied().chain(self.arrows.iter().map(|arrow| arrow.1))
    }

    fn arrows_there(&self, holds: &dyn Fn(Bit) -> bool) -> Vec<(usize, usize)> {
        let is_there = |&&((from, to), bit): &&((usize, usize), Bit)| {
            [bit, self.vertices[from], self.vertices[to]].into_iter().all(holds)
        };
        self.arrows.iter().filter(is_there).map(|arrow| arrow.0).collect()
    }

    /// The least vertex of each vertex's component, by Rem's union-find.
    fn leaders(&self, arrows: &[(usize, usize)]) -> Vec<usize> {
        let mut leaders: Vec<_> = (0..self.vertices.len()).collect();
        for &(mut from, mut to) in arrows {
            while leaders[from] != leaders[to] {
                if leaders[from] < leaders[to] {
                    (from, to) = (to, from);
                }
                let lesser = leaders[to];
                from = std::mem::replace(&mut leaders[from], lesser);
            }
        }
        (0..leaders.len()).for_each(|vertex| leaders[vertex] = leaders[leaders[vertex]]);
        leaders
    }

    pub(super) fn has(&self, property: Property, holds: &dyn Fn(Bit) -> bool) -> bool {
        let mut arrows = self.arrows_there(holds);
        let leaders = self.leaders(&arrows);
        let there = || (0..leaders.len()).filter(|&vertex| holds(self.vertices[vertex]));
        let components = there().filter(|&vertex| leaders[vertex] == vertex).count();
        match property {
            Property::Components(least) => components >= least,
            Property::Cycle => {
                let ordered = arrows.iter().map(|&(a, b)| (a.min(b), a.max(b)));
                let edges: std::collections::BTreeSet<_> = ordered.filter(|x| x.0 != x.1).collect();
                edges.len() + components > there().count()
            }
            // An arrow from a vertex that none enters is on no cycle.
            Property::DirectedCycle => loop {
                let (mut is_entered, before) = (vec![false; leaders.len()], arrows.len());
                arrows.iter().for_each(|arrow| is_entered[arrow.1] = true);
                arrows.retain(|arrow| is_entered[arrow.0]);
                if arrows.len() == before {
                    break before > 0;
                }
            },
        }
    }

    pub(super) fn component_weight(&self, vertex: usize, holds: &dyn Fn(Bit) -> bool) -> i64 {
        let (mut pending, mut met) = (vec![vertex], rustc_hash::FxHashSet::from_iter([vertex]));
        while let Some(from) = pending.pop() {
            let later = &self.arrows[self.arrows.partition_point(|arrow| arrow.0.0 < from)..];
            let leaving = later.iter().take_while(|arrow| arrow.0.0 == from);
            pending.extend(leaving.filter(|x| holds(x.1) && met.insert(x.0.1)).map(|x| x.0.1));
        }
        met.into_iter().map(|vertex| self.weights[vertex]).sum()
    }
}

impl Model {
    pub fn add_graph(&mut self, graph: Graph) -> GraphId {
        self.size += (graph.vertices.len() + graph.arrows.len()) as u64;
        *self.graph_ids.entry(Arc::new(graph)).or_insert_with_key(|graph| {
            self.graphs.push(graph.clone());
            GraphId(self.graphs.len() - 1)
        })
    }

    pub fn graph(&self, id: GraphId) -> &Arc<Graph> {
        &self.graphs[id.0]
    }

    pub fn has(&mut self, property: Property, id: GraphId) -> Bit {
        let graph = self.graph(id);
        if graph.bits().all(|bit| bit.known().is_some()) {
            return graph.has(property, &|bit| bit == Bit::TRUE).into();
        }
        self.add_truth(Node::Graph(property, id))
    }

    pub fn component_weight(&mut self, id: GraphId, vertex: usize) -> Linear {
        let weights = &self.graph(id).weights;
        let range = [weights[vertex], weights.iter().sum()];
        if range[0] == range[1] {
            return range[0].into();
        }
        self.add(Node::ComponentWeight(id, vertex as u32), Some(range), None).into()
    }
}
