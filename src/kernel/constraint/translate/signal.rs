//! Clauses in which some literals are constants.

use crate::kernel::constraint::{ClauseSink, Lit};

/// A literal, or a value known in advance.
#[derive(Clone, Copy, PartialEq)]
pub enum Signal {
    Known(bool),
    Literal(Lit),
}

impl Signal {
    pub fn not(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Literal(literal) => Self::Literal(!literal),
        }
    }
}

/// Adds the clause, unless a known value satisfies it.
pub fn add_signals(sink: &mut (impl ClauseSink + ?Sized), signals: &[Signal]) {
    if !signals.contains(&Signal::Known(true)) {
        let literal = |signal: &Signal| {
            if let Signal::Literal(literal) = *signal { Some(literal) } else { None }
        };
        sink.add_clause(&signals.iter().filter_map(literal).collect::<Vec<_>>());
    }
}
