//! `boardsat ponder`.

use crate::cli::Status;
use crate::cli::flags::{QuestionFlags, SplitFlags};
use crate::error::Result;

/// Solve IBM's Ponder This for February 2023: queens whose safe squares hold kings in so many ways
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat ponder")]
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
