//! `boardsat merge`.

use std::path::PathBuf;

use super::survey::TableFlags;
use crate::api::batch::merge::{Merged, Piece, merge};
use crate::cli::ask::show;
use crate::cli::certificates::write_proof;
use crate::cli::{Status, interrupt};
use crate::format::input::{self, Stored};
use crate::format::survey::Table;
use crate::kernel::error::{Result, bail, ensure};
use crate::run::Options;

/// Join the --json outputs of all the shards of a run
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat ponder --size 10 --spectrum --shard 1/2 --json > 1.json
  boardsat ponder --size 10 --spectrum --shard 2/2 --json > 2.json
  boardsat merge 1.json 2.json")]
pub struct Args {
    /// What the shards printed, in any order; - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Join the shards' parts of a certificate into one that `check` accepts
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    table: TableFlags,
}

impl Args {
    fn read(&self) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        for path in &self.files {
            let (text, before) = (input::read_file(path)?, pieces.len());
            for (line, stored) in input::read_stored(&text) {
                match stored.map_err(|error| {
                    error.on_line(line as usize).within(format_args!("{path:?}"))
                })? {
                    Stored::Answer(answer) => {
                        pieces.push(Piece::new(format!("{path:?}"), *answer)?)
                    }
                    Stored::Proof(_) | Stored::Theorem(_) => {
                        bail!(Input, "{path:?} is a proof: give what --shard I/N --json printed")
                    }
                }
            }
            ensure!(
                pieces.len() > before,
                Input,
                "{path:?} is empty, so its shard is missing: run that again"
            );
        }
        Ok(pieces)
    }

    pub fn run(self) -> Result<Status> {
        let (pieces, flags) = (self.read()?, &self.table);
        flags.require_writable(self.proof.as_deref())?;
        let (proof, interrupt) = (self.proof.is_some(), interrupt::catch());
        match merge(pieces, &Options { proof, interrupt, ..Options::default() })? {
            Merged::Survey(survey, entries) => {
                ensure!(!proof, Input, "a survey's shards write their own proofs: drop --proof");
                entries.iter().try_for_each(|entry| flags.stream(entry).map(drop))?;
                flags.show(&Table { survey: &survey, entries: &entries })
            }
            Merged::Answer(answer) => {
                let is_plain = flags.csv.is_none() && flags.html.is_none();
                ensure!(is_plain, Input, "--csv and --html are for surveys: drop them");
                let has_picture = answer.count.is_none() || answer.ponder.spectrum.is_some();
                if !has_picture {
                    flags.print.refuse_picture("a count has no picture")?;
                }
                let saved = self.proof.as_deref().map_or(Ok(()), |path| write_proof(&answer, path));
                show(&answer, &flags.print).and_then(|status| saved.map(|()| status))
            }
        }
    }
}
