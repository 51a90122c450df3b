//! What expressions come to in an answer. The checker's evaluator works them out.

use super::expr::{Expr, Form, array_name};
use super::writer::Writer;
use crate::api::answer::Answer;
use crate::kernel::check::place::{Witness, report};
use crate::kernel::error::{Result, ensure};
use crate::kernel::evaluate::NamedValues;
use crate::kernel::question::place::Puzzle;

impl Expr {
    /// Its value in an answer to its builder's question, where a truth is 1 or 0. It is `None` if
    /// the answer has no solution, or the expression no value.
    pub fn value(&self, answer: &Answer) -> Option<i64> {
        if let Form::Variable { array, index, .. } = self.0.form {
            let value = answer.placement.values.as_ref()?.get(&array_name(array))?.get(index)?;
            return value.as_i64().or(value.as_bool().map(i64::from));
        }
        Self::values(std::slice::from_ref(self), answer, None).ok()?.pop()?
    }

    /// [`Self::value`] for many at once. With the [`id`](crate::Builder::id) of the answer's
    /// `builder`, it refuses the variables of any other.
    pub fn values(all: &[Self], answer: &Answer, builder: Option<u64>) -> Result<Vec<Option<i64>>> {
        let values = answer.placement.values.as_ref();
        ensure!(values.is_some() || answer.cells.is_some(), Input, "this answer holds no solution");
        let mut writer = Writer::new(builder, all.iter());
        let fields = all.iter().map(|expr| Ok(format!("{{0 + {}}} ", writer.line(expr)?)));
        let fields = fields.collect::<Result<String>>()?;

        let mut puzzle: Puzzle = answer.question.puzzle()?.into_owned();
        let expressions = &mut puzzle.expressions;
        expressions.define = writer.definitions.into_iter().map(Into::into).collect();
        // The checker passes over the expressions of a puzzle that has no rule.
        expressions.require = vec![String::from("true").into()];
        (expressions.goal, expressions.report) = (None, Some(fields.into()));
        let none = NamedValues::new();
        let witness = Witness { pieces: &answer.placed(&puzzle), values: values.unwrap_or(&none) };
        let text = report(&puzzle, witness)?.unwrap_or_default();
        Ok(text.split_whitespace().map(|number| number.parse().ok()).collect())
    }

    /// Where an answer's `values` hold it, if it is a variable of the builder with this
    /// [`id`](crate::Builder::id): the array's name, and the index.
    pub fn locate(&self, builder: u64) -> Option<(String, usize)> {
        match self.0.form {
            Form::Variable { builder: own, array, index, .. } if own == builder => {
                Some((array_name(array), index))
            }
            _ => None,
        }
    }
}
