//! splr.
//!
//! It takes no assumptions and cannot grow safely, so it is built afresh from the clause list when
//! either is wanted. It cannot be interrupted, so it searches on a thread of its own, which a
//! stopped run abandons; its own clock ends that thread soon after a time limit.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use splr::solver::SolverResult;
use splr::{Certificate, Config, SatSolverIF, SolveIF, SolverError};

use super::{Outcome, Solver};
use crate::kernel::constraint::{Assignment, ClauseSink, Formula, Lit, Var};
use crate::kernel::error::{Result, bail, ensure};
use crate::run::Run;

const POLL: Duration = Duration::from_millis(10);

pub struct Splr {
    formula: Formula,
    run: Run,
    /// The solver of the last call, with the number of clauses that it has seen.
    live: Option<(splr::Solver, usize)>,
}

impl Splr {
    pub fn new(run: &Run) -> Self {
        Self { formula: Formula::default(), run: run.clone(), live: None }
    }

    /// A solver that holds every clause and assumption, or the error from loading them.
    fn load(&mut self, assumptions: &[Lit]) -> Result<splr::Solver, SolverError> {
        let last = self.formula.variable_count() as i32 + 1;
        let (mut solver, seen) = match self.live.take().filter(|_| assumptions.is_empty()) {
            Some(live) => live,
            // It takes its size from the clauses, so one more variable sets that.
            None => match splr::Solver::try_from((Config::default(), &[[last]][..])) {
                Ok(solver) => (solver, 0),
                Err(result) => return Err(result.err().unwrap_or(SolverError::SolverBug)),
            },
        };
        let unseen = (seen..self.formula.clause_count()).map(|index| self.formula.clause(index));
        for clause in unseen.chain(assumptions.chunks(1)) {
            solver.add_clause(clause.iter().map(|x| x.to_dimacs()).collect::<Vec<_>>())?;
        }
        if seen > 0 {
            solver.reset();
        }
        solver.state.start = Instant::now();
        solver.state.config.c_timeout =
            self.run.options().timeout.map_or(f64::from(u32::MAX), |t| t.as_secs_f64() + 2.0);
        Ok(solver)
    }

    fn search(&self, mut solver: splr::Solver) -> Result<(SolverResult, splr::Solver)> {
        if cfg!(target_os = "wasi") {
            // There is no other thread, so only splr's own time limit ends the search.
            return Ok((solver.solve(), solver));
        }
        let (sender, receiver) = mpsc::channel();
        let worker = std::thread::Builder::new().spawn(move || {
            // Nobody listens if the run has stopped.
            let _ = sender.send((solver.solve(), solver));
        });
        if let Err(error) = worker {
            bail!(Failed, "cannot start a thread for splr: {error}");
        }
        loop {
            match receiver.recv_timeout(POLL) {
                Ok(finished) => return Ok(finished),
                Err(RecvTimeoutError::Timeout) => self.run.check()?,
                Err(RecvTimeoutError::Disconnected) => {
                    bail!(Failed, Field("solver"), "splr crashed: change the setting `solver`")
                }
            }
        }
    }
}

impl ClauseSink for Splr {
    fn variable_count(&self) -> u32 {
        self.formula.variable_count()
    }

    fn add_variables(&mut self, count: u32) -> Var {
        self.live = None;
        self.formula.add_variables(count)
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        self.formula.add_clause(clause);
    }
}

impl Solver for Splr {
    fn solve_within(&mut self, assumptions: &[Lit], _conflicts: Option<u64>) -> Result<Outcome> {
        let result = match self.load(assumptions) {
            Ok(solver) => {
                let (result, solver) = self.search(solver)?;
                if assumptions.is_empty() && matches!(result, Ok(Certificate::SAT(_))) {
                    self.live = Some((solver, self.formula.clause_count()));
                }
                result
            }
            Err(error) => Err(error),
        };
        match result {
            Ok(Certificate::SAT(literals)) => {
                let values = literals.iter().take(self.variable_count() as usize);
                let model: Assignment = values.map(|&literal| literal.is_positive()).collect();
                ensure!(
                    self.formula.first_false_clause(&model).is_none(),
                    Failed,
                    Field("solver"),
                    "splr gave a false model: change the setting `solver`"
                );
                Ok(Outcome::Satisfiable(model))
            }
            Ok(Certificate::UNSAT)
            | Err(SolverError::EmptyClause | SolverError::RootLevelConflict(_)) => {
                Ok(Outcome::Unsatisfiable)
            }
            Err(error) => {
                self.run.check()?;
                bail!(
                    Failed,
                    Field("solver"),
                    "splr failed with {error}: change the setting `solver`"
                )
            }
        }
    }
}
