//! Flags to a question; an answer to the terminal and an exit status.

#[cfg(target_os = "linux")]
mod address_space;
mod ask;
mod certificates;
mod commands;
#[cfg(unix)]
mod environment;
mod export;
mod flags;
mod folder;
#[cfg_attr(target_os = "wasi", allow(dead_code))]
mod host;
mod interrupt;
mod output;
#[cfg_attr(target_os = "wasi", path = "progress_in_page.rs")]
mod progress;
// WASI has no thread to patrol on: there the page ends a run that is overdue.
#[cfg_attr(target_os = "wasi", allow(dead_code))]
mod watchdog;

use std::ffi::OsString;
use std::sync::LazyLock;

use clap::{ArgAction, Parser};
use log::LevelFilter;

use crate::api::answer::Answer;
use crate::kernel::error::{Error, Stop};
use crate::run::{Options, Run};
pub use host::{Event, HostedCommand};

static VERSION: LazyLock<String> = LazyLock::new(|| {
    format!("{} ({})", env!("CARGO_PKG_VERSION"), crate::sat::solver::versions().join(", "))
});

const EXAMPLES: &str = "\
Examples:
  boardsat ponder
  boardsat tour zebra 5x16
  boardsat tour giraffe 11 --proof giraffe.json
  boardsat place queen 8 --count --distinct

Exit status:
  0 answered, yes or no   1 rejected or failed   2 bad usage or input
  3 unknown: a limit was reached                 130 interrupted";

/// Tours, placements and puzzles of pieces on a board: witnesses, exact counts and checkable proofs
#[derive(Debug, Parser)]
#[command(name = "boardsat", version = VERSION.as_str(), after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Log what is being done, on standard error; repeat for more
    #[arg(short, long, global = true, action = ArgAction::Count, help_heading = "Logging", display_order = 900)]
    verbose: u8,
    /// Print no notes or progress on standard error
    #[arg(
        short,
        long,
        global = true,
        conflicts_with = "verbose",
        help_heading = "Logging",
        display_order = 901
    )]
    quiet: bool,
}

/// How a command ended, other than by an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Yes or no; or a claim was accepted.
    Answered,
    /// A claim was refused, and the command has said why.
    Rejected,
    /// Unknown, or an optimum that is not proved.
    Unsettled,
}

impl Status {
    pub(crate) fn of(answer: &Answer) -> Self {
        if answer.is_settled() || answer.is_finished_shard() {
            Self::Answered
        } else {
            Self::Unsettled
        }
    }
}

impl Cli {
    fn log_level(&self) -> Option<LevelFilter> {
        match self.verbose {
            _ if self.quiet => Some(LevelFilter::Error),
            0 => None,
            1 => Some(LevelFilter::Info),
            2 => Some(LevelFilter::Debug),
            _ => Some(LevelFilter::Trace),
        }
    }

    fn start_logging(&self) {
        let mut logger = env_logger::Builder::new();
        let filters = std::env::var("RUST_LOG").ok().filter(|filters| !filters.is_empty());
        let filters = filters.filter(|_| self.log_level().is_none());
        match &filters {
            Some(filters) => logger.parse_filters(filters),
            None => logger.filter_module("boardsat", LevelFilter::Trace),
        };
        // A host program may have a logger already.
        if logger.try_init().is_ok() && filters.is_none() {
            log::set_max_level(LevelFilter::Warn);
        }
        self.heed_logging();
    }

    /// Applies any `-v` or `-q`. The command of a sequence may have its own.
    fn heed_logging(&self) {
        if let Some(level) = self.log_level() {
            log::set_max_level(level);
            output::set_quiet(self.quiet);
        }
    }
}

/// The first paragraph of what clap would print, which is the cause.
fn usage_error(usage: &clap::Error) -> Error {
    let text = usage.to_string();
    let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    Error::input(Vec::from_iter(cause.split_whitespace()).join(" "))
}

/// Runs the program as this whole process, and gives its exit status. `words` start with its name.
pub fn run_command_line(words: Vec<OsString>) -> u8 {
    #[cfg(unix)]
    environment::shed_fatal_variables();
    // Read apart from the other flags, so that it holds for a mistake in them too.
    output::set_json(words.iter().any(|word| word == "--json"));
    let cli = match Cli::try_parse_from(words) {
        Ok(cli) => cli,
        Err(usage) => {
            // With the stream closed there is nobody to tell.
            let _ = usage.print();
            if !usage.use_stderr() {
                return 0;
            }
            output::print_error(serde_json::json!({}), &usage_error(&usage));
            return 2;
        }
    };
    cli.start_logging();
    #[cfg(not(target_os = "wasi"))]
    watchdog::start();
    let _budget = Run::new(&Options::default()).enter();
    let outcome = cli.command.run();
    watchdog::stand_down();
    if let Err(error) = &outcome {
        output::complain(error);
    }
    match outcome {
        Ok(Status::Answered) => 0,
        Ok(Status::Rejected) | Err(Error::Rejected(_) | Error::Failed(_)) => 1,
        Err(Error::Input(_)) => 2,
        Err(Error::Stopped(Stop::Interrupted)) => interrupt::STATUS,
        Ok(Status::Unsettled) if interrupt::was_asked() => interrupt::STATUS,
        Ok(Status::Unsettled) | Err(Error::Stopped(_)) => 3,
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_are_consistent_and_every_command_shows_examples() {
        let cli = super::Cli::command();
        for command in cli.get_subcommands() {
            let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(examples.contains(&format!("boardsat {}", command.get_name())), "{command}");
        }
        cli.debug_assert();
    }
}
