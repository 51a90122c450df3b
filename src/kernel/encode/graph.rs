//! Components and cycles, by vertex elimination.
//!
//! The vertices are eliminated one by one. A *link* between two that remain says that a path joins
//! them whose inner vertices are all eliminated and there. Eliminating a vertex links its
//! neighbours through it. A vertex with no link to another is the last of its component, and a link
//! from a vertex to itself closes a cycle. Reference: Rankooh and Rintanen, "Propositional
//! encodings of acyclicity and reachability by using vertex elimination", AAAI 2022.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{MAX_GATES, Speller};
use crate::kernel::error::Result;
use crate::kernel::model::{Bit, Graph, GraphId, Linear, Property};

/// The search for cycles without chords gives way to elimination after this many steps.
const MAX_CYCLE_STEPS: usize = 300_000;

/// For each vertex: the others that it is linked to, and when.
type Links = Vec<BTreeMap<usize, Bit>>;

/// Each vertex in the order of elimination, with the links that it had then.
pub struct Elimination(Vec<(usize, BTreeMap<usize, Bit>)>);

/// The order in which the vertices go, each time one with the fewest links; and the pairs of links
/// that this joins. It gives up once they pass the limit on gates.
fn order(graph: &Graph) -> (Vec<usize>, usize) {
    let mut links = vec![BTreeSet::new(); graph.vertices.len()];
    for &((from, to), _) in graph.arrows.iter().filter(|arrow| arrow.0.0 != arrow.0.1) {
        links[from].insert(to);
        links[to].insert(from);
    }
    let mut left: BTreeSet<_> = (0..links.len()).map(|at| (links[at].len(), at)).collect();
    let (mut order, mut pairs) = (Vec::new(), 0);
    while let Some((_, vertex)) = left.pop_first().filter(|_| pairs <= MAX_GATES) {
        let around = std::mem::take(&mut links[vertex]);
        for &other in &around {
            left.remove(&(links[other].len(), other));
            links[other].extend(around.iter().filter(|&&third| third != other));
            links[other].remove(&vertex);
            left.insert((links[other].len(), other));
        }
        pairs += around.len().pow(2);
        order.push(vertex);
    }
    (order, pairs)
}

/// A quick guess at the gates that elimination takes, as for a graph that is drawn in the plane.
pub fn elimination_cost(graph: &Graph) -> usize {
    6 * graph.arrows.len() * graph.vertices.len().isqrt() / 4
}

/// Each directed cycle that no arrow cuts short, if the arrows are certain and the cycles few.
/// Every cycle has the vertices of one of these among its own.
fn chordless_cycles(graph: &Graph) -> Option<Vec<Vec<usize>>> {
    let arrows = &graph.arrows;
    arrows.iter().all(|arrow| arrow.1 == Bit::TRUE).then_some(())?;
    let leads = |from, to| arrows.binary_search_by_key(&(from, to), |arrow| arrow.0).is_ok();
    let after = |from| {
        let later = &arrows[arrows.partition_point(|arrow| arrow.0.0 < from)..];
        later.iter().take_while(move |arrow| arrow.0.0 == from).map(|arrow| arrow.0.1)
    };
    let (mut cycles, mut steps) = (Vec::new(), 0);
    // Each path starts at its least vertex, and has no chord.
    let mut paths: Vec<_> = (0..graph.vertices.len()).map(|vertex| vec![vertex]).collect();
    while let Some(path) = paths.pop() {
        let (first, last) = (path[0], path[path.len() - 1]);
        steps += path.len();
        if steps > MAX_CYCLE_STEPS {
            return None;
        }
        if leads(last, first) {
            cycles.push(path);
            continue;
        }
        for next in after(last).filter(|&next| next > first && !path.contains(&next)) {
            let is_short_cut = path[..path.len() - 1].iter().any(|&earlier| leads(earlier, next));
            if !is_short_cut && !path[1..].iter().any(|&earlier| leads(next, earlier)) {
                paths.push([&path[..], &[next]].concat());
            }
        }
    }
    Some(cycles)
}

