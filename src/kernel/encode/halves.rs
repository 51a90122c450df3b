//! A sum of small integers by the bounds of its two halves, which clause learning can follow.
//!
//! The whole reaches k just if, for every v, the first half passes v or the second reaches k - v.
//! Where v is the first half's value that is the claim itself, and every other v follows from it.

use super::Speller;
use crate::kernel::model::{Bit, Linear, Model, Term};

/// The gates grow with the square of the sum's range.
const WIDEST_RANGE: u64 = 256;

/// Any other sum keeps the order form, whatever the plan says.
pub fn can_halve(model: &Model, terms: &[(Term, i64)]) -> bool {
    let [least, most] = model.range_of_terms(terms);
    terms.len() > 2 && most.abs_diff(least) <= WIDEST_RANGE
}

impl Speller<'_> {
    pub(super) fn reaches_by_halves(&mut self, terms: &[(Term, i64)], least: i64) -> Bit {
        let claim = self.model.at_least(&Linear { constant: 0, terms: terms.to_vec() }, least);
        if terms.len() == 1 || claim.known().is_some() {
            return claim;
        } else if let Some(&known) = self.halves.get(&claim) {
            return known;
        }
        let (first, second) = terms.split_at(terms.len() / 2);
        let ([low, high], mut clauses) = (self.model.range_of_terms(first), Vec::new());
        for value in low..=high {
            let passes = self.reaches_by_halves(first, value + 1);
            let makes_up = self.reaches_by_halves(second, least - value);
            clauses.push(self.model.or([passes, makes_up]));
        }
        *self.halves.entry(claim).insert_entry(self.model.all(clauses)).get()
    }

    pub(super) fn equal_by_halves(&mut self, terms: &[(Term, i64)], wanted: i64) -> Bit {
        let negated = Vec::from_iter(terms.iter().map(|&(term, weight)| (term, -weight)));
        let sides =
            [self.reaches_by_halves(terms, wanted), self.reaches_by_halves(&negated, -wanted)];
        self.model.all(sides)
    }
}
