//! Values that may be undefined: a quotient by zero, `min` of nothing, an item that is not there.
//!
//! The nearest truth around such a value is false, as in MiniZinc's relational semantics. Compiling
//! a value leaves its conditions on a stack, and the truth that takes them off is ANDed with them.
//! Those that are left at the end are the goal's, and every solution must meet them.

use super::{Compiler, Value};
use crate::kernel::expression::{Expr, Language, Outcome, fault};
use crate::kernel::model::Bit;

impl Compiler<'_> {
    /// The value in hand is defined only where the condition holds. If no solution can avoid its
    /// being undefined, that is a mistake.
    pub(super) fn defined_if(&mut self, condition: Bit, mistake: &str) -> Outcome<()> {
        if condition == Bit::FALSE && self.guards == 0 {
            fault!("{mistake}");
        }
        if condition != Bit::TRUE {
            self.note_new_meaning("a zero divisor, and min or max of nothing, gave 0")?;
            self.conditions.push(condition);
        }
        Ok(())
    }

    /// Refuses a stored question of the first language, which meant something else here.
    pub fn note_new_meaning(&self, old_meaning: &str) -> Outcome<()> {
        if self.program.language == Language::first() {
            fault!("{old_meaning}");
        }
        Ok(())
    }

    /// Compiles something whose value matters only where the guard holds.
    pub(super) fn under<T>(
        &mut self,
        guard: Bit,
        compile: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let (before, is_guarded) = (self.conditions.len(), usize::from(guard != Bit::TRUE));
        self.guards += is_guarded;
        let value = compile(self);
        self.guards -= is_guarded;
        for condition in &mut self.conditions[before..] {
            *condition = self.model.or([!guard, *condition]);
        }
        value
    }

    /// The truth, and the conditions that have come since there were `before`.
    pub(super) fn where_defined(&mut self, holds: Bit, before: usize) -> Bit {
        if self.conditions.len() == before {
            return holds;
        }
        self.model.all(self.conditions.drain(before..).chain([holds]))
    }

    /// An expression that stands where a truth is wanted.
    pub(super) fn condition(&mut self, expr: &Expr) -> Outcome<Bit> {
        let before = self.conditions.len();
        let holds = self.read(expr, |this, value: &Value| this.truth(value))?;
        Ok(self.where_defined(holds, before))
    }
}
