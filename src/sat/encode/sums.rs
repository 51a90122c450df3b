//! Sums as whole numbers in the order encoding, shared by all the constraints that limit them.
//!
//! The kernel translates each constraint alone. That is wasteful where many constraints limit one
//! sum, as the cases of a count do, and weak where terms exclude each other, as the numbers of a
//! cell do. Here such terms form one *digit*, a sum is a tree over its digits, and equal subtrees
//! are made once. A node's variables say "at least k", each by an equivalence that holds wherever
//! the at-most-one constraints do. Those are translated as ever, so each solution still extends to
//! exactly one model. No proof cites these clauses, so they are free to change. Reference: Bofill,
//! Coll, Suy and Villaret, "SAT encodings of pseudo-Boolean constraints with at-most-one
//! relations", CPAIOR 2019.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::kernel::constraint::{
    ClauseSink, Constraint, Encoding, Lit, Signal, System, Var, add_signals,
};

/// A sum of fewer terms has a short translation of its own.
const LEAST_TERMS: usize = 5;
/// A node is not made if its two parts have more pairs of values.
const MAX_PAIRS: usize = 1 << 20;
/// The literals for one value of a part, in one variable's definition.
const LITERALS_PER_CASE: u64 = 6;

type Term = (Var, i64);

/// A node, or its negative.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sum {
    node: usize,
    sign: i64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Parts {
    /// Terms of which at most one is true, the first with a positive weight.
    Digit(Vec<Term>),
    /// The first has a positive sign.
    Pair([Sum; 2]),
}

struct Node {
    parts: Parts,
    /// What it can be, in order.
    values: Vec<i64>,
    /// About how many of its variables the limits need.
    levels: usize,
    /// "It is at least so much."
    defined: BTreeMap<i64, Lit>,
}

/// "The terms add up to at least `least`, unless one of `escapes` holds."
struct Limit {
    terms: Vec<Term>,
    least: i64,
    escapes: Vec<Lit>,
}

/// The first at-most-one constraint of each variable.
struct Groups {
    of: Vec<Option<usize>>,
    /// For each constraint that asks for exactly one: the number of its variables.
    full: FxHashMap<usize, usize>,
}

/// A system, ready to be written as clauses.
pub struct Translation {
    /// The constraints that are left to the kernel.
    plain: System,
    nodes: Vec<Node>,
    made: FxHashMap<Parts, usize>,
    limits: Vec<(Sum, Limit)>,
    literals: u64,
}

fn is_at_most_one(constraint: &Constraint) -> bool {
    constraint.upper == Some(1) && constraint.terms().iter().all(|term| term.1 == 1)
}

impl Groups {
    fn new(system: &System) -> Self {
        let (mut of, mut full) = (vec![None; system.variables as usize + 1], FxHashMap::default());
        for (number, group) in system.constraints.iter().enumerate() {
            let variables = || group.terms().iter().map(|term| term.0.index());
            if is_at_most_one(group) && variables().all(|variable| of[variable].is_none()) {
                variables().for_each(|variable| of[variable] = Some(number));
                full.extend((group.lower == Some(1)).then_some((number, group.terms().len())));
            }
        }
        Self { of, full }
    }

    /// The terms, parted into sets that are exclusive: those that add first, then those that take.
    fn digits(&self, terms: &[Term]) -> Vec<Vec<Term>> {
        let mut digits: BTreeMap<_, Vec<Term>> = BTreeMap::new();
        for &term in terms {
            digits.entry(self.of[term.0.index()].ok_or(term.0)).or_default().push(term);
        }
        let mut digits: Vec<_> = digits.into_values().collect();
        digits.sort_by_key(|digit| digit[0].1 < 0);
        digits
    }

    /// Whether one of a digit's terms must be true.
    fn is_full(&self, digit: &[Term]) -> bool {
        self.of[digit[0].0.index()].is_some_and(|group| self.full.get(&group) == Some(&digit.len()))
    }

