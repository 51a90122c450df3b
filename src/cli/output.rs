//! Standard output, standard error and files. A reader that has gone away is never an error.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde_json::{Value, json};

use super::host::{self, Event};
use crate::api::answer::Answer;
use crate::format::text::{self, Style};
use crate::kernel::error::{Error, Result, SETTING, ensure};
use crate::run::file::{self, Survives};

const BUFFER_BYTES: usize = 1 << 16;

/// How a command prints. The program has one of these, and so has each hosted command.
pub struct Modes {
    quiet: AtomicBool,
    json: AtomicBool,
    unread: AtomicBool,
    capture: Mutex<Option<Vec<u8>>>,
    file: Mutex<Option<String>>,
}

impl Modes {
    pub const fn new() -> Self {
        Self {
            quiet: AtomicBool::new(false),
            json: AtomicBool::new(false),
            unread: AtomicBool::new(false),
            capture: Mutex::new(None),
            file: Mutex::new(None),
        }
    }

    fn capture(&self) -> MutexGuard<'_, Option<Vec<u8>>> {
        self.capture.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn modes<T>(read: impl FnOnce(&Modes) -> T) -> T {
    static PROGRAM: Modes = Modes::new();
    read(host::current().as_ref().map_or(&PROGRAM, |host| &host.modes))
}

pub fn set_quiet(quiet: bool) {
    modes(|modes| modes.quiet.store(quiet, Ordering::Relaxed));
}

/// Whether errors go to standard output too, as JSON.
pub fn set_json(json: bool) {
    modes(|modes| modes.json.store(json, Ordering::Relaxed));
}

fn is_json() -> bool {
    modes(|modes| modes.json.load(Ordering::Relaxed))
}

/// Names the file, of several, that the next answer or error is about.
pub fn set_file(name: Option<&str>) {
    modes(|modes| {
        *modes.file.lock().unwrap_or_else(PoisonError::into_inner) = name.map(String::from)
    });
}

fn current_file() -> Option<String> {
    modes(|modes| modes.file.lock().unwrap_or_else(PoisonError::into_inner).clone())
}

/// Whether the reader of standard output has gone away.
pub fn is_unread() -> bool {
    modes(|modes| modes.unread.load(Ordering::Relaxed))
}

pub fn is_quiet() -> bool {
    modes(|modes| modes.quiet.load(Ordering::Relaxed))
}

/// Does some work with no notes.
pub fn quietly<T>(work: impl FnOnce() -> T) -> T {
    let was_quiet = modes(|modes| modes.quiet.swap(true, Ordering::Relaxed));
    let done = work();
    set_quiet(was_quiet);
    done
}

/// Tells the user something beside the answer, on standard error, unless `-q` was given.
pub fn note(text: impl std::fmt::Display) {
    if !is_quiet() {
        let _ = match host::current() {
            Some(host) => host.tell(Event::Note(text.to_string())),
            None => writeln!(io::stderr(), "{text}"),
        };
    }
}

/// Reports the error that ends the command.
pub fn complain(error: &Error) {
    complain_beside(json!({}), error);
}

/// [`complain`], for a command whose JSON has the fields of `report` even then.
pub fn complain_beside(report: Value, error: &Error) {
    let label = match error {
        Error::Rejected(_) => "rejected",
        Error::Stopped(_) => "unknown",
        _ => "error",
    };
    let file = current_file().map_or(String::new(), |name| format!("with {name:?}: "));
    // A host reads the JSON.
    if host::current().is_none() {
        let _ = writeln!(io::stderr(), "{label}: {file}{}", with_flags(&error.to_string()));
    }
    print_error(report, error);
}

/// Under `--json`, prints `report` with the error as a further field.
pub fn print_error(report: Value, error: &Error) {
    if is_json() {
        // Standard error has the message already.
        let _ = print_json(&report, Some(error));
    }
}

fn error_json(error: &Error) -> Value {
    let kind = match error {
        Error::Input(_) => "input",
        Error::Rejected(_) => "rejected",
        Error::Failed(_) => "failed",
        Error::Stopped(_) => "stopped",
    };
    json!({"kind": kind, "message": with_flags(&error.to_string()), "location": error.location()})
}

/// A message of the library, with each setting that it names written as its flag.
pub fn with_flags(message: &str) -> String {
    let mut parts = message.split(SETTING);
    let start = parts.next().unwrap_or_default().to_string();
    parts.fold(start, |text, part| match part.split_once('`') {
        Some((field, rest)) => format!("{text}--{}{rest}", field.replace('_', "-")),
        None => text + SETTING + part,
    })
}

/// The width and colours that suit standard output.
pub fn style() -> Style {
    let plain = Style { reword: Some(with_flags), ..Style::default() };
    if host::current().is_some() || !io::stdout().is_terminal() {
        return plain;
    }
    let width = console::Term::stdout().size_checked().map_or(80, |(_, columns)| columns.into());
    let refuses_colour = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
    Style { width: Some(width), colour: !refuses_colour, ..plain }
}

/// Runs a command within another, and gives what it would have printed on standard output.
pub fn captured<T>(command: impl FnOnce() -> T) -> (T, String) {
    let json = is_json();
    modes(|modes| *modes.capture() = Some(Vec::new()));
    let ended = command();
    set_json(json);
    (ended, end_capture())
}

pub fn end_capture() -> String {
    String::from_utf8_lossy(&modes(|modes| modes.capture().take()).unwrap_or_default()).into_owned()
}

fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<ControlFlow<()>> {
    let written = modes(|modes| {
        if let Some(bytes) = &mut *modes.capture() {
            return write(bytes);
        }
        if let Some(host) = host::current() {
            let mut bytes = Vec::new();
            return write(&mut bytes).and_then(|()| host.tell(Event::Output(bytes)));
        }
        let mut out = io::stdout().lock();
        write(&mut out).and_then(|()| out.flush())
    });
    match written {
        Ok(()) => Ok(ControlFlow::Continue(())),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            modes(|modes| modes.unread.store(true, Ordering::Relaxed));
            Ok(ControlFlow::Break(()))
        }
        Err(error) => Err(Error::failed(format!("cannot write to standard output: {error}"))),
    }
}

