//! Systems of linear constraints over 0/1 variables.
//!
//! A question stated this way can go to the SAT solver as clauses, to the linear relaxation as it
//! is, and to the checker as the premises of a proof.

use std::borrow::Cow;

use super::{Assignment, ClauseSink, Encoding, Lit, Var, add_constraint, require_size};
use crate::kernel::error::Result;

/// `lower <= sum of coefficient * variable <= upper`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constraint {
    /// Sorted by variable, each once, with no zero coefficient.
    terms: Vec<(Var, i64)>,
    pub lower: Option<i64>,
    pub upper: Option<i64>,
}

impl Constraint {
    /// A constraint over literals, which may repeat. A negative literal stands for `1 - x`.
    pub fn new(
        terms: impl IntoIterator<Item = (impl Into<Lit>, i64)>,
        lower: Option<i64>,
        upper: Option<i64>,
    ) -> Self {
        let mut constant = 0;
        let positive = terms.into_iter().map(|(literal, coefficient)| {
            let literal: Lit = literal.into();
            if literal.is_positive() {
                return (literal.var(), coefficient);
            }
            constant += coefficient;
            (literal.var(), -coefficient)
        });
        let mut terms: Vec<_> = positive.collect();
        terms.sort_unstable();
        terms.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                earlier.1 += later.1;
            }
            same
        });
        terms.retain(|term| term.1 != 0);
        Self {
            terms,
            lower: lower.map(|limit| limit - constant),
            upper: upper.map(|limit| limit - constant),
        }
    }

    /// The empty clause.
    pub fn contradiction() -> Self {
        Self { terms: Vec::new(), lower: Some(1), upper: None }
    }

    pub fn at_least(count: i64, literals: impl IntoIterator<Item = impl Into<Lit>>) -> Self {
        Self::new(literals.into_iter().map(|literal| (literal, 1)), Some(count), None)
    }

    pub fn at_most(count: i64, literals: impl IntoIterator<Item = impl Into<Lit>>) -> Self {
        Self::new(literals.into_iter().map(|literal| (literal, 1)), None, Some(count))
    }

    pub fn exactly(count: i64, literals: impl IntoIterator<Item = impl Into<Lit>>) -> Self {
        Self::new(literals.into_iter().map(|literal| (literal, 1)), Some(count), Some(count))
    }

    /// Each variable with its coefficient, in order.
    pub fn terms(&self) -> &[(Var, i64)] {
        &self.terms
    }

    pub fn admits(&self, sum: i64) -> bool {
        self.lower.is_none_or(|lower| lower <= sum) && self.upper.is_none_or(|upper| sum <= upper)
    }

    /// The clause "the sum is above its least possible value", if the constraint implies that.
    pub fn clause(&self) -> Option<Vec<Lit>> {
        let least: i128 = self.terms.iter().map(|term| i128::from(term.1.min(0))).sum();
        let raising =
            self.terms.iter().map(|&(variable, coefficient)| variable.lit(coefficient > 0));
        (i128::from(self.lower?) > least).then(|| raising.collect())
    }

    /// The same with the variables that have a value taken out.
    pub fn under(&self, value: impl Fn(Var) -> Option<bool>) -> Cow<'_, Self> {
        if self.terms.iter().all(|term| value(term.0).is_none()) {
            return Cow::Borrowed(self);
        }
        let true_terms = self.terms.iter().filter(|term| value(term.0) == Some(true));
        let known: i64 = true_terms.map(|term| term.1).sum();
        Cow::Owned(Self {
            terms: self.terms.iter().copied().filter(|term| value(term.0).is_none()).collect(),
            lower: self.lower.map(|limit| limit - known),
            upper: self.upper.map(|limit| limit - known),
        })
    }

    pub fn holds(&self, assignment: &Assignment) -> bool {
        self.admits(
            self.terms.iter().filter(|term| assignment.holds(term.0)).map(|term| term.1).sum(),
        )
    }
}

/// Constraints over the variables `1..=variables`. Proofs cite a constraint by its place in
/// `constraints`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct System {
    pub variables: u32,
    pub constraints: Vec<Constraint>,
}

impl System {
    /// For each variable, the constraints that hold it. Place 0 is unused.
    pub fn occurrences(&self) -> Vec<Vec<u32>> {
        let mut holders = vec![Vec::new(); self.variables as usize + 1];
        for (number, constraint) in self.constraints.iter().enumerate() {
            constraint.terms.iter().for_each(|term| holders[term.0.index()].push(number as u32));
        }
        holders
    }

    /// Refuses a system whose clauses would pass the limit on literals.
    pub fn require_translatable(&self) -> Result<()> {
        require_size(Encoding::default().literal_bounds(&self.constraints))
    }

    /// The same question, more cheaply put: a constraint for each of the `units`, then the others
    /// under those values, less the `omitted` ones, which are in order.
    pub fn reduced(&self, units: &[Lit], omitted: &[u32]) -> Self {
        let mut values = vec![None; self.variables as usize + 1];
        units.iter().for_each(|unit| values[unit.var().index()] = Some(unit.is_positive()));
        let kept =
            (0..).zip(&self.constraints).filter(|(at, _)| omitted.binary_search(at).is_err());
        let rest = kept.map(|(_, each)| each.under(|x| values[x.index()]).into_owned());
        let constraints = units.iter().map(|&unit| Constraint::at_least(1, [unit])).chain(rest);
        Self { variables: self.variables, constraints: constraints.collect() }
    }

    /// Writes the system to an empty sink. Each solution extends to exactly one model.
    pub fn add_to(&self, sink: &mut (impl ClauseSink + ?Sized)) {
        sink.add_variables(self.variables);
        self.constraints.iter().for_each(|constraint| add_constraint(sink, constraint));
    }
}
