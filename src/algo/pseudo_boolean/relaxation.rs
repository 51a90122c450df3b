//! The linear relaxation of a trail's constraints, kept in step with its fixed values.
//!
//! Variables that were fixed before any assumption get no column, and constraints that cannot then
//! fail get no constraint. A contradiction is reported only once the trail has confirmed
//! whole-number weights.

use rand::{Rng, SeedableRng};

use super::Trail;
use super::combination::{Multipliers, common_denominator, roundings};
use super::simplex::{Simplex, Status};
use super::trail::Contradiction;
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::proof::Step;

/// An added constraint that has been idle in so many solutions running is set aside.
const IDLE_LIMIT: u32 = 12;

pub enum Relaxed {
    Optimal,
    Infeasible(Contradiction),
    Unfinished,
    /// Rounding errors left no trustworthy result.
    Unreliable,
}

#[derive(Clone)]
pub struct Relaxation {
    simplex: Simplex,
    /// The variable of each column, in order.
    variables: std::rc::Rc<[Var]>,
    column_of: std::rc::Rc<[Option<u32>]>,
    /// The trail's number for each constraint, and for how long it has been idle.
    constraints: Vec<(u32, u32)>,
}

impl Relaxation {
    /// `costs[v]` steers the search and never its verdict; a missing cost is zero.
    pub fn new(trail: &Trail, costs: &[f64]) -> Self {
        let count = trail.system().variables;
        let variables: Vec<Var> =
            Var::all(count).filter(|&variable| trail.value(variable).is_none()).collect();
        let mut column_of = vec![None; count as usize + 1];
        variables
            .iter()
            .enumerate()
            .for_each(|(column, &variable)| column_of[variable.index()] = Some(column as u32));
        // Slightly uneven costs keep the simplex method from stalling on ties.
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
        let uneven = |&variable: &Var| {
            costs.get(variable.index()).unwrap_or(&0.0) + random.random_range(1e-5..2e-5)
        };
        let simplex = Simplex::new(variables.iter().map(uneven));
        let mut relaxation = Self {
            simplex,
            variables: variables.into(),
            column_of: column_of.into(),
            constraints: Vec::new(),
        };
        (0..trail.constraint_count()).for_each(|number| relaxation.add_constraint(trail, number));
        relaxation
    }

    pub fn add_constraint(&mut self, trail: &Trail, number: u32) {
        let constraint = trail.constraint(number);
        let (mut terms, mut fixed, mut least, mut greatest) = (Vec::new(), 0, 0, 0);
        for &(variable, coefficient) in constraint.terms() {
            if let Some(column) = self.column_of[variable.index()] {
                terms.push((column, coefficient as f64));
                (least, greatest) = (least + coefficient.min(0), greatest + coefficient.max(0));
            } else if trail.value(variable) == Some(true) {
                fixed += coefficient;
            }
        }
        if !(constraint.admits(fixed + least) && constraint.admits(fixed + greatest)) {
            let (lower, upper) = (
                constraint.lower.map(|limit| limit - fixed),
                constraint.upper.map(|limit| limit - fixed),
            );
            let low = lower.unwrap_or(least.min(upper.unwrap_or(least)));
            let high = upper.unwrap_or(greatest.max(low));
            self.simplex.add_row(terms, low as f64, high as f64);
            self.constraints.push((number, 0));
        }
    }

    /// Sets aside the added constraints that have long been idle, once there are enough to be worth
    /// it.
    pub fn drop_idle_rows(&mut self, first_droppable: u32) {
        for (constraint, (_, idle)) in self.constraints.iter_mut().enumerate() {
            *idle = if self.simplex.is_idle(constraint) { *idle + 1 } else { 0 };
        }
        let is_kept = |&(number, idle): &(u32, u32)| number < first_droppable || idle < IDLE_LIMIT;
        if self.constraints.iter().filter(|constraint| !is_kept(constraint)).count() >= 8 {
            self.simplex.keep_rows(&self.constraints.iter().map(is_kept).collect::<Vec<_>>());
            self.constraints.retain(is_kept);
        }
    }

