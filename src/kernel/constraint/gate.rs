//! Variables that earlier ones fix.

use crate::kernel::constraint::{Constraint, Lit, Var};

/// A variable that is true exactly when its true inputs weigh at least the threshold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    pub inputs: Vec<Lit>,
    /// One positive weight for each input, or none if each weighs 1.
    weights: Vec<i64>,
    pub threshold: i64,
}

impl Gate {
    pub fn or(inputs: Vec<Lit>) -> Self {
        Self { inputs, weights: Vec::new(), threshold: 1 }
    }

    /// The weights are positive.
    pub fn at_least(mut terms: Vec<(Lit, i64)>, threshold: i64) -> Self {
        terms.sort_unstable();
        let (inputs, mut weights): (Vec<_>, Vec<_>) = terms.into_iter().unzip();
        if threshold == 1 || weights.iter().all(|&weight| weight == 1) {
            weights.clear();
        }
        Self { inputs, weights, threshold }
    }

    pub fn is_or(&self) -> bool {
        self.threshold == 1
    }

    /// Each input with its weight.
    pub fn terms(&self) -> impl Iterator<Item = (Lit, i64)> + Clone {
        self.inputs.iter().copied().zip(self.weights.iter().copied().chain(std::iter::repeat(1)))
    }

    /// The same gate without the inputs that have a `value`, and with the others renamed.
    pub fn under(
        &self,
        value: impl Fn(Lit) -> Option<bool>,
        rename: impl Fn(Var) -> Option<Var>,
    ) -> Self {
        let known: i64 =
            self.terms().filter(|term| value(term.0) == Some(true)).map(|term| term.1).sum();
        let renamed = |(input, weight): (Lit, i64)| {
            Some((rename(input.var())?.lit(input.is_positive()), weight))
        };
        let (inputs, weights) = self.terms().filter_map(renamed).unzip();
        Self { inputs, weights, threshold: self.threshold - known }
    }

    /// Its value, given the truth of earlier literals.
    pub fn evaluate(&self, holds: impl Fn(Lit) -> bool) -> bool {
        self.terms().filter(|term| holds(term.0)).map(|term| term.1).sum::<i64>() >= self.threshold
    }

    /// Constraints that hold exactly when `output` has the gate's value.
    pub fn constraints(&self, output: Var) -> Vec<Constraint> {
        let (output, threshold) = (output.positive(), self.threshold);
        let if_true = Constraint::new(
            self.terms().chain([(!output, threshold.max(0))]),
            Some(threshold),
            None,
        );
        if self.is_or() {
            let if_false =
                self.inputs.iter().map(|&input| Constraint::at_least(1, [output, !input]));
            return if_false.chain([if_true]).collect();
        }
        let excess = (self.terms().map(|term| term.1).sum::<i64>() - threshold + 1).max(0);
        vec![
            Constraint::new(self.terms().chain([(output, -excess)]), None, Some(threshold - 1)),
            if_true,
        ]
    }
}
