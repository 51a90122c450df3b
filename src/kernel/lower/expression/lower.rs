//! From a circuit to linear constraints, with as few gates as will do.
//!
//! A rule at the top needs no gate of its own: an OR is a clause, and a threshold a constraint. A
//! clause with one AND among plain bits is shared out over it, and one with one threshold becomes
//! that threshold with a way out. Each step is an equivalence. What is left is named by gates,
//! which are numbered as they are first needed. Stored proofs depend on this order.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::circuit::{Node, Terms};
use super::graphs::Graph;
use super::sum::Whole;
use super::{Bit, Circuit, Compiled};
use crate::kernel::constraint::Gate;
use crate::kernel::constraint::{Constraint, Lit, Var};

/// A clause is shared out over an AND only if it has at most so many other bits.
const MAX_SHARED: usize = 3;
/// The ORs inside a clause are written out only up to this length, since they may be shared.
const MAX_WRITTEN_OUT: usize = 1024;

/// `(constant + the weights of the true variables) / scale`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linear {
    /// In order, each variable once.
    pub terms: Vec<(Var, i64)>,
    pub constant: i64,
    pub scale: i64,
}

/// A program as constraints over its inputs and some gates, which are the variables after them.
#[derive(Default)]
pub struct Lowered {
    pub gates: Vec<Gate>,
    pub rules: Vec<Constraint>,
    /// More rules: pairs of inputs that are not both true, the lesser first, in order.
    pub exclusions: Vec<[Var; 2]>,
    /// Constraints that follow, and that tighten the linear relaxation.
    pub implied: Vec<Constraint>,
    pub goal: Option<Linear>,
    /// The numbers that make up the value of the first stage.
    pub chosen: Vec<Linear>,
}

struct Lowering {
    circuit: Circuit,
    lowered: Lowered,
    /// The literal that stands for each node so far.
    named: FxHashMap<Bit, Lit>,
    /// Remainders and properties of graphs, in plain gates.
    spelled: FxHashMap<Bit, Bit>,
    eliminations: FxHashMap<*const Graph, Option<Vec<Bit>>>,
    /// The place in the rules of each left-hand side.
    places: FxHashMap<Vec<(Var, i64)>, usize>,
}

impl Compiled {
    pub fn lower(self) -> Lowered {
        let (lowered, named, spelled, eliminations, places) = Default::default();
        let mut lowering =
            Lowering { circuit: self.circuit, lowered, named, spelled, eliminations, places };
        let mut rules = self.rules;
        rules.sort_by_key(|rule| rule.index());
        let mut pending: Vec<_> = rules.into_iter().rev().map(|rule| vec![rule]).collect();
        while let Some(clause) = pending.pop() {
            lowering.require(clause, &mut pending);
        }
        let goal = self.goal.map(|goal| lowering.linear(&goal));
        let chosen = self.chosen.iter().map(|sum| lowering.linear(sum)).collect();
        let mut lowered = Lowered { goal, chosen, ..lowering.lowered };
        lowered.exclusions.sort_unstable();
        lowered.exclusions.dedup();
        lowered
    }
}