    pub fn solve(&mut self, trail: &Trail, pivots: usize) -> Relaxed {
        self.variables
            .iter()
            .enumerate()
            .for_each(|(column, &variable)| self.simplex.bound(column, trail.value(variable)));
        match self.simplex.solve(pivots) {
            Status::Optimal => Relaxed::Optimal,
            Status::Unfinished => Relaxed::Unfinished,
            Status::Infeasible(weights) => {
                let weights = self.usable(trail, weights);
                let contradiction = roundings(&weights).find_map(|whole| trail.refute(&whole));
                contradiction.map_or(Relaxed::Unreliable, Relaxed::Infeasible)
            }
        }
    }

    /// Renumbers weights for the trail. A weight on a limit that its constraint lacks stood for the
    /// variables' own bounds, which the trail applies anyway.
    fn usable(
        &self,
        trail: &Trail,
        weights: impl IntoIterator<Item = (u32, f64)>,
    ) -> Vec<(u32, f64)> {
        let has_limit = |&(number, weight): &(u32, f64)| {
            let constraint = trail.constraint(number);
            weight.abs() > 1e-9
                && if weight > 0.0 {
                    constraint.lower.is_some()
                } else {
                    constraint.upper.is_some()
                }
        };
        weights
            .into_iter()
            .map(|(constraint, weight)| (self.constraints[constraint as usize].0, weight))
            .filter(has_limit)
            .collect()
    }

    /// The weights that bound the cost, in whole numbers, with `objective` as the cost itself.
    pub fn dual_weights(&self, trail: &Trail, objective: (u32, f64)) -> Multipliers {
        let mut weights = self.usable(trail, (0..).zip(self.simplex.duals()));
        weights.push(objective);
        let rounded =
            weights.iter().map(|&(number, weight)| (number, (weight * 1000.0).round() as i64));
        rounded.filter(|weight| weight.1 != 0).collect()
    }

    /// The value of each variable, from place 1.
    pub fn point(&self, trail: &Trail) -> Vec<f64> {
        let value = |(variable, column): (usize, &Option<u32>)| match column {
            Some(column) => self.simplex.value(*column as usize).clamp(0.0, 1.0),
            None => f64::from(variable > 0 && trail.value(Var::new(variable as u32)) == Some(true)),
        };
        self.column_of.iter().enumerate().map(value).collect()
    }

    /// The Chvatal-Gomory cut from the tableau's row for a fractional variable, if its weights have
    /// a small denominator. Each weight is moved by a whole number to the side of its constraint's
    /// limit.
    pub fn rounding_cut(
        &self,
        trail: &Trail,
        variable: Var,
        point: &[f64],
    ) -> Option<(Step, Constraint)> {
        let tableau = self.simplex.tableau_weights(self.column_of[variable.index()]? as usize)?;
        let denominator = common_denominator(tableau.iter().map(|weight| weight.1), 12)?;
        // A multiple of the constraint that comes nearest to one half cuts deepest.
        let divisor = (2..=denominator).find(|&divisor| {
            let scaled = point[variable.index()] * (denominator / divisor) as f64;
            denominator % divisor == 0 && (scaled - scaled.round()).abs() > 0.1
        })?;
        let mut weights = Multipliers::new();
        for (row, weight) in tableau {
            let (number, residue) = (
                self.constraints[row as usize].0,
                ((weight * denominator as f64).round() as i64).rem_euclid(divisor),
            );
            let limits = trail.constraint(number);
            let takes_upper = limits.lower.is_none()
                || (limits.upper.is_some() && self.simplex.is_at_upper_limit(row as usize));
            if residue != 0 {
                weights.push((number, if takes_upper { residue - divisor } else { residue }));
            }
        }
        Some(trail.rounded(&weights, divisor, |variable| point[variable.index()] > 0.5))
    }

    pub fn objective(&self) -> f64 {
        self.simplex.objective()
    }

    pub fn work(&self) -> u64 {
        self.simplex.work
    }
}
