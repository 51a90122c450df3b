//! The loop of a sweep, which can pause between any two states.
//!
//! Invariant: each solution that is still wanted is in `complete`, or extends a partial solution of
//! `next` or of a state of `layer` from `cursor` on, and is in only one of these.

use super::numbering::Numbering;
use super::{Best, Maximum, Semiring, Specification, Transition};
use crate::kernel::error::Result;
use crate::run::Run;

/// The states between two looks at the clock.
const STATES_PER_CHECK: usize = 1 << 10;
/// A narrower layer is not worth a look at the limits, until that many states have gone by.
const FEW_STATES: usize = 64;

/// A state's place in the layer before, and the choice that led from there. Packed, since these
/// are most of the memory of a sweep that traces.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Origin<C: Copy> {
    place: u32,
    choice: C,
}

pub struct Sweep<S: Specification, R: Semiring> {
    pub specification: S,
    pub semiring: R,
    /// The states before `step`, in the order in which they were first reached.
    layer: Vec<(S::State, R::Value)>,
    step: usize,
    cursor: usize,
    next: Numbering<S::State, R::Value>,
    complete: R::Value,
    /// Where a best solution ends: a step, a place in its layer, and the last choice if it has one.
    end: Option<(usize, u32, Option<S::Choice>)>,
    /// For each step, the origins of the states after it; `None` if no traceback is wanted.
    origins: Option<Vec<Vec<Origin<S::Choice>>>>,
    visited: u64,
    /// `visited` at the last look at the limits.
    checked: u64,
}

impl<S: Specification, R: Semiring> Sweep<S, R> {
    pub fn new(specification: S, semiring: R, traces: bool) -> Self {
        let ((state, score), mut value) = (specification.start(), semiring.zero());
        semiring.add(&mut value, &semiring.one(), score, 1);
        Self {
            layer: vec![(state, value)],
            step: 0,
            cursor: 0,
            next: Numbering::default(),
            complete: semiring.zero(),
            end: None,
            origins: traces.then(|| (0..specification.steps()).map(|_| Vec::new()).collect()),
            visited: 0,
            checked: 0,
            specification,
            semiring,
        }
    }

    /// The states of the current layer.
    pub fn width(&self) -> usize {
        self.layer.len()
    }

    pub fn steps_left(&self) -> usize {
        self.specification.steps() - self.step
    }

    /// The work so far, in about nanoseconds.
    pub fn work(&self) -> u64 {
        self.visited * S::WORK_PER_STATE
    }

    /// Goes on for about so much work, or until a layer has more than `max_states`. Says whether
    /// the sweep is over.
    pub fn advance(&mut self, work: u64, max_states: usize, run: &Run) -> Result<bool> {
        let end = self.work().saturating_add(work);
        while self.steps_left() > 0 {
            if self.work() >= end || self.width() > max_states {
                return Ok(false);
            }
            if self.visited + self.width() as u64 >= self.checked + FEW_STATES as u64 {
                self.checked = self.visited;
                run.check()?;
                if self.cursor == 0 {
                    run.require_memory(self.bytes())?;
                }
            }
            self.expand(self.width().min(self.cursor + STATES_PER_CHECK));
            if self.cursor == self.width() {
                std::mem::swap(&mut self.layer, &mut self.next.entries);
                self.next.clear();
                (self.step, self.cursor) = (self.step + 1, 0);
            }
        }
        for (place, (state, value)) in (0..).zip(self.layer.drain(..)) {
            if self.specification.accepts(&state)
                && self.semiring.add(&mut self.complete, &value, 0, 1)
            {
                self.end = Some((self.step, place, None));
            }
        }
        Ok(true)
    }

    /// The sum over all solutions.
    pub fn finish(mut self, run: &Run) -> Result<R::Value> {
        self.advance(u64::MAX, usize::MAX, run)?;
        Ok(self.complete)
    }

    /// Takes the states from the cursor up to `until` through the current step.
    fn expand(&mut self, until: usize) {
        let Self { specification, semiring, next, complete, end, .. } = self;
        let (step, most_after) = (self.step, specification.most_after(self.step));
        let mut origins = self.origins.as_mut().map(|origins| &mut origins[step]);
        for (place, (state, value)) in (self.cursor as u32..).zip(&self.layer[self.cursor..until]) {
            specification.transitions(step, state, |transition| {
                let Transition { to, choice, score, multiplicity } = transition;
                if most_after.is_some_and(|most| !semiring.is_wanted(value, score + most)) {
                    return;
                }
                let Some(to) = to else {
                    if semiring.add(complete, value, score, multiplicity) {
                        *end = Some((step, place, Some(choice)));
                    }
                    return;
                };
                let target = next.number(to, || semiring.zero());
                if semiring.add(&mut next.entries[target].1, value, score, multiplicity)
                    && let Some(origins) = &mut origins
                {
                    origins.resize(next.entries.len(), Origin { place, choice });
                    origins[target] = Origin { place, choice };
                }
            });
        }
        self.visited += (until - self.cursor) as u64;
        self.cursor = until;
    }

    /// Roughly what this layer, a next one of twice its size and the traceback hold.
    fn bytes(&self) -> u64 {
        let heap = |(state, value): &_| S::heap_bytes(state) + R::heap_bytes(value);
        let per_state = (8 + size_of::<(S::State, R::Value)>()) as u64
            + self.layer.get(self.width() / 2).map_or(0, heap);
        let traced = if self.origins.is_some() { self.visited } else { 0 };
        // A growing vector is half as large again as its contents, on average.
        3 * self.width() as u64 * per_state + traced * 3 / 2 * size_of::<Origin<S::Choice>>() as u64
    }
}

impl<S: Specification> Sweep<S, Maximum> {
    /// Once the sweep is over: the best solutions, if any reach the floor. With a traceback, also
    /// the choices of one of them, step by step.
    pub fn best(&self) -> Option<(Best, Vec<S::Choice>)> {
        let (step, mut place, last) = self.end?;
        let mut choices = Vec::new();
        if let Some(origins) = &self.origins {
            choices.extend(last);
            for origins in origins[..step].iter().rev() {
                let origin = origins[place as usize];
                choices.push(origin.choice);
                place = origin.place;
            }
            choices.reverse();
        }
        Some((self.semiring.best(&self.complete)?, choices))
    }
}
