//! The state that every search carries: the options, the clock and the limits.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::journal::Journal;
use super::{Headway, Interrupt, Method, Options, Progress, gauge, memory};
use crate::kernel::budget::{self, Budget};
use crate::kernel::check::Basis;
use crate::kernel::constraint::require_size;
use crate::kernel::error::{Error, Result, Stop};
use crate::kernel::limits::MAX_LITERALS;

/// The time for finishing an answer that was found just before the deadline.
const GRACE: Duration = Duration::from_millis(300);

/// Unless a proof was asked for, one may take this many times the work of the search, or a second.
const CERTIFYING_FACTOR: u64 = 3;
const LEAST_CERTIFYING_WORK: u64 = 1_000_000_000;
/// A certificate that takes longer than half a minute is seldom small enough to hold.
const MOST_CERTIFYING_WORK: u64 = 30_000_000_000;

/// A run in progress. It is cheap to clone, and may be sent to other threads.
#[derive(Clone, Debug)]
pub struct Run {
    pub(super) options: Arc<Options>,
    pub(super) started: Instant,
    pub(super) deadline: Option<Instant>,
    pub(super) journal: Option<Arc<Mutex<Journal>>>,
    /// On while a job whose unit has failed waits for its other units.
    pub(super) failing: Interrupt,
    /// The switches of the units that this run is a part of.
    pub(super) abandoned: Vec<Interrupt>,
    /// On once the run has believed an outside solver or a stored file.
    pub(super) has_believed: Arc<AtomicBool>,
    pub(super) headway: Arc<Mutex<Headway>>,
    /// The work of the searches that had no budget, in about nanoseconds by their own count.
    pub(super) searched: Arc<AtomicU64>,
}

impl Run {
    /// Starts the clock.
    pub fn new(options: &Options) -> Self {
        let started = Instant::now();
        let deadline = options.timeout.and_then(|timeout| started.checked_add(timeout));
        let (options, failing) = (Arc::new(options.clone()), Interrupt::default());
        let (abandoned, has_believed, headway, searched) = Default::default();
        Self {
            options,
            started,
            deadline,
            journal: None,
            failing,
            abandoned,
            has_believed,
            headway,
            searched,
        }
    }

    /// Records that the run goes on from something that it has not verified.
    pub fn believe_outside(&self) {
        self.has_believed.store(true, Ordering::Relaxed);
    }

    /// What those of its claims rest on that have no certificate.
    pub fn basis(&self) -> Basis {
        if self.has_believed.load(Ordering::Relaxed) { Basis::External } else { Basis::Search }
    }

    pub fn note_search_work(&self, work: u64) {
        self.searched.fetch_add(work, Ordering::Relaxed);
    }

    pub fn search_work(&self) -> u64 {
        self.searched.load(Ordering::Relaxed)
    }

    /// The work that a certificate is worth, for what the search so far has shown without one.
    pub fn certifying_budget(&self) -> u64 {
        match self.options.proof {
            true => u64::MAX,
            false => {
                let work = self.search_work().saturating_mul(CERTIFYING_FACTOR);
                work.clamp(LEAST_CERTIFYING_WORK, MOST_CERTIFYING_WORK)
            }
        }
    }

    /// The same run, which also stops when the switch is triggered.
    pub fn abandoned_by(&self, switch: Interrupt) -> Self {
        let mut run = self.clone();
        run.abandoned.push(switch);
        run
    }

    /// The same run with at least a moment left, to finish an answer that was found in time.
    pub fn with_grace(&self) -> Self {
        let soonest = Instant::now() + GRACE;
        Self { deadline: self.deadline.map(|deadline| deadline.max(soonest)), ..self.clone() }
    }

    /// The limits for checking what was found: a moment past the deadline, even after an interrupt.
    pub fn for_checking(&self) -> Self {
        let options = Options { interrupt: Interrupt::default(), ..self.options().clone() };
        let deadline = if self.options.interrupt.is_triggered() {
            Some(Instant::now())
        } else {
            self.deadline
        };
        Self {
            options: Arc::new(options),
            deadline,
            abandoned: Vec::new(),
            failing: Interrupt::default(),
            ..self.clone()
        }
        .with_grace()
    }

    /// A quiet run on one thread with a clock of its own, for one of `peers` that run side by side.
    /// It stops when this one does.
    pub fn part(&self, timeout: Option<Duration>, peers: usize) -> Self {
        let mut part = Self::new(&Options {
            threads: Some(1),
            timeout,
            memory: Some(self.memory_limit() / peers as u64),
            progress: None,
            shard: None,
            checkpoint: None,
            best_so_far: None,
            ..self.options().clone()
        });
        part.deadline = part.deadline.into_iter().chain(self.deadline).min();
        part.abandoned.clone_from(&self.abandoned);
        part
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn seconds(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    /// Fails with [`Error::Stopped`] once the time is up, the run is interrupted or memory is full.
    /// It reads the clock, so a tight loop should call it every few thousand steps.
    pub fn check(&self) -> Result<()> {
        let mut switches =
            [&self.options.interrupt, &self.failing].into_iter().chain(&self.abandoned);
        if switches.any(Interrupt::is_triggered) {
            Err(Error::Stopped(Stop::Interrupted))
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::Stopped(Stop::Timeout))
        } else {
            gauge::check()
        }
    }

    /// Puts the kernel's builders and checker under this run's limits, on this thread.
    pub fn enter(&self) -> budget::Scope {
        budget::enter(self.clone())
    }

    pub fn threads(&self) -> usize {
        if cfg!(target_os = "wasi") {
            return 1;
        }
        self.options
            .threads
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
            .max(1)
    }

    /// The bytes that the run may hold at once.
    pub fn memory_limit(&self) -> u64 {
        memory::limit(self.options.memory)
    }

    /// Fails with [`Error::Stopped`] if holding `needed` bytes in all would pass the limit.
    pub fn require_memory(&self, needed: u64) -> Result<()> {
        // Reading the free memory takes longer than a small job, so that waits for a large one.
        const ALWAYS_FREE: u64 = 1 << 24;
        if needed <= ALWAYS_FREE && self.options.memory.is_none() {
            return Ok(());
        }
        let limit = self.memory_limit();
        if needed > limit { Err(Error::Stopped(Stop::Memory { needed, limit })) } else { Ok(()) }
    }

    /// Fails if a formula is past the limit on literals. That is bad input only if SAT was asked
    /// for. Otherwise it is a method that does not fit, and steps aside.
    pub fn require_formula(&self, literals: u64) -> Result<()> {
        const LITERAL_BYTES: u64 = 32;
        require_size(literals).map_err(|refusal| match self.options.method {
            Method::Sat => refusal,
            Method::Auto => Error::Stopped(Stop::Memory {
                needed: literals.saturating_mul(LITERAL_BYTES),
                limit: self.memory_limit().min(MAX_LITERALS * LITERAL_BYTES),
            }),
        })
    }

    /// Random numbers that depend on the seed and `stream` alone, on every platform.
    pub fn random(&self, stream: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(
            self.options.seed.wrapping_mul(0xD129_0D3B_5F8A_4C27) ^ stream,
        )
    }

    pub fn report(&self, progress: Progress) {
        if let Progress::Work { label, done, total } = &progress {
            self.note_stage(label, total.map(|total| *done as f64 / total.max(1) as f64));
        }
        if let Some(listener) = &self.options.progress {
            listener.tell(progress);
        }
    }
}

impl Budget for Run {
    fn poll(&self) -> Result<()> {
        self.check()
    }

    fn require(&self, bytes: u64) -> Result<()> {
        self.require_memory(bytes)
    }
}
