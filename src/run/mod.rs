//! One run of the engine: its options, its limits, and its work shared between threads.

mod context;
mod options;
mod tally;

pub use context::Run;
pub use options::{Interrupt, Method, Options, Progress, Shard, SolverChoice};
pub use tally::Tally;
