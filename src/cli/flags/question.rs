//! What comes back for a question.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use super::SearchFlags;
use crate::cli::export::ExportFlags;
use crate::cli::output;
use crate::kernel::error::{Result, ensure};
use crate::run::Options;

/// The forms in which one answer can be shown.
#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub struct PrintFlags {
    /// Print JSON: one object, or one a line for a list
    #[arg(long)]
    pub json: bool,
    /// Draw the solution, or the reason that there is none
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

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
    /// List every solution, one a line
    #[arg(long, conflicts_with_all = ["svg", "proof", "lrat"])]
    pub all: bool,
    /// List the first N solutions
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), conflicts_with_all = ["svg", "proof", "lrat"])]
    pub limit: Option<u64>,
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

impl QuestionFlags {
    /// The options of the run. From here on, Ctrl-C triggers their `interrupt`.
    pub fn options(&self) -> Result<Options> {
        let proof = self.proof.is_some() || self.lrat.is_some();
        self.exports.apply(Options { distinct: self.distinct, proof, ..self.search.options()? })
    }

    pub fn exports(&self) -> bool {
        self.exports.file().is_some()
    }

    pub fn lists(&self) -> bool {
        self.all || self.limit.is_some()
    }
}

impl PrintFlags {
    /// Refuses outputs that cannot be written or would overwrite each other. `others` are the
    /// command's further files.
    pub fn require_writable(&self, others: &[&Path]) -> Result<()> {
        let paths: Vec<&Path> = self.svg.as_deref().into_iter().chain(others.to_vec()).collect();
        let streams = paths.iter().filter(|path| output::is_stdout(path)).count();
        ensure!(
            streams + usize::from(self.json) <= 1,
            Input,
            "two outputs would share standard output: give one of them a file"
        );
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into());
        for (place, path) in paths.iter().enumerate() {
            ensure!(
                *path == Path::new("/dev/null")
                    || paths[..place].iter().all(|other| absolute(other) != absolute(path)),
                Input,
                "two outputs would be written to {path:?}: give each its own file"
            );
            output::require_writable(path)?;
        }
        Ok(())
    }
}
