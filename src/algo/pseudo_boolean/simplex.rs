//! The dual simplex method, for programs in which every variable has two finite bounds.
//!
//! Row `i` reads `a_i x - s_i = 0`, and its limits are the bounds of the slack `s_i`.
//! Invariant: each non-basic variable sits at the bound that its reduced cost favours. Any basis
//! can be made so, which is why rows and bounds may change freely between calls. A row that no
//! pivot can bring within bounds gives a Farkas certificate. Nothing here is trusted.

use std::rc::Rc;

use super::lu::{Lu, Vectors, dot, subtract_multiple};
use super::tuning::{FEASIBILITY, NEGLIGIBLE, NOISE, SMALLEST_PIVOT};

const NOT_BASIC: u32 = u32::MAX;

pub enum Status {
    Optimal,
    /// The rows, with these multipliers, cannot hold together.
    Infeasible(Vec<(u32, f64)>),
    Unfinished,
}

#[derive(Clone, Copy, Debug)]
struct Variable {
    low: f64,
    high: f64,
    cost: f64,
    reduced_cost: f64,
    value: f64,
    /// While basic: about the squared length of its row of the inverse, for steepest-edge pricing.
    norm: f64,
    place: u32,
}

/// A linear program with its current basis. A clone shares the matrix.
#[derive(Clone)]
pub struct Simplex {
    rows: Rc<Vectors>,
    columns: Rc<Vectors>,
    /// The columns, then a slack for each row.
    variables: Vec<Variable>,
    width: usize,
    basis: Vec<u32>,
    /// `None` after the matrix has changed.
    factors: Option<Lu>,
    /// A repeatable measure of the time spent.
    pub work: u64,
}

/// Dense vectors that each pivot reuses.
struct Scratch {
    by_row: Vec<f64>,
    by_place: Vec<f64>,
    inverse_row: Vec<f64>,
    solved: Vec<f64>,
    by_column: Vec<f64>,
    /// The leaving row of the tableau, over non-basic variables.
    tableau_row: Vec<(u32, f64)>,
}

impl Simplex {
    /// Minimises the costs over 0 <= x <= 1, with no rows yet.
    pub fn new(costs: impl IntoIterator<Item = f64>) -> Self {
        let variable = |cost| Variable {
            low: 0.0,
            high: 1.0,
            cost,
            reduced_cost: cost,
            value: 0.0,
            norm: 1.0,
            place: NOT_BASIC,
        };
        let variables: Vec<_> = costs.into_iter().map(variable).collect();
        Self {
            rows: Rc::default(),
            columns: Rc::default(),
            width: variables.len(),
            variables,
            basis: Vec::new(),
            factors: None,
            work: 0,
        }
    }

    pub fn add_row(&mut self, terms: Vec<(u32, f64)>, low: f64, high: f64) {
        let place = self.basis.len() as u32;
        let norm = 1.0 + terms.iter().filter(|term| self.is_basic(term.0 as usize)).count() as f64;
        self.basis.push(self.variables.len() as u32);
        self.variables.push(Variable {
            low,
            high,
            cost: 0.0,
            reduced_cost: 0.0,
            value: low,
            norm,
            place,
        });
        Rc::make_mut(&mut self.rows).push(terms);
        self.factors = None;
    }

    fn is_basic(&self, variable: usize) -> bool {
        self.variables[variable].place != NOT_BASIC
    }

    /// Whether the current solution would be the same without the row.
    pub fn is_idle(&self, row: usize) -> bool {
        self.is_basic(self.width + row)
    }

    /// Removes each row whose flag is false. It must be idle.
    pub fn keep_rows(&mut self, keep: &[bool]) {
        let mut rows = Vectors::default();
        (0..keep.len())
            .filter(|&row| keep[row])
            .for_each(|row| rows.push(self.rows.get(row).iter().copied()));
        self.rows = Rc::new(rows);
        let mut flags = std::iter::repeat_n(&true, self.width).chain(keep);
        self.variables.retain(|_| flags.next() == Some(&true));
        let basis = (0..self.variables.len()).filter(|&variable| self.is_basic(variable));
        self.set_basis(basis.map(|variable| variable as u32).collect());
        self.factors = None;
    }

