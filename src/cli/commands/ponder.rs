//! `boardsat ponder`.

use std::path::PathBuf;

use num_bigint::BigUint;

use super::solve::{data_file, list, read_data, refuse_beside_listing, setting};
use crate::cli::ask::ask;
use crate::cli::flags::{self, QuestionFlags, SplitFlags};
use crate::cli::{Status, output};
use crate::format::input::puzzle::{self, archive};
use crate::kernel::board::Symmetry;
use crate::kernel::error::Result;
use crate::kernel::question::{PonderQuestion, Question};

/// Solve a month of IBM's Ponder This
///
/// With no month it is February 2023, by a search of its own: queens whose safe squares hold kings
/// in so many ways. The queens stand one on each rank, and none attacks another. A square is safe if exactly two of
/// them attack it. The kings stand on safe squares, and none attacks another.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat ponder --list
  boardsat ponder 2021-02
  boardsat ponder 2013-10 --show
  boardsat ponder 2012-12 --set n=3
  boardsat ponder
  boardsat ponder --size 26 --ways 0 --proof bonus.json
  boardsat ponder --size 14 --ways 41 --method sat
  boardsat ponder --size 10 --spectrum")]
#[command(mut_args = refuse_beside_listing)]
pub struct Args {
    /// The month whose puzzle file is to be solved
    #[arg(value_name = "YYYY-MM", conflicts_with_all = ["size", "ways", "kings", "spectrum"])]
    month: Option<String>,
    /// List the months that are built in
    #[arg(long)]
    list: bool,
    /// Print the month's puzzle file, and do not solve it
    #[arg(long, requires = "month")]
    show: bool,
    /// Give one of the month's parameters another value; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting, requires = "month")]
    settings: Vec<(String, String)>,
    /// Replace one of the month's tables or lists; may be repeated
    #[arg(long, value_name = "NAME=FILE", value_parser = data_file, requires = "month")]
    data: Vec<(String, PathBuf)>,
    /// Only solutions of the month's puzzle that this turn or reflection maps to themselves
    #[arg(long, value_name = "S", value_parser = flags::symmetry(true), ignore_case = true, requires = "month")]
    symmetry: Option<Symmetry>,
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
    pub fn question(&self) -> Result<Question> {
        if let Some(month) = &self.month {
            let overrides = puzzle::Overrides {
                settings: &self.settings,
                symmetry: self.symmetry,
                data: &read_data(&self.data)?,
                ..Default::default()
            };
            return puzzle::read(archive::month(month)?, overrides);
        }
        let question = PonderQuestion {
            size: self.size,
            kings: self.kings.unwrap_or(self.size),
            ways: (!self.spectrum).then(|| self.ways.clone()),
        };
        Ok(question.into())
    }

    pub fn run(mut self) -> Result<Status> {
        if self.list {
            return list(&archive::months(), "month", self.flags.print.json);
        }
        if let Some(month) = self.month.as_ref().filter(|_| self.show) {
            return output::print(archive::month(month)?).map(|()| Status::Answered);
        }
        self.flags.count |= self.spectrum;
        let options = self.split.apply(self.flags.start()?);
        ask(&self.question()?, &self.flags, options)
    }
}
