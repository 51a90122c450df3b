//! Checking many answers and proofs: one a line, or folders of them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::json;

use super::{Args, rejection, worded};
use crate::api::answer::Reason;
use crate::cli::{Status, output};
use crate::format::check::{Expectation, REPORT_FORMAT, stored};
use crate::format::input::{self, Stored};
use crate::kernel::error::{Error, Result, ensure};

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

pub fn check_files(args: &Args, expected: &Expectation) -> Result<Status> {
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
pub struct Batch<'a> {
    args: &'a Args,
    expected: &'a Expectation,
    accepted: u64,
    /// Of those accepted, the ones that also say something unchecked.
    in_part: u64,
    /// Answers of "unknown" that claim nothing.
    unknown: u64,
    rejected: u64,
    unreadable: u64,
}

impl<'a> Batch<'a> {
    pub fn new(args: &'a Args, expected: &'a Expectation) -> Result<Self> {
        ensure!(
            args.lrat.is_none() && args.print.picture_flag().is_none(),
            Input,
            "--svg, --tikz and --lrat are for one answer or proof, and there are several: check that one by itself"
        );
        Ok(Self { args, expected, accepted: 0, in_part: 0, unknown: 0, rejected: 0, unreadable: 0 })
    }

    pub fn check(&mut self, source: &str, stored: Result<Stored>) -> Result<()> {
        let claims_nothing = stored.as_ref().is_ok_and(stored::claims_nothing);
        let outcome = stored.and_then(|stored| stored::check(&stored, self.expected)).map(worded);
        match &outcome {
            Ok(report) => {
                self.accepted += 1;
                self.in_part += u64::from(!report.unchecked.is_empty());
            }
            Err(_) if claims_nothing => self.unknown += 1,
            Err(Error::Stopped(_)) => self.unknown += 1,
            Err(Error::Input(_)) => self.unreadable += 1,
            Err(_) => self.rejected += 1,
        }
        if self.args.print.json {
            let mut report = match &outcome {
                Ok(report) => json!(report),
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

    pub fn finish(self) -> Result<Status> {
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
