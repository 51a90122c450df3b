//! `boardsat solve`.

use std::path::PathBuf;

use crate::cli::Status;
use crate::cli::ask::ask;
use crate::cli::flags::{self, BoardFlags, QuestionFlags, SplitFlags};
use crate::format::input::{self, puzzle};
use crate::kernel::board::Symmetry;
use crate::kernel::error::Result;
use crate::kernel::question::Question;

/// Answer the question in a puzzle file
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat solve puzzles/ponder-2008-08.toml
  boardsat solve puzzles/ponder-2023-02-kings.toml --count
  boardsat solve puzzles/peaceable-queens.toml --board 6 --svg armies.svg")]
pub struct Args {
    /// A puzzle file in TOML, or - for standard input
    puzzle: PathBuf,
    /// Use this board in place of the file's: ROWSxCOLS, N for a square, or a drawing's file. It
    /// sets the parameters that name the sides
    #[arg(long)]
    board: Option<String>,
    #[command(flatten)]
    shape: BoardFlags,
    /// Only solutions that this turn or reflection maps to themselves, in place of the file's
    #[arg(long, value_name = "S", value_parser = flags::symmetry(true), ignore_case = true)]
    symmetry: Option<Symmetry>,
    /// Give one of the file's parameters another value; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
    #[command(flatten)]
    flags: QuestionFlags,
    #[command(flatten)]
    split: SplitFlags,
}

pub fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write a name and a value, like n=8")?;
    Ok((name.trim().into(), value.into()))
}

impl Args {
    pub fn question(&self) -> Result<Question> {
        let text = input::read_file(&self.puzzle)?;
        let read_as = self.shape.read_as();
        let overrides = puzzle::Overrides {
            board: self
                .board
                .as_deref()
                .map(|board| flags::read_board(board, &read_as))
                .transpose()?,
            reshape: Some(&|board| self.shape.apply(board, &read_as)),
            symmetry: self.symmetry,
            settings: &self.settings,
        };
        let question = puzzle::read(&text, overrides)
            .map_err(|error| error.within(format_args!("{:?}", self.puzzle)))?;
        read_as.require_heeded().map(|()| question)
    }

    pub fn run(self) -> Result<Status> {
        let options = self.split.apply(self.flags.start()?);
        ask(&self.question()?, &self.flags, options)
    }
}
