//! Checking answers and proofs: one, a line each, or a folder of them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Args, Expected, REPORT_FORMAT, rejection, theorem};
use crate::api::answer::{Reason, Verdict};
use crate::api::{self, Checked};
use crate::cli::certificates::write_lrat;
use crate::cli::{Status, ask, output};
use crate::format::input::{self, Stored};
use crate::kernel::check::Basis;
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::question::{GraphQuestion, Question};

fn require_expected(question: &Question, expected: &Expected) -> Result<()> {
    if expected.piece.is_none() && expected.board.is_none() {
        return Ok(());
    }
    // Every question about one piece stores it and its board as `graph` does.
    let stated = serde_json::to_value(question).and_then(GraphQuestion::deserialize);
    let Ok(GraphQuestion { piece, board, .. }) = stated else {
        bail!(Input, "this question is not about one piece on a board: drop --piece and --board")
    };
    ensure!(
        expected.piece.as_ref().is_none_or(|wanted| *wanted == piece)
            && expected.board.as_ref().is_none_or(|wanted| *wanted == board),
        Rejected,
        "the file is about the {piece} on {}, which is not what --piece and --board name",
        board.description()
    );
    Ok(())
}

fn check_one(stored: &Stored, expected: &Expected) -> Result<Checked> {
    stored.question().map_or(Ok(()), |question| require_expected(question, expected))?;
    match stored {
        Stored::Theorem(proof) => {
            ensure!(expected.board.is_none(), Input, "with --board, check a theorem by itself");
            let theorem = theorem::accept(proof, expected)?;
            ensure!(theorem.evidence.has_certified(), Rejected, "{}", theorem::SHOWS_NOTHING);
            Ok(Checked { shown: theorem.text, unchecked: Vec::new() })
        }
        Stored::Answer(answer) => api::check(answer),
        Stored::Proof(proof) => api::check_proof(proof),
    }
}

fn acceptance(stored: &Stored, checked: &Checked) -> Value {
    let question = match stored {
        Stored::Theorem(proof) => json!(proof.question()),
        _ => json!(stored.question()),
    };
    json!({
        "format": REPORT_FORMAT,
        "question": question,
        "checked": true,
        "shown": checked.shown,
        "unchecked": checked.unchecked.iter().map(|claim| output::with_flags(claim)).collect::<Vec<_>>(),
    })
}

pub fn check_text(args: &Args, expected: &Expected, text: &str) -> Result<Status> {
    let mut objects = input::read_stored(text);
    let (first, second) = (objects.next(), objects.next());
    let (Some((_, only)), None) = (&first, &second) else {
        let mut batch = Batch::new(args, expected)?;
        for (line, stored) in first.into_iter().chain(second).chain(objects) {
            batch.check(&format!("line {line}"), stored)?;
        }
        return batch.finish();
    };
    let stored = only.as_ref().map_err(Error::clone)?;
    if let Stored::Theorem(proof) = stored {
        return theorem::check(args, expected, proof);
    }
    let checked = check_one(stored, expected)?;
    match stored {
        Stored::Theorem(_) => {}
        Stored::Answer(answer) => {
            ensure!(
                args.lrat.is_none(),
                Input,
                "an answer holds no SAT proof: give --lrat a --proof file"
            );
            if args.print.picture_flag().is_some() {
                ask::draw(&answer.clone().verified(Basis::External)?, &args.print)?;
            }
        }
        Stored::Proof(proof) => {
            if let Some(flag) = args.print.picture_flag() {
                bail!(Input, "a proof holds no picture: give {flag} to the question itself");
            }
            args.lrat.as_deref().map_or(Ok(()), |prefix| write_lrat(Some(proof), prefix))?;
        }
    }
    let mut text = format!("Accepted. {}\n", checked.shown);
    if !checked.unchecked.is_empty() {
        text += &format!("Not checked: {}.\n", output::with_flags(&checked.unchecked.join("; ")));
    }
    args.report(&acceptance(stored, &checked), &text)
}

/// Adds the JSON files in a folder and those below it, in order of their names.
fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        let is_json = |extension: &std::ffi::OsStr| {
            ["json", "jsonl"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        };
        // A link to a folder is not followed, so there is no loop.
        if entry.file_type()?.is_dir() {
            collect(&path, files)?;
        } else if path.extension().is_some_and(is_json) {
            files.push(path);
        }
    }
    Ok(())
}

