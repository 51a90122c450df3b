//! The answers of a command, run within this process. So any command and any flag will do.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use clap::{CommandFactory, FromArgMatches};
use serde_json::Value;

use super::template::Template;
use crate::api::sequence::{Inputs, Reply, Source};
use crate::cli::commands::Command;
use crate::cli::{Cli, Status, interrupt, output, usage_error, watchdog};
use crate::kernel::error::{Error, Result, Stop, bail, ensure};
use crate::kernel::question::Question;
use crate::run::{Options, file};

pub struct Commands {
    template: Template,
    timeout: Option<Duration>,
    has_read: Cell<bool>,
    /// Building it takes longer than a term of a sweep.
    parser: RefCell<clap::Command>,
}

impl Commands {
    pub fn new(words: &[String], timeout: Option<Duration>) -> Result<Self> {
        let (has_read, parser) = (Cell::new(false), Cli::command().into());
        Ok(Self { template: Template::new(words)?, timeout, has_read, parser })
    }

    pub fn parsed(&self, n: u32) -> Result<Cli> {
        let limit = self.timeout.map(|limit| format!("--timeout={}", limit.as_secs_f64()));
        let words = ["boardsat".into()].into_iter().chain(self.template.words(n));
        let words = words.chain(["--json".into()]).chain(limit);
        let matches = self.parser.borrow_mut().try_get_matches_from_mut(words);
        matches
            .and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches))
            .map_err(|usage| self.blame(n, usage_error(&usage)))
    }

    fn shown(&self, n: u32) -> String {
        shlex::try_join(self.template.words(n).iter().map(String::as_str)).unwrap_or_default()
    }

    fn blame(&self, n: u32, error: Error) -> Error {
        match error {
            Error::Input(_) => error.within(format_args!("`{}`", self.shown(n))),
            other => other,
        }
    }
}

impl Source for Commands {
    fn answer(&self, n: u32) -> Result<Reply> {
        let command = self.parsed(n)?.command;
        let (ended, text) = match interrupt::was_asked() {
            true => (Err(Error::Stopped(Stop::Interrupted)), String::new()),
            false => output::captured(|| command.run()),
        };
        watchdog::resume();
        let answer: Value = serde_json::from_str(&text).unwrap_or_default();
        Ok(match ended {
            Ok(Status::Answered) => {
                ensure!(
                    answer.is_object() && answer.get("shard").is_none(),
                    Input,
                    "`{}` does not give one whole answer: choose a command that does",
                    self.shown(n)
                );
                Ok(answer)
            }
            Ok(Status::Unsettled) => {
                Err(answer["reason"]["text"].as_str().unwrap_or("a limit was reached.").into())
            }
            Ok(Status::Rejected) => bail!(Failed, "`{}` failed", self.shown(n)),
            Err(Error::Stopped(stop)) => Err(format!("{stop}.")),
            Err(error) => return Err(self.blame(n, error)),
        })
    }

    fn plain_count(&self, n: u32) -> Option<(Question, Options)> {
        if !self.template.is_linear() {
            return None;
        }
        // What is wrong with a command is said when it is run.
        let read = || match self.parsed(n).ok()?.command {
            Command::Tour(args) => args.plain_count(),
            Command::Place(args) => args.plain_count(),
            _ => None,
        };
        // The notes on its inputs are given once, however many terms a sweep has.
        if self.has_read.replace(true) { output::quietly(read) } else { read() }
    }

    fn inputs(&self, n: u32) -> Result<Inputs> {
        let command = self.parsed(n)?.command;
        if matches!(command, Command::Theorem(_)) {
            return Ok(Inputs::Nothing);
        }
        Ok(
            match output::quietly(|| command.question())
                .transpose()
                .map_err(|error| self.blame(n, error))?
            {
                Some(question) if file::has_inputs() => Inputs::of(&question),
                Some(_) => Inputs::Nothing,
                None => Inputs::Unknown,
            },
        )
    }
}
