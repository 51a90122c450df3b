//! `boardsat merge`.

use crate::cli::Status;
use crate::cli::flags::PrintFlags;
use crate::error::Result;

/// Join the --json outputs of all the shards of a run
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat merge 1.json 2.json")]
pub struct Args {
    #[command(flatten)]
    print: PrintFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        crate::error::bail!(Failed, "not built yet")
    }
}
