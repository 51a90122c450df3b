//! SAT solvers behind one trait, and the model-counting loop.

use std::ops::ControlFlow;

use crate::cnf::{Assignment, ClauseSink, Formula, Lit};
use crate::error::{Result, bail};
use crate::run::Run;

/// What a solver found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Satisfiable(Assignment),
    Unsatisfiable,
    /// The budget of conflicts ran out.
    Undecided,
}

/// An incremental solver: clauses and variables may be added between calls.
pub trait Solver: ClauseSink {
    /// Solves with the assumptions held true for this call. `conflicts` is a repeatable budget,
    /// which a back end that cannot count them ignores. A limit of the run is `Error::Stopped`.
    fn solve_within(&mut self, assumptions: &[Lit], conflicts: Option<u64>) -> Result<Outcome>;

    /// A hint that the literal should be tried first. A back end may ignore it.
    fn prefer(&mut self, _literal: Lit) {}

    /// A model, or `None` if there is none.
    fn solve(&mut self) -> Result<Option<Assignment>> {
        match self.solve_within(&[], None)? {
            Outcome::Satisfiable(model) => Ok(Some(model)),
            Outcome::Unsatisfiable => Ok(None),
            Outcome::Undecided => bail!(Failed, "the solver gave up without a verdict"),
        }
    }
}

/// What a solver will be used for, so that it can be tuned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Decide,
    Enumerate,
}

/// The solver that the run's options choose.
pub fn new_solver(_run: &Run, _purpose: Purpose) -> Result<Box<dyn Solver>> {
    bail!(Failed, "no back end yet")
}

/// Visits each model once for each assignment of the `projection` variables, by blocking clauses.
pub fn for_each_model(
    _solver: &mut dyn Solver,
    _projection: &[Lit],
    _visit: &mut dyn FnMut(&Assignment) -> Result<ControlFlow<()>>,
) -> Result<()> {
    bail!(Failed, "no back end yet")
}

/// An LRAT refutation of the formula, or `None` if it has a model.
///
/// The formula's clauses are 1 to m. Each line is `id literals 0 hints 0`, with ids from m + 1
/// without gaps. There are no deletions, no RAT steps and no unused lines, and the last line is
/// the empty clause.
pub fn refute(_formula: &Formula, _run: &Run) -> Result<Option<Vec<String>>> {
    bail!(Failed, "no back end yet")
}
