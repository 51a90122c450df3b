//! `boardsat completions` and `boardsat man`, both made from the flags' own descriptions.

use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::{Cli, Status, output};
use crate::kernel::error::{Error, Result};

/// Print a script that completes commands and flags in a shell
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat completions bash > boardsat.bash
  boardsat completions zsh > _boardsat")]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Status> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "boardsat", &mut script);
        output::print(&String::from_utf8_lossy(&script))?;
        Ok(Status::Answered)
    }
}

/// Print the man page, or write one for each command
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat man > boardsat.1
  boardsat man --dir man1")]
pub struct Man {
    /// Write boardsat.1, boardsat-tour.1 and the rest into this folder
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<Status> {
        let mut program = Cli::command().disable_help_subcommand(true);
        program.build();
        let page = |command: &clap::Command| {
            let source = concat!("boardsat ", env!("CARGO_PKG_VERSION"));
            clap_mangen::Man::new(command.clone()).source(source)
        };
        let Some(folder) = self.dir else {
            output::write_with(Path::new("-"), |out| page(&program).render(out))?;
            return Ok(Status::Answered);
        };
        std::fs::create_dir_all(&folder)
            .map_err(|error| Error::input(format!("cannot make the folder {folder:?}: {error}")))?;
        for page in std::iter::once(&program).chain(program.get_subcommands()).map(page) {
            output::write_with(&folder.join(page.get_filename()), |out| page.render(out))?;
        }
        Ok(Status::Answered)
    }
}
