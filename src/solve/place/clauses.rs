//! Placements by the SAT solver: one of them, or each in turn.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::optimise::substituted;
use super::problem::{Problem, variable};
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::constraint::{Constraint, System};
use crate::kernel::error::{Result, bail};
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::Spot;
use crate::run::{Method, Run};
use crate::sat::encode::sums::Translation;
use crate::sat::encode::tight;
use crate::sat::solver::{self, Outcome, Purpose, Solver};

/// Receives each placement, and says whether to go on.
pub type VisitPlacement<'a> = &'a mut dyn FnMut(&[Spot]) -> Result<ControlFlow<()>>;

/// The problem's constraints and some more, as the solver should get them: without what is fixed,
/// and with clauses in place of tight counts.
fn simplified(problem: &Problem, more: &[Constraint]) -> System {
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

/// The system over the first spot of each orbit, under the symmetry that is demanded or guessed.
/// The other spots keep only their ties.
fn folded(problem: &Problem, mut system: System, guess: Subset) -> System {
    let subgroup = if guess == Subset::TRIVIAL { problem.demanded } else { guess };
    if subgroup != Subset::TRIVIAL {
        let leader =
            |of| problem.spot(of).map_or(of, |spot| variable(problem.leader(subgroup, spot)));
        let mut seen = FxHashSet::default();
        let merged = system.constraints.iter().map(|each| substituted(each, leader));
        let new = merged.filter(|each| seen.insert(each.clone()));
        system.constraints = new.chain(problem.ties(subgroup)).collect();
    }
    system
}

/// The clauses of [`simplified`], where `more` has the ties of any guess. The SAT method keeps to the kernel's encodings, so that it is a
/// second opinion on the others too.
pub fn translation(
    problem: &Problem,
    more: &[Constraint],
    guess: Subset,
    run: &Run,
) -> Translation {
    let (system, options) = (simplified(problem, more), run.options());
    match options.method {
        Method::Sat => Translation::plain(system, options.encoding),
        Method::Auto => Translation::shared(folded(problem, system, guess), options.encoding),
    }
}

/// A solver that has the clauses.
pub fn solver_for(clauses: Translation, purpose: Purpose, run: &Run) -> Result<Box<dyn Solver>> {
    run.require_formula(clauses.literals())?;
    let mut solver = solver::new_solver(run, purpose)?;
    clauses.add_to(solver.as_mut());
    Ok(solver)
}

/// The SAT loop: each placement is forbidden once it has been found.
pub struct Listing<'a> {
    problem: &'a Problem,
    solver: Box<dyn Solver>,
    /// Where no solution holds another, it is enough to forbid a solution's own pieces.
    none_holds_another: bool,
}

pub enum Next {
    Placement(Vec<Spot>),
    /// The budget of conflicts ran out.
    Undecided,
    Finished,
}

impl<'a> Listing<'a> {
    /// Of the placements that score `best`, if that is given and none scores more.
    pub fn new(
        problem: &'a Problem,
        best: Option<i64>,
        implied: &[Constraint],
        run: &Run,
    ) -> Result<Self> {
        let demand = best.map(|best| problem.demand(best));
        let more: Vec<_> = demand.into_iter().chain(implied.iter().cloned()).collect();
        let solver =
            solver_for(translation(problem, &more, Subset::TRIVIAL, run), Purpose::Enumerate, run)?;
        let weights = || problem.armies.iter().map(|army| army.weight);
        let has_one_sign = weights().all(|weight| weight > 0) || weights().all(|weight| weight < 0);
        let none_holds_another = (best.is_some() && has_one_sign)
            || problem.armies.iter().all(|army| army.limits.only().is_some());
        Ok(Self { problem, solver, none_holds_another })
    }

    pub fn next(&mut self, conflicts: Option<u64>) -> Result<Next> {
        let assignment = match self.solver.solve_within(&[], conflicts)? {
            Outcome::Satisfiable(assignment) => assignment,
            Outcome::Undecided => return Ok(Next::Undecided),
            Outcome::Unsatisfiable => return Ok(Next::Finished),
        };
        let variables = self.problem.spots().map(variable);
        let opposite = variables.map(|variable| variable.lit(!assignment.holds(variable)));
        let needed = opposite.filter(|literal| !literal.is_positive() || !self.none_holds_another);
        self.solver.add_clause(&needed.collect::<Vec<_>>());
        Ok(Next::Placement(self.problem.placement(&assignment)))
    }
}

/// Visits each placement that scores `best`, if that is given and none scores more.
pub fn for_each(
    problem: &Problem,
    best: Option<i64>,
    implied: Vec<Constraint>,
    run: &Run,
    visit: VisitPlacement,
) -> Result<()> {
    let mut listing = Listing::new(problem, best, &implied, run)?;
    loop {
        match listing.next(None)? {
            Next::Placement(placement) if visit(&placement)?.is_continue() => {}
            Next::Undecided => bail!(Failed, "the solver gave up without a verdict"),
            _ => return Ok(()),
        }
    }
}
