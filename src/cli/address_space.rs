//! Life under `ulimit -v` or `-d`, where an allocation can fail before any gauge has moved.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::SIGABRT;
use signal_hook::flag::register_conditional_shutdown;

use crate::run::address_room;

const ARENAS: &str = "MALLOC_ARENA_MAX";
/// Above this, the arenas do not matter.
const AMPLE_BYTES: u64 = 1 << 36;

pub fn prepare() {
    let Some(room) = address_room().filter(|&room| room < AMPLE_BYTES) else { return };
    // glibc reserves 64 MiB of addresses for each thread, unless it is told otherwise at the start.
    if std::env::var_os(ARENAS).is_none()
        && let Ok(program) = std::env::current_exe()
    {
        let mut arguments = std::env::args_os();
        let mut again = Command::new(program);
        again.arg0(arguments.next().unwrap_or_default()).args(arguments);
        let error = again.env(ARENAS, (room >> 30).max(1).to_string()).exec();
        log::info!("each thread will reserve addresses of its own: {error}");
    }
    // A failed allocation says so and aborts. That is a limit reached, and has that status.
    if let Err(error) = register_conditional_shutdown(SIGABRT, 3, Arc::new(AtomicBool::new(true))) {
        log::info!("a failed allocation will abort: {error}");
    }
}
