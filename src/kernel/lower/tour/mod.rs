//! A tour problem as constraints over the edges of its graph.
//!
//! Every tour is a cycle here: an open one passes through a hub, an extra vertex joined to every
//! other, whose two edges mark the ends. A path that may leave vertices out has a "skipped"
//! variable for each. Edges that a required symmetry exchanges share one variable. The constraints
//! ask for a 2-factor; that it is a single cycle is left to the subtour cuts, which are too many to
//! list.
//!
//! Only `board` and `crossing` know of boards.

mod board;
mod conditions;
mod crossing;
mod numbering;
mod problem;
mod rules;
mod symmetry;

pub use board::one_cell_paths;
pub use conditions::{Conditions, edge};
pub use numbering::Numbering;
pub use problem::TourProblem;
pub use rules::RuledModel;

use crate::kernel::constraint::{Constraint, System, Var};
use crate::kernel::error::{Result, ensure};
use crate::kernel::graph::{Graph, Lists};
use crate::kernel::limits::MAX_LITERALS;

/// The constraints of a tour question. Constraint `v` is the degree of vertex `v`, the hub
/// included.
pub struct TourModel<'a> {
    pub problem: &'a TourProblem<'a>,
    pub graph: &'a Graph,
    pub system: System,
    /// The graph's edges in sorted order, then each vertex's edge to the hub.
    edges: Vec<(u32, u32)>,
    /// For each vertex, its neighbours in order, each with the variable of the edge to it.
    links: Lists<(u32, Var)>,
    /// The variable of each edge, then of each vertex's "skipped".
    variables: Vec<Var>,
    /// How many vertices may be skipped.
    spare_vertices: u32,
    /// The constraint that limits the skipped vertices.
    pub skip_constraint: Option<u32>,
    /// The constraints that place the named vertices, and then the used and the avoided edges.
    pub named_constraints: std::ops::Range<u32>,
    /// The constraints that say how a required symmetry acts on the cycle.
    pub symmetry_constraints: std::ops::Range<u32>,
    /// The vertices' numbers along the tour, where the conditions need them.
    pub numbering: Numbering,
}

impl<'a> TourModel<'a> {
    /// The constraints ask for at least `least_vertices`, unless the problem fixes the size.
    pub fn new(problem: &'a TourProblem<'a>, least_vertices: u32) -> Result<Self> {
        let graph = problem.graph;
        let vertices = graph.vertex_count();
        let least_vertices =
            problem.fixed_size().unwrap_or(least_vertices.max(problem.least_size()));
        let terms = 2 * graph.edge_count() as u64 + 4 * u64::from(vertices);
        ensure!(
            terms <= MAX_LITERALS,
            Input,
            "the constraints for this board would hold {terms} terms, and the limit is {MAX_LITERALS}: choose a smaller board"
        );
        let mut edges: Vec<_> = graph.edges().collect();
        if !problem.closed {
            edges.extend((0..vertices).map(|vertex| (vertex, vertices)));
        }
        let mut model = Self {
            problem,
            graph,
            system: System::default(),
            edges,
            links: Lists::with_capacity(0, 0),
            variables: Vec::new(),
            spare_vertices: if problem.longest {
                vertices.saturating_sub(least_vertices)
            } else {
                0
            },
            skip_constraint: None,
            named_constraints: 0..0,
            symmetry_constraints: 0..0,
            numbering: Numbering::default(),
        };
        model.number_variables();
        model.link_vertices();
        model.add_constraints(least_vertices);
        if problem.conditions.is_numbered {
            model.numbering = Numbering::add_to(&mut model)?;
        }
        Ok(model)
    }

