//! Weighted sums of terms, and the comparisons of them.

use num_integer::Integer;

use super::{Bit, GraphId, Model, Node, Property, Term};

/// The most that a sum's [magnitude](Model::magnitude) may be. No arithmetic on it then overflows.
pub const MAX_MAGNITUDE: i64 = 1 << 62;

/// In order, each term once, with no weight of 0.
pub type Terms = Vec<(Term, i64)>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    pub constant: i64,
    pub terms: Terms,
}

impl Linear {
    /// The terms may come in any order, and twice.
    pub fn new(constant: i64, terms: impl IntoIterator<Item = (Term, i64)>) -> Self {
        let mut terms: Terms = terms.into_iter().collect();
        terms.sort_unstable();
        terms.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            earlier.1 += if is_same { later.1 } else { 0 };
            is_same
        });
        terms.retain(|term| term.1 != 0);
        Self { constant, terms }
    }

    /// The weight of the true bits.
    pub fn of_bits(bits: impl IntoIterator<Item = (Bit, i64)>) -> Self {
        let (mut constant, mut terms) = (0, Vec::new());
        for (bit, weight) in bits {
            if bit == Bit::TRUE || (bit != Bit::FALSE && !bit.is_positive()) {
                constant += weight;
            }
            if bit.known().is_none() {
                terms.push((bit.term(), if bit.is_positive() { weight } else { -weight }));
            }
        }
        Self::new(constant, terms)
    }

    pub fn plus(mut self, constant: i64) -> Self {
        self.constant += constant;
        self
    }

    pub fn times(&self, factor: i64) -> Self {
        let terms = self.terms.iter().map(|&(term, weight)| (term, weight * factor));
        Self::new(self.constant * factor, terms)
    }

    /// `self + factor * other`.
    pub fn with(&self, factor: i64, other: &Self) -> Self {
        let others = other.terms.iter().map(|&(term, weight)| (term, weight * factor));
        Self::new(self.constant + factor * other.constant, self.terms.iter().copied().chain(others))
    }

    /// The terms over their common factor, with most weights positive or else the first; and that
    /// factor. A sum and its multiples have the same.
    pub fn primitive(&self) -> (Terms, i64) {
        let weights = || self.terms.iter().map(|term| term.1);
        let lean = 2 * weights().map(i64::signum).sum::<i64>();
        let sign = (lean + weights().next().map_or(1, i64::signum)).signum();
        let factor = sign * weights().fold(0, |common, weight| weight.gcd(&common)).max(1);
        (self.terms.iter().map(|&(term, weight)| (term, weight / factor)).collect(), factor)
    }
}

impl From<Term> for Linear {
    fn from(term: Term) -> Self {
        Self { constant: 0, terms: vec![(term, 1)] }
    }
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Self {
        Self { constant, terms: Vec::new() }
    }
}

impl Model {
    /// The constant's size, and the greatest size of each weighted term, added up.
    pub fn magnitude(&self, constant: i128, terms: impl Iterator<Item = (Term, i128)>) -> i128 {
        terms.fold(constant.abs(), |total, (term, weight)| {
            let [least, most] = self.range(term).map(|end| i128::from(end).abs());
            total.saturating_add(weight.abs().saturating_mul(least.max(most).max(1)))
        })
    }

    /// The least and the most that the terms can add.
    pub fn range_of_terms(&self, terms: &[(Term, i64)]) -> [i64; 2] {
        terms.iter().fold([0, 0], |[least, most], &(term, weight)| {
            let [a, b] = self.range(term).map(|end| end * weight);
            [least + a.min(b), most + a.max(b)]
        })
    }

    pub fn range_of(&self, sum: &Linear) -> [i64; 2] {
        self.range_of_terms(&sum.terms).map(|end| end + sum.constant)
    }

    pub fn are_truths(&self, terms: &[(Term, i64)]) -> bool {
        terms.iter().all(|term| self.is_truth(term.0))
    }

