//! Exact linear combinations of constraints, and the rounding of the relaxation's multipliers to
//! whole numbers.
//!
//! A combination that cannot hold is a Farkas certificate that its constraints have no solution.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::tuning;
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::proof::Weights;

/// Constraint numbers, each with its multiplier.
pub type Multipliers = Vec<(u32, i64)>;

/// `sum of coefficient * literal >= lower`, with every coefficient positive.
pub struct Combination {
    /// Sorted by variable.
    pub terms: Vec<(Lit, i128)>,
    pub lower: i128,
}

impl Combination {
    /// Each constraint must have the limit that the sign of its multiplier calls for.
    pub fn new<'a>(
        constraints: impl Iterator<Item = (&'a Constraint, i64)> + Clone,
        variables: u32,
    ) -> Self {
        let (mut lower, mut count) = (0, 0);
        for (constraint, multiplier) in constraints.clone() {
            let limit = if multiplier > 0 { constraint.lower } else { constraint.upper };
            lower += i128::from(multiplier)
                * i128::from(limit.expect("the multiplier's sign has a limit"));
            count += constraint.terms().len();
        }
        let products = constraints.flat_map(|(constraint, multiplier)| {
            let product =
                move |term: &(Var, i64)| (term.0, i128::from(multiplier) * i128::from(term.1));
            constraint.terms().iter().map(product)
        });
        // A table of all variables is quicker than sorting, unless few of them occur.
        let mut sums: Vec<(Var, i128)>;
        if 4 * count >= variables as usize {
            sums = Var::all(variables).map(|variable| (variable, 0)).collect();
            products.for_each(|(variable, product)| sums[variable.index() - 1].1 += product);
        } else {
            sums = products.collect();
            sums.sort_unstable_by_key(|term| term.0);
            let total = |same: &[(Var, i128)]| (same[0].0, same.iter().map(|term| term.1).sum());
            sums = sums.chunk_by(|a, b| a.0 == b.0).map(total).collect();
        }
        sums.retain(|term| term.1 != 0);
        lower -= sums.iter().map(|term| term.1.min(0)).sum::<i128>();
        let terms = sums.into_iter().map(|(variable, sum)| (variable.lit(sum > 0), sum.abs()));
        Self { terms: terms.collect(), lower }
    }

    /// How far the sum can exceed its limit, when only the literals that `may_hold` count.
    pub fn spare(&self, may_hold: impl Fn(Lit) -> bool) -> i128 {
        self.terms.iter().filter(|term| may_hold(term.0)).map(|term| term.1).sum::<i128>()
            - self.lower
    }
}

/// The stored form: constraints grouped by multiplier, the heaviest first.
pub fn grouped(multipliers: &Multipliers) -> Weights {
    let mut groups = BTreeMap::<i64, Vec<u32>>::new();
    for &(constraint, multiplier) in multipliers {
        groups.entry(multiplier).or_default().push(constraint);
    }
    groups.values_mut().for_each(|constraints| constraints.sort_unstable());
    groups.into_iter().rev().collect()
}

/// Whole-number versions of real multipliers, the smallest first. None of them is sure to work.
pub fn roundings(multipliers: &[(u32, f64)]) -> impl Iterator<Item = Multipliers> + '_ {
    let largest = multipliers.iter().map(|entry| entry.1.abs()).fold(f64::MIN_POSITIVE, f64::max);
    let exact = common_denominator(
        multipliers.iter().map(|entry| entry.1 / largest),
        tuning::MAX_FARKAS_DENOMINATOR,
    );
    let scales = exact.into_iter().chain(tuning::FARKAS_SCALES);
    scales.map(move |scale| {
        let rounded = multipliers
            .iter()
            .map(|&(number, real)| (number, (real / largest * scale as f64).round() as i64));
        let mut rounded: Multipliers = rounded.filter(|entry| entry.1 != 0).collect();
        let divisor = rounded.iter().fold(0, |divisor, multiplier| multiplier.1.gcd(&divisor));
        rounded.iter_mut().for_each(|entry| entry.1 /= divisor);
        rounded
    })
}

/// The least multiplier, up to `most`, that makes all the values nearly whole.
pub fn common_denominator(values: impl Iterator<Item = f64>, most: i64) -> Option<i64> {
    let mut denominator = 1;
    for value in values {
        let is_whole = |&multiple: &i64| {
            let scaled = value * multiple as f64;
            (scaled - scaled.round()).abs() < tuning::INTEGRALITY
        };
        denominator = (1..=most / denominator).map(|factor| factor * denominator).find(is_whole)?;
    }
    Some(denominator)
}
