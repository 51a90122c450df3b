//! What steers the dense branch and cut. None of it can change a verdict, since the trail confirms
//! every inference in exact arithmetic.

/// A pivot takes time in proportion to the square of the variables.
pub const MAX_VARIABLES: u32 = 1200;
pub const MAX_TERMS: usize = 200_000;

// Branching.
/// Strong branching: the variables tried, and the pivots given to each side.
pub const TRIALS: usize = 5;
pub const TRIAL_PIVOTS: usize = 16;
/// After so many trials of a literal, its pseudo-cost is trusted.
pub const RELIABLE: u32 = 2;
/// A pseudo-cost is a mean over about so many of the latest trials.
pub const MEMORY: u32 = 16;
/// Pivots between two looks at the clock and the budget.
pub const PIVOTS_AT_A_TIME: usize = 50;
/// After so much work at one node, its relaxation is taken to be cycling.
pub const MAX_NODE_WORK: u64 = 1 << 33;

// Cutting planes.
/// Rounds of cuts before the first branch, and the cuts kept from each. More rounds, or rounds
/// below the root, cost more than they save.
pub const CUT_ROUNDS: u32 = 15;
pub const CUTS_KEPT: usize = 40;
/// A cut must be this far from the point, and have no more than so many terms.
pub const LEAST_DISTANCE: f64 = 0.05;
pub const LONGEST_CUT: usize = 60;
/// A zero-half cut sums at most so many constraints, each of at most so many terms and with less
/// than this slack.
pub const MOST_SUMMANDS: usize = 8;
pub const LONGEST_SUMMAND: usize = 24;
pub const LOOSEST_SUMMAND: f64 = 0.6;
/// Past this many, the triples of literals that constraints forbid are not listed.
pub const MAX_TRIPLES: usize = 1 << 15;
/// A constraint with more slack leaves the tableau, until it is violated.
pub const IDLE_SLACK: f64 = 0.1;
/// A cut leaves the pool after so many looks at which it was slack.
pub const OLD_AGE: u32 = 300;

// Tolerances.
/// A quantity may be this far outside its range.
pub const FEASIBILITY: f64 = 1e-6;
/// A smaller entry is never a pivot.
pub const SMALLEST_PIVOT: f64 = 1e-6;
/// A value this near a whole number is taken as whole.
pub const INTEGRALITY: f64 = 1e-4;
/// What is added to each cost, so that the simplex method does not stall on ties.
pub const PERTURBATION: std::ops::Range<f64> = 1e-6..3e-6;
/// How far the cost must pass the demand for rounded multipliers to show it.
pub const MARGIN: f64 = 1e-3;

/// The nanoseconds of a pivot for each row and each column, beside the elimination itself.
pub const PIVOT_OVERHEAD: u64 = 4;
