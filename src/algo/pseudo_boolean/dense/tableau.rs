//! The dual simplex method on a dense tableau, which shrinks as variables are fixed.
//!
//! Every quantity, a variable or the slack of a constraint, is measured from one of its limits, and
//! lies between 0 and its range. Each row gives a basic quantity in terms of the columns, which are
//! all at 0. Invariant: no column that can move has a negative cost, so `cost` is a lower bound on
//! the cost of any solution. Nothing here is trusted.

use super::tuning::{FEASIBILITY, PIVOT_OVERHEAD, SMALLEST_PIVOT};
use super::vector::{LANES, squared_norm, subtract_multiples};
use crate::kernel::constraint::{Constraint, Lit, Var};

#[derive(Clone, Copy, PartialEq)]
enum Of {
    Variable(Var),
    /// A constraint's sum, by its number.
    Slack(u32),
}

#[derive(Clone, Copy)]
struct Quantity {
    of: Of,
    /// Whether it is measured down from the upper limit.
    is_flipped: bool,
    range: f64,
}

impl Quantity {
    fn sign(self) -> f64 {
        if self.is_flipped { -1.0 } else { 1.0 }
    }

    /// The multiplier of its constraint that stands for so much of it, if it is a slack.
    fn multiplier(self, amount: f64) -> Option<(u32, f64)> {
        let Of::Slack(number) = self.of else { return None };
        Some((number, amount * self.sign()))
    }
}

pub enum Status {
    Optimal,
    /// The cost has passed the cutoff.
    CutOff,
    /// This row cannot be brought into its range.
    Infeasible(usize),
    Unfinished,
}

#[derive(Default)]
pub struct Tableau {
    rows: Vec<Quantity>,
    columns: Vec<Quantity>,
    /// Row by row, each padded with zeros to `stride`.
    entries: Vec<f64>,
    stride: usize,
    values: Vec<f64>,
    reduced_costs: Vec<f64>,
    pub cost: f64,
    /// A repeatable measure of the time spent, in about nanoseconds.
    pub work: u64,
}

impl Tableau {
    /// No constraints yet, and each variable at its cheaper value.
    pub fn new(costs: impl Iterator<Item = (Var, f64)>) -> Self {
        let mut tableau = Self::default();
        for (variable, cost) in costs {
            let of = Of::Variable(variable);
            tableau.columns.push(Quantity { of, is_flipped: cost < 0.0, range: 1.0 });
            tableau.reduced_costs.push(cost.abs());
            tableau.cost += cost.min(0.0);
        }
        tableau.stride = tableau.columns.len().next_multiple_of(LANES).max(LANES);
        tableau
    }

