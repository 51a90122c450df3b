//! The longest uncrossed path or circuit, by trying them all. It can be paused.
//!
//! Each move made rules out the moves that cross it and the other moves of the vertex that it leaves.
//! A path is dropped only when the vertices that it can still reach would not make it the longest, or
//! do not include its goal. Starts are taken in order, and a start that is finished is no longer an
//! end of any path, nor a vertex of any circuit; nor are its images under the graph's symmetries.

use crate::kernel::error::Result;
use crate::kernel::graph::Lists;
use crate::run::Run;
use crate::solve::tour::quotient::subject::Subject;

pub const METHOD: &str = "backtracking";

/// Takes a cycle of vertices, with the hub if it is open.
pub type Improve<'a> = &'a mut dyn FnMut(&[u32]);

pub struct Search {
    closed: bool,
    /// The starts still to try, the last first, each with its images.
    starts: Vec<(u32, Vec<u32>)>,
    /// For each vertex of the path: the move that led to it, and how many of its own were tried.
    frames: Vec<(Option<u32>, usize)>,
    /// For each vertex: its neighbours, each with the number of the move to it.
    moves: Lists<(u32, u32)>,
    crossing: Lists,
    /// For each move, how many moves of the path cross it.
    crossed: Vec<u32>,
    /// Whether a vertex is on the path, or out of play.
    taken: Vec<bool>,
    may_end_at: Vec<bool>,
    path: Vec<u32>,
    /// The vertices of the longest that is known.
    pub best: usize,
    /// The last flood to reach each vertex.
    flooded: Vec<u64>,
    floods: u64,
    queue: Vec<u32>,
}

impl Search {
    pub fn new(subject: &Subject) -> Self {
        let (graph, named) = (subject.graph, &subject.named);
        let vertices = graph.vertex_count() as usize;
        let (moves, crossing) = super::moves_and_crossings(subject);
        let with_images = |start: u32| {
            (start, subject.symmetries.orbit(subject.symmetries.members, start).collect::<Vec<_>>())
        };
        let starts = match named.first() {
            Some(&start) => vec![(start, Vec::new())],
            None => (0..vertices as u32)
                .rev()
                .map(with_images)
                .filter(|(start, images)| images.iter().all(|image| image >= start))
                .collect(),
        };
        Self {
            starts,
            frames: Vec::new(),
            closed: subject.closed,
            moves,
            crossing,
            crossed: vec![0; graph.edge_count()],
            taken: vec![false; vertices],
            may_end_at: (0..vertices as u32)
                .map(|vertex| named.get(1).is_none_or(|&end| end == vertex))
                .collect(),
            path: Vec::new(),
            best: 1,
            flooded: vec![0; vertices],
            floods: 0,
            queue: Vec::new(),
        }
    }

    /// Visits about so many more paths, and says whether all have been tried. Each improvement goes
    /// to `improve`.
    pub fn advance(&mut self, paths: u64, run: &Run, improve: Improve) -> Result<bool> {
        let end = self.floods.saturating_add(paths);
        while let Some(&(start, _)) = self.starts.last() {
            if self.frames.is_empty() {
                self.frames.push((None, 0));
                self.enter(start, None);
            }
            while !self.frames.is_empty() {
                if self.floods >= end {
                    return Ok(false);
                }
                self.step(start, run, improve)?;
            }
            for image in self.starts.pop().into_iter().flat_map(|start| start.1) {
                self.may_end_at[image as usize] = false;
                self.taken[image as usize] = self.closed;
            }
        }
        Ok(true)
    }

    /// Tries the next move from the end of the path, or goes back if there is none.
    fn step(&mut self, start: u32, run: &Run, improve: Improve) -> Result<()> {
        let depth = self.frames.len() - 1;
        let (arrival, tried) = self.frames[depth];
        self.frames[depth].1 += 1;
        let Some(&(next, number)) = self.moves.of(self.path[depth]).get(tried) else {
            self.leave(arrival);
            self.frames.pop();
            return Ok(());
        };
        if self.crossed[number as usize] > 0 {
            return Ok(());
        }
        if self.closed && next == start && self.path.len() >= 3 {
            self.record(improve);
        }
        if self.taken[next as usize] {
            return Ok(());
        }
        if self.floods.is_multiple_of(1 << 12) {
            run.check()?;
        }
        self.enter(next, Some(number));
        if !self.closed && self.may_end_at[next as usize] {
            self.record(improve);
        }
        if self.may_improve() {
            self.frames.push((Some(number), 0));
        } else {
            self.leave(Some(number));
        }
        Ok(())
    }

    fn enter(&mut self, vertex: u32, arrival: Option<u32>) {
        self.path.push(vertex);
        self.taken[vertex as usize] = true;
        arrival
            .iter()
            .flat_map(|&number| self.crossing.of(number))
            .for_each(|&other| self.crossed[other as usize] += 1);
    }

    fn leave(&mut self, arrival: Option<u32>) {
        if let Some(vertex) = self.path.pop() {
            self.taken[vertex as usize] = false;
        }
        arrival
            .iter()
            .flat_map(|&number| self.crossing.of(number))
            .for_each(|&other| self.crossed[other as usize] -= 1);
    }

    fn record(&mut self, improve: Improve) {
        if self.path.len() > self.best {
            self.best = self.path.len();
            let hub = (!self.closed).then_some(self.taken.len() as u32);
            improve(&self.path.iter().copied().chain(hub).collect::<Vec<_>>());
        }
    }

    /// Whether enough vertices, and a way to finish, are still within reach.
    fn may_improve(&mut self) -> bool {
        self.floods += 1;
        self.queue.clear();
        self.queue.push(self.path[self.path.len() - 1]);
        let (mut next, mut can_finish) = (0, false);
        while let Some(&vertex) = self.queue.get(next) {
            next += 1;
            for &(other, _) in
                self.moves.of(vertex).iter().filter(|link| self.crossed[link.1 as usize] == 0)
            {
                if self.taken[other as usize] {
                    can_finish |= self.closed && other == self.path[0];
                } else if std::mem::replace(&mut self.flooded[other as usize], self.floods)
                    != self.floods
                {
                    can_finish |= !self.closed && self.may_end_at[other as usize];
                    self.queue.push(other);
                }
            }
            if can_finish && self.path.len() + self.queue.len() - 1 > self.best {
                return true;
            }
        }
        false
    }
}
