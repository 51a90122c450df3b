//! From a linear constraint to clauses.
//!
//! The constraint is first rewritten over literals with positive weights. Each limit then says that
//! the weight of some true literals may not reach a threshold. Where few sets reach it, each
//! minimal one becomes a clause. Otherwise a counter defines, for each prefix of the terms, "this
//! prefix weighs at least k", by an equivalence. So every solution of the constraint extends to
//! exactly one model, and nothing else does.
//!
//! Stored LRAT proofs cite these clauses by number, so their order is part of proof format 1.

use rustc_hash::FxHashMap;

use super::{ClauseSink, Constraint, Lit};

/// A limit is written without new variables if that takes at most this many clauses.
const MAX_DIRECT_CLAUSES: usize = 64;

/// Adds the clauses of a constraint.
pub fn add_constraint(sink: &mut (impl ClauseSink + ?Sized), constraint: &Constraint) {
    let offset: i64 = constraint.terms().iter().map(|term| term.1.min(0)).sum();
    let terms: Vec<_> = constraint
        .terms()
        .iter()
        .map(|&(variable, weight)| (variable.lit(weight > 0), weight.abs()))
        .collect();
    let negated: Vec<_> = terms.iter().map(|&(literal, weight)| (!literal, weight)).collect();
    let total: i64 = terms.iter().map(|term| term.1).sum();
    let mut counter = Counter::new(&terms);
    if let Some(lower) = constraint.lower.map(|lower| lower - offset)
        && !forbid_directly(sink, &negated, total - lower + 1)
    {
        let reached = counter.reaches(sink, lower);
        add_signals(sink, &[reached]);
    }
    if let Some(upper) = constraint.upper.map(|upper| upper - offset)
        && !forbid_directly(sink, &terms, upper + 1)
    {
        let passed = counter.reaches(sink, upper + 1);
        add_signals(sink, &[passed.not()]);
    }
}

/// About the most literals that the clauses of a constraint can have. It takes one pass over the
/// terms.
pub fn literal_bound(constraint: &Constraint) -> u64 {
    let weights = || constraint.terms().iter().map(|term| term.1);
    let (least, greatest): (i64, i64) =
        (weights().map(|weight| weight.min(0)).sum(), weights().map(|weight| weight.max(0)).sum());
    let (terms, unit) =
        (constraint.terms().len() as u64, weights().fold(0, num_integer::gcd).max(1));
    let for_threshold = |threshold: i64| {
        // A prefix of the terms matters only in so many of its weights.
        let levels = ((threshold - least).min(greatest - threshold + 1) / unit).max(0) as u64;
        if levels <= 1 {
            terms
        } else {
            (10 * terms).saturating_mul(levels.min(1 << terms.min(40)))
        }
    };
    constraint
        .lower
        .into_iter()
        .chain(constraint.upper.map(|upper| upper + 1))
        .map(for_threshold)
        .fold(0, u64::saturating_add)
}

/// Forbids each set of terms that reaches the threshold with its last member, unless there are too
/// many. Sets are taken in lexicographic order.
fn forbid_directly(
    sink: &mut (impl ClauseSink + ?Sized),
    terms: &[(Lit, i64)],
    threshold: i64,
) -> bool {
    let mut weight_from = vec![0; terms.len() + 1];
    for (place, term) in terms.iter().enumerate().rev() {
        weight_from[place] = weight_from[place + 1] + term.1;
    }
    let mut clauses: Vec<Vec<Lit>> = Vec::new();
    let (mut chosen, mut weight, mut next) = (Vec::<usize>::new(), 0, 0);
    loop {
        if weight >= threshold {
            if clauses.len() == MAX_DIRECT_CLAUSES {
                return false;
            }
            clauses.push(chosen.iter().map(|&place| !terms[place].0).collect());
        } else if weight + weight_from[next] >= threshold {
            chosen.push(next);
            weight += terms[next].1;
            next += 1;
            continue;
        }
        let Some(last) = chosen.pop() else { break };
        weight -= terms[last].1;
        next = last + 1;
    }
    clauses.iter().for_each(|clause| sink.add_clause(clause));
    true
}

/// A literal, or a value known in advance.
#[derive(Clone, Copy, PartialEq)]
enum Signal {
    Known(bool),
    Literal(Lit),
}

impl Signal {
    fn not(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Literal(literal) => Self::Literal(!literal),
        }
    }
}

fn add_signals(sink: &mut (impl ClauseSink + ?Sized), signals: &[Signal]) {
    if !signals.contains(&Signal::Known(true)) {
        let literal = |signal: &Signal| {
            if let Signal::Literal(literal) = *signal { Some(literal) } else { None }
        };
        sink.add_clause(&signals.iter().filter_map(literal).collect::<Vec<_>>());
    }
}

/// The variables "the first `length` terms weigh at least `k`", made as they are needed.
struct Counter<'a> {
    terms: &'a [(Lit, i64)],
    prefix_weight: Vec<i64>,
    defined: FxHashMap<(usize, i64), Lit>,
}

impl<'a> Counter<'a> {
    fn new(terms: &'a [(Lit, i64)]) -> Self {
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
    fn reaches(&mut self, sink: &mut (impl ClauseSink + ?Sized), k: i64) -> Signal {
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
                    let variable = sink.add_variables(1).positive();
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

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::kernel::constraint::{Formula, Var};

    /// The number of ways to give the remaining variables values that satisfy the formula.
    fn extensions(formula: &Formula, values: &mut Vec<bool>) -> usize {
        let is_false = |&literal: &Lit| {
            values.get(literal.var().index() - 1) == Some(&(!literal.is_positive()))
        };
        if formula.clauses().any(|clause| clause.iter().all(is_false)) {
            return 0;
        }
        if values.len() == formula.variable_count() as usize {
            return 1;
        }
        let mut total = 0;
        for value in [false, true] {
            values.push(value);
            total += extensions(formula, values);
            values.pop();
        }
        total
    }

    #[test]
    fn each_solution_extends_to_one_model_and_nothing_else_does() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let mut with_counter = 0;
        for _ in 0..200 {
            let variables = random.random_range(0..=10);
            let terms: Vec<_> = Var::all(variables)
                .map(|variable| (variable, [1, 1, 1, 2, -1, -3][random.random_range(0..6)]))
                .collect();
            let [lower, upper] =
                [(); 2].map(|()| random.random_bool(0.7).then(|| random.random_range(-4..7)));
            let constraint = Constraint::new(terms, lower, upper);
            let mut formula = Formula::default();
            formula.add_variables(variables);
            add_constraint(&mut formula, &constraint);
            with_counter += usize::from(formula.variable_count() > variables);
            for bits in 0..1 << variables {
                let mut values: Vec<_> = (0..variables).map(|bit| bits >> bit & 1 == 1).collect();
                let holds = constraint.holds(&values.iter().copied().collect());
                assert_eq!(
                    extensions(&formula, &mut values),
                    usize::from(holds),
                    "{constraint:?} at {values:?}"
                );
            }
        }
        assert!(with_counter >= 10, "only {with_counter} constraints needed a counter");
    }
}
