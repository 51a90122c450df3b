//! Frontier sweeps, also known as the transfer-matrix method.
//!
//! A [`Specification`] decides a solution step by step, through states that hold all that the past
//! means for the future. Partial solutions in one state have the same completions, so a [`Sweep`]
//! keeps one value for them all, and a [`Semiring`] says what that value is. The split follows
//! Iwashita and Minato's TdZdd.

pub mod linear;
pub mod model;
mod numbering;
pub mod order;
mod semiring;
mod sweep;
#[cfg(test)]
mod tests;
mod ways;

use std::hash::Hash;

pub use semiring::{Best, Maximum, Semiring};
pub use sweep::Sweep;
pub use ways::Ways;

/// A set of solutions, as the paths through layers of states.
pub trait Specification {
    type State: Clone + Eq + Hash;
    /// What a traceback reports of one step.
    type Choice: Copy;

    /// Roughly the nanoseconds that one state takes in one step.
    const WORK_PER_STATE: u64;

    fn steps(&self) -> usize;

    /// The state and the score before the first step.
    fn start(&self) -> (Self::State, i64);

    /// Visits each way to take a step from a state.
    fn transitions(
        &self,
        step: usize,
        state: &Self::State,
        visit: impl FnMut(Transition<Self::State, Self::Choice>),
    );

    /// Whether a state that is left after the last step is a solution.
    fn accepts(&self, _state: &Self::State) -> bool {
        true
    }

    /// A bound on what the steps after this one can add to the score, if one is known.
    fn most_after(&self, _step: usize) -> Option<i64> {
        None
    }

    /// What a state holds outside itself.
    fn heap_bytes(_state: &Self::State) -> u64 {
        0
    }
}

pub struct Transition<S, C> {
    /// `None` if the solution is complete, with steps to spare.
    pub to: Option<S>,
    pub choice: C,
    pub score: i64,
    /// The number of different ways that it stands for.
    pub multiplicity: u64,
}
