//! Annealing over symmetric placements, which are far fewer and often among the best.

use super::Given;
use super::annealing::Annealing;
use super::tuning::SYMMETRIC_ANNEALING_SHARE;

pub fn build(Given { problem, run, .. }: Given<'_>) -> Option<Annealing<'_>> {
    Annealing::new(problem, problem.symmetry_guesses(), SYMMETRIC_ANNEALING_SHARE, run.random(3))
}
