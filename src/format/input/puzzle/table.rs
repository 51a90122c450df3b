//! TOML values that know their line, and tables that know which keys they may have.

use std::collections::BTreeMap;
use std::str::FromStr;

use toml::Spanned;
use toml::de::DeValue;

use crate::format::input::keywords::{normal, singular, suggestion};
use crate::format::input::text::plain;
use crate::kernel::board::{Cell, quoted};
use crate::kernel::error::{Error, Result};

/// A parsed file.
pub struct Source<'a> {
    text: &'a str,
    root: Spanned<DeValue<'a>>,
}

fn error_at(text: &str, offset: usize, message: &str) -> Error {
    let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    Error::Input(format!("line {line}: {message}"))
}

impl<'a> Source<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let root = toml::de::DeTable::parse(text).map_err(|error| {
            let offset = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
            let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
            let line = text[start..].lines().next().unwrap_or_default().trim();
            let fix = match line {
                _ if !line.is_ascii() => "retype any unusual dash or space",
                _ if line.starts_with('[') => "head each army with [[army]] and each rule with [[rule]]",
                _ => "write each key once, as key = value, with quotes around all but whole numbers, true and false",
            };
            error_at(text, offset, &format!("{} is not TOML ({}): {fix}", quoted(line), error.message().trim()))
        })?;
        Ok(Self { text, root: Spanned::new(root.span(), DeValue::Table(root.into_inner())) })
    }

    pub fn root(&self) -> Value<'_> {
        Value { text: self.text, key: "the file", inner: &self.root }
    }
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    text: &'a str,
    key: &'a str,
    inner: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn error(self, message: &str) -> Error {
        error_at(self.text, self.inner.span().start, message)
    }

    pub fn require(self, holds: bool, message: impl FnOnce() -> String) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(&message())) }
    }

    /// Gives an error this value's line.
    pub fn locate<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.error(&error.to_string()))
    }

    pub fn expected(self, what: &str) -> Error {
        let typed = quoted(self.text.get(self.inner.span()).unwrap_or_default().trim_matches('"'));
        self.error(&format!("{} must be {what}, not {typed}", self.key))
    }

    /// A string, or a number or truth value as it was written.
    pub fn text(self) -> Result<String> {
        match self.inner.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(number) if number.radix() == 10 => Ok(number.as_str().into()),
            DeValue::Float(number) => Ok(number.as_str().into()),
            DeValue::Boolean(truth) => Ok(truth.to_string()),
            _ => Err(self.expected("text in quotes, or a number")),
        }
    }

    pub fn parsed<T: FromStr<Err = Error>>(self) -> Result<T> {
        self.locate(plain(&self.text()?).parse())
    }

    pub fn number(self) -> Result<u64> {
        let number = self.text().ok().and_then(|text| text.trim().parse().ok());
        number.ok_or_else(|| self.expected("a whole number from 0"))
    }

    pub fn flag(self) -> Result<bool> {
        self.word(&[("true", true), ("false", false)])
    }

    pub fn word<T: Copy>(self, meanings: &[(&str, T)]) -> Result<T> {
        let typed = normal(&self.text()?);
        meanings
            .iter()
            .find(|meaning| singular(meaning.0) == singular(&typed))
            .map(|meaning| meaning.1)
            .ok_or_else(|| {
                let words: Vec<_> = meanings.iter().map(|meaning| meaning.0).collect();
                self.error(&format!(
                    "{} cannot be {}: {}",
                    self.key,
                    quoted(&typed),
                    suggestion(&typed, &words)
                ))
            })
    }

    /// Whether it is a list that starts with a number, which is how a cell's row and column look.
    pub fn is_pair(self) -> bool {
        self.inner
            .get_ref()
            .as_array()
            .and_then(|list| list.first())
            .is_some_and(|first| first.get_ref().is_integer())
    }

    pub fn cell(self) -> Result<Cell> {
        match self.items()[..] {
            _ if !self.is_pair() => self.parsed(),
            [row, col] => self.locate(format!("{},{}", row.number()?, col.number()?).parse()),
            _ => Err(self.expected("cells, like \"a1 c2\" or [[0, 0], [1, 2]]")),
        }
    }

    /// The members of a list. Anything else is a list of one.
    pub fn items(self) -> Vec<Self> {
        match self.inner.get_ref() {
            DeValue::Array(list) => list.iter().map(|inner| Self { inner, ..self }).collect(),
            _ => vec![self],
        }
    }

    /// A key's value, before the table's other keys have been looked at.
    pub fn find(self, key: &'a str) -> Option<Self> {
        let entry = self
            .inner
            .get_ref()
            .as_table()?
            .iter()
            .find(|entry| normal(entry.0.get_ref()) == key)?;
        Some(Self { key, inner: entry.1, ..self })
    }

    /// A table with no key but these. `place` names it in errors.
    pub fn table(self, place: &'a str, keys: &[&'a str]) -> Result<Table<'a>> {
        let entries = self
            .inner
            .get_ref()
            .as_table()
            .ok_or_else(|| self.expected(&format!("a table, headed {place}")))?;
        let mut entries: Vec<_> = entries.iter().collect();
        entries.sort_by_key(|entry| entry.0.span().start);
        let mut values = BTreeMap::new();
        for (typed, inner) in entries {
            let (word, fail) = (normal(typed.get_ref()), |message: String| {
                error_at(self.text, typed.span().start, &message)
            });
            // Only a heading has a plural: `pieces` in an army is more likely its count.
            let is_meant = |key: &str| {
                key == word
                    || (inner.get_ref().is_array()
                        && ["army", "rule"].contains(&key)
                        && key == singular(&word))
            };
            let Some(&key) = keys.iter().find(|key| is_meant(key)) else {
                let fix = if super::KEYS.contains(&word.as_str()) {
                    "move it to the top of the file, above the first heading".into()
                } else {
                    suggestion(&word, keys)
                };
                return Err(fail(format!("{place} has no key {}: {fix}", quoted(typed.get_ref()))));
            };
            if values.insert(key, Self { key, inner, ..self }).is_some() {
                return Err(fail(format!("{key} is given twice: keep one")));
            }
        }
        Ok(Table { whole: self, place, values })
    }
}

pub struct Table<'a> {
    pub whole: Value<'a>,
    place: &'a str,
    values: BTreeMap<&'a str, Value<'a>>,
}

impl<'a> Table<'a> {
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.values.get(key).copied()
    }

    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(Value<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn need(&self, key: &str, example: &str) -> Result<Value<'a>> {
        self.get(key).ok_or_else(|| {
            self.whole.error(&format!("{} lacks the key {key}: add it, like {example}", self.place))
        })
    }

    /// Refuses keys that make no sense beside the others.
    pub fn refuse(&self, keys: &[&str], why: &str) -> Result<()> {
        let present = keys.iter().find_map(|&key| self.get(key));
        present.map_or(Ok(()), |value| Err(value.error(&format!("{} {why}: remove it", value.key))))
    }
}
