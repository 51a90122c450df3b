//! `boardsat tour`.

use crate::cli::Status;
use crate::cli::ask::ask;
use crate::cli::flags::{self, ConditionFlags, PieceOnBoard, QuestionFlags, SplitFlags};
use crate::kernel::board::{Squares, Symmetry};
use crate::kernel::error::Result;
use crate::kernel::question::{Question, TourQuestion};
use crate::run::Options;

/// Find, count or rule out the tours of a piece: paths that visit every cell once
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat tour zebra 5x16
  boardsat tour knight 8 --closed --svg knight.svg
  boardsat tour giraffe 11 --proof giraffe.json
  boardsat tour knight 6 --closed --count --distinct
  boardsat tour knight 4x4x4 --closed
  boardsat tour --graph puzzles/petersen.g6 --closed --longest
  boardsat tour knight 8 --closed --use d4-e6 --avoid d5-e3
  boardsat tour wazir 6 --closed --length any --count
  boardsat tour knight 5 --longest --uncrossed")]
pub struct Args {
    #[command(flatten)]
    subject: PieceOnBoard,
    /// Leave the ends free, which includes tours whose ends are a move apart (the default)
    #[arg(long, conflicts_with = "closed")]
    open: bool,
    /// End a move away from the start
    #[arg(long)]
    closed: bool,
    /// Start here: a cell like a1, or row,col from 0
    #[arg(long, value_name = "CELL")]
    from: Option<String>,
    /// End here
    #[arg(long, value_name = "CELL")]
    to: Option<String>,
    /// The colour to tour [default: dark for a piece that never changes colour, otherwise all]
    #[arg(long, value_name = "COLOUR", value_parser = flags::squares(), ignore_case = true)]
    squares: Option<Squares>,
    /// Only tours that this turn or reflection maps to themselves
    #[arg(long, value_name = "S", value_parser = flags::symmetry(true), ignore_case = true)]
    symmetry: Option<Symmetry>,
    /// Visit as many cells as possible, and prove the bound
    #[arg(long)]
    longest: bool,
    /// Forbid moves that cross
    #[arg(long)]
    uncrossed: bool,
    /// Break a count of open tours down by their end cells
    #[arg(long, requires = "count", conflicts_with = "closed")]
    by_ends: bool,
    #[command(flatten)]
    conditions: ConditionFlags,
    #[command(flatten)]
    flags: QuestionFlags,
    #[command(flatten)]
    split: SplitFlags,
}

impl Args {
    pub fn question(&self) -> Result<Question> {
        let (piece, board) = self.subject.read()?;
        let question = TourQuestion {
            closed: self.closed,
            from: self.from.as_deref().map(|name| board.cell_called(name)).transpose()?,
            to: self.to.as_deref().map(|name| board.cell_called(name)).transpose()?,
            squares: self.squares,
            symmetry: self.symmetry,
            longest: self.longest,
            uncrossed: self.uncrossed,
            conditions: self.conditions.read(&board)?,
            ..TourQuestion::new(piece, board)
        };
        Ok(question.into())
    }

    /// The question and the options, if a count is asked for and nothing else.
    pub fn plain_count(&self) -> Option<(Question, Options)> {
        let options = self.flags.plain_count(&self.split).filter(|_| !self.by_ends)?;
        Some((self.question().ok()?, options))
    }

    pub fn run(self) -> Result<Status> {
        let options = Options { by_ends: self.by_ends, ..self.split.apply(self.flags.start()?) };
        ask(&self.question()?, &self.flags, options)
    }
}
