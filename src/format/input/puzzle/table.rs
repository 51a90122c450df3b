//! TOML values that know their line, and tables that know which keys they may have.

use std::collections::BTreeMap;
use std::str::FromStr;

use toml::Spanned;
use toml::de::DeValue;

use super::parameters::Parameters;
use crate::format::input::keywords::{normal, singular, suggestion};
use crate::format::input::text::plain;
use crate::kernel::board::{Cell, quoted};
use crate::kernel::error::{Error, Result};
use crate::kernel::expression::{self, Place};

/// Other spellings of keys.
const SPELLINGS: [(&str, &str); 11] = [
    ("maximize", "maximise"),
    ("minimize", "minimise"),
    ("optimize", "optimise"),
    ("requires", "require"),
    ("constraints", "require"),
    ("let", "define"),
    ("definitions", "define"),
    ("params", "parameters"),
    ("parameter", "parameters"),
    ("direction", "directions"),
    ("tables", "data"),
];

fn key_of(typed: &str) -> String {
    let word = normal(typed);
    SPELLINGS.iter().find(|pair| pair.0 == word).map_or(word, |pair| pair.1.into())
}

/// A parsed file.
pub struct Source<'a> {
    text: &'a str,
    root: Spanned<DeValue<'a>>,
}

fn error_at(text: &str, offset: usize, message: &str) -> Error {
    let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    Error::input(message).on_line(line)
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

    pub fn root<'b>(&'b self, parameters: &'b Parameters) -> Value<'b> {
        Value { text: self.text, key: "the file", inner: &self.root, parameters }
    }
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    text: &'a str,
    key: &'a str,
    inner: &'a Spanned<DeValue<'a>>,
    pub parameters: &'a Parameters,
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

    /// The text, with each `{expression}` of the parameters worked out.
    pub fn filled(self) -> Result<String> {
        self.locate(self.parameters.fill(&self.text()?))
    }

    /// A part of this value that is numbers between separators, which may use the parameters.
    pub fn numbers_in(self, text: &str, separator: &str) -> Result<String> {
        self.locate(self.parameters.fill_numbers(text, separator))
    }

    pub fn is_text(self) -> bool {
        self.inner.get_ref().is_str()
    }

    pub fn is_list(self) -> bool {
        self.inner.get_ref().is_array()
    }

    /// Each character as it was typed, from the value's start, with its line and column.
    fn typed(self) -> impl Iterator<Item = (char, Place)> {
        let before = &self.text[..self.inner.span().start];
        let column = before.chars().rev().take_while(|&c| c != '\n').count();
        let start = (1 + before.matches('\n').count() as u32, 1 + column as u32);
        self.text[self.inner.span()].chars().scan(start, |next, c| {
            let after = if c == '\n' { (next.0 + 1, 1) } else { (next.0, next.1 + 1) };
            Some((c, std::mem::replace(next, after)))
        })
    }

    /// The text as an expression, after a prefix that the file does not have.
    pub fn source(self, prefix: &str) -> Result<expression::Source> {
        let (text, mut typed) = (self.text()?, self.typed().peekable());
        let mut place = typed.peek().map_or((1, 1), |first| first.1);
        let mut places = vec![place; prefix.len()];
        let spelled = &self.text[self.inner.span()];
        let quotes = if spelled.starts_with("\"\"\"") || spelled.starts_with("'''") {
            3
        } else {
            usize::from(self.is_text())
        };
        let mut typed = typed.skip(quotes);
        for c in text.chars() {
            // An escape is the one thing that is not typed as itself.
            let is_escape = |typed: char| typed == '\\' && spelled.starts_with('"');
            if let Some((found, at)) = typed.find(|typed| typed.0 == c || is_escape(typed.0)) {
                place = at;
                typed.by_ref().take(usize::from(is_escape(found))).for_each(drop);
            }
            places.extend(std::iter::repeat_n(place, c.len_utf8()));
        }
        places.push((place.0, place.1 + 1));
        Ok(expression::Source::located(&(prefix.to_string() + &text), places))
    }

    /// An expression that was made from this value, and whose errors point at its start.
    pub fn source_of(self, text: &str) -> expression::Source {
        expression::Source::located(text, self.typed().take(1).map(|first| first.1).collect())
    }

    /// The keys and values of a table whose keys are the user's own, in the file's order.
    pub fn entries(self) -> Result<Vec<(&'a str, Self)>> {
        let table = self.inner.get_ref().as_table();
        let table =
            table.ok_or_else(|| self.expected(&format!("a table, headed [{}]", self.key)))?;
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|entry| entry.0.span().start);
        let entry = |(key, inner): (&'a Spanned<std::borrow::Cow<'a, str>>, _)| {
            let (key, value) = (&**key.get_ref(), Self { key: key.get_ref(), inner, ..self });
            value.require(!super::STATING_KEYS.contains(&key_of(key).as_str()), || {
                format!("{key} is under the heading [{}]: move it to the top of the file, above the first heading", self.key)
            })?;
            Ok((key, value))
        };
        entries.into_iter().map(entry).collect()
    }

    pub fn parsed<T: FromStr<Err = Error>>(self) -> Result<T> {
        self.locate(plain(&self.filled()?).parse())
    }

    pub fn number(self) -> Result<u64> {
        let text = self.text().ok().map(|text| self.numbers_in(&text, "..")).transpose()?;
        let number = text.and_then(|text| text.trim().parse().ok());
        number.ok_or_else(|| self.expected("a whole number from 0"))
    }

    pub fn flag(self) -> Result<bool> {
        self.word(&[("true", true), ("false", false)])
    }

    pub fn word<T: Copy>(self, meanings: &[(&str, T)]) -> Result<T> {
        let typed = normal(&self.filled()?);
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

    /// The strings in it, at any depth.
    pub fn strings(self) -> Vec<&'a str> {
        let within = |inner| Self { inner, ..self }.strings();
        match self.inner.get_ref() {
            DeValue::String(text) => vec![text],
            DeValue::Array(list) => list.iter().flat_map(within).collect(),
            DeValue::Table(table) => table.values().flat_map(within).collect(),
            _ => Vec::new(),
        }
    }

    /// A key's value, before the table's other keys have been looked at.
    pub fn find(self, key: &'a str) -> Option<Self> {
        let entry = self
            .inner
            .get_ref()
            .as_table()?
            .iter()
            .find(|entry| key_of(entry.0.get_ref()) == key)?;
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
            let (word, fail) = (key_of(typed.get_ref()), |message: String| {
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
