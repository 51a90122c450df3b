//! `boardsat survey`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::api::batch::survey::{Archive, Entry, Survey};
use crate::cli::flags::{self, PrintFlags, SearchFlags, SplitFlags};
use crate::cli::progress::Reporter;
use crate::cli::{Status, certificates, host, output};
use crate::format::survey::{Table, page};
use crate::kernel::board::{Squares, Wrap};
use crate::kernel::error::{Error, Result};
use crate::kernel::proof::Proof;
use crate::kernel::question::Question;

/// The time for each question, unless `--timeout` is given.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// Decide open and closed tours over ranges of boards
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat survey zebra --rows 5..8 --cols 5..16
  boardsat survey knight --rows 3..6 --cols 3..10 --html knight.html --csv knight.csv
  boardsat survey giraffe --rows 2..5 --cols 7..10 --proof giraffe")]
#[command(mut_arg("timeout", |arg| arg.help("Give up on each tour of each board after this long [default: 60]")))]
#[command(mut_arg("svg", |arg| arg.help("Draw the grid")))]
pub struct Args {
    /// A name such as knight, a leaper 2,3, a rider rider:1,3, or a sum such as 0,5+3,4
    piece: String,
    /// The numbers of ranks, both ends included; or one number
    #[arg(long, value_name = "A..B", value_parser = range)]
    rows: (u32, u32),
    /// The numbers of files, both ends included; or one number
    #[arg(long, value_name = "C..D", value_parser = range)]
    cols: (u32, u32),
    /// The colour to tour [default: dark for a piece that never changes colour, otherwise all]
    #[arg(long, value_name = "COLOUR", value_parser = flags::squares(), ignore_case = true)]
    squares: Option<Squares>,
    /// Join opposite edges, into cylinders or tori
    #[arg(long, value_name = "EDGES", value_parser = flags::wrap(), ignore_case = true)]
    wrap: Option<Wrap>,
    #[command(flatten)]
    table: TableFlags,
    /// Write every tour and proof into this folder, which `check` verifies in one call
    #[arg(long, value_name = "FOLDER", help_heading = "Output")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    split: SplitFlags,
}

/// The forms in which a survey can be shown.
#[derive(Debug, clap::Args)]
pub struct TableFlags {
    #[command(flatten)]
    pub print: PrintFlags,
    /// Write a survey as a table, with a record for each board and kind of tour
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub csv: Option<PathBuf>,
    /// Write a survey as one page, where a click on a board shows its tour or why it has none
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub html: Option<PathBuf>,
}

fn range(text: &str) -> Result<(u32, u32), &'static str> {
    let ends = ["..=", "..", "-"].iter().find_map(|dots| text.split_once(dots));
    let (first, last) = ends.unwrap_or((text, text));
    let ends = first.trim().parse().ok().zip(last.trim().parse().ok());
    ends.ok_or("write the first and the last, like 5..16, or one number")
}

impl TableFlags {
    pub fn require_writable(&self, other: Option<&Path>) -> Result<()> {
        let files = [self.csv.as_deref(), self.html.as_deref(), other];
        self.print.require_writable(&files.into_iter().flatten().collect::<Vec<_>>())
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.csv, &self.html].into_iter().flat_map(Option::as_deref).chain(self.print.pictures())
    }

    /// Prints the entry's two lines, if JSON is wanted.
    pub fn stream(&self, entry: &Entry) -> Result<ControlFlow<()>> {
        if !self.print.json {
            return Ok(ControlFlow::Continue(()));
        }
        output::stream(&(output::json_line(&entry.closed)? + &output::json_line(&entry.open)?))
    }

    /// Writes the files, and prints the grid unless something else takes standard output.
    pub fn show(&self, table: &Table) -> Result<Status> {
        let written = [
            self.csv.as_ref().map(|path| output::write_with(path, |out| table.write_csv(out))),
            self.html.as_ref().map(|path| output::write_file(path, &page(table)?)),
            Some(
                self.print.refuse_numbers().and_then(|()| self.print.draw(|| Ok(table.picture()))),
            ),
        ];
        if !self.print.json && !self.files().any(output::is_stdout) {
            output::print(&table.text())?;
        }
        written.into_iter().flatten().collect::<Result<()>>()?;
        Ok(if table.entries.iter().all(Entry::is_settled) {
            Status::Answered
        } else {
            Status::Unsettled
        })
    }
}

struct Folder<'a>(&'a Path);

impl<'a> Folder<'a> {
    fn create(path: &'a Path) -> Result<Self> {
        let refuse = |why: String| {
            Error::input(format!("cannot keep proofs in {path:?}: {why}; name a folder"))
        };
        if output::is_stdout(path) {
            return Err(refuse("there is a file for each".into()));
        }
        std::fs::create_dir_all(path).map_err(|error| refuse(error.to_string()))?;
        output::require_writable(&path.join("proof.json")).map(|()| Self(path))
    }
}

impl Archive for Folder<'_> {
    fn question(&self, name: &str) -> Option<Question> {
        certificates::older(&self.0.join(name))?.question().cloned()
    }

    fn store(&self, name: &str, proof: &Proof) -> Result<()> {
        output::write_file(&self.0.join(name), &output::json_line(proof)?)
    }
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let Self { rows, cols, squares, wrap, table: flags, .. } = self;
        let survey = Survey { piece: self.piece.parse()?, rows, cols, squares, wrap };
        survey.validate()?;
        flags.print.refuse_numbers()?;
        let mut options = self.split.apply(self.search.options()?);
        options.timeout.get_or_insert(DEFAULT_TIMEOUT);
        let folder = self.proof.as_deref().map(Folder::create).transpose()?;
        flags.require_writable(options.checkpoint.as_deref())?;
        // Files are worth finishing after the reader of standard output has gone.
        let has_files = folder.is_some() || flags.files().next().is_some();
        let reporter = Reporter::attach(&mut options, flags.print.json);
        let (mut entries, host) = (Vec::new(), host::current());
        let ended = survey.run(&options, folder.as_ref().map(|folder| folder as _), |entry| {
            let flow = host::within(host.clone(), || flags.stream(&entry))?;
            entries.push(if flags.html.is_some() { entry } else { entry.summary() });
            Ok(if has_files { ControlFlow::Continue(()) } else { flow })
        });
        drop(reporter);
        let table = Table { survey: &survey, entries: &entries };
        // A part of a table must not replace the files of a whole one.
        if matches!(ended, Err(Error::Stopped(_)))
            && !flags.print.json
            && !flags.files().any(output::is_stdout)
        {
            output::print(&table.text())?;
        }
        let status = ended.and_then(|()| flags.show(&table))?;
        Ok(if options.shard.is_some() { Status::Answered } else { status })
    }
}
