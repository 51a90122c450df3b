//! `boardsat survey`.

use crate::cli::Status;
use crate::cli::flags::{SearchFlags, SplitFlags};
use crate::error::Result;

/// Decide open and closed tours over ranges of boards
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat survey zebra --rows 5..8 --cols 5..16")]
pub struct Args {
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    split: SplitFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        crate::error::bail!(Failed, "not built yet")
    }
}