impl Speller<'_> {
    pub(super) fn has(&mut self, property: Property, id: GraphId) -> Result<Bit> {
        let graph = self.model.graph(id).clone();
        if property == Property::DirectedCycle {
            return self.has_directed_cycle(&graph);
        }
        let mut terms = Vec::new();
        for (vertex, around) in &self.eliminate(id)?.0 {
            let mut is_last = vec![graph.vertices[*vertex]];
            for (&other, &link) in around {
                is_last.push(!self.model.and(link, graph.vertices[other]));
            }
            terms.push((self.model.all(is_last), 1));
        }
        if let Property::Components(least) = property {
            return Ok(self.model.at_least(&Linear::of_bits(terms), least as i64));
        }
        // A forest has as many edges and components together as vertices, and any other graph more.
        for (from, links) in self.edges(&graph).iter().enumerate() {
            terms.push((graph.vertices[from], -1));
            for (&to, &bit) in links.range(from..) {
                terms.push((self.model.all([bit, graph.vertices[from], graph.vertices[to]]), 1));
            }
        }
        Ok(self.model.at_least(&Linear::of_bits(terms), 1))
    }

    fn link(&mut self, links: &mut Links, from: usize, to: usize, bit: Bit) {
        let link = links[from].entry(to).or_insert(Bit::FALSE);
        *link = self.model.or([*link, bit]);
    }

    fn edges(&mut self, graph: &Graph) -> Links {
        let mut links: Links = vec![BTreeMap::new(); graph.vertices.len()];
        for &((from, to), bit) in graph.arrows.iter().filter(|arrow| arrow.0.0 != arrow.0.1) {
            self.link(&mut links, from, to, bit);
            self.link(&mut links, to, from, bit);
        }
        links
    }

    fn eliminate(&mut self, id: GraphId) -> Result<Rc<Elimination>> {
        if let Some(known) = self.eliminations.get(&id) {
            return Ok(known.clone());
        }
        let graph = self.model.graph(id).clone();
        let ((order, pairs), mut steps) = (order(&graph), Vec::new());
        self.make_room(pairs)?;
        let mut links = self.edges(&graph);
        for vertex in order {
            let around = std::mem::take(&mut links[vertex]);
            self.make_room(around.len().pow(2))?;
            for (&one, &to_one) in &around {
                links[one].remove(&vertex);
                for (&other, &to_other) in around.range(one + 1..) {
                    let through = self.model.all([graph.vertices[vertex], to_one, to_other]);
                    self.link(&mut links, one, other, through);
                    self.link(&mut links, other, one, through);
                }
            }
            steps.push((vertex, around));
        }
        Ok(self.eliminations.entry(id).insert_entry(Elimination(steps).into()).get().clone())
    }

    /// For each two vertices, all of which are there: "a path joins them". A path from a vertex to
    /// one that is eliminated later starts with one of its links.
    pub(super) fn closure(&mut self, id: GraphId) -> Result<Rc<Vec<Vec<Bit>>>> {
        if let Some(known) = self.closures.get(&id) {
            return Ok(known.clone());
        }
        let count = self.model.graph(id).vertices.len();
        self.make_room(count * count)?;
        let Elimination(steps) = &*self.eliminate(id)?;
        self.make_room(steps.iter().map(|step| step.1.len() * count / 2).sum())?;
        let mut joined = vec![vec![Bit::TRUE; count]; count];
        for (place, (vertex, around)) in steps.iter().enumerate().rev() {
            self.make_room(around.len() * count)?;
            for &(later, _) in &steps[place + 1..] {
                let by = |(&next, &link): (&usize, &Bit)| self.model.and(link, joined[next][later]);
                let ways: Vec<_> = around.iter().map(by).collect();
                joined[*vertex][later] = self.model.or(ways);
                joined[later][*vertex] = joined[*vertex][later];
            }
        }
        Ok(self.closures.entry(id).insert_entry(joined.into()).get().clone())
    }

    fn has_directed_cycle(&mut self, graph: &Graph) -> Result<Bit> {
        let mut closed = Vec::new();
        if let Some(cycles) = chordless_cycles(graph) {
            for cycle in cycles {
                closed.push(self.model.all(cycle.into_iter().map(|at| graph.vertices[at])));
            }
            return Ok(self.model.or(closed));
        }
        let (order, pairs) = order(graph);
        self.make_room(pairs)?;
        let mut onward: Links = vec![BTreeMap::new(); graph.vertices.len()];
        let mut sources = vec![BTreeSet::new(); graph.vertices.len()];
        for &((from, to), bit) in &graph.arrows {
            self.link(&mut onward, from, to, bit);
            sources[to].insert(from);
        }
        for vertex in order {
            let (mut targets, is_there) =
                (std::mem::take(&mut onward[vertex]), graph.vertices[vertex]);
            closed.push(self.model.and(is_there, targets.remove(&vertex).unwrap_or(Bit::FALSE)));
            for from in std::mem::take(&mut sources[vertex]) {
                // An eliminated vertex has no links left.
                let Some(arrives) = onward[from].remove(&vertex) else { continue };
                for (&to, &leaves) in &targets {
                    let through = self.model.all([arrives, is_there, leaves]);
                    self.link(&mut onward, from, to, through);
                    sources[to].insert(from);
                }
            }
        }
        Ok(self.model.or(closed))
    }
}
