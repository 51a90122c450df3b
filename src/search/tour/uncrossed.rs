//! The longest path or circuit that does not cross itself, by trying them all.
//!
//! Each move made rules out the moves that cross it and the other moves of the cell that it leaves.
//! A path is dropped only when the cells that it can still reach would not make it the longest, or
//! do not include its goal. Starts are taken in order, and a start that is finished is no longer an
//! end of any path, nor a cell of any circuit; nor are its images under the question's symmetries.

use crate::board::MoveGraph;
use crate::error::Result;
use crate::model::tour::crossing_pairs;
use crate::question::TourQuestion;
use crate::run::Run;

pub const METHOD: &str = "backtracking";

struct Search<'a> {
    closed: bool,
    /// For each cell: its neighbours, each with the number of the move to it.
    moves: Vec<Vec<(u32, u32)>>,
    crossing: Vec<Vec<u32>>,
    /// For each move, how many moves of the path cross it.
    crossed: Vec<u32>,
    /// Whether a cell is on the path, or out of play.
    taken: Vec<bool>,
    may_end_at: Vec<bool>,
    path: Vec<u32>,
    best: usize,
    /// The last flood to reach each cell.
    flooded: Vec<u64>,
    floods: u64,
    queue: Vec<u32>,
    improve: &'a mut dyn FnMut(&[u32]),
}

/// Hands each improvement to `improve`, as a cycle of vertices, with the hub if it is open. The
/// last is the longest, unless that is a single cell.
pub fn longest(
    question: &TourQuestion,
    graph: &MoveGraph,
    run: &Run,
    improve: &mut dyn FnMut(&[u32]),
) -> Result<()> {
    let cells = graph.vertex_count() as usize;
    let mut moves = vec![Vec::new(); cells];
    for (number, (u, v)) in (0..).zip(graph.moves()) {
        moves[u as usize].push((v, number));
        moves[v as usize].push((u, number));
    }
    let mut crossing = vec![Vec::new(); graph.move_count()];
    for (a, b) in crossing_pairs(graph)? {
        crossing[a].push(b as u32);
        crossing[b].push(a as u32);
    }
    let named: Vec<u32> = question.named_cells().filter_map(|cell| graph.vertex(cell)).collect();
    let mut search = Search {
        closed: question.closed,
        moves,
        crossing,
        crossed: vec![0; graph.move_count()],
        taken: vec![false; cells],
        may_end_at: (0..cells as u32)
            .map(|vertex| named.get(1).is_none_or(|&end| end == vertex))
            .collect(),
        path: Vec::new(),
        best: 1,
        flooded: vec![0; cells],
        floods: 0,
        queue: Vec::new(),
        improve,
    };
    if let Some(&start) = named.first() {
        return search.explore(start, run);
    }
    let symmetries = question.symmetries();
    for start in 0..cells as u32 {
        if search.may_end_at[start as usize] {
            search.explore(start, run)?;
            for image in symmetries.iter().filter_map(|&transform| {
                graph.vertex(question.board.image(transform, graph.cell(start)))
            }) {
                search.may_end_at[image as usize] = false;
                search.taken[image as usize] = question.closed;
            }
        }
    }
    Ok(())
}

impl Search<'_> {
    /// Tries every path from `start`.
    fn explore(&mut self, start: u32, run: &Run) -> Result<()> {
        // For each cell of the path: the move that led to it, and how many of its own were tried.
        let mut frames: Vec<(Option<u32>, usize)> = vec![(None, 0)];
        self.enter(start, None);
        while let Some((arrival, tried)) = frames.last_mut() {
            let Some(&(next, number)) =
                self.moves[self.path[self.path.len() - 1] as usize].get(*tried)
            else {
                self.leave(*arrival);
                frames.pop();
                continue;
            };
            *tried += 1;
            if self.crossed[number as usize] > 0 {
                continue;
            }
            if self.closed && next == start && self.path.len() >= 3 {
                self.record();
            }
            if self.taken[next as usize] {
                continue;
            }
            if self.floods.is_multiple_of(1 << 12) {
                run.check()?;
            }
            self.enter(next, Some(number));
            if !self.closed && self.may_end_at[next as usize] {
                self.record();
            }
            if self.may_improve() {
                frames.push((Some(number), 0));
            } else {
                self.leave(Some(number));
            }
        }
        Ok(())
    }

    fn enter(&mut self, vertex: u32, arrival: Option<u32>) {
        self.path.push(vertex);
        self.taken[vertex as usize] = true;
        arrival
            .iter()
            .flat_map(|&number| &self.crossing[number as usize])
            .for_each(|&other| self.crossed[other as usize] += 1);
    }

    fn leave(&mut self, arrival: Option<u32>) {
        if let Some(vertex) = self.path.pop() {
            self.taken[vertex as usize] = false;
        }
        arrival
            .iter()
            .flat_map(|&number| &self.crossing[number as usize])
            .for_each(|&other| self.crossed[other as usize] -= 1);
    }

    fn record(&mut self) {
        if self.path.len() > self.best {
            self.best = self.path.len();
            let hub = (!self.closed).then_some(self.taken.len() as u32);
            (self.improve)(&self.path.iter().copied().chain(hub).collect::<Vec<_>>());
        }
    }

    /// Whether enough cells, and a way to finish, are still within reach.
    fn may_improve(&mut self) -> bool {
        self.floods += 1;
        self.queue.clear();
        self.queue.push(self.path[self.path.len() - 1]);
        let (mut next, mut can_finish) = (0, false);
        while let Some(&vertex) = self.queue.get(next) {
            next += 1;
            for &(other, _) in
                self.moves[vertex as usize].iter().filter(|link| self.crossed[link.1 as usize] == 0)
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
