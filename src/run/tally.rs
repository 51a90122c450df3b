//! Counting in independent units of work.
//!
//! A sum does not depend on the order of its terms, so the units may run on any thread, in any
//! shard, or before and after a checkpoint.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use num_bigint::BigUint;

use super::{Progress, Run};
use crate::error::Result;

/// Counts by name. A missing name counts zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally(BTreeMap<String, BigUint>);

impl Tally {
    pub fn add(&mut self, name: impl Into<String>, count: impl Into<BigUint>) {
        *self.0.entry(name.into()).or_default() += count.into();
    }

    pub fn get(&self, name: &str) -> BigUint {
        self.0.get(name).cloned().unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &BigUint)> {
        self.0.iter().map(|(name, count)| (name.as_str(), count))
    }
}

impl Run {
    /// Sums `work(unit)` over `0..units`, on all threads.
    ///
    /// `label` names this sum among those of the run. The label, the number of units and what each
    /// unit holds must follow from the question alone, never from threads, memory or time.
    /// In a shard the sum is partial: callers must not panic on that.
    pub fn tally(
        &self,
        label: &str,
        units: usize,
        work: impl Fn(usize) -> Result<Tally> + Sync,
    ) -> Result<Tally> {
        let next = AtomicUsize::new(0);
        let sum = Mutex::new(Tally::default());
        let worker = || -> Result<()> {
            loop {
                let unit = next.fetch_add(1, Ordering::Relaxed);
                if unit >= units {
                    return Ok(());
                }
                self.check()?;
                let part = work(unit)?;
                let mut sum = sum.lock().expect("a worker panicked");
                part.0.into_iter().for_each(|(name, count)| sum.add(name, count));
                self.report(Progress::Work {
                    label: label.to_string(),
                    done: unit as u64,
                    total: Some(units as u64),
                });
            }
        };
        std::thread::scope(|scope| {
            let others: Vec<_> =
                (1..self.threads().min(units)).map(|_| scope.spawn(worker)).collect();
            worker()?;
            others.into_iter().try_for_each(|other| other.join().expect("a worker panicked"))
        })?;
        Ok(sum.into_inner().expect("a worker panicked"))
    }
}
