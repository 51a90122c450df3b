//! Operators on values that may depend on the solution.
//!
//! Sums stay linear wherever they can. Anything else goes through the values that its operands can
//! have: see [`Compiler::by_cases`].

use std::collections::BTreeMap;

use num_integer::Integer;
use num_traits::{CheckedDiv, Signed, Zero};

use super::sum::{Digit, MAX_CASES, Sum, Whole, add, bounded, multiply};
use super::value::Guarded;
use super::{Bit, Compiler, Value};
use crate::kernel::board::Vector;
use crate::kernel::expression::{Number, Operator, Outcome, fault};

/// A division by zero gives 0, and leaves the whole dividend as the remainder.
fn of_known(operator: Operator, a: Number, b: Number) -> Outcome<Number> {
    let ratio = || if b.is_zero() { Ok(b) } else { bounded(a.checked_div(&b)) };
    match operator {
        Operator::Add => add(a, b),
        Operator::Subtract => add(a, -b),
        Operator::Multiply => multiply(a, b),
        Operator::Divide => ratio(),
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
    pub fn add_to(
        &mut self,
        sum: &mut Sum,
        value: &Value,
        times: Number,
        condition: Bit,
    ) -> Outcome<()> {
        let mut add = |bit, weight| {
            let bit = self.circuit.and(bit, condition);
            sum.add_bit(bit, multiply(weight, times)?, &self.circuit)
        };
        match value {
            Value::Truth(bit) => add(*bit, 1.into()),
            Value::Sum(other) => {
                add(Bit::TRUE, other.constant)?;
                other.terms.iter().try_for_each(|&(bit, weight)| add(bit, weight))?;
                self.spend(other.terms.len())
            }
            Value::Choice(cases) if value.is_numeric() => {
                // Measured from the case that is no plain input, such as "the cell is empty".
                let base = cases
                    .iter()
                    .find(|case| !case.1.is_positive())
                    .unwrap_or(&cases[0])
                    .0
                    .number()?;
                add(Bit::TRUE, base)?;
                cases
                    .iter()
                    .try_for_each(|case| add(case.1, super::sum::add(case.0.number()?, -base)?))
            }
            _ => add(Bit::TRUE, value.number()?),
        }
    }

    /// The sum of the items that are there.
    pub fn total(&mut self, items: &[Guarded]) -> Outcome<Value> {
        let mut sum = Sum::default();
        items.iter().try_for_each(|item| self.add_to(&mut sum, &item.0, 1.into(), item.1))?;
        Ok(sum.into())
    }

    pub fn count(&mut self, bits: impl IntoIterator<Item = Bit>) -> Outcome<Value> {
        let mut sum = Sum::default();
        bits.into_iter().try_for_each(|bit| sum.add_bit(bit, 1.into(), &self.circuit))?;
        Ok(sum.into())
    }

    /// `a + times * b`.
    pub(super) fn combined(&mut self, a: &Value, times: Number, b: &Value) -> Outcome<Sum> {
        let mut sum = Sum::default();
        self.add_to(&mut sum, a, 1.into(), Bit::TRUE)?;
        self.add_to(&mut sum, b, times, Bit::TRUE).map(|()| sum)
    }

    pub(super) fn whole(&mut self, value: &Value) -> Outcome<Whole> {
        self.combined(&Value::whole(0), 1.into(), value)?.whole()
    }

    /// The values of a digit, each with its condition.
    pub(super) fn digit_cases(&mut self, digit: &Digit) -> Vec<(i64, Bit)> {
        let mut case = |(&value, bits): (&i64, &Vec<Bit>)| match bits.is_empty() {
            true => (value, !self.circuit.or(digit.values().flatten().copied())),
            false => (value, self.circuit.or(bits.iter().copied())),
        };
        digit.iter().map(&mut case).collect()
    }

    /// The known values that a value can have, of whose conditions exactly one holds.
    pub fn cases(&mut self, value: &Value) -> Outcome<Vec<Guarded>> {
        let sum = match value {
            Value::Choice(cases) => return Ok(cases.to_vec()),
            Value::Truth(bit) if value.varies() => {
                return Ok(vec![(Value::whole(0), !*bit), (Value::whole(1), *bit)]);
            }
            Value::Sum(sum) => sum.whole()?,
            _ => return Ok(vec![(value.key(), Bit::TRUE)]),
        };
        let mut cases = Vec::new();
        if sum.has_exclusive_terms(&self.circuit)
            && let digits = sum.digits(&self.circuit)
            && let [first, rest @ ..] = &digits[..]
            && rest.len() <= 1
        {
            let others = rest.first().map_or(vec![(0, Bit::TRUE)], |other| self.digit_cases(other));
            let mut ways: BTreeMap<i64, Vec<Bit>> = BTreeMap::new();
            for (value, bit) in self.digit_cases(first) {
                for &(more, other) in &others {
                    ways.entry(value + more).or_default().push(self.circuit.and(bit, other));
                }
            }
            cases.extend(ways.into_iter().map(|(total, ways)| (total, self.circuit.or(ways))));
        } else {
            let (totals, mut reaches) = (sum.totals(&self.circuit)?, Bit::TRUE);
            for (place, &total) in totals.iter().enumerate() {
                let next = totals.get(place + 1);
                let passes =
                    next.map_or(Bit::FALSE, |&next| self.circuit.at_least(sum.terms.clone(), next));
                cases.push((total, self.circuit.and(reaches, !passes)));
                reaches = passes;
                self.spend(1)?;
            }
        }
        cases.retain(|case| case.1 != Bit::FALSE);
        Ok(cases.into_iter().map(|(total, bit)| (Value::Number(sum.value(total)), bit)).collect())
    }

    /// "One of the wanted cases holds", by whichever side of them is plainer.
    pub(super) fn among(&mut self, cases: impl IntoIterator<Item = (bool, Bit)>) -> Bit {
        let (wanted, others): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| case.0);
        let cost = |side: &[(bool, Bit)]| {
            (side.len().min(2), side.iter().any(|case| !case.1.is_positive()))
        };
        let is_direct = cost(&wanted) <= cost(&others);
        let side = if is_direct { wanted } else { others };
        self.circuit.or(side.into_iter().map(|case| case.1)).signed(is_direct)
    }

    /// The value beside the one condition that holds.
    pub fn merge(&mut self, mut cases: Vec<Guarded>) -> Outcome<Value> {
        cases.retain(|case| case.1 != Bit::FALSE);
        self.spend(cases.len())?;
        let values = || cases.iter().map(|case| &case.0);
        if values().all(|value| *value == cases[0].0) {
            return Ok(cases.pop().map_or(Value::whole(0), |case| case.0));
        }
        if values().all(|value| matches!(value, Value::Truth(_))) {
            if values().all(Value::is_known) {
                let cases = cases.iter().map(|case| (case.0 == Value::Truth(Bit::TRUE), case.1));
                return Ok(Value::Truth(self.among(cases)));
            }
            let mut implications = Vec::new();
            for (value, condition) in &cases {
                let holds = self.truth(value)?;
                implications.push(self.circuit.or([!*condition, holds]));
            }
            return Ok(Value::Truth(self.circuit.all(implications)));
        }
        if values().any(Value::is_list) {
            return self.merge_lists(&cases);
        }
        if values().all(Value::is_numeric) && values().any(|value| matches!(value, Value::Sum(_))) {
            return self.total(&cases);
        }
        let mut ways: BTreeMap<Value, Vec<Bit>> = BTreeMap::new();
        for (value, condition) in &cases {
            for (value, bit) in self.cases(value)? {
                ways.entry(value).or_default().push(self.circuit.and(bit, *condition));
            }
        }
        let mut cases: Vec<_> =
            ways.into_iter().map(|(value, ways)| (value, self.circuit.or(ways))).collect();
        cases.retain(|case| case.1 != Bit::FALSE);
        Ok(if cases.len() > 1 {
            Value::Choice(cases.into())
        } else {
            cases.pop().map_or(Value::whole(0), |case| case.0)
        })
    }

    /// Item by item if the lists have one length; otherwise each list's items, under its condition.
    fn merge_lists(&mut self, cases: &[Guarded]) -> Outcome<Value> {
        let mut items = Vec::new();
        if let Ok(lists) =
            cases.iter().map(|case| case.0.fixed_items()).collect::<Outcome<Vec<_>>>()
            && lists.iter().all(|list| list.len() == lists[0].len())
        {
            for place in 0..lists[0].len() {
                let column =
                    lists.iter().zip(cases).map(|(list, case)| (list[place].0.clone(), case.1));
                items.push(self.merge(column.collect())?);
            }
            return Ok(Value::list(items));
        }
        let mut items = Vec::new();
        for (list, condition) in cases {
            for (item, bit) in self.items(list)?.iter() {
                items.push((item.clone(), self.circuit.and(*bit, *condition)));
            }
        }
        Ok(Value::guarded(items))
    }

    /// Applies a function of known values, to each value that the arguments can have.
    pub fn by_cases(
        &mut self,
        arguments: &[Value],
        function: &mut dyn FnMut(&mut Self, &[Value]) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let Some(place) = arguments.iter().position(Value::varies) else {
            return function(self, arguments);
        };
        let (mut known, mut results) = (arguments.to_vec(), Vec::new());
        for (value, condition) in self.cases(&arguments[place])? {
            known[place] = value;
            results.push((self.by_cases(&known, function)?, condition));
        }
        self.merge(results)
    }

    pub(super) fn step_value(&self, step: Vector) -> Value {
        let parts = [step.rows, step.cols, step.layers].map(|part| Value::whole(part.into()));
        Value::list(parts.into_iter().take(if self.board.sides()[0] > 1 { 3 } else { 2 }))
    }

    pub(super) fn operate(&mut self, operator: Operator, a: &Value, b: &Value) -> Outcome<Value> {
        use Operator::{Add, Divide, Multiply, Quotient, Remainder, Subtract};
        let zero = Value::whole(0);
        if matches!(operator, Divide | Quotient | Remainder) && b.key() == zero {
            fault!("this divides by zero");
        }
        match operator {
            Add if a.is_list() => Ok(Value::List([self.items(a)?, self.items(b)?].concat().into())),
            _ if !(a.is_numeric() && b.is_numeric()) || !(a.varies() || b.varies()) => self
                .by_cases(&[a.clone(), b.clone()], &mut |this, known| {
                    this.operate_on_known(operator, known)
                }),
            Add => Ok(self.combined(a, 1.into(), b)?.into()),
            Subtract => Ok(self.combined(a, (-1).into(), b)?.into()),
            Multiply if !a.varies() => Ok(self.combined(&zero, a.number()?, b)?.into()),
            Multiply if !b.varies() => Ok(self.combined(&zero, b.number()?, a)?.into()),
            Divide if !b.varies() => Ok(self.combined(&zero, b.number()?.recip(), a)?.into()),
            Multiply if !matches!((a, b), (Value::Choice(_), Value::Choice(_))) => {
                let (factor, mut product) = (self.combined(&zero, 1.into(), a)?, Sum::default());
                for (bit, weight) in factor.terms.into_iter().chain([(Bit::TRUE, factor.constant)])
                {
                    if !weight.is_zero() {
                        self.add_to(&mut product, b, weight, bit)?;
                    }
                }
                Ok(product.into())
            }
            _ => {
                if let (Remainder, Value::Sum(sum), Ok(modulus @ 1..)) = (operator, a, b.integer())
                    && let sum @ Whole { scale: 1, .. } = sum.whole()?
                    && modulus <= MAX_CASES as i64
                {
                    return self.remainder(&sum, modulus);
                }
                self.by_cases(&[a.clone(), b.clone()], &mut |this, known| {
                    this.operate_on_known(operator, known)
                })
            }
        }
    }

    fn remainder(&mut self, sum: &Whole, modulus: i64) -> Outcome<Value> {
        let mut cases = Vec::new();
        for remainder in 0..modulus {
            let wanted = (remainder - sum.constant).mod_floor(&modulus);
            cases.push((
                Value::whole(remainder),
                self.circuit.leaves(sum.terms.clone(), modulus, wanted),
            ));
            self.spend(1)?;
        }
        self.merge(cases)
    }

    fn operate_on_known(&mut self, operator: Operator, operands: &[Value]) -> Outcome<Value> {
        Ok(match (operator, &operands[0], &operands[1]) {
            (Operator::Subtract, Value::Cell(to), Value::Cell(from)) => self.step_value(
                [0, 1, 2].map(|axis| to.axes[axis].saturating_sub(from.axes[axis])).into(),
            ),
            (Operator::Add, Value::Cell(from), step) => {
                Value::Cell(from.plus(step.step()?, self.board))
            }
            (Operator::Subtract, Value::Cell(from), step) => {
                Value::Cell(from.plus(-step.step()?, self.board))
            }
            (_, a, b) => Value::Number(of_known(operator, a.number()?, b.number()?)?),
        })
    }
}

impl From<Sum> for Value {
    fn from(sum: Sum) -> Self {
        if sum.terms.is_empty() { Self::Number(sum.constant) } else { Self::Sum(sum.into()) }
    }
}
