//! One solution as a sequence of vertices, and its symmetries.

use super::subject::{Move, Subject};
use crate::kernel::graph::{Element, Subset};

/// The neighbour of a vertex that has no more.
const NONE: u32 = u32::MAX;

/// The symmetry of a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    /// All the symmetries of the graph that fix it.
    pub group: Subset,
    /// Whether it is a circuit that the half turn reverses.
    pub reversed: bool,
}

/// A path or a circuit.
#[derive(Clone)]
pub struct Route {
    pub vertices: Vec<u32>,
    /// For each vertex of the graph, the one before it on the route and the one after.
    sides: Vec<[u32; 2]>,
}

impl Route {
    fn new(subject: &Subject, vertices: Vec<u32>) -> Self {
        let mut sides = vec![[NONE; 2]; subject.graph.vertex_count() as usize];
        let closing = vertices.first().filter(|_| subject.closed);
        for (&u, &v) in vertices.iter().zip(vertices[1..].iter().chain(closing)) {
            sides[u as usize][1] = v;
            sides[v as usize][0] = u;
        }
        Self { vertices, sides }
    }

    /// The route along a cycle of vertices, which for a path holds the hub.
    pub fn along(subject: &Subject, cycle: &[u32]) -> Self {
        let hub = cycle.iter().position(|&vertex| Some(vertex) == subject.hub());
        let vertices = hub.map_or(cycle.to_vec(), |at| [&cycle[at + 1..], &cycle[..at]].concat());
        Self::new(subject, vertices)
    }

    /// The route that these moves form. A move may be given twice.
    pub fn of_moves(subject: &Subject, moves: impl Iterator<Item = Move>) -> Self {
        let mut sides = vec![[NONE; 2]; subject.graph.vertex_count() as usize];
        for (u, v) in moves.flat_map(|(u, v)| [(u, v), (v, u)]) {
            let known = &mut sides[u as usize];
            known[usize::from(known[0] != NONE && known[0] != v)] = v;
        }
        let is_start = |[a, b]: &[u32; 2]| *a != NONE && (subject.closed || *b == NONE);
        let start = sides.iter().position(is_start).expect("a route has a move") as u32;
        let mut vertices = Vec::with_capacity(subject.size as usize);
        let (mut before, mut at) = (sides[start as usize][0].max(sides[start as usize][1]), start);
        while at != NONE && vertices.first() != Some(&at) {
            vertices.push(at);
            let [a, b] = sides[at as usize];
            let after = if a == before { b } else { a };
            sides[at as usize] = [before, after];
            (before, at) = (at, after);
        }
        Self { vertices, sides }
    }

    /// The vertices in order, and last the hub that closes a path.
    pub fn cycle(&self, subject: &Subject) -> Vec<u32> {
        self.vertices.iter().copied().chain(subject.hub()).collect()
    }

    pub fn has_move(&self, (u, v): Move) -> bool {
        self.sides[u as usize].contains(&v)
    }

    /// The first and the last vertex, the lower first.
    pub fn ends(&self) -> Move {
        let (first, last) = (self.vertices[0], self.vertices[self.vertices.len() - 1]);
        (first.min(last), first.max(last))
    }

    pub fn kind(&self, subject: &Subject) -> Kind {
        let image = |transform, v| subject.symmetries.image(transform, v);
        let fixes = |t| match self.vertices[..] {
            [only] => image(t, only) == only,
            _ => self.vertices.iter().all(|&u| {
                let next = self.sides[u as usize][1];
                next == NONE || self.has_move((image(t, u), image(t, next)))
            }),
        };
        let group = subject.symmetries.members.filter(fixes);
        let reversed =
            subject.half_turn.filter(|&t| subject.closed && group.has(t)).is_some_and(|t| {
                let [first, second] = [0, 1].map(|i| image(t, self.vertices[i]));
                self.sides[first as usize][0] == second
            });
        Kind { group, reversed }
    }

    /// The neighbours of a vertex on an image of the route, the lower first.
    fn image_sides(&self, subject: &Subject, transform: Element, vertex: u32) -> [u32; 2] {
        let source = subject.symmetries.image(subject.group().inverse(transform), vertex);
        let [a, b] = match self.vertices[..] {
            [only] if only == source => [source, NONE],
            _ => self.sides[source as usize],
        }
        .map(|side| if side == NONE { NONE } else { subject.symmetries.image(transform, side) });
        [a.min(b), a.max(b)]
    }

    /// Whether this is the one that stands for its orbit, among the solutions in it.
    ///
    /// That is the one that agrees with `guide` for longest, in the order of `vertices`. So the
    /// solutions that a guided search meets first do stand for their orbits.
    pub fn leads_its_orbit(&self, subject: &Subject, guide: &Self, vertices: &[u32]) -> bool {
        let same = Element::IDENTITY;
        let key = |transform| {
            vertices.iter().map(move |&vertex| {
                let sides = self.image_sides(subject, transform, vertex);
                (sides != guide.image_sides(subject, same, vertex), sides)
            })
        };
        let group = self.kind(subject).group;
        let is_solution =
            |&t: &Element| subject.group().conjugate(group, t).includes(subject.demanded);
        let mut others = subject.equivalences().iter().skip(1).filter(is_solution);
        others.all(|transform| key(same).le(key(transform)))
    }
}
