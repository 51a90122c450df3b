//! Constraint weighting over symmetric placements, which are far fewer and often among the best.

use super::Given;
use super::tuning::SYMMETRIC_WEIGHTING_SHARE;
use super::weighting::Walks;

pub fn build(Given { problem, run, .. }: Given<'_>) -> Option<Walks<'_>> {
    Walks::new(problem, problem.symmetry_guesses(), SYMMETRIC_WEIGHTING_SHARE, run.random(5))
}
