//! How to look for an answer. No option changes what the right answer is.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, path::PathBuf, time::Duration};

use crate::kernel::constraint::Encoding;

/// Which methods a run may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The fastest sound method.
    #[default]
    Auto,
    /// Clauses and the solver alone.
    Sat,
}

/// How clauses say that a tour is one cycle. Each gives a cell its distance from the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CycleEncoding {
    /// As its remainders by a few primes.
    #[default]
    Residues,
    /// As a binary number.
    Binary,
}

impl CycleEncoding {
    /// Every one, the default first.
    pub const ALL: [Self; 2] = [Self::Residues, Self::Binary];

    /// Its name in flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Residues => "residues",
            Self::Binary => "binary",
        }
    }
}

/// Symmetries beyond the board's turns and reflections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UpTo {
    /// The translations of a wrapped board.
    Shifts,
    /// The exchanges of armies, symbols or numbers that keep the rules.
    Swaps,
}

impl UpTo {
    /// Every one.
    pub const ALL: [Self; 2] = [Self::Shifts, Self::Swaps];

    /// Its name in flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shifts => "shifts",
            Self::Swaps => "swaps",
        }
    }
}

/// The SAT solver of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SolverChoice {
    /// CaDiCaL, the default. It needs the `cadical` feature.
    Cadical,
    /// varisat, the default without that feature.
    Varisat,
    /// splr.
    Splr,
    /// A program that speaks DIMACS, and its arguments. No shell is involved.
    External(Vec<String>),
}

impl Default for SolverChoice {
    fn default() -> Self {
        if cfg!(feature = "cadical") { Self::Cadical } else { Self::Varisat }
    }
}

/// A switch that ends a run from another thread. Its clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Asks the run to end soon, with "unknown" and the best found so far.
    pub fn trigger(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(super) fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Whether the run was asked to end.
    pub fn is_triggered(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Part `index` of `of`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub of: u32,
}

/// News from a run that is still going.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// Some of the work is done.
    #[non_exhaustive]
    Work {
        /// What is being done.
        label: String,
        /// The units finished.
        done: u64,
        /// All the units, if that is known.
        total: Option<u64>,
    },
    /// An optimisation has a better solution or a tighter bound.
    #[non_exhaustive]
    Improved {
        /// The value of the best solution so far.
        best: String,
        /// The proved bound so far.
        bound: String,
    },
}

/// A callback for a run's news. Any thread of the run may call it, and waits until it returns.
#[derive(Clone)]
pub struct Listener(Arc<dyn Fn(Progress) + Send + Sync>);

impl Listener {
    /// Calls `hear` with each piece of news.
    pub fn new(hear: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self(Arc::new(hear))
    }

    pub(super) fn tell(&self, progress: Progress) {
        (self.0)(progress);
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}

/// How to look for an answer. Start from `Options::default()` and set the fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which methods may be used.
    pub method: Method,
    /// Strategies to switch off, by their names in [`STRATEGIES`](super::STRATEGIES). An unknown name
    /// is an error. So is a question that the remaining strategies all give up on.
    pub without: Vec<String>,
    /// The SAT solver.
    pub solver: SolverChoice,
    /// How sums become clauses, for that solver and in exports.
    pub encoding: Encoding,
    /// How the clauses of an exported tour say "one cycle".
    pub cycle: CycleEncoding,
    /// Give an export the implied constraints that the checker has verified.
    pub lemmas: bool,
    /// The same seed gives the same answer at any number of threads.
    pub seed: u64,
    /// The number of threads; one for each core if `None`.
    pub threads: Option<usize>,
    /// Stop with "unknown" after this long.
    pub timeout: Option<Duration>,
    /// Stop with "unknown" rather than pass this many bytes; most of what is free if `None`.
    pub memory: Option<u64>,
    /// Count also, or list only, the solutions that differ up to symmetry.
    pub distinct: bool,
    /// Widens the symmetries of `distinct`. Every solution is then listed and kept in memory.
    pub up_to: Vec<UpTo>,
    /// Break a count of open tours down by their end cells.
    pub by_ends: bool,
    /// Give so many independent and exactly uniform draws in place of a list of the solutions, and
    /// one in place of the first solution found. They depend on the seed.
    pub draws: Option<u64>,
    /// Make a certificate even where that costs more than the answer.
    pub proof: bool,
    /// Ends the run when triggered.
    pub interrupt: Interrupt,
    /// Receives news while the run goes on.
    pub progress: Option<Listener>,
    /// Whether a certificate must do without the steps that have no form in VeriPB.
    pub(crate) proof_for_veripb: bool,
    pub(crate) best_so_far: Option<super::BestSoFar>,
    pub(crate) shard: Option<Shard>,
    pub(crate) checkpoint: Option<PathBuf>,
}
