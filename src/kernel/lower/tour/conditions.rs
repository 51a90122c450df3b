//! Conditions on a tour problem, in terms of vertices alone.

use super::TourProblem;
use crate::kernel::graph::Element;
use crate::kernel::question::Length;

/// Two adjacent vertices, the lower first.
pub type Edge = (u32, u32);

pub fn edge(u: u32, v: u32) -> Edge {
    (u.min(v), u.max(v))
}

/// The default sets none. [`TourProblem::under`] sorts the lists.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    pub used: Vec<Edge>,
    pub avoided: Vec<Edge>,
    /// Numbers from 1, each with the vertex that has it.
    pub clues: Vec<(u32, u32)>,
    /// Beside clues: the vertex that has the last number of a path.
    pub last: Option<u32>,
    pub length: Option<Length>,
    /// Whether the model needs variables for the vertices' numbers.
    pub is_numbered: bool,
}

impl Conditions {
    pub fn uses(&self, u: u32, v: u32) -> bool {
        self.used.binary_search(&edge(u, v)).is_ok()
    }

    pub fn avoids(&self, u: u32, v: u32) -> bool {
        self.avoided.binary_search(&edge(u, v)).is_ok()
    }

    /// Whether any edge is demanded or forbidden.
    pub fn names_edges(&self) -> bool {
        !self.used.is_empty() || !self.avoided.is_empty()
    }
}

impl TourProblem<'_> {
    /// The problem, which had no conditions, with these.
    pub fn under(mut self, mut conditions: Conditions) -> Self {
        let whole = [Length::Exactly, Length::AtLeast].map(|of| of(self.graph.vertex_count()));
        conditions.length = conditions.length.filter(|length| !whole.contains(length));
        self.longest |= conditions.length.is_some();
        self.conditions = conditions;

        let last = self.fixed_size().and_then(|size| Some((size, self.conditions.last.take()?)));
        self.conditions.clues.extend(last);
        self.conditions.clues.sort_unstable();
        self.conditions.clues.dedup();
        if !self.conditions.clues.is_empty() && !self.state_clues_as_edges() {
            self.conditions.is_numbered = true;
        }
        for edges in [&mut self.conditions.used, &mut self.conditions.avoided] {
            edges.sort_unstable();
            edges.dedup();
        }
        self
    }

    /// The vertices on every solution, if the problem fixes that.
    pub fn fixed_size(&self) -> Option<u32> {
        match self.conditions.length {
            Some(Length::Exactly(size)) => Some(size),
            _ => (!self.longest).then(|| self.graph.vertex_count()),
        }
    }

    /// The fewest vertices that a length which is not fixed allows.
    pub fn least_size(&self) -> u32 {
        match self.conditions.length {
            Some(Length::AtLeast(size)) => size,
            _ => 0,
        }
    }

    /// Clues that run on from an end of a path, or that form one run on a circuit, say no more than
    /// their edges and that end. Such a problem keeps every fast method.
    fn state_clues_as_edges(&mut self) -> bool {
        let (clues, size) = (&self.conditions.clues, self.fixed_size());
        let runs: Vec<_> = clues.chunk_by(|a, b| b.0 - a.0 == 1).collect();
        let steps = runs.iter().flat_map(|run| run.windows(2));
        let edges: Vec<_> = steps.map(|step| edge(step[0].1, step[1].1)).collect();

        let mut vertices: Vec<_> = clues.iter().map(|clue| clue.1).collect();
        vertices.sort_unstable();
        let is_consistent = vertices.is_sorted_by(|a, b| a < b)
            && clues.is_sorted_by(|a, b| a.0 < b.0)
            && clues.iter().all(|clue| size.is_none_or(|size| clue.0 <= size))
            && edges.iter().all(|&(u, v)| self.graph.joins(u, v));

        let is_end = |clue: &(u32, u32)| clue.0 == 1 || Some(clue.0) == size;
        let is_anchored = match self.closed {
            true => runs.len() == 1 && (size.is_some() || clues[0].0 == 1),
            false => runs.iter().all(|run| run.iter().any(is_end)),
        };
        if !is_consistent || !is_anchored || self.conditions.last.is_some() {
            return false;
        }
        self.named = match self.closed {
            true => vec![clues[0].1],
            false => clues.iter().filter(|clue| is_end(clue)).map(|clue| clue.1).collect(),
        };
        self.conditions.used.extend(edges);
        true
    }

    /// Whether a symmetry of the graph keeps each clue, the used edges and the avoided edges.
    pub fn keeps_conditions(&self, symmetry: Element) -> bool {
        let conditions = &self.conditions;
        let image = |vertex| self.image(symmetry, vertex);
        let mut numbered = conditions.clues.iter().map(|clue| clue.1).chain(conditions.last);
        numbered.all(|vertex| image(vertex) == vertex)
            && conditions.used.iter().all(|&(u, v)| conditions.uses(image(u), image(v)))
            && conditions.avoided.iter().all(|&(u, v)| conditions.avoids(image(u), image(v)))
    }

    /// Whether a cycle has a length and the edges that the conditions allow.
    pub fn admits(&self, cycle: &[u32]) -> bool {
        let size = (cycle.len() as u32).saturating_sub(u32::from(!self.closed));
        let steps = || cycle.iter().zip(cycle.iter().cycle().skip(1));
        let conditions = &self.conditions;
        self.fixed_size().is_none_or(|wanted| size == wanted)
            && size >= self.least_size()
            && (!conditions.names_edges()
                || (steps().filter(|&(&u, &v)| conditions.uses(u, v)).count()
                    == conditions.used.len()
                    && !steps().any(|(&u, &v)| conditions.avoids(u, v))))
    }

    /// Whether the conditions let a vertex be a path by itself.
    pub(super) fn admits_alone(&self, vertex: u32) -> bool {
        let conditions = &self.conditions;
        conditions.length.is_none_or(|length| length.admits(1))
            && conditions.used.is_empty()
            && conditions.clues.iter().all(|&clue| clue == (1, vertex))
    }
}
