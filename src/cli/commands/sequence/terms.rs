//! The terms found so far, and the checkpoint that holds them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::cli::output;
use crate::format::input;
use crate::kernel::check::Basis;
use crate::kernel::error::{Error, Result, ensure};

/// The version of the checkpoint, and of the command's own `--json` output.
pub const FORMAT: u32 = 1;

/// What each kind of claim rests on, as an answer's `evidence` says.
pub type Evidence = BTreeMap<String, Basis>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    format: u32,
    #[serde(rename = "sequence")]
    source: Source,
    pub terms: BTreeMap<u32, String>,
    /// The weakest among the terms.
    pub evidence: Evidence,
}

/// All that the terms depend on.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Source {
    command: Vec<String>,
    field: Option<String>,
    /// The checksum of each file that the command names.
    files: Vec<u32>,
}

impl Terms {
    /// None yet, or those of the checkpoint if it exists. One that is refused is not touched.
    pub fn open(
        command: &[String],
        field: Option<&str>,
        checkpoint: Option<&Path>,
    ) -> Result<Self> {
        let files = command.iter().filter(|word| checkpoint.is_some() && Path::new(word).is_file());
        let checksum = |word| Ok(crc32fast::hash(input::read_file(Path::new(word))?.as_bytes()));
        let files = files.map(checksum).collect::<Result<_>>()?;
        let source = Source { command: command.to_vec(), field: field.map(String::from), files };
        let Some(path) = checkpoint.filter(|path| path.exists()) else {
            return Ok(Self {
                format: FORMAT,
                source,
                terms: BTreeMap::new(),
                evidence: Evidence::new(),
            });
        };

        let refusal = |why: String| {
            format!(
                "the checkpoint {path:?} {why}. It is left as it is: name another file, or remove it to start again"
            )
        };
        // It is to be replaced, so it is not read as an input is.
        let bytes = std::fs::read(path)
            .map_err(|error| Error::input(refusal(format!("cannot be read: {error}"))))?;
        let mut saved: Self = serde_json::from_slice(&bytes).map_err(|error| {
            Error::input(refusal(format!("is damaged, or is not of a sequence: {error}")))
        })?;
        let version =
            format!("has format {}, and this version reads format {FORMAT}", saved.format);
        ensure!(saved.format == FORMAT, Input, "{}", refusal(version));
        ensure!(
            saved.source == source,
            Input,
            "{}",
            refusal("belongs to another command, field or input file".into())
        );
        ensure!(
            saved.terms.values().all(|term| is_number(term)),
            Input,
            "{}",
            refusal("is damaged: a term is no number".into())
        );
        saved.evidence.values_mut().for_each(|basis| *basis = Basis::External);
        Ok(saved)
    }

    pub fn add(&mut self, n: u32, term: String, evidence: Evidence) {
        self.terms.insert(n, term);
        for (claim, basis) in evidence {
            let weakest = self.evidence.entry(claim).or_insert(basis);
            if *weakest == Basis::Certified || basis == Basis::External {
                *weakest = basis;
            }
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        output::write_file(path, &output::json_line(self)?)
    }
}

/// Whether the text is a whole number or a fraction.
pub fn is_number(text: &str) -> bool {
    let is_whole = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    text.strip_prefix('-').unwrap_or(text).splitn(2, '/').all(is_whole)
}
