//! What to decide next: the variable that recent conflicts had most, with the value that it last had.

use super::state::{Literal, State};

/// Each conflict counts this many times as much as the one before.
const GROWTH: f64 = 1.0 / 0.95;
const MOST_ACTIVITY: f64 = 1e100;
const OUTSIDE: u32 = u32::MAX;

/// A heap of the variables that may have no value. Of two that are level, the earlier comes first.
#[derive(Default)]
pub struct Order {
    heap: Vec<u32>,
    places: Vec<u32>,
    activities: Vec<f64>,
    /// The conflicts' present weight, less 1.
    extra: f64,
    phases: Vec<bool>,
    /// The values in the best solution so far. Better ones are often near it.
    best: Vec<bool>,
}

impl Order {
    pub fn add_variable(&mut self) {
        self.places.push(self.heap.len() as u32);
        self.heap.push(self.activities.len() as u32);
        self.activities.push(0.0);
        self.phases.push(false);
    }

    /// Has the literal tried before its negation.
    pub fn prefer(&mut self, literal: Literal) {
        self.phases[literal.variable()] = literal.is_positive();
    }

    /// Puts a variable before those of less `priority`, which is from 0 to 1, until conflicts come.
    pub fn promote(&mut self, variable: usize, priority: f64) {
        self.activities[variable] = self.activities[variable].max(priority * 1e-3);
        self.rise(self.places[variable] as usize);
    }

    pub fn keep_best(&mut self, state: &State) {
        self.best =
            (0..self.phases.len()).map(|at| state.is_true(Literal::new(at, true))).collect();
    }

    /// At every other restart.
    pub fn return_to_best(&mut self, restarts: u64) {
        if restarts.is_multiple_of(2) {
            self.phases[..self.best.len()].copy_from_slice(&self.best);
        }
    }

    #[inline]
    fn precedes(&self, a: u32, b: u32) -> bool {
        let (ours, theirs) = (self.activities[a as usize], self.activities[b as usize]);
        ours > theirs || (ours == theirs && a < b)
    }

    #[inline]
    fn put(&mut self, variable: u32, place: usize) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }

    fn rise(&mut self, mut place: usize) {
        let variable = self.heap[place];
        while place > 0 && self.precedes(variable, self.heap[(place - 1) / 2]) {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(variable, place);
    }

    fn pop(&mut self) -> usize {
        let (first, mut place) = (self.heap.swap_remove(0) as usize, 0);
        self.places[first] = OUTSIDE;
        let Some(&variable) = self.heap.first() else { return first };
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let is_right =
                self.heap.get(2 * place + 2).is_some_and(|&right| self.precedes(right, left));
            let child = 2 * place + 1 + usize::from(is_right);
            if !self.precedes(self.heap[child], variable) {
                break;
            }
            self.put(self.heap[child], place);
            place = child;
        }
        self.put(variable, place);
        first
    }

    pub fn bump(&mut self, variable: usize) {
        self.activities[variable] += 1.0 + self.extra;
        if self.places[variable] != OUTSIDE {
            self.rise(self.places[variable] as usize);
        }
    }

    pub fn decay(&mut self) {
        self.extra = (1.0 + self.extra) * GROWTH - 1.0;
        if self.extra > MOST_ACTIVITY {
            self.activities.iter_mut().for_each(|activity| *activity /= self.extra);
            self.extra = 0.0;
        }
    }

    /// For a literal that is about to lose its value.
    #[inline]
    pub fn release(&mut self, literal: Literal) {
        self.prefer(literal);
        if self.places[literal.variable()] == OUTSIDE {
            self.heap.push(literal.variable() as u32);
            self.rise(self.heap.len() - 1);
        }
    }

    /// Some variable must have no value.
    pub fn next(&mut self, state: &mut State) -> Literal {
        loop {
            let variable = self.pop();
            let literal = Literal::new(variable, self.phases[variable]);
            state.work += 60;
            if state.value(literal) == 0 {
                return literal;
            }
        }
    }
}
