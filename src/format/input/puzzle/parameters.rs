//! The `[parameters]` table, `--set`, and the use of parameters in the keys that hold no
//! expression.

use super::data;
use super::expressions::name_of;
use super::table::Value;
use crate::format::input::keywords::suggestion;
use crate::kernel::board::{Board, quoted};
use crate::kernel::error::{Error, Result, bail};
use crate::kernel::expression::{Source, words};

#[derive(Default)]
pub struct Parameters {
    names: Vec<String>,
    pub definitions: Vec<Source>,
    board: Option<Board>,
}

impl Parameters {
    /// `settings` are names with the values that replace the file's.
    pub fn read(table: Option<Value>, settings: &[(String, String)]) -> Result<Self> {
        let mut parameters = Self::default();
        for (name, value) in table.map(Value::entries).transpose()?.unwrap_or_default() {
            let (name, own) = (name_of(name, value)?, value.text()?);
            let text = settings
                .iter()
                .rfind(|setting| setting.0 == name)
                .map_or(&own, |setting| &setting.1)
                .trim();
            let is_truth = |text: &str| text.parse::<bool>().is_ok();
            let is_number =
                |text| data::entry(text).is_ok_and(|entry| !entry.starts_with(['"', '\'']));
            let literal = match data::entry(text) {
                _ if is_truth(&own) && is_truth(text) => text.to_string(),
                _ if is_truth(&own) => {
                    bail!(Input, "{name} must be true or false, not {}", quoted(text))
                }
                _ if !value.is_text() && !is_number(text) => {
                    bail!(Input, "{name} must be a number, not {}", quoted(text))
                }
                Ok(entry) => entry.into_owned(),
                Err(error) => bail!(Input, "{name}: {error}"),
            };
            parameters.names.push(name.into());
            parameters.definitions.push(value.source_of(&format!("{name} = {literal}")));
        }
        let names: Vec<_> = parameters.names.iter().map(String::as_str).collect();
        match settings.iter().find(|setting| !names.contains(&setting.0.as_str())) {
            Some((name, _)) if names.is_empty() => {
                bail!(Input, "the puzzle has no [parameters], so {} cannot be set", quoted(name))
            }
            Some((name, _)) => bail!(
                Input,
                "the puzzle has no parameter {}: {}",
                quoted(name),
                suggestion(name, &names)
            ),
            None => Ok(parameters),
        }
    }

    /// Any definitions, to be used as parameters are once the board is known.
    pub fn defined(definitions: Vec<Source>, board: &Board) -> Self {
        let names = definitions.iter().filter_map(|source| words(&source.text).next());
        Self { names: names.map(String::from).collect(), definitions, board: Some(board.clone()) }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    pub fn are_in(&self, text: &str) -> bool {
        words(text).any(|word| self.has(word))
    }

    fn evaluate(&self, expression: &str) -> Result<String> {
        data::filled_in(
            self.definitions.clone(),
            format!("{{{expression}}}").into(),
            self.board.as_ref(),
        )
    }

    /// The text with each `{expression}` of the parameters worked out. Other braces stay.
    pub fn fill(&self, text: &str) -> Result<String> {
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('{')
            && let Some((inside, after)) = after.split_once('}')
        {
            filled += before;
            filled +=
                &if self.are_in(inside) { self.evaluate(inside)? } else { format!("{{{inside}}}") };
            rest = after;
        }
        Ok(filled + rest)
    }

    /// Numbers between separators, where an expression of the parameters needs no braces: `n`,
    /// `1..n*n` or `m x n`.
    pub fn fill_numbers(&self, text: &str, separator: &str) -> Result<String> {
        let text = self.fill(text)?;
        let part = |part: &str| {
            if self.are_in(part) { self.evaluate(part) } else { Ok::<_, Error>(part.to_string()) }
        };
        let parts = text.split(separator).map(part).collect::<Result<Vec<_>>>();
        parts
            .map(|parts| parts.join(separator))
            .or_else(|error| self.evaluate(&text).map_err(|_| error))
    }
}
