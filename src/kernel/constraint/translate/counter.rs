//! The sequential counter: for each prefix of the terms, "this prefix weighs at least k".
//!
//! Each variable is equivalent to "the shorter prefix has reached k, or it nearly has and the last
//! term is true". Reference: Sinz, "Towards an optimal CNF encoding of Boolean cardinality
//! constraints", CP 2005.

use rustc_hash::FxHashMap;

use super::Term;
use super::signal::{Signal, add_signals};
use crate::kernel::constraint::{ClauseSink, Lit};

/// The variables "the first `length` terms weigh at least `k`", made as they are needed.
pub struct Counter<'a> {
    terms: &'a [Term],
    prefix_weight: Vec<i64>,
    defined: FxHashMap<(usize, i64), Lit>,
}

impl<'a> Counter<'a> {
    pub fn new(terms: &'a [Term]) -> Self {
        let mut prefix_weight = vec![0];
        for term in terms {
            prefix_weight.push(prefix_weight[prefix_weight.len() - 1] + term.1);
        }
        Self { terms, prefix_weight, defined: FxHashMap::default() }
    }

    fn signal(&self, length: usize, k: i64) -> Option<Signal> {
        if k <= 0 || k > self.prefix_weight[length] {
            return Some(Signal::Known(k <= 0));
        }
        self.defined.get(&(length, k)).copied().map(Signal::Literal)
    }

    /// "All the terms weigh at least `k`". Each variable is defined after the two that it reads.
    pub fn reaches(&mut self, sink: &mut (impl ClauseSink + ?Sized), k: i64) -> Signal {
        let mut pending = vec![(self.terms.len(), k)];
        loop {
            let (length, k) = pending[pending.len() - 1];
            if let Some(signal) = self.signal(length, k) {
                pending.pop();
                if pending.is_empty() {
                    return signal;
                }
                continue;
            }
            let (literal, weight) = self.terms[length - 1];
            match (self.signal(length - 1, k), self.signal(length - 1, k - weight)) {
                (None, _) => pending.push((length - 1, k)),
                (_, None) => pending.push((length - 1, k - weight)),
                (Some(already), Some(nearly)) => {
                    let variable = sink.add_threshold(&self.terms[..length], k);
                    self.defined.insert((length, k), variable);
                    let (reached, last) = (Signal::Literal(variable), Signal::Literal(literal));
                    add_signals(sink, &[already.not(), reached]);
                    add_signals(sink, &[nearly.not(), last.not(), reached]);
                    add_signals(sink, &[reached.not(), nearly]);
                    add_signals(sink, &[reached.not(), already, last]);
                }
            }
        }
    }
}

/// About the most literals that it takes, if a prefix matters in `levels` of its weights.
pub fn literal_bound(terms: u64, levels: u64) -> u64 {
    (10 * terms).saturating_mul(levels.min(1 << terms.min(40)))
}
