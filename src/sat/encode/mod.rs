//! Question to formula, and model to solution.

mod cycle;
pub mod place;
pub mod ponder;
pub mod sums;
pub mod tight;
pub mod tour;

use super::linear::Number;
use crate::kernel::constraint::{
    Assignment, ClauseSink, Constraint, Formula, Lit, System, Var, add_constraint, require_size,
};
use crate::kernel::error::Result;
use crate::run::Run;

/// A file format for other solvers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// DIMACS CNF, for SAT solvers and model counters.
    #[default]
    Dimacs,
    /// For pseudo-Boolean solvers.
    Opb,
    /// Weighted CNF, for MaxSAT solvers.
    Wcnf,
    /// For MIP solvers.
    Lp,
}

impl ExportFormat {
    /// Whether it holds linear constraints rather than clauses.
    pub(crate) fn is_linear(self) -> bool {
        matches!(self, Self::Opb | Self::Lp)
    }

    pub(crate) fn has_objective(self) -> bool {
        self != Self::Dimacs
    }

    pub(crate) fn comment_mark(self) -> char {
        match self {
            Self::Dimacs | Self::Wcnf => 'c',
            Self::Opb => '*',
            Self::Lp => '\\',
        }
    }
}

/// A self-contained formula: satisfiable exactly when the answer is yes, and with the solutions as
/// its projected models, one to one.
#[derive(Default)]
pub struct Export {
    pub format: ExportFormat,
    /// The question, unless the format is linear.
    pub formula: Formula,
    /// The question, if the format is linear.
    pub system: System,
    /// The variables of `system` that are the bits of a flow.
    pub flows: Vec<Number>,
    /// To be minimised.
    pub objective: Option<Vec<(Var, i64)>>,
    /// A sentence on what its value stands for.
    pub objective_meaning: String,
    /// The projection variables, each with what it means. Their numbers follow from the question
    /// alone, and never change within a format version.
    pub projection: Vec<(Var, String)>,
    /// If some of the question's variables are left out, the number that each of the projection
    /// variables has there.
    pub numbers: Vec<Var>,
    /// A literal that is always false, and stands for those that are left out.
    pub never: Option<Lit>,
    /// Whether every other variable is defined by the projection, so that the plain model count is
    /// right too.
    pub keeps_count: bool,
    /// Sentences for the header.
    pub notes: Vec<String>,
}

impl Export {
    /// One that has no constraints yet.
    pub fn new(format: ExportFormat, projection: Vec<(Var, String)>) -> Self {
        Self { format, projection, keeps_count: true, ..Self::default() }
    }

    /// Takes in the question's constraints, as they are or as clauses.
    pub fn state(&mut self, system: System, run: &Run) -> Result<()> {
        if self.format.is_linear() {
            self.system = system;
            return Ok(());
        }
        let tight = tight::tight_counts(&system, |_| false);
        let mut plain = system.reduced(&[], &tight::replaced(&tight));
        plain.constraints.extend(tight.iter().flat_map(|each| each.clauses(&system)));
        require_size(run.options().encoding.literal_bounds(&plain.constraints))?;
        self.formula = Formula::new(run.options().encoding);
        plain.add_to(&mut self.formula);
        Ok(())
    }

    /// Adds constraints that follow from the question, but none that is a contradiction. A formula
    /// takes just the clause that a lower limit implies.
    pub fn add_lemmas(&mut self, lemmas: Vec<Constraint>) {
        let can_hold = |lemma: &Constraint| {
            let weights = || lemma.terms().iter().map(|term| term.1);
            lemma.lower.is_none_or(|lower| lower <= weights().map(|weight| weight.max(0)).sum())
                && lemma
                    .upper
                    .is_none_or(|upper| upper >= weights().map(|weight| weight.min(0)).sum())
        };
        let before = self.formula.clause_count() + self.system.constraints.len();
        for lemma in lemmas.into_iter().filter(can_hold) {
            match lemma.clause().filter(|_| lemma.upper.is_none()) {
                _ if self.format.is_linear() => self.system.constraints.push(lemma),
                Some(clause) => self.formula.add_clause(&clause),
                None => add_constraint(&mut self.formula, &lemma),
            }
        }
        let added = self.formula.clause_count() + self.system.constraints.len() - before;
        let kind = if self.format.is_linear() { "constraints" } else { "clauses" };
        self.notes
            .push(format!("The last {added} {kind} are lemmas, which follow from the others."));
    }

    /// The variables that tell solutions apart, each once.
    pub fn shown(&self) -> Vec<Var> {
        let mut shown: Vec<Var> = self.projection.iter().map(|shown| shown.0).collect();
        shown.sort_unstable();
        shown.dedup();
        shown
    }
}

/// A model in the question's own numbering, given an export's [`Export::numbers`].
pub fn renumbered(numbers: &[Var], model: &Assignment) -> Assignment {
    let Some(last) = numbers.last() else { return model.clone() };
    let mut values = vec![false; last.index()];
    for (own, variable) in numbers.iter().zip(Var::all(u32::MAX)) {
        values[own.index() - 1] = model.holds(variable);
    }
    values.into_iter().collect()
}
