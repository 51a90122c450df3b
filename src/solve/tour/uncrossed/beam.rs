//! Long uncrossed paths and circuits, by a beam search. It proves nothing.
//!
//! The paths of a beam grow together, a move at a time. A path's *room* is the moves that it could
//! still come to make, and only the paths with the most room are kept. Each pass has a wider beam.

use rustc_hash::FxHashSet;

use super::backtrack::Improve;
use crate::algo::bits::Bits;
use crate::kernel::graph::Lists;
use crate::solve::tour::quotient::subject::Subject;

pub const METHOD: &str = "beam search";

const FIRST_WIDTH: usize = 4;
const WIDENING: usize = 3;
/// No pass has a greater product of its width and the graph's moves.
const LARGEST_PASS: usize = 1 << 25;
/// The work of a path, and of each vertex in its reach.
const WORK_PER_PATH: u64 = 200;
const WORK_PER_VERTEX: u64 = 25;

struct Path {
    /// The place of its last vertex in the trail.
    place: u32,
    /// The vertex at which it must end, if there is one.
    goal: Option<u32>,
    room: Bits,
}

pub struct Beam {
    is_closed: bool,
    /// Each with its goal.
    starts: Vec<(u32, Option<u32>)>,
    /// For each vertex: its neighbours, each with the number of the move to it.
    moves: Lists<(u32, u32)>,
    crossing: Lists,
    counts: (usize, usize),
    width: usize,
    /// The vertices of the paths, each with the place of the one before it.
    trail: Vec<(u32, Option<u32>)>,
    /// The paths that have yet to grow, and their vertices.
    paths: Vec<Path>,
    length: usize,
    /// Longer paths, each with the vertex that it has gained.
    longer: Vec<(Path, u32)>,
    /// Two paths that agree in these have the same future.
    met: FxHashSet<(u32, Option<u32>, Bits)>,
    best: usize,
    pub work: u64,
}

impl Beam {
    pub fn new(subject: &Subject) -> Self {
        let (graph, symmetries) = (subject.graph, &subject.symmetries);
        let is_first = |&start: &u32| match subject.named.first() {
            Some(&named) => start == named,
            None => symmetries.orbit(symmetries.members, start).all(|image| image >= start),
        };
        let goal = |start| if subject.closed { Some(start) } else { subject.named.get(1).copied() };
        let (moves, crossing) = super::moves_and_crossings(subject);
        let (trail, paths, longer, met) = Default::default();
        Self {
            is_closed: subject.closed,
            starts: (0..graph.vertex_count()).filter(is_first).map(|x| (x, goal(x))).collect(),
            counts: (graph.vertex_count() as usize, graph.edge_count()),
            width: 0,
            length: 0,
            best: 1,
            work: 0,
            moves,
            crossing,
            trail,
            paths,
            longer,
            met,
        }
    }

    /// Grows one path, or starts a round or a pass. Says whether there is more to do.
    pub fn step(&mut self, improve: Improve) -> bool {
        if let Some(path) = self.paths.pop() {
            self.grow(&path, improve);
        } else if !self.longer.is_empty() {
            self.longer.sort_by_cached_key(|longer| !longer.0.room.len());
            for (path, vertex) in self.longer.drain(..).take(self.width) {
                self.paths.push(Path { place: self.trail.len() as u32, ..path });
                self.trail.push((vertex, Some(path.place)));
            }
            self.met.clear();
            self.length += 1;
        } else {
            (self.width, self.length) = (FIRST_WIDTH.max(WIDENING * self.width), 1);
            let starts = self.starts.iter().step_by(self.starts.len().div_ceil(self.width).max(1));
            self.trail = starts.clone().map(|start| (start.0, None)).collect();
            let room = Bits::full(self.counts.1);
            let path = |(place, &(_, goal))| Path { place, goal, room: room.clone() };
            self.paths = (0..).zip(starts).map(path).collect();
        }
        self.width * self.counts.1.max(1 << 8) <= LARGEST_PASS
    }

    fn grow(&mut self, path: &Path, improve: Improve) {
        let end = self.trail[path.place as usize].0;
        for &(next, number) in self.moves.of(end).iter().filter(|x| path.room.contains(x.1)) {
            let is_over = Some(next) == path.goal;
            let length = self.length + usize::from(!self.is_closed);
            if (is_over || path.goal.is_none()) && length > self.best {
                let before = |&place: &u32| self.trail[place as usize].1;
                let places = std::iter::successors(Some(path.place), before);
                let last = [self.counts.0 as u32, next].into_iter().filter(|_| !self.is_closed);
                let cycle = last.chain(places.map(|place| self.trail[place as usize].0));
                improve(&Vec::from_iter(cycle.collect::<Vec<_>>().into_iter().rev()));
                self.best = length;
            }
            if is_over {
                continue;
            }
            let mut left = path.room.clone();
            let spent = self.moves.of(end).iter().map(|x| x.1).filter(|_| Some(end) != path.goal);
            let crossed = self.crossing.of(number).iter().copied();
            crossed.chain(spent).chain([number]).for_each(|other| left.remove(other));
            let (room, reached) = self.reach(next, path.goal, &left);
            self.work += WORK_PER_PATH + WORK_PER_VERTEX * u64::from(reached.len());
            if path.goal.is_none_or(|goal| reached.contains(goal))
                && self.met.insert((next, path.goal, room.clone()))
            {
                self.longer.push((Path { room, ..*path }, next));
            }
        }
        self.work += WORK_PER_PATH;
    }

    /// The moves of `left` and the vertices that can be reached, without passing through the goal.
    fn reach(&self, from: u32, goal: Option<u32>, left: &Bits) -> (Bits, Bits) {
        let mut room = Bits::new(self.counts.1, []);
        let (mut reached, mut pending) = (Bits::new(self.counts.0, [from]), vec![from]);
        while let Some(vertex) = pending.pop() {
            for &(other, number) in self.moves.of(vertex).iter().filter(|x| left.contains(x.1)) {
                room.insert(number);
                if !reached.contains(other) {
                    reached.insert(other);
                    pending.extend((Some(other) != goal).then_some(other));
                }
            }
        }
        (room, reached)
    }
}
