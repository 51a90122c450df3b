//! Integers that earlier nodes fix: cases, elements, sums, maxima, products and remainders.
//!
//! Each has a range that holds wherever the inputs keep to their domains, within [`MAX_MAGNITUDE`]. The sums given to
//! these constructors must be within that too.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_integer::Integer;

use super::{Bit, Linear, MAX_MAGNITUDE, Model, Node, Term};

/// The most values of an integer that are gone through one by one.
pub const MAX_CASES: usize = 1 << 16;
/// The most pairs of values that are tried to find those.
const MAX_PAIRS: usize = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Product,
    /// Rounds down. The divisor is at least 1, as for `Remainder`.
    Quotient,
    Remainder,
}

impl Operation {
    pub fn of(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Product => a * b,
            Self::Quotient => a.div_euclid(b),
            Self::Remainder => a.rem_euclid(b),
        }
    }
}

fn hull(ranges: impl IntoIterator<Item = [i64; 2]>) -> [i64; 2] {
    let widen = |[least, most]: [i64; 2], [a, b]: [i64; 2]| [least.min(a), most.max(b)];
    ranges.into_iter().fold([i64::MAX, i64::MIN], widen)
}

/// What `combine` makes of any two values, in order, unless there are more than `most`.
fn combinations(
    ours: &[i64],
    theirs: &[i64],
    most: usize,
    combine: impl Fn(i64, i64) -> i64,
) -> Option<Vec<i64>> {
    (ours.len() * theirs.len() <= MAX_PAIRS).then_some(())?;
    let combine = &combine;
    let mut all: Vec<_> =
        theirs.iter().flat_map(|&b| ours.iter().map(move |&a| combine(a, b))).collect();
    all.sort();
    all.dedup();
    (all.len() <= most).then_some(all)
}

impl Model {
    fn add_integer(&mut self, node: Node, range: [i64; 2]) -> Linear {
        if range[0] == range[1] {
            range[0].into()
        } else {
            self.add(node, Some(range), None).into()
        }
    }

    /// One term with the sum's value.
    pub fn term(&mut self, sum: &Linear) -> Term {
        match sum.terms[..] {
            [(only, 1)] if sum.constant == 0 => only,
            [(only, weight)] if let Some(cases) = self.own_cases(only) => {
                let moved = |(value, bit)| (sum.constant + weight * value, bit);
                let mut cases: Vec<_> = cases.into_iter().map(moved).collect();
                cases.sort_unstable();
                self.add(Node::Cases(cases), Some(self.range_of(sum)), None)
            }
            _ => self.add(Node::Sum(sum.clone()), Some(self.range_of(sum)), None),
        }
    }

    /// A sum of inputs as one term that goes up to `most`, and the rule that it must keep for that.
    /// Like an exclusive group, the range is taken for granted wherever the term is used.
    pub fn bounded(&mut self, inputs: &Linear, most: i64) -> (Linear, Bit) {
        let range = [self.range_of(inputs)[0], most];
        (self.add_integer(Node::Sum(inputs.clone()), range), self.at_most(inputs, most))
    }

    /// The same sum, with each term that is itself a sum of truths written out.
    pub fn spread(&self, sum: &Linear) -> Linear {
        let of_term = |total: Linear, &(term, weight): &(Term, i64)| match self
            .node(term)
            .map(|x| &**x)
        {
            Some(Node::Sum(inner)) if self.are_truths(&inner.terms) => total.with(weight, inner),
            _ => total.with(weight, &term.into()),
        };
        sum.terms.iter().fold(sum.constant.into(), of_term)
    }

    /// The integer beside the one bit that holds. A value may come more than once.
    pub fn cases(&mut self, cases: impl IntoIterator<Item = (i64, Bit)>) -> Linear {
        let mut cases: Vec<_> = cases.into_iter().filter(|case| case.1 != Bit::FALSE).collect();
        self.size += cases.len() as u64;
        if !cases.is_sorted_by(|a, b| a.0 < b.0) {
            let mut ways: BTreeMap<i64, Vec<Bit>> = BTreeMap::new();
            cases.iter().for_each(|&(value, bit)| ways.entry(value).or_default().push(bit));
            cases = ways.into_iter().map(|(value, bits)| (value, self.or(bits))).collect();
        }
        match cases[..] {
            [] => 0.into(),
            _ if let Some(sure) = cases.iter().find(|case| case.1 == Bit::TRUE) => sure.0.into(),
            [(low, is_low), (high, is_high)] if high - low < MAX_MAGNITUDE / 2 => {
                let is_high = if self.node(is_low).is_none() && self.node(is_high).is_some() {
                    !is_low
                } else {
                    is_high
                };
                Linear::of_bits([(is_high, high - low)]).plus(low)
            }
            _ => {
                let range = [cases[0].0, cases[cases.len() - 1].0];
                self.add_integer(Node::Cases(cases), range)
            }
        }
    }

