//! The rows under construction, and the ORs that name what the rules speak of.

use super::{Layout, Role};
use crate::kernel::board::Cell;
use crate::kernel::constraint::{Constraint, Lit};
use crate::kernel::model::{Bit, Model, Row};
use crate::kernel::question::place::{Occupants, Puzzle};

/// A literal, or a value that the puzzle settles in advance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    False,
    True,
    Literal(Lit),
}

impl Signal {
    pub fn literal(self) -> Option<Lit> {
        if let Self::Literal(literal) = self { Some(literal) } else { None }
    }
}

impl std::ops::Not for Signal {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::False => Self::True,
            Self::True => Self::False,
            Self::Literal(literal) => Self::Literal(!literal),
        }
    }
}

pub struct Builder<'a> {
    pub puzzle: &'a Puzzle,
    pub layout: Layout,
    pub model: Model,
}

impl<'a> Builder<'a> {
    pub fn push(&mut self, role: Role, constraint: Constraint) {
        self.model.rows.push(Row::Linear(role, constraint));
    }

    pub fn or(&mut self, signals: impl IntoIterator<Item = Signal>) -> Signal {
        let mut inputs = Vec::new();
        for signal in signals {
            if signal == Signal::True {
                return Signal::True;
            }
            inputs.extend(signal.literal());
        }
        inputs.sort_unstable();
        inputs.dedup();
        match inputs[..] {
            [] => Signal::False,
            [only] => Signal::Literal(only),
            _ => Signal::Literal(self.gate(inputs)),
        }
    }

    pub fn and(&mut self, first: Signal, second: Signal) -> Signal {
        !self.or([!first, !second])
    }

    fn gate(&mut self, inputs: Vec<Lit>) -> Lit {
        let (gate, is_new) =
            self.model.unsimplified_or(inputs.into_iter().map(Bit::from).collect());
        self.model.rows.extend(is_new.then_some(Row::Gate(gate)));
        gate.literal()
    }

    /// "The cell has one of these occupants." It is empty if no army has a piece there.
    pub fn holds(&mut self, cell: Cell, occupants: &Occupants) -> Signal {
        let armies = self.puzzle.armies.iter().enumerate();
        let pieces: Vec<_> = armies
            .filter(|(index, _)| occupants.armies.contains(index) != occupants.empty)
            .map(|(index, army)| match (army.may_stand_on(cell), army.fixed.contains(&cell)) {
                (false, _) => Signal::False,
                (_, true) => Signal::True,
                _ => Signal::Literal(self.layout.piece_on(index, cell)),
            })
            .collect();
        let any = self.or(pieces);
        if occupants.empty { !any } else { any }
    }

    pub fn is_empty(&mut self, cell: Cell) -> Signal {
        self.holds(cell, &Occupants { empty: true, ..Occupants::pieces([]) })
    }
}