/// Prints part of a stream, and breaks once nobody reads it.
pub fn stream(text: &str) -> Result<ControlFlow<()>> {
    to_stdout(|out| out.write_all(text.as_bytes()))
}

pub fn print(text: &str) -> Result<()> {
    stream(text).map(drop)
}

/// A value as one line of JSON, with its line break.
pub fn json_line(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(value);
    json.map(|json| json + "\n")
        .map_err(|error| Error::failed(format!("cannot write JSON: {error}")))
}

/// Prints a command's one object, with the `error` that befell its files, if any. So that the
/// output stays one object, a later error goes to standard error alone.
pub fn print_json(value: &impl Serialize, error: Option<&Error>) -> Result<()> {
    #[derive(Serialize)]
    struct Object<'a, T> {
        #[serde(skip_serializing_if = "Option::is_none")]
        file: Option<String>,
        #[serde(flatten)]
        value: &'a T,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<Value>,
    }
    set_json(false);
    print(&json_line(&Object { file: current_file(), value, error: error.map(error_json) })?)
}

pub fn print_answer(answer: &Answer, json: bool, error: Option<&Error>) -> Result<()> {
    if json { print_json(answer, error) } else { print(&text::answer(answer, style())) }
}

pub fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|name| path == Path::new(name))
}

/// Whether the path is a device, a pipe or an open descriptor, which cannot be replaced.
pub fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev/fd")
        || path == Path::new("/dev/stderr")
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn refuse_input(path: &Path) -> Result<()> {
    ensure!(
        !file::is_protected(path),
        Input,
        "cannot write {path:?}: it is also read by this command, so name another file"
    );
    Ok(())
}

/// Refuses a path that cannot be written, before the work that would be lost.
pub fn require_writable(path: &Path) -> Result<()> {
    if is_stdout(path) || is_stream(path) {
        return Ok(());
    }
    let names_folder = path.is_dir()
        || path.file_name().is_none()
        || path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!names_folder, Input, "cannot write {path:?}: give the name of a file, not a folder");
    refuse_input(path)?;
    file::probe(path).map_err(|error| {
        Error::input(format!(
            "cannot write {path:?}: {error}; choose a folder that exists and is writable"
        ))
    })
}

/// Writes a file whole or not at all. `-` is standard output; a device or a pipe is written in
/// place.
pub fn write_with(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let buffered = |out: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
        write(&mut out)?;
        out.flush()
    };
    if is_stdout(path) {
        return to_stdout(buffered).map(drop);
    }
    let written = if is_stream(path) {
        File::options().append(true).open(path).and_then(|mut file| buffered(&mut file))
    } else {
        refuse_input(path)?;
        file::replace(path, Survives::TheProcess, |file| buffered(file))
    };
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::failed(format!("cannot write {path:?}: {error}")))
        }
        _ => Ok(()),
    }
}

/// [`write_with`] for text that is already in memory.
pub fn write_file(path: &Path, text: &str) -> Result<()> {
    write_with(path, |out| out.write_all(text.as_bytes()))
}
