//! The record of a run that is sharded, checkpointed or merged.
//!
//! Drivers know nothing of it. They divide work into labelled jobs, and the journal remembers each
//! job's state. A resumed run asks the same question again and finds units already done; a merge
//! does the same with the jobs of all the shards joined.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use super::checkpoint::{Checkpoint, State};
use super::{Method, Options, Run, Shard};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::run::shard::{Goal, Job, Jobs, ShardPart, Task};

#[derive(Debug)]
pub struct Journal {
    state: State,
    checkpoint: Option<Checkpoint>,
    /// The labels of the jobs that this run has begun.
    begun: BTreeSet<String>,
}

impl Journal {
    /// The job as it was left, or a new one.
    pub fn begin(&mut self, label: &str, units: Option<u64>) -> Result<Job> {
        ensure!(
            self.begun.insert(label.into()),
            Failed,
            "two jobs of this run are called {label:?}"
        );
        let new = || Job { units, ..Job::default() };
        let job = self.state.jobs.entry(label.into()).or_insert_with(new);
        ensure!(
            job.units == units,
            Input,
            "the saved work divides {label:?} in another way: use the version of boardsat that made it"
        );
        Ok(job.clone())
    }

    pub fn is_due(&self) -> bool {
        self.checkpoint.as_ref().is_some_and(Checkpoint::is_due)
    }

    pub fn note(&mut self, label: &str, job: &Job) {
        self.state.jobs.insert(label.into(), job.clone());
    }

    pub fn save(&mut self) -> Result<()> {
        self.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.save(&self.state))
    }
}

impl Task {
    pub fn new(goal: Goal, options: &Options) -> Self {
        let Options { seed, distinct, by_ends, .. } = *options;
        Self { goal, sat: options.method == Method::Sat, seed, distinct, by_ends }
    }
}

impl Run {
    /// Starts a run that heeds its shard and its checkpoint.
    pub fn start(question: &impl Serialize, goal: Goal, options: &Options) -> Result<Self> {
        options.validate_strategies()?;
        if options.shard.is_none() && options.checkpoint.is_none() {
            return Ok(Self::new(options));
        }
        Self::with_jobs(question, Task::new(goal, options), Jobs::new(), options)
    }

    /// Starts a run that finds these jobs done. It divides its work as a shard would.
    pub fn replay(
        question: &impl Serialize,
        task: Task,
        jobs: Jobs,
        options: &Options,
    ) -> Result<Self> {
        let Task { seed, distinct, by_ends, .. } = task;
        let method = if task.sat { Method::Sat } else { Method::Auto };
        let shard = Some(Shard::WHOLE);
        let options = Options { method, seed, distinct, by_ends, shard, ..options.clone() };
        Self::with_jobs(question, task, jobs, &options)
    }

    fn with_jobs(
        question: &impl Serialize,
        task: Task,
        jobs: Jobs,
        options: &Options,
    ) -> Result<Self> {
        let question = serde_json::to_value(question).map_err(|e| Error::failed(e.to_string()))?;
        let shard = options.shard.map(|shard| (shard.index, shard.of));
        let mut state = State { question, task, shard, jobs };
        let checkpoint = options.checkpoint.as_deref();
        let checkpoint = checkpoint.map(|path| Checkpoint::open(path, &mut state)).transpose()?;
        let run = Self::new(options);
        if state.jobs.values().any(|job| job.done > 0 || !job.ahead.is_empty()) {
            run.believe_outside();
        }
        let journal = Journal { state, checkpoint, begun: BTreeSet::new() };
        Ok(Self { journal: Some(Arc::new(Mutex::new(journal))), ..run })
    }

    pub(super) fn journal(&self) -> Option<MutexGuard<'_, Journal>> {
        self.journal.as_ref().map(|journal| journal.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Whether the work must go through tallies that depend on the question alone.
    pub fn is_split(&self) -> bool {
        self.options().shard.is_some() || self.options().checkpoint.is_some()
    }

    /// Whether a checkpoint, or the shards of a merge, hold work under this label.
    pub fn has_saved(&self, label: &str) -> bool {
        self.journal().is_some_and(|journal| journal.state.jobs.contains_key(label))
    }

    /// Refuses a shard or a checkpoint, for work that is done in one piece.
    pub fn require_undivided(&self, work: &str) -> Result<()> {
        let field = match self.options() {
            Options { shard: Some(_), .. } => "shard",
            Options { checkpoint: Some(_), .. } => "checkpoint",
            _ => return Ok(()),
        };
        bail!(Input, Field(field), "{work} cannot be split or resumed: drop the setting `{field}`")
    }

    /// The last save. The result is in hand by now, so a failure costs nothing.
    pub fn close_checkpoint(&self) {
        if let Some(Err(error)) = self.journal().map(|mut journal| journal.save()) {
            log::warn!("{error}");
        }
    }

    pub fn is_journalled(&self) -> bool {
        self.journal.is_some()
    }

    /// Whether any of the work went through the journal.
    pub fn is_divided(&self) -> bool {
        self.journal().is_some_and(|journal| !journal.begun.is_empty())
    }

    /// For a shard: its share of the work.
    pub fn shard_part(&self, finished: bool) -> Option<ShardPart> {
        let (Shard { index, of }, journal) = (self.options().shard?, self.journal()?);
        let (task, jobs) = (journal.state.task.clone(), journal.state.jobs.clone());
        Some(ShardPart { index, of, finished, task, jobs, survey: None })
    }
}
