//! `boardsat check`. It reports as verified only what the checker itself accepted.

mod line_sums;
mod stored;
mod theorem;
mod typed;

use std::path::PathBuf;

use serde_json::json;

use crate::cli::flags::{BoardFlags, GraphFlags, PrintFlags, read_board};
use crate::cli::{Status, output};
use crate::format::input::{self, ReadAs};
use crate::kernel::board::{Board, Piece};
use crate::kernel::error::{Error, Result, ensure};

/// The version of this command's own `--json` output.
const REPORT_FORMAT: u32 = 1;

/// Verify an answer, a proof, or a typed tour or placement, without trusting the search
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat tour giraffe 8 --closed --proof giraffe.json
  boardsat check giraffe.json
  boardsat tour zebra 5x16 --json | boardsat check -
  echo a1 b3 c1 a2 c3 b1 a3 c2 | boardsat check - --piece knight --board 3 --omit b2
  echo 2 4 1 3 | boardsat check - --piece queen")]
pub struct Args {
    /// The output of --json or --proof, a folder of those, a TSPLIB .tour, a PACE .sol, or a typed list,
    /// board or FEN; -
    /// for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The piece that the file must be about [default for a typed tour: the one that makes most of
    /// its moves]
    #[arg(long, conflicts_with = "graph")]
    piece: Option<String>,
    /// The board that the file must be about [default for a typed tour: the least that holds it].
    /// With a theorem: the board to answer for, from the certificate alone
    #[arg(long, conflicts_with = "graph")]
    board: Option<String>,
    #[command(flatten)]
    graph: GraphFlags,
    #[command(flatten)]
    shape: BoardFlags,
    /// Require a typed tour to end a move away from its start
    #[arg(long)]
    closed: bool,
    /// Accept a typed path that misses cells of --board or --graph
    #[arg(long, conflicts_with_all = ["dominate", "attacks_at_most"])]
    partial: bool,
    /// Require the moves of a typed tour not to cross
    #[arg(long)]
    uncrossed: bool,
    /// Require a typed placement to occupy or attack every cell
    #[arg(long, conflicts_with = "closed")]
    dominate: bool,
    /// Let each piece of a typed placement attack up to J others [default: 0, or any number with
    /// --dominate]
    #[arg(long, value_name = "J", conflicts_with = "closed")]
    attacks_at_most: Option<u64>,
    #[command(flatten)]
    print: PrintFlags,
    /// Write the SAT part of a proof as PREFIX.cnf and PREFIX.lrat, for outside checkers
    #[arg(long, value_name = "PREFIX", help_heading = "Output")]
    lrat: Option<PathBuf>,
}

/// The piece and the board that the flags name.
struct Expected {
    piece: Option<Piece>,
    board: Option<Board>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let read_as = self.shape.read_as();
        let board = self.board.as_deref().map(|board| read_board(board, &read_as)).transpose()?;
        let graph = self.graph.read()?;
        let token = graph.as_ref().map(|_| Piece::token());
        let expected = Expected {
            piece: self.piece.as_deref().map(str::parse).transpose()?.or(token),
            board: board.or(graph).map(|board| self.shape.apply(board, &read_as)).transpose()?,
        };
        self.print.require_writable(&[])?;
        let checked = match &self.files[..] {
            [file] if !file.is_dir() => {
                ensure!(
                    file.extension().is_none_or(|extension| extension != "toml"),
                    Input,
                    "{file:?} is a puzzle file: answer it with `boardsat solve --json`, and check that answer"
                );
                let text = input::read_file(file)?;
                if input::is_stored(&text) {
                    self.refuse_typed_flags(&read_as)?;
                    stored::check_text(&self, &expected, &text)
                } else {
                    ensure!(self.lrat.is_none(), Input, "typed text has no SAT proof: drop --lrat");
                    typed::check(&self, &expected, &read_as, file, &text)
                }
            }
            _ => {
                self.refuse_typed_flags(&read_as)?;
                stored::check_files(&self, &expected)
            }
        };
        if let Err(error @ Error::Rejected(text)) = &checked {
            output::complain_beside(rejection(text), error);
            return Ok(Status::Rejected);
        }
        checked
    }

    fn refuse_typed_flags(&self, read_as: &ReadAs) -> Result<()> {
        read_as.require_heeded()?;
        ensure!(
            !(self.closed
                || self.partial
                || self.uncrossed
                || self.dominate
                || self.attacks_at_most.is_some())
                && (self.board.is_some() || self.shape.is_empty()),
            Input,
            "an answer or a proof states its own question: drop --closed, --partial, --uncrossed, --dominate, --attacks-at-most, --omit and --wrap"
        );
        Ok(())
    }

    /// Prints the report of what was accepted, unless a picture has taken standard output.
    fn report(&self, json: &serde_json::Value, text: &str) -> Result<Status> {
        if self.print.json {
            output::print(&output::json_line(json)?)?;
        } else if !self.print.draws_on_stdout() {
            output::print(text)?;
        }
        Ok(Status::Answered)
    }
}

fn rejection(text: &str) -> serde_json::Value {
    json!({"format": REPORT_FORMAT, "checked": false, "reason": {"kind": "rejected", "text": output::with_flags(text)}})
}
