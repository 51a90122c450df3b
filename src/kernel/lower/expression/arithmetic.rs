//! Operators on values that may depend on the solution.
//!
//! Sums stay linear. A product, a quotient or a remainder of sums is a node of the model. Anything
//! else goes through the values that its operands can have: see [`Compiler::by_cases`].

use num_traits::{CheckedDiv, Signed, Zero};

use super::sum::{Sum, add, bounded, common_multiple, multiply, too_large};
use super::value::Guarded;
use super::{Compiler, Value};
use crate::kernel::board::Vector;
use crate::kernel::expression::{Fault, Number, Operator, Outcome, fault, require_plane};
use crate::kernel::model::{Bit, Linear};

const ZERO_DIVISOR: &str = "this divides by zero";

fn of_known(operator: Operator, a: Number, b: Number) -> Outcome<Number> {
    let ratio = || match b.is_zero() {
        true => Err(Fault::undefined(ZERO_DIVISOR)),
        false => bounded(a.checked_div(&b)),
    };
    let are_whole = a.is_integer() && b.is_integer() && b.is_positive();
    match operator {
        Operator::Add => add(a, b),
        Operator::Subtract => add(a, -b),
        Operator::Multiply => multiply(a, b),
        Operator::Divide => ratio(),
        Operator::Quotient if are_whole => Ok(a.numer().div_euclid(*b.numer()).into()),
        Operator::Remainder if are_whole => Ok(a.numer().rem_euclid(*b.numer()).into()),
        Operator::Quotient => Ok(ratio()?.floor()),
        Operator::Remainder => add(a, -multiply(ratio()?.floor(), b)?),
        Operator::Power if b.is_integer() && !b.is_negative() => {
            bounded(num_traits::checked_pow(a, *b.numer() as usize))
        }
        Operator::Power => fault!("expected a power that is a whole number from 0, but found {b}"),
    }
}

