//! The names by which [`Options::without`] switches strategies off.

use super::{Options, Run};
use crate::kernel::error::{Result, ensure};

/// The name of every strategy that takes turns with others, for [`Options::without`].
///
/// The list follows the engine, so names may come and go between releases.
pub const STRATEGIES: &[&str] = &[
    // Finding and optimising placements.
    "matching",
    "learning",
    "forward-checking",
    "tabu",
    "weighting",
    "symmetric-weighting",
    "annealing",
    "flipping",
    "branch-and-cut",
    "relaxation",
    "lines",
    "backtracking",
    "exact-cover",
    "covering",
    "sweep",
    "model-sweep",
    "sat-probing",
    "symmetric-climbing",
    "sat-climbing",
    "sat-proving",
    "replaying",
    "resweeping",
    // Counting placements.
    "count-learning",
    "count-sweep",
    "count-model-sweep",
    "count-backtracking",
    "count-exact-cover",
    "count-components",
    "count-branch-and-cut",
    "count-sat",
    // Finding tours.
    "tour-elimination",
    "tour-branch-and-cut",
    "tour-sat",
    "tour-joining",
    "narrow-sweep",
    "uncrossed-backtracking",
    "uncrossed-beam",
    "uncrossed-sweep",
    // Counting tours.
    "tour-count-sweep",
    "tour-count-backtracking",
    "uncrossed-count-sweep",
];

impl Options {
    /// Refuses a name in `without` that no strategy has. A run in shards or with a checkpoint must
    /// divide its work by the question alone, so it may switch nothing off.
    pub(crate) fn validate_strategies(&self) -> Result<()> {
        for name in &self.without {
            ensure!(
                STRATEGIES.contains(&name.as_str()),
                Input,
                "no strategy is called {name:?}: the names are {}",
                STRATEGIES.join(", ")
            );
        }
        ensure!(
            self.without.is_empty() || (self.shard.is_none() && self.checkpoint.is_none()),
            Input,
            "a run that is split or resumed uses every strategy: drop the setting `without`"
        );
        Ok(())
    }
}

impl Run {
    /// Whether the strategy called `name` is switched on.
    pub fn allows(&self, name: &str) -> bool {
        debug_assert!(STRATEGIES.contains(&name), "{name} is missing from STRATEGIES");
        !self.options().without.iter().any(|off| off == name)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::STRATEGIES;

    #[test]
    fn names_are_unique() {
        assert_eq!(BTreeSet::from_iter(STRATEGIES).len(), STRATEGIES.len());
    }
}
