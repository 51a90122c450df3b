//! Tables and automata, both as reduced decision diagrams.
//!
//! A diagram has a layer of edges for each of its terms. State 0 of the first layer is the start,
//! and every edge of the last leads to state 0, the end. A state has at most one edge for a value,
//! every edge lies on a path from the start to the end, and no two states have the same edges.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Bit, Linear, Model, Node, Term};

/// The most edges that are tried in unfolding an automaton.
const MAX_EDGES: usize = 1 << 23;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    pub from: u32,
    pub value: i64,
    pub to: u32,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Diagram {
    /// The edges of each layer, in order. A diagram that accepts nothing has none.
    pub layers: Vec<Vec<Edge>>,
}

impl Diagram {
    /// The words over `domains` that take an automaton from `start` to a state that it `accepts`.
    /// `next` gets a state, a layer and a value. `None` if there are too many states.
    pub fn unfold<S: Clone + Eq + Hash>(
        domains: &[Arc<[i64]>],
        start: S,
        next: impl Fn(&S, usize, i64) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Option<Self> {
        let (mut states, mut layers, mut tried) = (vec![start], Vec::new(), 0);
        let mut numbers = FxHashMap::default();
        for (layer, domain) in domains.iter().enumerate() {
            tried += states.len() * domain.len();
            (tried <= MAX_EDGES).then_some(())?;
            let (mut edges, mut later) = (Vec::new(), Vec::new());
            for (from, state) in (0..).zip(&states) {
                for &value in domain.iter() {
                    let Some(reached) = next(state, layer, value) else { continue };
                    let to = *numbers.entry(reached).or_insert_with_key(|reached| {
                        later.push(reached.clone());
                        later.len() as u32 - 1
                    });
                    edges.push(Edge { from, value, to });
                }
            }
            numbers.clear();
            layers.push(edges);
            states = later;
        }

        // From the end back, states with the same edges become one, and those with none go.
        let mut merged: Vec<_> = states.iter().map(|state| accepts(state).then_some(0)).collect();
        for edges in layers.iter_mut().rev() {
            let mut earlier = vec![None; edges.last().map_or(0, |edge| edge.from as usize + 1)];
            edges.retain_mut(|edge| {
                merged
                    .get(edge.to as usize)
                    .copied()
                    .flatten()
                    .inspect(|&to| edge.to = to)
                    .is_some()
            });
            let froms: Vec<_> =
                edges.iter_mut().map(|edge| std::mem::take(&mut edge.from)).collect();
            let (mut kinds, mut kept, mut rest) = (FxHashMap::default(), Vec::new(), &edges[..]);
            for same in froms.chunk_by(|a, b| a == b) {
                let (onward, count) = (&rest[..same.len()], kinds.len() as u32);
                earlier[same[0] as usize] = Some(*kinds.entry(onward).or_insert_with(|| {
                    kept.extend(onward.iter().map(|&edge| Edge { from: count, ..edge }));
                    count
                }));
                rest = &rest[same.len()..];
            }
            (*edges, merged) = (kept, earlier);
        }
        Some(Self { layers })
    }

    /// The number of states before a layer, or 1 after the last.
    pub fn width(&self, layer: usize) -> usize {
        self.layers
            .get(layer)
            .and_then(|edges| edges.last())
            .map_or(1, |edge| edge.from as usize + 1)
    }

    pub fn edge_count(&self) -> usize {
        self.layers.iter().map(Vec::len).sum()
    }

    pub fn next(&self, state: u32, layer: usize, value: i64) -> Option<u32> {
        let edges = &self.layers[layer];
        let place = edges.binary_search_by_key(&(state, value), |edge| (edge.from, edge.value));
        place.ok().map(|place| edges[place].to)
    }

    pub fn accepts(&self, word: &[i64]) -> bool {
        let step = |state, (layer, &value)| self.next(state, layer, value);
        word.iter().enumerate().try_fold(0, step).is_some()
    }
}

impl Model {
    /// "The values of these terms, of which there is at least one, take the automaton to a state
    /// that it accepts." `None` if the terms have too many values, or the automaton too many states.
    pub fn automaton<S: Clone + Eq + Hash>(
        &mut self,
        terms: Vec<Term>,
        start: S,
        next: impl Fn(&S, usize, i64) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Option<Bit> {
        let domains: Vec<_> = terms.iter().map(|&term| self.values(term)).collect::<Option<_>>()?;
        let diagram = Diagram::unfold(&domains, start, next, accepts)?;
        self.size += diagram.edge_count() as u64;
        Some(self.accepts(diagram.into(), terms))
    }

    pub fn accepts(&mut self, diagram: Arc<Diagram>, terms: Vec<Term>) -> Bit {
        match diagram.edge_count() {
            0 => Bit::FALSE,
            _ => self.add_truth(Node::Accepts(diagram, terms)),
        }
    }

    /// "The values of these terms are one of the rows."
    pub fn table(&mut self, terms: Vec<Term>, mut rows: Vec<Vec<i64>>) -> Option<Bit> {
        rows.sort_unstable();
        // A state is the run of rows that agree with the values so far.
        let narrowed = |&(start, end): &(usize, usize), column: usize, value| {
            let first = start + rows[start..end].partition_point(|row| row[column] < value);
            let last = start + rows[start..end].partition_point(|row| row[column] <= value);
            (first < last).then_some((first, last))
        };
        self.automaton(terms, (0, rows.len()), narrowed, |_| true)
    }

    /// "The sum, which has a term, is one of these values", which are in order.
    pub fn member(&mut self, sum: &Linear, values: &[i64]) -> Option<Bit> {
        // The heaviest terms come first, as a numeral is read.
        let mut terms = sum.terms.clone();
        terms.sort_by_key(|term| std::cmp::Reverse(term.1.abs()));
        let rests: Vec<_> = (1..=terms.len()).map(|at| self.range_of_terms(&terms[at..])).collect();
        let added = |total: &i64, layer: usize, value: i64| {
            let total = total + terms[layer].1 * value;
            let next = values.get(values.partition_point(|&x| x < total + rests[layer][0]))?;
            (*next <= total + rests[layer][1]).then_some(total)
        };
        self.automaton(terms.iter().map(|term| term.0).collect(), sum.constant, added, |_| true)
    }
}
