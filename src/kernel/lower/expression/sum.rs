//! Numbers that depend on the solution, as weighted sums of bits.

use std::collections::{BTreeMap, BTreeSet};

use num_integer::Integer;
use num_traits::{CheckedAdd, CheckedMul, Zero};

use super::circuit::Terms;
use super::{Bit, Circuit};
use crate::kernel::expression::{MAX_NUMBER, Number, Outcome, fault};

/// The total of the sizes of a sum's weights, over their common denominator.
const MAX_TOTAL_WEIGHT: i128 = 1 << 50;
/// The values that a sum may have, where they are gone through one by one.
pub const MAX_CASES: usize = 4096;

pub fn bounded(number: Option<Number>) -> Outcome<Number> {
    match number {
        Some(number) if number.numer().unsigned_abs().max(*number.denom() as u64) <= MAX_NUMBER => {
            Ok(number)
        }
        _ => fault!("a number passes the limit of 2**60"),
    }
}

pub fn add(a: Number, b: Number) -> Outcome<Number> {
    let are_whole = *a.denom() == 1 && *b.denom() == 1;
    bounded(if are_whole { Some((a.numer() + b.numer()).into()) } else { a.checked_add(&b) })
}

pub fn multiply(a: Number, b: Number) -> Outcome<Number> {
    let are_whole = *a.denom() == 1 && *b.denom() == 1;
    bounded(if are_whole {
        i64::checked_mul(*a.numer(), *b.numer()).map(Number::from)
    } else {
        a.checked_mul(&b)
    })
}

/// The constant, plus the weights of the true bits. Each bit is positive, and may come twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sum {
    pub constant: Number,
    pub terms: Vec<(Bit, Number)>,
}

/// A sum in whole numbers: `(constant + the weights of the true bits) / scale`. Each bit is
/// positive and comes once, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Whole {
    pub constant: i64,
    pub terms: Terms,
    pub scale: i64,
}

/// The values that some exclusive terms can add, each with the bits that give it. No bit stands for
/// "none of the others".
pub type Digit = BTreeMap<i64, Vec<Bit>>;

impl Sum {
    pub fn add_bit(&mut self, bit: Bit, weight: Number, circuit: &Circuit) -> Outcome<()> {
        if bit == Bit::TRUE || (bit != Bit::FALSE && !bit.is_positive()) {
            self.constant = add(self.constant, weight)?;
        }
        if bit.known().is_none() && !weight.is_zero() {
            let weight = if bit.is_positive() { weight } else { -weight };
            self.terms.extend(circuit.summands(&bit.positive()).iter().map(|&bit| (bit, weight)));
        }
        Ok(())
    }

    pub fn whole(&self) -> Outcome<Whole> {
        let numbers = || self.terms.iter().map(|term| term.1).chain([self.constant]);
        let mut scale = 1i128;
        for denominator in numbers().map(|number| *number.denom()).filter(|&below| below > 1) {
            scale = scale.lcm(&denominator.into()).min(MAX_TOTAL_WEIGHT + 1);
        }
        let scaled =
            |number: Number| i128::from(*number.numer()) * (scale / i128::from(*number.denom()));
        let total = numbers().map(|number| scaled(number).abs()).fold(scale, i128::saturating_add);
        if total > MAX_TOTAL_WEIGHT {
            fault!("over their common denominator, the terms of this sum pass the limit of 2**50");
        }
        let terms = self.terms.iter().map(|&(bit, weight)| (bit, scaled(weight) as i64));
        let (terms, constant) = (super::circuit::merged(terms).0, scaled(self.constant) as i64);
        Ok(Whole { constant, terms, scale: scale as i64 })
    }
}

impl Whole {
    /// Whether two of its terms exclude each other.
    pub fn has_exclusive_terms(&self, circuit: &Circuit) -> bool {
        let mut groups: Vec<_> =
            self.terms.iter().filter_map(|term| circuit.group(term.0)).collect();
        groups.sort_unstable();
        groups.windows(2).any(|pair| pair[0] == pair[1])
    }

    /// The terms, parted into sets that are exclusive.
    pub fn digits(&self, circuit: &Circuit) -> Vec<Digit> {
        let mut parts: BTreeMap<_, Terms> = BTreeMap::new();
        for &term in &self.terms {
            parts.entry(circuit.group(term.0).ok_or(term.0)).or_default().push(term);
        }
        let digit = |terms: Terms| {
            let mut digit = Digit::new();
            terms.iter().for_each(|&(bit, weight)| digit.entry(weight).or_default().push(bit));
            if !circuit.fill_group(terms[0].0, terms.len()) {
                digit.insert(0, Vec::new());
            }
            digit
        };
        parts.into_values().map(digit).collect()
    }

    /// The least and the most that the terms can add.
    pub fn bounds(&self, circuit: &Circuit) -> (i64, i64) {
        if !self.has_exclusive_terms(circuit) {
            let weights = || self.terms.iter().map(|term| term.1);
            return (
                weights().map(|weight| weight.min(0)).sum(),
                weights().map(|weight| weight.max(0)).sum(),
            );
        }
        self.digits(circuit).iter().fold((0, 0), |(least, most), digit| {
            (
                least + digit.keys().next().unwrap_or(&0),
                most + digit.keys().next_back().unwrap_or(&0),
            )
        })
    }

    /// What the terms can add, and perhaps more, in order.
    pub fn totals(&self, circuit: &Circuit) -> Outcome<Vec<i64>> {
        let mut totals = BTreeSet::from([0]);
        for digit in self.digits(circuit) {
            totals = totals
                .iter()
                .flat_map(|total| digit.keys().map(move |value| total + value))
                .collect();
            if totals.len() > MAX_CASES {
                fault!(
                    "this has to go through each value of a sum, and the limit is {MAX_CASES} values"
                );
            }
        }
        Ok(totals.into_iter().collect())
    }

    pub fn value(&self, total: i64) -> Number {
        Number::new(self.constant + total, self.scale)
    }
}
