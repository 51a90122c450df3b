//! The constants that tune the search for one tour. None of them can change a verdict.
//!
//! Work is counted in about nanoseconds. Counting has its own constants, at the top of
//! `count/choose.rs`, and the walk over 2-factors at the top of `find/join.rs`.

use crate::kernel::graph::Graph;

/// Peak memory, for each vertex and for each edge.
pub struct Bytes(pub u64, pub u64);

impl Bytes {
    pub fn of(&self, graph: &Graph) -> u64 {
        self.0 * u64::from(graph.vertex_count()) + self.1 * graph.edge_count() as u64
    }
}

/// While cycles are joined on the bare graph.
pub const JOINING_BYTES: Bytes = Bytes(80, 20);
/// With a model and its searches.
pub const MODEL_BYTES: Bytes = Bytes(400, 250);
/// With the networks of a quotient.
pub const NETWORK_BYTES: Bytes = Bytes(300, 120);

/// The vertices that a first attempt at joining may visit. Few that succeed at all need more.
pub fn joining_budget(vertices: u32) -> u64 {
    40 * u64::from(vertices) + 2000
}

/// The same, for each vertex, in the repair of a relaxation's solution.
pub const REPAIR_WORK: u64 = 30;
/// The tries at joining in each quotient. Half of those that give a circuit have the right parity.
pub const PARITY_ATTEMPTS: u64 = 12;
/// How many of the odd links nearest the centre may be pinned in such a try.
pub const CENTRAL_LINKS: usize = 16;

/// The first time slice of each strategy, which must be enough for a few passes over the graph.
pub fn first_slice(vertices: u32) -> u64 {
    2000 * u64::from(vertices.max(1000))
}

/// Each slice is so many times the last.
pub const SLICE_GROWTH: f64 = 1.5;
/// Joining is granted a visit for so much work: half of an even share, since it cannot refute.
pub const WORK_PER_VISIT: u64 = 80;
pub const WORK_PER_CONFLICT: u64 = 40_000;
/// Elimination retires where it does not shrink the graph, and until then it is the likeliest to
/// end.
pub const ELIMINATION_SHARES: f64 = 24.0;

/// With crossings, of which the relaxation sees little, branch and cut uses one part in so many.
pub const CROSSED_RELAXATION_DIVISOR: u64 = 16;
/// On a plain problem, where counting usually wins, the SAT solver uses one part in so many.
pub const PLAIN_SAT_DIVISOR: u64 = 4;
/// There it also waits until slices are this long, since its proofs cannot be read.
pub const PLAIN_SAT_WAIT: u64 = 100_000_000;
/// A solver that keeps no conflict budget never hands control back, so it waits far longer.
pub const UNBUDGETED_SAT_WAIT: u64 = 100 * PLAIN_SAT_WAIT;

/// The work, for each vertex, of a length that is asked for only in case it is easy.
pub const PROBE_WORK: u64 = 50_000;
/// That grows by this factor after each pass over the lengths.
pub const PROBE_GROWTH: u64 = 4;
/// After a pass that leaves a gap, a sweep may have one state for so much of each vertex's work.
pub const WORK_PER_SWEPT_STATE: u64 = 25;
/// Most searches end sooner than this, and their progress would only be noise.
pub const QUIET_SECONDS: f64 = 0.5;

/// The work of one uncrossed path, with its flood fill.
pub const WORK_PER_PATH: u64 = 400;
/// So many are tried before a sweep starts, which settles the small graphs.
pub const FIRST_PATHS: u64 = 1 << 17;
/// The share of the beam search, which fades while it finds nothing longer.
pub const BEAM_SHARE: f64 = 0.6;
/// A certificate for an uncrossed path takes at least this many times the work of the search.
pub const UNCROSSED_PROOF_FACTOR: u64 = 30;
/// The networks of all cases are planned and held at once, and a mirror can have very many cases.
pub const MAX_FOLDED_EDGES: usize = 1 << 18;
/// The most states in a layer of a sweep with conflicts.
pub const MAX_STATES: usize = 1 << 26;
/// It has an even share once its work would cover so many layers of its present width, or all that
/// remain. Until then it has less, down to this.
pub const SETTLED_LAYERS: usize = 64;
pub const WIDENING_SHARE: f64 = 0.125;
