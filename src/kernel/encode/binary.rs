//! Numbers as weighted bits, and their binary digits by columns of adders.
//!
//! An adder takes two or three bits of one weight, and gives their sum and their carry. That keeps
//! the total, so once each column has one bit, those are the total's digits. A number that lies in a
//! known range is settled by its low digits, so the columns above them are dropped.

use super::Speller;
use crate::kernel::error::Result;
use crate::kernel::model::{Bit, Linear, Model};

/// The constant, plus the weights of the true bits. Its arithmetic wraps, which leaves the low
/// digits right.
#[derive(Clone, Default)]
pub struct Weighted {
    pub constant: i128,
    pub bits: Vec<(Bit, i128)>,
}

impl Weighted {
    pub fn of(constant: i128) -> Self {
        Self { constant, bits: Vec::new() }
    }

    /// Adds `times * other` where the condition holds.
    pub fn add(&mut self, other: &Self, times: i128, condition: Bit, model: &mut Model) {
        for (bit, weight) in other.bits.iter().copied().chain([(Bit::TRUE, other.constant)]) {
            match (model.and(bit, condition), weight.wrapping_mul(times)) {
                (Bit::FALSE, _) | (_, 0) => {}
                (Bit::TRUE, weight) => self.constant = self.constant.wrapping_add(weight),
                term => self.bits.push(term),
            }
        }
    }
}

impl Speller<'_> {
    /// The digits of `number - least`, the lowest first, for a number within the range.
    fn digits(&mut self, number: &Weighted, [least, most]: [i128; 2]) -> Result<Vec<Bit>> {
        let count = (i128::BITS - (most - least).leading_zeros()) as usize;
        self.make_room(number.bits.len() * count)?;
        let mut columns = vec![std::collections::VecDeque::new(); count + 1];
        let mut enter = |bit: Bit, weight: i128| {
            (0..count).filter(|at| weight >> at & 1 == 1).for_each(|at| columns[at].push_back(bit));
        };
        let mut constant = number.constant.wrapping_sub(least);
        for &(bit, weight) in &number.bits {
            constant = constant.wrapping_add(weight.min(0));
            enter(bit.signed(weight > 0), weight.wrapping_abs());
        }
        enter(Bit::TRUE, constant);

        for at in 0..count {
            while let taken @ 2.. = columns[at].len().min(3) {
                let inputs = Linear::of_bits(columns[at].drain(..taken).map(|bit| (bit, 1)));
                let carry = self.model.at_least(&inputs, 2);
                let sum = self.model.at_least(&inputs.with(-2, &Linear::of_bits([(carry, 1)])), 1);
                columns[at].push_back(sum);
                columns[at + 1].push_back(carry);
            }
        }
        Ok(columns[..count].iter().map(|column| *column.front().unwrap_or(&Bit::FALSE)).collect())
    }

    /// The same number over its digits.
    pub(super) fn in_binary(&mut self, number: &Weighted, range: [i128; 2]) -> Result<Weighted> {
        let digits = self.digits(number, range)?.into_iter().enumerate();
        Ok(Weighted { constant: range[0], bits: digits.map(|(at, bit)| (bit, 1 << at)).collect() })
    }

    /// "The number, which is within the range, is at least `least`."
    pub(super) fn reaches_in_binary(
        &mut self,
        number: &Weighted,
        range: [i128; 2],
        least: i128,
    ) -> Result<Bit> {
        if least <= range[0] || least > range[1] {
            return Ok((least <= range[0]).into());
        }
        // Each digit, from the lowest, decides the comparison or leaves it to those below.
        let mut reaches = Bit::TRUE;
        for (at, digit) in self.digits(number, range)?.into_iter().enumerate() {
            reaches = match (least - range[0]) >> at & 1 {
                1 => self.model.and(digit, reaches),
                _ => self.model.or([digit, reaches]),
            };
        }
        Ok(reaches)
    }

    /// "The number, which is within the range as `wanted` is, is that."
    pub(super) fn equal_in_binary(
        &mut self,
        number: &Weighted,
        range: [i128; 2],
        wanted: i128,
    ) -> Result<Bit> {
        let digits = self.digits(number, range)?.into_iter().enumerate();
        Ok(self.model.all(digits.map(|(at, bit)| bit.signed((wanted - range[0]) >> at & 1 == 1))))
    }

    /// Long division, by a divisor of 1 to `largest`, for a quotient within the range. What is
    /// left after the digit of weight w is from 0 to less than w divisors.
    pub(super) fn divide_in_binary(
        &mut self,
        [dividend, divisor]: [&Weighted; 2],
        largest: i128,
        [least, most]: [i128; 2],
    ) -> Result<[Weighted; 2]> {
        let (mut quotient, mut left) = (Weighted::of(least), dividend.clone());
        left.add(divisor, -least, Bit::TRUE, &mut self.model);
        for at in (0..i128::BITS - (most - least).leading_zeros()).rev() {
            let (mut trial, span) = (left.clone(), largest << at);
            trial.add(divisor, -1 << at, Bit::TRUE, &mut self.model);
            let digit = self.reaches_in_binary(&trial, [-span, span - 1], 0)?;
            quotient.bits.push((digit, 1 << at));
            left.add(divisor, -1 << at, digit, &mut self.model);
            left = self.in_binary(&left, [0, span - 1])?;
        }
        Ok([quotient, left])
    }
}
