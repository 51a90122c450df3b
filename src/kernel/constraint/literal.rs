//! Boolean variables and their literals, numbered as in DIMACS.
//!
//! Neither type knows how many variables there are. Whatever reads one from a file must hold its
//! number against that count, which also refuses 0 and `i32::MIN`; no method here panics on them.

use std::fmt;
use std::ops::Not;

use serde::{Deserialize, Serialize};

/// A variable, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Var(u32);

impl Var {
    pub const FIRST: Self = Self(1);

    pub fn new(number: u32) -> Self {
        Self(number)
    }

    /// The first `count` variables, in order.
    pub fn all(count: u32) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (1..=count).map(Self)
    }

    pub fn number(self) -> u32 {
        self.0
    }

    /// Its place in a table whose place 0 is unused.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The variable so many after this one.
    pub fn offset(self, by: u32) -> Self {
        Self(self.0 + by)
    }

    pub fn positive(self) -> Lit {
        Lit(self.0 as i32)
    }

    pub fn negative(self) -> Lit {
        !self.positive()
    }

    /// The literal that is true when the variable has this value.
    pub fn lit(self, value: bool) -> Lit {
        if value { self.positive() } else { self.negative() }
    }
}

/// A variable or its negation. Literals sort as their DIMACS numbers do. That order numbers gates
/// and clauses, so it is part of proof format 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Lit(i32);

impl Lit {
    pub fn from_dimacs(number: i32) -> Self {
        Self(number)
    }

    pub fn to_dimacs(self) -> i32 {
        self.0
    }

    pub fn var(self) -> Var {
        Var(self.0.unsigned_abs())
    }

    pub fn is_positive(self) -> bool {
        self.0 > 0
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl From<Var> for Lit {
    fn from(variable: Var) -> Self {
        variable.positive()
    }
}

impl fmt::Display for Var {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Lit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
