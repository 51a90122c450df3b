//! Totalizers: a tree over the terms, whose nodes say "the terms below weigh at least k".
//!
//! Terms of one weight are halved again and again. Terms of several weights are parted into the
//! heaviest and the rest. Either way the right part has one weight w, so a node reaches k exactly
//! when, for some c, the right has c true terms and the left reaches k - cw. Only the variables
//! that the limits need are made. Reference: Bailleux and Boufkhad, "Efficient CNF encoding of
//! Boolean cardinality constraints", CP 2003.

use std::ops::Range;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::Term;
use super::signal::{Signal, add_signals};
use crate::kernel::constraint::{ClauseSink, Lit};

pub struct Totalizer {
    /// The lightest first.
    terms: Vec<Term>,
    prefix_weight: Vec<i64>,
    defined: FxHashMap<(Range<usize>, i64), Lit>,
}

impl Totalizer {
    pub fn new(terms: &[Term]) -> Self {
        let mut terms = terms.to_vec();
        terms.sort_by_key(|term| term.1);
        let mut prefix_weight = vec![0];
        for term in &terms {
            prefix_weight.push(prefix_weight[prefix_weight.len() - 1] + term.1);
        }
        Self { terms, prefix_weight, defined: FxHashMap::default() }
    }

    /// The number of different weights.
    pub fn weight_classes(&self) -> usize {
        self.terms.chunk_by(|a, b| a.1 == b.1).count()
    }

    /// "All the terms weigh at least `k`".
    pub fn reaches(&mut self, sink: &mut (impl ClauseSink + ?Sized), k: i64) -> Signal {
        self.node(sink, 0..self.terms.len(), k)
    }

    fn weight(&self, part: &Range<usize>) -> i64 {
        self.prefix_weight[part.end] - self.prefix_weight[part.start]
    }

    /// "The terms of this part weigh at least `k`". Each variable comes after those that it reads.
    fn node(
        &mut self,
        sink: &mut (impl ClauseSink + ?Sized),
        part: Range<usize>,
        k: i64,
    ) -> Signal {
        if k <= 0 || k > self.weight(&part) {
            return Signal::Known(k <= 0);
        }
        let (first, weight) = (self.terms[part.start], self.terms[part.end - 1].1);
        if part.len() == 1 {
            return Signal::Literal(first.0);
        }
        let (k, middle) = if first.1 == weight {
            (Integer::next_multiple_of(&k, &weight), part.start.midpoint(part.end))
        } else {
            (k, self.terms.partition_point(|term| term.1 < weight))
        };
        if let Some(&known) = self.defined.get(&(part.clone(), k)) {
            return Signal::Literal(known);
        }

        let (left, right) = (part.start..middle, middle..part.end);
        let fewest = (Integer::div_ceil(&(k - self.weight(&left)), &weight) - 1).max(0);
        let most = Integer::div_ceil(&k, &weight).min(right.len() as i64);
        let mut cases = Vec::new();
        for count in fewest..=most {
            let rest = self.node(sink, left.clone(), k - count * weight);
            let so_many = match rest {
                Signal::Known(false) => rest,
                _ => self.node(sink, right.clone(), count * weight),
            };
            let more = match rest {
                Signal::Known(true) => rest,
                _ => self.node(sink, right.clone(), (count + 1) * weight),
            };
            cases.push((rest, so_many, more));
        }

        let variable = sink.add_threshold(&self.terms[part.clone()], k);
        self.defined.insert((part, k), variable);
        let reached = Signal::Literal(variable);
        for (rest, so_many, more) in cases {
            add_signals(sink, &[rest.not(), so_many.not(), reached]);
            add_signals(sink, &[reached.not(), rest, more]);
        }
        reached
    }
}

/// About the most literals that it takes, if a part of the sum matters in `levels` of its weights.
pub fn literal_bound(weights: impl Iterator<Item = i64>, levels: u64) -> u64 {
    let mut weights: Vec<_> = weights.collect();
    weights.sort_unstable();
    let (mut literals, mut states) = (0u64, 1u64);
    for class in weights.chunk_by(|a, b| a == b).rev() {
        let size = class.len() as u64;
        let counts = size.min(levels / class[0] as u64) + 1;
        let joining = if class[0] == weights[0] { 0 } else { states };
        literals = literals.saturating_add((6 * counts).saturating_mul(size + joining));
        states = states.saturating_mul(counts).min(levels);
    }
    literals
}
