//! The names of a model's inputs and nodes. The inputs are numbered from 1, and the nodes follow.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::kernel::constraint::{Lit, Var};

/// A constant, an input or a node that is a truth, perhaps negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(i32);

/// An input or a node, as a number. A truth is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Term(u32);

impl Bit {
    pub const TRUE: Self = Self(i32::MAX);
    pub const FALSE: Self = Self(-i32::MAX);

    /// The input in this place, counted from 0.
    pub fn input(place: u32) -> Self {
        Self(place as i32 + 1)
    }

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

    /// Its input or node, whatever its sign.
    pub fn term(self) -> Term {
        Term(self.0.unsigned_abs())
    }

    /// The literal of the same number, as a [row](super::Row) has it.
    pub fn literal(self) -> Lit {
        Lit::from_dimacs(self.0)
    }
}

impl Term {
    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its place in a table whose place 0 is unused.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// "It is 1", for a truth.
    pub fn bit(self) -> Bit {
        Bit(self.0 as i32)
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

impl From<Var> for Bit {
    fn from(variable: Var) -> Self {
        variable.positive().into()
    }
}

impl From<Bit> for Term {
    fn from(bit: Bit) -> Self {
        bit.term()
    }
}
