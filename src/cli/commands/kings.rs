//! `boardsat kings`.

use crate::cli::ask::ask;
use crate::cli::flags::{QuestionFlags, ReadFlags};
use crate::cli::{Status, output};
use crate::format::input;
use crate::kernel::error::Result;
use crate::kernel::question::{KingsQuestion, Question};

/// Count the ways to place kings on the safe squares of given queens
///
/// A square is safe if exactly two queens attack it. No two kings may attack each other.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat kings 1,9,7,5,3,12,10,13,11,6,4,2,0,8
  boardsat kings '[(0, 2), (1, 5), (2, 3), (3, 1), (4, 7), (5, 4), (6, 6), (7, 0)]' --kings 4 --all
  boardsat kings 'c1 f2 d3 b4 h5 e6 g7 a8' --proof none.json")]
pub struct Args {
    /// One queen for each rank: a list of columns or cells, a file, or - for standard input
    queens: String,
    /// The exact number of kings [default: the number of queens]
    #[arg(long, value_name = "K")]
    kings: Option<u32>,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    flags: QuestionFlags,
}

impl Args {
    pub fn question(&self) -> Result<Question> {
        let read_as = self.read.read_as();
        let reading = input::read_queens(&input::text_argument(&self.queens)?, &read_as)?;
        read_as.require_heeded()?;
        reading.note("the queens").inspect(|note| output::note(note));
        let mut question = KingsQuestion::new(reading.cells);
        question.kings = self.kings.unwrap_or(question.kings);
        Ok(question.into())
    }

    pub fn run(self) -> Result<Status> {
        let options = self.flags.start()?;
        ask(&self.question()?, &self.flags, options)
    }
}
