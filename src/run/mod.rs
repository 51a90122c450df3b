//! One run of the engine: its options, its limits, and its work shared between threads, shards and
//! restarts.

mod best;
pub mod checkpoint;
mod context;
pub mod file;
pub mod gauge;
mod headway;
mod journal;
mod memory;
mod options;
pub mod shard;
mod strategies;
mod units;

pub use best::BestSoFar;
pub use context::Run;
pub use headway::Headway;
#[cfg(target_os = "linux")]
pub use memory::address_room;
pub use options::{
    CycleEncoding, Interrupt, Listener, Method, Options, Progress, Shard, SolverChoice, UpTo,
};
pub use shard::Tally;
pub use strategies::STRATEGIES;
