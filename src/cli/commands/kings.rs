//! `boardsat kings`.

use crate::cli::Status;
use crate::cli::flags::QuestionFlags;
use crate::error::Result;

/// Count the ways to place kings on the safe squares of given queens
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat kings 1,3,0,2")]
pub struct Args {
    #[command(flatten)]
    flags: QuestionFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        crate::error::bail!(Failed, "not built yet")
    }
}
