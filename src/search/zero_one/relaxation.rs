//! The linear relaxation of a ledger's rows, kept in step with its fixed values.
//!
//! Variables that were fixed before any assumption get no column, and rows that cannot then fail
//! get no row. A contradiction is reported only once the ledger has confirmed whole-number weights.

use rand::{Rng, SeedableRng};

use super::Ledger;
use super::ledger::Contradiction;
use super::simplex::{Simplex, Status};
use super::sum::{RowWeights, common_denominator, roundings};
use crate::cnf::{Lit, Row};
use crate::proof::Step;

/// An added row that has been idle in so many solutions running is set aside.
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
    variables: std::rc::Rc<[Lit]>,
    column_of: std::rc::Rc<[Option<u32>]>,
    /// The ledger's number for each row, and for how long it has been idle.
    rows: Vec<(u32, u32)>,
}

impl Relaxation {
    /// `costs[v]` steers the search and never its verdict; a missing cost is zero.
    pub fn new(ledger: &Ledger, costs: &[f64]) -> Self {
        let count = ledger.system().variables as Lit;
        let variables: Vec<Lit> =
            (1..=count).filter(|&variable| ledger.value(variable).is_none()).collect();
        let mut column_of = vec![None; count as usize + 1];
        variables
            .iter()
            .enumerate()
            .for_each(|(column, &variable)| column_of[variable as usize] = Some(column as u32));
        // Slightly uneven costs keep the simplex method from stalling on ties.
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
        let uneven = |&variable: &Lit| {
            costs.get(variable as usize).unwrap_or(&0.0) + random.random_range(1e-5..2e-5)
        };
        let simplex = Simplex::new(variables.iter().map(uneven));
        let mut relaxation = Self {
            simplex,
            variables: variables.into(),
            column_of: column_of.into(),
            rows: Vec::new(),
        };
        (0..ledger.row_count()).for_each(|number| relaxation.add_row(ledger, number));
        relaxation
    }

    pub fn add_row(&mut self, ledger: &Ledger, number: u32) {
        let row = ledger.row(number);
        let (mut terms, mut fixed, mut least, mut greatest) = (Vec::new(), 0, 0, 0);
        for &(variable, coefficient) in row.terms() {
            if let Some(column) = self.column_of[variable as usize] {
                terms.push((column, coefficient as f64));
                (least, greatest) = (least + coefficient.min(0), greatest + coefficient.max(0));
            } else if ledger.value(variable) == Some(true) {
                fixed += coefficient;
            }
        }
        if !(row.admits(fixed + least) && row.admits(fixed + greatest)) {
            let (lower, upper) =
                (row.lower.map(|limit| limit - fixed), row.upper.map(|limit| limit - fixed));
            let low = lower.unwrap_or(least.min(upper.unwrap_or(least)));
            let high = upper.unwrap_or(greatest.max(low));
            self.simplex.add_row(terms, low as f64, high as f64);
            self.rows.push((number, 0));
        }
    }

    /// Sets aside the added rows that have long been idle, once there are enough to be worth it.
    pub fn drop_idle_rows(&mut self, first_droppable: u32) {
        for (row, (_, idle)) in self.rows.iter_mut().enumerate() {
            *idle = if self.simplex.is_idle(row) { *idle + 1 } else { 0 };
        }
        let is_kept = |&(number, idle): &(u32, u32)| number < first_droppable || idle < IDLE_LIMIT;
        if self.rows.iter().filter(|row| !is_kept(row)).count() >= 8 {
            self.simplex.keep_rows(&self.rows.iter().map(is_kept).collect::<Vec<_>>());
            self.rows.retain(is_kept);
        }
    }

    pub fn solve(&mut self, ledger: &Ledger, pivots: usize) -> Relaxed {
        self.variables
            .iter()
            .enumerate()
            .for_each(|(column, &variable)| self.simplex.bound(column, ledger.value(variable)));
        match self.simplex.solve(pivots) {
            Status::Optimal => Relaxed::Optimal,
            Status::Unfinished => Relaxed::Unfinished,
            Status::Infeasible(weights) => {
                let weights = self.usable(ledger, weights);
                let contradiction = roundings(&weights).find_map(|whole| ledger.refute(&whole));
                contradiction.map_or(Relaxed::Unreliable, Relaxed::Infeasible)
            }
        }
    }

    /// Renumbers weights for the ledger. A weight on a limit that its row lacks stood for the
    /// variables' own bounds, which the ledger applies anyway.
    fn usable(
        &self,
        ledger: &Ledger,
        weights: impl IntoIterator<Item = (u32, f64)>,
    ) -> Vec<(u32, f64)> {
        let has_limit = |&(number, weight): &(u32, f64)| {
            let row = ledger.row(number);
            weight.abs() > 1e-9
                && if weight > 0.0 { row.lower.is_some() } else { row.upper.is_some() }
        };
        weights
            .into_iter()
            .map(|(row, weight)| (self.rows[row as usize].0, weight))
            .filter(has_limit)
            .collect()
    }

    /// The weights that bound the cost, in whole numbers, with `objective_row` as the cost itself.
    pub fn dual_weights(&self, ledger: &Ledger, objective_row: (u32, f64)) -> RowWeights {
        let mut weights = self.usable(ledger, (0..).zip(self.simplex.duals()));
        weights.push(objective_row);
        let rounded =
            weights.iter().map(|&(number, weight)| (number, (weight * 1000.0).round() as i64));
        rounded.filter(|weight| weight.1 != 0).collect()
    }

    /// The value of each variable, from place 1.
    pub fn point(&self, ledger: &Ledger) -> Vec<f64> {
        let value = |(variable, column): (usize, &Option<u32>)| match column {
            Some(column) => self.simplex.value(*column as usize).clamp(0.0, 1.0),
            None => f64::from(variable > 0 && ledger.value(variable as Lit) == Some(true)),
        };
        self.column_of.iter().enumerate().map(value).collect()
    }

    /// The Chvatal-Gomory cut from the tableau's row for a fractional variable, if its weights have
    /// a small denominator. Each weight is moved by a whole number to the side of its row's limit.
    pub fn rounding_cut(
        &self,
        ledger: &Ledger,
        variable: Lit,
        point: &[f64],
    ) -> Option<(Step, Row)> {
        let tableau = self.simplex.tableau_weights(self.column_of[variable as usize]? as usize)?;
        let denominator = common_denominator(tableau.iter().map(|weight| weight.1), 12)?;
        // A multiple of the row that comes nearest to one half cuts deepest.
        let divisor = (2..=denominator).find(|&divisor| {
            let scaled = point[variable as usize] * (denominator / divisor) as f64;
            denominator % divisor == 0 && (scaled - scaled.round()).abs() > 0.1
        })?;
        let mut weights = RowWeights::new();
        for (row, weight) in tableau {
            let (number, residue) = (
                self.rows[row as usize].0,
                ((weight * denominator as f64).round() as i64).rem_euclid(divisor),
            );
            let limits = ledger.row(number);
            let takes_upper = limits.lower.is_none()
                || (limits.upper.is_some() && self.simplex.is_at_upper_limit(row as usize));
            if residue != 0 {
                weights.push((number, if takes_upper { residue - divisor } else { residue }));
            }
        }
        Some(ledger.rounded(&weights, divisor, |variable| point[variable as usize] > 0.5))
    }

    pub fn objective(&self) -> f64 {
        self.simplex.objective()
    }

    pub fn work(&self) -> u64 {
        self.simplex.work
    }
}