pub fn check_files(args: &Args, expected: &Expected) -> Result<Status> {
    let mut batch = Batch::new(args, expected)?;
    let mut files = Vec::new();
    for path in &args.files {
        let before = files.len();
        if path.is_dir() {
            collect(path, &mut files)
                .map_err(|error| Error::input(format!("cannot list {path:?}: {error}")))?;
        } else {
            files.push(path.clone());
        }
        ensure!(
            files.len() > before,
            Input,
            "{path:?} holds no .json or .jsonl file: name a folder of answers or proofs"
        );
    }
    for path in files {
        let name = path.display().to_string().escape_debug().to_string();
        match input::read_file(&path) {
            Ok(text) if input::is_json(&text) => {
                for (line, stored) in input::read_stored(&text) {
                    batch.check(&format!("{name}:{line}"), stored)?;
                }
            }
            Ok(_) => batch
                .check(&name, Err(Error::input("it is not JSON: check a typed tour by itself")))?,
            Err(error) => batch.check(&name, Err(error))?,
        }
    }
    batch.finish()
}

/// Many claims. Each failure is reported, and none hides the next.
struct Batch<'a> {
    args: &'a Args,
    expected: &'a Expected,
    accepted: u64,
    /// Of those accepted, the ones that also say something unchecked.
    in_part: u64,
    /// Answers of "unknown" that claim nothing.
    unknown: u64,
    rejected: u64,
    unreadable: u64,
}

impl<'a> Batch<'a> {
    fn new(args: &'a Args, expected: &'a Expected) -> Result<Self> {
        ensure!(
            args.lrat.is_none() && args.print.picture_flag().is_none(),
            Input,
            "--svg, --tikz and --lrat are for one answer or proof, and there are several: check that one by itself"
        );
        Ok(Self { args, expected, accepted: 0, in_part: 0, unknown: 0, rejected: 0, unreadable: 0 })
    }

    fn check(&mut self, source: &str, stored: Result<Stored>) -> Result<()> {
        let claims_nothing = matches!(&stored, Ok(Stored::Answer(answer))
            if answer.verdict == Verdict::Unknown && answer.verify(None, Basis::External).is_ok_and(|evidence| !evidence.has_certified()));
        let outcome = stored.and_then(|stored| Ok((check_one(&stored, self.expected)?, stored)));
        match &outcome {
            Ok((checked, _)) => {
                self.accepted += 1;
                self.in_part += u64::from(!checked.unchecked.is_empty());
            }
            Err(_) if claims_nothing => self.unknown += 1,
            Err(Error::Stopped(_)) => self.unknown += 1,
            Err(Error::Input(_)) => self.unreadable += 1,
            Err(_) => self.rejected += 1,
        }
        if self.args.print.json {
            let mut report = match &outcome {
                Ok((checked, stored)) => acceptance(stored, checked),
                Err(Error::Stopped(stop)) => {
                    let reason = Reason::stopped(*stop);
                    json!({"format": REPORT_FORMAT, "checked": false, "reason": reason})
                }
                Err(error) => rejection(&error.to_string()),
            };
            report["source"] = source.into();
            return output::print(&output::json_line(&report)?);
        }
        outcome.map_or_else(
            |error| {
                output::print(&format!("{source}: {}\n", output::with_flags(&error.to_string())))
            },
            |_| Ok(()),
        )
    }

    fn finish(self) -> Result<Status> {
        let total = self.accepted + self.unknown + self.rejected + self.unreadable;
        let mut summary = format!("Accepted {} of {total}.", self.accepted);
        for (count, what) in [
            (self.in_part, "Accepted for the solution, but not for all that is said of it"),
            (self.unknown, "Unknown, with nothing to check"),
            (self.rejected, "Rejected"),
            (self.unreadable, "Unreadable"),
        ] {
            if count > 0 {
                summary += &format!(" {what}: {count}.");
            }
        }
        if self.args.print.json {
            output::note(summary);
        } else {
            output::print(&(summary + "\n"))?;
        }
        ensure!(
            self.rejected > 0 || self.unreadable == 0,
            Input,
            "some input could not be read: mend or remove it"
        );
        Ok(match self {
            Self { rejected: 1.., .. } => Status::Rejected,
            Self { unknown: 1.., .. } => Status::Unsettled,
            _ => Status::Answered,
        })
    }
}
