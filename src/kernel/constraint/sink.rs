//! Where clauses go. Encoders write to a sink, so a solver and an exported file get the same ones.

use super::{Encoding, Lit, Var};
use crate::kernel::error::{Result, ensure};
use crate::kernel::limits::MAX_LITERALS;

/// A receiver of variables and clauses.
pub trait ClauseSink {
    /// The highest variable declared so far.
    fn variable_count(&self) -> u32;

    /// Declares `count` new variables, and returns the first.
    fn add_variables(&mut self, count: u32) -> Var;

    /// Adds a clause, perhaps empty, over declared variables.
    fn add_clause(&mut self, clause: &[Lit]);

    /// How it wants linear constraints translated.
    fn encoding(&self) -> Encoding {
        Encoding::default()
    }

    /// Declares a variable that the next clauses define as "the true literals weigh at least so
    /// much". Only a sink that justifies those clauses needs to know that.
    fn add_threshold(&mut self, _terms: &[(Lit, i64)], _at_least: i64) -> Lit {
        self.add_variables(1).positive()
    }
}

/// Refuses a formula of so many literals. An encoder calls this with an estimate before it starts,
/// so that the refusal is immediate.
pub fn require_size(literals: u64) -> Result<()> {
    ensure!(
        literals <= MAX_LITERALS,
        Input,
        "the formula would have more than {MAX_LITERALS} literals, which is the limit: choose a smaller board"
    );
    Ok(())
}

/// Clauses held in memory. Past the limit on literals it keeps no more, and whatever solves or
/// writes it must ask [`Formula::require_whole`] first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Formula {
    variables: u32,
    literals: Vec<Lit>,
    ends: Vec<u32>,
    encoding: Encoding,
}

impl Formula {
    pub fn new(encoding: Encoding) -> Self {
        Self { encoding, ..Self::default() }
    }

    pub fn clause_count(&self) -> usize {
        self.ends.len()
    }

    pub fn clause(&self, index: usize) -> &[Lit] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.literals[start as usize..self.ends[index] as usize]
    }

    pub fn clauses(&self) -> impl Iterator<Item = &[Lit]> {
        (0..self.clause_count()).map(|index| self.clause(index))
    }

    /// Refuses a formula that has passed the limit on literals.
    pub fn require_whole(&self) -> Result<()> {
        require_size(self.literals.len() as u64)
    }

    /// The place of the first clause that the assignment leaves false.
    pub fn first_false_clause(&self, assignment: &Assignment) -> Option<usize> {
        self.clauses().position(|clause| !clause.iter().any(|&literal| assignment.holds(literal)))
    }

    /// Copies the formula into an empty sink.
    pub fn copy_to(&self, sink: &mut (impl ClauseSink + ?Sized)) {
        sink.add_variables(self.variables);
        self.clauses().for_each(|clause| sink.add_clause(clause));
    }
}

impl ClauseSink for Formula {
    fn encoding(&self) -> Encoding {
        self.encoding
    }

    fn variable_count(&self) -> u32 {
        self.variables
    }

    fn add_variables(&mut self, count: u32) -> Var {
        self.variables += count;
        Var::new(self.variables - count + 1)
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        // The clause that crosses the limit is kept, so that a copy is past the limit too.
        if self.literals.len() as u64 <= MAX_LITERALS {
            self.literals.extend_from_slice(clause);
            self.ends.push(self.literals.len() as u32);
        }
    }
}

/// A value for each variable.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assignment(Vec<bool>);

impl Assignment {
    /// Whether the literal is true. A variable past the last is false.
    pub fn holds(&self, literal: impl Into<Lit>) -> bool {
        let literal = literal.into();
        self.0.get(literal.var().index() - 1).copied().unwrap_or(false) == literal.is_positive()
    }
}

/// Collects the values of variables 1, 2, and so on.
impl FromIterator<bool> for Assignment {
    fn from_iter<I: IntoIterator<Item = bool>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}
