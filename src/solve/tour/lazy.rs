//! What the exact searches need from a tour: its subtour cuts, and a way from a near miss to a
//! solution.

use super::cuts::violated_cuts;
use super::find::{Candidates, Joiner, TwoFactor};
use super::tuning::REPAIR_WORK;
use crate::algo::pseudo_boolean::{LazyConstraints, Trail};
use crate::kernel::constraint::{Assignment, Constraint};
use crate::kernel::error::Result;
use crate::kernel::lower::tour::TourModel;
use crate::kernel::proof::Step;
use crate::run::Run;

pub struct SubtourCuts<'a> {
    model: &'a TourModel<'a>,
    run: &'a Run,
    /// The edges that were open when the search began.
    graph: Candidates,
    symmetries: Vec<Vec<u32>>,
    repairs: u64,
    /// The longest cycle that a repair has made, even if the constraints ask for more.
    pub longest: Vec<u32>,
}

/// The edges that the trail leaves open, with those that it has fixed as pinned.
pub fn open_edges(model: &TourModel, trail: &Trail) -> Candidates {
    let free = |vertex| {
        model.links(vertex).iter().filter(|link| trail.value(link.1).is_none()).map(|link| link.0)
    };
    let pinned =
        model.edges().filter(|edge| trail.value(edge.2) == Some(true)).map(|(u, v, _)| (u, v));
    Candidates::new(model.vertex_count(), free, pinned.collect())
}

/// Fills every vertex, and hands the factor to a joiner. A vertex that cannot be filled ends the
/// attempt, unless `may_skip` lets it be left out.
pub fn filled<'a>(
    mut factor: TwoFactor<'a>,
    may_skip: impl Fn(u32) -> bool,
    symmetries: &'a [Vec<u32>],
    run: &Run,
    stream: u64,
) -> Result<Option<Joiner<'a>>> {
    let mut random = run.random(stream);
    let mut pending = factor.filling_order();
    pending.reverse();
    let mut next_check = 0;
    while let Some(vertex) = pending.pop() {
        if factor.work >= next_check {
            run.check()?;
            next_check = factor.work + 100_000;
        }
        if !factor.fill(vertex, &mut random) {
            if factor.is_pinned(vertex) || !may_skip(vertex) {
                return Ok(None);
            }
            pending.extend(factor.loose_links(vertex));
            factor.skip(vertex);
        }
    }
    Ok(Some(Joiner::new(factor, symmetries, random)))
}

impl<'a> SubtourCuts<'a> {
    /// The trail must be free of contradictions by propagation.
    pub fn new(model: &'a TourModel<'a>, trail: &Trail, run: &'a Run) -> Self {
        let image = |transform| {
            (0..model.vertex_count()).map(|vertex| model.problem.image(transform, vertex)).collect()
        };
        let symmetries = model.problem.demanded.iter().skip(1).map(image).collect();
        Self {
            model,
            run,
            graph: open_edges(model, trail),
            symmetries,
            repairs: 0,
            longest: Vec::new(),
        }
    }

    /// A cycle near the point that meets the question, apart perhaps from its length.
    fn nearby_cycle(&self, point: &[f64]) -> Option<Vec<u32>> {
        let model = self.model;
        let mut factor = TwoFactor::new(&self.graph);
        for vertex in 0..model.vertex_count() {
            if model.skip(vertex).is_some_and(|skip| point[skip.index()] > 0.5)
                && !factor.is_pinned(vertex)
            {
                factor.skip(vertex);
            }
        }
        let mut likely: Vec<_> = model
            .edges()
            .filter(|&(u, v, edge)| point[edge.index()] > 0.2 && self.graph.free.joins(u, v))
            .collect();
        likely.sort_by(|a, b| point[b.2.index()].total_cmp(&point[a.2.index()]));
        // Rounding a fractional point would not keep its symmetry.
        if !self.symmetries.is_empty() && point.iter().any(|value| value.fract() != 0.0) {
            return None;
        }
        likely.into_iter().for_each(|(u, v, _)| factor.offer(u, v));
        let mut joiner = filled(
            factor,
            |vertex| model.skip(vertex).is_some(),
            &self.symmetries,
            self.run,
            self.repairs,
        )
        .ok()??;
        let vertices = u64::from(model.vertex_count());
        // A symmetric walk traces all cycles for each flip.
        let budget =
            REPAIR_WORK * vertices * if self.symmetries.is_empty() { 1 } else { 1 + vertices / 50 };
        joiner.advance(budget, self.run).ok()?;
        let named = model.hub().or(model.problem.named.first().copied());
        let cycle =
            named.map_or(joiner.cycles.largest(), |vertex| joiner.cycles.containing(vertex))?;
        Some(joiner.cycles.vertices(cycle).to_vec())
    }

    /// The values that a cycle gives the variables, unless it lacks the symmetry that shares them.
    fn solution(&self, cycle: &[u32]) -> Option<Assignment> {
        let model = self.model;
        let mut values = vec![false; model.system.variables as usize + 1];
        let mut visited = vec![false; model.vertex_count() as usize];
        for (&u, &v) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
            values[model.edge(u, v)?.index()] = true;
            visited[u as usize] = true;
        }
        for vertex in (0..model.vertex_count()).filter(|&vertex| !visited[vertex as usize]) {
            values[model.skip(vertex)?.index()] = true;
        }
        let used = model.edges().filter(|edge| values[edge.2.index()]).count();
        (used == cycle.len()).then(|| values[1..].iter().copied().collect())
    }
}

impl LazyConstraints for SubtourCuts<'_> {
    fn separate(&mut self, point: &[f64]) -> Vec<(Step, Constraint)> {
        violated_cuts(self.model, point)
    }

    fn repair(&mut self, point: &[f64]) -> Option<Assignment> {
        if self.model.problem.crossings.is_some() || self.model.problem.conditions.is_numbered {
            return None;
        }
        self.repairs += 1;
        let cycle = self.nearby_cycle(point)?;
        let solution = self.solution(&cycle)?;
        let mut broken = (0..)
            .zip(&self.model.system.constraints)
            .filter(|(_, constraint)| !constraint.holds(&solution))
            .map(|(number, _)| number);
        let first_broken = broken.next();
        if first_broken.is_none() {
            return Some(solution);
        }
        if first_broken == self.model.skip_constraint
            && broken.next().is_none()
            && cycle.len() > self.longest.len()
        {
            self.longest = cycle;
        }
        None
    }
}
