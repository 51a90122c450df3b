//! Connectivity, by one depth-first search from a vertex that is in the set.
//!
//! What the search does not reach is out of the set, and a vertex whose loss would cut two of the
//! set's vertices apart is in it. Either is explained by a cut: the absent vertices that part the
//! two. An edge that may be missing is a *relay*: a vertex on that edge, which need not be reached.

use std::collections::VecDeque;

use super::{Cost, Inference, Literal, Note, Propagator, State, Watched};
use crate::kernel::graph::Lists;

/// In a note: no vertex.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The time of the visit. Any up to the search's start is of an earlier search.
    time: u64,
    /// The earliest time that the subtree has an edge to.
    low: u64,
    /// A vertex of the set in the subtree, or `NONE`.
    member: u32,
}

pub struct Connected {
    /// True just if the set is connected.
    holds: Literal,
    /// The vertices, and then the relays.
    literals: Vec<Literal>,
    vertex_count: usize,
    neighbours: Lists,
    /// The most vertices that other constraints let the set have.
    most: usize,
    visits: Vec<Visit>,
    clock: u64,
    stack: Vec<(u32, usize)>,
}

impl Connected {
    pub fn new(
        holds: Literal,
        vertices: Vec<Literal>,
        edges: &[(usize, usize, Literal)],
        most: usize,
    ) -> Self {
        let (vertex_count, mut literals) = (vertices.len(), vertices);
        let mut neighbours = vec![Vec::new(); vertex_count];
        for &(a, b, literal) in edges {
            let mut through = [b as u32, a as u32];
            if literal != Literal::TRUE {
                through = [literals.len() as u32; 2];
                literals.push(literal);
                neighbours.push(vec![a as u32, b as u32]);
            }
            neighbours[a].push(through[0]);
            neighbours[b].push(through[1]);
        }
        let (visits, neighbours) =
            (vec![Visit::default(); literals.len()], neighbours.into_iter().collect());
        Self {
            holds,
            literals,
            vertex_count,
            neighbours,
            most,
            visits,
            clock: 0,
            stack: Vec::new(),
        }
    }

    fn visit(&mut self, vertex: u32, state: &State) {
        self.clock += 1;
        let is_member =
            (vertex as usize) < self.vertex_count && state.is_true(self.literals[vertex as usize]);
        let member = if is_member { vertex } else { NONE };
        self.visits[vertex as usize] = Visit { time: self.clock, low: self.clock, member };
        self.stack.push((vertex, 0));
    }

    /// Returns each vertex without a value that is needed, with a member that it leads to.
    fn search(&mut self, root: u32, state: &mut State) -> Vec<[u32; 2]> {
        let (start, mut needed) = (self.clock, Vec::new());
        self.visit(root, state);
        while let Some((vertex, next)) = self.stack.last_mut() {
            let vertex = *vertex as usize;
            state.work += 5;
            if let Some(&other) = self.neighbours.of(vertex as u32).get(*next) {
                *next += 1;
                match self.visits[other as usize].time {
                    time if time > start => {
                        self.visits[vertex].low = self.visits[vertex].low.min(time)
                    }
                    _ if state.is_false(self.literals[other as usize]) => {}
                    _ => self.visit(other, state),
                }
                continue;
            }
            self.stack.pop();
            let Some(&(above, _)) = self.stack.last() else { break };
            let (child, parent) = (self.visits[vertex], &mut self.visits[above as usize]);
            parent.low = parent.low.min(child.low);
            parent.member = parent.member.min(child.member);
            if child.low >= parent.time
                && child.member != NONE
                && state.value(self.literals[above as usize]) == 0
            {
                needed.push([above, child.member]);
            }
        }
        needed
    }

    /// Puts out each vertex that no small enough set can join to the root. It gives no causes, so it
    /// is only for the first level.
    fn keep_within_reach(&self, root: u32, state: &mut State) -> Inference {
        let literals = &self.literals[..self.vertex_count];
        let spare =
            self.most.saturating_sub(literals.iter().filter(|&&x| state.is_true(x)).count());
        let (mut costs, mut queue) =
            (vec![usize::MAX; self.literals.len()], VecDeque::from([(root, 0)]));
        while let Some((vertex, cost)) = queue.pop_front() {
            if cost < costs[vertex as usize]
                && cost <= spare
                && !state.is_false(self.literals[vertex as usize])
            {
                costs[vertex as usize] = cost;
                for &other in self.neighbours.of(vertex) {
                    match literals.get(other as usize).is_none_or(|&x| state.is_true(x)) {
                        true => queue.push_front((other, cost)),
                        false => queue.push_back((other, cost + 1)),
                    }
                }
            }
        }
        let mut beyond = literals.iter().zip(costs).filter(|pair| pair.1 == usize::MAX);
        beyond.try_for_each(|(&literal, _)| state.imply_noting(!literal, [NONE; 3]))
    }

