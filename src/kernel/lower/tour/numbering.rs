//! The number that each vertex has along a tour, as variables "vertex v has number k".
//!
//! Each visited vertex has one number, and no two have the same. Each number but 1 has the one
//! before it on a neighbour, and the edge between them is used. So the numbers run from 1 along a
//! path through all the visited vertices, and the degree constraints leave only the edges that
//! close it. Every other constraint here follows from those, and is there for propagation.
//!
//! Vertex v has a variable for k only if a walk from the clues on either side can be there.

use super::TourModel;
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::error::{Result, ensure};

/// The most arcs between the candidates for consecutive numbers. Each makes two constraints.
const MAX_ARCS: usize = 4_000_000;

/// For each number from 1, the vertices that may have it, in order.
#[derive(Default)]
pub struct Numbering {
    candidates: Vec<Vec<u32>>,
    /// The variable of each number's first candidate. The others follow it.
    firsts: Vec<Var>,
}

impl Numbering {
    /// Adds the variables and constraints to a model that has its edges.
    pub(super) fn add_to(model: &mut TourModel) -> Result<Self> {
        let mut numbering = Self { candidates: candidates(model)?, firsts: Vec::new() };
        for vertices in &numbering.candidates {
            numbering.firsts.push(Var::new(model.system.variables + 1));
            model.system.variables += vertices.len() as u32;
        }
        let mut constraints = numbering.one_each(model);
        for number in 1..=numbering.greatest() {
            for (vertex, here) in numbering.holders(number) {
                numbering.add_steps(model, (number, vertex, here), &mut constraints);
            }
        }
        model.system.constraints.extend(constraints);
        Ok(numbering)
    }

    /// The greatest number that a vertex can have.
    pub fn greatest(&self) -> u32 {
        self.candidates.len() as u32
    }

    /// The variable "the vertex has this number", unless it never does.
    pub fn has(&self, vertex: u32, number: u32) -> Option<Var> {
        let index = number.checked_sub(1)? as usize;
        let place = self.candidates.get(index)?.binary_search(&vertex).ok()?;
        Some(self.firsts[index].offset(place as u32))
    }

    fn holders(&self, number: u32) -> impl Iterator<Item = (u32, Var)> + '_ {
        let first = self.firsts[number as usize - 1];
        (0..).zip(&self.candidates[number as usize - 1]).map(move |(at, &v)| (v, first.offset(at)))
    }

    /// The clues, one number for each visited vertex, and one vertex for each number in use.
    fn one_each(&self, model: &TourModel) -> Vec<Constraint> {
        let clues = model.problem.conditions.clues.iter();
        let mut constraints: Vec<_> =
            clues.map(|&(number, v)| Constraint::exactly(1, self.has(v, number))).collect();

        let vertices = 0..model.graph.vertex_count();
        let mut of_vertex: Vec<Vec<Var>> =
            vertices.map(|vertex| model.skip(vertex).into_iter().collect()).collect();
        for number in 1..=self.greatest() {
            self.holders(number).for_each(|(v, variable)| of_vertex[v as usize].push(variable));
            let holders = self.holders(number).map(|holder| (holder.1, 1));
            let least = (number <= numbers_in_use(model)).then_some(1);
            constraints.push(Constraint::new(holders, least, Some(1)));
        }
        constraints.extend(of_vertex.into_iter().map(|numbers| Constraint::exactly(1, numbers)));
        constraints
    }

    /// What follows for its neighbours when a vertex has a number.
    fn add_steps(
        &self,
        model: &TourModel,
        (number, vertex, here): (u32, u32, Var),
        constraints: &mut Vec<Constraint>,
    ) {
        let mut implies = |options: &mut dyn Iterator<Item = Lit>| {
            constraints.push(Constraint::at_least(1, options.chain([here.negative()])));
        };
        // On a circuit of a known size the numbers come round. Without that, 0 is nobody's number.
        let size = model.problem.fixed_size();
        let round = size.filter(|_| model.problem.closed);
        let before = if number == 1 { round.unwrap_or(0) } else { number - 1 };
        let after = if Some(number) == round { 1 } else { number + 1 };
        let is_inner = round.is_some() || number < numbers_in_use(model);

        let neighbours = model.graph.neighbours(vertex);
        let having = |number| neighbours.iter().filter_map(move |&u| self.has(u, number));
        if before > 0 {
            implies(&mut having(before).map(Var::positive));
        }
        if is_inner {
            implies(&mut having(after).map(Var::positive));
        }
        for &(other, edge) in model.links(vertex) {
            let sides = [before, after].map(|number| self.has(other, number));
            if Some(other) == model.hub() {
                if number == 1 || Some(number) == size {
                    implies(&mut [edge.positive()].into_iter());
                } else if is_inner {
                    implies(&mut [edge.negative()].into_iter());
                }
                continue;
            }
            if let Some(there) = sides[0] {
                implies(&mut [there.negative(), edge.positive()].into_iter());
            }
            if !model.problem.closed || (before > 0 && is_inner) {
                let sides = sides.into_iter().flatten().map(Var::positive);
                implies(&mut sides.chain([edge.negative()]));
            }
        }
    }
}

/// Every solution has the numbers up to this one.
fn numbers_in_use(model: &TourModel) -> u32 {
    let last_clue = model.problem.conditions.clues.last().map_or(1, |clue| clue.0);
    model.problem.fixed_size().unwrap_or(last_clue)
}

fn candidates(model: &TourModel) -> Result<Vec<Vec<u32>>> {
    let (graph, conditions) = (model.graph, &model.problem.conditions);
    let vertices = graph.vertex_count();
    let greatest = model.problem.fixed_size().map_or(vertices, |size| size.min(vertices));

    let mut clue_on = vec![None; vertices as usize];
    conditions.clues.iter().for_each(|&(number, v)| clue_on[v as usize] = Some(number));
    let may_have = |vertex: u32, number: u32| {
        let is_given = conditions.clues.binary_search_by_key(&number, |clue| clue.0).is_ok();
        clue_on[vertex as usize] == is_given.then_some(number)
            && (number > 1 || conditions.last != Some(vertex))
    };
    let mut arcs = 0;
    let mut step_from = |layer: &[u32], number: u32| {
        let mut next: Vec<u32> = layer.iter().flat_map(|&v| graph.neighbours(v)).copied().collect();
        arcs += next.len();
        ensure!(
            arcs <= MAX_ARCS,
            Input,
            "the cells of this board can be numbered in too many ways to state (the limit is {MAX_ARCS} steps): give more clues, or choose a smaller board"
        );
        next.sort_unstable();
        next.dedup();
        next.retain(|&vertex| may_have(vertex, number));
        Ok(next)
    };

    // Outwards from the first clue, and then back from the last number that is sure to be in use.
    let start = conditions.clues.first().map_or(1, |clue| clue.0.min(greatest)) as usize;
    let mut layers = vec![Vec::new(); greatest as usize];
    layers[start - 1] = (0..vertices).filter(|&v| may_have(v, start as u32)).collect();
    for index in start..layers.len() {
        layers[index] = step_from(&layers[index - 1], index as u32 + 1)?;
    }
    for index in (1..numbers_in_use(model).min(greatest) as usize).rev() {
        let mut earlier = step_from(&layers[index], index as u32)?;
        earlier.retain(|vertex| index < start || layers[index - 1].binary_search(vertex).is_ok());
        layers[index - 1] = earlier;
    }
    Ok(layers)
}
