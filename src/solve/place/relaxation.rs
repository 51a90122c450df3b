//! Bounds on the score, as weighted sums of constraints.
//!
//! Add any multiples of constraints to the objective, each with the sign of one of its limits. The
//! most that the result can be, with every variable free between 0 and 1, bounds the score. The
//! best multiples are the dual of the linear relaxation. They are approached here by the
//! primal-dual method of Chambolle and Pock, which needs only passes over the constraints, and so
//! suits any size. The bound itself is then worked out in integers, so it holds however rough they
//! are.

use std::collections::BTreeMap;

use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::error::Result;
use crate::kernel::model::place::Model;
use crate::kernel::proof::Step;
use crate::run::Run;

/// Steps between two restarts from the mean.
const STEPS: u32 = 64;
/// Restarts after which more are not worth their time.
const MAX_RESTARTS: u32 = 400;
/// The weights of the objective that are tried, the plainest proofs first.
const SCALES: [i64; 4] = [1, 2, 12, 1 << 20];

/// `scale` times the objective, plus weighted constraints.
#[derive(Clone)]
pub struct Sum {
    scale: i64,
    constraints: Vec<(u32, i64)>,
    /// The coefficient of each variable in the sum.
    coefficients: Vec<i128>,
    /// The most that `scale` times the score can be.
    most: i128,
}

impl Sum {
    /// A positive weight takes a constraint's lower limit, and a negative one its upper limit.
    pub fn new(model: &Model, scale: i64, constraints: Vec<(u32, i64)>) -> Self {
        let mut coefficients = vec![0; model.system.variables as usize + 1];
        for spot in 0..model.layout.spot_count() {
            coefficients[spot as usize + 1] = i128::from(scale) * i128::from(model.score(&[spot]));
        }
        let mut most = 0;
        for &(id, weight) in &constraints {
            let (constraint, weight) = (&model.system.constraints[id as usize], i128::from(weight));
            let limit = if weight > 0 { constraint.lower } else { constraint.upper };
            most -= weight * i128::from(limit.expect("a weight has the sign of a limit"));
            constraint
                .terms()
                .iter()
                .for_each(|term| coefficients[term.0.index()] += weight * i128::from(term.1));
        }
        most += coefficients.iter().map(|&coefficient| coefficient.max(0)).sum::<i128>();
        Self { scale, constraints, coefficients, most }
    }

    /// No solution scores more. With a scale of 0, a negative bound says that there is none.
    pub fn bound(&self) -> i64 {
        self.most.div_euclid(self.scale.max(1).into()).clamp(i64::MIN.into(), i64::MAX.into())
            as i64
    }

    /// Whether its bound is lower, before the rounding down.
    pub fn is_tighter_than(&self, other: &Self) -> bool {
        self.most * i128::from(other.scale) < other.most * i128::from(self.scale)
    }

    /// Refutes the model with the demand for a better score, or without it if `has_demand` is
    /// false.
    pub fn steps(&self, model: &Model, has_demand: bool) -> Vec<Step> {
        let demand = (model.system.constraints.len() as u32, self.scale);
        let mut weights: BTreeMap<i64, Vec<u32>> = BTreeMap::new();
        for &(id, weight) in self.constraints.iter().chain(has_demand.then_some(&demand)) {
            weights.entry(weight).or_default().push(id);
        }
        vec![Step::Refute { weights: weights.into_iter().collect() }]
    }

    /// Constraints that every solution with a score of at least `floor` satisfies. The sum leaves
    /// such a solution little to spare, so it cannot afford slack in a heavy constraint, or a dear
    /// variable.
    pub fn consequences(&self, model: &Model, floor: i64) -> Vec<Constraint> {
        let spare = self.most - i128::from(self.scale) * i128::from(floor);
        let tight = self
            .constraints
            .iter()
            .filter(|constraint| i128::from(constraint.1.abs()) > spare)
            .map(|&(id, weight)| {
                let mut constraint = model.system.constraints[id as usize].clone();
                (constraint.lower, constraint.upper) =
                    if weight > 0 { (None, constraint.lower) } else { (constraint.upper, None) };
                constraint
            });
        let dear = (0..).zip(&self.coefficients).filter(|(_, cost)| cost.abs() > spare.max(0));
        tight
            .chain(dear.map(|(variable, cost)| {
                Constraint::at_least(1, [Var::new(variable).lit(*cost > 0)])
            }))
            .collect()
    }
}

/// The search for good weights. It can be advanced a little at a time.
pub struct Relaxation<'a> {
    model: &'a Model,
    /// The largest weight of a piece; the costs are divided by it.
    unit: f64,
    costs: Vec<f64>,
    point: Vec<f64>,
    /// The step size of each variable.
    paces: Vec<f64>,
    weights: Vec<f64>,
    restarts: u32,
}

impl<'a> Relaxation<'a> {
    pub fn new(model: &'a Model) -> Self {
        let variables = model.system.variables as usize + 1;
        let unit = model.scoring.weights.iter().map(|weight| weight.abs()).fold(1, i64::max) as f64;
        let mut costs = vec![0.0; variables];
        (0..model.layout.spot_count())
            .for_each(|spot| costs[spot as usize + 1] = model.score(&[spot]) as f64 / unit);
        let mut uses = vec![0.0; variables];
        model
            .system
            .constraints
            .iter()
            .flat_map(Constraint::terms)
            .for_each(|term| uses[term.0.index()] += term.1.abs() as f64);
        let paces = uses.iter().map(|uses: &f64| 1.0 / uses.max(1.0)).collect();
        let weights = vec![0.0; model.system.constraints.len()];
        Self { model, unit, costs, point: vec![0.0; variables], paces, weights, restarts: 0 }
    }

    /// The sums after so many more restarts, the plainest first; none once no more are worthwhile.
    pub fn advance(&mut self, restarts: u64, run: &Run) -> Result<Vec<Sum>> {
        let restarts = restarts.min((MAX_RESTARTS - self.restarts).into());
        for _ in 0..restarts {
            self.restart_from_mean(run)?;
        }
        let sums = SCALES.iter().filter(|_| restarts > 0).map(|&scale| {
            let rounded = self
                .weights
                .iter()
                .map(|weight| (weight * self.unit * scale as f64).round() as i64);
            Sum::new(
                self.model,
                scale,
                (0..).zip(rounded).filter(|constraint| constraint.1 != 0).collect(),
            )
        });
        Ok(sums.collect())
    }

    fn restart_from_mean(&mut self, run: &Run) -> Result<()> {
        let constraints = &self.model.system.constraints;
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

    /// Roughly the nanoseconds of one restart.
    pub fn cost(model: &Model) -> u64 {
        let constraints = model
            .system
            .constraints
            .iter()
            .map(|constraint| 5 + 2 * constraint.terms().len() as u64);
        u64::from(STEPS) * (constraints.sum::<u64>() + u64::from(model.system.variables))
    }
}
