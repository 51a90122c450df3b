//! One run of the engine: its options, its limits, and its work shared between threads, shards and
//! restarts.

mod checkpoint;
mod context;
mod headway;
mod journal;
mod memory;
mod options;
pub mod shard;
mod units;

pub use context::Run;
pub use headway::Headway;
pub use options::{Interrupt, Method, Options, Progress, Shard, SolverChoice};
pub use shard::Tally;
