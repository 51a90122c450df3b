//! Integers and their comparisons, in each of the three forms.
//!
//! Every integer has an *expansion*: weighted bits that add up to its value. In the direct form they
//! say "it is v", in the order form "it is at least v", and in the binary form they are its digits.
//! A sum in the order form is just the expansions of its terms.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::binary::Weighted;
use super::{Form, Speller, too_large};
use crate::kernel::error::{Result, ensure};
use crate::kernel::model::{Bit, Linear, Node, Operation, Term};

/// The sizes of a threshold's weights, added up. The engines' arithmetic on them is then safe.
pub const MAX_TOTAL_WEIGHT: i128 = 1 << 50;

type Cases = Rc<[(i64, Bit)]>;

impl Weighted {
    /// As a sum of truths.
    pub(super) fn linear(&self) -> Result<Linear> {
        let sizes = self.bits.iter().map(|term| term.1.saturating_abs());
        ensure!(
            sizes.fold(self.constant.saturating_abs(), i128::saturating_add) <= MAX_TOTAL_WEIGHT,
            Input,
            "as a 0/1 constraint, a sum's weights pass the limit of 2**50: use smaller numbers"
        );
        let bits = self.bits.iter().map(|&(bit, weight)| (bit, weight as i64));
        Ok(Linear::of_bits(bits).plus(self.constant as i64))
    }
}

