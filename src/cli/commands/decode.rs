//! `boardsat decode`.

use std::path::{Path, PathBuf};

use crate::api;
use crate::cli::Status;
use crate::cli::ask::show;
use crate::cli::flags::PrintFlags;
use crate::cli::output::{json_line, print};
use crate::format::{input, text};
use crate::kernel::error::{Result, ensure};

/// Turn an outside solver's output into a checked answer
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat tour knight 6 --closed --dimacs knight.cnf
  cadical knight.cnf | boardsat decode knight.cnf -")]
pub struct Args {
    /// The file that --dimacs, --opb, --wcnf or --lp wrote
    #[arg(value_name = "FILE")]
    formula: PathBuf,
    /// What the solver or counter printed, or its solution file; - for standard input
    model: PathBuf,
    #[command(flatten)]
    print: PrintFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        ensure!(
            self.formula != Path::new("-") || self.model != Path::new("-"),
            Input,
            "the formula and the model cannot both be standard input: give one as a file"
        );
        self.print.require_writable(&[])?;
        let output = input::read_file(&self.model)?;
        let answers = api::decode_all(&input::read_file(&self.formula)?, &output)?;
        if let [only] = &answers[..] {
            return show(only, &self.print);
        }
        ensure!(
            self.print.picture_flag().is_none(),
            Input,
            "the output has {} models, and a picture shows one: keep one, or drop --svg and --tikz",
            answers.len()
        );
        for answer in &answers {
            print(&if self.print.json { json_line(answer)? } else { text::line(answer) })?;
        }
        Ok(Status::Answered)
    }
}
