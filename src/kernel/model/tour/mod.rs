//! A tour question as constraints over its moves.
//!
//! Every tour is a cycle here: an open one passes through a hub, an extra vertex joined to every
//! cell, whose two edges mark the ends. A path that may leave cells out has a "skipped" variable
//! for each. Edges that a required symmetry exchanges share one variable. The constraints give each
//! vertex two edges; that they form a single cycle is left to the cuts, which are too many to list.
//!
//! The one solution with no cycle is a path of a single cell: see [`one_cell_paths`].

mod crossing;
mod symmetry;

pub use crossing::crossing_pairs;

use crate::kernel::board::{Cell, MoveGraph, Symmetry};
use crate::kernel::constraint::{Constraint, System, Var};
use crate::kernel::error::{Result, ensure};
use crate::kernel::limits::MAX_LITERALS;
use crate::kernel::question::TourQuestion;

/// The constraints of a tour question. Constraint `v` is the degree of vertex `v`, the hub
/// included.
pub struct TourModel<'a> {
    pub question: &'a TourQuestion,
    pub graph: &'a MoveGraph,
    pub system: System,
    /// The moves in sorted order, then each cell's edge to the hub.
    edges: Vec<(u32, u32)>,
    /// For each vertex, its neighbours in order, each with the variable of the edge to it.
    links: Vec<(u32, Var)>,
    first_link: Vec<usize>,
    /// The variable of each edge, then of each cell's "skipped".
    variables: Vec<Var>,
    /// How many cells may be skipped.
    spare_cells: u32,
    /// The constraint that limits the skipped cells.
    pub skip_constraint: Option<u32>,
    /// The constraints that place the cells named by `from` and `to`.
    pub named_constraints: std::ops::Range<u32>,
    /// The constraints that say how a required symmetry acts on the cycle.
    pub symmetry_constraints: std::ops::Range<u32>,
}

/// The paths of one cell that answer the question.
pub fn one_cell_paths(question: &TourQuestion) -> impl Iterator<Item = Cell> + '_ {
    let allowed = !question.closed && (question.longest || question.cells().nth(1).is_none());
    let group = Symmetry::group_of(question.symmetry);
    question.cells().take_while(move |_| allowed).filter(move |&cell| {
        question.named_cells().all(|named| named == cell)
            && group.iter().all(|&transform| question.board.image(transform, cell) == cell)
    })
}

impl<'a> TourModel<'a> {
    /// For a longest path, the constraints ask for at least `least_cells`; otherwise that is
    /// ignored.
    pub fn new(question: &'a TourQuestion, graph: &'a MoveGraph, least_cells: u32) -> Result<Self> {
        let cells = graph.vertex_count();
        let terms = 2 * graph.move_count() as u64 + 4 * u64::from(cells);
        ensure!(
            terms <= MAX_LITERALS,
            Input,
            "the constraints for this board would hold {terms} terms, and the limit is {MAX_LITERALS}: choose a smaller board"
        );
        let mut edges: Vec<_> = graph.moves().collect();
        if !question.closed {
            edges.extend((0..cells).map(|vertex| (vertex, cells)));
        }
        let mut model = Self {
            question,
            graph,
            system: System::default(),
            edges,
            links: Vec::new(),
            first_link: Vec::new(),
            variables: Vec::new(),
            spare_cells: if question.longest { cells.saturating_sub(least_cells) } else { 0 },
            skip_constraint: None,
            named_constraints: 0..0,
            symmetry_constraints: 0..0,
        };
        model.number_variables();
        model.link_vertices();
        model.add_constraints(least_cells)?;
        Ok(model)
    }

    /// Numbers the orbits of edges, then of skipped cells, in the order of their first members.
    fn number_variables(&mut self) {
        let skips = if self.question.longest { self.graph.vertex_count() as usize } else { 0 };
        let unnumbered = Var::new(0);
        self.variables = vec![unnumbered; self.edges.len() + skips];
        for item in 0..self.variables.len() {
            if self.variables[item] != unnumbered {
                continue;
            }
            self.system.variables += 1;
            self.variables[item] = Var::new(self.system.variables);
            for &transform in &Symmetry::group_of(self.question.symmetry)[1..] {
                let image = match self.edges.get(item) {
                    Some(&(u, v)) => {
                        self.edge_number(self.image(transform, u), self.image(transform, v))
                    }
                    None => {
                        self.edges.len()
                            + self.image(transform, (item - self.edges.len()) as u32) as usize
                    }
                };
                self.variables[image] = self.variables[item];
            }
        }
    }

    fn edge_number(&self, u: u32, v: u32) -> usize {
        let (edge, moves) = ((u.min(v), u.max(v)), self.graph.move_count());
        if Some(edge.1) == self.hub() {
            moves + edge.0 as usize
        } else {
            self.edges[..moves].partition_point(|&other| other < edge)
        }
    }

