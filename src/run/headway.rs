//! How far a count has got, kept for the answer in case a limit ends it.

use std::sync::{MutexGuard, PoisonError};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::Run;

/// How far a count got before a limit stopped it. None of this is the count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Headway {
    /// What was being done.
    pub stage: String,
    /// The part of that stage's steps that was done, from 0 to 1. Steps differ in length.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub done: Option<f64>,
    /// The search had met so many solutions, so the count is no less.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "crate::kernel::decimal::optional"
    )]
    pub at_least: Option<BigUint>,
}

impl Run {
    fn locked_headway(&self) -> MutexGuard<'_, Headway> {
        self.headway.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records what is being done now, and what part of it is done.
    pub(crate) fn note_stage(&self, stage: &str, done: Option<f64>) {
        let mut headway = self.locked_headway();
        stage.clone_into(&mut headway.stage);
        headway.done = done;
    }

    /// Records that the question has at least so many solutions.
    pub(crate) fn note_solutions(&self, found: impl Into<BigUint>) {
        let (mut headway, found) = (self.locked_headway(), found.into());
        headway.at_least = headway.at_least.take().max((found > BigUint::ZERO).then_some(found));
    }

    /// `None` if nothing has been recorded.
    pub(crate) fn headway(&self) -> Option<Headway> {
        Some(self.locked_headway().clone()).filter(|headway| !headway.stage.is_empty())
    }
}
