//! `boardsat sequence`.

mod source;
mod template;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::api::answer::Verdict;
use crate::api::sequence::{Checkpoint, MAX_N, Sequence, Term, Terms};
use crate::cli::{Status, flags, interrupt, output, watchdog};
use crate::kernel::error::{Result, bail, ensure};
use source::Commands;

/// Run a command for each n of a range, and print the results as an OEIS b-file
#[derive(Debug, clap::Args)]
#[command(after_help = with_places("\
Examples:
  boardsat sequence 1..8 -- place queen {n} --pieces {n} --count
  boardsat sequence 1..30 --recurrence -- tour knight 3x{2n} --closed --count
  boardsat sequence 1..6 --field distinct -- tour wazir {n} --count --distinct
  boardsat sequence 1..14 --timeout 60 --checkpoint knights.json -- place knight {n} --dominate"))]
pub struct Args {
    /// The first and the last n, like 1..20
    #[arg(value_name = "A..B", value_parser = range)]
    range: (u32, u32),
    /// The field of the command's --json that is the term, like distinct or reentrant.count
    /// [default: count with --count, otherwise value or size]
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
    /// The term for an n whose optimum has no solution, like 0 or -1 [default: no term]
    #[arg(long, value_name = "TERM", allow_negative_numbers = true)]
    none: Option<i64>,
    /// Also give the least linear recurrence and the generating function: proved for a strip,
    /// otherwise only fitted
    #[arg(long)]
    recurrence: bool,
    /// Stop with "unknown" at the first term that takes longer than this
    #[arg(long, value_name = "SECONDS", value_parser = flags::duration, allow_negative_numbers = true)]
    timeout: Option<Duration>,
    /// Save the terms in this file as they come, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[arg(help = with_places("The command, with {n}, {2n}, {2n+1} or the like where the number goes"))]
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<String>,
}

/// clap takes `{n}` for a line break. An empty style inside hides it, and is never printed.
fn with_places(help: &str) -> String {
    help.replace("{n}", "{n\x1b[0m}")
}

fn range(text: &str) -> Result<(u32, u32), String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.trim().parse(), last.trim_start_matches('=').trim().parse()) {
        (Ok(first), Ok(last)) if first <= last && last <= MAX_N => Ok((first, last)),
        _ => Err(format!("write the first and the last n, from 0 to {MAX_N}, like 1..20")),
    }
}

/// Prints what is left once the terms have come.
fn conclude(command: &[String], terms: &Terms, json: bool) -> Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        #[serde(flatten)]
        terms: &'a Terms,
        command: &'a [String],
    }
    terms.notes.iter().for_each(output::note);
    if json {
        return output::print_json(&Report { terms, command }, None);
    }
    terms.reason.iter().for_each(|reason| output::note(&reason.text));
    output::print(&terms.recurrence.as_ref().map(ToString::to_string).unwrap_or_default())
}

/// A line of a b-file, which holds whole numbers and comments.
fn line(Term { n, value, .. }: &Term) -> Result<String> {
    let Some(value) = value else {
        return Ok(format!("# a({n}) does not exist: there is no solution.\n"));
    };
    ensure!(
        !value.contains('/'),
        Input,
        "a({n}) is {value}, and a b-file holds whole numbers: scale the values, or use --json"
    );
    Ok(format!("{n} {value}\n"))
}

impl Args {
    pub fn run(mut self) -> Result<Status> {
        let started = Instant::now();
        self.tidy_command()?;
        let Self { range: (first, last), field, none, recurrence, json, command, .. } = self;
        let source = Commands::new(&command, self.timeout)?;
        source.parsed(first)?.heed_logging();
        let open = |path: &Path| {
            ensure!(
                !output::is_stdout(path),
                Input,
                "a checkpoint is read and written: give it a file"
            );
            output::require_writable(path)?;
            Checkpoint::open(path, &command, field.as_deref())
        };
        let checkpoint = self.checkpoint.as_deref().map(open).transpose()?;

        // The terms so far and the next n, for the watchdog.
        let so_far = Arc::new(Mutex::new((Terms::new(), first)));
        let (shared, words) = (so_far.clone(), command.clone());
        watchdog::enclose(move |stop| {
            let (terms, next) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            terms.stop_at(*next, &format!("{stop}."));
            terms.seconds = started.elapsed().as_secs_f64();
            output::end_capture();
            conclude(&words, terms, json).is_ok()
        });
        let mut visit = |term: &Term| {
            let flow = if json { ControlFlow::Continue(()) } else { output::stream(&line(term)?)? };
            let (terms, next) = &mut *so_far.lock().unwrap_or_else(PoisonError::into_inner);
            *next = term.n + 1;
            if json {
                terms.add(term);
            }
            Ok(flow)
        };

        let sequence = Sequence { field, none, recurrence, ..Sequence::new(first..=last) };
        let terms = sequence.run(&source, checkpoint, &interrupt::catch(), &mut visit)?;
        watchdog::stand_down();
        conclude(&command, &terms, json)?;
        let is_cut_short = terms.verdict == Verdict::Unknown || interrupt::was_asked();
        Ok(if is_cut_short { Status::Unsettled } else { Status::Answered })
    }

    /// Takes the command as people paste it, and refuses one that cannot give a term.
    fn tidy_command(&mut self) -> Result<()> {
        if let [quoted] = &self.command[..] {
            self.command = flags::words(quoted).unwrap_or_default();
        }
        if self.command.first().is_some_and(|word| word == "boardsat") {
            self.command.remove(0);
        }
        self.json |= self.command.iter().any(|word| word == "--json");
        output::set_json(self.json);
        self.command.retain(|word| word != "--json");
        let is_stream = |word: &&String| {
            let path = Path::new(word.rsplit('=').next().unwrap_or_default());
            path == Path::new("-") || (path != Path::new("/dev/null") && output::is_stream(path))
        };
        if let Some(stream) = self.command.iter().find(is_stream) {
            bail!(Input, "{stream} is a stream, which could serve only one term: name a file");
        }
        let has = |flag| self.command.iter().any(|word| word.split('=').next() == Some(flag));
        ensure!(
            self.timeout.is_none() || !has("--timeout"),
            Input,
            "--timeout is given both before and after --: keep one"
        );
        match ["--all", "--limit", "--shard", "--dimacs"].into_iter().find(|flag| has(flag)) {
            Some(flag) => bail!(Input, "a term is one whole answer: drop {flag} from the command"),
            None => Ok(()),
        }
    }
}
