//! Systems of linear rows over 0/1 variables.
//!
//! A question stated this way can go to the SAT solver as clauses, to the linear relaxation as it
//! is, and to the checker as the premises of a proof.

use super::translate::literal_bound;
use super::{Assignment, ClauseSink, Lit, add_row, require_size};
use crate::error::Result;

/// `lower <= sum of coefficient * variable <= upper`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    /// Sorted by variable, each once, with no zero coefficient.
    terms: Vec<(Lit, i64)>,
    pub lower: Option<i64>,
    pub upper: Option<i64>,
}

impl Row {
    /// A row over literals, which may repeat. A negative literal stands for `1 - x`.
    pub fn new(
        terms: impl IntoIterator<Item = (Lit, i64)>,
        lower: Option<i64>,
        upper: Option<i64>,
    ) -> Self {
        let mut constant = 0;
        let positive = terms.into_iter().map(|(literal, coefficient)| {
            if literal > 0 {
                return (literal, coefficient);
            }
            constant += coefficient;
            (-literal, -coefficient)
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

    pub fn at_least(count: i64, literals: impl IntoIterator<Item = Lit>) -> Self {
        Self::new(literals.into_iter().map(|literal| (literal, 1)), Some(count), None)
    }

    pub fn at_most(count: i64, literals: impl IntoIterator<Item = Lit>) -> Self {
        Self::new(literals.into_iter().map(|literal| (literal, 1)), None, Some(count))
    }

    pub fn exactly(count: i64, literals: impl IntoIterator<Item = Lit>) -> Self {
        Self::new(literals.into_iter().map(|literal| (literal, 1)), Some(count), Some(count))
    }

    /// Each variable with its coefficient, in order.
    pub fn terms(&self) -> &[(Lit, i64)] {
        &self.terms
    }

    pub fn admits(&self, sum: i64) -> bool {
        self.lower.is_none_or(|lower| lower <= sum) && self.upper.is_none_or(|upper| sum <= upper)
    }

    /// The clause "the sum is above its least possible value", if the row implies that.
    pub fn clause(&self) -> Option<Vec<Lit>> {
        let least: i128 = self.terms.iter().map(|term| i128::from(term.1.min(0))).sum();
        let raising = self
            .terms
            .iter()
            .map(|&(variable, coefficient)| variable * coefficient.signum() as Lit);
        (i128::from(self.lower?) > least).then(|| raising.collect())
    }

    pub fn holds(&self, assignment: &Assignment) -> bool {
        self.admits(
            self.terms.iter().filter(|term| assignment.holds(term.0)).map(|term| term.1).sum(),
        )
    }
}

/// Rows over the variables `1..=variables`. Proofs cite a row by its place in `rows`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct System {
    pub variables: u32,
    pub rows: Vec<Row>,
}

impl System {
    /// For each variable, the rows that hold it. Place 0 is unused.
    pub fn rows_of_each_variable(&self) -> Vec<Vec<u32>> {
        let mut rows_of = vec![Vec::new(); self.variables as usize + 1];
        for (number, row) in self.rows.iter().enumerate() {
            row.terms.iter().for_each(|term| rows_of[term.0 as usize].push(number as u32));
        }
        rows_of
    }

    /// Refuses a system whose clauses would pass the limit on literals.
    pub fn require_translatable(&self) -> Result<()> {
        require_size(self.rows.iter().map(literal_bound).fold(0, u64::saturating_add))
    }

    /// Writes the system to an empty sink. Each solution extends to exactly one model.
    pub fn add_to(&self, sink: &mut (impl ClauseSink + ?Sized)) {
        sink.add_variables(self.variables);
        self.rows.iter().for_each(|row| add_row(sink, row));
    }
}