    /// The sum beside the one bit that holds.
    pub fn select(&mut self, mut cases: Vec<(Bit, Linear)>) -> Linear {
        cases.retain(|case| case.0 != Bit::FALSE);
        if let Some(sure) = cases.iter().find(|case| case.0 == Bit::TRUE || cases.len() == 1) {
            return sure.1.clone();
        }
        if cases.iter().all(|case| case.1.terms.is_empty()) {
            return self.cases(cases.iter().map(|case| (case.1.constant, case.0)));
        }
        let mut cases: Vec<_> = cases.iter().map(|(bit, sum)| (*bit, self.term(sum))).collect();
        cases.sort_unstable();
        self.size += cases.len() as u64;
        let range = hull(cases.iter().map(|case| self.range(case.1)));
        self.add_integer(Node::Select(cases), range)
    }

    /// The term where the condition holds, and 0 elsewhere.
    pub fn guarded(&mut self, term: Term, condition: Bit) -> Linear {
        match self.own_cases(term) {
            _ if condition == Bit::TRUE => term.into(),
            _ if self.is_truth(term) => Linear::of_bits([(self.and(term.bit(), condition), 1)]),
            Some(cases) => {
                let met = |(value, bit)| (value, self.and(bit, condition));
                let cases: Vec<_> = cases.into_iter().map(met).chain([(0, !condition)]).collect();
                self.cases(cases)
            }
            None => self.select(vec![(condition, term.into()), (!condition, 0.into())]),
        }
    }

    /// The greatest of one or more sums.
    pub fn max(&mut self, sums: &[Linear]) -> Linear {
        let ranges: Vec<_> = sums.iter().map(|sum| self.range_of(sum)).collect();
        let leader = (0..sums.len()).max_by_key(|&place| ranges[place]).unwrap_or(0);
        let range = [ranges[leader][0], hull(ranges.iter().copied())[1]];
        let matters = |&place: &usize| place == leader || ranges[place][1] > range[0];
        let places: Vec<_> = (0..sums.len()).filter(matters).collect();
        if let [only] = places[..] {
            return sums[only].clone();
        }
        let mut terms: Vec<_> = places.into_iter().map(|place| self.term(&sums[place])).collect();
        terms.sort_unstable();
        terms.dedup();
        self.size += terms.len() as u64;
        self.add_integer(Node::Max(terms), range)
    }

    /// `None` if the product could pass [`MAX_MAGNITUDE`].
    pub fn product(&mut self, a: &Linear, b: &Linear) -> Option<Linear> {
        let magnitude = |sum: &Linear| {
            let terms = sum.terms.iter().map(|term| (term.0, term.1.into()));
            self.magnitude(sum.constant.into(), terms)
        };
        (magnitude(a).saturating_mul(magnitude(b)) <= MAX_MAGNITUDE.into()).then_some(())?;
        // A constant or a single truth is multiplied out.
        for (ours, theirs) in [(a, b), (b, a)] {
            if ours.terms.len() <= 1 && self.are_truths(&ours.terms) {
                let (mut terms, mut constant) = (Vec::new(), 0);
                for &(truth, weight) in &ours.terms {
                    terms.push((truth, weight * theirs.constant));
                    for &(term, times) in &theirs.terms {
                        let part = self.guarded(term, truth.bit()).times(weight * times);
                        terms.extend(part.terms);
                        constant += part.constant;
                    }
                }
                return Some(Linear::new(constant, terms).with(ours.constant, theirs));
            }
        }
        let mut pair = [self.term(a), self.term(b)];
        pair.sort_unstable();
        let [ours, theirs] = pair.map(|term| self.range(term));
        let mut range = hull(ours.iter().flat_map(|a| theirs.map(|b| [a * b; 2])));
        if pair[0] == pair[1] {
            range[0] = range[0].max(0);
        }
        Some(self.add_integer(Node::Arithmetic(Operation::Product, pair), range))
    }

    /// Rounds down. The divisor's range must start at 1 or more.
    pub fn quotient(&mut self, dividend: &Linear, divisor: &Linear) -> Linear {
        let (ours, theirs) = (self.range_of(dividend), self.range_of(divisor));
        if theirs == [1, 1] {
            return dividend.clone();
        }
        let range = hull(ours.iter().flat_map(|a| theirs.map(|b| [a.div_euclid(b); 2])));
        let pair = [self.term(dividend), self.term(divisor)];
        self.add_integer(Node::Arithmetic(Operation::Quotient, pair), range)
    }

