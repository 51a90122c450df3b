//! Truths that depend on the solution, as a circuit over the question's own variables.
//!
//! Each node is a function of earlier bits, and equal nodes are made once. A constructor returns a
//! bit that agrees with its definition on every assignment in which the
//! [exclusive](Circuit::exclude) inputs are as declared. Nothing here is a constraint yet: `lower`
//! writes out the nodes that matter.

use std::ops::Not;
use std::rc::Rc;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::graphs::{Graph, Property};
use crate::kernel::constraint::Lit;

/// A constant, an input or a node, perhaps negated. The inputs are the variables from 1, and the
/// nodes follow them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(i32);

impl Bit {
    pub const TRUE: Self = Self(i32::MAX);
    pub const FALSE: Self = Self(-i32::MAX);

    pub fn known(self) -> Option<bool> {
        (self.0.abs() == i32::MAX).then_some(self.0 > 0)
    }

    pub fn is_positive(self) -> bool {
        self.0 > 0
    }

    pub fn positive(self) -> Self {
        Self(self.0.abs())
    }

    /// Itself if `is_kept`, or else its negation.
    pub fn signed(self, is_kept: bool) -> Self {
        if is_kept { self } else { !self }
    }

    pub(super) fn index(self) -> usize {
        self.0.unsigned_abs() as usize
    }

    /// The literal of an input.
    pub(super) fn literal(self) -> Lit {
        Lit::from_dimacs(self.0)
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self(-self.0)
    }
}

impl From<bool> for Bit {
    fn from(truth: bool) -> Self {
        Self::TRUE.signed(truth)
    }
}

impl From<Lit> for Bit {
    fn from(literal: Lit) -> Self {
        Self(literal.to_dimacs())
    }
}

/// Bits with positive weights, in order.
pub type Terms = Vec<(Bit, i64)>;

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Or(Vec<Bit>),
    /// The true bits weigh at least so much.
    AtLeast(Terms, i64),
    /// The weight of the true bits leaves this remainder.
    Remainder {
        terms: Terms,
        modulus: i64,
        remainder: i64,
    },
    Graph(Property, Rc<Graph>),
}

/// Inputs of which at most one is true.
struct Exclusive {
    size: usize,
    /// Whether one of them is true.
    is_full: bool,
}

pub struct Circuit {
    inputs: usize,
    nodes: Vec<Rc<Node>>,
    made: FxHashMap<Rc<Node>, Bit>,
    groups: Vec<Exclusive>,
    /// The group of each input, and of each OR of inputs of one group.
    group_of: Vec<Option<u32>>,
    /// The bits that have been handed to constructors, as a measure of work and memory.
    pub(super) size: u64,
}

/// The terms with each bit positive and once, in order; and the constant that they leave over.
pub fn merged(terms: impl IntoIterator<Item = (Bit, i64)>) -> (Terms, i64) {
    let (mut merged, mut constant) = (Vec::new(), 0);
    for (bit, weight) in terms {
        if bit == Bit::TRUE || (bit != Bit::FALSE && !bit.is_positive()) {
            constant += weight;
        }
        if bit.known().is_none() {
            merged.push((bit.positive(), if bit.is_positive() { weight } else { -weight }));
        }
    }
    merged.sort_unstable();
    merged.dedup_by(|later, earlier| {
        let is_same = later.0 == earlier.0;
        earlier.1 += if is_same { later.1 } else { 0 };
        is_same
    });
    merged.retain(|term| term.1 != 0);
    (merged, constant)
}

impl Circuit {
    pub fn new(inputs: u32) -> Self {
        let (inputs, (nodes, made, groups)) = (inputs as usize, Default::default());
        Self { inputs, nodes, made, groups, group_of: vec![None; inputs + 1], size: 0 }
    }

