//! Counts by number of kings, as polynomials: the coefficient of x^k counts arrangements of k.

use std::marker::PhantomData;
use std::ops::AddAssign;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::algo::frontier::Semiring;
use crate::kernel::error::Result;
use crate::run::Run;

/// The count of kings looks at the clock after about this many products.
const PRODUCTS_PER_CHECK: usize = 1 << 14;
/// About what one stored count takes, digits included.
pub const COUNT_BYTES: usize = 64;

/// A number of arrangements. Counts are only added and multiplied, so each value on the way to a
/// result is at most that result: an `f64` result below 2^53 is exact.
pub trait Count: Clone + Zero + One + for<'a> AddAssign<&'a Self> {
    fn add_product(&mut self, left: &Self, right: &Self);
}

impl Count for f64 {
    fn add_product(&mut self, left: &Self, right: &Self) {
        *self += left * right;
    }
}

impl Count for BigUint {
    fn add_product(&mut self, left: &Self, right: &Self) {
        if right.is_one() { *self += left } else { *self += left * right }
    }
}

/// Adds `terms` times x^shift to `sum`, up to x^most.
pub fn add_shifted<T: Count>(sum: &mut Vec<T>, terms: &[T], shift: usize, most: usize) {
    sum.resize(sum.len().max(terms.len() + shift).min(most + 1), T::zero());
    sum.iter_mut().skip(shift).zip(terms).for_each(|(sum, term)| *sum += term);
}

/// Sums a sweep's solutions by their score, up to a highest one.
pub struct Polynomials<T>(usize, PhantomData<T>);

impl<T> Polynomials<T> {
    pub fn up_to(degree: usize) -> Self {
        Self(degree, PhantomData)
    }
}

impl<T: Count> Semiring for Polynomials<T> {
    type Value = Vec<T>;

    fn zero(&self) -> Vec<T> {
        Vec::new()
    }

    fn one(&self) -> Vec<T> {
        vec![T::one()]
    }

    fn add(&self, sum: &mut Vec<T>, value: &Vec<T>, score: i64, ways: u64) -> bool {
        (0..ways).for_each(|_| add_shifted(sum, value, score as usize, self.0));
        false
    }

    fn heap_bytes(value: &Vec<T>) -> u64 {
        (value.len() * COUNT_BYTES) as u64
    }
}

/// The product of polynomials whose constant terms are 1. Only the terms from x^least to x^most
/// are right; `product` is left empty if the degree is below `least`.
fn multiply<'a, T: Count + 'a>(
    product: &mut Vec<T>,
    factors: impl Iterator<Item = &'a [T]> + Clone,
    (least, most): (usize, usize),
    run: &Run,
) -> Result<()> {
    let mut to_come: usize = factors.clone().map(|factor| factor.len() - 1).sum();
    product.clear();
    if to_come < least {
        return Ok(());
    }
    product.resize(most.min(to_come) + 1, T::zero());
    product[0] = T::one();
    let (mut degree, mut effort) = (0, 0);
    for factor in factors {
        to_come -= factor.len() - 1;
        degree = most.min(degree + factor.len() - 1);
        for power in (least.saturating_sub(to_come)..=degree).rev() {
            let (lower, term) = product.split_at_mut(power);
            lower.iter().rev().zip(&factor[1..]).for_each(|(a, b)| term[0].add_product(a, b));
        }
        effort += degree * factor.len();
        if effort > PRODUCTS_PER_CHECK {
            effort = 0;
            run.check()?;
        }
    }
    Ok(())
}

/// The counts of groups that do not touch, taken together, for up to `most` kings.
pub fn product(factors: &[Vec<BigUint>], most: usize, run: &Run) -> Result<Vec<BigUint>> {
    let mut product = Vec::new();
    multiply(&mut product, factors.iter().map(Vec::as_slice), (0, most), run)?;
    Ok(product)
}

/// The same for exactly so many kings.
pub fn coefficient<'a, T: Count + 'a>(
    factors: impl Iterator<Item = &'a [T]> + Clone,
    kings: usize,
    scratch: &mut Vec<T>,
    run: &Run,
) -> Result<T> {
    multiply(scratch, factors, (kings, kings), run)?;
    Ok(scratch.pop().unwrap_or_else(T::zero))
}
