//! Clauses, conjunctions and all-different, and the groups of inputs that exclude each other.

use std::ops::Not;

use rustc_hash::FxHashSet;

use super::{Bit, Model, Node, Term};

/// Sets of inputs of which at most one is true.
#[derive(Clone, Default)]
pub(super) struct Groups {
    /// The group of each input, as far as the last that has one.
    of_input: Vec<Option<u32>>,
    /// The size of each group, if one of its inputs must be true.
    full_sizes: Vec<Option<usize>>,
}

impl Model {
    /// Declares that the rows keep at most one of these inputs true, or exactly one if `is_full`.
    pub fn exclude(&mut self, inputs: &[Bit], is_full: bool) {
        let Groups { of_input, full_sizes } = &mut self.groups;
        for index in inputs.iter().map(|input| input.term().index()) {
            of_input.resize(of_input.len().max(index + 1), None);
            of_input[index] = Some(full_sizes.len() as u32);
        }
        full_sizes.push(is_full.then_some(inputs.len()));
    }

    /// Whether one of the group's inputs must be true.
    pub fn is_full(&self, group: u32) -> bool {
        self.groups.full_sizes[group as usize].is_some()
    }

    /// The group, if the bit says that one of some exclusive inputs is true.
    pub fn group(&self, bit: Bit) -> Option<u32> {
        let group = match self.entry(bit.term()) {
            Some(entry) => entry.group,
            None => *self.groups.of_input.get(bit.term().index())?,
        };
        group.filter(|_| bit.is_positive())
    }

    /// Inputs whose sum is the bit, if it is their OR and they are exclusive. Otherwise the bit.
    pub fn summands<'a>(&'a self, bit: &'a Bit) -> &'a [Bit] {
        match self.node(*bit).map(|node| &**node) {
            Some(Node::Or(inputs)) if self.group(*bit).is_some() => inputs,
            _ => std::slice::from_ref(bit),
        }
    }

    /// The bits of an OR, or those of which an AND says that none holds.
    pub fn disjuncts(&self, bit: Bit) -> Option<&[Bit]> {
        if let Node::Or(bits) = &**self.node(bit)? { Some(bits) } else { None }
    }

    pub fn or(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let mut inputs = Vec::new();
        for bit in bits {
            match bit.known() {
                Some(true) => return bit,
                Some(false) => {}
                None => inputs.push(bit),
            }
        }
        let group = inputs.first().and_then(|&first| self.group(first));
        let group = group.filter(|_| inputs.iter().all(|&input| self.group(input) == group));
        if group.is_some() && inputs.len() > 1 {
            inputs = inputs.iter().flat_map(|input| self.summands(input)).copied().collect();
        }
        inputs.sort_unstable();
        inputs.dedup();
        self.size += inputs.len() as u64;
        let is_whole_group = |group| self.groups.full_sizes[group as usize] == Some(inputs.len());
        let negated = || inputs.iter().take_while(|input| !input.is_positive());
        match inputs[..] {
            [] => Bit::FALSE,
            [only] => only,
            _ if group.is_some_and(is_whole_group) => Bit::TRUE,
            [a, b] if self.are_apart(!a, !b) => Bit::TRUE,
            _ if negated().any(|&input| inputs.binary_search(&!input).is_ok()) => Bit::TRUE,
            _ => self.add(Node::Or(inputs), None, group).bit(),
        }
    }

    /// The OR of two or more different bits, in order, exactly as it is given; and whether it is
    /// new.
    pub fn unsimplified_or(&mut self, bits: Vec<Bit>) -> (Bit, bool) {
        let before = self.node_count();
        (self.add_truth(Node::Or(bits)), self.node_count() > before)
    }

    /// Whether the groups keep the two from holding together.
    pub fn are_apart(&self, a: Bit, b: Bit) -> bool {
        self.group(a).is_some()
            && self.group(a) == self.group(b)
            && !self.summands(&a).iter().any(|input| self.summands(&b).contains(input))
    }

    pub fn all(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.or(bits.into_iter().map(Bit::not))
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (a, b) {
            (Bit::TRUE, other) | (other, Bit::TRUE) => other,
            (Bit::FALSE, _) | (_, Bit::FALSE) => Bit::FALSE,
            _ if self.is_conjunct(a, b) => b,
            _ if self.is_conjunct(b, a) => a,
            _ => self.all([a, b]),
        }
    }

    fn is_conjunct(&self, part: Bit, of: Bit) -> bool {
        !of.is_positive() && self.disjuncts(of).is_some_and(|all| all.binary_search(&!part).is_ok())
    }

    /// "One of the wanted cases holds", where exactly one case does. It is said by whichever side
    /// of them is plainer.
    pub fn among(&mut self, cases: impl IntoIterator<Item = (bool, Bit)>) -> Bit {
        let (wanted, others): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| case.0);
        let cost = |side: &[(bool, Bit)]| {
            (side.len().min(2), side.iter().any(|case| !case.1.is_positive()))
        };
        let is_direct = cost(&wanted) <= cost(&others);
        let side = if is_direct { wanted } else { others };
        self.or(side.into_iter().map(|case| case.1)).signed(is_direct)
    }

    pub fn all_different(&mut self, mut terms: Vec<Term>) -> Bit {
        terms.sort_unstable();
        self.size += terms.len() as u64;
        match terms.len() {
            0 | 1 => Bit::TRUE,
            _ if !terms.is_sorted_by(|a, b| a < b) => Bit::FALSE,
            _ => self.add_truth(Node::AllDifferent(terms)),
        }
    }

    /// Bits that all hold exactly when these do, with each AND taken apart, in order.
    pub fn conjuncts(&self, mut pending: Vec<Bit>) -> Vec<Bit> {
        let (mut conjuncts, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(bit) = pending.pop() {
            match self.disjuncts(bit) {
                _ if bit == Bit::TRUE => {}
                Some(inputs) if !bit.is_positive() => {
                    if seen.insert(bit) {
                        pending.extend(inputs.iter().map(|&input| !input));
                    }
                }
                _ => conjuncts.push(bit),
            }
        }
        conjuncts.sort_unstable();
        conjuncts.dedup();
        conjuncts
    }
}
