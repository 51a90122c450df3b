//! The record of a run that is sharded, checkpointed or merged.
//!
//! Drivers know nothing of it. They divide work into labelled jobs, and the journal remembers each
//! job's state. A resumed run asks the same question again and finds units already done; a merge
//! does the same with the jobs of all the shards joined.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use num_traits::Zero;
use serde::Serialize;

use super::checkpoint::{Checkpoint, State};
use super::{Interrupt, Method, Options, Run, Shard};
use crate::answer::shard::{Goal, Job, Jobs, ShardPart, Task};
use crate::answer::{Answer, Reason, Verdict};
use crate::kernel::error::{Error, Result, bail, ensure};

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
        interrupt: Interrupt,
    ) -> Result<Self> {
        let Task { seed, distinct, by_ends, .. } = task;
        let method = if task.sat { Method::Sat } else { Method::Auto };
        let shard = Some(Shard::WHOLE);
        let options =
            Options { method, seed, distinct, by_ends, shard, interrupt, ..Options::default() };
        Self::with_jobs(question, task, jobs, &options)
    }

    fn with_jobs(
        question: &impl Serialize,
        task: Task,
        jobs: Jobs,
        options: &Options,
    ) -> Result<Self> {
        let question = serde_json::to_value(question).map_err(|e| Error::Failed(e.to_string()))?;
        let shard = options.shard.map(|shard| (shard.index, shard.of));
        let mut state = State { question, task, shard, jobs };
        let checkpoint = options.checkpoint.as_deref();
        let checkpoint = checkpoint.map(|path| Checkpoint::open(path, &mut state)).transpose()?;
        let journal = Journal { state, checkpoint, begun: BTreeSet::new() };
        Ok(Self { journal: Some(Arc::new(Mutex::new(journal))), ..Self::new(options) })
    }

    pub(super) fn journal(&self) -> Option<MutexGuard<'_, Journal>> {
        self.journal.as_ref().map(|journal| journal.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Whether the work must go through tallies that depend on the question alone.
    pub fn is_split(&self) -> bool {
        self.options().shard.is_some() || self.options().checkpoint.is_some()
    }

    /// Refuses a shard or a checkpoint, for work that is done in one piece.
    pub fn require_undivided(&self, work: &str) -> Result<()> {
        let flag = match self.options() {
            Options { shard: Some(_), .. } => "--shard",
            Options { checkpoint: Some(_), .. } => "--checkpoint",
            _ => return Ok(()),
        };
        bail!(Input, "{work} cannot be split or resumed: drop {flag}")
    }

    /// The last save. The result is in hand by now, so a failure costs nothing.
    pub fn close_checkpoint(&self) {
        if let Some(Err(error)) = self.journal().map(|mut journal| journal.save()) {
            log::warn!("{error}");
        }
    }

    /// Saves the checkpoint, and makes a shard's answer claim no more than the shard knows.
    pub fn conclude(&self, answer: &mut Answer) -> Result<()> {
        let Some(is_divided) = self.journal().map(|journal| !journal.begun.is_empty()) else {
            return Ok(());
        };
        if is_divided {
            self.close_checkpoint();
        } else if answer.verdict == Verdict::Yes {
            self.require_undivided(&format!("the method for this question ({})", answer.method))?;
        }
        let (Some(Shard { index, of }), Some(journal)) = (self.options().shard, self.journal())
        else {
            return Ok(());
        };
        let State { task, jobs, .. } = &journal.state;
        let finished = answer.verdict != Verdict::Unknown;
        answer.shard = Some(ShardPart {
            index,
            of,
            finished,
            task: task.clone(),
            jobs: jobs.clone(),
            survey: None,
        });
        if is_divided && of > 1 {
            answer.distinct = None;
            let is_empty = answer.count.as_ref().is_some_and(Zero::is_zero);
            if answer.verdict == Verdict::No || (finished && is_empty) {
                let text = format!(
                    "Shard {index} of {of} holds no solution. `merge` joins it with the others."
                );
                answer.verdict = Verdict::Unknown;
                answer.reason = Some(Reason::new("shard", text));
                answer.proof = None;
            }
        }
        Ok(())
    }
}
