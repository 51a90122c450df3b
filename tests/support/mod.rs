//! Runs the real program, for the tests that drive it as a user would.

// Each test crate compiles this module for itself, and none uses all of it.
#![allow(dead_code)]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// What one run of the program did.
#[derive(Debug)]
pub struct Output {
    pub command: String,
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn expect_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}{}", self.command, self.stdout, self.stderr);
        self
    }

    /// Asserts the status, and that standard error holds the text.
    #[track_caller]
    pub fn expect_error(self, status: i32, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{}: no {text:?} in {:?}", self.command, self.stderr);
        self.expect_status(status)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }

    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        let parse = |line| serde_json::from_str(line).unwrap_or_else(|e| panic!("{e} in {self:?}"));
        self.stdout.lines().map(parse).collect()
    }
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The program with these arguments, split as a shell would, to be run in the repository's root.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boardsat"));
    command.args(shlex::split(arguments).expect("the quotes are balanced"));
    command.current_dir(repository("")).env_remove("RUST_LOG");
    command
}

/// Runs a command to its end, with the bytes as its standard input.
pub fn finish(command: &mut Command, input: &[u8]) -> Output {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let mut stdin = child.stdin.take().expect("it is piped");
    let output = std::thread::scope(|scope| {
        // The program may end without reading it all.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().expect("the program was started")
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
    assert!(!stderr.contains("panicked at"), "{command:?}\n{stderr}");
    Output { command: format!("{command:?}"), status: output.status.code(), stdout, stderr }
}

/// Runs the program in the repository's root: `run("tour knight 8 --closed")`.
pub fn run(arguments: &str) -> Output {
    run_with_input(arguments, "")
}

pub fn run_with_input(arguments: &str, input: impl AsRef<[u8]>) -> Output {
    finish(&mut command(arguments), input.as_ref())
}

/// The `--json` output of a command that must end with status 0.
#[track_caller]
pub fn json(arguments: &str) -> Value {
    run(&format!("{arguments} --json")).expect_status(0).json()
}

/// A temporary folder to run the program in, for commands that write files.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder can be made"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).expect("the folder is writable");
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn run(&self, arguments: &str) -> Output {
        finish(command(arguments).current_dir(self.0.path()), &[])
    }
}
