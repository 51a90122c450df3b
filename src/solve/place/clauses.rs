//! Placements by the SAT solver: one of them, or each in turn.

use std::ops::ControlFlow;

use crate::kernel::constraint::{self, Constraint};
use crate::kernel::error::Result;
use crate::kernel::model::place::{Layout, Model, Spot};
use crate::kernel::question::place::Puzzle;
use crate::run::Run;
use crate::sat::encode::place::estimate_literals;
use crate::sat::solver::{self, Purpose, Solver};

/// Receives each placement, and says whether to go on.
pub type VisitPlacement<'a> = &'a mut dyn FnMut(&[Spot]) -> Result<ControlFlow<()>>;

/// A solver that has the model's constraints and some more.
pub fn load(
    model: &Model,
    more: &[Constraint],
    purpose: Purpose,
    run: &Run,
) -> Result<Box<dyn Solver>> {
    constraint::require_size(estimate_literals(model.system.constraints.iter().chain(more)))?;
    let mut solver = solver::new_solver(run, purpose)?;
    model.system.add_to(solver.as_mut());
    more.iter().for_each(|constraint| constraint::add_constraint(solver.as_mut(), constraint));
    Ok(solver)
}

/// Visits each placement that scores `best`, if that is given and none scores more.
pub fn for_each(
    puzzle: &Puzzle,
    model: &Model,
    best: Option<i64>,
    implied: Vec<Constraint>,
    run: &Run,
    visit: VisitPlacement,
) -> Result<()> {
    let more: Vec<_> = best.map(|best| model.demand(best)).into_iter().chain(implied).collect();
    let mut solver = load(model, &more, Purpose::Enumerate, run)?;
    let weights = &model.scoring.weights;
    let has_one_sign =
        weights.iter().all(|&weight| weight > 0) || weights.iter().all(|&weight| weight < 0);
    // Where no solution holds another, it is enough to forbid a solution's own pieces.
    let none_holds_another = (best.is_some() && has_one_sign)
        || puzzle.armies.iter().all(|army| army.count.only().is_some());
    while let Some(assignment) = solver.solve()? {
        if visit(&model.layout.placement(&assignment))?.is_break() {
            break;
        }
        let variables = (0..model.layout.spot_count()).map(Layout::variable);
        let opposite = variables.map(|variable| variable.lit(!assignment.holds(variable)));
        solver.add_clause(
            &opposite
                .filter(|&literal| !literal.is_positive() || !none_holds_another)
                .collect::<Vec<_>>(),
        );
    }
    Ok(())
}