    /// The limits of a constraint, unless each is a clause.
    fn limits(&self, constraint: &Constraint) -> Vec<Limit> {
        let sides = [(1, constraint.lower), (-1, constraint.upper)];
        let limit = |(sign, bound): (i64, Option<i64>)| {
            let signed = constraint.terms().iter().map(|term| (term.0, sign * term.1));
            let mut limit =
                Limit { terms: signed.collect(), least: sign * bound?, escapes: vec![] };
            let lacking = limit.least - limit.terms.iter().map(|term| term.1.min(0)).sum::<i64>();
            let is_escape = |term: &Term| term.1.abs() >= lacking;
            if limit.terms.iter().all(is_escape) {
                return Some(Err(()));
            }
            for digit in self.digits(&std::mem::take(&mut limit.terms)) {
                match digit[..] {
                    [(variable, weight)] if is_escape(&digit[0]) => {
                        limit.escapes.push(variable.lit(weight > 0));
                        limit.least -= weight.min(0);
                    }
                    _ => limit.terms.extend(digit),
                }
            }
            limit.terms.sort_unstable();
            Some(Ok(limit))
        };
        sides.into_iter().filter_map(limit).collect::<Result<_, ()>>().unwrap_or_default()
    }
}

impl Limit {
    /// Its terms, up to their sign.
    fn key(&self) -> Vec<Term> {
        let sign = self.terms[0].1.signum();
        self.terms.iter().map(|term| (term.0, sign * term.1)).collect()
    }
}

impl Translation {
    /// All by the kernel's encoding.
    pub fn plain(system: System, encoding: Encoding) -> Self {
        let (nodes, made, limits) = Default::default();
        let literals = encoding.literal_bounds(&system.constraints);
        Self { plain: system, nodes, made, limits, literals }
    }

    /// With trees for the sums that gain by one.
    pub fn shared(system: System, encoding: Encoding) -> Self {
        let groups = Groups::new(&system);
        let limits_of = |constraint: &Constraint| {
            let is_sum = constraint.terms().len() >= LEAST_TERMS && !is_at_most_one(constraint);
            if is_sum { groups.limits(constraint) } else { Vec::new() }
        };
        let limits: Vec<_> = system.constraints.iter().map(limits_of).collect();
        let mut uses: FxHashMap<_, u32> = FxHashMap::default();
        for first in limits.iter().filter_map(|limits| limits.first()) {
            *uses.entry(first.key()).or_default() += 1;
        }

        let mut whole = Self::plain(System { constraints: Vec::new(), ..system }, encoding);
        for (constraint, limits) in system.constraints.into_iter().zip(limits) {
            let gains = limits.first().is_some_and(|first| {
                uses[&first.key()] > 2 || groups.digits(&first.terms).len() < first.terms.len()
            });
            let tree = |limit: &Limit| whole.tree(&groups.digits(&limit.terms), &groups);
            let sums = gains.then(|| limits.iter().map(tree).collect::<Option<Vec<_>>>());
            match sums.flatten() {
                Some(sums) => whole.limits.extend(sums.into_iter().zip(limits)),
                None => whole.plain.constraints.push(constraint),
            }
        }
        whole.literals =
            whole.estimate().saturating_add(encoding.literal_bounds(&whole.plain.constraints));
        whole
    }

    /// About the most literals that its clauses have.
    pub fn literals(&self) -> u64 {
        self.literals
    }

    /// `None` if a part has too many values.
    fn tree(&mut self, digits: &[Vec<Term>], groups: &Groups) -> Option<Sum> {
        let (parts, sign) = if let [digit] = digits {
            let sign = digit[0].1.signum();
            (Parts::Digit(digit.iter().map(|term| (term.0, sign * term.1)).collect()), sign)
        } else {
            // A comparison of two sums keeps each whole, for other constraints to share.
            let adding = digits.partition_point(|digit| digit[0].1 > 0);
            let middle =
                if (1..digits.len()).contains(&adding) { adding } else { digits.len() / 2 };
            let pair =
                [self.tree(&digits[..middle], groups)?, self.tree(&digits[middle..], groups)?];
            let sign = pair[0].sign;
            (Parts::Pair(pair.map(|part| Sum { sign: sign * part.sign, ..part })), sign)
        };
        if let Some(&node) = self.made.get(&parts) {
            return Some(Sum { node, sign });
        }
        let mut values: Vec<i64> = match &parts {
            Parts::Digit(terms) => terms
                .iter()
                .map(|term| term.1)
                .chain((!groups.is_full(terms)).then_some(0))
                .collect(),
            Parts::Pair(pair) => {
                let [left, right] = pair.map(|part| self.values(part));
                if left.len() * right.len() > MAX_PAIRS {
                    return None;
                }
                left.iter().flat_map(|a| right.iter().map(move |b| a + b)).collect()
            }
        };
        values.sort_unstable();
        values.dedup();
        self.made.insert(parts.clone(), self.nodes.len());
        self.nodes.push(Node { parts, values, levels: 0, defined: BTreeMap::new() });
        Some(Sum { node: self.nodes.len() - 1, sign })
    }

