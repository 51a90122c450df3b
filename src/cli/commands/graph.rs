//! `boardsat graph`.

use crate::cli::Status;
use crate::cli::flags::{PieceOnBoard, PrintFlags};
use crate::error::Result;

/// Describe the move graph of a piece
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat graph zebra 5")]
pub struct Args {
    #[command(flatten)]
    subject: PieceOnBoard,
    #[command(flatten)]
    print: PrintFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (piece, board) = self.subject.read()?;
        self.print.require_writable(&[])?;
        let question = crate::GraphQuestion { piece, board };
        crate::cli::ask::show(
            &crate::engine::solve(&question.into(), &Default::default())?,
            &self.print,
        )
    }
}
