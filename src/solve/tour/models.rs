//! Every solution of a tour problem, by the model-counting loop.
//!
//! A model with several cycles gets the subtour cuts that it violates. A model with one is a
//! solution, and is then blocked by its own edges: no other cycle has them all.

use std::ops::ControlFlow;

use super::cuts::violated_cuts;
use crate::algo::pseudo_boolean::as_point;
use crate::kernel::constraint::{Constraint, add_constraint};
use crate::kernel::error::{Result, bail};
use crate::kernel::graph::Subset;
use crate::kernel::lower::tour::{TourModel, TourProblem};
use crate::run::Run;
use crate::sat::encode::tour::chosen_cycle;
use crate::sat::solver::{Purpose, new_solver};

/// Visits the cycle of each solution that has exactly `size` vertices, two or more, and that
/// `fixing` maps to itself.
pub fn for_each_by_sat(
    problem: &TourProblem,
    size: u32,
    fixing: Subset,
    run: &Run,
    visit: &mut dyn FnMut(&[u32]) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (graph, model) = (problem.graph, TourModel::new(problem, size)?);
    model.system.require_translatable()?;
    let mut solver = new_solver(run, Purpose::Enumerate)?;
    model.system.add_to(solver.as_mut());
    let skips = (0..graph.vertex_count()).filter_map(|vertex| model.skip(vertex));
    add_constraint(
        solver.as_mut(),
        &Constraint::at_least(i64::from(graph.vertex_count()) - i64::from(size), skips),
    );
    for (u, v, edge) in model.edges() {
        for symmetry in fixing.iter().skip(1) {
            let image = model.edge(problem.image(symmetry, u), problem.image(symmetry, v));
            image
                .into_iter()
                .for_each(|image| solver.add_clause(&[edge.negative(), image.positive()]));
        }
    }
    while let Some(solution) = solver.solve()? {
        run.check()?;
        let Some(cycle) = chosen_cycle(&model, &solution) else {
            bail!(Failed, "a model of the degree constraints has no cycle")
        };
        if cycle.len() < size as usize + usize::from(!problem.closed) {
            let cuts = violated_cuts(&model, &as_point(&solution, model.system.variables));
            cuts.iter()
                .filter_map(|cut| cut.1.clause())
                .for_each(|clause| solver.add_clause(&clause));
            continue;
        }
        let mut used: Vec<_> = model
            .edges()
            .filter(|edge| solution.holds(edge.2))
            .map(|edge| edge.2.negative())
            .collect();
        used.sort_unstable();
        used.dedup();
        solver.add_clause(&used);
        if visit(&cycle)?.is_break() {
            break;
        }
    }
    Ok(())
}
