//! What the process really holds, against its limit.
//!
//! Estimates keep most work from starting if it cannot fit. The gauge catches the rest, in two
//! steps: the run stops, and failing that the program ends itself. Only a program that owns its
//! process reads the gauge; in a library it stays at rest, and a hosted command has a [`Growth`].

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::memory;
use crate::kernel::error::{Error, Result, Stop};

/// Each step begins at so many hundredths of the limit, plus so many bytes for the program itself.
const STOP: (u64, u64) = (108, 5 << 20);
const END: (u64, u64) = (116, 8 << 20);

/// The limit that the options name, or 0.
static ASKED: AtomicU64 = AtomicU64::new(0);
/// It is never taken back: a caller may look twice, and must not take a part for the whole.
static STOPPED: OnceLock<Stop> = OnceLock::new();

/// The bytes held, and the limit that they come nearest to.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    held: u64,
    limit: u64,
}

impl Level {
    fn room(self, (hundredths, bytes): (u64, u64)) -> u64 {
        (self.limit / 100)
            .saturating_mul(hundredths)
            .saturating_add(bytes)
            .saturating_sub(self.held)
    }

    fn past(self, step: (u64, u64)) -> Option<Stop> {
        (self.room(step) == 0).then_some(Stop::Memory { needed: self.held, limit: self.limit })
    }

    /// The bytes that may be taken before the first step.
    pub fn headroom(self) -> u64 {
        self.room(STOP)
    }

    /// The reason to end the process, if it has come to that.
    pub fn emergency(self) -> Option<Stop> {
        self.past(END)
    }
}

pub fn set_limit(asked: Option<u64>) {
    ASKED.store(asked.map_or(0, |bytes| bytes.max(1)), Relaxed);
}

/// Measures the process, and tells every run. It is `None` where the system does not say.
pub fn read() -> Option<Level> {
    let asked = Some(ASKED.load(Relaxed)).filter(|&bytes| bytes > 0);
    let levels = memory::held(asked).into_iter().map(|(held, limit)| Level { held, limit });
    let level = levels.min_by_key(|level| level.room(END))?;
    level.past(STOP).inspect(|&stop| _ = STOPPED.set(stop));
    Some(level)
}

/// What a process has taken since one moment. A command that is the guest of another program
/// answers only for that.
#[derive(Clone, Debug)]
pub struct Growth {
    asked: Option<u64>,
    at_start: Vec<(u64, u64)>,
}

impl Growth {
    /// From now on, against the limit that the options name.
    pub fn start(asked: Option<u64>) -> Self {
        Self { asked, at_start: memory::held(asked) }
    }

    /// The reason to stop, if it has passed the limit.
    pub fn excess(&self) -> Option<Stop> {
        let mut measures = memory::held(self.asked).into_iter().zip(&self.at_start);
        measures.find_map(|((held, limit), before)| {
            Level { held: held.saturating_sub(before.0), limit }.past(STOP)
        })
    }
}

/// Fails if the run has to stop for memory.
pub(super) fn check() -> Result<()> {
    STOPPED.get().map_or(Ok(()), |&stop| Err(Error::Stopped(stop)))
}