    /// Declares that other constraints keep at most one of these inputs true, or exactly one.
    pub fn exclude(&mut self, inputs: &[Bit], is_full: bool) {
        inputs
            .iter()
            .for_each(|input| self.group_of[input.index()] = Some(self.groups.len() as u32));
        self.groups.push(Exclusive { size: inputs.len(), is_full });
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn input_count(&self) -> usize {
        self.inputs
    }

    /// The node behind a bit or its negation, unless it is an input or a constant.
    pub(super) fn node(&self, bit: Bit) -> Option<&Rc<Node>> {
        self.nodes.get(bit.index().checked_sub(self.inputs + 1)?)
    }

    /// The group, if the bit says that one of some exclusive inputs is true.
    pub(super) fn group(&self, bit: Bit) -> Option<u32> {
        self.group_of.get(bit.index()).copied().flatten().filter(|_| bit.is_positive())
    }

    /// Whether one of so many inputs of the bit's group must be true.
    pub(super) fn fill_group(&self, bit: Bit, inputs: usize) -> bool {
        let group = self.group(bit).map(|group| &self.groups[group as usize]);
        group.is_some_and(|group| group.is_full && group.size == inputs)
    }

    /// Inputs whose sum is the bit, if it is their OR and they are exclusive. Otherwise the bit.
    pub(super) fn summands<'a>(&'a self, bit: &'a Bit) -> &'a [Bit] {
        match self.node(*bit).map(Rc::as_ref) {
            Some(Node::Or(inputs)) if self.group(*bit).is_some() => inputs,
            _ => std::slice::from_ref(bit),
        }
    }

    pub(super) fn add(&mut self, node: Node, group: Option<u32>) -> Bit {
        if let Some(&bit) = self.made.get(&node) {
            return bit;
        }
        let (node, bit) = (Rc::new(node), Bit(self.group_of.len() as i32));
        self.nodes.push(node.clone());
        self.group_of.push(group);
        self.made.insert(node, bit);
        bit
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
        let negated = || inputs.iter().take_while(|input| !input.is_positive());
        match inputs[..] {
            [] => Bit::FALSE,
            [only] => only,
            [first, ..] if group.is_some() && self.fill_group(first, inputs.len()) => Bit::TRUE,
            [a, b] if self.are_apart(!a, !b) => Bit::TRUE,
            _ if negated().any(|&input| inputs.binary_search(&!input).is_ok()) => Bit::TRUE,
            _ => self.add(Node::Or(inputs), group),
        }
    }

    fn are_apart(&self, a: Bit, b: Bit) -> bool {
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
            _ => self.all([a, b]),
        }
    }

    /// "The true bits weigh at least so much." The weights may have any sign, and their sizes must
    /// add up to far less than `i64::MAX`.
    pub fn at_least(&mut self, terms: impl IntoIterator<Item = (Bit, i64)>, least: i64) -> Bit {
        let (mut terms, constant) = merged(terms);
        let mut least = least - constant;
        self.size += terms.len() as u64;
        // A sum that is held down is the negation of one that is held up.
        let is_kept = 2 * terms.iter().filter(|term| term.1 < 0).count() <= terms.len();
        if !is_kept {
            terms.iter_mut().for_each(|term| term.1 = -term.1);
            least = 1 - least;
        }
        for term in terms.iter_mut().filter(|term| term.1 < 0) {
            least -= term.1;
            *term = (!term.0, -term.1);
        }
        self.threshold(terms, least).signed(is_kept)
    }

    /// [`Self::at_least`], for positive weights on different variables.
    pub(super) fn threshold(&mut self, mut terms: Terms, least: i64) -> Bit {
        let (total, unit) =
            terms.iter().fold((0, 0), |(total, unit), term| (total + term.1, term.1.gcd(&unit)));
        let lightest = terms.iter().map(|term| term.1).min().unwrap_or(0);
        let bits = terms.iter().map(|term| term.0);
        match least {
            ..=0 => Bit::TRUE,
            _ if least > total => Bit::FALSE,
            _ if least <= lightest => self.or(bits),
            _ if least > total - lightest => self.all(bits),
            _ => {
                terms.iter_mut().for_each(|term| term.1 /= unit);
                terms.sort_unstable();
                self.add(Node::AtLeast(terms, Integer::div_ceil(&least, &unit)), None)
            }
        }
    }

    /// "The true bits weigh `remainder` more than a multiple of `modulus`", which is positive.
    pub fn leaves(
        &mut self,
        terms: impl IntoIterator<Item = (Bit, i64)>,
        modulus: i64,
        remainder: i64,
    ) -> Bit {
        let (mut terms, constant) = merged(terms);
        self.size += terms.len() as u64 * modulus as u64;
        terms.iter_mut().for_each(|term| term.1 = term.1.rem_euclid(modulus));
        terms.retain(|term| term.1 != 0);
        match (remainder - constant).rem_euclid(modulus) {
            remainder if terms.is_empty() => (remainder == 0).into(),
            0 if modulus == 2 => !self.add(Node::Remainder { terms, modulus, remainder: 1 }, None),
            remainder => self.add(Node::Remainder { terms, modulus, remainder }, None),
        }
    }
}
