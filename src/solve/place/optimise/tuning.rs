//! The shares and costs that the strategies are tuned by. Work is counted in about nanoseconds, and
//! a share is measured against the portfolio's even share of 1.

/// Clause learning, on a model that is much like its flat form and on one that is far smaller.
pub const LEARNING_SHARES: [f64; 2] = [3.0, 12.0];
/// On the first kind the SAT solver is the better in the long run, so after this much work that
/// share drops.
pub const LEARNING_TRIAL: u64 = 1 << 28;
pub const LATE_LEARNING_SHARE: f64 = 1.0;
/// Tabu search finds the best placement of mixed armies long before an exact method does.
pub const TABU_SHARE: f64 = 3.0;
/// Constraint weighting, over all placements and over symmetric ones, while it gains.
pub const WEIGHTING_SHARE: f64 = 2.0;
pub const SYMMETRIC_WEIGHTING_SHARE: f64 = 1.0;
/// Exact methods seldom settle more variables than this. So beyond it those shares grow with the
/// square of the size, up to so many times.
pub const EXACT_VARIABLES: f64 = 200.0;
pub const LARGEST_SIZE: f64 = 4.0;
/// Its shortest walks take so much for each pair of variables, up to a limit. A guessed symmetry
/// may have no good placement, so its walks are shorter.
pub const WALK_PER_PAIR: u64 = 1024;
pub const SYMMETRIC_WALK_PER_PAIR: u64 = 64;
pub const LONGEST_FIRST_WALK: u64 = 1 << 27;
/// Its work between two looks at the clock.
pub const WEIGHTING_SLICE: u64 = 1 << 20;
/// Annealing by changes and exchanges of what the cells hold.
pub const ANNEALING_SHARE: f64 = 3.0;
/// Without a goal, its share once it has come within so many constraints of a solution.
pub const NEAR_MISS: i64 = 2;
pub const NEAR_MISS_SHARE: f64 = 16.0;
/// The length of the first cooling and of the longest. Each is half as long again as the last.
pub const FIRST_COOLING: u64 = 1 << 18;
pub const LONGEST_COOLING: u64 = 1 << 28;

/// The other strategies aim better at a tight bound, so the relaxation gets more while it gains.
pub const GAINING_RELAXATION_SHARE: f64 = 8.0;
pub const IDLE_RELAXATION_SHARE: f64 = 0.2;
/// Backtracking without riders, and with them. Their long lines suit it, and not the relaxation.
pub const BACKTRACKING_SHARES: [f64; 2] = [0.3, 4.0];
/// Deciding lines suits its problems far better than any other exact method.
pub const LINES_SHARE: f64 = 64.0;
/// Exact cover leads while what remains is less than this many times its work so far. For one army
/// of riders, which suits it best, it also leads if it expects the whole to end within the horizon.
pub const EXACT_COVER_IN_SIGHT: f64 = 16.0;
pub const EXACT_COVER_HORIZON: f64 = 1e11;
pub const EXACT_COVER_SHARES: [f64; 2] = [1.0, 24.0];
/// Covering knows well how far it is, so it takes the lead once this part is done.
pub const COVERING_IN_SIGHT: f64 = 0.02;
pub const COVERING_SHARE: f64 = 16.0;
pub const SWEEP_SHARE: f64 = 1.5;
/// Its share once it has so many states, with no end in sight.
pub const WIDE_SWEEP: usize = 1 << 16;
pub const WIDE_SWEEP_SHARE: f64 = 0.15;
/// Branch and cut has this share where it has no demand, and so cannot tell how far it is.
pub const BLIND_BRANCHING_SHARE: f64 = 0.3;
/// With riders or gates, its guess at the work that remains is multiplied by this.
pub const WEAK_RELAXATION_DOUBT: f64 = 64.0;
/// It leads all the same once that guess is less than this many times its work so far.
pub const BRANCHING_IN_SIGHT: f64 = 200.0;
pub const LEADING_BRANCHING_SHARE: f64 = 16.0;
/// Unless a proof was asked for, one that outgrows this takes too much memory, and is dropped.
pub const FREE_PROOF_BYTES: u64 = 1 << 28;

/// The SAT solver's share beside backtracking, and without it.
pub const SAT_SHARES: [f64; 2] = [0.5, 2.0];
/// While the gap is wide, a step of one is worth this part of a probe at the bound.
pub const FAR_STEP: f64 = 0.25;
/// A probe under the largest subgroup has the smallest search. The later ones get this part of its
/// work.
pub const LATER_PROBE: f64 = 0.125;
/// Gates make the bound too loose to be met, so a probe at it gets this part of that share.
pub const LOOSE_PROBE: f64 = 0.25;
/// A symmetric search is far smaller than the whole, and the other methods need a good solution.
pub const SYMMETRIC_CLIMBING_SHARE: f64 = 2.0;
/// What the solver takes for a conflict at the least, and to load a literal.
pub const WORK_PER_CONFLICT: u64 = 25_000;
pub const WORK_PER_LITERAL: u64 = 10;
/// With a proof to keep, its first steps take about this for each literal, and cannot be cut short.
pub const WORK_PER_PROVED_LITERAL: u64 = 1000;
/// A solver that keeps no budget never hands back, so it waits until the others have had this much.
pub const HEAD_START: u64 = 1 << 28;

/// What each of several parts gets before any of them gets more.
pub const FIRST_LOOK: u64 = 1 << 22;
/// Replaying the search that settled a question is surer to end than any other prover.
pub const REPLAYING_SHARE: f64 = 16.0;
/// The search that settled a question is taken to have had this part of the work, at least.
pub const LEAST_GUIDE_SHARE: f64 = 0.25;
pub const LONG_RACE: u64 = 1 << 27;
pub const MOST_REPLAYED_SYMMETRIES: usize = 512;
/// The first try at a sweep by the checker, and what that takes for a state.
pub const FIRST_RESWEEP: u64 = 1 << 24;
pub const WORK_PER_CHECKED_STATE: u64 = 100;
