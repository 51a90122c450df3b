//! Work that is divided into units, as a shard's answer and a checkpoint store it.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::kernel::decimal::Decimal;

/// Counts by name. A missing name counts zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally(BTreeMap<String, Decimal>);

impl Tally {
    pub fn add(&mut self, name: impl Into<String>, count: impl Into<BigUint>) {
        self.0.entry(name.into()).or_default().0 += count.into();
    }

    pub fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|(name, sum)| self.add(name, sum.0));
    }

    pub fn get(&self, name: &str) -> BigUint {
        self.0.get(name).cloned().unwrap_or_default().0
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &BigUint)> {
        self.0.iter().map(|(name, sum)| (name.as_str(), &sum.0))
    }
}

/// What a run is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    Solve,
    Count,
    Survey,
}

/// The options that decide what a run's units are. Work is joined only where these agree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub goal: Goal,
    pub sat: bool,
    pub seed: u64,
    pub distinct: bool,
    pub by_ends: bool,
}

impl Task {
    /// The setting in which two tasks differ.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let flags = [
            (self.goal == other.goal, "the setting `count`"),
            (self.sat == other.sat, "the setting `method`"),
            (self.seed == other.seed, "the setting `seed`"),
            (self.distinct == other.distinct, "the setting `distinct`"),
            (self.by_ends == other.by_ends, "the setting `by_ends`"),
        ];
        flags.into_iter().find(|(same, _)| !same).map(|(_, flag)| flag)
    }
}

/// The state of one divided piece of work. A shard takes its units in turns, counted from 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Job {
    /// The units of all shards together, or `None` for a search without end.
    pub units: Option<u64>,
    /// Every turn before this one is done.
    pub done: u64,
    /// The later turns that are done.
    pub ahead: BTreeSet<u64>,
    /// The sum over the turns that are done.
    pub sums: Tally,
    /// What single units found, as JSON text, in the order of the units.
    pub finds: Vec<(u64, String)>,
}

impl Job {
    pub fn has_done(&self, turn: u64) -> bool {
        turn < self.done || self.ahead.contains(&turn)
    }

    pub fn mark_done(&mut self, turn: u64) {
        self.ahead.insert(turn);
        while self.ahead.remove(&self.done) {
            self.done += 1;
        }
    }
}

/// The jobs of a run, by label.
pub type Jobs = BTreeMap<String, Job>;

/// One shard's share of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShardPart {
    pub index: u32,
    pub of: u32,
    /// Whether the shard did all of its share, rather than stop at a limit.
    pub finished: bool,
    pub task: Task,
    #[serde(default, skip_serializing_if = "Jobs::is_empty")]
    pub jobs: Jobs,
    /// For one line of a survey: the whole survey.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub survey: Option<Value>,
}
