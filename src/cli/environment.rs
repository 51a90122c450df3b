//! The environment variables that the embedded CaDiCaL must not see.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::sat::solver::FATAL_VARIABLES;

/// Starts the program afresh without them, since a process cannot safely change its own
/// environment. If that fails, the solver refuses to start, and says why.
pub fn shed_fatal_variables() {
    if FATAL_VARIABLES.iter().any(|name| env::var_os(name).is_some())
        && let Ok(program) = env::current_exe()
    {
        let mut afresh = Command::new(program);
        for name in FATAL_VARIABLES {
            afresh.env_remove(name);
        }
        // Python finds its virtual environment by the name that it was started under.
        let mut words = env::args_os();
        let _ = afresh.arg0(words.next().unwrap_or_default()).args(words).exec();
    }
}