    /// Numbers the orbits of edges, then of skipped vertices, in the order of their first members.
    fn number_variables(&mut self) {
        let skips = if self.problem.longest { self.graph.vertex_count() as usize } else { 0 };
        let unnumbered = Var::new(0);
        self.variables = vec![unnumbered; self.edges.len() + skips];
        for item in 0..self.variables.len() {
            if self.variables[item] != unnumbered {
                continue;
            }
            self.system.variables += 1;
            self.variables[item] = Var::new(self.system.variables);
            for symmetry in self.problem.demanded.iter().skip(1) {
                let image = |vertex| self.problem.image(symmetry, vertex);
                let image = match self.edges.get(item) {
                    Some(&(u, v)) => self.edge_number(image(u), image(v)),
                    None => self.edges.len() + image((item - self.edges.len()) as u32) as usize,
                };
                self.variables[image] = self.variables[item];
            }
        }
    }

    fn edge_number(&self, u: u32, v: u32) -> usize {
        let (edge, moves) = ((u.min(v), u.max(v)), self.graph.edge_count());
        if Some(edge.1) == self.hub() {
            moves + edge.0 as usize
        } else {
            self.edges[..moves].partition_point(|&other| other < edge)
        }
    }

    fn link_vertices(&mut self) {
        let edges = self.edges.iter().zip(&self.variables);
        let arcs = edges.flat_map(|(&(u, v), &variable)| [(u, (v, variable)), (v, (u, variable))]);
        self.links = Lists::new(self.vertex_count() as usize, arcs);
    }

    fn add_constraints(&mut self, least_vertices: u32) {
        let (problem, vertices) = (self.problem, self.graph.vertex_count());
        let degree = |vertex| {
            let edges = self.links(vertex).iter().map(|link| (link.1, 1));
            Constraint::new(edges.chain(self.skip(vertex).map(|skip| (skip, 2))), Some(2), Some(2))
        };
        let mut constraints: Vec<Constraint> = (0..self.vertex_count()).map(degree).collect();
        for &vertex in &problem.named {
            constraints.push(match self.hub() {
                Some(hub) => Constraint::exactly(1, self.edge(vertex, hub)),
                None => Constraint::exactly(0, self.skip(vertex)),
            });
        }
        for (times, edges) in [(1, &problem.conditions.used), (0, &problem.conditions.avoided)] {
            let made = |&(u, v): &(u32, u32)| Constraint::exactly(times, self.edge(u, v));
            constraints.extend(edges.iter().map(made));
        }
        self.named_constraints = self.vertex_count()..constraints.len() as u32;
        if problem.longest {
            self.skip_constraint = Some(constraints.len() as u32);
            let spare = i64::from(vertices) - i64::from(least_vertices);
            let skips = || (0..vertices).filter_map(|vertex| self.skip(vertex));
            constraints.push(Constraint::at_most(spare, skips()));
            constraints.extend(problem.fixed_size().map(|_| Constraint::at_least(spare, skips())));
        }
        let first = constraints.len() as u32;
        constraints.extend(symmetry::constraints(self));
        self.symmetry_constraints = first..constraints.len() as u32;
        let crossings = problem.crossings.iter().flatten();
        constraints.extend(
            crossings.map(|&(a, b)| Constraint::at_most(1, [self.variables[a], self.variables[b]])),
        );
        self.system.constraints = constraints;
    }

    /// The hub of an open tour, which comes after the graph's own vertices.
    pub fn hub(&self) -> Option<u32> {
        self.problem.hub()
    }

    /// The number of vertices, the hub included.
    pub fn vertex_count(&self) -> u32 {
        self.graph.vertex_count() + u32::from(!self.problem.closed)
    }

    /// Each edge's two vertices, the lower first, and its variable.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32, Var)> + '_ {
        self.edges.iter().zip(&self.variables).map(|(&(u, v), &variable)| (u, v, variable))
    }

    /// A vertex's neighbours in order, each with the variable of the edge to it.
    pub fn links(&self, vertex: u32) -> &[(u32, Var)] {
        self.links.of(vertex)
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
        holds_hub || size > self.spare_vertices as usize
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
