//! The least linear recurrence of some terms, with whole coefficients.
//!
//! Berlekamp and Massey's algorithm finds it modulo each of a few primes, and the Chinese remainder
//! theorem joins those. The result is then held against every term in exact arithmetic. No shorter
//! one exists, since it would be shorter modulo each prime too.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use crate::kernel::error::Result;
use crate::run::Run;

/// A recurrence of length L follows from any 2L terms. So many more must confirm it.
pub const SPARE_TERMS: usize = 4;

/// Term i is `c1 * term(i - 1) + ... + cd * term(i - d)`, for each i from `length` on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    /// The last is not zero.
    pub coefficients: Vec<BigInt>,
    /// The terms that it does not give: at least as many as it has coefficients.
    pub length: usize,
}

impl Recurrence {
    /// The least recurrence of the terms, if they determine one and `spare` more confirm it.
    pub fn least(terms: &[BigInt], spare: usize, run: &Run) -> Result<Option<Self>> {
        let term_bits = terms.iter().map(BigInt::bits).max().unwrap_or(0);
        let (mut modulus, mut coefficients) = (BigInt::one(), Vec::new());
        for prime in primes() {
            let residues = berlekamp_massey(terms, prime, run)?;
            if 2 * residues.len() + spare > terms.len() {
                return Ok(None);
            }
            // A prime that divides the wrong determinant gives a recurrence that is too short.
            if residues.len() < coefficients.len() {
                continue;
            }
            if residues.len() > coefficients.len() {
                (modulus, coefficients) = (BigInt::one(), vec![BigInt::zero(); residues.len()]);
            }

            let has_changed = lift(&mut coefficients, &modulus, &residues, prime);
            modulus *= prime;
            let length = coefficients.len();
            if !has_changed {
                let degree = coefficients.iter().rposition(|c| !c.is_zero()).map_or(0, |d| d + 1);
                let found = Self { coefficients: coefficients[..degree].to_vec(), length };
                if found.gives(terms, run)? {
                    return Ok(Some(found));
                }
            }
            // Whole coefficients are within Hadamard's bound on a determinant of the terms.
            if modulus.bits() > length as u64 * (term_bits + 32) + 96 {
                break;
            }
        }
        Ok(None)
    }

    /// The length of the least recurrence, or rarely less. It costs no exact arithmetic.
    pub fn likely_length(terms: &[BigInt], run: &Run) -> Result<usize> {
        let prime = primes().next().expect("there are primes");
        Ok(berlekamp_massey(terms, prime, run)?.len())
    }

    /// The term at `index`, less what the recurrence makes of the terms before it.
    fn residual(&self, terms: &[BigInt], index: usize) -> BigInt {
        let earlier = self.coefficients.iter().zip(terms[..index].iter().rev());
        &terms[index] - earlier.map(|(coefficient, term)| coefficient * term).sum::<BigInt>()
    }

    fn gives(&self, terms: &[BigInt], run: &Run) -> Result<bool> {
        for index in self.length..terms.len() {
            run.check()?;
            if !self.residual(terms, index).is_zero() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The numerator and the denominator of the sum of `term(i) * x^i`, from the lowest power.
    pub fn generating_function(&self, terms: &[BigInt]) -> [Vec<BigInt>; 2] {
        let mut numerator: Vec<_> = (0..self.length).map(|at| self.residual(terms, at)).collect();
        while numerator.pop_if(|highest| highest.is_zero()).is_some() {}
        let negated = self.coefficients.iter().map(|coefficient| -coefficient);
        [numerator, [BigInt::one()].into_iter().chain(negated).collect()]
    }
}

/// Primes whose products fit a word, the largest first.
fn primes() -> impl Iterator<Item = u64> {
    (3..1u64 << 31).rev().filter(|&n| (2..=n.isqrt()).all(|divisor| n % divisor != 0))
}

fn residue(number: &BigInt, prime: u64) -> u64 {
    number.mod_floor(&prime.into()).to_u64().expect("it is below the prime")
}

fn inverse(number: u64, prime: u64) -> u64 {
    (number as i64).extended_gcd(&(prime as i64)).x.rem_euclid(prime as i64) as u64
}

/// Makes each number have its residue too, by adding the least multiple of the modulus. Says
/// whether any changed.
fn lift(numbers: &mut [BigInt], modulus: &BigInt, residues: &[u64], prime: u64) -> bool {
    let (scale, mut has_changed) = (inverse(residue(modulus, prime), prime), false);
    for (number, wanted) in numbers.iter_mut().zip(residues) {
        let times = (wanted + prime - residue(number, prime)) * scale % prime;
        *number += modulus * (times as i64 - if times > prime / 2 { prime as i64 } else { 0 });
        has_changed |= times != 0;
    }
    has_changed
}

/// The coefficients of the least recurrence modulo a prime, as many as its length.
fn berlekamp_massey(terms: &[BigInt], prime: u64, run: &Run) -> Result<Vec<u64>> {
    let terms: Vec<_> = terms.iter().map(|term| residue(term, prime)).collect();
    // The connection polynomial, whose product with the terms vanishes from `length` on; and the
    // one before the length last grew, with the error that it made, `age` terms ago.
    let (mut current, mut length) = (vec![1], 0);
    let (mut previous, mut previous_error, mut age) = (vec![1], 1, 0);
    for index in 0..terms.len() {
        run.check()?;
        age += 1;
        let products = current.iter().zip(terms[..=index].iter().rev());
        let error = products.fold(0, |sum, (coefficient, term)| (sum + coefficient * term) % prime);
        if error == 0 {
            continue;
        }
        let before = current.clone();
        let factor = prime - error * inverse(previous_error, prime) % prime;
        current.resize(current.len().max(previous.len() + age), 0);
        for (coefficient, old) in current[age..].iter_mut().zip(&previous) {
            *coefficient = (*coefficient + factor * old) % prime;
        }
        if 2 * length <= index {
            (previous, previous_error, age, length) = (before, error, 0, index + 1 - length);
        }
    }
    current.resize(length + 1, 0);
    Ok(current[1..].iter().map(|coefficient| (prime - coefficient) % prime).collect())
}
