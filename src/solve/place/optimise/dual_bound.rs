//! Bounds on the score, as weighted sums of constraints.
//!
//! Add any multiples of constraints to the objective, each with the sign of one of its limits. The
//! most that the result can be, with every variable free between 0 and 1, bounds the score. The
//! best multiples are the dual of the linear relaxation. A bound is worked out
//! in integers, so it holds however rough the multiples are.

use std::collections::BTreeMap;

use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::proof::Step;
use crate::solve::place::problem::Problem;

/// `scale` times the objective, plus weighted constraints.
#[derive(Clone)]
pub struct DualBound {
    scale: i64,
    constraints: Vec<(u32, i64)>,
    /// The coefficient of each variable in the sum.
    coefficients: Vec<i128>,
    /// The most that `scale` times the score can be.
    most: i128,
}

impl DualBound {
    /// A positive weight takes a constraint's lower limit, and a negative one its upper limit.
    pub fn new(problem: &Problem, scale: i64, constraints: Vec<(u32, i64)>) -> Self {
        let mut coefficients = vec![0; problem.system.variables as usize + 1];
        for (variable, weight) in problem.objective() {
            coefficients[variable.index()] = i128::from(scale) * i128::from(weight);
        }
        let mut most = 0;
        for &(id, weight) in &constraints {
            let (constraint, weight) =
                (&problem.system.constraints[id as usize], i128::from(weight));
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
    pub fn steps(&self, problem: &Problem, has_demand: bool) -> Vec<Step> {
        let demand = (problem.system.constraints.len() as u32, self.scale);
        let mut weights: BTreeMap<i64, Vec<u32>> = BTreeMap::new();
        for &(id, weight) in self.constraints.iter().chain(has_demand.then_some(&demand)) {
            weights.entry(weight).or_default().push(id);
        }
        vec![Step::Refute { weights: weights.into_iter().collect() }]
    }

    /// Constraints that every solution with a score of at least `floor` satisfies. The sum leaves
    /// such a solution little to spare, so it cannot afford slack in a heavy constraint, or a dear
    /// variable.
    pub fn consequences(&self, problem: &Problem, floor: i64) -> Vec<Constraint> {
        let spare = self.most - i128::from(self.scale) * i128::from(floor);
        let tight = self
            .constraints
            .iter()
            .filter(|constraint| i128::from(constraint.1.abs()) > spare)
            .map(|&(id, weight)| {
                let mut constraint = problem.system.constraints[id as usize].clone();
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
