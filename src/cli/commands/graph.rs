//! `boardsat graph`.

use std::path::{Path, PathBuf};

use crate::api;
use crate::cli::flags::{self, PieceOnBoard, PrintFlags};
use crate::cli::{Status, ask, output};
use crate::format::dot;
use crate::format::graph::WrittenFormat;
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
  boardsat graph knight 4x4x4 --hcp knight.hcp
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
    /// Write it in TSPLIB's format for Hamiltonian cycles
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    hcp: Option<PathBuf>,
    /// Write it as DIMACS edges
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    dimacs: Option<PathBuf>,
    /// Write it as graph6
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    graph6: Option<PathBuf>,
    /// Write it as a list of edges, which keeps the cells' names
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    edges: Option<PathBuf>,
    #[command(flatten)]
    print: PrintFlags,
}

impl Args {
    pub fn question(&self) -> Result<GraphQuestion> {
        let (piece, board) = self.subject.read()?;
        Ok(GraphQuestion { piece, board, squares: self.squares, open: self.open })
    }

    pub fn run(self) -> Result<Status> {
        let question = self.question()?;
        let formats = [
            (&self.hcp, WrittenFormat::Hcp),
            (&self.dimacs, WrittenFormat::Dimacs),
            (&self.graph6, WrittenFormat::Graph6),
            (&self.edges, WrittenFormat::EdgeList),
        ];
        let files: Vec<_> =
            formats.iter().filter_map(|(path, format)| Some((path.as_deref()?, *format))).collect();
        let paths: Vec<&Path> =
            self.dot.as_deref().into_iter().chain(files.iter().map(|file| file.0)).collect();
        let replaces_text = paths.iter().any(|path| output::is_stdout(path));
        ensure!(
            !(replaces_text && (self.print.json || self.print.picture_flag().is_some())),
            Input,
            "{} takes standard output: give it a file, to have --json or --svg too",
            if files.is_empty() { "--dot" } else { "the graph" }
        );
        self.print.picture_flag().map_or(Ok(()), |flag| question.board.require_cells(flag))?;
        self.print.refuse_numbers()?;
        self.print.require_writable(&paths)?;

        let answer = api::solve(&question.clone().into(), &Options::default())?;
        if let Some(shape) = answer.tour.graph.as_ref().filter(|_| !paths.is_empty()) {
            let (graph, title) = (question.graph()?, question.title());
            files.iter().try_for_each(|(_, format)| format.require_holds(&graph))?;
            for (path, format) in files {
                output::write_with(path, |out| format.write(out, &title, &graph))?;
            }
            if let Some(path) = &self.dot {
                output::write_with(path, |out| dot::write(out, &question, &graph, shape))?;
            }
            if replaces_text {
                return Ok(Status::Answered);
            }
        }
        ask::show(&answer, &self.print)
    }
}
