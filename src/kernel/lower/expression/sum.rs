//! Numbers that depend on the solution, as sums of a model's terms with exact fractions as weights.

use num_integer::Integer;
use num_traits::{CheckedAdd, CheckedMul};

use crate::kernel::expression::{MAX_NUMBER, Number, Outcome, fault};
use crate::kernel::model::{Linear, MAX_MAGNITUDE, Model, Term};

pub fn too_large<T>() -> Outcome<T> {
    fault!("a number could pass the limit of 2**62")
}

pub fn bounded(number: Option<Number>) -> Outcome<Number> {
    match number {
        Some(number) if number.numer().unsigned_abs().max(*number.denom() as u64) <= MAX_NUMBER => {
            Ok(number)
        }
        _ => too_large(),
    }
}

pub fn add(a: Number, b: Number) -> Outcome<Number> {
    let are_whole = *a.denom() == 1 && *b.denom() == 1;
    bounded(if are_whole {
        a.numer().checked_add(b.numer()).map(Number::from)
    } else {
        a.checked_add(&b)
    })
}

pub fn multiply(a: Number, b: Number) -> Outcome<Number> {
    let are_whole = *a.denom() == 1 && *b.denom() == 1;
    bounded(if are_whole {
        a.numer().checked_mul(b.numer()).map(Number::from)
    } else {
        a.checked_mul(&b)
    })
}

/// The least common multiple of some positive numbers.
pub fn common_multiple(numbers: impl IntoIterator<Item = i64>) -> Outcome<i64> {
    numbers.into_iter().filter(|&number| number > 1).try_fold(1, |common: i64, number| {
        Ok(multiply((common / common.gcd(&number)).into(), number.into())?.to_integer())
    })
}

/// The constant, plus the weighted terms. A term may come twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sum {
    pub constant: Number,
    pub terms: Vec<(Term, Number)>,
}

impl Sum {
    /// Adds `times * other`. An OR of exclusive inputs is their sum, and goes in as that.
    pub fn add(&mut self, other: &Linear, times: Number, model: &Model) -> Outcome<()> {
        self.constant = add(self.constant, multiply(other.constant.into(), times)?)?;
        for &(term, weight) in &other.terms {
            let weight = multiply(weight.into(), times)?;
            self.terms.extend(model.summands(&term.bit()).iter().map(|bit| (bit.term(), weight)));
        }
        Ok(())
    }

    /// The least positive number that makes all its weights whole.
    pub fn denominator(&self) -> Outcome<i64> {
        common_multiple(
            self.terms.iter().map(|term| *term.1.denom()).chain([*self.constant.denom()]),
        )
    }

    /// The sum times a multiple of its denominator.
    pub fn scaled(&self, scale: i64, model: &Model) -> Outcome<Linear> {
        let whole = |number: Number| match *number.denom() {
            1 => i128::from(*number.numer()) * i128::from(scale),
            below => i128::from(*number.numer()) * i128::from(scale / below),
        };
        let terms = || self.terms.iter().map(|&(term, weight)| (term, whole(weight)));
        if model.magnitude(whole(self.constant), terms()) > MAX_MAGNITUDE.into() {
            return too_large();
        }
        Ok(Linear::new(whole(self.constant) as i64, terms().map(|term| (term.0, term.1 as i64))))
    }
}
