//! `boardsat ponder`.

use num_bigint::BigUint;

use crate::cli::Status;
use crate::cli::ask::ask;
use crate::cli::flags::{QuestionFlags, SplitFlags};
use crate::kernel::error::Result;
use crate::kernel::question::PonderQuestion;

/// Solve IBM's Ponder This for February 2023: queens whose safe squares hold kings in so many ways
///
/// The queens stand one on each rank, and none attacks another. A square is safe if exactly two of
/// them attack it. The kings stand on safe squares, and none attacks another.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat ponder
  boardsat ponder --size 26 --ways 0 --proof bonus.json
  boardsat ponder --size 14 --ways 41 --method sat
  boardsat ponder --size 10 --spectrum")]
pub struct Args {
    /// The side of the board, and the number of queens
    #[arg(long, value_name = "N", default_value_t = 20)]
    size: u32,
    /// The exact number of ways to place the kings
    #[arg(long, value_name = "W", default_value = "48", value_parser = ways)]
    ways: BigUint,
    /// The exact number of kings [default: the size]
    #[arg(long, value_name = "K")]
    kings: Option<u32>,
    /// Count the placements of the queens that have each number of ways
    #[arg(long, conflicts_with_all = ["ways", "all", "limit", "export"])]
    spectrum: bool,
    #[command(flatten)]
    flags: QuestionFlags,
    #[command(flatten)]
    split: SplitFlags,
}

fn ways(text: &str) -> Result<BigUint, &'static str> {
    text.parse().map_err(|_| "write a whole number in digits, like 48, or 0 for no way")
}

impl Args {
    pub fn run(mut self) -> Result<Status> {
        let question = PonderQuestion {
            size: self.size,
            kings: self.kings.unwrap_or(self.size),
            ways: (!self.spectrum).then_some(self.ways),
        };
        self.flags.count |= self.spectrum;
        ask(&question.into(), &self.flags, self.split.apply(self.flags.options()?))
    }
}
