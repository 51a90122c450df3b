//! The total weight of each vertex's component, by its bounds.
//!
//! A component holds all that the true edges join, and at most all that the edges which are not
//! false do. Vertices that are joined have one total. An edge is false if it would make a component
//! too heavy, and true if it is the only way out of one that is too light. Only the components that
//! a change touches are looked at, until every edge has a value.

use super::{Cost, Inference, Literal, Propagator, State, View, Watched};
use crate::algo::learning::state::{Cause, Reason};

pub struct Regions {
    weights: Vec<i64>,
    /// Each vertex's edges, with their other ends.
    edges: Vec<Vec<(usize, Literal)>>,
    /// The totals that the model asks about.
    pub totals: Vec<Option<View>>,
    /// The latest walk that met each vertex, and the latest round that looked at its component.
    met: Vec<u64>,
    done: Vec<u64>,
    clock: u64,
    has_run: bool,
}

/// Some vertices, their weight, and the true edges that join them.
#[derive(Default)]
struct Part {
    vertices: Vec<usize>,
    weight: i64,
    joints: Vec<Cause>,
}

impl Regions {
    pub fn new(weights: Vec<i64>, listed: &[(usize, usize, Literal)]) -> Self {
        let (count, mut edges) = (weights.len(), vec![Vec::new(); weights.len()]);
        for &(a, b, literal) in listed {
            edges[a].push((b, literal));
            edges[b].push((a, literal));
        }
        let (totals, met, done) = (vec![None; count], vec![0; count], vec![0; count]);
        Self { weights, edges, totals, met, done, clock: 0, has_run: false }
    }

    /// Walks from a vertex by edges of at least this value, until it has more than `enough` weight.
    /// The vertices that it met are marked with the clock.
    fn walk(&mut self, from: usize, least_value: i8, enough: i64, state: &mut State) -> Part {
        self.clock += 1;
        self.met[from] = self.clock;
        let mut part =
            Part { vertices: vec![from], weight: self.weights[from], joints: Vec::new() };
        let mut next = 0;
        while let Some(&vertex) = part.vertices.get(next).filter(|_| part.weight <= enough) {
            next += 1;
            state.work += 30;
            for &(other, edge) in &self.edges[vertex] {
                if self.met[other] != self.clock && state.value(edge) >= least_value {
                    self.met[other] = self.clock;
                    part.vertices.push(other);
                    part.weight += self.weights[other];
                    part.joints.push(edge.into());
                }
            }
        }
        part
    }

    /// The edges that leave the latest walk's vertices.
    fn exits(&self, part: &Part) -> Vec<(usize, Literal)> {
        let edges = part.vertices.iter().flat_map(|&vertex| &self.edges[vertex]);
        edges.filter(|edge| self.met[edge.0] != self.clock).copied().collect()
    }

    fn look_at(&mut self, vertex: usize, round: u64, state: &mut State) -> Inference {
        let part = self.walk(vertex, 1, i64::MAX, state);
        part.vertices.iter().for_each(|&vertex| self.done[vertex] = round);
        let totals = Vec::from_iter(part.vertices.iter().filter_map(|&vertex| self.totals[vertex]));
        // The view with the highest lower bound, and that of the lowest upper bound.
        let tightest =
            |views: &mut dyn Iterator<Item = View>| views.max_by_key(|&x| state.least(x));
        let (Some(low), Some(high)) = (
            tightest(&mut totals.iter().copied()),
            tightest(&mut totals.iter().map(|&total| -total)),
        ) else {
            return Ok(());
        };
        let (least, most, exits) = (state.least(low), -state.least(high), self.exits(&part));
        let [why_least, why_most] = [low, high].map(|view| state.cause(view));
        let joined = |state: &mut State, more: &[Cause]| {
            state.store(part.joints.iter().chain(more).copied())
        };

        for &total in &totals {
            for (view, bound, why) in [
                (total, part.weight, None),
                (total, least, Some(why_least)),
                (-total, -most, Some(why_most)),
            ] {
                if state.least(view) < bound {
                    let causes = joined(state, why.as_slice());
                    state.raise(view, bound, causes)?;
                }
            }
        }
        for &(other, edge) in &exits {
            if state.value(edge) != 0 {
                continue;
            }
            let mut beyond = self.walk(other, 1, most - part.weight, state);
            let more = match self.totals[other] {
                Some(total) if state.least(total) > most => vec![why_most, state.cause(total)],
                Some(total) if state.most(total) < least => vec![why_least, state.cause(-total)],
                // Edges may share a variable, so an inference here may have joined the two parts.
                _ if part.weight + beyond.weight > most
                    && !exits.iter().any(|exit| state.is_true(exit.1)) =>
                {
                    beyond.joints.push(why_most);
                    beyond.joints
                }
                _ => continue,
            };
            let causes = joined(state, &more);
            state.imply(!edge, Reason::Causes(causes))?;
        }

        let mut open = exits.iter().filter(|exit| !state.is_false(exit.1));
        if let (Some(&(_, only)), None, true) = (open.next(), open.next(), least > part.weight) {
            let closed = exits.iter().filter(|exit| exit.1 != only).map(|exit| (!exit.1).into());
            let causes = state.store(closed.chain([why_least]));
            state.imply(only, Reason::Causes(causes))?;
        }
        let room = self.walk(vertex, 0, most - 1, state);
        if room.weight < most {
            let causes = state.store(self.exits(&room).into_iter().map(|exit| (!exit.1).into()));
            totals.iter().try_for_each(|&total| state.raise(-total, -room.weight, causes))?;
        }
        Ok(())
    }

    fn look_at_all(
        &mut self,
        vertices: impl IntoIterator<Item = usize>,
        state: &mut State,
    ) -> Inference {
        self.clock += 1;
        let round = self.clock;
        for vertex in vertices {
            if self.done[vertex] != round {
                self.look_at(vertex, round, state)?;
            }
        }
        Ok(())
    }
}

impl Propagator for Regions {
    fn cost(&self) -> Cost {
        Cost::Moderate
    }

    fn watched(&self) -> Watched {
        let (mut literals, mut views) = (Vec::new(), Vec::new());
        for (vertex, edges) in self.edges.iter().enumerate() {
            let tag = Some(vertex as u32);
            literals.extend(edges.iter().flat_map(|&(_, edge)| [(edge, tag), (!edge, tag)]));
            views.extend(
                self.totals[vertex].iter().flat_map(|&total| [(total, tag), (-total, tag)]),
            );
        }
        (literals, views)
    }

    fn propagate(&mut self, state: &mut State) -> Inference {
        let touched = std::mem::take(&mut state.agendas[state.running as usize].tags);
        match std::mem::replace(&mut self.has_run, true) {
            true => self.look_at_all(touched.into_iter().map(|vertex| vertex as usize), state),
            false => self.confirm(state),
        }
    }

    fn confirm(&mut self, state: &mut State) -> Inference {
        self.look_at_all(0..self.weights.len(), state)
    }
}
