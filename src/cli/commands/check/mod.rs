//! `boardsat check`. It reports as verified only what the checker itself accepted.

mod batch;

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::cli::certificates::write_lrat;
use crate::cli::flags::{BoardFlags, GraphFlags, PrintFlags, read_board};
use crate::cli::{Status, ask, output};
use crate::format::check::{Expectation, REPORT_FORMAT, Report, stored, typed};
use crate::format::input::{self, ReadAs, Stored};
use crate::kernel::board::Piece;
use crate::kernel::error::{Error, Result, bail, ensure};
use batch::Batch;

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
    /// With a DIMACS export: an outside solver's LRAT proof of it. With a proof: write its SAT part
    /// as FILE.cnf and FILE.lrat, for outside checkers
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    lrat: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let read_as = self.shape.read_as();
        let board = self.board.as_deref().map(|board| read_board(board, &read_as)).transpose()?;
        let graph = self.graph.read()?;
        let token = graph.as_ref().map(|_| Piece::token());
        let expected = Expectation {
            piece: self.piece.as_deref().map(str::parse).transpose()?.or(token),
            board: board.or(graph).map(|board| self.shape.apply(board, &read_as)).transpose()?,
            closed: self.closed,
            partial: self.partial,
            uncrossed: self.uncrossed,
            dominate: self.dominate,
            attacks_at_most: self.attacks_at_most,
            // These words hold for the board's files too, so `read_as` carries them.
            read_as: Vec::new(),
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
                    self.refuse_typed_flags(&expected, &read_as)?;
                    self.check_stored(&expected, &text)
                } else if let Some(path) = &self.lrat
                    && text.lines().any(|line| line.starts_with("p cnf"))
                {
                    self.refuse_typed_flags(&expected, &read_as)?;
                    let unread = |error| Error::input(format!("cannot read {path:?}: {error}"));
                    let proof = BufReader::new(File::open(path).map_err(unread)?);
                    stored::refutation(&text, proof, &expected).and_then(|x| self.show(x))
                } else {
                    self.check_typed(&expected, &read_as, file, &text)
                }
            }
            _ => {
                self.refuse_typed_flags(&expected, &read_as)?;
                batch::check_files(&self, &expected)
            }
        };
        if let Err(error @ Error::Rejected(text)) = &checked {
            output::complain_beside(rejection(text), error);
            return Ok(Status::Rejected);
        }
        checked
    }

    fn refuse_typed_flags(&self, expected: &Expectation, read_as: &ReadAs) -> Result<()> {
        read_as.require_heeded()?;
        ensure!(
            !expected.is_of_typed_text() && (self.board.is_some() || self.shape.is_empty()),
            Input,
            "an answer or a proof states its own question: drop --closed, --partial, --uncrossed, --dominate, --attacks-at-most, --omit and --wrap"
        );
        Ok(())
    }

    fn check_typed(
        &self,
        expected: &Expectation,
        read_as: &ReadAs,
        file: &Path,
        text: &str,
    ) -> Result<Status> {
        ensure!(self.lrat.is_none(), Input, "typed text has no SAT proof: drop --lrat");
        let reshape = &|board| self.shape.apply(board, read_as);
        let mut note = |note: String| output::note(output::with_flags(&note));
        self.show(typed::Reader { expected, read_as, reshape }.check(text, file, &mut note)?)
    }

    fn check_stored(&self, expected: &Expectation, text: &str) -> Result<Status> {
        let mut objects = input::read_stored(text);
        let only = match (objects.next(), objects.next()) {
            (Some((_, only)), None) => only?,
            (first, second) => {
                let mut batch = Batch::new(self, expected)?;
                for (line, stored) in first.into_iter().chain(second).chain(objects) {
                    batch.check(&format!("line {line}"), stored)?;
                }
                return batch.finish();
            }
        };
        match (&only, self.lrat.is_some(), self.print.picture_flag(), &expected.board) {
            (Stored::Theorem(_), true, ..) => {
                bail!(Input, "a theorem has no one SAT proof: drop --lrat")
            }
            (Stored::Theorem(proof), .., Some(board)) => {
                return ask::show(
                    &stored::theorem(proof, expected)?.answer_for(board)?,
                    &self.print,
                );
            }
            (Stored::Theorem(_), _, Some(_), _) => bail!(
                Input,
                "add --board to draw the tour of one board, or give the picture's flag to `theorem` itself"
            ),
            (Stored::Answer(_), true, ..) => {
                bail!(Input, "an answer holds no SAT proof: give --lrat a --proof file")
            }
            (Stored::Proof(_), _, Some(flag), _) => {
                bail!(Input, "a proof holds no picture: give {flag} to the question itself")
            }
            _ => {}
        }
        let report = stored::check(&only, expected)?;
        if let (Stored::Proof(proof), Some(prefix)) = (&only, &self.lrat) {
            write_lrat(Some(proof), prefix)?;
        }
        self.show(report)
    }

    /// Draws the solution and prints the report, unless the picture has taken standard output.
    fn show(&self, report: Report) -> Result<Status> {
        let report = worded(report);
        report.answer.iter().try_for_each(|answer| ask::draw(answer, &self.print))?;
        if self.print.json {
            output::print_json(&report, None)?;
        } else if !self.print.draws_on_stdout() {
            output::print(&report.text())?;
        }
        Ok(Status::Answered)
    }
}

/// The report, with each setting that it names written as its flag.
fn worded(mut report: Report) -> Report {
    report.unchecked.iter_mut().for_each(|claim| *claim = output::with_flags(claim));
    report
}

fn rejection(text: &str) -> serde_json::Value {
    json!({"format": REPORT_FORMAT, "checked": false, "reason": {"kind": "rejected", "text": output::with_flags(text)}})
}
