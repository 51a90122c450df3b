//! From a linear constraint to clauses. `encodings/constraints.md` defines each encoding.
//!
//! The constraint is first rewritten over literals with positive weights. Each limit then says that
//! the weight of some true literals may not reach a threshold. Where few sets reach it, each
//! minimal one becomes a clause. Otherwise new variables are defined, each by an equivalence, as
//! "these terms weigh at least k". So every solution of the constraint extends to exactly one
//! model, and nothing else does.
//!
//! Stored LRAT proofs cite these clauses by number, so an encoding that has a name never changes.

mod counter;
mod direct;
mod product;
mod signal;
mod totalizer;

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{ClauseSink, Constraint, Lit};
use counter::Counter;
pub use signal::{Signal, add_signals};
use totalizer::Totalizer;

/// A literal with a positive weight.
type Term = (Lit, i64);

/// A limit is written without new variables if that takes at most this many clauses.
const MAX_DIRECT_CLAUSES: usize = 64;
/// A sum with more different weights goes to the counter, which needs no recursion.
const MAX_WEIGHT_CLASSES: usize = 256;

/// How sums become clauses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Encoding {
    /// By shape: at-most-one pairwise while short and as a product when long; other sums directly
    /// while short and by totalizers when long.
    #[default]
    Mixed,
    /// As `Mixed`, but every at-most-one is pairwise.
    Pairwise,
    /// As `Mixed`, but every at-most-one of five literals or more is a product.
    Product,
    /// Totalizers for all but single clauses and units.
    Totalizer,
    /// Sequential counters for all but short sums.
    Counter,
}

impl Encoding {
    /// Every encoding, the default first.
    pub const ALL: [Self; 5] =
        [Self::Mixed, Self::Pairwise, Self::Product, Self::Totalizer, Self::Counter];

    /// Its name in flags and in stored files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mixed => "mixed",
            Self::Pairwise => "pairwise",
            Self::Product => "product",
            Self::Totalizer => "totalizer",
            Self::Counter => "counter",
        }
    }

    /// The most literals of an at-most-one that is written pairwise, if that shape is told apart.
    fn most_in_pairs(self) -> Option<usize> {
        match self {
            Self::Mixed => Some(32),
            Self::Pairwise => Some(usize::MAX),
            Self::Product => Some(4),
            Self::Totalizer | Self::Counter => None,
        }
    }

    /// Keeps the weight of the true terms below the threshold, if that needs no adding up.
    fn forbid(self, sink: &mut (impl ClauseSink + ?Sized), terms: &[Term], threshold: i64) -> bool {
        let weights = || terms.iter().map(|term| term.1);
        let is_at_most_one = weights().all(|weight| weight < threshold && threshold <= 2 * weight);
        let most_clauses = match (self, self.most_in_pairs().filter(|_| is_at_most_one)) {
            (Self::Counter, _) => MAX_DIRECT_CLAUSES,
            (_, Some(most)) if terms.len() > most => {
                product::at_most_one(sink, terms);
                return true;
            }
            (_, Some(_)) => usize::MAX,
            _ if weights().all(|weight| weight >= threshold) => usize::MAX,
            (Self::Totalizer, _) => 1,
            _ => MAX_DIRECT_CLAUSES,
        };
        direct::forbid(sink, terms, threshold, most_clauses)
    }

    /// About the most literals that the clauses of a constraint can have.
    fn literal_bound(self, constraint: &Constraint) -> u64 {
        let weights = || constraint.terms().iter().map(|term| term.1);
        let least: i64 = weights().map(|weight| weight.min(0)).sum();
        let greatest: i64 = weights().map(|weight| weight.max(0)).sum();
        let (terms, unit) = (weights().len() as u64, weights().fold(0, num_integer::gcd).max(1));
        let for_threshold = |threshold: i64| {
            // A part of the sum matters only in so many of its weights.
            let levels = ((threshold - least).min(greatest - threshold + 1) / unit).max(0) as u64;
            let is_at_most_one = levels == 2 && greatest - least == unit * terms as i64;
            match self.most_in_pairs().filter(|_| is_at_most_one) {
                _ if levels <= 1 => terms,
                Some(most) if terms <= most as u64 => terms * terms,
                Some(_) => 10 * terms,
                None if self == Self::Counter => counter::literal_bound(terms, levels),
                None => totalizer::literal_bound(weights().map(|w| (w / unit).abs()), levels),
            }
        };
        let thresholds = constraint.lower.into_iter().chain(constraint.upper.map(|most| most + 1));
        thresholds.map(for_threshold).fold(0, u64::saturating_add)
    }

    /// About the most literals that the clauses of the constraints can have.
    pub(crate) fn literal_bounds<'a>(self, all: impl IntoIterator<Item = &'a Constraint>) -> u64 {
        all.into_iter().map(|each| self.literal_bound(each)).fold(0, u64::saturating_add)
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Adds the clauses of a constraint, in the sink's encoding.
pub fn add_constraint(sink: &mut (impl ClauseSink + ?Sized), constraint: &Constraint) {
    let encoding = sink.encoding();
    let offset: i64 = constraint.terms().iter().map(|term| term.1.min(0)).sum();
    let terms: Vec<_> = constraint
        .terms()
        .iter()
        .map(|&(variable, weight)| (variable.lit(weight > 0), weight.abs()))
        .collect();
    let total: i64 = terms.iter().map(|term| term.1).sum();

    let (mut counter, mut totalizer) = (None, None);
    let mut reaches = |sink: &mut _, k| {
        if encoding != Encoding::Counter {
            let totalizer = totalizer.get_or_insert_with(|| Totalizer::new(&terms));
            if totalizer.weight_classes() <= MAX_WEIGHT_CLASSES {
                return totalizer.reaches(sink, k);
            }
        }
        counter.get_or_insert_with(|| Counter::new(&terms)).reaches(sink, k)
    };
    if let Some(lower) = constraint.lower.map(|lower| lower - offset) {
        let negated: Vec<_> = terms.iter().map(|&(literal, weight)| (!literal, weight)).collect();
        if !encoding.forbid(sink, &negated, total - lower + 1) {
            let reached = reaches(sink, lower);
            add_signals(sink, &[reached]);
        }
    }
    if let Some(upper) = constraint.upper.map(|upper| upper - offset)
        && !encoding.forbid(sink, &terms, upper + 1)
    {
        let passed = reaches(sink, upper + 1);
        add_signals(sink, &[passed.not()]);
    }
}

#[cfg(test)]
mod tests;
