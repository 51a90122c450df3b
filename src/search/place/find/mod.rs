//! Ways to find good placements early. None of them can show that there is no better one.

mod anneal;
mod repair;

pub use anneal::Annealer;
pub use repair::pack;
