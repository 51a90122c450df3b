//! Ctrl-C and termination. The first asks the run to stop and save; a second ends the process.

use std::sync::OnceLock;

use super::host;
use crate::run::{Interrupt, file};

pub const STATUS: u8 = 130;

static SWITCH: OnceLock<Interrupt> = OnceLock::new();

/// The switch that the signals trigger. Until the first call they end the process at once, which
/// suits a command that is reading its input or has nothing to save.
pub fn catch() -> Interrupt {
    if let Some(host) = host::current() {
        return host.interrupt.clone();
    }
    #[cfg(target_os = "wasi")]
    let install = Interrupt::default;
    #[cfg(not(target_os = "wasi"))]
    let install = || {
        let switch = Interrupt::default();
        let shared = switch.clone();
        let handler = move || {
            if shared.is_triggered() {
                exit(STATUS);
            }
            shared.trigger();
        };
        if let Err(error) = ctrlc::set_handler(handler) {
            log::warn!("Ctrl-C will end the run without saving: {error}");
        }
        switch
    };
    SWITCH.get_or_init(install).clone()
}

pub fn was_asked() -> bool {
    let host = host::current();
    host.as_ref().map(|host| &host.interrupt).or(SWITCH.get()).is_some_and(Interrupt::is_triggered)
}

/// Ends the process at once, and leaves no draft behind.
pub fn exit(status: u8) -> ! {
    file::abandon_drafts();
    std::process::exit(status.into())
}
