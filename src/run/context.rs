//! The state that every search carries: the options, the clock and the limits.

use std::sync::Arc;
use std::time::Instant;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Options, Progress};
use crate::error::{Error, Result, Stop};

/// A run in progress. It is cheap to clone, and may be sent to other threads.
#[derive(Clone, Debug)]
pub struct Run {
    options: Arc<Options>,
    started: Instant,
    deadline: Option<Instant>,
}

impl Run {
    /// Starts the clock.
    pub fn new(options: &Options) -> Self {
        let started = Instant::now();
        let deadline = options.timeout.and_then(|timeout| started.checked_add(timeout));
        Self { options: Arc::new(options.clone()), started, deadline }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn seconds(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    /// Fails with [`Error::Stopped`] once the time is up or the run is interrupted. It reads the
    /// clock, so a tight loop should call it every few thousand steps.
    pub fn check(&self) -> Result<()> {
        if self.options.interrupt.is_triggered() {
            Err(Error::Stopped(Stop::Interrupted))
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::Stopped(Stop::Timeout))
        } else {
            Ok(())
        }
    }

    pub fn threads(&self) -> usize {
        self.options
            .threads
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
            .max(1)
    }

    /// The bytes that the run may hold at once.
    pub fn memory_limit(&self) -> u64 {
        self.options.memory.unwrap_or_else(|| {
            static FREE: std::sync::OnceLock<u64> = std::sync::OnceLock::new();
            *FREE.get_or_init(|| {
                let Ok(mut system) = sysinfo::System::new() else { return u64::MAX };
                system.refresh_memory();
                system.available_memory() / 10 * 8
            })
        })
    }

    /// Fails with [`Error::Stopped`] if holding `needed` bytes in all would pass the limit.
    pub fn require_memory(&self, needed: u64) -> Result<()> {
        let limit = self.memory_limit();
        if needed > limit { Err(Error::Stopped(Stop::Memory { needed, limit })) } else { Ok(()) }
    }

    /// Random numbers that depend on the seed and `stream` alone, on every platform.
    pub fn random(&self, stream: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(
            self.options.seed.wrapping_mul(0xD129_0D3B_5F8A_4C27) ^ stream,
        )
    }

    pub fn report(&self, progress: Progress) {
        if let Some(listener) = &self.options.progress {
            // A listener that has gone away is no reason to stop.
            let _ = listener.send(progress);
        }
    }
}
