//! Flags to a question; an answer to the terminal and an exit status.

use std::process::ExitCode;

/// Runs the program on the arguments of this process.
pub fn run_command_line() -> ExitCode {
    ExitCode::FAILURE
}