    /// In order.
    fn values(&self, sum: Sum) -> Vec<i64> {
        let mut values: Vec<_> = self.nodes[sum.node].values.iter().map(|x| sum.sign * x).collect();
        values.sort_unstable();
        values
    }

    /// A part of a sum matters only in as many values as lie on the nearer side of the limit.
    fn estimate(&mut self) -> u64 {
        let mut windows = vec![0; self.nodes.len()];
        for (sum, limit) in &self.limits {
            let Node { values, levels, .. } = &mut self.nodes[sum.node];
            let below = values.iter().filter(|&value| sum.sign * value < limit.least).count();
            windows[sum.node] = windows[sum.node].max(below.min(values.len() - below) + 1);
            *levels += 1;
        }
        let mut literals = 0;
        for node in (0..self.nodes.len()).rev() {
            let Node { parts, values, levels, .. } = &self.nodes[node];
            let levels = values.len().min(*levels) as u64;
            let cases = match *parts {
                Parts::Digit(ref terms) => terms.len(),
                Parts::Pair(pair) => pair.iter().fold(windows[node], |cases, part| {
                    windows[part.node] = windows[part.node].max(windows[node]);
                    let part = &mut self.nodes[part.node];
                    part.levels = part.levels.max(windows[node]);
                    cases.min(part.values.len())
                }),
            };
            literals += LITERALS_PER_CASE * levels * cases as u64;
        }
        literals
    }

    /// Writes it to an empty sink.
    pub fn add_to(mut self, sink: &mut dyn ClauseSink) {
        self.plain.add_to(sink);
        for (sum, Limit { least, escapes, .. }) in std::mem::take(&mut self.limits) {
            let reached = self.reaches(sink, sum, least);
            let clause = escapes.into_iter().map(Signal::Literal).chain([reached]);
            add_signals(sink, &clause.collect::<Vec<_>>());
        }
        for node in &self.nodes {
            for (&lower, &higher) in node.defined.values().zip(node.defined.values().skip(1)) {
                sink.add_clause(&[!higher, lower]);
            }
        }
    }

    /// "The sum is at least `least`."
    fn reaches(&mut self, sink: &mut dyn ClauseSink, sum: Sum, least: i64) -> Signal {
        if sum.sign < 0 {
            return self.reaches(sink, Sum { sign: 1, ..sum }, 1 - least).not();
        }
        let Node { parts, values, defined, .. } = &self.nodes[sum.node];
        let place = values.partition_point(|&value| value < least);
        let Some(&least) = values.get(place).filter(|_| place > 0) else {
            return Signal::Known(place == 0);
        };
        if let Some(&known) = defined.get(&least) {
            return Signal::Literal(known);
        }
        let literal = match *parts {
            Parts::Digit(ref terms) => digit_reaches(sink, terms, least),
            Parts::Pair(pair) => self.pair_reaches(sink, pair, least),
        };
        self.nodes[sum.node].defined.insert(least, literal);
        Signal::Literal(literal)
    }

