//! The shares and costs that the race is tuned by. Work is counted in about nanoseconds, and a
//! share is measured against the portfolio's even share of 1.

/// The share of a counter that has fallen hopelessly behind. The portfolio still gives it a little.
pub const HOPELESS: f64 = 0.0;
/// A counter is that far behind if the solutions alone would take it so many times its work so far.
pub const HORIZON: f64 = 32.0;

/// Before the race, the sweep goes on while it is this narrow, and beyond that for so much work.
pub const NARROW_SWEEP: usize = 1 << 8;
pub const SWEEP_HEAD_START: u64 = 1 << 19;
/// A sweep of no more states than this is over before a search for the best score would be.
pub const FEW_SWEEP_STATES: usize = 1 << 13;
/// The sweep's share while it widens, once it is wide and still does, and once its end is in sight.
pub const SWEEP_SHARE: f64 = 1.5;
pub const WIDE_SWEEP: usize = 1 << 17;
pub const WIDE_SWEEP_SHARE: f64 = 0.5;
pub const PROMISING_SWEEP_SHARE: f64 = 24.0;

/// The model counter's share if its cache pays, or it has a tree decomposition that promises no
/// more work than this.
pub const GUIDED_COUNTER_SHARE: f64 = 6.0;
pub const PROMISING_COUNT: f64 = 1e12;

/// Backtracking's share for leapers, and for riders, whose lines suit no other counter.
pub const BACKTRACKING_SHARES: [f64; 2] = [1.0, 8.0];
/// Cutting the search into units is not begun before this much work has been granted.
pub const BACKTRACKING_DELAY: u64 = 1 << 19;
/// What a solution costs backtracking, and branch and cut, at the least.
pub const WORK_PER_LEAF: u64 = 8;
pub const WORK_PER_OPTIMUM: u64 = 2_000;
/// So many units give a fair estimate of the others.
pub const SAMPLE_UNITS: usize = 16;
/// Backtracking goes on alone, on all threads, once what is left is at most so many times its work:
/// soon after its first moments, and after a whole trial.
pub const SHORTEST_TRIAL: u64 = 1 << 24;
pub const NEAR_END: f64 = 4.0;
pub const FAR_END: f64 = 64.0;

/// The exact cover search leads while what remains is less than this many times its work so far.
pub const EXACT_COVER_IN_SIGHT: f64 = 128.0;
pub const EXACT_COVER_SHARE: f64 = 32.0;
/// Nearer the end, it has almost all the time.
pub const EXACT_COVER_NEAR_END: f64 = 32.0;
pub const EXACT_COVER_FINAL_SHARE: f64 = 256.0;

/// Clause learning, on a model that is much like its flat form and on one that is far smaller.
pub const LEARNING_SHARES: [f64; 2] = [8.0, 24.0];
/// More than half of the time, while no other counter shows promise.
pub const SAT_SHARE: f64 = 4.0;
/// What the solver takes at the least: to load a term, for a conflict, and for a model.
pub const WORK_PER_TERM: u64 = 100;
pub const WORK_PER_CONFLICT: u64 = 12_000;
pub const WORK_PER_MODEL: u64 = 15_000;
/// The fewest conflicts that the solver is asked for at a time.
pub const FEWEST_CONFLICTS: u64 = 32;

/// How long a counter is tried where it must not run for ever.
pub const LONGEST_TRIAL: u64 = 1 << 30;
/// A fallback is chosen once the race has cost about a part in so many of it.
pub const FALLBACK_LEAD: f64 = 24.0;