    fn link_vertices(&mut self) {
        let vertices = self.vertex_count() as usize;
        let mut next = vec![0; vertices + 1];
        self.edges
            .iter()
            .flat_map(|&(u, v)| [u, v])
            .for_each(|vertex| next[vertex as usize + 1] += 1);
        (1..=vertices).for_each(|vertex| next[vertex] += next[vertex - 1]);
        self.first_link = next.clone();
        self.links = vec![(0, Var::FIRST); 2 * self.edges.len()];
        for (&(u, v), &variable) in self.edges.iter().zip(&self.variables) {
            for (from, to) in [(u, v), (v, u)] {
                self.links[next[from as usize]] = (to, variable);
                next[from as usize] += 1;
            }
        }
    }

    fn add_constraints(&mut self, least_cells: u32) -> Result<()> {
        let (question, cells) = (self.question, self.graph.vertex_count());
        let degree = |vertex| {
            let edges = self.links(vertex).iter().map(|link| (link.1, 1));
            Constraint::new(edges.chain(self.skip(vertex).map(|skip| (skip, 2))), Some(2), Some(2))
        };
        let mut constraints: Vec<Constraint> = (0..self.vertex_count()).map(degree).collect();
        for vertex in question.named_cells().filter_map(|cell| self.graph.vertex(cell)) {
            constraints.push(match self.hub() {
                Some(hub) => Constraint::exactly(1, self.edge(vertex, hub)),
                None => Constraint::exactly(0, self.skip(vertex)),
            });
        }
        self.named_constraints = self.vertex_count()..constraints.len() as u32;
        if question.longest {
            self.skip_constraint = Some(constraints.len() as u32);
            constraints.push(Constraint::at_most(
                i64::from(cells) - i64::from(least_cells),
                (0..cells).filter_map(|vertex| self.skip(vertex)),
            ));
        }
        let first = constraints.len() as u32;
        constraints.extend(symmetry::constraints(self));
        self.symmetry_constraints = first..constraints.len() as u32;
        if question.uncrossed {
            let pairs = crossing_pairs(self.graph)?;
            constraints.extend(
                pairs
                    .into_iter()
                    .map(|(a, b)| Constraint::at_most(1, [self.variables[a], self.variables[b]])),
            );
        }
        self.system.constraints = constraints;
        Ok(())
    }

    /// The hub of an open tour, which comes after the cells.
    pub fn hub(&self) -> Option<u32> {
        (!self.question.closed).then(|| self.graph.vertex_count())
    }

    /// The number of cells, and of hubs.
    pub fn vertex_count(&self) -> u32 {
        self.graph.vertex_count() + u32::from(!self.question.closed)
    }

    /// Each edge's two vertices, the lower first, and its variable.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32, Var)> + '_ {
        self.edges.iter().zip(&self.variables).map(|(&(u, v), &variable)| (u, v, variable))
    }

    /// A vertex's neighbours in order, each with the variable of the edge to it.
    pub fn links(&self, vertex: u32) -> &[(u32, Var)] {
        &self.links[self.first_link[vertex as usize]..self.first_link[vertex as usize + 1]]
    }

    /// The variable of the edge between two vertices.
    pub fn edge(&self, u: u32, v: u32) -> Option<Var> {
        let links = self.links(u);
        links.binary_search_by_key(&v, |link| link.0).ok().map(|place| links[place].1)
    }

    /// The variable that says that a vertex is left out, where it may be.
    pub fn skip(&self, vertex: u32) -> Option<Var> {
        self.variables.get(self.edges.len() + vertex as usize).copied()
    }

    /// Whether every solution visits one of any `size` vertices that do, or do not, hold the hub.
    pub fn must_visit(&self, size: usize, holds_hub: bool) -> bool {
        holds_hub || size > self.spare_cells as usize
    }

    /// The constraint "two edges cross the border of `vertices`", which a cycle with a vertex on
    /// each side satisfies. A side that might be left out whole needs a named vertex, whose
    /// skipping excuses the constraint.
    pub fn cut(
        &self,
        vertices: &[u32],
        inside: Option<u32>,
        outside: Option<u32>,
    ) -> std::result::Result<Constraint, String> {
        let all = self.vertex_count();
        let holds = |vertex: u32| vertices.binary_search(&vertex).is_ok();
        if !vertices.is_sorted_by(|a, b| a < b)
            || vertices.iter().chain(&inside).chain(&outside).any(|&vertex| vertex >= all)
        {
            return Err(format!("the vertices must be in order, without repeats, and below {all}"));
        }
        let mut terms = Vec::new();
        for (is_inside, size, named) in
            [(true, vertices.len(), inside), (false, all as usize - vertices.len(), outside)]
        {
            match named {
                Some(vertex) if holds(vertex) == is_inside => {
                    terms.extend(self.skip(vertex).map(|skip| (skip, 2)))
                }
                None if self
                    .must_visit(size, self.hub().is_some_and(|hub| holds(hub) == is_inside)) => {}
                _ => {
                    let side = if is_inside { "inside" } else { "outside" };
                    return Err(format!(
                        "the set is no cut: nothing makes the tour visit a vertex {side} it"
                    ));
                }
            }
        }
        let crossing =
            vertices.iter().flat_map(|&vertex| self.links(vertex)).filter(|link| !holds(link.0));
        terms.extend(crossing.map(|link| (link.1, 1)));
        Ok(Constraint::new(terms, Some(2), None))
    }
}