impl Circuit {
    /// Bits that all hold exactly when these do, with each AND taken apart, in order.
    pub(super) fn conjuncts(&self, mut pending: Vec<Bit>) -> Vec<Bit> {
        let (mut conjuncts, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(bit) = pending.pop() {
            match self.node(bit).map(Rc::as_ref) {
                _ if bit == Bit::TRUE || !seen.insert(bit) => {}
                Some(Node::Or(inputs)) if !bit.is_positive() => {
                    pending.extend(inputs.iter().map(|&input| !input))
                }
                _ => conjuncts.push(bit),
            }
        }
        conjuncts.sort_unstable();
        conjuncts
    }

    /// Keeps, term by term, the condition for each remainder of the sum so far.
    fn spell_out_remainder(&mut self, terms: &Terms, modulus: i64, remainder: i64) -> Bit {
        let mut leaves: Vec<Bit> = (0..modulus).map(|left| (left == 0).into()).collect();
        for &(bit, weight) in terms {
            let before = leaves.clone();
            for left in (0..modulus).rev() {
                let [same, moved] =
                    [left, (left - weight).rem_euclid(modulus)].map(|left| before[left as usize]);
                let ways = [self.and(!bit, same), self.and(bit, moved)];
                leaves[left as usize] =
                    if (modulus, left) == (2, 0) { !leaves[1] } else { self.or(ways) };
            }
        }
        leaves[remainder as usize]
    }
}

impl Lowering {
    /// The same bit, as a constant, an input, an OR or a threshold.
    fn plain(&mut self, mut bit: Bit) -> Bit {
        while let Some(node) = self.circuit.node(bit).cloned() {
            let spelled = match (self.spelled.get(&bit.positive()), &*node) {
                (_, Node::Or(_) | Node::AtLeast(..)) => break,
                (Some(&spelled), _) => spelled,
                (_, Node::Remainder { terms, modulus, remainder }) => {
                    self.circuit.spell_out_remainder(terms, *modulus, *remainder)
                }
                (_, Node::Graph(property, graph)) => {
                    let lasts = self.eliminations.entry(Rc::as_ptr(graph)).or_default();
                    self.circuit.spell_out(*property, graph, lasts)
                }
            };
            self.spelled.insert(bit.positive(), spelled);
            bit = spelled.signed(bit.is_positive());
        }
        bit
    }

    /// The clause with its ORs written out, or `None` if it always holds.
    fn flattened(&mut self, mut pending: Vec<Bit>) -> Option<Vec<Bit>> {
        let (mut clause, mut room) = (Vec::new(), MAX_WRITTEN_OUT);
        let is_alone = pending.len() == 1;
        while let Some(bit) = pending.pop() {
            let bit = self.plain(bit);
            match self.circuit.node(bit).map(Rc::as_ref) {
                _ if bit == Bit::TRUE => return None,
                _ if bit == Bit::FALSE => {}
                Some(Node::Or(inputs))
                    if bit.is_positive()
                        && (inputs.len() <= room || (is_alone && room == MAX_WRITTEN_OUT)) =>
                {
                    room = room.saturating_sub(inputs.len());
                    pending.extend(inputs);
                }
                _ => clause.push(bit),
            }
        }
        clause.sort_unstable();
        clause.dedup();
        let is_trivial =
            clause.iter().any(|&bit| !bit.is_positive() && clause.binary_search(&!bit).is_ok());
        (!is_trivial).then_some(clause)
    }

    /// Whether the bit is an input, or says that none of some exclusive inputs is true.
    fn is_simple(&self, bit: Bit) -> bool {
        self.circuit.node(bit).is_none() || self.circuit.group(bit.positive()).is_some()
    }

    /// Writes a clause out, or leaves equivalent ones in `pending`.
    fn require(&mut self, clause: Vec<Bit>, pending: &mut Vec<Vec<Bit>>) {
        let Some(clause) = self.flattened(clause) else { return };
        let (mut simple, mut others): (Vec<_>, Vec<_>) =
            clause.iter().partition(|&&bit| self.is_simple(bit));
        if clause.len() == 1 && self.circuit.node(clause[0]).is_some() {
            (simple, others) = (Vec::new(), clause.clone());
        }
        if let [only] = others[..]
            && simple.len() <= MAX_SHARED
            && let Some(node) = self.circuit.node(only).cloned()
        {
            match &*node {
                Node::AtLeast(terms, least) => {
                    return self.require_threshold(terms, *least, only.is_positive(), &simple);
                }
                Node::Or(_) if !only.is_positive() => {
                    let parts = self.circuit.conjuncts(vec![only]).into_iter().rev();
                    return pending.extend(parts.map(|part| [&simple[..], &[part]].concat()));
                }
                _ => {}
            }
        }
        if let [a, b] = simple[..]
            && others.is_empty()
            && !a.is_positive()
            && !b.is_positive()
        {
            let (a, b) = (!a, !b);
            for first in self.circuit.summands(&a) {
                for second in self.circuit.summands(&b) {
                    match [first.min(second), first.max(second)].map(|bit| bit.literal().var()) {
                        [one, other] if one == other => pending.push(vec![!*first]),
                        pair => self.lowered.exclusions.push(pair),
                    }
                }
            }
            return;
        }
        self.push(clause.into_iter().map(|bit| (bit, 1)).collect(), 1);
    }

