//! A 2-factor, which is two edges at every vertex, by augmenting along alternating trails.
//!
//! Invariant: `links` is symmetric, and holds at most two different neighbours of each vertex.
//! A trail alternates unused and used edges, so flipping it changes no degree but at its ends. In a
//! two-coloured graph the search finds a trail whenever there is one. In another it may miss some.

use rand::Rng;

use crate::kernel::graph::Graph;

/// An empty slot in `links`.
pub const NONE: u32 = u32::MAX;

/// The edges that a search may choose, and those that it must.
pub struct Candidates {
    pub free: Graph,
    /// At most two at a vertex, and none of them among the free ones.
    pub pinned: Vec<(u32, u32)>,
}

impl Candidates {
    /// From each vertex's free neighbours, in order, and the edges that must be used.
    pub fn new<I: Iterator<Item = u32>>(
        vertices: u32,
        free: impl Fn(u32) -> I,
        pinned: Vec<(u32, u32)>,
    ) -> Self {
        Self { free: Graph::new((0..vertices).map(free).collect()), pinned }
    }
}

/// How a search for a trail reached a vertex: by a used edge ("outer") or an unused one ("inner").
#[derive(Clone, Copy, Default)]
struct Reached {
    outer_search: u32,
    outer_from: u32,
    inner_search: u32,
    inner_from: u32,
}

/// A set of edges with at most two at each vertex.
pub struct TwoFactor<'a> {
    pub graph: &'a Graph,
    links: Vec<[u32; 2]>,
    /// How many of a vertex's links, the first ones, may not be removed.
    pins: Vec<u8>,
    reached: Vec<Reached>,
    search: u32,
    outer: Vec<u32>,
    /// A repeatable measure of the time spent: about one for each vertex visited.
    pub work: u64,
}

impl<'a> TwoFactor<'a> {
    /// The pinned edges alone.
    pub fn new(candidates: &'a Candidates) -> Self {
        let graph = &candidates.free;
        let vertices = graph.vertex_count() as usize;
        let mut factor = Self {
            graph,
            links: vec![[NONE; 2]; vertices],
            pins: vec![0; vertices],
            reached: vec![Reached::default(); vertices],
            search: 0,
            outer: Vec::new(),
            work: 0,
        };
        for &(u, v) in &candidates.pinned {
            factor.link(u, v);
            factor.pins[u as usize] += 1;
            factor.pins[v as usize] += 1;
        }
        factor
    }

    pub fn links(&self, vertex: u32) -> [u32; 2] {
        self.links[vertex as usize]
    }

    pub fn uses(&self, u: u32, v: u32) -> bool {
        self.links[u as usize].contains(&v)
    }

    pub fn is_full(&self, vertex: u32) -> bool {
        !self.uses(vertex, NONE)
    }

    /// The used edges of a vertex that may be removed.
    pub fn loose_links(&self, vertex: u32) -> impl Iterator<Item = u32> + Clone + use<> {
        self.links(vertex)
            .into_iter()
            .skip(self.pins[vertex as usize].into())
            .filter(|&other| other != NONE)
    }

    fn replace(&mut self, vertex: u32, old: u32, new: u32) {
        let links = &mut self.links[vertex as usize];
        links[usize::from(links[0] != old)] = new;
    }

    fn link(&mut self, u: u32, v: u32) {
        self.replace(u, NONE, v);
        self.replace(v, NONE, u);
    }

    /// Uses a free edge if both its ends have room.
    pub fn offer(&mut self, u: u32, v: u32) {
        if !self.is_full(u) && !self.is_full(v) && !self.uses(u, v) {
            self.link(u, v);
        }
    }

    /// Leaves a vertex out: it drops its edges and takes no others. It must have no pinned edge.
    pub fn skip(&mut self, vertex: u32) {
        self.loose_links(vertex).for_each(|other| self.replace(other, vertex, NONE));
        (self.links[vertex as usize], self.pins[vertex as usize]) = ([vertex; 2], 2);
    }

    pub fn is_pinned(&self, vertex: u32) -> bool {
        self.pins[vertex as usize] > 0
    }

    /// Uses the unused edges of the list and drops the used ones. No degree may pass two.
    pub fn flip(&mut self, edges: impl Iterator<Item = (u32, u32)>) {
        let (dropped, added): (Vec<_>, Vec<_>) = edges.partition(|&(u, v)| self.uses(u, v));
        for (u, v) in dropped {
            self.replace(u, v, NONE);
            self.replace(v, u, NONE);
        }
        added.into_iter().for_each(|(u, v)| self.link(u, v));
    }

