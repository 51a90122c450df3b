//! The linear relaxation of a trail's constraints, kept in step with its fixed values.
//!
//! Variables that were fixed before any assumption get no column, and constraints that cannot then
//! fail get no row. A contradiction is reported only once the trail has confirmed its Farkas
//! certificate in whole numbers.

use rand::{Rng, SeedableRng};

use super::combination::{Multipliers, common_denominator, roundings};
use super::simplex::{Simplex, Status};
use super::trail::Contradiction;
use super::{Trail, tuning};
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::proof::Step;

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
    /// For each row, the trail's number for its constraint, and for how long it has been idle.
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
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
        let uneven = |&variable: &Var| {
            costs.get(variable.index()).unwrap_or(&0.0) + random.random_range(tuning::PERTURBATION)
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
        for (row, (_, idle)) in self.constraints.iter_mut().enumerate() {
            *idle = if self.simplex.is_idle(row) { *idle + 1 } else { 0 };
        }
        let is_kept =
            |&(number, idle): &(u32, u32)| number < first_droppable || idle < tuning::IDLE_LIMIT;
        if self.constraints.iter().filter(|row| !is_kept(row)).count() >= tuning::IDLE_BATCH {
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
            Status::Infeasible(multipliers) => {
                let multipliers = self.usable(trail, multipliers);
                let contradiction = roundings(&multipliers).find_map(|whole| trail.refute(&whole));
                contradiction.map_or(Relaxed::Unreliable, Relaxed::Infeasible)
            }
        }
    }

    /// Renumbers multipliers for the trail. A multiplier on a limit that its constraint lacks stood
    /// for the variables' own bounds, which the trail applies anyway.
    fn usable(
        &self,
        trail: &Trail,
        multipliers: impl IntoIterator<Item = (u32, f64)>,
    ) -> Vec<(u32, f64)> {
        let has_limit = |&(number, multiplier): &(u32, f64)| {
            let constraint = trail.constraint(number);
            multiplier.abs() > tuning::NEGLIGIBLE
                && if multiplier > 0.0 {
                    constraint.lower.is_some()
                } else {
                    constraint.upper.is_some()
                }
        };
        multipliers
            .into_iter()
            .map(|(row, multiplier)| (self.constraints[row as usize].0, multiplier))
            .filter(has_limit)
            .collect()
    }

    /// The multipliers that bound the cost, in whole numbers, with `objective` as the cost itself.
    pub fn dual_multipliers(&self, trail: &Trail, objective: (u32, f64)) -> Multipliers {
        let mut multipliers = self.usable(trail, (0..).zip(self.simplex.duals()));
        multipliers.push(objective);
        let rounded = multipliers
            .iter()
            .map(|&(number, real)| (number, (real * tuning::DUAL_SCALE).round() as i64));
        rounded.filter(|entry| entry.1 != 0).collect()
    }

    /// The value of each variable, from place 1.
    pub fn point(&self, trail: &Trail) -> Vec<f64> {
        let value = |(variable, column): (usize, &Option<u32>)| match column {
            Some(column) => self.simplex.value(*column as usize).clamp(0.0, 1.0),
            None => f64::from(variable > 0 && trail.value(Var::new(variable as u32)) == Some(true)),
        };
        self.column_of.iter().enumerate().map(value).collect()
    }

    /// The Chvatal-Gomory cut from the tableau's row for a fractional variable, if its multipliers
    /// have a small denominator. Each multiplier is moved by a whole number to the side of its
    /// constraint's limit.
    pub fn gomory_cut(
        &self,
        trail: &Trail,
        variable: Var,
        point: &[f64],
    ) -> Option<(Step, Constraint)> {
        let tableau =
            self.simplex.tableau_multipliers(self.column_of[variable.index()]? as usize)?;
        let denominator =
            common_denominator(tableau.iter().map(|entry| entry.1), tuning::MAX_CUT_DENOMINATOR)?;
        // A multiple of the constraint that comes nearest to one half cuts deepest.
        let divisor = (2..=denominator).find(|&divisor| {
            let scaled = point[variable.index()] * (denominator / divisor) as f64;
            denominator % divisor == 0 && (scaled - scaled.round()).abs() > tuning::LEAST_VIOLATION
        })?;
        let mut multipliers = Multipliers::new();
        for (row, multiplier) in tableau {
            let (number, residue) = (
                self.constraints[row as usize].0,
                ((multiplier * denominator as f64).round() as i64).rem_euclid(divisor),
            );
            let limits = trail.constraint(number);
            let takes_upper = limits.lower.is_none()
                || (limits.upper.is_some() && self.simplex.is_at_upper_limit(row as usize));
            if residue != 0 {
                multipliers.push((number, if takes_upper { residue - divisor } else { residue }));
            }
        }
        Some(trail.rounded(&multipliers, divisor, |variable| point[variable.index()] > 0.5))
    }

    pub fn objective(&self) -> f64 {
        self.simplex.objective()
    }

    pub fn work(&self) -> u64 {
        self.simplex.work
    }
}
