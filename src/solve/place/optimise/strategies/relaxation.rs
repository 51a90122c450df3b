//! The linear relaxation, by the primal-dual method of Chambolle and Pock.
//!
//! It needs only passes over the constraints, and so suits any size. It proposes multipliers, and
//! [`DualBound`] works out in integers what they prove.

use super::tuning::{GAINING_RELAXATION_SHARE, IDLE_RELAXATION_SHARE};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::constraint::Constraint;
use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::place::optimise::dual_bound::DualBound;
use crate::solve::place::problem::Problem;

/// Steps between two restarts from the mean.
const STEPS: u32 = 64;
/// Restarts after which more are not worth their time.
const MAX_RESTARTS: u32 = 400;
/// The weights of the objective that are tried, the plainest proofs first.
const SCALES: [i64; 4] = [1, 2, 12, 1 << 20];

/// The search for good weights. It can be advanced a little at a time.
pub struct Relaxation<'a> {
    problem: &'a Problem,
    /// The largest weight of a piece; the costs are divided by it.
    unit: f64,
    costs: Vec<f64>,
    point: Vec<f64>,
    /// The step size of each variable.
    paces: Vec<f64>,
    weights: Vec<f64>,
    restarts: u32,
    /// Work that was granted and is too little for a restart.
    saved: u64,
    share: f64,
}

pub fn build(Given { problem, .. }: Given<'_>) -> Option<Relaxation<'_>> {
    let variables = problem.system.variables as usize + 1;
    let unit = problem.objective().map(|term| term.1.abs()).fold(1, i64::max) as f64;
    let mut costs = vec![0.0; variables];
    problem
        .objective()
        .for_each(|(variable, weight)| costs[variable.index()] = weight as f64 / unit);
    let mut uses = vec![0.0; variables];
    problem
        .system
        .constraints
        .iter()
        .flat_map(Constraint::terms)
        .for_each(|term| uses[term.0.index()] += term.1.abs() as f64);
    let paces = uses.iter().map(|uses: &f64| 1.0 / uses.max(1.0)).collect();
    let weights = vec![0.0; problem.system.constraints.len()];
    Some(Relaxation {
        problem,
        unit,
        costs,
        point: vec![0.0; variables],
        paces,
        weights,
        restarts: 0,
        saved: 0,
        share: 1.0,
    })
}

impl Relaxation<'_> {
    fn dual_bound(&self, scale: i64) -> DualBound {
        let rounded =
            self.weights.iter().map(|weight| (weight * self.unit * scale as f64).round() as i64);
        DualBound::new(self.problem, scale, (0..).zip(rounded).filter(|term| term.1 != 0).collect())
    }

    fn restart_from_mean(&mut self, run: &Run) -> Result<()> {
        let constraints = &self.problem.system.constraints;
        let pace = |constraint: &Constraint| {
            1.0 / constraint.terms().iter().map(|term| term.1.abs() as f64).sum::<f64>().max(1.0)
        };
        let dual_paces: Vec<f64> = constraints.iter().map(pace).collect();
        let (mut mean_point, mut mean_weights) =
            (vec![0.0; self.point.len()], vec![0.0; constraints.len()]);
        let (mut ahead, mut gradient) = (self.point.clone(), self.costs.clone());
        for _ in 0..STEPS {
            run.check()?;
            gradient.copy_from_slice(&self.costs);
            for (id, constraint) in constraints.iter().enumerate() {
                let sum: f64 = constraint
                    .terms()
                    .iter()
                    .map(|term| term.1 as f64 * ahead[term.0.index()])
                    .sum();
                let toward = |limit: i64| self.weights[id] + dual_paces[id] * (limit as f64 - sum);
                let weight = constraint.lower.map_or(0.0, toward).max(0.0)
                    + constraint.upper.map_or(0.0, toward).min(0.0);
                if weight != 0.0 {
                    constraint
                        .terms()
                        .iter()
                        .for_each(|term| gradient[term.0.index()] += weight * term.1 as f64);
                }
                self.weights[id] = weight;
                mean_weights[id] += weight / f64::from(STEPS);
            }
            for (variable, value) in self.point.iter_mut().enumerate() {
                let next = (*value + self.paces[variable] * gradient[variable]).clamp(0.0, 1.0);
                ahead[variable] = 2.0 * next - *value;
                *value = next;
                mean_point[variable] += next / f64::from(STEPS);
            }
        }
        (self.point, self.weights) = (mean_point, mean_weights);
        self.restarts += 1;
        Ok(())
    }
}

/// Roughly the nanoseconds of one restart.
pub fn restart_work(problem: &Problem) -> u64 {
    let constraints =
        problem.system.constraints.iter().map(|constraint| 5 + 2 * constraint.terms().len() as u64);
    u64::from(STEPS) * (constraints.sum::<u64>() + u64::from(problem.system.variables))
}

impl Strategy<Knowledge> for Relaxation<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        let (cost, before) = (restart_work(self.problem), known.incumbent.bound());
        // The first restart is on credit, since a large problem often has no other bound.
        self.saved += if self.restarts == 0 { work.max(cost) } else { work };
        if self.saved < cost {
            return Ok(Outlook::Share(self.share));
        }
        while self.saved >= cost && self.restarts < MAX_RESTARTS {
            self.saved -= cost;
            self.restart_from_mean(run)?;
        }
        for scale in SCALES {
            known.limit_by(self.problem, self.dual_bound(scale), "relaxation");
        }
        self.share = if known.incumbent.bound() < before {
            GAINING_RELAXATION_SHARE
        } else {
            IDLE_RELAXATION_SHARE
        };
        Ok(if self.restarts < MAX_RESTARTS { Outlook::Share(self.share) } else { Outlook::Retired })
    }
}
