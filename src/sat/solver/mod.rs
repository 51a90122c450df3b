//! SAT solvers behind one trait, and the model-counting loop.

#[cfg(feature = "cadical")]
mod cadical;
mod external;
mod limited;
mod lrat;
mod splr;
mod varisat;

use std::ops::ControlFlow;

use crate::kernel::constraint::{Assignment, ClauseSink, Formula, Lit, Var};
use crate::kernel::error::{Result, bail};
use crate::run::{Run, SolverChoice};
use limited::Limited;

/// What a solver found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Satisfiable(Assignment),
    Unsatisfiable,
    /// The budget of conflicts ran out.
    #[cfg_attr(not(feature = "cadical"), allow(dead_code, reason = "only CaDiCaL has a budget"))]
    Undecided,
}

/// An incremental solver: clauses and variables may be added between calls.
pub trait Solver: ClauseSink {
    /// Solves with the assumptions held true for this call. `conflicts` is a repeatable budget,
    /// which a back end that cannot count them ignores. A limit of the run is `Error::Stopped`.
    fn solve_within(&mut self, assumptions: &[Lit], conflicts: Option<u64>) -> Result<Outcome>;

    /// After "unsatisfiable", lines like those of [`refute`] over the clauses in the order in which
    /// they were added. `None` unless it was made to [`Purpose::Prove`], and has kept its steps.
    fn refutation(&mut self) -> Option<Vec<String>> {
        None
    }

    /// About the nanoseconds of its search so far, by a repeatable count, if it keeps one.
    fn work(&self) -> u64 {
        0
    }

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
    /// To decide, and to give its refutation if it can.
    Prove,
    Enumerate,
}

const NO_CADICAL: &str = "this build has no CaDiCaL: choose varisat or splr for the setting `solver`, or build with the default features";

/// With one of these in the environment, a second CaDiCaL aborts the process.
pub const FATAL_VARIABLES: [&str; 2] = ["CADICAL_LIDRUP_TRACE", "CADICALLIDRUPTRACE"];

/// Refuses a solver that could not be started, whether or not the run will come to need it.
pub fn require_available(choice: &SolverChoice) -> Result<()> {
    match choice {
        SolverChoice::Cadical if !cfg!(feature = "cadical") => {
            bail!(Input, Field("solver"), "{NO_CADICAL}")
        }
        SolverChoice::External(_) if cfg!(target_os = "wasi") => {
            bail!(Input, "a browser cannot run another program: use a solver that is built in")
        }
        SolverChoice::External(command) => external::require_program(command),
        _ => Ok(()),
    }
}

/// Whether the run's solver hands control back when its budget of conflicts is spent. One that does
/// not cannot share its time with other strategies.
pub fn keeps_budget(run: &Run) -> bool {
    run.options().solver == SolverChoice::Cadical
}

/// The solver that the run's options choose.
pub fn new_solver(run: &Run, purpose: Purpose) -> Result<Box<dyn Solver>> {
    solver_of(&run.options().solver, run, purpose)
}

fn solver_of(choice: &SolverChoice, run: &Run, purpose: Purpose) -> Result<Box<dyn Solver>> {
    log::trace!("a new solver, to {purpose:?}");
    Ok(match choice {
        #[cfg(feature = "cadical")]
        SolverChoice::Cadical => Limited::boxed(cadical::Cadical::new(run, purpose)?, run),
        #[cfg(not(feature = "cadical"))]
        SolverChoice::Cadical => bail!(Input, Field("solver"), "{NO_CADICAL}"),
        SolverChoice::Varisat => Limited::boxed(varisat::Varisat::new(run), run),
        SolverChoice::Splr => Limited::boxed(splr::Splr::new(run), run),
        SolverChoice::External(command) => {
            Limited::boxed(external::External::new(command, run)?, run)
        }
    })
}

/// The embedded solvers with their versions, the default first.
pub fn versions() -> Vec<String> {
    vec![
        #[cfg(feature = "cadical")]
        format!("CaDiCaL {}", cadical_sys::CaDiCal::version()),
        format!("varisat {}", varisat::VERSION),
        format!("splr {}", ::splr::VERSION),
    ]
}

/// Visits each model once for each assignment of the `projection` variables, by blocking clauses.
pub fn for_each_model(
    solver: &mut dyn Solver,
    projection: &[Var],
    visit: &mut dyn FnMut(&Assignment) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut blocking = Vec::with_capacity(projection.len());
    while let Some(model) = solver.solve()? {
        if visit(&model)?.is_break() {
            break;
        }
        blocking.clear();
        blocking.extend(projection.iter().map(|&x| x.lit(!model.holds(x))));
        solver.add_clause(&blocking);
    }
    Ok(())
}

/// An LRAT refutation of the formula, or `None` if it has a model.
///
/// The formula's clauses are 1 to m. Each line is `id literals 0 hints 0`, with ids from m + 1
/// without gaps. There are no deletions, no RAT steps and no unused lines, and the last line is
/// the empty clause. splr and outside programs give no hints, so the default solver stands in.
pub fn refute(formula: &Formula, run: &Run) -> Result<Option<Vec<String>>> {
    formula.require_whole()?;
    run.check()?;
    if let Some(empty) = formula.clauses().position(<[Lit]>::is_empty) {
        return Ok(Some(vec![format!("{} 0 {} 0", formula.clause_count() + 1, empty + 1)]));
    }
    let derivation = match run.options().solver {
        #[cfg(feature = "cadical")]
        SolverChoice::Cadical | SolverChoice::Splr | SolverChoice::External(_) => {
            cadical::derive(formula, run, |_| ())?
        }
        _ => varisat::derive(formula, run)?,
    };
    derivation.map(|derivation| derivation.lines()).transpose()
}

#[cfg(test)]
mod tests;
