//! `boardsat solve`.

use crate::cli::Status;
use crate::cli::flags::{QuestionFlags, SplitFlags};
use crate::error::Result;

/// Answer the question in a puzzle file
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat solve puzzle.toml")]
pub struct Args {
    #[command(flatten)]
    flags: QuestionFlags,
    #[command(flatten)]
    split: SplitFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        crate::error::bail!(Failed, "not built yet")
    }
}
