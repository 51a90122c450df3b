//! Placements by the SAT solver: one of them, or each in turn.

use std::ops::ControlFlow;

use super::problem::{Problem, variable};
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::constraint::{self, Constraint, System};
use crate::kernel::error::Result;
use crate::kernel::model::place::Spot;
use crate::run::Run;
use crate::sat::encode::tight;
use crate::sat::solver::{self, Purpose, Solver};

/// Receives each placement, and says whether to go on.
pub type VisitPlacement<'a> = &'a mut dyn FnMut(&[Spot]) -> Result<ControlFlow<()>>;

/// The problem's constraints and some more, as the solver should get them: without what is fixed,
/// and with clauses in place of tight counts.
pub fn simplified(problem: &Problem, more: &[Constraint]) -> System {
    let mut system = problem.system.clone();
    system.constraints.extend_from_slice(more);
    let mut trail = Trail::new(&system);
    if trail.propagate().is_err() {
        return System { constraints: vec![Constraint::contradiction()], ..system };
    }
    let tight = tight::tight_counts(&system, |x| trail.value(x) == Some(false));
    let mut reduced = system.reduced(&Vec::from_iter(trail.fixed()), &tight::replaced(&tight));
    reduced.constraints.extend(tight.iter().flat_map(|each| each.clauses(&system)));
    reduced
}

/// A solver that has the system.
pub fn solver_for(system: &System, purpose: Purpose, run: &Run) -> Result<Box<dyn Solver>> {
    constraint::require_size(run.options().encoding.literal_bounds(&system.constraints))?;
    let mut solver = solver::new_solver(run, purpose)?;
    system.add_to(solver.as_mut());
    Ok(solver)
}

/// A solver that has the problem's constraints and some more.
pub fn load(
    problem: &Problem,
    more: &[Constraint],
    purpose: Purpose,
    run: &Run,
) -> Result<Box<dyn Solver>> {
    solver_for(&simplified(problem, more), purpose, run)
}

/// Visits each placement that scores `best`, if that is given and none scores more.
pub fn for_each(
    problem: &Problem,
    best: Option<i64>,
    implied: Vec<Constraint>,
    run: &Run,
    visit: VisitPlacement,
) -> Result<()> {
    let more: Vec<_> = best.map(|best| problem.demand(best)).into_iter().chain(implied).collect();
    let mut solver = load(problem, &more, Purpose::Enumerate, run)?;
    let weights = || problem.armies.iter().map(|army| army.weight);
    let has_one_sign = weights().all(|weight| weight > 0) || weights().all(|weight| weight < 0);
    // Where no solution holds another, it is enough to forbid a solution's own pieces.
    let none_holds_another = (best.is_some() && has_one_sign)
        || problem.armies.iter().all(|army| army.limits.only().is_some());
    while let Some(assignment) = solver.solve()? {
        if visit(&problem.placement(&assignment))?.is_break() {
            break;
        }
        let variables = problem.spots().map(variable);
        let opposite = variables.map(|variable| variable.lit(!assignment.holds(variable)));
        solver.add_clause(
            &opposite
                .filter(|&literal| !literal.is_positive() || !none_holds_another)
                .collect::<Vec<_>>(),
        );
    }
    Ok(())
}
