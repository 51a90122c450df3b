//! Expressions as text, within the language's limits on depth.
//!
//! Chains of one associative operator are written flat. A part that is shared, or would lie too
//! deep in brackets, gets a name in `define`. So sharing never makes the text exponential.

use std::fmt::Write;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::cell_text;
use super::expr::{Expr, Form, Node, Spelling, array_name};
use crate::kernel::error::{Result, bail, ensure};
use crate::kernel::expression::MAX_DEPTH;

/// Forms inside each other on one line. Each opens at most 3 of the 24 brackets allowed.
const MAX_NESTING: usize = 6;

pub struct Writer {
    builder: Option<u64>,
    shared: FxHashSet<*const Node>,
    /// The place of each named part in `definitions`.
    names: FxHashMap<*const Node, usize>,
    pub definitions: Vec<String>,
    depth: usize,
}

fn address(expr: &Expr) -> *const Node {
    Arc::as_ptr(&expr.0)
}

/// The operands of a whole chain. A link that comes twice is opened only the first time.
fn flattened<'a>(chain: &'a Expr, spelling: &Spelling) -> Vec<&'a Expr> {
    let (mut operands, mut waiting, mut opened) = (Vec::new(), vec![chain], FxHashSet::default());
    while let Some(expr) = waiting.pop() {
        let is_link = matches!(&expr.0.form, Form::Chain(own) if own == spelling);
        // `min` and `max` of nothing have no value, which flattening would hide.
        if is_link && !expr.0.parts.is_empty() && opened.insert(address(expr)) {
            waiting.extend(expr.0.parts.iter().rev());
        } else {
            operands.push(expr);
        }
    }
    operands
}

impl Writer {
    /// For these expressions, whose variables must all be of the `builder`, if one is named.
    pub fn new<'a>(builder: Option<u64>, roots: impl Iterator<Item = &'a Expr>) -> Self {
        let (mut seen, mut shared) = (FxHashSet::default(), FxHashSet::default());
        let mut waiting = Vec::from_iter(roots);
        while let Some(expr) = waiting.pop() {
            if Arc::strong_count(&expr.0) == 1 || seen.insert(address(expr)) {
                waiting.extend(expr.0.parts.iter().filter(|part| !part.0.parts.is_empty()));
            } else {
                shared.insert(address(expr));
            }
        }
        Self { builder, shared, names: FxHashMap::default(), definitions: Vec::new(), depth: 0 }
    }

    /// The expression on one line.
    pub fn line(&mut self, expr: &Expr) -> Result<String> {
        let mut text = String::new();
        self.whole(expr, 0, &mut text).map(|()| text)
    }

    fn part(&mut self, expr: &Expr, nesting: usize, text: &mut String) -> Result<()> {
        let needs_name = nesting >= MAX_NESTING || self.shared.contains(&address(expr));
        if expr.0.parts.is_empty() || !needs_name {
            return self.whole(expr, nesting, text);
        }
        if !self.names.contains_key(&address(expr)) {
            let body = self.line(expr)?;
            self.names.insert(address(expr), self.definitions.len());
            self.definitions.push(format!("part{} = {body}", self.definitions.len()));
        }
        _ = write!(text, "part{}", self.names[&address(expr)]);
        Ok(())
    }

    fn whole(&mut self, expr: &Expr, nesting: usize, text: &mut String) -> Result<()> {
        let Node { form, parts, is_truth } = &*expr.0;
        match form {
            Form::Constant(value) if *is_truth => _ = write!(text, "{}", *value == 1),
            Form::Constant(value) => _ = write!(text, "{value}"),
            Form::Variable { builder, .. } | Form::Word { builder, .. }
                if self.builder.is_some_and(|own| own != *builder) =>
            {
                bail!(Input, "a variable belongs to another model")
            }
            Form::Variable { array, cell: Some(cell), .. } => {
                _ = write!(text, "{}[{}]", array_name(*array), cell_text(*cell));
            }
            Form::Variable { array, index, .. } => {
                _ = write!(text, "{}[{index}]", array_name(*array));
            }
            Form::Data(data) | Form::Word { text: data, .. } => text.push_str(data),
            Form::Mistake(message) => bail!(Input, "{message}"),
            Form::Chain(spelling) if !parts.is_empty() => {
                let [open, between, close] = *spelling;
                self.join([open, close], &[between], flattened(expr, spelling), nesting, text)?;
            }
            Form::Around([open, between, close]) | Form::Chain([open, between, close]) => {
                self.join([open, close], &[between], parts, nesting, text)?;
            }
            Form::Choice => self.join(["(", ")"], &[" if ", " else "], parts, nesting, text)?,
        }
        Ok(())
    }

    fn join<'a>(
        &mut self,
        [open, close]: [&str; 2],
        separators: &[&str],
        parts: impl IntoIterator<Item = &'a Expr>,
        nesting: usize,
        text: &mut String,
    ) -> Result<()> {
        ensure!(
            self.depth < MAX_DEPTH,
            Input,
            "an expression is more than {MAX_DEPTH} levels deep: give an inner part a variable, and require that they are equal"
        );
        self.depth += 1;
        text.push_str(open);
        for (part, separator) in parts.into_iter().zip([""].iter().chain(separators.iter().cycle()))
        {
            text.push_str(separator);
            self.part(part, nesting + 1, text)?;
        }
        text.push_str(close);
        self.depth -= 1;
        Ok(())
    }
}
