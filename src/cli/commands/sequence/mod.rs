//! `boardsat sequence`.

mod child;
mod formula;
mod shortcut;
mod template;
mod terms;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use num_bigint::BigInt;
use serde::Serialize;

use crate::algo::recurrence::{Recurrence, SPARE_TERMS};
use crate::api::answer::{Reason, Verdict};
use crate::cli::{Status, flags, interrupt, output};
use crate::kernel::check::Basis;
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::run::{Options, Run};
use child::Reply;
use formula::Formula;
use shortcut::{Shortcut, Sweep};
use template::Template;
use terms::{Evidence, FORMAT, Terms};

const MAX_N: u32 = 1_000_000;
/// The checkpoint is saved after a term, if it is at least this old.
const SAVE_PAUSE: Duration = Duration::from_millis(200);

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

#[derive(Serialize)]
struct Report<'a> {
    format: u32,
    command: &'a [String],
    answer: Verdict,
    terms: BTreeMap<&'a u32, &'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recurrence: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
    evidence: &'a Evidence,
    method: &'static str,
    seconds: f64,
}

impl Args {
    pub fn run(mut self) -> Result<Status> {
        let started = Instant::now();
        self.tidy_command()?;
        let template = Template::new(&self.command)?;
        if let Some(path) = &self.checkpoint {
            ensure!(
                !output::is_stdout(path),
                Input,
                "a checkpoint is read and written: give it a file"
            );
            output::require_writable(path)?;
        }
        let mut known =
            Terms::open(&self.command, self.field.as_deref(), self.checkpoint.as_deref())?;

        let (first, last) = self.range;
        let is_count = self.field.as_deref().is_none_or(|field| field == "count");
        let has_work = self.recurrence || (first..=last).any(|n| !known.terms.contains_key(&n));
        let mut shortcut = match is_count && has_work {
            true => Shortcut::new(&template, self.range, self.timeout, self.recurrence)?,
            false => None,
        };
        let ended = self.stream(&template, shortcut.as_mut(), &mut known);
        self.save(&known)?;
        let unknown = ended?;

        let end = unknown.as_ref().map_or(last + 1, |unknown| unknown.0);
        let terms: BTreeMap<_, _> = known.terms.range(first..end).collect();
        let formula = match self.recurrence && !interrupt::was_asked() {
            true => self.formula(&terms, shortcut.as_ref())?,
            false => None,
        };
        let reason =
            unknown.map(|(n, why)| Reason::new("limit", format!("a({n}) is unknown: {why}")));
        let status = if reason.is_some() || interrupt::was_asked() {
            Status::Unsettled
        } else {
            Status::Answered
        };
        if !self.json {
            output::print(&formula.map(|formula| formula.comments()).unwrap_or_default())?;
            reason.into_iter().for_each(|reason| output::note(reason.text));
            return Ok(status);
        }
        output::print(&output::json_line(&Report {
            format: FORMAT,
            command: &self.command,
            answer: if reason.is_some() { Verdict::Unknown } else { Verdict::Yes },
            terms,
            recurrence: formula.map(|formula| formula.json()),
            reason,
            evidence: &known.evidence,
            method: if shortcut.is_some() { "one sweep" } else { "term by term" },
            seconds: started.elapsed().as_secs_f64(),
        })?)?;
        Ok(status)
    }

    /// Takes the command as people paste it, and refuses one that cannot give a term.
    fn tidy_command(&mut self) -> Result<()> {
        if let [quoted] = &self.command[..] {
            self.command = shlex::split(quoted).unwrap_or_default();
        }
        if self.command.first().is_some_and(|word| word == "boardsat") {
            self.command.remove(0);
        }
        self.json |= self.command.iter().any(|word| word == "--json");
        self.command.retain(|word| word != "--json");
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

    /// Finds and prints the terms in order. Returns the first n that is unknown, and why.
    fn stream(
        &self,
        template: &Template,
        mut shortcut: Option<&mut Shortcut>,
        known: &mut Terms,
    ) -> Result<Option<(u32, String)>> {
        interrupt::catch();
        let mut saved = Instant::now();
        for (place, n) in (self.range.0..=self.range.1).enumerate() {
            if !known.terms.contains_key(&n) {
                let reply = match shortcut.as_mut().map(|shortcut| shortcut.term(place)) {
                    None => child::ask(&self.words(template, n), self.field.as_deref())?,
                    Some(Err(Error::Stopped(stop))) => Reply::Unknown(format!("{stop}.")),
                    Some(count) => {
                        Reply::Term(count?.to_string(), [("count".into(), Basis::Search)].into())
                    }
                };
                match reply {
                    Reply::Term(term, evidence) => known.add(n, term, evidence),
                    Reply::Unknown(why) => return Ok(Some((n, why))),
                }
            }
            // The next term may take far longer, unless it comes from the same sweep.
            if shortcut.is_none() || saved.elapsed() >= SAVE_PAUSE {
                self.save(known)?;
                saved = Instant::now();
            }
            if !self.json && output::stream(&format!("{n} {}\n", known.terms[&n]))?.is_break() {
                return Ok(
                    Some((n + 1, "nobody reads the terms.".into())).filter(|_| self.recurrence)
                );
            }
        }
        Ok(None)
    }

    fn words(&self, template: &Template, n: u32) -> Vec<String> {
        let mut words = template.words(n);
        words.push("--json".into());
        words.extend(self.timeout.map(|limit| format!("--timeout={}", limit.as_secs_f64())));
        words
    }

    fn save(&self, known: &Terms) -> Result<()> {
        self.checkpoint.as_deref().map_or(Ok(()), |path| known.save(path))
    }

    /// The recurrence, proved if it can be and otherwise fitted; or a note that there is none to
    /// give.
    fn formula(
        &self,
        terms: &BTreeMap<&u32, &String>,
        shortcut: Option<&Shortcut>,
    ) -> Result<Option<Formula>> {
        if let Some(Shortcut { sweep: Sweep::Strip(strip), options }) = shortcut {
            match strip.recurrence(&Run::new(options)) {
                Ok(Some((proved, terms))) => {
                    return Ok(Some(Formula::new(proved, &terms, self.range.0, true)));
                }
                Ok(None) => output::note("The sweep has too many states to prove a recurrence."),
                Err(Error::Stopped(stop)) => {
                    output::note(format_args!("No recurrence was proved: {stop}."))
                }
                Err(error) => return Err(error),
            }
        }
        let Ok(terms) = terms.values().map(|term| term.parse()).collect::<Result<Vec<BigInt>, _>>()
        else {
            output::note("No recurrence is given: some terms are not whole numbers.");
            return Ok(None);
        };
        let run = Run::new(&Options { interrupt: interrupt::catch(), ..Options::default() });
        let fitted = Recurrence::least(&terms, SPARE_TERMS, &run)?;
        if fitted.is_none() {
            output::note(format_args!(
                "No recurrence is given: these {} terms fit none with {SPARE_TERMS} to spare. One of degree d needs at least 2d + {SPARE_TERMS}.",
                terms.len()
            ));
        }
        Ok(fitted.map(|fitted| Formula::new(fitted, &terms, self.range.0, false)))
    }
}
