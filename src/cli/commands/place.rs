//! `boardsat place`.

use crate::api::answer::Answer;
use crate::cli::ask::ask;
use crate::cli::flags::{self, PieceOnBoard, QuestionFlags, SplitFlags};
use crate::cli::{Status, output};
use crate::format::input::{self, ReadAs};
use crate::kernel::board::{Board, Cell, Piece, Symmetry, quoted};
use crate::kernel::error::Result;
use crate::kernel::question::place::Amount;
use crate::kernel::question::{PlaceQuestion, Question};
use crate::run::Options;

/// Find, count or optimise the placements of one kind of piece
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat place queen 8
  boardsat place bishop 8 --most --count --distinct
  boardsat place queen 8 --pieces 8 --fixed b4,d5 --all
  boardsat place queen 8 --dominate --svg queens.svg
  boardsat place --graph puzzles/petersen.g6 --dominate --count
  boardsat place queen 8 --most --attacks-at-most 1 --proof ten.json")]
pub struct Args {
    #[command(flatten)]
    subject: PieceOnBoard,
    /// Place exactly K pieces, the fixed ones included
    #[arg(long, value_name = "K", group = "amount")]
    pieces: Option<u64>,
    /// Place as many as possible, and prove the bound (the default)
    #[arg(long, group = "amount")]
    most: bool,
    /// Place as few as possible, and prove the bound (the default with --dominate)
    #[arg(long, group = "amount")]
    fewest: bool,
    /// Place any number, none included
    #[arg(long, group = "amount")]
    any: bool,
    /// Have every cell occupied or attacked
    #[arg(long)]
    dominate: bool,
    /// Let each piece attack up to J others [default: 0, or any number with --dominate]
    #[arg(long, value_name = "J")]
    attacks_at_most: Option<u64>,
    /// Start with pieces on these cells, like a1,c2 or "(0,0) (1,2)", or a file of them; may be
    /// repeated
    #[arg(long, visible_alias = "fix", value_name = "CELLS")]
    fixed: Vec<String>,
    /// Only placements that this turn or reflection maps to themselves
    #[arg(long, value_name = "S", value_parser = flags::symmetry(false), ignore_case = true)]
    symmetry: Option<Symmetry>,
    #[command(flatten)]
    flags: QuestionFlags,
    #[command(flatten)]
    split: SplitFlags,
}

impl Args {
    fn amount(&self) -> Amount {
        match self.pieces {
            Some(count) => Amount::Exactly(count),
            None if self.any => Amount::Any,
            None if self.fewest || (self.dominate && !self.most) => Amount::Fewest,
            None => Amount::Most,
        }
    }

    fn attack_limit(&self) -> Option<u64> {
        self.attacks_at_most.or((!self.dominate).then_some(0))
    }

    fn read_fixed(&self, piece: &Piece, board: &Board, read_as: &ReadAs) -> Result<Vec<Cell>> {
        let mut rules = PlaceQuestion::new(piece.clone(), board.clone());
        (rules.pieces, rules.attacks_at_most) = (Amount::Any, self.attack_limit());
        let allows = |cells: &[Cell]| Answer::of_placement(&rules, cells).map(drop);
        let mut fixed = Vec::new();
        for list in &self.fixed {
            let reading =
                input::read_fixed(&input::text_argument(list)?, board, read_as, allows)
                    .map_err(|error| error.within(format_args!("--fixed {}", quoted(list))))?;
            reading.note("the fixed pieces").inspect(|note| output::note(note));
            fixed.extend(reading.cells);
        }
        fixed.sort_unstable();
        Ok(fixed)
    }

    pub fn question(&self) -> Result<Question> {
        let (piece, board, fixed) = self
            .subject
            .read_with(|piece, board, read_as| self.read_fixed(piece, board, read_as))?;
        let question = PlaceQuestion {
            pieces: self.amount(),
            dominate: self.dominate,
            attacks_at_most: self.attack_limit(),
            fixed,
            symmetry: self.symmetry,
            ..PlaceQuestion::new(piece, board)
        };
        Ok(question.into())
    }

    /// The question and the options, if a count is asked for and nothing else.
    pub fn plain_count(&self) -> Option<(Question, Options)> {
        let options = self.flags.plain_count(&self.split)?;
        Some((self.question().ok()?, options))
    }

    pub fn run(self) -> Result<Status> {
        let options = self.split.apply(self.flags.start()?);
        ask(&self.question()?, &self.flags, options)
    }
}