    /// For each value of one part, the other must make up the rest.
    fn pair_reaches(&mut self, sink: &mut dyn ClauseSink, mut pair: [Sum; 2], least: i64) -> Lit {
        pair.sort_by_key(|part| self.nodes[part.node].values.len());
        let ([one, other], [values, others]) = (pair, pair.map(|part| self.values(part)));
        // Before the first of these, the rest is out of reach; after the last, it is certain.
        let first = values.partition_point(|value| value + others[others.len() - 1] < least);
        let last = values.partition_point(|value| value + others[0] < least);

        let literal = sink.add_variables(1).positive();
        let reached = Signal::Literal(literal);
        for &value in &values[first.saturating_sub(1)..values.len().min(last + 1)] {
            let rest = self.reaches(sink, other, least - value);
            if rest != Signal::Known(false) {
                let so_much = self.reaches(sink, one, value);
                add_signals(sink, &[so_much.not(), rest.not(), reached]);
            }
            if rest != Signal::Known(true) {
                let more = self.reaches(sink, one, value + 1);
                add_signals(sink, &[reached.not(), more, rest]);
            }
        }
        literal
    }
}

/// A digit with no true term is 0. So it is on the far side of the limit from 0 just if one of the
/// terms that lie there is true.
fn digit_reaches(sink: &mut dyn ClauseSink, terms: &[Term], least: i64) -> Lit {
    let (far, near): (Vec<Term>, Vec<Term>) =
        terms.iter().partition(|term| (term.1 >= least) == (least > 0));
    let is_far = if let [(only, _)] = far[..] {
        only.positive()
    } else {
        let is_far = sink.add_variables(1).positive();
        far.iter().for_each(|term| sink.add_clause(&[term.0.negative(), is_far]));
        near.iter().for_each(|term| sink.add_clause(&[term.0.negative(), !is_far]));
        sink.add_clause(&Vec::from_iter(far.iter().map(|term| term.0.positive()).chain([!is_far])));
        is_far
    };
    if least > 0 { is_far } else { !is_far }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::kernel::constraint::Assignment;
    use crate::run::{Options, Run};
    use crate::sat::solver::{Purpose, new_solver};

    /// Three groups of three variables, two more variables, and some limits on one or two sums.
    fn random_system(random: &mut impl Rng) -> System {
        let variables: Vec<_> = Var::all(11).collect();
        let mut constraints = Vec::new();
        for group in variables.chunks_exact(3) {
            let least = random.random_bool(0.4).then_some(1);
            constraints.push(Constraint::new(group.iter().map(|&x| (x, 1)), least, Some(1)));
        }
        for _ in 0..random.random_range(1..=2) {
            let terms: Vec<_> =
                variables[..9].iter().map(|&x| (x, random.random_range(-3..6))).collect();
            for _ in 0..random.random_range(1..=3) {
                let escape =
                    (variables[random.random_range(9..11)], random.random_range(-1..=1) * 30);
                let lower = random.random_range(-6..8);
                let upper = random.random_bool(0.5).then(|| lower + random.random_range(0..12));
                let all = terms.iter().copied().chain([escape]);
                constraints.push(Constraint::new(all, Some(lower), upper));
            }
        }
        System { variables: 11, constraints }
    }

    #[test]
    fn each_solution_has_one_model_and_nothing_else_has_any() {
        let (options, mut trees) = (Options::default(), 0);
        for seed in 0..300 {
            let system = random_system(&mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed));
            let holds = |values: &Assignment| system.constraints.iter().all(|x| x.holds(values));
            let assignment = |bits: u32| (0..11).map(|at| bits >> at & 1 == 1).collect();
            let expected = (0..1 << 11).filter(|&bits| holds(&assignment(bits))).count();

            let translation = Translation::shared(system.clone(), Encoding::default());
            trees += translation.limits.len();
            let mut solver = new_solver(&Run::new(&options), Purpose::Enumerate).unwrap();
            translation.add_to(solver.as_mut());
            let mut models = 0;
            while let Some(model) = solver.solve().unwrap() {
                assert!(holds(&model), "{system:?}");
                let opposite = Var::all(solver.variable_count()).map(|x| x.lit(!model.holds(x)));
                solver.add_clause(&opposite.collect::<Vec<_>>());
                models += 1;
            }
            assert_eq!(models, expected, "{system:?}");
        }
        assert!(trees > 500, "{trees}");
    }
}
