//! How to search, and for how long.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};

use super::values;
use crate::cli::interrupt;
use crate::kernel::error::{Result, bail, ensure};
use crate::run::{Method, Options, Shard, SolverChoice, gauge};

const MAX_THREADS: i64 = 4096;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum MethodName {
    Auto,
    Sat,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum SolverName {
    Cadical,
    Varisat,
    Splr,
}

/// The method, the solver and the limits.
#[derive(Debug, Args)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    /// auto, the default, uses the fastest sound method; sat uses clauses and the solver alone
    #[arg(long, ignore_case = true)]
    method: Option<MethodName>,
    /// Switch these strategies off, to measure what they are worth; a wrong name lists them all
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    without: Vec<String>,
    /// The embedded SAT solver
    #[arg(long, ignore_case = true)]
    solver: Option<SolverName>,
    /// A solver program that speaks DIMACS, with its arguments; no shell is involved
    #[arg(long, value_name = "COMMAND", conflicts_with = "solver")]
    external: Option<String>,
    /// The same seed gives the same answer at any number of threads
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// Stop with "unknown", and the best found so far, after this long
    #[arg(long, value_name = "SECONDS", value_parser = values::duration, allow_negative_numbers = true)]
    timeout: Option<Duration>,
    /// Stop with "unknown" rather than use more, like 512M or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    memory: Option<u64>,
}

impl SearchFlags {
    /// The options of the run. From here on, Ctrl-C triggers their `interrupt`.
    pub fn options(&self) -> Result<Options> {
        gauge::set_limit(self.memory);
        let options = Options {
            method: match self.method {
                None | Some(MethodName::Auto) => Method::Auto,
                Some(MethodName::Sat) => Method::Sat,
            },
            without: self.without.clone(),
            solver: self.solver()?,
            seed: self.seed,
            threads: self.threads.map(usize::from),
            timeout: self.timeout,
            memory: self.memory,
            interrupt: interrupt::catch(),
            ..Options::default()
        };
        options.validate_strategies().map(|()| options)
    }

    /// The first flag given that bears only on solving.
    pub fn solving_flag(&self) -> Option<&'static str> {
        let method = self.method.map(|_| "--method").or(self.without.first().map(|_| "--without"));
        method.or(self.solver.map(|_| "--solver")).or(self.external.as_ref().map(|_| "--external"))
    }

    fn solver(&self) -> Result<SolverChoice> {
        let choice = match (&self.external, self.solver) {
            (Some(command), _) => SolverChoice::External(split_command(command)?),
            (None, None) => SolverChoice::default(),
            (None, Some(SolverName::Cadical)) => SolverChoice::Cadical,
            (None, Some(SolverName::Varisat)) => SolverChoice::Varisat,
            (None, Some(SolverName::Splr)) => SolverChoice::Splr,
        };
        crate::sat::solver::require_available(&choice)?;
        Ok(choice)
    }
}

fn split_command(command: &str) -> Result<Vec<String>> {
    // A path may hold spaces and backslashes that are not meant as syntax.
    if command.contains(std::path::is_separator) && std::path::Path::new(command).is_file() {
        return Ok(vec![command.to_string()]);
    }
    let Some(words) = values::words(command) else {
        bail!(Input, "the command of --external has an unclosed quote: close it")
    };
    ensure!(
        !words.iter().any(|word| ["|", "<", ">", "&&", ";"].contains(&word.as_str())),
        Input,
        "--external runs one program without a shell: put the pipeline in a script, and name that"
    );
    Ok(words)
}

/// Runs that are spread over machines, or stopped and resumed.
#[derive(Debug, Args)]
#[command(next_help_heading = "Long runs")]
pub struct SplitFlags {
    /// Do only part I of N, from 1; `merge` joins the --json outputs
    #[arg(long, value_name = "I/N", value_parser = values::shard)]
    shard: Option<Shard>,
    /// Save the work in this file as it goes, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

impl SplitFlags {
    pub fn apply(&self, options: Options) -> Options {
        Options { shard: self.shard, checkpoint: self.checkpoint.clone(), ..options }
    }
}