impl Speller<'_> {
    fn wide_range(&self, terms: &[(Term, i64)]) -> [i128; 2] {
        self.model.range_of_terms(terms).map(i128::from)
    }

    pub(super) fn at_least(
        &mut self,
        terms: &[(Term, i64)],
        least: i64,
        form: Form,
    ) -> Result<Bit> {
        let mut form = form;
        if let [(only, _)] = *terms {
            form = self.form(only);
            let reaches = |this: &mut Self, term: Term| this.model.at_least(&term.into(), least);
            match self.model.node(only).cloned().as_deref() {
                _ if form == Form::Binary => {}
                Some(Node::Max(items)) => {
                    let each: Vec<_> = items.iter().map(|&item| reaches(self, item)).collect();
                    return Ok(self.model.or(each));
                }
                Some(Node::Select(cases)) => return Ok(self.in_each_case(cases, reaches)),
                Some(Node::Arithmetic(..)) => {
                    let cases = self.direct_cases(only)?;
                    return Ok(self.model.among(cases.iter().map(|x| (x.0 >= least, x.1))));
                }
                _ => {}
            }
        }
        let sum = self.expanded_sum(terms)?;
        match form {
            Form::Binary => self.reaches_in_binary(&sum, self.wide_range(terms), least.into()),
            _ => Ok(self.model.at_least(&sum.linear()?, least)),
        }
    }

    pub(super) fn equal(&mut self, terms: &[(Term, i64)], wanted: i64, form: Form) -> Result<Bit> {
        let mut form = form;
        if let [(only, _)] = *terms {
            form = self.form(only);
            match self.model.node(only).cloned().as_deref() {
                _ if form == Form::Binary => {}
                Some(Node::Select(cases)) => {
                    let is = |this: &mut Self, term: Term| this.model.equal(&term.into(), wanted);
                    return Ok(self.in_each_case(cases, is));
                }
                Some(Node::Arithmetic(..)) => {
                    let cases = self.direct_cases(only)?;
                    let place = cases.binary_search_by_key(&wanted, |case| case.0);
                    return Ok(place.map_or(Bit::FALSE, |place| cases[place].1));
                }
                _ => {}
            }
        }
        if form == Form::Binary {
            let sum = self.expanded_sum(terms)?;
            return self.equal_in_binary(&sum, self.wide_range(terms), wanted.into());
        }
        let sum = Linear { constant: 0, terms: terms.to_vec() };
        let sides = [self.model.at_least(&sum, wanted), self.model.at_most(&sum, wanted)];
        Ok(self.model.all(sides))
    }

    /// "Whichever case holds, its term passes the test."
    fn in_each_case(
        &mut self,
        cases: &[(Bit, Term)],
        test: impl Fn(&mut Self, Term) -> Bit,
    ) -> Bit {
        let mut clauses = Vec::new();
        for &(condition, term) in cases {
            let passes = test(self, term);
            clauses.push(self.model.or([!condition, passes]));
        }
        self.model.all(clauses)
    }

    /// "Whichever value either term has, the other has one that makes a total that suits." One half
    /// would do, but both propagate better, and they do not favour a side.
    pub(super) fn compare_cases(
        &mut self,
        pair: &[(Term, i64)],
        suits: impl Fn(i64) -> bool,
    ) -> Result<Bit> {
        let cases = [self.cases(pair[0].0)?, self.cases(pair[1].0)?];
        self.make_room(cases[0].len() * cases[1].len() / 8)?;
        let mut clauses = Vec::new();
        for (ours, theirs) in [(0, 1), (1, 0)] {
            for &(value, bit) in cases[ours].iter() {
                let suiting = |&(other, is_other): &(i64, Bit)| {
                    (suits(value * pair[ours].1 + other * pair[theirs].1), is_other)
                };
                let is_suited = self.model.among(cases[theirs].iter().map(suiting));
                clauses.push(self.model.or([!bit, is_suited]));
            }
        }
        Ok(self.model.all(clauses))
    }

    /// Each value of a term, with the bit that says so.
    pub(super) fn cases(&mut self, term: Term) -> Result<Cases> {
        self.model.cases_of(&term.into()).map(Rc::from).ok_or_else(too_large)
    }

    /// The cases of `operation` on two numbers, each by the pairs of cases that give it.
    fn combine(
        &mut self,
        [ours, theirs]: [&[(i64, Bit)]; 2],
        operation: impl Fn(i64, i64) -> i64,
    ) -> Result<Cases> {
        self.make_room(ours.len() * theirs.len())?;
        let mut ways: BTreeMap<i64, Vec<Bit>> = BTreeMap::new();
        for &(a, is_a) in ours {
            for &(b, is_b) in theirs {
                ways.entry(operation(a, b)).or_default().push(self.model.and(is_a, is_b));
            }
        }
        Ok(ways.into_iter().map(|(value, ways)| (value, self.model.or(ways))).collect())
    }

    /// The direct form of a product, a quotient or a remainder. The remainder of a sum by a
    /// constant is a chain: the remainder so far, after each term.
    fn direct_cases(&mut self, term: Term) -> Result<Cases> {
        if let Some(known) = self.direct.get(&term) {
            return Ok(known.clone());
        }
        let Some(&Node::Arithmetic(operation, [a, b])) = self.model.node(term).map(|node| &**node)
        else {
            return self.cases(term);
        };
        let cases = match (operation, self.model.node(a).cloned().as_deref(), self.model.range(b)) {
            (Operation::Remainder, Some(Node::Sum(sum)), [modulus, same]) if modulus == same => {
                let mut left: Cases = [(sum.constant.rem_euclid(modulus), Bit::TRUE)].into();
                for &(term, weight) in &sum.terms {
                    let added = |left, value| {
                        (i128::from(left) + i128::from(weight * value)).rem_euclid(modulus.into())
                    };
                    let cases = self.cases(term)?;
                    left = self.combine([&left, &cases], |a, b| added(a, b) as i64)?;
                }
                left
            }
            _ if a == b => {
                let cases = self.cases(a)?;
                self.combine([&cases, &[(0, Bit::TRUE)]], |value, _| operation.of(value, value))?
            }
            _ => {
                let (ours, theirs) = (self.cases(a)?, self.cases(b)?);
                self.combine([&ours, &theirs], |a, b| operation.of(a, b))?
            }
        };
        self.direct.insert(term, cases.clone());
        Ok(cases)
    }

    pub(super) fn expanded_sum(&mut self, terms: &[(Term, i64)]) -> Result<Weighted> {
        let mut sum = Weighted::default();
        for &(term, weight) in terms {
            if self.model.is_truth(term) {
                sum.bits.push((term.bit(), weight.into()));
            } else {
                sum.add(&*self.expanded(term)?, weight.into(), Bit::TRUE, &mut self.model);
            }
        }
        Ok(sum)
    }

    fn expanded(&mut self, term: Term) -> Result<Rc<Weighted>> {
        if let Some(known) = self.expansions.get(&term) {
            return Ok(known.clone());
        }
        let (is_binary, node) = (self.form(term) == Form::Binary, self.model.node(term).cloned());
        let mut sum = Weighted::default();
        match node.as_deref() {
            Some(Node::Cases(cases)) => sum = self.weighted_cases(cases),
            Some(Node::Sum(linear)) => {
                sum = self.expanded_sum(&linear.terms)?;
                sum.constant = sum.constant.wrapping_add(linear.constant.into());
            }
            Some(Node::Select(cases)) => {
                for &(condition, item) in cases {
                    sum.add(&*self.expanded(item)?, 1, condition, &mut self.model);
                }
            }
            Some(Node::Max(items)) if is_binary => sum = self.max_in_binary(items)?,
            Some(Node::Max(_)) => {
                let values = self.model.values(term).ok_or_else(too_large)?;
                sum.constant = values[0].into();
                for pair in values.windows(2) {
                    let reaches = self.model.at_least(&term.into(), pair[1]);
                    sum.bits.push((reaches, i128::from(pair[1]) - i128::from(pair[0])));
                }
            }
            Some(&Node::Arithmetic(operation, pair)) if is_binary => {
                sum = self.arithmetic_in_binary(operation, pair)?;
            }
            Some(Node::Arithmetic(..)) => {
                let cases = self.direct_cases(term)?;
                sum = self.weighted_cases(&cases);
            }
            Some(&Node::ComponentWeight(graph, vertex)) => {
                let joined = self.closure(graph)?;
                let weights = self.model.graph(graph).weights.iter().map(|&weight| weight.into());
                sum.bits = joined[vertex as usize].iter().copied().zip(weights).collect();
            }
            _ => sum.bits.push((term.bit(), 1)),
        }
        if is_binary {
            sum = self.in_binary(&sum, self.model.range(term).map(i128::from))?;
        }
        self.make_room(sum.bits.len())?;
        Ok(self.expansions.entry(term).insert_entry(sum.into()).get().clone())
    }

    /// Measured from a case that is no plain input, such as "the cell is empty".
    fn weighted_cases(&self, cases: &[(i64, Bit)]) -> Weighted {
        let base = i128::from(cases.iter().find(|x| !x.1.is_positive()).unwrap_or(&cases[0]).0);
        let mut sum = Weighted::of(base);
        for (value, bit) in cases.iter().filter(|case| i128::from(case.0) != base) {
            let inputs = self.model.summands(bit).iter();
            sum.bits.extend(inputs.map(|&input| (input, i128::from(*value) - base)));
        }
        sum
    }

    fn digits_of(&mut self, term: Term) -> Result<Weighted> {
        let sum = self.expanded(term)?;
        self.in_binary(&sum, self.model.range(term).map(i128::from))
    }

    fn max_in_binary(&mut self, items: &[Term]) -> Result<Weighted> {
        let (mut best, mut range) = (self.digits_of(items[0])?, self.wide_range(&[(items[0], 1)]));
        for &item in &items[1..] {
            let (next, [least, most]) = (self.digits_of(item)?, self.wide_range(&[(item, 1)]));
            let mut lead = next.clone();
            lead.add(&best, -1, Bit::TRUE, &mut self.model);
            let is_ahead = self.reaches_in_binary(&lead, [least - range[1], most - range[0]], 1)?;
            best.add(&lead, 1, is_ahead, &mut self.model);
            range = [range[0].max(least), range[1].max(most)];
            best = self.in_binary(&best, range)?;
        }
        Ok(best)
    }

    fn arithmetic_in_binary(
        &mut self,
        operation: Operation,
        [a, b]: [Term; 2],
    ) -> Result<Weighted> {
        let (ours, theirs) = (self.digits_of(a)?, self.digits_of(b)?);
        if operation == Operation::Product {
            let mut product = Weighted::default();
            for &(bit, weight) in ours.bits.iter().chain([&(Bit::TRUE, ours.constant)]) {
                product.add(&theirs, weight, bit, &mut self.model);
            }
            return Ok(product);
        }
        let ([lowest, highest], divisors) = (self.model.range(a), self.model.range(b));
        let ends = |dividend: i64| divisors.map(|divisor| i128::from(dividend.div_euclid(divisor)));
        let range = [ends(lowest)[0].min(ends(lowest)[1]), ends(highest)[0].max(ends(highest)[1])];
        let [quotient, left] =
            self.divide_in_binary([&ours, &theirs], divisors[1].into(), range)?;
        Ok(if operation == Operation::Quotient { quotient } else { left })
    }
}
