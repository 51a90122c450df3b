//! The limits that hold for every back end: literals, memory, time and interruption.
//!
//! Adding a clause cannot fail, so a limit passed while loading is kept, and ends every later
//! call to solve. No verdict is ever given on part of a formula.

use super::{Outcome, Solver};
use crate::kernel::constraint::{ClauseSink, Encoding, Lit, Var, require_size};
use crate::kernel::error::Result;
use crate::run::Run;

/// The growth in bytes between two looks at the limits. A small formula never pays for one.
const STRIDE: u64 = 1 << 22;
/// About what CaDiCaL holds for a variable, a clause with its watches, and a literal.
const VARIABLE_BYTES: u64 = 200;
const CLAUSE_BYTES: u64 = 80;
const LITERAL_BYTES: u64 = 4;

pub struct Limited<S> {
    inner: S,
    run: Run,
    variables: u32,
    literals: u64,
    bytes: u64,
    state: Result<()>,
}

impl<S: Solver + 'static> Limited<S> {
    pub fn boxed(inner: S, run: &Run) -> Box<dyn Solver> {
        let run = run.clone();
        Box::new(Self { inner, run, variables: 0, literals: 0, bytes: 0, state: Ok(()) })
    }
}

impl<S> Limited<S> {
    /// Accounts for more bytes, and says whether the formula is still within the limits.
    fn grow(&mut self, bytes: u64) -> bool {
        let stride = self.bytes / STRIDE;
        self.bytes += bytes;
        if self.state.is_ok() && self.bytes / STRIDE > stride {
            self.state = require_size(self.literals.max(self.variables.into()))
                .and_then(|()| self.run.require_memory(self.bytes))
                .and_then(|()| self.run.check());
        }
        self.state.is_ok()
    }
}

impl<S: Solver> ClauseSink for Limited<S> {
    fn encoding(&self) -> Encoding {
        self.run.options().encoding
    }

    fn variable_count(&self) -> u32 {
        self.variables
    }

    fn add_variables(&mut self, count: u32) -> Var {
        let first = Var::new(self.variables + 1);
        self.variables += count;
        if self.grow(u64::from(count) * VARIABLE_BYTES) {
            self.inner.add_variables(count);
        }
        first
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        debug_assert!(clause.iter().all(|x| (1..=self.variables).contains(&x.var().number())));
        self.literals += clause.len() as u64;
        if self.grow(CLAUSE_BYTES + clause.len() as u64 * LITERAL_BYTES) {
            self.inner.add_clause(clause);
        }
    }
}

impl<S: Solver> Solver for Limited<S> {
    fn solve_within(&mut self, assumptions: &[Lit], conflicts: Option<u64>) -> Result<Outcome> {
        self.state.clone()?;
        require_size(self.literals)?;
        self.run.check()?;
        let outcome = self.inner.solve_within(assumptions, conflicts);
        if let Err(error) = &outcome {
            self.state = Err(error.clone());
        }
        outcome
    }

    fn work(&self) -> u64 {
        self.inner.work()
    }

    fn refutation(&mut self) -> Option<Vec<String>> {
        self.inner.refutation()
    }
}