    /// From 0 to less than the divisor, whose range must start at 1 or more.
    pub fn remainder(&mut self, dividend: &Linear, divisor: &Linear) -> Linear {
        let [least, most] = self.range_of(divisor);
        let mut dividend = dividend.clone();
        if least == most {
            let terms = dividend.terms.iter().map(|&(term, weight)| (term, weight % most));
            dividend = Linear::new(dividend.constant % most, terms);
            if let [(only, weight)] = dividend.terms[..]
                && let Some(cases) = self.own_cases(only)
            {
                let left = |value: i64| (dividend.constant + weight * value).mod_floor(&most);
                return self.cases(cases.into_iter().map(|(value, bit)| (left(value), bit)));
            }
            if let [(a, _), (b, _)] = dividend.terms[..]
                && most == 2
                && self.are_truths(&dividend.terms)
            {
                let are_alike = self.equal(&Linear::new(0, [(a, 1), (b, -1)]), 0);
                return Linear::of_bits([(are_alike.signed(dividend.constant != 0), 1)]);
            }
        }
        let range = match self.range_of(&dividend) {
            [only, same] if only == same && least == most => return only.mod_floor(&most).into(),
            [lowest, highest] if lowest >= 0 && highest < least => return dividend,
            [lowest, highest] if lowest >= 0 => [0, highest.min(most - 1)],
            _ => [0, most - 1],
        };
        let pair = [self.term(&dividend), self.term(divisor)];
        self.add_integer(Node::Arithmetic(Operation::Remainder, pair), range)
    }

    /// Whether a bit for each of its values is at hand.
    pub fn has_own_cases(&self, term: Term) -> bool {
        self.is_truth(term) || matches!(self.node(term).map(|node| &**node), Some(Node::Cases(_)))
    }

    pub fn own_cases(&self, term: Term) -> Option<Vec<(i64, Bit)>> {
        match self.node(term).map(|node| &**node) {
            Some(Node::Cases(cases)) => Some(cases.clone()),
            _ => self.is_truth(term).then(|| vec![(0, !term.bit()), (1, term.bit())]),
        }
    }

    /// Each value that a sum may have, in order, with the bit that says so. `None` if there are
    /// more than [`MAX_CASES`].
    pub fn cases_of(&mut self, sum: &Linear) -> Option<Vec<(i64, Bit)>> {
        let (terms, factor) = sum.primitive();
        let term = self.term(&Linear { constant: 0, terms });
        let mut cases = match self.own_cases(term) {
            Some(cases) => cases,
            None => {
                let values = self.values(term)?;
                values.iter().map(|&value| (value, self.equal(&term.into(), value))).collect()
            }
        };
        cases.iter_mut().for_each(|case| case.0 = sum.constant + factor * case.0);
        cases.sort_unstable();
        Some(cases)
    }

    /// The values of a term, and perhaps more, in order. `None` if there are more than
    /// [`MAX_CASES`].
    pub fn values(&mut self, term: Term) -> Option<Arc<[i64]>> {
        if let Some(known) = self.domains.get(&term) {
            return known.clone();
        }
        let [least, most] = self.range(term);
        let listed = self.node(term).cloned().and_then(|node| self.listed_values(&node));
        let listed =
            listed.map(|all| all.into_iter().filter(|x| (least..=most).contains(x)).collect());
        let is_narrow = most.abs_diff(least) < MAX_CASES as u64;
        let values: Option<Arc<[i64]>> =
            listed.or_else(|| is_narrow.then(|| (least..=most).collect()));
        self.size += values.as_ref().map_or(0, |values| values.len() as u64);
        self.domains.insert(term, values.clone());
        values
    }

    fn listed_values(&mut self, node: &Node) -> Option<Vec<i64>> {
        let mut union = |terms: &mut dyn Iterator<Item = Term>| {
            let all: Vec<_> = terms.map(|term| self.values(term)).collect::<Option<_>>()?;
            combinations(&all.concat(), &[0], MAX_CASES, |value, _| value)
        };
        match node {
            Node::Cases(cases) => Some(cases.iter().map(|case| case.0).collect()),
            Node::Select(cases) => union(&mut cases.iter().map(|case| case.1)),
            Node::Max(terms) => union(&mut terms.iter().copied()),
            Node::Sum(sum) => self.totals(sum, MAX_CASES),
            Node::Arithmetic(operation, [a, b]) => {
                let (ours, theirs) = (self.values(*a)?, self.values(*b)?);
                let theirs = if a == b { &[0][..] } else { &theirs };
                let of = |x, y| operation.of(x, if a == b { x } else { y });
                combinations(&ours, theirs, MAX_CASES, of)
            }
            _ => None,
        }
    }

    /// The values of a sum, and perhaps more, in order, unless there are more than `most`.
    pub fn totals(&mut self, sum: &Linear, most: usize) -> Option<Vec<i64>> {
        let [least, greatest] = self.range_of(sum);
        if sum.terms.iter().all(|term| term.1.abs() == 1) && self.are_truths(&sum.terms) {
            return (sum.terms.len() < most).then(|| (least..=greatest).collect());
        }
        let mut totals = vec![sum.constant];
        for &(term, weight) in &sum.terms {
            totals = combinations(&totals, &self.values(term)?, most, |a, b| a + weight * b)?;
        }
        Some(totals)
    }
}
