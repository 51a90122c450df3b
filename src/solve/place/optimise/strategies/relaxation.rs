//! The linear relaxation, by the first-order method of [`Relaxed`].
//!
//! It needs only passes over the constraints, and so suits any size. It proposes multipliers, and
//! [`DualBound`] works out in integers what they prove.

use super::tuning::{GAINING_RELAXATION_SHARE, IDLE_RELAXATION_SHARE};
use super::{Given, Knowledge};
use crate::algo::lagrangian::Relaxed;
use crate::algo::portfolio::{Outlook, Strategy};
use crate::run::Run;
use crate::solve::place::optimise::dual_bound::DualBound;
use crate::solve::place::problem::Problem;

/// Steps between two restarts.
const STEPS: u32 = 64;
/// Restarts after which more are not worth their time.
const MAX_RESTARTS: u32 = 400;
/// The weights of the objective that are tried, the plainest proofs first.
const SCALES: [i64; 4] = [1, 2, 12, 1 << 20];

/// Roughly the nanoseconds of one restart.
pub fn restart_work(problem: &Problem) -> u64 {
    let constraints =
        problem.system.constraints.iter().map(|constraint| 5 + 2 * constraint.terms().len() as u64);
    u64::from(STEPS) * (constraints.sum::<u64>() + u64::from(problem.system.variables))
}

fn dual_bound(problem: &Problem, multipliers: &[f64], scale: i64) -> DualBound {
    let rounded = multipliers.iter().map(|multiplier| (multiplier * scale as f64).round() as i64);
    DualBound::new(problem, scale, (0..).zip(rounded).filter(|term| term.1 != 0).collect())
}

pub fn build(Given { problem, .. }: Given<'_>) -> Option<impl Strategy<Knowledge>> {
    let mut weights = vec![0; problem.system.variables as usize + 1];
    problem.objective().for_each(|(variable, weight)| weights[variable.index()] = weight);
    let mut relaxed = Relaxed::new(&problem.system, &weights, |_| true);
    let (cost, mut restarts, mut saved, mut share) = (restart_work(problem), 0, 0, 1.0);

    Some(move |known: &mut Knowledge, work: u64, run: &Run| {
        // The first restart is on credit, since a large problem often has no other bound.
        saved += if restarts == 0 { work.max(cost) } else { work };
        if saved < cost {
            return Ok(Outlook::Share(share));
        }
        while saved >= cost && restarts < MAX_RESTARTS {
            (saved, restarts) = (saved - cost, restarts + 1);
            relaxed.tighten(STEPS, run)?;
        }
        let (before, multipliers) = (known.incumbent.bound(), relaxed.multipliers());
        for scale in SCALES {
            known.limit_by(problem, dual_bound(problem, &multipliers, scale), "relaxation");
        }
        let has_gained = known.incumbent.bound() < before;
        share = if has_gained { GAINING_RELAXATION_SHARE } else { IDLE_RELAXATION_SHARE };
        Ok(if restarts < MAX_RESTARTS { Outlook::Share(share) } else { Outlook::Retired })
    })
}
