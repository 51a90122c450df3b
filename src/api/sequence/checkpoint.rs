//! The file that holds a sequence's terms.
//!
//! A command's words do not fix its question, since the files that it reads may change. So such a
//! term is saved with a checksum of the question that it answered, and is good for that one alone.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::term::{MEASURES, Term, is_number};
use crate::kernel::check::Basis;
use crate::kernel::error::{Error, Result};
use crate::kernel::question::Question;
use crate::run::checkpoint::refusal;
use crate::run::file::{self, Survives};

/// Format 1 has no checksums of questions, and has 0 for a term that does not exist.
const FORMAT: u32 = 2;

/// What a term depends on, beside the command and the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inputs {
    Nothing,
    /// Files, which gave the question with this checksum.
    Question(u32),
    /// Files, which no question sums up. A saved term is then never used.
    Unknown,
}

impl Inputs {
    pub fn of(question: &Question) -> Self {
        serde_json::to_vec(question)
            .map_or(Self::Unknown, |json| Self::Question(crc32fast::hash(&json)))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    format: u32,
    sequence: Command,
    terms: BTreeMap<u32, Option<String>>,
    /// For the terms that depend on files.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    questions: BTreeMap<u32, u32>,
    /// The weakest among the terms.
    evidence: BTreeMap<String, Basis>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Command {
    command: Vec<String>,
    field: Option<String>,
    /// In format 1, the checksums of just some of the files.
    #[serde(default, skip_serializing, rename = "files")]
    _files: IgnoredAny,
}

pub struct Checkpoint {
    path: PathBuf,
    saved: Saved,
    has_changed: bool,
}

impl Checkpoint {
    /// Opens the file if it exists. One that is refused is not touched.
    pub fn open(path: &Path, command: &[String], field: Option<&str>) -> Result<Self> {
        let sequence = Command {
            command: command.to_vec(),
            field: field.map(String::from),
            _files: IgnoredAny,
        };
        let saved = if path.exists() {
            Saved::read(path, &sequence).map_err(|why| refusal(path, &why))?
        } else {
            let (terms, questions, evidence) = Default::default();
            Saved { format: FORMAT, sequence, terms, questions, evidence }
        };
        Ok(Self { path: path.into(), saved, has_changed: !path.exists() })
    }

    /// The saved term, if it answered the question that is asked now.
    pub(super) fn term(&self, n: u32, inputs: Inputs) -> Option<Term> {
        let value = self.saved.terms.get(&n)?.clone();
        if self.saved.questions.get(&n).map_or(Inputs::Nothing, |&sum| Inputs::Question(sum))
            != inputs
        {
            log::warn!("a({n}) is found again: the saved term may be of other input files");
            return None;
        }
        let evidence = self.saved.evidence.keys().map(|claim| (claim.clone(), Basis::External));
        Some(Term { n, value, evidence: evidence.collect() })
    }

    pub(super) fn add(&mut self, term: &Term, inputs: Inputs) {
        self.saved.terms.insert(term.n, term.value.clone());
        match inputs {
            Inputs::Question(checksum) => self.saved.questions.insert(term.n, checksum),
            _ => self.saved.questions.remove(&term.n),
        };
        term.weaken(&mut self.saved.evidence);
        self.has_changed = true;
    }

    pub(super) fn save(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.has_changed) {
            return Ok(());
        }
        let written = file::replace(&self.path, Survives::TheProcess, |out| {
            out.write_all((serde_json::to_string(&self.saved)? + "\n").as_bytes())
        });
        written.map_err(|error| Error::failed(format!("cannot write {:?}: {error}", self.path)))
    }
}

impl Saved {
    fn read(path: &Path, wanted: &Command) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let bytes = std::fs::read(path).map_err(|error| format!("cannot be read: {error}"))?;
        let damaged = |error| format!("is damaged, or is not of a sequence: {error}");
        let Version { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if !(1..=FORMAT).contains(&format) {
            return Err(format!(
                "has format {format}, and this version reads up to format {FORMAT}"
            ));
        }
        let mut saved: Self = serde_json::from_slice(&bytes).map_err(damaged)?;
        if (&saved.sequence.command, &saved.sequence.field) != (&wanted.command, &wanted.field) {
            return Err("belongs to another command or field".into());
        }
        if !saved.terms.values().flatten().all(|term| is_number(term)) {
            return Err("is damaged: a term is no number".into());
        }

        let is_count = wanted
            .field
            .as_deref()
            .map_or(saved.evidence.contains_key("count"), |field| !MEASURES.contains(&field));
        if format == 1 && !is_count {
            saved.terms.retain(|_, term| term.as_deref() != Some("0"));
        }
        Ok(Self { format: FORMAT, ..saved })
    }
}
