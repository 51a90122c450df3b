//! The lines of a VeriPB proof. Each that derives a constraint gives it the next id.

use std::fmt::Write;

use crate::kernel::constraint::{Lit, Var};

pub type Id = u64;

fn name(literal: Lit) -> String {
    format!("{}x{}", if literal.is_positive() { "" } else { "~" }, literal.var())
}

fn inequality(terms: impl IntoIterator<Item = (Lit, i64)>, at_least: i64) -> String {
    let terms = terms.into_iter().map(|(literal, weight)| format!("{weight} {} ", name(literal)));
    format!("{}>= {at_least}", terms.collect::<String>())
}

/// A cutting-planes derivation, in reverse Polish notation.
#[derive(Clone, Default)]
pub struct Derivation(String);

impl Derivation {
    pub fn of(id: Id) -> Self {
        Self::default().plus(id, 1)
    }

    fn then(mut self, operand: impl std::fmt::Display, operator: char) -> Self {
        write!(self.0, " {operand} {operator}").expect("writing to a string cannot fail");
        self
    }

    fn add(self, operand: String, factor: u64) -> Self {
        let operand = if factor == 1 { operand } else { format!("{operand} {factor} *") };
        if self.0.is_empty() { Self(format!(" {operand}")) } else { self.then(operand, '+') }
    }

    /// Adds a multiple of a constraint.
    pub fn plus(self, id: Id, factor: u64) -> Self {
        self.add(id.to_string(), factor)
    }

    /// Adds a multiple of "the literal is at least 0".
    pub fn plus_axiom(self, literal: Lit, factor: u64) -> Self {
        self.add(name(literal), factor)
    }

    pub fn times(self, factor: u64) -> Self {
        self.then(factor, '*')
    }

    pub fn divided(self, divisor: u64) -> Self {
        self.then(divisor, 'd')
    }

    pub fn weakened(self, variable: Var) -> Self {
        self.then(name(variable.positive()), 'w')
    }

    pub fn saturated(self) -> Self {
        Self(self.0 + " s")
    }
}

pub struct Log {
    text: String,
    last: Id,
    variables: u32,
}

impl Log {
    /// For a formula with so many variables and inequalities.
    pub fn new(variables: u32, inequalities: Id) -> Self {
        let text = format!("pseudo-Boolean proof version 3.0\nf {inequalities};\n");
        Self { text, last: inequalities, variables: variables.max(1) }
    }

    pub fn last(&self) -> Id {
        self.last
    }

    pub fn comment(&mut self, text: &str) {
        self.text += &format!("% {text}\n");
    }

    fn line(&mut self, line: &str) -> Id {
        self.text.extend([line, ";\n"]);
        self.last += 1;
        self.last
    }

    pub fn derive(&mut self, derivation: Derivation) -> Id {
        self.line(&format!("pol{}", derivation.0))
    }

    /// A clause that follows by unit propagation: over the hints, or if there are none over all.
    pub fn propagate(&mut self, clause: impl IntoIterator<Item = Lit>, hints: &[Id]) -> Id {
        let mut clause: Vec<_> = clause.into_iter().map(|literal| (literal, 1)).collect();
        clause.sort_unstable();
        clause.dedup();
        let hints: String = hints.iter().map(|hint| format!(" {hint}")).collect();
        let hints = if hints.is_empty() { hints } else { format!(" : ~{hints}") };
        self.line(&format!("rup {}{hints}", inequality(clause, 1)))
    }

    /// "The terms sum to at least `at_least`", which constraint `id` implies by itself.
    pub fn weaken(&mut self, id: Id, terms: &[(Var, i64)], at_least: i64) -> Id {
        let terms = terms.iter().map(|&(variable, weight)| (variable.positive(), weight));
        self.line(&format!("ia {} : {id}", inequality(terms, at_least)))
    }

    pub fn new_variable(&mut self) -> Var {
        self.variables += 1;
        Var::new(self.variables)
    }

    /// Defines a new variable as "the terms, whose weights are positive, sum to at least so much".
    /// Gives what follows if it is true, and what follows if it is false.
    pub fn define(&mut self, variable: Var, terms: &[(Lit, i64)], at_least: i64) -> [Id; 2] {
        let missing = terms.iter().map(|term| term.1).sum::<i64>() - at_least + 1;
        [(true, at_least), (false, missing)].map(|(value, limit)| {
            let terms = terms.iter().map(|&(x, weight)| (if value { x } else { !x }, weight));
            let implied = inequality(terms.chain([(variable.lit(!value), limit.max(1))]), limit);
            self.line(&format!("red {implied} : x{variable} -> {}", u8::from(!value)))
        })
    }

    pub fn delete(&mut self, ids: impl IntoIterator<Item = Id>) {
        let ids: String = ids.into_iter().map(|id| format!(" {id}")).collect();
        if !ids.is_empty() {
            self.text += &format!("del id{ids};\n");
        }
    }

    pub fn conclude(self, conclusion: &str) -> String {
        self.text + &format!("output NONE;\nconclusion {conclusion};\nend pseudo-Boolean proof;\n")
    }
}
