//! `boardsat theorem`.

use std::path::PathBuf;

use crate::api;
use crate::cli::certificates::write_theorem;
use crate::cli::flags::{self, PrintFlags, SearchFlags};
use crate::cli::progress::Reporter;
use crate::cli::{Status, output, watchdog};
use crate::format::{picture, text};
use crate::kernel::board::Squares;
use crate::kernel::error::Result;
use crate::kernel::theorem::TheoremQuestion;

/// Find and prove which rectangles, of any size, a leaper can tour
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat theorem knight --closed
  boardsat theorem knight --rows 3 --svg three.svg
  boardsat theorem camel --proof camel.json
  boardsat check camel.json --board 100x200 --svg camel.svg")]
#[command(mut_arg("timeout", |arg| arg.help("Stop after this long, and leave the remaining boards unknown")))]
#[command(mut_arg("svg", |arg| arg.help("Draw the figure of each case")))]
#[command(mut_arg("method", |arg| arg.hide(true)))]
pub struct Args {
    /// A name such as knight, a leaper 2,3, or a sum such as 0,5+3,4
    piece: String,
    /// Only the boards of M ranks, of every length
    #[arg(long, value_name = "M")]
    rows: Option<u32>,
    /// Leave the ends free, which includes tours whose ends are a move apart (the default)
    #[arg(long, conflicts_with = "closed")]
    open: bool,
    /// End a move away from the start
    #[arg(long)]
    closed: bool,
    /// The colour to tour [default: dark for a piece that never changes colour, otherwise all]
    #[arg(long, value_name = "COLOUR", value_parser = flags::squares(), ignore_case = true)]
    squares: Option<Squares>,
    #[command(flatten)]
    print: PrintFlags,
    /// Write one certificate for the whole statement, which `check` accepts
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let Self { rows, closed, squares, print, proof, .. } = self;
        let question = TheoremQuestion { piece: self.piece.parse()?, closed, rows, squares };
        question.validate()?;
        print.require_writable(proof.as_deref().as_slice())?;
        let mut options = self.search.options()?;
        let reporter = Reporter::attach(&mut options, false);
        let theorem = api::theorem(&question, &options)?;
        watchdog::stand_down();
        drop(reporter);

        // The statement is printed even if a file cannot be saved.
        let saved = proof.as_deref().map_or(Ok(()), |path| write_theorem(&theorem, path));
        let written = saved.and(print.draw(|| picture::theorem(&theorem)));
        if print.json {
            output::print_json(&theorem, written.as_ref().err())?;
        } else if !print.draws_on_stdout() && !proof.as_deref().is_some_and(output::is_stdout) {
            output::print(&text::theorem(&theorem, output::style())?)?;
        }
        written?;
        Ok(if theorem.is_settled() { Status::Answered } else { Status::Unsettled })
    }
}
