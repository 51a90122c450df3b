//! The best solution so far, and a score that none can pass. The question is settled when they
//! meet.
//!
//! Scores are maximised. A question without an objective scores 0 throughout, so that its first
//! solution settles it.

use std::sync::Arc;

use super::Record;
use crate::kernel::proof::Step;

/// The bound of a question that has no solution.
pub const IMPOSSIBLE: i64 = i64::MIN;

/// Steps that refute "the score is above `bound`".
#[derive(Clone, Debug)]
pub struct Certificate {
    pub bound: i64,
    pub steps: Arc<Vec<Step>>,
}

#[derive(Clone, Debug)]
pub struct Incumbent<S> {
    /// With its score and the method that found it.
    best: Option<(Arc<S>, i64, &'static str)>,
    bound: i64,
    bound_method: Option<&'static str>,
    /// Of the least bound that has one.
    certificate: Option<Certificate>,
    /// Whether only a certified bound settles the question.
    needs_certificate: bool,
    /// A lower score is of no interest, so a bound below this settles the question.
    least: Option<i64>,
    /// A solution with this score settles the question.
    enough: Option<i64>,
}

impl<S> Incumbent<S> {
    /// No solution yet, under a bound that is plain to see.
    pub fn new(bound: i64) -> Self {
        Self {
            best: None,
            bound,
            bound_method: None,
            certificate: None,
            needs_certificate: false,
            least: None,
            enough: None,
        }
    }

    /// From now on, a solution with this score will do.
    pub fn be_content_with(&mut self, score: i64) {
        self.enough = Some(score);
    }

    /// From now on, it is only asked whether this score can be had.
    pub fn aim_at(&mut self, score: i64) {
        (self.least, self.enough) = (Some(score), Some(score));
    }

    pub fn aim(&self) -> Option<i64> {
        self.least
    }

    pub fn has_enough(&self) -> bool {
        self.enough.is_some_and(|enough| self.score() >= Some(enough))
    }

    pub fn require_certificate(&mut self) {
        self.needs_certificate = true;
    }

    /// A certificate has turned out too dear, so the bound may stand without one.
    pub fn waive_certificate(&mut self) {
        self.needs_certificate = false;
    }

    pub fn solution(&self) -> Option<&S> {
        self.best.as_ref().map(|best| &*best.0)
    }

    pub fn score(&self) -> Option<i64> {
        self.best.as_ref().map(|best| best.1)
    }

    /// The least score that is still of interest.
    pub fn floor(&self) -> Option<i64> {
        self.score().map(|score| score + 1).max(self.least)
    }

    /// The bound that leaves nothing of interest.
    fn closing_bound(&self) -> i64 {
        self.floor().map_or(IMPOSSIBLE, |floor| floor - 1)
    }

    pub fn bound(&self) -> i64 {
        self.bound
    }

    pub fn certificate(&self) -> Option<&Certificate> {
        self.certificate.as_ref()
    }

    pub fn is_certified(&self) -> bool {
        let needed = self.least.map_or(self.bound, |least| self.bound.max(least - 1));
        self.certificate.as_ref().is_some_and(|certificate| certificate.bound <= needed)
    }

    /// Whether nothing of interest is left to find, with or without a certificate.
    pub fn is_closed(&self) -> bool {
        self.has_enough() || self.closing_bound() >= self.bound
    }

    /// What found the best solution, and what gave the bound.
    pub fn methods(&self) -> (&'static str, &'static str) {
        (self.best.as_ref().map_or("none", |best| best.2), self.bound_method.unwrap_or("counting"))
    }

    /// Both, in words.
    pub fn method(&self) -> String {
        let found = self.best.as_ref().map(|best| best.2);
        let mut names: Vec<_> = found.into_iter().chain(self.bound_method).collect();
        names.dedup();
        if names.is_empty() { "none".into() } else { names.join(" and ") }
    }

    pub fn offer(&mut self, solution: S, score: i64, method: &'static str) {
        if Some(score) > self.score() {
            self.best = Some((Arc::new(solution), score, method));
        }
    }

    /// Records that no solution scores above `bound`.
    pub fn limit(&mut self, bound: i64, steps: Option<Vec<Step>>, method: &'static str) {
        let certificate = steps.map(|steps| Certificate { bound, steps: Arc::new(steps) });
        self.tighten(bound, Some(method), certificate);
    }

    /// Records that no solution reaches the floor, or that there is none.
    pub fn close(&mut self, steps: Option<Vec<Step>>, method: &'static str) {
        self.limit(self.closing_bound(), steps, method);
    }

    /// Goes back to the least bound that has a certificate, if one has.
    pub fn drop_uncertified_bound(&mut self) {
        self.bound = self.certificate.as_ref().map_or(self.bound, |certificate| certificate.bound);
    }

    fn tighten(&mut self, bound: i64, method: Option<&'static str>, proof: Option<Certificate>) {
        if bound < self.bound {
            (self.bound, self.bound_method) = (bound, method);
        }
        let certificates = self.certificate.take().into_iter().chain(proof);
        self.certificate = certificates.min_by_key(|certificate| certificate.bound);
    }
}

impl<S: Clone + Send + Sync> Record for Incumbent<S> {
    fn merge(&mut self, copy: Self) {
        if copy.score() > self.score() {
            self.best = copy.best;
        }
        self.needs_certificate &= copy.needs_certificate;
        self.tighten(copy.bound, copy.bound_method, copy.certificate);
    }

    fn is_settled(&self) -> bool {
        self.has_enough() || (self.is_closed() && (self.is_certified() || !self.needs_certificate))
    }
}
