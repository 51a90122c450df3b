//! One answer for each file of a folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::ask::ask;
use super::flags::QuestionFlags;
use super::{Status, interrupt, output, watchdog};
use crate::format::input;
use crate::kernel::error::{Error, Result, Stop, bail, ensure};
use crate::kernel::question::Question;
use crate::run::Options;

/// Asks the `question` that each file's text gives. The time limit is for each file, and an error
/// in one is reported in its place. The status is the worst of all.
pub fn ask_each(
    folder: &Path,
    flags: &QuestionFlags,
    options: &Options,
    mut question: impl FnMut(String) -> Result<Question>,
) -> Result<Status> {
    refuse_senseless(flags, options)?;
    let files = files(folder)
        .map_err(|error| Error::input(format!("cannot read the folder {folder:?}: {error}")))?;
    ensure!(!files.is_empty(), Input, "the folder {folder:?} holds no file");

    let (mut status, mut errors) = (Status::Answered, Vec::new());
    for (place, file) in files.iter().enumerate() {
        if interrupt::was_asked() {
            return Err(Error::Stopped(Stop::Interrupted));
        }
        let gap = if place == 0 { "" } else { "\n" };
        let name = file.to_string_lossy();
        if !flags.print.json {
            output::print(&format!("{gap}==> {} <==\n", name.replace(char::is_control, " ")))?;
        }
        if output::is_unread() {
            break;
        }
        output::set_file(Some(&name));
        watchdog::start_clock(options.timeout, flags);
        let asked = input::read_file(file).and_then(&mut question);
        match asked.and_then(|question| ask(&question, flags, options.clone())) {
            Ok(Status::Answered) => {}
            Ok(other) => status = other,
            Err(error) => {
                watchdog::stand_down();
                output::complain(&error);
                match error {
                    Error::Stopped(_) => status = Status::Unsettled,
                    error => errors.push(error),
                }
            }
        }
        output::set_file(None);
        output::set_json(flags.print.json);
    }

    // Standard output keeps one line for each file.
    output::set_json(false);
    let summary = format!("{} of the {} files got no answer", errors.len(), files.len());
    match errors.iter().all(|error| matches!(error, Error::Input(_))) {
        _ if errors.is_empty() => Ok(status),
        true => Err(Error::input(summary)),
        false => Err(Error::failed(summary)),
    }
}

/// In the order of their names, without hidden files and folders.
fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") && !entry.path().is_dir() {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// The flags whose output is one file, or is not one answer.
fn refuse_senseless(flags: &QuestionFlags, options: &Options) -> Result<()> {
    let given = [
        (flags.all, "--all"),
        (flags.limit.is_some(), "--limit"),
        (flags.fen, "--fen"),
        (flags.proof.is_some(), "--proof"),
        (flags.lrat.is_some(), "--lrat"),
        (flags.exports.veripb_paths().is_some(), "--veripb"),
        (flags.exports(), "the export"),
        (options.shard.is_some(), "--shard"),
        (options.checkpoint.is_some(), "--checkpoint"),
    ];
    match given.iter().find(|flag| flag.0).map(|flag| flag.1).or(flags.print.picture_flag()) {
        Some(flag) => {
            bail!(Input, "a folder gives one answer for each file: drop {flag}, or name one file")
        }
        None => flags.print.require_writable(&[]),
    }
}