    fn set_basis(&mut self, basis: Vec<u32>) {
        self.variables.iter_mut().for_each(|variable| variable.place = NOT_BASIC);
        basis
            .iter()
            .enumerate()
            .for_each(|(place, &variable)| self.variables[variable as usize].place = place as u32);
        self.basis = basis;
    }

    /// Fixes a column at 0 or 1, or frees it.
    pub fn bound(&mut self, column: usize, value: Option<bool>) {
        let variable = &mut self.variables[column];
        (variable.low, variable.high) =
            (f64::from(value == Some(true)), f64::from(value != Some(false)));
    }

    pub fn value(&self, column: usize) -> f64 {
        self.variables[column].value
    }

    /// A lower bound on the least cost, which is exact when optimal.
    pub fn objective(&self) -> f64 {
        self.variables[..self.width].iter().map(|variable| variable.cost * variable.value).sum()
    }

    /// The multipliers with which the rows sum to the bound on the cost.
    pub fn duals(&self) -> impl Iterator<Item = f64> + '_ {
        self.variables[self.width..].iter().map(|slack| slack.reduced_cost)
    }

    /// The multipliers with which the rows sum to the tableau's row for a basic column.
    pub fn tableau_multipliers(&self, column: usize) -> Option<Vec<(u32, f64)>> {
        let (mut by_place, mut by_row) = (vec![0.0; self.basis.len()], vec![0.0; self.basis.len()]);
        *by_place.get_mut(self.variables[column].place as usize)? = 1.0;
        self.factors.as_ref()?.solve_transposed(&mut by_place, &mut by_row);
        Some(nonzeros(&by_row).collect())
    }

    /// Whether a row's sum is nearer its upper limit than its lower.
    pub fn is_at_upper_limit(&self, row: usize) -> bool {
        let slack = &self.variables[self.width + row];
        slack.high - slack.value < slack.value - slack.low
    }

    fn subtract_column(&self, by_row: &mut [f64], variable: usize, factor: f64) {
        match variable.checked_sub(self.width) {
            Some(row) => by_row[row] += factor,
            None => subtract_multiple(by_row, self.columns.get(variable), factor),
        }
    }

    /// Factorises the basis, or the slacks if it has become singular, and computes reduced costs.
    fn factorise(&mut self, scratch: &mut Scratch) -> Lu {
        let factors = loop {
            let mut matrix = Vectors::default();
            for &variable in &self.basis {
                match variable.checked_sub(self.width as u32) {
                    Some(row) => matrix.push([(row, -1.0)]),
                    None => matrix.push(self.columns.get(variable as usize).iter().copied()),
                }
            }
            match Lu::new(&matrix) {
                Some(factors) => break factors,
                None => self.set_basis((self.width as u32..self.variables.len() as u32).collect()),
            }
        };
        for (cost, &variable) in scratch.by_place.iter_mut().zip(&self.basis) {
            *cost = self.variables[variable as usize].cost;
        }
        let duals = &mut scratch.inverse_row;
        factors.solve_transposed(&mut scratch.by_place, duals);
        for (index, variable) in self.variables.iter_mut().enumerate() {
            variable.reduced_cost = match index.checked_sub(self.width) {
                _ if variable.place != NOT_BASIC => 0.0,
                Some(row) => duals[row],
                None => variable.cost - dot(duals, self.columns.get(index)),
            };
        }
        self.work += 10 * factors.cost();
        factors
    }

    /// Puts each non-basic variable at its better bound, and solves for the basic ones.
    fn place_variables(&mut self, factors: &Lu, scratch: &mut Scratch) {
        for index in 0..self.variables.len() {
            let variable = &mut self.variables[index];
            if variable.place == NOT_BASIC {
                let is_tie = variable.reduced_cost.abs() < NEGLIGIBLE;
                let at_high = if is_tie {
                    variable.value >= variable.high
                } else {
                    variable.reduced_cost < 0.0
                };
                variable.value = if at_high { variable.high } else { variable.low };
                let value = variable.value;
                if value != 0.0 {
                    self.subtract_column(&mut scratch.by_row, index, value);
                }
            }
        }
        factors.solve(&mut scratch.by_row, &mut scratch.solved);
        for (&variable, &value) in self.basis.iter().zip(&scratch.solved) {
            self.variables[variable as usize].value = value;
        }
        self.work += 3 * self.variables.len() as u64;
    }

    /// Pivots at most so many times.
    pub fn solve(&mut self, pivots: usize) -> Status {
        let dense = || vec![0.0; self.basis.len()];
        let mut scratch = Scratch {
            by_row: dense(),
            by_place: dense(),
            inverse_row: dense(),
            solved: dense(),
            by_column: vec![0.0; self.width],
            tableau_row: Vec::new(),
        };
        let mut factors = self.factors.take().unwrap_or_else(|| {
            self.columns = Rc::new(self.rows.transposed(self.width));
            self.work += 3 * self.rows.entry_count() as u64;
            self.factorise(&mut scratch)
        });
        self.place_variables(&factors, &mut scratch);
        let mut status = Status::Unfinished;
        for _ in 0..pivots {
            let Some((place, excess)) = self.most_violated() else {
                status = Status::Optimal;
                break;
            };
            self.compute_tableau_row(place, &factors, &mut scratch);
            self.work += factors.cost() + 4 * scratch.tableau_row.len() as u64;
            let Some((entering, flips)) = self.ratio_test(excess, &scratch.tableau_row) else {
                let multipliers = nonzeros(&scratch.inverse_row)
                    .map(|(row, multiplier)| (row, multiplier * excess.signum()));
                status = Status::Infeasible(multipliers.collect());
                break;
            };
            let is_accurate =
                self.pivot(place, excess > 0.0, entering, &flips, &mut factors, &mut scratch);
            if !is_accurate || factors.is_worn() {
                factors = self.factorise(&mut scratch);
                self.place_variables(&factors, &mut scratch);
            }
        }
        self.factors = Some(factors);
        status
    }

    /// The place of the basic variable to leave, and how far above (or below) its bounds it is.
    fn most_violated(&self) -> Option<(usize, f64)> {
        let (mut best, mut best_score) = (None, 0.0);
        for (place, &variable) in self.basis.iter().enumerate() {
            let Variable { low, high, value, norm, .. } = self.variables[variable as usize];
            let excess = if value > high + FEASIBILITY {
                value - high
            } else if value < low - FEASIBILITY {
                value - low
            } else {
                continue;
            };
            if excess * excess > best_score * norm {
                (best, best_score) = (Some((place, excess)), excess * excess / norm);
            }
        }
        best
    }

    fn compute_tableau_row(&self, place: usize, factors: &Lu, scratch: &mut Scratch) {
        scratch.by_place[place] = 1.0;
        factors.solve_transposed(&mut scratch.by_place, &mut scratch.inverse_row);
        scratch.tableau_row.clear();
        for (row, multiplier) in nonzeros(&scratch.inverse_row) {
            scratch.tableau_row.push((self.width as u32 + row, -multiplier));
            subtract_multiple(&mut scratch.by_column, self.rows.get(row as usize), -multiplier);
        }
        scratch.tableau_row.extend(nonzeros(&scratch.by_column));
        scratch.by_column.fill(0.0);
        scratch.tableau_row.retain(|entry| !self.is_basic(entry.0 as usize));
    }

    /// The entering variable with its tableau entry, and the variables that jump to their other
    /// bound on the way. `None` if all of them together cannot remove the excess.
    fn ratio_test(
        &self,
        excess: f64,
        tableau_row: &[(u32, f64)],
    ) -> Option<((u32, f64), Vec<u32>)> {
        let mut candidates = Vec::new();
        for &(index, entry) in tableau_row {
            let variable = &self.variables[index as usize];
            let direction = if variable.value == variable.low { 1.0 } else { -1.0 };
            if variable.low < variable.high && entry * direction * excess.signum() > SMALLEST_PIVOT
            {
                candidates.push((
                    (variable.reduced_cost * direction).max(0.0) / entry.abs(),
                    index,
                    entry,
                ));
            }
        }
        let (mut left, mut flips) = (excess.abs(), Vec::new());
        let mut sorted = false;
        loop {
            // Most steps end at one of the first few, so sorting them all is put off.
            if !sorted && flips.len() >= 4 {
                candidates.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
                sorted = true;
            }
            let nearest = if sorted {
                candidates.len().checked_sub(1)
            } else {
                (0..candidates.len()).min_by(|&a, &b| candidates[a].0.total_cmp(&candidates[b].0))
            };
            let (ratio, index, entry) = candidates.swap_remove(nearest?);
            let variable = &self.variables[index as usize];
            left -= entry.abs() * (variable.high - variable.low);
            if left <= FEASIBILITY {
                // Among ties, the largest entry is the most stable pivot.
                let ties = candidates
                    .iter()
                    .filter(|other| other.0 <= ratio + NEGLIGIBLE)
                    .map(|other| (other.1, other.2));
                return Some((
                    ties.fold((index, entry), |best, other| {
                        if other.1.abs() > best.1.abs() { other } else { best }
                    }),
                    flips,
                ));
            }
            flips.push(index);
        }
    }

    /// Exchanges the two variables. Returns false, having changed no basis, if rounding has built
    /// up.
    fn pivot(
        &mut self,
        place: usize,
        to_high: bool,
        (entering, entry): (u32, f64),
        flips: &[u32],
        factors: &mut Lu,
        scratch: &mut Scratch,
    ) -> bool {
        self.subtract_column(&mut scratch.by_row, entering as usize, -1.0);
        factors.solve(&mut scratch.by_row, &mut scratch.solved);
        let (pivot, column) =
            (scratch.solved[place], nonzeros(&scratch.solved).collect::<Vec<_>>());
        if (pivot - entry).abs() > 1e-6 * entry.abs().max(1e-2) {
            return false;
        }
        if !flips.is_empty() {
            for &index in flips {
                let variable = &mut self.variables[index as usize];
                let before = variable.value;
                variable.value = if before == variable.low { variable.high } else { variable.low };
                let change = variable.value - before;
                self.subtract_column(&mut scratch.by_row, index as usize, change);
            }
            factors.solve(&mut scratch.by_row, &mut scratch.solved);
            for (other, change) in nonzeros(&scratch.solved) {
                self.variables[self.basis[other as usize] as usize].value += change;
            }
        }

        let leaving = self.basis[place] as usize;
        let Variable { low, high, value, .. } = self.variables[leaving];
        let target = if to_high { high } else { low };
        let step = (value - target) / pivot;
        let norm: f64 = scratch.inverse_row.iter().map(|multiplier| multiplier * multiplier).sum();
        factors.solve(&mut scratch.inverse_row, &mut scratch.solved);
        for &(other, amount) in &column {
            let variable = &mut self.variables[self.basis[other as usize] as usize];
            variable.value -= step * amount;
            let ratio = amount / pivot;
            variable.norm = (variable.norm
                + ratio * (ratio * norm - 2.0 * scratch.solved[other as usize]))
                .max(1e-3);
        }
        let dual_step = self.variables[entering as usize].reduced_cost / entry;
        for &(index, amount) in &scratch.tableau_row {
            self.variables[index as usize].reduced_cost -= dual_step * amount;
        }
        let old = &mut self.variables[leaving];
        (old.value, old.reduced_cost, old.place) = (target, -dual_step, NOT_BASIC);
        let new = &mut self.variables[entering as usize];
        (new.reduced_cost, new.norm, new.place) =
            (0.0, (norm / (pivot * pivot)).max(1e-3), place as u32);
        new.value += step;
        self.basis[place] = entering;
        factors.replace(place, &column, pivot);
        true
    }
}

fn nonzeros(dense: &[f64]) -> impl Iterator<Item = (u32, f64)> + '_ {
    dense
        .iter()
        .enumerate()
        .filter(|entry| entry.1.abs() > NOISE)
        .map(|(index, &value)| (index as u32, value))
}