    /// Marks with a new time all that `from` reaches by vertices that `passes`, and returns the
    /// vertices that stopped it.
    fn flood(&mut self, from: u32, passes: impl Fn(u32, u64) -> bool) -> (Vec<u32>, u64) {
        self.clock += 1;
        let (mut pending, mut border, mut work) = (vec![from], Vec::new(), 0);
        self.visits[from as usize].time = self.clock;
        while let Some(vertex) = pending.pop() {
            for &other in self.neighbours.of(vertex) {
                let earlier = std::mem::replace(&mut self.visits[other as usize].time, self.clock);
                if earlier != self.clock {
                    if passes(other, earlier) { &mut pending } else { &mut border }.push(other);
                }
                work += 4;
            }
        }
        (border, work)
    }
}

impl Propagator for Connected {
    fn cost(&self) -> Cost {
        Cost::Costly
    }

    fn watched(&self) -> Watched {
        let all =
            self.literals.iter().chain([&self.holds]).flat_map(|&literal| [literal, !literal]);
        (all.map(|literal| (literal, None)).collect(), Vec::new())
    }

    fn propagate(&mut self, state: &mut State) -> Inference {
        state.work += 2 * self.literals.len() as u64;
        let is_required = state.is_true(self.holds);
        if let Some(root) =
            self.literals[..self.vertex_count].iter().position(|&x| state.is_true(x))
        {
            let (root, start) = (root as u32, self.clock);
            let needed = self.search(root, state);
            let unreached =
                (0..self.vertex_count).filter(|&vertex| self.visits[vertex].time <= start);
            if let Some(stray) =
                unreached.clone().find(|&vertex| state.is_true(self.literals[vertex]))
            {
                return state.imply_noting(!self.holds, [root, stray as u32, NONE]);
            }
            if is_required {
                for vertex in unreached {
                    if !state.is_false(self.literals[vertex]) {
                        state.imply_noting(
                            !self.literals[vertex],
                            [root, vertex as u32, vertex as u32],
                        )?;
                    }
                }
                for [vertex, member] in needed {
                    state.imply_noting(self.literals[vertex as usize], [root, member, vertex])?;
                }
                if state.level() == 0 && self.most < self.vertex_count {
                    self.keep_within_reach(root, state)?;
                }
            }
        }
        if !is_required && self.literals.iter().all(|&literal| state.value(literal) != 0) {
            state.imply_noting(self.holds, [NONE; 3])?;
        }
        Ok(())
    }

    fn confirm(&mut self, state: &mut State) -> Inference {
        self.propagate(state)
    }

    /// The note has two vertices that are cut apart, and the vertex whose value was inferred.
    fn explain(
        &mut self,
        [root, far, inferred]: Note,
        before: usize,
        state: &State,
        causes: &mut Vec<Literal>,
    ) -> u64 {
        if root == NONE {
            causes.extend(self.literals.iter().map(|&x| if state.is_true(x) { x } else { !x }));
            return self.literals.len() as u64;
        }
        causes.push(self.literals[root as usize]);
        causes.extend((inferred != far).then(|| self.literals[far as usize]));
        causes.extend((inferred != NONE).then_some(self.holds));

        // The cut is what stops the far side, as far as the root's side comes up against it.
        let literals = std::mem::take(&mut self.literals);
        let is_open = |vertex: u32, _| {
            vertex != inferred && !state.was_true(!literals[vertex as usize], before)
        };
        let (_, far_work) = self.flood(far, is_open);
        let far_time = self.clock;
        let (cut, near_work) = self.flood(root, |_, time| time != far_time);
        causes.extend(
            cut.into_iter().filter(|&vertex| vertex != inferred).map(|x| !literals[x as usize]),
        );
        self.literals = literals;
        far_work + near_work
    }
}
