//! Clause learning on the typed model itself (lazy clause generation).
//!
//! Clauses and 0/1 sums propagate as in a SAT solver. Integers, tables, automata and connectivity
//! have [`propagators`], which explain each inference only if a conflict needs it. So nothing is
//! encoded beforehand, and an easy question costs little more than reading it.
//!
//! Every variable here is a function of the model's inputs, and every constraint is checked once
//! all are assigned. So the full assignments without a conflict are the model's solutions, one to
//! one. References: Ohrimenko, Stuckey and Codish, "Propagation via lazy clause generation", 2009;
//! for listing, Gebser, Kaufmann, Neumann and Schaub, "Conflict-driven answer set enumeration", 2007.

mod analysis;
mod clauses;
mod implied;
mod integers;
mod leap;
mod load;
mod order;
mod propagation;
mod propagators;
mod state;
#[cfg(test)]
mod tests;

use clauses::{Clauses, Weighted};
use order::Order;
use propagation::Hook;
use propagators::Propagator;
use state::{Conflict, Literal, Reason, State, View};

use crate::kernel::constraint::Lit;
use crate::kernel::error::Result;
use crate::kernel::model::Model;
use crate::run::Run;

/// The conflicts between restarts are this many times the terms of Luby's sequence.
const RESTART_UNIT: u64 = 100;
/// The work between two looks at the run's limits.
const WORK_PER_POLL: u64 = 1 << 20;

/// How a time slice ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// [`Learner::solution`] has one.
    Solution,
    /// No solution is left.
    Exhausted,
    Paused,
}

/// How "the goal is at least so much" is said.
#[derive(Clone, Copy, Default)]
enum Goal {
    #[default]
    None,
    /// A 0/1 sum that now demands `floor`.
    Weighted {
        row: u32,
        floor: i64,
    },
    Integer(View),
}

#[derive(Default)]
pub struct Learner {
    state: State,
    clauses: Clauses,
    weighted: Vec<Weighted>,
    at_most_ones: Vec<Box<[Literal]>>,
    propagators: Vec<Box<dyn Propagator>>,
    /// What each literal sets off when it becomes true, beside its clauses.
    hooks: Vec<Vec<Hook>>,
    /// The place on the trail of the first literal that has not been propagated.
    head: usize,
    order: Order,
    scratch: analysis::Scratch,
    inputs: u32,
    goal: Goal,
    /// How far the goal is to [leap](leap).
    stride: u64,
    /// The levels up to this hold a listing's place, and are left only when they are exhausted.
    floor: usize,
    is_exhausted: bool,
    conflicts: u64,
    restarts: u64,
    next_restart: u64,
    next_poll: u64,
    /// The work of the propagators that are run only now and then.
    costly_work: u64,
}

/// 1, 1, 2, 1, 1, 2, 4, and so on, from place 1.
fn luby(place: u64) -> u64 {
    match (place + 1).is_power_of_two() {
        true => place.div_ceil(2),
        false => luby(place + 1 - (1 << place.ilog2())),
    }
}

impl Learner {
    pub fn new(model: &Model, run: &Run) -> Result<Self> {
        load::load(model.clone(), run)
    }

    /// About the nanoseconds spent so far, by a repeatable count.
    pub fn work(&self) -> u64 {
        self.state.work
    }

    /// The true inputs of the solution that was just found, counted from 0.
    pub fn solution(&self) -> Vec<u32> {
        (0..self.inputs).filter(|&input| self.state.is_true(Literal::of_input(input))).collect()
    }

    /// Searches for about `work` more.
    pub fn search(&mut self, work: u64, run: &Run) -> Result<Progress> {
        let end = self.work().saturating_add(work);
        while !self.is_exhausted {
            if self.work() >= self.next_poll {
                self.next_poll = self.work() + WORK_PER_POLL;
                run.check()?;
            }
            let pause = end.min(self.next_poll);
            match self.search_until(pause) {
                Progress::Paused if pause < end => {}
                progress => return Ok(progress),
            }
        }
        Ok(Progress::Exhausted)
    }

    fn search_until(&mut self, end: u64) -> Progress {
        while !self.is_exhausted {
            match self.propagate(end) {
                Err(conflict) => self.resolve(conflict),
                Ok(false) => return Progress::Paused,
                Ok(true) if self.state.is_complete() => return Progress::Solution,
                Ok(true) if self.conflicts >= self.next_restart => self.restart(),
                Ok(true) => {
                    let decision = self.leap().unwrap_or_else(|| self.order.next(&mut self.state));
                    self.state.decide(decision);
                }
            }
        }
        Progress::Exhausted
    }

    fn restart(&mut self) {
        self.restarts += 1;
        self.next_restart = self.conflicts + RESTART_UNIT * luby(self.restarts);
        if self.conflicts > 0 {
            self.stride /= 4;
            self.backtrack(self.floor);
            self.clauses.reduce_if_due(self.conflicts, &mut self.state);
            self.order.return_to_best(self.restarts);
        }
    }

    /// Moves on from the solution that was just found, which will not come again.
    pub fn pass_solution(&mut self) {
        self.leave(self.state.level());
    }

    /// Nothing new is left under the decision of this level, so the other value is taken.
    fn leave(&mut self, level: usize) {
        let Some(above) = level.checked_sub(1) else {
            self.is_exhausted = true;
            return;
        };
        let decision = self.state.decision(level);
        self.backtrack(above);
        self.floor = above;
        self.state.assign(!decision, Reason::None);
    }

    /// From now on, the model's goal must reach `floor`. It is not for use in a listing.
    pub fn demand(&mut self, floor: i64) {
        if self.state.is_complete() {
            self.order.keep_best(&self.state);
            self.stride = self.stride.saturating_mul(2).max(1);
        }
        self.backtrack(0);
        let is_possible = match &mut self.goal {
            Goal::None => floor <= 0,
            Goal::Weighted { row, floor: demanded } => {
                let (row, more) = (*row, floor.saturating_sub(*demanded).max(0));
                *demanded = floor.max(*demanded);
                self.weighted[row as usize].tighten(more);
                self.check_weighted(row).is_ok()
            }
            Goal::Integer(goal) => self.state.raise(*goal, floor, Default::default()).is_ok(),
        };
        self.is_exhausted |= !is_possible;
    }

    /// A variable for [`Self::restrict`] that is no input. In a count or a list, the inputs must fix it.
    pub fn add_variable(&mut self) -> Lit {
        Lit::from_dimacs(self.new_literal().variable() as i32)
    }

    /// Adds a clause. Its variables are the inputs, numbered from 1, and those added.
    pub fn restrict(&mut self, clause: &[Lit]) {
        self.backtrack(0);
        let literal = |lit: &Lit| Literal::new(lit.var().index(), lit.is_positive());
        self.add_clause(clause.iter().map(literal).collect());
    }

    /// [`Self::restrict`], and each literal is tried first, so that many of them may come to hold.
    pub fn seek_any(&mut self, clause: &[Lit]) {
        self.restrict(clause);
        for lit in clause {
            self.order.prefer(Literal::new(lit.var().index(), lit.is_positive()));
        }
    }

    fn new_literal(&mut self) -> Literal {
        self.hooks.extend([Vec::new(), Vec::new()]);
        self.clauses.add_variable();
        self.order.add_variable();
        self.state.add_variable()
    }

    fn resolve(&mut self, conflict: Conflict) {
        self.conflicts += 1;
        self.state.clear_queues();
        match self.conflict_level(conflict) {
            level if level <= self.floor => self.leave(level),
            level => self.learn(level),
        }
    }
}