    /// Becomes a copy, without the padding of columns that have gone. The work starts from 0.
    pub fn copy_from(&mut self, other: &Self) {
        self.stride = other.columns.len().next_multiple_of(LANES).max(LANES);
        self.entries.clear();
        for row in other.entries.chunks_exact(other.stride) {
            self.entries.extend_from_slice(&row[..self.stride]);
        }
        self.rows.clone_from(&other.rows);
        self.columns.clone_from(&other.columns);
        self.values.clone_from(&other.values);
        self.reduced_costs.clone_from(&other.reduced_costs);
        (self.cost, self.work) = (other.cost, self.entries.len() as u64 / 4);
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.stride..][..self.stride]
    }

    /// Adds constraints, each with its number. `value` gives the variables that have no quantity.
    pub fn add_rows<'a>(
        &mut self,
        constraints: impl Iterator<Item = (u32, &'a Constraint)>,
        variables: u32,
        value: impl Fn(Var) -> Option<bool>,
    ) {
        let mut places = vec![None; variables as usize + 1];
        for (is_basic, quantities) in [(true, &self.rows), (false, &self.columns)] {
            for (place, &quantity) in quantities.iter().enumerate() {
                if let Of::Variable(variable) = quantity.of {
                    places[variable.index()] = Some((is_basic, place, quantity));
                }
            }
        }
        for (number, constraint) in constraints {
            let range = constraint.upper.zip(constraint.lower).map(|(upper, lower)| upper - lower);
            let (of, range) =
                (Of::Slack(number), range.map_or(f64::INFINITY, |range| range as f64));
            let slack = Quantity { of, is_flipped: constraint.lower.is_none(), range };
            let mut sum = -constraint.lower.or(constraint.upper).unwrap_or(0) as f64;

            let start = self.entries.len();
            self.entries.resize(start + self.stride, 0.0);
            let (old, new) = self.entries.split_at_mut(start);
            for &(variable, coefficient) in constraint.terms() {
                let Some((is_basic, place, quantity)) = places[variable.index()] else {
                    sum += coefficient as f64 * f64::from(value(variable) == Some(true));
                    continue;
                };
                let rate = coefficient as f64 * quantity.sign();
                sum += coefficient as f64 * f64::from(quantity.is_flipped);
                if is_basic {
                    sum += rate * self.values[place];
                    let basic = &old[place * self.stride..][..self.stride];
                    new.iter_mut()
                        .zip(basic)
                        .for_each(|(to, from)| *to += slack.sign() * rate * from);
                    self.work += self.stride as u64 / 3;
                } else {
                    new[place] += slack.sign() * rate;
                }
            }
            self.rows.push(slack);
            self.values.push(slack.sign() * sum);
        }
    }

    /// Removes the rows of constraints that are met with more than `slack` to spare.
    pub fn drop_slack_rows(&mut self, slack: f64) {
        for row in (0..self.rows.len()).rev() {
            let (Quantity { of, range, .. }, value) = (self.rows[row], self.values[row]);
            if matches!(of, Of::Slack(_)) && value > slack && range - value > slack {
                self.remove_row(row);
            }
        }
    }

    fn remove_row(&mut self, row: usize) {
        let last = self.entries.len() - self.stride;
        self.entries.copy_within(last.., row * self.stride);
        self.entries.truncate(last);
        self.rows.swap_remove(row);
        self.values.swap_remove(row);
    }

    fn remove_column(&mut self, column: usize) {
        self.columns.swap_remove(column);
        self.reduced_costs.swap_remove(column);
        let last = self.columns.len();
        for row in self.entries.chunks_exact_mut(self.stride) {
            row[column] = row[last];
            row[last] = 0.0;
        }
        self.work += 2 * self.rows.len() as u64;
    }

    /// Moves a column to its other limit, and measures it from there.
    fn flip_column(&mut self, column: usize) {
        let quantity = &mut self.columns[column];
        quantity.is_flipped ^= true;
        for (row, value) in self.entries.chunks_exact_mut(self.stride).zip(&mut self.values) {
            *value += row[column] * quantity.range;
            row[column] = -row[column];
        }
        self.cost += self.reduced_costs[column] * quantity.range;
        self.reduced_costs[column] = -self.reduced_costs[column];
        self.work += 2 * self.rows.len() as u64;
    }

    /// Measures a row from its other limit.
    fn flip_row(&mut self, row: usize) {
        self.rows[row].is_flipped ^= true;
        self.values[row] = self.rows[row].range - self.values[row];
        self.entries[row * self.stride..][..self.stride]
            .iter_mut()
            .for_each(|entry| *entry = -*entry);
    }

    /// Holds each variable that has a value at that value.
    pub fn fix(&mut self, value: impl Fn(Var) -> Option<bool>) {
        let fixed = |quantity: Quantity| match quantity.of {
            Of::Variable(variable) if quantity.range > 0.0 => value(variable),
            _ => None,
        };
        for column in (0..self.columns.len()).rev() {
            if let Some(value) = fixed(self.columns[column]) {
                if value != self.columns[column].is_flipped {
                    self.flip_column(column);
                }
                self.remove_column(column);
            }
        }
        for row in 0..self.rows.len() {
            if let Some(value) = fixed(self.rows[row]) {
                if value != self.rows[row].is_flipped {
                    self.flip_row(row);
                }
                self.rows[row].range = 0.0;
            }
        }
    }

    /// Pivots at most so many times.
    pub fn solve(&mut self, cutoff: f64, pivots: usize) -> Status {
        for _ in 0..pivots {
            if self.cost > cutoff {
                return Status::CutOff;
            }
            let Some(row) = self.steepest_row() else { return Status::Optimal };
            if self.values[row] > 0.0 {
                self.flip_row(row);
            }
            let Some(column) = self.entering_column(row) else { return Status::Infeasible(row) };
            self.pivot(row, column);
        }
        if self.cost > cutoff { Status::CutOff } else { Status::Unfinished }
    }

    /// The row that is furthest out of its range for its length: the steepest edge.
    fn steepest_row(&mut self) -> Option<usize> {
        let (mut best, mut best_score, mut measured) = (None, 0.0, 0);
        for (row, (quantity, &value)) in self.rows.iter().zip(&self.values).enumerate() {
            let excess = (-value).max(value - quantity.range);
            if excess > FEASIBILITY && excess * excess > best_score {
                let score = excess * excess / (1.0 + squared_norm(self.row(row)));
                measured += 1;
                if score > best_score {
                    (best, best_score) = (Some(row), score);
                }
            }
        }
        self.work += measured * self.stride as u64 / 4;
        best
    }

    /// The cheapest column that raises the row to 0. One that is not enough even at its other limit
    /// is moved there on the way.
    fn entering_column(&mut self, row: usize) -> Option<usize> {
        loop {
            let (mut best, mut best_cost, mut best_entry) = (None, f64::INFINITY, 1.0);
            let costs = self.reduced_costs.iter().zip(self.row(row));
            for (column, (&cost, &entry)) in costs.enumerate() {
                // The small addition breaks ties for the larger entry, which is the more stable.
                let cost = cost.max(0.0) + 1e-9;
                if cost * best_entry < best_cost * entry
                    && entry > SMALLEST_PIVOT
                    && self.columns[column].range > 0.0
                {
                    (best, best_cost, best_entry) = (Some(column), cost, entry);
                }
            }
            if self.values[row] + best_entry * self.columns[best?].range >= -FEASIBILITY {
                return best;
            }
            self.flip_column(best?);
        }
    }

    fn pivot(&mut self, row: usize, column: usize) {
        let stride = self.stride;
        let (before, rest) = self.entries.split_at_mut(row * stride);
        let (leaving, after) = rest.split_at_mut(stride);
        let inverse = 1.0 / leaving[column];
        // With this entry, subtracting the row also leaves the right one in the pivot's column.
        leaving[column] -= 1.0;
        leaving.iter_mut().for_each(|entry| *entry *= inverse);
        let step = self.values[row] * inverse;

        let (values_before, values_after) = self.values.split_at_mut(row);
        let updated = subtract_multiples(before, values_before, leaving, column, step)
            + subtract_multiples(after, &mut values_after[1..], leaving, column, step);
        let rate = self.reduced_costs[column];
        self.reduced_costs
            .iter_mut()
            .zip(&*leaving)
            .for_each(|(cost, entry)| *cost -= rate * entry);
        self.cost -= rate * step;

        leaving.iter_mut().for_each(|entry| *entry = -*entry);
        (leaving[column], self.values[row]) = (inverse, -step);
        std::mem::swap(&mut self.rows[row], &mut self.columns[column]);
        self.work +=
            PIVOT_OVERHEAD * (stride + self.rows.len()) as u64 + updated * stride as u64 / 4;
        if matches!(self.columns[column], Quantity { of: Of::Variable(_), range: 0.0, .. }) {
            self.remove_column(column);
        }
    }

    /// Writes the value of each variable that has a quantity.
    pub fn read_point(&self, point: &mut [f64]) {
        let basic = self.rows.iter().zip(self.values.iter().copied());
        for (quantity, value) in basic.chain(self.columns.iter().zip(std::iter::repeat(0.0))) {
            if let Of::Variable(variable) = quantity.of {
                let value = value.clamp(0.0, 1.0);
                point[variable.index()] = if quantity.is_flipped { 1.0 - value } else { value };
            }
        }
    }

    /// The multipliers of the constraints that prove the bound on the cost.
    pub fn duals(&self) -> impl Iterator<Item = (u32, f64)> {
        self.columns.iter().zip(&self.reduced_costs).filter_map(|(of, &cost)| of.multiplier(cost))
    }

    /// The multipliers of the constraints that sum to a row. For an infeasible row they are a
    /// Farkas certificate.
    pub fn row_multipliers(&self, row: usize) -> impl Iterator<Item = (u32, f64)> {
        let others = self.columns.iter().zip(self.row(row));
        others
            .filter_map(|(of, &entry)| of.multiplier(-entry))
            .chain(self.rows[row].multiplier(1.0))
    }

    /// The largest cost of moving one variable to its other value.
    pub fn dearest_move(&self) -> f64 {
        let costs = self.columns.iter().zip(&self.reduced_costs);
        costs
            .filter(|(of, _)| matches!(of.of, Of::Variable(_)))
            .fold(0.0, |most, cost| cost.1.max(most))
    }

    /// For each basic variable that is free: the literal that it measures, and its value.
    pub fn basic_literals(&self) -> impl Iterator<Item = (Lit, f64)> {
        self.rows.iter().enumerate().filter_map(|(row, quantity)| match quantity.of {
            Of::Variable(variable) if quantity.range > 0.0 => {
                Some((variable.lit(!quantity.is_flipped), self.values[row]))
            }
            _ => None,
        })
    }
}
