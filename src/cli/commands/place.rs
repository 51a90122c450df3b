//! `boardsat place`.

use crate::cli::Status;
use crate::cli::flags::{PieceOnBoard, QuestionFlags, SplitFlags};
use crate::error::Result;

/// Find, count or optimise the placements of one kind of piece
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat place queen 8")]
pub struct Args {
    #[command(flatten)]
    subject: PieceOnBoard,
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
