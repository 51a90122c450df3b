//! `boardsat graph`.

use std::path::PathBuf;

use crate::api;
use crate::cli::flags::{self, PieceOnBoard, PrintFlags};
use crate::cli::{Status, ask, output};
use crate::format::dot;
use crate::kernel::board::Squares;
use crate::kernel::error::{Result, ensure};
use crate::kernel::question::GraphQuestion;
use crate::run::Options;

/// Describe the move graph of a piece: what it can reach, its circuits, and its forced moves
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat graph zebra 5
  boardsat graph camel 4x8 --svg camel.svg
  boardsat graph zebra 5x11 --open
  boardsat graph knight 4 --dot knight.dot")]
pub struct Args {
    #[command(flatten)]
    subject: PieceOnBoard,
    /// The colour to show [default: dark for a piece that never changes colour, otherwise all]
    #[arg(long, value_name = "COLOUR", value_parser = flags::squares(), ignore_case = true)]
    squares: Option<Squares>,
    /// Show the moves that an open tour must use, rather than those of a closed one
    #[arg(long)]
    open: bool,
    /// Write the graph for Graphviz (- for standard output, in place of the text)
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    dot: Option<PathBuf>,
    #[command(flatten)]
    print: PrintFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (piece, board) = self.subject.read()?;
        let question = GraphQuestion { piece, board, squares: self.squares, open: self.open };
        let replaces_text = self.dot.as_deref().is_some_and(output::is_stdout);
        ensure!(
            !(replaces_text && (self.print.json || self.print.svg.is_some())),
            Input,
            "--dot takes standard output: give it a file, to have --json or --svg too"
        );
        self.print.require_writable(self.dot.as_deref().as_slice())?;
        let answer = api::solve(&question.clone().into(), &Options::default())?;
        if let (Some(path), Some(shape)) = (&self.dot, &answer.tour.graph) {
            let graph = question.graph()?;
            output::write_with(path, |out| dot::write(out, &question, &graph, shape))?;
            if replaces_text {
                return Ok(Status::Answered);
            }
        }
        ask::show(&answer, &self.print)
    }
}
