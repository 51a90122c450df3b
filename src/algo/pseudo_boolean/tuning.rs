//! What steers the pseudo-Boolean search. None of it can change a verdict, since the trail confirms
//! every inference in exact arithmetic.

// Branching.

/// Pivots between two looks at the clock and the budget.
pub const PIVOTS_AT_A_TIME: usize = 200;
/// Strong branching: the variables tried, and the pivots given to each side.
pub const TRIALS: usize = 8;
pub const TRIAL_PIVOTS: usize = 40;
/// After so many trials of a literal, its pseudo-cost is trusted.
pub const RELIABLE: u32 = 2;
/// True is tried first from this value up. It is below a half because true decides more.
pub const LEANS_TRUE: f64 = 0.3;

// Cutting planes.

/// Rounds of Chvatal-Gomory cuts before the first branch.
pub const CUT_ROUNDS: u32 = 10;
/// The tableau rows tried in a round, and the cuts kept from them.
pub const CUTS_TRIED: usize = 40;
pub const CUTS_KEPT: usize = 10;
/// A cut must be violated by this much to be worth a row.
pub const LEAST_VIOLATION: f64 = 0.1;
/// Larger denominators and coefficients give weak cuts and an unstable basis.
pub const MAX_CUT_DENOMINATOR: i64 = 12;
pub const MAX_CUT_COEFFICIENT: i64 = 1000;
/// A cut that has been slack in so many solutions running is set aside, once there are enough such
/// cuts to pay for factorising the basis again.
pub const IDLE_LIMIT: u32 = 12;
pub const IDLE_BATCH: usize = 8;

// From real multipliers to whole ones.

/// Farkas multipliers are tried exactly if their denominator is at most this, and then rounded at
/// each scale in turn. Small numbers make proofs that can be read.
pub const MAX_FARKAS_DENOMINATOR: i64 = 240;
pub const FARKAS_SCALES: [i64; 4] = [100, 10_000, 1_000_000, 1_000_000_000];
/// The scale of the duals in reduced-cost fixing, where a rough bound will do.
pub const DUAL_SCALE: f64 = 1000.0;

// Factorising the basis.

/// A pivot must be this part of its column's largest entry, for stability.
pub const PIVOT_THRESHOLD: f64 = 0.1;
/// The basis is factorised afresh after so many pivots, or once their eta columns hold `ETA_GROWTH`
/// times the factors' entries and `ETA_ALLOWANCE` more.
pub const MAX_ETAS: usize = 120;
pub const ETA_GROWTH: usize = 4;
pub const ETA_ALLOWANCE: usize = 500;

// Tolerances.

/// A value this near a whole number is taken as whole.
pub const INTEGRALITY: f64 = 1e-6;
/// A variable may be this far outside its bounds.
pub const FEASIBILITY: f64 = 1e-7;
/// A smaller entry is never a pivot.
pub const SMALLEST_PIVOT: f64 = 1e-7;
/// A smaller reduced cost, multiplier or difference of ratios is taken as zero.
pub const NEGLIGIBLE: f64 = 1e-9;
/// A smaller entry of a vector is rounding error.
pub const NOISE: f64 = 1e-11;
/// What is added to each cost, so that the simplex method does not stall on ties.
pub const PERTURBATION: std::ops::Range<f64> = 1e-5..2e-5;

// The count of work, in about nanoseconds.

/// For each variable: at a node, and in a round of cuts.
pub const NODE_WORK: u64 = 40;
pub const CUT_ROUND_WORK: u64 = 200;
/// For each term of an added constraint.
pub const TERM_WORK: u64 = 30;
/// What a SAT model costs beside its conflicts, in conflicts.
pub const CONFLICTS_PER_MODEL: u64 = 100;
