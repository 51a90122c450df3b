//! Exact fractions, and the whole-number score that stands for a puzzle's objective.

use std::{fmt, str::FromStr};

use num_integer::Integer;
use num_rational::{BigRational, Ratio};
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::{Objective, Puzzle};
use crate::kernel::board::quoted;
use crate::kernel::constraint::Var;
use crate::kernel::error::{Error, Result, ensure};

/// The common denominator of the armies' values, and each value times it.
const MAX_WEIGHT: i64 = 1_000_000_000;

/// An exact fraction, written like `299/224`, `3` or `0.25`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Fraction(Ratio<i64>);

impl Fraction {
    pub(crate) const ONE: Self = Self(Ratio::new_raw(1, 1));

    /// The fraction as a count, if it is one.
    pub fn whole(self) -> Option<u64> {
        self.0.to_integer().try_into().ok().filter(|_| self.0.is_integer())
    }
}

impl From<usize> for Fraction {
    fn from(count: usize) -> Self {
        Self((count as i64).into())
    }
}

impl From<Ratio<i64>> for Fraction {
    fn from(ratio: Ratio<i64>) -> Self {
        Self(ratio)
    }
}

impl From<Fraction> for Ratio<i64> {
    fn from(fraction: Fraction) -> Self {
        fraction.0
    }
}

fn parse_fraction(text: &str) -> Option<Ratio<i64>> {
    let whole = |text: &str| text.trim().parse().ok().filter(|&number| number > i64::MIN);
    if let Some((above, below)) = text.split_once('/') {
        return Some(Ratio::new(whole(above)?, whole(below).filter(|&below| below > 0)?));
    }
    let (before, after) = text.trim().split_once('.').unwrap_or((text, ""));
    let scale = 10i64.checked_pow(after.len().try_into().ok()?)?;
    let is_plain = after.bytes().all(|byte| byte.is_ascii_digit());
    Some(Ratio::new(whole(&format!("{before}{after}")).filter(|_| is_plain)?, scale))
}

impl FromStr for Fraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_fraction(text).map(Self).ok_or_else(|| {
            Error::input(format!(
                "{} is not a value: write a whole number or a fraction, like 3 or \"1/14\"",
                quoted(text)
            ))
        })
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl TryFrom<String> for Fraction {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Fraction> for String {
    fn from(fraction: Fraction) -> Self {
        fraction.to_string()
    }
}

/// The objective as a whole number to make as large as possible: the sum of the pieces' weights.
/// Without an objective, every placement scores 0.
#[derive(Clone, Debug)]
pub struct Scoring {
    /// The weight of a piece of each army. They have no common factor.
    pub weights: Vec<i64>,
    /// The weights of single variables, gates among them, in order. They state a goal that is not a
    /// weight for each army, so if there are any, all of `weights` are 0.
    pub terms: Vec<(Var, i64)>,
    /// The value of one point. It is negative if the fewest are wanted.
    point: Ratio<i64>,
    /// The value of a score of 0.
    base: Ratio<i64>,
}

impl Scoring {
    pub(super) fn new(puzzle: &Puzzle) -> Result<Self> {
        let too_fine = || {
            Error::input(format!(
                "over their common denominator, the armies' values pass the limit of {MAX_WEIGHT}: round them"
            ))
        };
        let within_limit = |number: Option<i64>| {
            number.filter(|number| number.unsigned_abs() <= MAX_WEIGHT as u64).ok_or_else(too_fine)
        };
        let values = || puzzle.armies.iter().map(|army| army.value.0);
        let scale = values().try_fold(1, |scale: i64, value| {
            within_limit((scale / scale.gcd(value.denom())).checked_mul(*value.denom()))
        })?;
        let scaled = values()
            .map(|value| within_limit(value.numer().checked_mul(scale / value.denom())))
            .collect::<Result<Vec<_>>>()?;
        let common = scaled.iter().fold(0, |common: i64, weight| common.gcd(weight)).max(1);
        let step = if puzzle.goal == Some(Objective::Fewest) { -common } else { common };
        let weigh = |weight: &i64| puzzle.goal.map_or(0, |_| weight / step);
        let weights = scaled.iter().map(weigh).collect();
        Ok(Self { weights, terms: Vec::new(), point: Ratio::new(step, scale), base: Ratio::ZERO })
    }

    /// For a goal that is an expression, of which `points` make 1. They are negative if it is to be
    /// made small.
    pub fn in_units_of(&self, points: i64) -> Self {
        let weights = vec![0; self.weights.len()];
        Self { weights, terms: Vec::new(), point: Ratio::new(1, points), base: Ratio::ZERO }
    }

    /// For the same goal, where this score is the constant plus the weights of the true variables;
    /// and how many points here make one there.
    pub fn of_terms(&self, terms: &[(Var, i64)], constant: i64) -> Result<(Self, i64)> {
        let common = terms.iter().fold(0, |common: i64, term| common.gcd(&term.1)).max(1);
        ensure!(
            terms.iter().all(|term| term.1.abs() / common <= MAX_WEIGHT),
            Input,
            "as a sum of 0/1 variables, the goal has weights past the limit of {MAX_WEIGHT}: round them"
        );
        let terms = terms.iter().map(|&(variable, weight)| (variable, weight / common)).collect();
        let (point, base) = (self.point * common, self.point * constant);
        Ok((Self { weights: self.weights.clone(), terms, point, base }, common))
    }

    /// One army, of which the most are wanted.
    pub fn by_number() -> Self {
        Self { weights: vec![1], terms: Vec::new(), point: Ratio::ONE, base: Ratio::ZERO }
    }

    /// The value that a score stands for.
    pub fn value(&self, score: i64) -> Fraction {
        Fraction(self.point * score + self.base)
    }

    /// The least score that is better than a value.
    pub fn beating(&self, value: Fraction) -> i64 {
        self.points(value, BigRational::floor) + 1
    }

    /// The least score that is as good as a value.
    pub fn reaching(&self, value: Fraction) -> i64 {
        self.points(value, BigRational::ceil)
    }

    fn points(&self, value: Fraction, round: fn(&BigRational) -> BigRational) -> i64 {
        let wide = |ratio: Ratio<i64>| Ratio::new((*ratio.numer()).into(), (*ratio.denom()).into());
        let points: BigRational = (wide(value.0) - wide(self.base)) / wide(self.point);
        // No score comes near this size, so the clamp changes no comparison.
        let limit = BigRational::from_integer(((1i64 << 62) + 1).into());
        round(&points).clamp(-limit.clone(), limit).to_integer().to_i64().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_are_read_exactly() {
        for (text, canonical) in [("2/28", "1/14"), (" 3 ", "3"), ("0.25", "1/4"), ("-1.5", "-3/2")]
        {
            assert_eq!(text.parse::<Fraction>().unwrap().to_string(), canonical);
        }
        for text in ["", "1/0", "1/-2", "1.-5", "1/2/3", "1e3", "0.12345678901234567890", "."] {
            assert!(text.parse::<Fraction>().is_err(), "{text}");
        }
    }
}
