//! Ways to find good placements early. None of them can show that there is no better one.

mod anneal;
mod exchange;
mod repair;

pub use anneal::Annealer;
pub use exchange::Exchanger;
pub use repair::pack;
