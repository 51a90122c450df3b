//! Leaps of an integer goal. A search that asks only for the next value may creep through them all.
//!
//! So its first decision is that the goal is better by a stride, which doubles with each solution
//! and shrinks at each restart. That is a decision like any other, so nothing is lost if it fails.

use super::propagation::Hook;
use super::state::{Literal, View};
use super::{Goal, Learner};

impl Learner {
    /// The decision to make at the root, if there is a stride.
    pub(super) fn leap(&mut self) -> Option<Literal> {
        let (Goal::Integer(goal), 1.., 0) = (self.goal, self.stride, self.state.level()) else {
            return None;
        };
        let (least, most) = (self.state.least(goal), self.state.most(goal));
        let target = least.checked_add_unsigned(self.stride.min(most.abs_diff(least) / 2))?;
        let literal = (target > least).then(|| self.step(goal, target))?;
        (self.state.value(literal) == 0).then_some(literal)
    }

    /// "The view is at least `least`", which the root must leave open.
    fn step(&mut self, view: View, least: i64) -> Literal {
        let (below, above) = match self.state.steps_around(view, least) {
            Ok(step) => return step,
            Err(neighbours) => neighbours,
        };
        let literal = self.new_literal();
        for (view, least, literal) in [(view, least, literal), (-view, 1 - least, !literal)] {
            self.hooks[literal.index()].push(Hook::Step(view, least));
            self.state.insert_step(view, least, literal);
        }
        self.add_clause(vec![!literal, below]);
        self.add_clause(vec![!above, literal]);
        literal
    }
}
