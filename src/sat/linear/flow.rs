//! "One cycle" as linear constraints, by a flow. See `encodings/flow.md`.
//!
//! The root sends out a flow, of which every other visited vertex keeps a unit, and only a used
//! edge carries any. A second cycle would get none. Reference: Gavish and Graves, "The travelling
//! salesman problem and related problems", 1978.

use super::Number;
use crate::kernel::constraint::{Constraint, System, Var};
use crate::kernel::lower::tour::TourModel;

/// The flow's place in a system.
pub struct Flow {
    /// The most that an edge carries.
    pub capacity: i64,
    /// For each vertex, what it gets from each of its links.
    pub inflows: Vec<Vec<Number>>,
    /// For each vertex, the constraint that limits what its first link brings. The others follow.
    first_limit: Vec<u32>,
    /// For each vertex but a fixed root, the constraint that it keeps a unit.
    pub keeps: Vec<Option<u32>>,
    /// If no vertex is sure to be visited, the constraint that there is one root.
    pub one_root: Option<u32>,
}

impl Flow {
    /// Adds the flow to a system that has the model's variables.
    pub fn add_to(system: &mut System, model: &TourModel) -> Self {
        let vertices = 0..model.vertex_count();
        let capacity = i64::from(model.vertex_count());
        let mut declare = |count: u32| {
            system.variables += count;
            Var::new(system.variables - count + 1)
        };
        let fixed_root = model.hub().or(model.skip(0).is_none().then_some(0));
        let first_root = fixed_root.is_none().then(|| declare(model.vertex_count()));
        let root = |vertex: u32| first_root.map(|first| first.offset(vertex));
        let bits = capacity.ilog2() + 1;
        let inflows = |vertex| {
            model.links(vertex).iter().map(|_| Number { first: declare(bits), bits }).collect()
        };
        let inflows = vertices.clone().map(inflows).collect();
        let mut flow =
            Self { capacity, inflows, first_limit: Vec::new(), keeps: Vec::new(), one_root: None };

        let constraints = &mut system.constraints;
        for vertex in vertices.clone() {
            flow.first_limit.push(constraints.len() as u32);
            let mut kept = Vec::new();
            for (&(other, edge), inflow) in model.links(vertex).iter().zip(flow.of(vertex)) {
                let room = inflow.times(-1).chain([(edge, capacity)]);
                constraints.push(Constraint::new(room, Some(0), None));
                kept.extend(inflow.times(1).chain(flow.between(model, vertex, other).times(-1)));
            }
            let is_sink = Some(vertex) != fixed_root;
            flow.keeps.push(is_sink.then_some(constraints.len() as u32));
            kept.extend(model.skip(vertex).map(|skip| (skip, 1)));
            kept.extend(root(vertex).map(|root| (root, capacity)));
            constraints.extend(is_sink.then(|| Constraint::new(kept, Some(1), None)));
        }
        if first_root.is_some() {
            flow.one_root = Some(constraints.len() as u32);
            constraints.push(Constraint::exactly(1, vertices.clone().filter_map(root)));
            let both = |vertex| root(vertex).into_iter().chain(model.skip(vertex));
            constraints.extend(vertices.map(|vertex| Constraint::at_most(1, both(vertex))));
        }
        flow
    }

    fn of(&self, vertex: u32) -> &[Number] {
        &self.inflows[vertex as usize]
    }

    /// What goes from one vertex to a neighbour.
    pub fn between(&self, model: &TourModel, from: u32, to: u32) -> Number {
        self.of(to)[model.links(to).partition_point(|link| link.0 < from)]
    }

    /// The constraint that limits what a vertex gets from the link in this place.
    pub fn limit(&self, vertex: u32, place: usize) -> u32 {
        self.first_limit[vertex as usize] + place as u32
    }
}
