//! The texts of a puzzle's expressions, as questions store them, and errors that point into them.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Site;
use crate::kernel::board::quoted;
use crate::kernel::error::{Error, Location, Stop};

/// A line and a column of a file, both from 1.
pub type Place = (u32, u32);

/// One expression or definition, as it was written.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Source {
    pub text: Arc<str>,
    /// Where each byte of the text stands in its file, if that is at hand.
    places: Arc<[Place]>,
}

impl Source {
    /// `places` has one entry for each byte and one for the end. The last stands for any that lack.
    pub fn located(text: &str, places: Vec<Place>) -> Self {
        Self { text: text.into(), places: places.into() }
    }

    /// Its statements. A new one starts on a line outside any brackets, unless that line is
    /// indented further than the statement's first. Comments at the margin and empty lines are left
    /// out.
    pub fn statements(&self) -> Vec<Self> {
        let (mut parts, mut start) = (Vec::<std::ops::Range<usize>>::new(), 0);
        let (mut open, mut margin) = (0, 0);
        for line in self.text.split_inclusive('\n') {
            let (indent, end) =
                (line.len() - line.trim_start().len(), start + line.trim_end().len());
            match parts.last_mut() {
                _ if line.trim().is_empty() || line.trim_start().starts_with('#') => {}
                Some(part) if open > 0 || indent > margin => part.end = end,
                _ => {
                    parts.push(start + indent..end);
                    (open, margin) = (0, indent);
                }
            }
            open += super::parse::bracket_depths(line).last().map_or(0, |last| last.1);
            start += line.len();
        }
        let part = |part: std::ops::Range<usize>| {
            let places = self.places.get(part.start..=part.end).unwrap_or(&self.places);
            Self::located(&self.text[part], places.to_vec())
        };
        parts.into_iter().map(part).collect()
    }

    /// An error about the text from this byte on.
    pub fn error(&self, offset: usize, message: &str) -> Error {
        match self.places.get(offset).or(self.places.last()) {
            Some(&(line, column)) => {
                Error::input(format!("line {line}, column {column}: {message}"))
                    .at(Location::Line(line as usize))
            }
            None => {
                let column = 1 + self.text.char_indices().take_while(|c| c.0 < offset).count();
                Error::input(format!("in {}, at character {column}: {message}", quoted(&self.text)))
            }
        }
    }
}

/// The names and numbers in a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self::located(&text, Vec::new())
    }
}

impl From<Source> for String {
    fn from(source: Source) -> Self {
        source.text.to_string()
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Source {}

/// On one line.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.text.lines().map(str::trim).collect();
        f.write_str(lines.join(" ").trim().replace(char::is_control, " ").as_str())
    }
}

/// All that a question says in the language. Its parameters and data are definitions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expressions {
    #[serde(default = "Language::first", skip_serializing_if = "Language::is_first")]
    pub language: Language,
    /// Each is like `x in 1..9`, `x[i] in 1..9 for i in 1..3` or `x subset of edges`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknowns: Vec<Source>,
    /// Each is `name = value` or `name(a, b) = value`. They may come in any order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub define: Vec<Source>,
    /// Each is a truth, or a list of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub require: Vec<Source>,
    /// The number to make large or small.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stages: Option<Stages>,
    /// What to print beside a solution: text with expressions in braces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<Source>,
}

/// The version of the language that a stored question is written in. A few words meant something
/// else in the first, so a question of that one is refused where it leans on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Language(pub u32);

impl Language {
    pub const LATEST: Self = Self(2);

    pub fn first() -> Self {
        Self(1)
    }

    fn is_first(&self) -> bool {
        *self == Self::first()
    }
}

impl Default for Language {
    fn default() -> Self {
        Self::LATEST
    }
}

/// Asks for a value of one part of the puzzle that exactly so many solutions share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stages {
    pub choose: Source,
    pub ways: u64,
}

impl Expressions {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The text of each.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let lists = self.unknowns.iter().chain(&self.define).chain(&self.require);
        let choose = self.stages.iter().map(|stages| &stages.choose);
        lists.chain(&self.goal).chain(&self.report).chain(choose).map(|source| &*source.text)
    }

    /// Whether they bear on which solutions there are, or on their worth.
    pub fn state_anything(&self) -> bool {
        !(self.require.is_empty() && self.unknowns.is_empty())
            || self.goal.is_some()
            || self.stages.is_some()
    }
}

/// Each definition and rule, after a semicolon.
impl fmt::Display for Expressions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.unknowns.iter().try_for_each(|source| write!(f, "; with {source}"))?;
        self.define.iter().try_for_each(|source| write!(f, "; where {source}"))?;
        self.require.iter().try_for_each(|source| write!(f, "; {source}"))?;
        self.goal.iter().try_for_each(|goal| write!(f, "; a solution is worth {goal}"))?;
        self.stages.iter().try_for_each(|Stages { choose, ways }| {
            write!(f, "; exactly {ways} solutions share {choose}")
        })
    }
}

/// What went wrong in an interpreter. The innermost node that the user wrote gives it its site.
#[derive(Debug)]
pub struct Fault {
    pub message: String,
    pub site: Option<Site>,
    /// The limit of the run, if that is the cause.
    pub stop: Option<Stop>,
    /// Whether a value is undefined. That makes the nearest truth around it false.
    pub is_undefined: bool,
    /// Whether it is no mistake, but something that can be worked out only on a known solution.
    pub needs_solution: bool,
}

pub type Outcome<T> = Result<T, Box<Fault>>;

impl Fault {
    pub fn new(message: impl Into<String>) -> Box<Self> {
        let (site, stop, is_undefined, needs_solution) = Default::default();
        Box::new(Self { message: message.into(), site, stop, is_undefined, needs_solution })
    }

    pub fn undefined(message: impl Into<String>) -> Box<Self> {
        Box::new(Self { is_undefined: true, ..*Self::new(message) })
    }

    pub fn needing_solution(message: &str) -> Box<Self> {
        Box::new(Self { needs_solution: true, ..*Self::new(message) })
    }

    pub fn at(mut self: Box<Self>, site: Site) -> Box<Self> {
        self.site = self.site.or(site.source.map(|_| site));
        self
    }
}

impl From<Error> for Box<Fault> {
    fn from(error: Error) -> Self {
        let stop = if let Error::Stopped(stop) = error { Some(stop) } else { None };
        Box::new(Fault { stop, ..*Fault::new(error.to_string()) })
    }
}

/// Returns early with a [`Fault`].
macro_rules! fault {
    ($($message:tt)+) => {
        return Err($crate::kernel::expression::Fault::new(format!($($message)+)))
    };
}

pub(crate) use fault;
