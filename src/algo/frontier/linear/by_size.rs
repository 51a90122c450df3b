//! The solutions of each size, in one sweep: its values are polynomials.

use num_bigint::BigUint;

use super::fields::{self, MAX_WORDS, Step};
use crate::algo::frontier::{Semiring, Specification, Sweep, Transition, order};
use crate::algo::program::Program;
use crate::kernel::constraint::Var;
use crate::kernel::error::Result;
use crate::run::Run;

/// For each total of the true variables' sizes, up to `most`, the number of solutions; or `None` if
/// a layer would have more than `max_states`.
pub fn count_by_size(
    program: &Program,
    size: &dyn Fn(Var) -> usize,
    most: usize,
    max_states: usize,
    run: &Run,
) -> Result<Option<Vec<BigUint>>> {
    let (order, constraints): (Vec<_>, _) =
        (program.variables().collect(), &program.system.constraints);
    let mut steps: Vec<_> = order.iter().map(|&variable| Step::new(variable, 0)).collect();
    let (places, multipliers) = (order::places(&order), vec![0; constraints.len()]);
    if steps.is_empty()
        || fields::add_constraints(&mut steps, constraints, &places, &multipliers).is_none()
    {
        return Ok(None);
    }
    let sizes = order.iter().map(|&variable| size(variable) as i64).collect();
    let mut sweep = Sweep::new(Sized { steps, sizes }, Polynomials { most }, false);
    if !sweep.advance(u64::MAX, max_states, run)? {
        return Ok(None);
    }
    sweep.finish(run).map(Some)
}

struct Sized {
    steps: Vec<Step>,
    sizes: Vec<i64>,
}

impl Specification for Sized {
    type State = [u64; MAX_WORDS];
    type Choice = ();

    /// It runs to its end, with no budget of work.
    const WORK_PER_STATE: u64 = 1;

    fn steps(&self) -> usize {
        self.steps.len()
    }

    fn start(&self) -> (Self::State, i64) {
        ([0; MAX_WORDS], 0)
    }

    fn transitions(
        &self,
        step: usize,
        state: &Self::State,
        mut visit: impl FnMut(Transition<Self::State, ()>),
    ) {
        for (value, score) in [(false, 0), (true, self.sizes[step])] {
            if let Some((to, _)) = self.steps[step].apply(state, value) {
                visit(Transition { to: Some(to), choice: (), score, multiplicity: 1 });
            }
        }
    }

    /// No size is negative, so the least that can follow is nothing.
    fn most_after(&self, _step: usize) -> Option<i64> {
        Some(0)
    }
}

/// The ways to each score, from 0 up to `most`.
struct Polynomials {
    most: usize,
}

impl Semiring for Polynomials {
    type Value = Vec<BigUint>;

    fn zero(&self) -> Self::Value {
        Vec::new()
    }

    fn one(&self) -> Self::Value {
        vec![1u8.into()]
    }

    fn add(&self, sum: &mut Self::Value, value: &Self::Value, score: i64, _ways: u64) -> bool {
        let length = (value.len() + score as usize).min(self.most + 1);
        sum.resize(sum.len().max(length), BigUint::ZERO);
        sum.iter_mut().skip(score as usize).zip(value).for_each(|(sum, ways)| *sum += ways);
        false
    }

    /// Solutions that are already too large are dropped, and with them most states.
    fn is_wanted(&self, value: &Self::Value, gain: i64) -> bool {
        let least = value.iter().take_while(|&ways| *ways == BigUint::ZERO).count();
        least + gain as usize <= self.most
    }

    fn heap_bytes(value: &Self::Value) -> u64 {
        value.iter().map(|ways| 40 + ways.bits() / 8).sum()
    }
}
