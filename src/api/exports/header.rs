//! The comments that make an export describe itself, in any of the formats.
//!
//! They hold the question, so the file alone is enough to decode a model. They also hold a checksum
//! of the question and the constraints: a solver's verdict says nothing about the question if
//! either was changed.

use std::io::{self, Write};

use num_rational::BigRational;
use num_traits::{One, Zero};
use serde::Deserialize;

use crate::kernel::board::quoted;
use crate::kernel::constraint::{Assignment, ClauseSink, Formula, Var};
use crate::kernel::error::{Error, Result, bail};
use crate::kernel::limits::MAX_LITERALS;
use crate::kernel::question::{Question, unknown_key};
use crate::sat::encode::renumbered;
use crate::sat::encode::{Export, ExportFormat};

/// Format 1 has a checksum of the clauses alone, and in format 2 WCNF has a `p` line.
const EXPORT_FORMAT: u32 = 3;
/// The first line of DIMACS, which asks model counters to project.
pub const COUNTERS_LINE: &str = "c t pmc";
pub const FORMAT_LINE: &str = "boardsat export format ";
const QUESTION_LINE: &str = "question ";
const NUMBERS_LINE: &str = "numbers ";
const OBJECTIVE_LINE: &str = "objective ";
const CHECKSUM_LINE: &str = "checksum ";
pub const KEEPS_COUNT: &str =
    "The shown variables define all others, so the plain model count is meaningful too.";
pub const LOSES_COUNT: &str = "Count with the projection: the plain model count is not meaningful.";

/// About the length at which a long line of the header is continued on the next.
const LINE_LENGTH: usize = 200;

/// What the checksum covers beside the header.
#[derive(Clone, Copy)]
pub enum Body<'a> {
    /// The first so many clauses.
    Clauses(&'a Formula, usize),
    /// The words of a text that has no comments.
    Text(&'a str),
}

/// The CRC-32 of some text and the body. A literal or a closing 0 is four bytes, the lowest first.
fn checksum(text: &str, body: Body) -> String {
    let mut hasher = crc32fast::Hasher::new();
    let mut bytes = text.as_bytes().to_vec();
    let mut add = |more: &mut dyn Iterator<Item = u8>| {
        bytes.extend(more);
        if bytes.len() >= 1 << 16 {
            hasher.update(&bytes);
            bytes.clear();
        }
    };
    match body {
        Body::Clauses(formula, count) => formula.clauses().take(count).for_each(|clause| {
            add(&mut clause.iter().map(|x| x.to_dimacs()).chain([0]).flat_map(i32::to_le_bytes));
        }),
        Body::Text(text) => {
            text.split_ascii_whitespace().for_each(|word| add(&mut word.bytes().chain([b' '])));
        }
    }
    hasher.update(&bytes);
    format!("{:08x}", hasher.finalize())
}

/// The part of the header that the checksum covers. A free variable would double a count.
fn covered(question: &str, numbers: &str, body: Body) -> String {
    let variables = if let Body::Clauses(formula, _) = body { formula.variable_count() } else { 0 };
    format!("{question}\n{numbers}\n{variables}\n")
}

/// The text in pieces, each cut after a comma that no space follows.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let mut cuts = text.match_indices(',').map(|(at, _)| at + 1);
        let fits = |&at: &usize| at >= LINE_LENGTH && !text[at..].starts_with(char::is_whitespace);
        let (piece, rest) = text.split_at(cuts.find(fits).unwrap_or(text.len()));
        pieces.push(piece);
        text = rest;
    }
    pieces
}

/// Ascending numbers as ranges, like `1-3,7-7`.
fn ranges(numbers: &[Var]) -> String {
    let runs = numbers.chunk_by(|a, b| a.offset(1) == *b);
    runs.map(|run| format!("{}-{}", run[0], run[run.len() - 1])).collect::<Vec<_>>().join(",")
}

