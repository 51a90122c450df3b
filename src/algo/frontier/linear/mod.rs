//! The solutions of linear constraints over 0/1 variables, decided one variable at a time.
//!
//! All that the decided variables mean for the others is the partial sum of each constraint that
//! has some of both. So that is the state. It suits systems in which few constraints are open at
//! once, however many there are in all.

mod fields;

use std::sync::Arc;

use super::{Best, Maximum, Specification, Sweep, Transition};
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::error::Result;
use crate::run::Run;
use fields::{MAX_WORDS, Step};

/// Roughly the nanoseconds that one state takes in one step.
pub const WORK_PER_STATE: u64 = 50;

/// What each variable does to the state.
pub struct Plan {
    steps: Arc<[Step]>,
    words: usize,
}

impl Plan {
    /// `order` must hold each variable of the constraints once, and not be empty. A solution scores
    /// the weights of its true variables. `None` if too many constraints are open at once.
    pub fn new(
        constraints: &[Constraint],
        order: &[Var],
        weight: impl Fn(Var) -> i64,
    ) -> Option<Self> {
        let mut steps: Vec<_> = order.iter().map(|&x| Step::new(x, weight(x))).collect();
        let mut most_after = 0;
        for step in steps.iter_mut().rev() {
            step.most_after = most_after;
            most_after += step.weight.max(0);
        }
        let words = fields::add_constraints(&mut steps, constraints, &super::order::places(order))?;
        Some(Self { steps: steps.into(), words })
    }

    pub fn steps(&self) -> usize {
        self.steps.len()
    }

    /// A sweep at its first step. Only one that `traces` can give a solution.
    pub fn start(&self, traces: bool) -> Box<dyn LinearSweep> {
        match self.words {
            1 => self.start_with::<1>(traces),
            2 => self.start_with::<2>(traces),
            3 => self.start_with::<3>(traces),
            _ => self.start_with::<MAX_WORDS>(traces),
        }
    }

    fn start_with<const WORDS: usize>(&self, traces: bool) -> Box<dyn LinearSweep> {
        Box::new(Sweep::new(Packed::<WORDS>(self.steps.clone()), Maximum::default(), traces))
    }
}

/// A [`Sweep`] of a plan, whatever the size of its states.
pub trait LinearSweep: Send {
    /// From now on, seeks only solutions that score at least so much.
    fn raise_floor(&mut self, floor: Option<i64>);

    fn advance(&mut self, work: u64, max_states: usize, run: &Run) -> Result<bool>;

    /// The states of the current layer, and the steps left.
    fn extent(&self) -> (usize, usize);

    /// As [`Sweep::best`], with the true variables of a solution.
    fn best(&self) -> Option<(Best, Vec<Var>)>;
}

impl<const WORDS: usize> LinearSweep for Sweep<Packed<WORDS>, Maximum> {
    fn raise_floor(&mut self, floor: Option<i64>) {
        self.semiring.floor = self.semiring.floor.max(floor);
    }

    fn advance(&mut self, work: u64, max_states: usize, run: &Run) -> Result<bool> {
        Sweep::advance(self, work, max_states, run)
    }

    fn extent(&self) -> (usize, usize) {
        (self.width(), self.steps_left())
    }

    fn best(&self) -> Option<(Best, Vec<Var>)> {
        let (best, values) = Sweep::best(self)?;
        let chosen = self.specification.0.iter().zip(values).filter(|&(_, value)| value);
        Some((best, chosen.map(|(step, _)| step.variable).collect()))
    }
}

/// A plan whose partial sums fit in so many words.
struct Packed<const WORDS: usize>(Arc<[Step]>);

impl<const WORDS: usize> Specification for Packed<WORDS> {
    type State = [u64; WORDS];
    type Choice = bool;

    const WORK_PER_STATE: u64 = WORK_PER_STATE;

    fn steps(&self) -> usize {
        self.0.len()
    }

    fn start(&self) -> (Self::State, i64) {
        ([0; WORDS], 0)
    }

    fn transitions(
        &self,
        step: usize,
        state: &Self::State,
        mut visit: impl FnMut(Transition<Self::State, bool>),
    ) {
        let step = &self.0[step];
        for choice in [false, true] {
            if let to @ Some(_) = step.apply(*state, choice) {
                let score = step.weight * i64::from(choice);
                visit(Transition { to, choice, score, multiplicity: 1 });
            }
        }
    }

    fn most_after(&self, step: usize) -> Option<i64> {
        Some(self.0[step].most_after)
    }
}
