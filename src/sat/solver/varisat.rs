//! varisat.
//!
//! It has no call that interrupts it, but it stops when its proof cannot be written. So it always
//! writes one, to a receiver that keeps nothing and fails once the run must stop.

use std::io::{self, Write};

use varisat::checker::{CheckedProofStep, CheckerData, ProofProcessor};
use varisat::{ExtendFormula, ProofFormat};

use super::lrat::Derivation;
use super::{Outcome, Solver};
use crate::kernel::constraint::{ClauseSink, Formula, Lit, Var};
use crate::kernel::error::{Error, Result};
use crate::run::Run;

/// The crate does not export its version. A test holds this to the lock file.
pub const VERSION: &str = "0.2.2";

pub struct Varisat<'a> {
    solver: varisat::Solver<'a>,
    run: Run,
    variables: u32,
}

struct Tripwire(Run);

impl Write for Tripwire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.check().map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn translate(literals: &[Lit]) -> Vec<varisat::Lit> {
    literals
        .iter()
        .map(|&literal| varisat::Lit::from_dimacs(literal.to_dimacs() as isize))
        .collect()
}

impl Varisat<'_> {
    pub fn new(run: &Run) -> Self {
        let mut solver = varisat::Solver::new();
        // Its own format is the one that allows clauses to be added between calls.
        solver.write_proof(Tripwire(run.clone()), ProofFormat::Varisat);
        Self { solver, run: run.clone(), variables: 0 }
    }
}

impl ClauseSink for Varisat<'_> {
    fn variable_count(&self) -> u32 {
        self.variables
    }

    fn add_variables(&mut self, count: u32) -> Var {
        for _ in 0..count {
            self.solver.new_var();
        }
        self.variables += count;
        Var::new(self.variables - count + 1)
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        self.solver.add_clause(&translate(clause));
    }
}

impl Solver for Varisat<'_> {
    fn solve_within(&mut self, assumptions: &[Lit], _conflicts: Option<u64>) -> Result<Outcome> {
        self.solver.assume(&translate(assumptions));
        if let Err(error) = self.solver.solve() {
            self.run.check()?;
            return Err(Error::failed(format!("varisat failed: {error}")));
        }
        let Some(model) = self.solver.model() else { return Ok(Outcome::Unsatisfiable) };
        let mut values = vec![false; self.variables as usize];
        model.iter().for_each(|literal| values[literal.index()] = literal.is_positive());
        Ok(Outcome::Satisfiable(values.into_iter().collect()))
    }
}

struct Recorder<'a> {
    derivation: Derivation,
    run: &'a Run,
}

impl ProofProcessor for Recorder<'_> {
    fn process_step(&mut self, step: &CheckedProofStep, data: CheckerData) -> anyhow::Result<()> {
        match *step {
            CheckedProofStep::AddClause { id, .. }
            | CheckedProofStep::DuplicatedClause { id, .. }
            | CheckedProofStep::TautologicalClause { id, .. } => self.derivation.add_original(id),
            CheckedProofStep::AtClause { id, clause, propagations, .. } => {
                let clause = clause.iter().map(|literal| {
                    let literal = literal.map_var(|x| data.user_from_proof_var(x).unwrap_or(x));
                    Lit::from_dimacs(literal.to_dimacs() as i32)
                });
                self.derivation.add_derived(id, clause, propagations.iter().copied());
                self.derivation.check(self.run)?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// The steps to the empty clause, or `None` if the formula has a model.
pub fn derive(formula: &Formula, run: &Run) -> Result<Option<Derivation>> {
    let mut recorder = Recorder { derivation: Derivation::new(formula.clause_count()), run };
    let mut solver = varisat::Solver::new();
    solver.add_proof_processor(&mut recorder);
    let mut varisat = Varisat { solver, run: run.clone(), variables: 0 };
    formula.copy_to(&mut varisat);
    let model = varisat.solve();
    drop(varisat);
    match model {
        Ok(model) => Ok(model.is_none().then_some(recorder.derivation)),
        Err(error) => recorder.derivation.check(run).and(Err(error)),
    }
}
