//! Components and cycles among some cells or numbers, by plain search.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Evaluator, Value};
use crate::kernel::expression::{Outcome, fault};

/// The vertices of each vertex's region.
pub type Regions = FxHashMap<Value, Rc<[Value]>>;

pub struct Graph {
    /// Where each cell leads, within the set.
    arrows: BTreeMap<Value, BTreeSet<Value>>,
    /// A piece's moves and a list of pairs are edges, and a cycle of them has three vertices or
    /// more. Steps and functions give arrows.
    is_directed: bool,
}

impl Evaluator<'_> {
    pub(super) fn graph(&mut self, set: &Value, way: &Value) -> Outcome<Graph> {
        let vertices: BTreeSet<_> = self.items(set)?.iter().cloned().collect();
        if vertices.is_empty() {
            return self.graph_of_edges(None, &[]);
        }
        // Steps lead from cells, so between numbers any pairs are edges.
        let is_edge = |item: &Value| match (item, vertices.first()) {
            (Value::List(ends), Some(Value::Cell(_))) => {
                matches!(ends.first(), Some(Value::Cell(_)))
            }
            _ => matches!(item, Value::List(_)),
        };
        if let Value::List(edges) = way
            && edges.first().is_none_or(is_edge)
        {
            return self.graph_of_edges(Some(vertices), edges);
        }
        let mut arrows = BTreeMap::new();
        for vertex in &vertices {
            let reached = match way {
                Value::Function(place) => {
                    let list = self.defined(*place, vec![vertex.clone()])?;
                    self.items(&list)?.to_vec()
                }
                _ => {
                    let reached = self.moves(way)?.from(vertex.point()?, self.board);
                    reached.into_iter().map(Value::Cell).collect()
                }
            };
            self.spend(reached.len())?;
            let inside = reached.into_iter().filter(|to| vertices.contains(to));
            arrows.insert(vertex.clone(), inside.collect());
        }
        Ok(Graph { arrows, is_directed: matches!(way, Value::Function(_) | Value::List(_)) })
    }

    /// Without `vertices`, it has the ends of the edges.
    fn graph_of_edges(
        &mut self,
        vertices: Option<BTreeSet<Value>>,
        edges: &[Value],
    ) -> Outcome<Graph> {
        let listed = vertices.iter().flatten().map(|vertex| (vertex.clone(), BTreeSet::new()));
        let mut arrows: BTreeMap<_, _> = listed.collect();
        for edge in edges {
            let [from, to] = &self.items(edge)?[..] else { fault!("an edge has two ends") };
            if from != to
                && vertices.as_ref().is_none_or(|all| all.contains(from) && all.contains(to))
            {
                arrows.entry(from.clone()).or_default().insert(to.clone());
            }
        }
        Ok(Graph { arrows, is_directed: false })
    }

    /// How many of `some` the links join to the vertex, which is joined to itself.
    pub(super) fn region_count(
        &mut self,
        vertex: &Value,
        some: &Value,
        links: &Value,
    ) -> Outcome<usize> {
        let Value::List(edges) = links else { fault!("expected a list of edges") };
        let regions = match self.regions.get(edges) {
            Some(regions) => regions,
            None => {
                let each = self.graph_of_edges(None, edges)?.regions();
                let of_vertices =
                    each.iter().flat_map(|all| all.iter().map(|x| (x.clone(), all.clone())));
                self.regions.insert(edges, of_vertices.collect())
            }
        };
        let mut count = 0;
        for other in regions.get(vertex).map_or(std::slice::from_ref(vertex), |region| region) {
            count += usize::from(self.is_listed(other, some)?);
        }
        self.spend(count).map(|()| count)
    }
}

impl Graph {
    /// Each cell's neighbours, whichever way the arrows point.
    fn neighbours(&self) -> BTreeMap<Value, BTreeSet<Value>> {
        let mut neighbours = self.arrows.clone();
        for (from, targets) in &self.arrows {
            for to in targets {
                neighbours.entry(to.clone()).or_default().insert(from.clone());
            }
        }
        neighbours
    }

    fn regions(&self) -> Vec<Rc<[Value]>> {
        let (mut unseen, mut regions) = (self.neighbours(), Vec::new());
        while let Some((first, around)) = unseen.pop_first() {
            let (mut region, mut pending) = (vec![first], Vec::from_iter(around));
            while let Some(vertex) = pending.pop() {
                if let Some(around) = unseen.remove(&vertex) {
                    pending.extend(around);
                    region.push(vertex);
                }
            }
            regions.push(region.into());
        }
        regions
    }

    pub fn components(&self) -> usize {
        self.regions().len()
    }

    pub fn is_acyclic(&self) -> bool {
        if !self.is_directed {
            let edges = self.neighbours().values().map(BTreeSet::len).sum::<usize>() / 2;
            return edges + self.components() == self.arrows.len();
        }
        // Takes off each cell that no arrow enters, until only cycles and what they lead to are
        // left.
        let mut entering: BTreeMap<_, usize> = self.arrows.keys().map(|cell| (cell, 0)).collect();
        self.arrows.values().flatten().for_each(|to| *entering.entry(to).or_default() += 1);
        let mut free: Vec<_> =
            entering.iter().filter(|cell| *cell.1 == 0).map(|cell| *cell.0).collect();
        while let Some(cell) = free.pop() {
            for to in &self.arrows[cell] {
                let left = entering.entry(to).or_default();
                *left -= 1;
                free.extend((*left == 0).then_some(to));
            }
        }
        entering.values().all(|&left| left == 0)
    }
}