    /// "The threshold is reached, or is not, unless one of `escapes` holds."
    fn require_threshold(&mut self, terms: &Terms, least: i64, is_reached: bool, escapes: &[Bit]) {
        let total: i64 = terms.iter().map(|term| term.1).sum();
        let least = if is_reached { least } else { total - least + 1 };
        let terms = terms.iter().map(|&(bit, weight)| (bit.signed(is_reached), weight));
        self.push(terms.chain(escapes.iter().map(|&bit| (bit, least))).collect(), least);
    }

    /// Adds "the true bits weigh at least so much", to a rule with the same terms if there is one.
    fn push(&mut self, terms: Terms, least: i64) {
        let (terms, constant) = self.literals(&terms);
        let mut rule = Constraint::new(terms, Some(least - constant), None);
        if rule.terms().first().is_some_and(|term| term.1 < 0) {
            let negated = rule.terms().iter().map(|&(variable, weight)| (variable, -weight));
            rule = Constraint::new(negated, None, rule.lower.map(|lower| -lower));
        }
        let rules = &mut self.lowered.rules;
        let place = *self.places.entry(rule.terms().to_vec()).or_insert(rules.len());
        match rules.get_mut(place) {
            Some(same) => {
                same.lower = same.lower.max(rule.lower);
                same.upper = same.upper.into_iter().chain(rule.upper).min();
            }
            None => rules.push(rule),
        }
    }

    /// The terms over literals, and the weight of those that turn out always to hold.
    fn literals(&mut self, terms: &[(Bit, i64)]) -> (Vec<(Lit, i64)>, i64) {
        let (mut literals, mut constant) = (Vec::with_capacity(terms.len()), 0);
        for &(bit, weight) in terms {
            let bit = self.plain(bit);
            match bit.known() {
                Some(truth) => constant += i64::from(truth) * weight,
                None => literals.push((self.literal(bit), weight)),
            }
        }
        (literals, constant)
    }

    fn linear(&mut self, sum: &Whole) -> Linear {
        let (terms, constant) = self.literals(&sum.terms);
        let moved = Constraint::new(terms, Some(0), None);
        let constant = sum.constant + constant - moved.lower.unwrap_or(0);
        Linear { terms: moved.terms().to_vec(), constant, scale: sum.scale }
    }

    fn name_of(&self, bit: Bit) -> Option<Lit> {
        match self.circuit.node(bit) {
            None => Some(bit.literal()),
            Some(_) => self
                .named
                .get(&bit.positive())
                .map(|&name| if bit.is_positive() { name } else { !name }),
        }
    }

    /// The literal of a plain bit that is no constant. Its gates are made first, deepest first.
    fn literal(&mut self, wanted: Bit) -> Lit {
        let mut pending = Vec::new();
        loop {
            let bit = pending.last().copied().unwrap_or(wanted);
            match self.name_of(bit) {
                Some(name) if pending.is_empty() => return name,
                Some(_) => drop(pending.pop()),
                None => {
                    let (terms, least) = match self.circuit.node(bit).map(Rc::as_ref) {
                        Some(Node::Or(inputs)) => {
                            (inputs.iter().map(|&input| (input, 1)).collect(), 1)
                        }
                        Some(Node::AtLeast(terms, least)) => (terms.clone(), *least),
                        _ => unreachable!("a plain bit without a name is an OR or a threshold"),
                    };
                    let before = pending.len();
                    for &(input, _) in &terms {
                        let input = self.plain(input);
                        pending.extend(
                            (input.known().is_none() && self.name_of(input).is_none())
                                .then_some(input),
                        );
                    }
                    if pending.len() == before {
                        self.add_gate(bit.positive(), &terms, least);
                    }
                }
            }
        }
    }

    fn add_gate(&mut self, bit: Bit, terms: &[(Bit, i64)], least: i64) {
        let (terms, constant) = self.literals(terms);
        let output =
            Var::FIRST.offset((self.circuit.input_count() + self.lowered.gates.len()) as u32);
        if self.circuit.group(bit).is_some() {
            let difference = terms.iter().copied().chain([(output.positive(), -1)]);
            self.lowered.implied.push(Constraint::new(difference, None, Some(0)));
        }
        self.lowered.gates.push(Gate::at_least(terms, least - constant));
        self.named.insert(bit, output.positive());
    }
}
