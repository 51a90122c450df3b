//! A recurrence and its generating function, as JSON and as the comments of a b-file.

use std::fmt;

use num_bigint::{BigInt, Sign};
use num_traits::{One, Zero};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::algo::recurrence;

/// The least linear recurrence of a sequence, with its generating function. It is displayed as the
/// comments of a b-file.
#[derive(Clone, Debug)]
pub struct Recurrence {
    coefficients: Vec<BigInt>,
    /// The first n of the sequence, and the first for which the recurrence holds.
    first: u64,
    from: u64,
    /// The numerator, apart from a factor of x to the first n, and the denominator.
    fraction: [Vec<BigInt>; 2],
    /// The terms that confirm it, if it is only fitted.
    spare_terms: Option<usize>,
}

impl Recurrence {
    pub(super) fn new(
        recurrence: recurrence::Recurrence,
        terms: &[BigInt],
        first: u32,
        is_proved: bool,
    ) -> Self {
        Self {
            first: first.into(),
            from: u64::from(first) + recurrence.length as u64,
            fraction: recurrence.generating_function(terms),
            spare_terms: (!is_proved).then(|| terms.len() - 2 * recurrence.length),
            coefficients: recurrence.coefficients,
        }
    }

    /// c1 to cd, for a(n) = c1 a(n-1) + ... + cd a(n-d).
    pub fn coefficients(&self) -> &[BigInt] {
        &self.coefficients
    }

    /// The least n for which it holds.
    pub fn holds_from(&self) -> u64 {
        self.from
    }

    /// False if it was only fitted to the terms.
    pub fn is_proved(&self) -> bool {
        self.spare_terms.is_none()
    }
}

impl Serialize for Recurrence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let strings = |numbers: &[BigInt]| Vec::from_iter(numbers.iter().map(BigInt::to_string));
        json!({
            "coefficients": strings(&self.coefficients),
            "from": self.from,
            "proved": self.is_proved(),
            "generating_function": {
                "shift": self.first,
                "numerator": strings(&self.fraction[0]),
                "denominator": strings(&self.fraction[1]),
            },
        })
        .serialize(serializer)
    }
}

impl fmt::Display for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let standing = match self.spare_terms {
            None => "Proved for every n, from the number of the sweep's states".to_string(),
            Some(spare) => format!("Only fitted to these terms, of which {spare} confirm it"),
        };
        let earlier = sum(&self.coefficients, |place| format!("a(n-{})", place + 1));
        let [numerator, denominator] = [(0, self.first), (1, 0)].map(|(part, shift)| {
            sum(&self.fraction[part], |place| match place + shift {
                0 => String::new(),
                1 => "x".into(),
                power => format!("x^{power}"),
            })
        });
        write!(
            f,
            "# {standing}: the least linear recurrence has degree {}.\n# a(n) = {earlier} for n >= {}.\n# G.f.: ({numerator})/({denominator}).\n",
            self.coefficients.len(),
            self.from
        )
    }
}

/// The sum of each coefficient times the factor of its place, as people write it.
fn sum(coefficients: &[BigInt], factor: impl Fn(u64) -> String) -> String {
    let mut text = String::new();
    for (place, coefficient) in (0..).zip(coefficients).filter(|term| !term.1.is_zero()) {
        text += match (text.is_empty(), coefficient.sign() == Sign::Minus) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &match (coefficient.magnitude(), factor(place)) {
            (size, factor) if factor.is_empty() => size.to_string(),
            (size, factor) if size.is_one() => factor,
            (size, factor) => format!("{size}*{factor}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}
