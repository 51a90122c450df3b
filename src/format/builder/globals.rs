//! Global constraints that the language has no word for, stated by those that it has.

use std::collections::BTreeMap;

use super::expr::{Expr, each};

impl Expr {
    /// Going from each place `i` to `next[i]` makes one cycle through all the places.
    pub fn circuit(next: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        let next = each(next);
        let count = next.len();
        let arcs = |(from, to): (usize, &Self)| {
            // Only a single place may lead to itself.
            let places = (0..count).filter(|&place| place != from || count == 1);
            Vec::from_iter(places.map(|place| (from, place, to.eq(place as i64))))
        };
        Self::circuit_of_arcs(next.iter().enumerate().flat_map(arcs))
    }

    /// The arcs whose truths hold make one cycle through all the vertices that the arcs name. An
    /// arc from a vertex to itself, if it holds, leaves that vertex out of the cycle.
    pub fn circuit_of_arcs(
        arcs: impl IntoIterator<Item = (usize, usize, impl Into<Self>)>,
    ) -> Self {
        #[derive(Default)]
        struct Vertex {
            leaving: Vec<Expr>,
            entering: Vec<Expr>,
            loops: Vec<Expr>,
        }
        let mut vertices = BTreeMap::<_, Vertex>::new();
        let mut edges = BTreeMap::<_, Vec<Self>>::new();
        for (from, to, truth) in arcs {
            let truth = truth.into().as_truth();
            vertices.entry(from).or_default().leaving.push(truth.clone());
            vertices.entry(to).or_default().entering.push(truth.clone());
            match from == to {
                true => vertices.entry(to).or_default().loops.push(truth),
                false => edges.entry((from.min(to), from.max(to))).or_default().push(truth),
            }
        }
        // A permutation is one cycle exactly when its graph is connected.
        let names = Vec::from_iter(vertices.keys().copied());
        let place = |name| names.partition_point(|&other| other < name);
        let is_connected = Self::connected(
            vertices.values().map(|vertex| !Self::any(&vertex.loops)),
            edges.iter().map(|(&(a, b), arcs)| (place(a), place(b), Self::any(arcs))),
        );
        let sides = vertices.values().flat_map(|vertex| [&vertex.leaving, &vertex.entering]);
        let degrees = sides.map(|arcs| Self::sum(arcs).eq(1));
        // A longer cycle never turns straight back. That is implied, and it tightens the bounds.
        let is_long = vertices.values().filter(|vertex| vertex.loops.is_empty()).count() > 2;
        let one_way = edges.values().filter(|_| is_long).map(|arcs| Self::sum(arcs).le(1));
        Self::all(degrees.chain(one_way).chain([is_connected]))
    }

    /// The lists are permutations of their places, and each undoes the other.
    pub fn inverse(
        forward: impl IntoIterator<Item = impl Into<Self>>,
        backward: impl IntoIterator<Item = impl Into<Self>>,
    ) -> Self {
        let (forward, backward) = (each(forward), each(backward));
        if forward.len() != backward.len() {
            return Self::mistake("two lists that undo each other have the same length");
        }
        let count = forward.len() as i64;
        let mut rules = Vec::new();
        for (i, (to, from)) in (0..).zip(forward.iter().zip(&backward)) {
            rules.extend([to.ge(0), to.lt(count), from.ge(0), from.lt(count)]);
            rules.extend((0..).zip(&backward).map(|(j, back)| to.eq(j).eq(back.eq(i))));
        }
        Self::all(rules)
    }

    /// Of any two tasks, one ends no later than the other starts. A task is `[start, length]`.
    pub fn no_overlap(tasks: &[[Self; 2]]) -> Self {
        let is_before = |[start, length]: &[Self; 2], other: &Self| (start + length).le(other);
        let pairs = (0..tasks.len()).flat_map(|i| tasks[..i].iter().map(move |a| (a, &tasks[i])));
        Self::all(pairs.map(|(a, b)| is_before(a, &b[0]) | is_before(b, &a[0])))
    }

    /// The tasks under way never demand more than `capacity` together, and no demand is negative.
    /// A task is `[start, length, demand]`.
    pub fn cumulative(tasks: &[[Self; 3]], capacity: impl Into<Self>) -> Self {
        let capacity = capacity.into();
        // The load rises only when a task starts.
        let fits = |[time, _, own]: &[Self; 3]| {
            let share = |[start, length, demand]: &[Self; 3]| {
                (start.le(time) & time.lt(start + length)) * demand
            };
            own.ge(0) & Self::sum(tasks.iter().map(share)).le(&capacity)
        };
        Self::all(tasks.iter().map(fits).chain([capacity.ge(0)]))
    }
}
