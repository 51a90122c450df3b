//! The solutions of some [`Sums`], as a reduced decision diagram.
//!
//! Its paths from the root to the end are the solutions, one to one, and each edge has its step's
//! effect. It is unfolded from the first step on, and then reduced from the last step back. That
//! drops the nodes from which no path ends, and finds the best score that can follow each other.

use rustc_hash::FxHashMap;

use super::sums::{Effect, State, Sums};
use crate::algo::frontier::numbering::Numbering;

/// A node of the next layer in the low bits, and one of the layer's effects in the high.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Edge(u32);

const NODE_BITS: u32 = 23;
const NO_EDGE: Edge = Edge(u32::MAX);
const MOST_EFFECTS: usize = (1 << (32 - NODE_BITS)) - 1;
/// No layer may be wider, so the next one has room too.
const MOST_NODES: usize = 1 << (NODE_BITS - 1);
const NODES_AT_ONCE: usize = 1 << 10;
const WORK_PER_NODE: u64 = 60;

impl Edge {
    fn new(node: u32, effect: usize) -> Self {
        Self(node | (effect as u32) << NODE_BITS)
    }

    fn parts(self) -> Option<(usize, usize)> {
        let (node, effect) = (self.0 & ((1 << NODE_BITS) - 1), self.0 >> NODE_BITS);
        (self != NO_EDGE).then_some((node as usize, effect as usize))
    }
}

#[derive(Default)]
struct Layer {
    /// For each node, and each value of the input.
    edges: Vec<[Edge; 2]>,
    effects: Vec<Effect>,
    /// For each node: the most that the rest of a path can score.
    best: Vec<i64>,
}

#[derive(Default)]
pub struct Diagram {
    /// With one more after the last step, for the end.
    layers: Vec<Layer>,
    base: i64,
}

impl Diagram {
    pub fn steps(&self) -> usize {
        self.layers.len() - 1
    }

    /// The best score of a path, if there is one.
    pub fn best(&self) -> Option<i64> {
        self.layers[0].best.first().map(|best| self.base + best)
    }

    /// Where a value leads. The effect's score is what that takes from the best that can be had.
    #[inline]
    pub fn follow(&self, step: usize, node: u32, value: bool) -> Option<(u32, Effect)> {
        let (layer, node) = (&self.layers[step], node as usize);
        let (to, effect) = layer.edges[node][usize::from(value)].parts()?;
        let Effect { score, signals } = layer.effects[effect];
        let score = score + self.layers[step + 1].best[to] - layer.best[node];
        Some((to as u32, Effect { score, signals }))
    }
}

pub struct Builder {
    sums: Sums,
    /// The layers so far. Those from `reduced` on are final.
    diagram: Diagram,
    states: Vec<State>,
    next: Numbering<State, ()>,
    reduced: usize,
    /// What has become of each node of the layer that was last reduced.
    fates: Vec<Option<u32>>,
    pub nodes: u64,
}

impl Builder {
    pub fn new(sums: Sums) -> Self {
        let diagram = Diagram { layers: vec![Layer::default()], base: sums.base };
        let states = if sums.is_broken { Vec::new() } else { vec![State::default()] };
        let (next, reduced) = (Numbering::default(), sums.steps() + 1);
        Self { sums, diagram, states, next, reduced, fates: Vec::new(), nodes: 0 }
    }

    pub fn width(&self) -> usize {
        self.states.len()
    }

    /// Roughly what it holds, or soon will.
    pub fn bytes(&self) -> u64 {
        12 * self.nodes + 6 * (self.width() * size_of::<State>()) as u64
    }

    /// The diagram, once it is whole.
    pub fn take(&mut self) -> Option<Diagram> {
        (self.reduced == 0).then(|| std::mem::take(&mut self.diagram))
    }

    /// Does a little more, and says how much work that was. `None` if the diagram is too large.
    pub fn advance(&mut self) -> Option<u64> {
        let step = self.diagram.steps();
        if step == self.sums.steps() {
            return Some(self.reduce());
        }
        let Layer { edges, effects, .. } = &mut self.diagram.layers[step];
        let batch = &self.states[edges.len()..self.states.len().min(edges.len() + NODES_AT_ONCE)];
        edges.reserve_exact(self.states.len() - edges.len());
        for state in batch {
            edges.push([false, true].map(|value| {
                let Some((to, effect)) = self.sums.apply(step, state, value) else {
                    return NO_EDGE;
                };
                let place =
                    effects.iter().position(|&other| other == effect).unwrap_or_else(|| {
                        effects.push(effect);
                        effects.len() - 1
                    });
                Edge::new(self.next.number(to, || ()) as u32, place)
            }));
        }
        self.nodes += batch.len() as u64;
        let work = (1 + batch.len() as u64) * (WORK_PER_NODE + self.sums.work(step));
        (effects.len() <= MOST_EFFECTS && self.next.entries.len() <= MOST_NODES).then_some(())?;
        if edges.len() == self.states.len() {
            self.states = self.next.entries.iter().map(|entry| entry.0).collect();
            self.next.clear();
            self.diagram.layers.push(Layer::default());
        }
        Some(work)
    }

    /// Reduces the last layer that is not yet final.
    fn reduce(&mut self) -> u64 {
        self.reduced -= 1;
        let [layer, later @ ..] = &mut self.diagram.layers[self.reduced..] else { return 0 };
        let Some(later) = later.first() else {
            // Every sum has ended, so there is one state if there is any.
            layer.best = vec![0; std::mem::take(&mut self.states).len()];
            (self.fates, self.next) = (vec![Some(0)], Numbering::default());
            return 0;
        };
        let (old, mut numbers) = (std::mem::take(&mut layer.edges), FxHashMap::default());
        let onward = |edge: Edge| {
            let (node, effect) = edge.parts()?;
            Some(Edge::new(self.fates[node]?, effect))
        };
        let fate = |edges: &[Edge; 2]| {
            let edges = edges.map(|edge| onward(edge).unwrap_or(NO_EDGE));
            let ways = edges.into_iter().filter_map(Edge::parts);
            let best =
                ways.map(|(to, effect)| later.best[to] + layer.effects[effect].score).max()?;
            Some(*numbers.entry(edges).or_insert_with(|| {
                layer.edges.push(edges);
                layer.best.push(best);
                layer.edges.len() as u32 - 1
            }))
        };
        self.fates = old.iter().map(fate).collect();
        (1 + old.len() as u64) * WORK_PER_NODE / 2
    }
}
