//! What comes back for a question.

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::{PrintFlags, SearchFlags, SplitFlags};
use crate::cli::export::ExportFlags;
use crate::cli::{certificates, output};
use crate::kernel::error::Result;
use crate::kernel::question::place::Fraction;
use crate::run::{Options, UpTo};

/// The flags of every command that has solutions.
#[derive(Debug, Args)]
#[command(next_help_heading = "Solutions")]
pub struct QuestionFlags {
    /// Count the solutions exactly
    #[arg(long, conflicts_with_all = ["all", "limit"])]
    pub count: bool,
    /// With --count or --all: also count, or only list, those that differ up to symmetry
    #[arg(long)]
    pub distinct: bool,
    /// Widen the symmetries of --distinct by `shifts` of a wrapped board, or `swaps` of armies,
    /// symbols or numbers
    #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "distinct", value_parser = up_to)]
    pub up_to: Vec<UpTo>,
    /// List every solution, one a line
    #[arg(long, conflicts_with_all = ["svg", "tikz", "lrat"])]
    pub all: bool,
    /// List the first N solutions
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), conflicts_with_all = ["svg", "tikz", "proof", "lrat"])]
    pub limit: Option<u64>,
    /// Draw a solution exactly uniformly, by the seed; with --limit, N independent ones
    #[arg(long, conflicts_with_all = ["count", "all", "export"])]
    pub random: bool,
    /// Show what all the solutions of a placement or a puzzle agree on
    #[arg(long, conflicts_with_all = ["count", "all", "limit", "random", "export", "fen", "svg", "tikz", "proof", "lrat", "veripb"])]
    pub forced: bool,
    /// For an optimum: ask only whether the value V, or a better one, can be had
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    pub reach: Option<Fraction>,
    #[command(flatten)]
    pub print: PrintFlags,
    /// Print a placement as FEN, in place of the text
    #[arg(long, conflicts_with_all = ["json", "count", "export"], help_heading = "Output")]
    pub fen: bool,
    /// Write a self-contained certificate that `check` accepts
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub proof: Option<PathBuf>,
    /// Write the SAT part of the proof as PREFIX.cnf and PREFIX.lrat, for outside checkers
    #[arg(long, value_name = "PREFIX", help_heading = "Output")]
    pub lrat: Option<PathBuf>,
    #[command(flatten)]
    pub exports: ExportFlags,
    #[command(flatten)]
    pub search: SearchFlags,
}

fn up_to(word: &str) -> std::result::Result<UpTo, &'static str> {
    UpTo::ALL.into_iter().find(|each| each.name() == word).ok_or("choose from shifts and swaps")
}

impl QuestionFlags {
    /// The options of the run. From here on, Ctrl-C triggers their `interrupt`.
    pub fn options(&self) -> Result<Options> {
        let proof = self.proof.is_some() || self.lrat.is_some();
        let draws = self.random.then(|| self.limit.unwrap_or(1));
        let options = Options {
            distinct: self.distinct,
            up_to: self.up_to.clone(),
            draws,
            proof,
            ..self.search.options()?
        };
        self.exports.apply(options)
    }

    /// The same, before the question is read. From here on, the limits hold.
    pub fn start(&self) -> Result<Options> {
        self.options().inspect(|options| crate::cli::watchdog::start_clock(options.timeout, self))
    }

    /// The options of a run, if it asks for the default method's count and nothing else.
    pub fn plain_count(&self, split: &SplitFlags) -> Option<Options> {
        let options = split.apply(self.options().ok()?);
        let is_whole = options.shard.is_none() && options.checkpoint.is_none();
        let is_bare = !self.distinct
            && self.reach.is_none()
            && !options.proof
            && self.print.picture_flag().is_none()
            && !self.exports();
        (self.count && is_whole && is_bare && self.search.solving_flag().is_none())
            .then_some(options)
    }

    pub fn certificate_paths(&self) -> certificates::Paths {
        certificates::Paths {
            proof: self.proof.clone(),
            lrat: self.lrat.as_deref().map(certificates::lrat_paths),
            veripb: self.exports.veripb_paths(),
        }
    }

    /// Whether a picture or a proof takes the place of the answer.
    pub fn has_file_on_stdout(&self) -> bool {
        self.print.draws_on_stdout() || self.proof.as_deref().is_some_and(output::is_stdout)
    }

    pub fn exports(&self) -> bool {
        self.exports.file().is_some()
    }

    pub fn lists(&self) -> bool {
        self.all || self.limit.is_some()
    }
}