    /// Replaces the used edges `ab` and `cd` by `ac` and `bd`.
    pub fn exchange(&mut self, (a, b): (u32, u32), (c, d): (u32, u32)) {
        for (vertex, old, new) in [(a, b, c), (b, a, d), (c, d, a), (d, c, b)] {
            self.replace(vertex, old, new);
        }
    }

    /// The vertices in the order in which to fill them: those with the fewest choices first, since
    /// the rest can work around them.
    pub fn filling_order(&self) -> Vec<u32> {
        let mut order: Vec<u32> = (0..self.graph.vertex_count()).collect();
        order.sort_by_key(|&vertex| {
            self.graph.neighbours(vertex).len() + usize::from(self.pins[vertex as usize])
        });
        order
    }

    /// Gives a vertex two edges, leaving no other with fewer than it had. False if that fails.
    pub fn fill(&mut self, vertex: u32, random: &mut impl Rng) -> bool {
        while !self.is_full(vertex) {
            let has_room = |factor: &Self, end: u32| {
                if end == vertex { factor.links(end) == [NONE; 2] } else { !factor.is_full(end) }
            };
            let nearest = self
                .graph
                .neighbours(vertex)
                .iter()
                .find(|&&other| !self.is_full(other) && !self.uses(vertex, other));
            if let Some(&other) = nearest {
                self.link(vertex, other);
            } else if let Some(trail) = self.find_trail(&[], vertex, has_room, usize::MAX, random) {
                self.flip(edges(&trail));
            } else {
                return false;
            }
        }
        true
    }

    /// The vertices that the last search reached by a used edge, its start included.
    pub fn outer_vertices(&self) -> &[u32] {
        &self.outer
    }

    /// A shortest trail from `start`, whose first and last edges are unused, to a vertex that is a
    /// `goal`; with `prefix` before it. No edge of the whole repeats. The search gives up after
    /// `limit` vertices.
    pub fn find_trail(
        &mut self,
        prefix: &[u32],
        start: u32,
        goal: impl Fn(&Self, u32) -> bool,
        limit: usize,
        random: &mut impl Rng,
    ) -> Option<Vec<u32>> {
        self.search += 1;
        self.outer.clear();
        self.outer.push(start);
        self.reached[start as usize].outer_search = self.search;
        let (mut next, shuffle) = (0, random.random::<u32>());
        while next < self.outer.len().min(limit) {
            let from = self.outer[next];
            next += 1;
            let neighbours = self.graph.neighbours(from);
            self.work += 1 + neighbours.len() as u64 / 4;
            let offset = (u64::from((shuffle ^ from).wrapping_mul(0x9E37_79B1))
                * neighbours.len() as u64)
                >> 32;
            let (late, early) = neighbours.split_at(offset as usize);
            for &inner in early.iter().chain(late) {
                if self.reached[inner as usize].inner_search == self.search
                    || self.uses(from, inner)
                {
                    continue;
                }
                if goal(self, inner)
                    && let Some(trail) = self.trail_to(prefix, start, from, inner)
                {
                    return Some(trail);
                }
                let reached = &mut self.reached[inner as usize];
                (reached.inner_search, reached.inner_from) = (self.search, from);
                for outer in self.loose_links(inner) {
                    let reached = &mut self.reached[outer as usize];
                    if reached.outer_search != self.search {
                        (reached.outer_search, reached.outer_from) = (self.search, inner);
                        self.outer.push(outer);
                    }
                }
            }
        }
        None
    }

    fn trail_to(&self, prefix: &[u32], start: u32, mut outer: u32, end: u32) -> Option<Vec<u32>> {
        let mut trail = vec![end, outer];
        while outer != start {
            let inner = self.reached[outer as usize].outer_from;
            outer = self.reached[inner as usize].inner_from;
            trail.extend([inner, outer]);
        }
        trail.extend(prefix.iter().rev());
        trail.reverse();
        all_differ(edges(&trail)).then_some(trail)
    }
}

/// The edges along a trail.
pub fn edges(trail: &[u32]) -> impl Iterator<Item = (u32, u32)> + '_ {
    trail.windows(2).map(|pair| (pair[0], pair[1]))
}

pub fn all_differ(edges: impl Iterator<Item = (u32, u32)>) -> bool {
    let mut edges: Vec<_> = edges.map(|(u, v)| (u.min(v), u.max(v))).collect();
    edges.sort_unstable();
    edges.is_sorted_by(|a, b| a < b)
}