    /// "The sum is at least `least`."
    pub fn at_least(&mut self, sum: &Linear, least: i64) -> Bit {
        self.size += sum.terms.len() as u64;
        let [lowest, highest] = self.range_of(sum);
        if least <= lowest || least > highest {
            return (least <= lowest).into();
        }
        // A sum that is held down is the negation of one that is held up.
        let ((terms, factor), rest) = (sum.primitive(), least - sum.constant);
        match factor {
            1.. => self.threshold(terms, Integer::div_ceil(&rest, &factor)),
            _ => !self.threshold(terms, Integer::div_floor(&rest, &factor) + 1),
        }
    }

    /// "The sum is at most `most`."
    pub fn at_most(&mut self, sum: &Linear, most: i64) -> Bit {
        !self.at_least(sum, most + 1)
    }

    /// For primitive terms that may or may not reach `least`.
    /// The graph, if the terms say that it has at least 1, 2, 3 and so on components.
    fn graph_counted(&self, terms: &Terms) -> Option<GraphId> {
        let &Node::Graph(_, id) = &**self.node(terms.first()?.0)? else { return None };
        let says = |(least, &(term, weight)): (usize, &(Term, i64))| {
            let node = Node::Graph(Property::Components(least), id);
            weight == 1 && self.node(term).is_some_and(|own| **own == node)
        };
        (1..).zip(terms).all(says).then_some(id)
    }

    fn threshold(&mut self, terms: Terms, least: i64) -> Bit {
        if self.graph_counted(&terms).is_some()
            && let Some(term) = terms.get(least as usize - 1)
        {
            return term.0.bit();
        }
        if let [(only, _)] = terms[..]
            && let Some(cases) = self.own_cases(only)
        {
            return self.among(cases.into_iter().map(|(value, bit)| (value >= least, bit)));
        }
        if self.are_truths(&terms) {
            let [lowest, highest] = self.range_of_terms(&terms);
            let lightest = terms.iter().map(|term| term.1.abs()).min().unwrap_or(0);
            let raising = terms.iter().map(|&(term, weight)| term.bit().signed(weight > 0));
            if least <= lowest + lightest {
                return self.or(raising);
            }
            if least > highest - lightest {
                return self.all(raising);
            }
        }
        self.add_truth(Node::AtLeast(terms, least))
    }

    /// "The sum is `total`."
    pub fn equal(&mut self, sum: &Linear, total: i64) -> Bit {
        self.size += sum.terms.len() as u64;
        match self.range_of(sum) {
            [lowest, highest] if total < lowest || total > highest => return Bit::FALSE,
            [lowest, highest] if lowest == highest => return Bit::TRUE,
            _ => {}
        }
        let ((terms, factor), rest) = (sum.primitive(), total - sum.constant);
        if rest % factor != 0 {
            return Bit::FALSE;
        }
        let (wanted, [lowest, highest]) = (rest / factor, self.range_of_terms(&terms));
        if let [(only, _)] = terms[..]
            && let Some(cases) = self.own_cases(only)
        {
            return cases.iter().find(|case| case.0 == wanted).map_or(Bit::FALSE, |case| case.1);
        }
        let is_pair_of_cases = terms.len() == 2 && terms.iter().all(|x| self.has_own_cases(x.0));
        match wanted {
            _ if is_pair_of_cases && !self.are_truths(&terms) => {
                self.add_truth(Node::Equal(terms, wanted))
            }
            _ if self.graph_counted(&terms).is_some() => {
                let sum = Linear { constant: 0, terms };
                let sides = [self.at_least(&sum, wanted), self.at_most(&sum, wanted)];
                self.all(sides)
            }
            _ if wanted == lowest => !self.threshold(terms, wanted + 1),
            _ if wanted == highest => self.threshold(terms, wanted),
            _ => self.add_truth(Node::Equal(terms, wanted)),
        }
    }
}
