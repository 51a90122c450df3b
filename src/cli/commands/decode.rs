//! `boardsat decode`.

use std::path::{Path, PathBuf};

use crate::api;
use crate::cli::Status;
use crate::cli::ask::show;
use crate::cli::flags::PrintFlags;
use crate::format::input;
use crate::kernel::error::{Result, ensure};

/// Turn an outside solver's output into a checked answer
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat tour knight 6 --closed --dimacs knight.cnf
  cadical knight.cnf | boardsat decode knight.cnf -")]
pub struct Args {
    /// The file that --dimacs wrote
    #[arg(value_name = "FILE.cnf")]
    formula: PathBuf,
    /// What the solver printed, or MiniSat's result file; - for standard input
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
        show(&api::decode(&input::read_file(&self.formula)?, &output)?, &self.print)
    }
}
