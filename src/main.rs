//! The `boardsat` program.

fn main() -> std::process::ExitCode {
    boardsat::run_command_line(std::env::args_os().collect()).into()
}
