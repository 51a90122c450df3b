//! An exported formula as a file, and an outside solver's reply to it as an answer.
//!
//! The header holds the question, so the file alone is enough to decode a model. It also holds a
//! checksum of the question's clauses: "unsatisfiable" says nothing about the question if those
//! were changed or added to.

use std::io::{self, Write};

use serde::Deserialize;

use super::Cnf;
use crate::api::answer::{Answer, Reason, Verdict};
use crate::kernel::board::quoted;
use crate::kernel::check::Basis;
use crate::kernel::constraint::{ClauseSink, Formula, Lit, Var};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::question::{Question, unknown_key};
use crate::sat::dimacs::{self, Reply, write_comment, write_lines};

const EXPORT_FORMAT: u32 = 1;
const FORMAT_LINE: &str = "boardsat export format ";
const QUESTION_LINE: &str = "question ";
const CHECKSUM_LINE: &str = "checksum ";
const METHOD: &str = "external solver";

/// The CRC-32 of the first clauses: each literal and each closing 0 as four bytes, the lowest
/// first.
fn checksum(formula: &Formula, clauses: usize) -> String {
    let mut hasher = crc32fast::Hasher::new();
    let mut bytes = Vec::new();
    for clause in formula.clauses().take(clauses) {
        bytes.extend(clause.iter().map(|x| x.to_dimacs()).chain([0]).flat_map(i32::to_le_bytes));
        if bytes.len() >= 1 << 16 {
            hasher.update(&bytes);
            bytes.clear();
        }
    }
    hasher.update(&bytes);
    format!("{:08x}", hasher.finalize())
}

impl Cnf {
    /// Writes the formula as DIMACS, under a header that holds the question, the meaning of each
    /// variable and the projection for model counters. The writer should be buffered.
    pub fn write_dimacs(&self, mut out: impl Write) -> io::Result<()> {
        let out: &mut dyn Write = &mut out;
        let (export, formula) = (self.export(), &self.export().formula);
        formula.require_whole().map_err(io::Error::other)?;
        writeln!(out, "c t pmc\nc {FORMAT_LINE}{EXPORT_FORMAT}")?;
        writeln!(out, "c {QUESTION_LINE}{}", serde_json::to_string(self.question())?)?;
        writeln!(out, "c {CHECKSUM_LINE}{}", checksum(formula, self.own_clauses()))?;
        let counting = if export.keeps_count {
            "The shown variables define all others, so the plain model count is meaningful too."
        } else {
            "Count with the projection: the plain model count is not meaningful."
        };
        let added = (formula.clause_count() > self.own_clauses()).then(|| {
            format!(
                "The clauses after the first {} were added to the question's.",
                self.own_clauses()
            )
        });
        for note in
            export.notes.iter().map(String::as_str).chain([counting]).chain(added.as_deref())
        {
            write_comment(out, &format!("note {note}"))?;
        }
        for (literal, meaning) in &export.projection {
            write_comment(out, &format!("variable {literal} {meaning}"))?;
        }
        // Model counters want the projection after the line that declares its variables.
        write!(out, "p cnf {} {}\nc p show ", formula.variable_count(), formula.clause_count())?;
        let shown: Vec<Lit> = self.shown().into_iter().map(Var::positive).collect();
        write_lines(out, std::iter::once(&shown[..]).chain(formula.clauses()))
    }
}

/// The question of an export, and whether its clauses are still those that were written.
fn read_header(file: &dimacs::DimacsFile) -> Result<(Question, bool)> {
    let value = |key: &str| file.comments.iter().find_map(|line| line.strip_prefix(key));
    let (Some(format), Some(question)) = (value(FORMAT_LINE), value(QUESTION_LINE)) else {
        bail!(
            Input,
            "the formula has no boardsat header: give the file as it was exported, with its comments"
        )
    };
    ensure!(
        format.parse() == Ok(EXPORT_FORMAT),
        Input,
        "the export has format {}, and this version of boardsat reads format {EXPORT_FORMAT}: use the version that wrote it",
        quoted(format)
    );
    let damaged =
        |cause: &str| Error::Input(format!("the question in the header {cause}: export it again"));
    let given: serde_json::Value =
        serde_json::from_str(question).map_err(|_| damaged("is not JSON"))?;
    let question = Question::deserialize(&given).map_err(|_| damaged("is damaged"))?;
    if let Some(key) = unknown_key(&given, &question) {
        return Err(damaged(&format!("has the unknown key {key}")));
    }
    question.validate()?;
    let found = checksum(&file.formula, file.formula.clause_count());
    Ok((question, value(CHECKSUM_LINE) == Some(&found)))
}

/// Turns an outside solver's output for an exported formula into an answer.
///
/// A model is held against the file's clauses, and its solution against the question; a false one
/// is [`Error::Rejected`]. "Unsatisfiable" gives a "no" whose `checked` is false.
pub fn decode(export: &str, output: &str) -> Result<Answer> {
    let file =
        dimacs::read(export).map_err(|error| Error::Input(format!("in the formula, {error}")))?;
    let (question, is_intact) = read_header(&file)?;
    let unchecked = |verdict, kind, text: &str| {
        let reason = Some(Reason::new(kind, text));
        Answer { reason, ..Answer::new(question.clone(), verdict, METHOD) }
            .verified(Basis::External)
    };
    let reply =
        dimacs::read_reply(output, file.formula.variable_count()).map_err(|error| match error {
            Error::Input(cause) => Error::Input(format!("in the solver's output, {cause}")),
            other => other,
        })?;
    match reply {
        Reply::Model(model) => {
            if let Some(place) = file.formula.first_false_clause(&model) {
                bail!(
                    Rejected,
                    "the model leaves clause {} of the formula false: it is wrong, cut off, or for another file",
                    place + 1
                );
            }
            super::cnf::checked_solution(&question, &model, METHOD)
        }
        Reply::Unsatisfiable if is_intact => unchecked(
            Verdict::No,
            "unchecked",
            "An outside solver says that the formula is unsatisfiable. That is unchecked: ask boardsat the question for a certificate.",
        ),
        Reply::Unsatisfiable => unchecked(
            Verdict::Unknown,
            "changed-formula",
            "An outside solver says that the formula is unsatisfiable, which is unchecked. Its clauses were changed after the export, so that does not settle the question.",
        ),
        Reply::Unknown => unchecked(
            Verdict::Unknown,
            "solver-gave-up",
            "The outside solver stopped without a verdict.",
        ),
        Reply::ModelWithheld => bail!(
            Input,
            "the solver says satisfiable but lists no model: let it print one, or for MiniSat give the result file, its second argument"
        ),
        Reply::Silent => bail!(
            Input,
            "the solver's output has no verdict and no model: give all that it printed, once it has finished"
        ),
    }
}