impl Compiler<'_> {
    /// Adds a multiple of the value to the sum, where the condition holds.
    fn add_to(
        &mut self,
        sum: &mut Sum,
        value: &Value,
        times: Number,
        condition: Bit,
    ) -> Outcome<()> {
        let mut add_bit = |this: &mut Self, bit, weight| {
            let bit = this.model.and(bit, condition);
            sum.add(&Linear::of_bits([(bit, 1)]), multiply(weight, times)?, &this.model)
        };
        match value {
            Value::Truth(bit) => add_bit(self, *bit, 1.into()),
            Value::Sum(other) => {
                add_bit(self, Bit::TRUE, other.constant)?;
                for &(term, weight) in &other.terms {
                    match (condition, multiply(weight, times)?) {
                        (_, weight) if weight.is_zero() => {}
                        (Bit::TRUE, weight) => sum.terms.push((term, weight)),
                        (_, weight) => {
                            sum.add(&self.model.guarded(term, condition), weight, &self.model)?
                        }
                    }
                }
                self.spend(other.terms.len())
            }
            Value::Choice(cases) if value.is_numeric() => {
                let numbers: Vec<_> =
                    cases.iter().map(|case| case.0.number()).collect::<Outcome<_>>()?;
                let scale = common_multiple(numbers.iter().map(|number| *number.denom()))?;
                let mut wholes = vec![(0, !condition)];
                for (number, case) in numbers.into_iter().zip(cases.iter()) {
                    let whole = *multiply(number, scale.into())?.numer();
                    wholes.push((whole, self.model.and(case.1, condition)));
                }
                let times =
                    if scale == 1 { times } else { multiply(times, Number::new(1, scale))? };
                sum.add(&self.model.cases(wholes), times, &self.model)
            }
            _ => add_bit(self, Bit::TRUE, value.number()?),
        }
    }

    /// The sum of the items that are there.
    pub fn total(&mut self, items: &[Guarded]) -> Outcome<Value> {
        let mut sum = Sum::default();
        items.iter().try_for_each(|item| self.add_to(&mut sum, &item.0, 1.into(), item.1))?;
        Ok(sum.into())
    }

    pub fn count(&mut self, bits: impl IntoIterator<Item = Bit>) -> Outcome<Value> {
        self.fraction(&Linear::of_bits(bits.into_iter().map(|bit| (bit, 1))), 1)
    }

    /// `sum / scale`.
    pub(super) fn fraction(&mut self, sum: &Linear, scale: i64) -> Outcome<Value> {
        let mut value = Sum::default();
        value.add(sum, Number::new(1, scale), &self.model).map(|()| value.into())
    }

    /// `a + times * b`.
    pub(super) fn combined(&mut self, a: &Value, times: Number, b: &Value) -> Outcome<Value> {
        let mut sum = Sum::default();
        self.add_to(&mut sum, a, 1.into(), Bit::TRUE)?;
        self.add_to(&mut sum, b, times, Bit::TRUE).map(|()| sum.into())
    }

    /// The numbers in whole numbers, over a common denominator.
    pub(super) fn wholes<'v>(
        &mut self,
        values: impl IntoIterator<Item = &'v Value>,
    ) -> Outcome<(Vec<Linear>, i64)> {
        let mut sums = Vec::new();
        for value in values {
            let mut sum = Sum::default();
            self.add_to(&mut sum, value, 1.into(), Bit::TRUE)?;
            sums.push(sum);
        }
        let denominators: Vec<_> = sums.iter().map(Sum::denominator).collect::<Outcome<_>>()?;
        let scale = common_multiple(denominators)?;
        let wholes = sums.iter().map(|sum| sum.scaled(scale, &self.model));
        Ok((wholes.collect::<Outcome<_>>()?, scale))
    }

    pub(super) fn whole(&mut self, value: &Value) -> Outcome<(Linear, i64)> {
        self.wholes([value]).map(|(mut sums, scale)| (sums.remove(0), scale))
    }

    pub(super) fn step_value(&self, step: Vector) -> Value {
        let parts = [step.rows, step.cols, step.layers].map(|part| Value::whole(part.into()));
        Value::list(parts.into_iter().take(if self.board.sides()[0] > 1 { 3 } else { 2 }))
    }

    pub(super) fn operate(&mut self, operator: Operator, a: &Value, b: &Value) -> Outcome<Value> {
        use Operator::{Add, Divide, Multiply, Power, Quotient, Remainder, Subtract};
        let zero = Value::whole(0);
        if matches!(operator, Divide | Quotient | Remainder) && b.key() == zero {
            return self.defined_if(Bit::FALSE, ZERO_DIVISOR).map(|()| zero);
        }
        let is_choice_and_known = matches!(a, Value::Choice(_)) && !b.varies();
        match operator {
            Add if a.is_list() => Ok(Value::List([self.items(a)?, self.items(b)?].concat().into())),
            _ if !(a.varies() || b.varies()) => self.operate_on_known(operator, a, b),
            _ if !(a.is_numeric() && b.is_numeric()) => self.operate_by_cases(operator, a, b),
            Add => self.combined(a, 1.into(), b),
            Subtract => self.combined(a, (-1).into(), b),
            Multiply if !a.varies() => self.combined(&zero, a.number()?, b),
            Multiply if !b.varies() => self.combined(&zero, b.number()?, a),
            Divide if !b.varies() => self.combined(&zero, b.number()?.recip(), a),
            Multiply => {
                let ((ours, scale), (theirs, other)) = (self.whole(a)?, self.whole(b)?);
                let Some(product) = self.model.product(&ours, &theirs) else { return too_large() };
                self.fraction(&product, *multiply(scale.into(), other.into())?.numer())
            }
            Quotient | Remainder if !is_choice_and_known => self.divide(operator == Quotient, a, b),
            Power if !is_choice_and_known && let Ok(exponent @ 1..=62) = b.integer() => {
                self.product(&vec![a.clone(); exponent as usize])
            }
            _ => self.operate_by_cases(operator, a, b),
        }
    }

    /// By halves, which keeps the partial products few and small.
    pub(super) fn product(&mut self, factors: &[Value]) -> Outcome<Value> {
        match factors {
            [] => Ok(Value::whole(1)),
            [only] => self.operate(Operator::Multiply, only, &Value::whole(1)),
            _ => {
                let (left, right) = factors.split_at(factors.len().div_ceil(2));
                let (left, right) = (self.product(left)?, self.product(right)?);
                self.operate(Operator::Multiply, &left, &right)
            }
        }
    }

    /// Negating both numbers keeps the quotient and negates the remainder, so the model need only
    /// divide by positive numbers. A divisor of 0 is replaced by 1.
    fn divide(&mut self, wants_quotient: bool, a: &Value, b: &Value) -> Outcome<Value> {
        let (sums, scale) = self.wholes([a, b])?;
        let (is_zero, is_negative) =
            (self.model.equal(&sums[1], 0), self.model.at_most(&sums[1], -1));
        self.defined_if(!is_zero, ZERO_DIVISOR)?;
        let model = &mut self.model;
        let dividend =
            model.select(vec![(is_negative, sums[0].times(-1)), (!is_negative, sums[0].clone())]);
        let divisor = model.max(&[sums[1].times(-1), 1.into(), sums[1].clone()]);
        if wants_quotient {
            let quotient = model.quotient(&dividend, &divisor);
            return self.fraction(&quotient, 1);
        }
        let left = model.remainder(&dividend, &divisor);
        let left = model.select(vec![(is_negative, left.times(-1)), (!is_negative, left)]);
        self.fraction(&left, scale)
    }

    pub(super) fn absolute(&mut self, value: &Value) -> Outcome<Value> {
        let (sum, scale) = self.whole(value)?;
        let size = self.model.max(&[0.into(), sum.times(-1), sum]);
        self.fraction(&size, scale)
    }

    fn operate_by_cases(&mut self, operator: Operator, a: &Value, b: &Value) -> Outcome<Value> {
        let operands = [a.clone(), b.clone()];
        self.by_cases(&operands, &mut |this, x| this.operate_on_known(operator, &x[0], &x[1]))
    }

    fn operate_on_known(&mut self, operator: Operator, a: &Value, b: &Value) -> Outcome<Value> {
        Ok(match (operator, a, b) {
            (_, Value::Cell(_), _) if let Err(fault) = require_plane(self.board) => {
                return Err(fault);
            }
            (Operator::Subtract, Value::Cell(to), Value::Cell(from)) => self.step_value(
                [0, 1, 2].map(|axis| to.axes[axis].saturating_sub(from.axes[axis])).into(),
            ),
            (Operator::Add | Operator::Subtract, Value::Cell(from), step) => {
                // A step's parts may depend on the solution too.
                let parts = step.fixed_items().ok().filter(|_| !step.is_known());
                if let Some(parts) = parts.filter(|parts| parts.iter().any(|part| part.0.varies()))
                {
                    let parts: Vec<_> = parts.iter().map(|part| part.0.clone()).collect();
                    return self.by_cases(&parts, &mut |this, known| {
                        this.operate_on_known(operator, a, &Value::list(known.iter().cloned()))
                    });
                }
                let sign = if operator == Operator::Add { 1 } else { -1 };
                Value::Cell(from.plus(step.step()? * sign, self.board))
            }
            _ => Value::Number(of_known(operator, a.number()?, b.number()?)?),
        })
    }
}