pub fn write(
    out: &mut dyn Write,
    question: &Question,
    export: &Export,
    body: Body,
    more_notes: &[String],
) -> io::Result<()> {
    let mark = export.format.comment_mark();
    let mut line = |key: &str, text: &str| {
        writeln!(out, "{mark} {key}{}", text.replace(char::is_control, " "))
    };
    line(FORMAT_LINE, &EXPORT_FORMAT.to_string())?;
    // JSON leaves some control characters as they are, and a comment may hold none.
    let escaped = |c: char| if c.is_control() { format!("\\u{:04x}", c as u32) } else { c.into() };
    let json: String = serde_json::to_string(question)?.chars().map(escaped).collect();
    // Readers of LP have buffers of a fixed size.
    let parts = if export.format == ExportFormat::Lp { pieces(&json) } else { vec![&json[..]] };
    parts.into_iter().try_for_each(|part| line(QUESTION_LINE, part))?;
    let numbers = ranges(&export.numbers);
    pieces(&numbers).into_iter().try_for_each(|part| line(NUMBERS_LINE, part))?;
    line(CHECKSUM_LINE, &checksum(&covered(&json, &numbers, body), body))?;
    if export.objective.is_some() {
        line(OBJECTIVE_LINE, &export.objective_meaning)?;
    }
    export.notes.iter().chain(more_notes).try_for_each(|note| line("note ", note))?;
    let mut variables = export.projection.iter();
    variables
        .try_for_each(|(variable, meaning)| line("variable ", &format!("{variable} {meaning}")))
}

/// What an export says of itself.
pub struct Header {
    pub question: Question,
    /// The question's own number for each of the file's first variables, if any were left out.
    numbers: Vec<Var>,
    /// Whether the question and the constraints are still those that were written.
    pub is_intact: bool,
    /// What the objective stands for, in a sentence.
    objective: Option<String>,
    pub keeps_count: bool,
    /// The highest variable that has a meaning.
    pub shown: u32,
}

fn read_ranges(text: &str) -> Option<Vec<Var>> {
    let mut numbers: Vec<Var> = Vec::new();
    for range in text.split_terminator(',') {
        let (first, last) = range.split_once('-')?;
        let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
        if first <= numbers.last().map_or(0, |x| x.number()) || u64::from(last) > MAX_LITERALS {
            return None;
        }
        numbers.extend((first..=last).map(Var::new));
    }
    Some(numbers)
}

impl Header {
    /// Reads comments that have lost their marks.
    pub fn read(comments: &[&str], body: Body) -> Result<Self> {
        let values = |key| comments.iter().filter_map(move |line| line.strip_prefix::<&str>(key));
        let (json, numbers): (String, String) =
            (values(QUESTION_LINE).collect(), values(NUMBERS_LINE).collect());
        let covered = match values(FORMAT_LINE).next().filter(|_| !json.is_empty()) {
            Some("1") => String::new(),
            Some("2" | "3") => covered(&json, &numbers, body),
            Some(format) => bail!(
                Input,
                "the export has format {}, and this version of boardsat reads up to format {EXPORT_FORMAT}: use the version that wrote it",
                quoted(format)
            ),
            None => bail!(
                Input,
                "the formula has no boardsat header: give the file as it was exported, with its comments"
            ),
        };
        let damaged = |cause: &str| {
            Error::input(format!("the question in the header {cause}: export it again"))
        };
        let given: serde_json::Value =
            serde_json::from_str(&json).map_err(|_| damaged("is not JSON"))?;
        let question = Question::deserialize(&given).map_err(|_| damaged("is damaged"))?;
        if let Some(key) = unknown_key(&given, &question) {
            return Err(damaged(&format!("has the unknown key {key}")));
        }
        question.validate()?;
        let named = values("variable ").filter_map(|rest| rest.split(' ').next()?.parse().ok());
        Ok(Self {
            question,
            numbers: read_ranges(&numbers).ok_or_else(|| damaged("has damaged numbers"))?,
            is_intact: values(CHECKSUM_LINE).next() == Some(&checksum(&covered, body)),
            objective: values(OBJECTIVE_LINE).next().map(String::from),
            keeps_count: values("note ").any(|note| note == KEEPS_COUNT),
            shown: named.max().unwrap_or(0),
        })
    }

    pub fn has_objective(&self) -> bool {
        self.objective.is_some()
    }

    /// The size or the value of a solution for which the sum to be minimised is `sum`.
    pub fn value_of(&self, sum: i128) -> Option<BigRational> {
        let words = self.objective.as_ref()?.split(' ');
        let (zero, step) = match &words.collect::<Vec<_>>()[..] {
            ["The", "path", "has", cells, ..] => (cells.parse().ok()?, -BigRational::one()),
            ["The", "value", "is", step, "times", ..] => (BigRational::zero(), step.parse().ok()?),
            ["The", "value", "is", zero, .., one, "if", "it", "is", "1,", "and", "so", "on."] => {
                let zero: BigRational = zero.parse().ok()?;
                (zero.clone(), one.parse::<BigRational>().ok()? - zero)
            }
            _ => return None,
        };
        Some(zero + step * BigRational::from_integer(sum.into()))
    }

    /// A model of the file, in the question's own numbering.
    pub fn renumbered(&self, model: &Assignment) -> Assignment {
        renumbered(&self.numbers, model)
    }
}
