//! Lagrangian bounds on the score of a 0/1 programme.
//!
//! Add to the score a multiple of each row's surplus, which no solution has below zero. The most
//! that the sum can be, with every variable free, bounds the score. The best multipliers are the
//! dual of the linear relaxation. They are approached by the primal-dual method of Chambolle and
//! Pock, with Halpern's anchor and restarts, which goes on well from a neighbouring solution.
//! Floating point only proposes: [`Lagrangian::confirm`] works the bound out in integers.

use super::program::Program;
use crate::kernel::constraint::{Constraint, System};
use crate::kernel::error::Result;
use crate::run::Run;

/// The exact bound counts in so many parts of a score.
pub const SCALE: i128 = 1 << 20;
/// The steps between two restarts.
const STEPS: u32 = 12;
/// Larger multipliers could overflow the exact sums.
const MAX_MULTIPLIER: f64 = (1u64 << 60) as f64;

#[derive(Clone, Copy, Default)]
struct Column {
    weight: i64,
    /// The weight over the largest.
    gain: f32,
    pace: f32,
    value: f32,
    /// The value after the latest plain step, which lies between 0 and 1.
    stepped: f32,
    /// What the rows add to the gain under their `multiplier`s.
    priced: f32,
    /// The value and the price at the last restart.
    anchor: (f32, f32),
}

/// The terms up to `end` sum to at least `need`.
#[derive(Clone, Copy)]
struct Row {
    end: usize,
    need: i64,
    pace: f32,
    multiplier: f32,
    /// The multiplier after the latest plain step, which is not negative.
    stepped: f32,
    anchor: f32,
    /// The multiplier that gave the least bound.
    best: f32,
}

/// A relaxation, whose buffers serve one programme after another.
#[derive(Default)]
pub struct Lagrangian {
    columns: Vec<Column>,
    rows: Vec<Row>,
    terms: Vec<(u32, f32)>,
    coefficients: Vec<i64>,
    /// For each column, what the rows add to its gain under their `stepped` multipliers.
    prices: Vec<f32>,
    /// The score that a gain or a multiplier of 1 stands for.
    unit: f64,
    /// About the bound that the `best` multipliers give, in that unit.
    least: f32,
    /// After [`Self::confirm`]: what each variable adds to the sum if it is true, times [`SCALE`].
    pub reduced_costs: Vec<i128>,
    /// Roughly the nanoseconds spent.
    pub work: u64,
}

impl Lagrangian {
    /// Starts a programme whose weights are at most `heaviest` in size.
    pub fn reset(&mut self, heaviest: i64) {
        self.columns.clear();
        self.rows.clear();
        self.terms.clear();
        self.coefficients.clear();
        self.unit = heaviest.max(1) as f64;
    }

    /// Adds the next variable, with a guess at its value.
    pub fn add_column(&mut self, weight: i64, value: f32) {
        let gain = (weight as f64 / self.unit) as f32;
        self.columns.push(Column { weight, gain, stepped: value, ..Column::default() });
    }

    /// Adds a term to the row that [`Self::end_row`] will end.
    #[inline]
    pub fn add_term(&mut self, column: u32, coefficient: i64) {
        self.terms.push((column, coefficient as f32));
        self.coefficients.push(coefficient);
        self.columns[column as usize].pace += coefficient.abs() as f32;
    }

    /// Ends a row whose terms must sum to at least `need`, with a guess at its multiplier.
    pub fn end_row(&mut self, need: i64, guess: f32) {
        let start = self.rows.last().map_or(0, |row| row.end);
        let size: f32 = self.terms[start..].iter().map(|term| term.1.abs()).sum();
        let (end, pace) = (self.terms.len(), 1.0 / size.max(1.0));
        let (multiplier, stepped, anchor, best) = (guess, guess, guess, guess);
        self.rows.push(Row { end, need, pace, multiplier, stepped, anchor, best });
    }

    /// Lowers the bound for up to `rounds` restarts, or until it is below `floor` or plainly never
    /// will be. It may be called once for each programme.
    pub fn tighten(&mut self, floor: Option<i64>, rounds: u32) {
        self.begin();
        self.descend(floor, rounds);
    }

    fn descend(&mut self, floor: Option<i64>, rounds: u32) {
        let target = floor.map(|floor| (floor as f64 / self.unit) as f32);
        for left in (0..rounds).rev() {
            self.restart();
            let before = self.least;
            for step in 1..=STEPS {
                if target.is_some_and(|target| self.least < target - 1e-3) {
                    return;
                }
                self.step(step);
            }
            let hope = self.least - (before - self.least) * left as f32;
            if target.is_some_and(|target| hope > target) {
                return;
            }
        }
    }

    /// Ends the loading of a programme.
    fn begin(&mut self) {
        self.columns.iter_mut().for_each(|column| column.pace = 1.0 / column.pace.max(1.0));
        self.least = self.price();
    }

    /// Sets the prices, and returns the bound that they give.
    fn price(&mut self) -> f32 {
        self.work += 2 * self.terms.len() as u64 + 4 * self.columns.len() as u64;
        self.prices.clear();
        self.prices.resize(self.columns.len(), 0.0);
        let (mut start, mut bound) = (0, 0.0);
        for row in &self.rows {
            if row.stepped > 0.0 {
                bound -= row.stepped * row.need as f32;
                for &(column, coefficient) in &self.terms[start..row.end] {
                    self.prices[column as usize] += row.stepped * coefficient;
                }
            }
            start = row.end;
        }
        let gains = self.columns.iter().zip(&self.prices);
        bound + gains.map(|(column, price)| (column.gain + price).max(0.0)).sum::<f32>()
    }

    fn restart(&mut self) {
        self.rows
            .iter_mut()
            .for_each(|row| (row.multiplier, row.anchor) = (row.stepped, row.stepped));
        for (column, &price) in self.columns.iter_mut().zip(&self.prices) {
            (column.value, column.priced) = (column.stepped, price);
            column.anchor = (column.stepped, price);
        }
    }

    /// Takes the step that is `number`th since the restart: reflected, and then drawn to the anchor.
    fn step(&mut self, number: u32) {
        let pull = 1.0 / (number + 1) as f32;
        let onward =
            |old: f32, new: f32, anchor: f32| (1.0 - pull) * (2.0 * new - old) + pull * anchor;
        let mut start = 0;
        for row in &mut self.rows {
            let terms = self.terms[start..row.end].iter();
            let sum: f32 = terms.map(|term| term.1 * self.columns[term.0 as usize].value).sum();
            row.stepped = (row.multiplier + row.pace * (row.need as f32 - sum)).max(0.0);
            row.multiplier = onward(row.multiplier, row.stepped, row.anchor);
            start = row.end;
        }
        let bound = self.price();
        for (column, &price) in self.columns.iter_mut().zip(&self.prices) {
            let slope = column.gain + 2.0 * price - column.priced;
            column.stepped = (column.value + column.pace * slope).clamp(0.0, 1.0);
            column.value = onward(column.value, column.stepped, column.anchor.0);
            column.priced = onward(column.priced, price, column.anchor.1);
        }
        if bound < self.least {
            self.least = bound;
            self.rows.iter_mut().for_each(|row| row.best = row.stepped);
        }
    }

    /// [`SCALE`] times a score that no solution passes, under the best multipliers. It is exact.
    pub fn confirm(&mut self) -> i128 {
        self.work += 3 * self.terms.len() as u64;
        self.reduced_costs.clear();
        self.reduced_costs.extend(self.columns.iter().map(|x| SCALE * i128::from(x.weight)));
        let (mut start, mut bound) = (0, 0);
        for row in &self.rows {
            let scaled = f64::from(row.best) * self.unit * SCALE as f64;
            let multiplier = i128::from(scaled.clamp(0.0, MAX_MULTIPLIER) as i64);
            bound -= multiplier * i128::from(row.need);
            for term in (start..row.end).filter(|_| multiplier > 0) {
                self.reduced_costs[self.terms[term].0 as usize] +=
                    multiplier * i128::from(self.coefficients[term]);
            }
            start = row.end;
        }
        bound + self.reduced_costs.iter().map(|&cost| cost.max(0)).sum::<i128>()
    }

    /// The value of each variable in the relaxation.
    pub fn values(&self) -> impl Iterator<Item = f32> {
        self.columns.iter().map(|column| column.stepped)
    }

    /// The best multiplier of each row, as [`Self::end_row`] takes a guess.
    pub fn multipliers(&self) -> impl Iterator<Item = f32> {
        self.rows.iter().map(|row| row.best)
    }
}

/// The relaxation of a whole system.
pub struct Relaxed {
    relaxation: Lagrangian,
    constraints: usize,
    /// For each row: its constraint, and 1 for the lower limit of that or -1 for the upper.
    sources: Vec<(u32, f32)>,
}

impl Relaxed {
    /// Of the constraints that are `wanted`. Variable `v` scores `weights[v]`.
    pub fn new(system: &System, weights: &[i64], wanted: impl Fn(&Constraint) -> bool) -> Self {
        let (mut relaxation, mut sources) = (Lagrangian::default(), Vec::new());
        relaxation.reset(weights.iter().fold(0, |most, weight| weight.abs().max(most)));
        weights[1..].iter().for_each(|&weight| relaxation.add_column(weight, 0.0));
        for (number, constraint) in (0..).zip(&system.constraints).filter(|each| wanted(each.1)) {
            for (sign, limit) in [(1, constraint.lower), (-1, constraint.upper)] {
                let Some(limit) = limit else { continue };
                for &(variable, weight) in constraint.terms() {
                    relaxation.add_term(variable.number() - 1, sign * weight);
                }
                relaxation.end_row(sign * limit, 0.0);
                sources.push((number, sign as f32));
            }
        }
        relaxation.begin();
        Self { relaxation, constraints: system.constraints.len(), sources }
    }

    /// Restarts from where it is, and takes `steps` steps.
    pub fn tighten(&mut self, steps: u32, run: &Run) -> Result<()> {
        self.relaxation.restart();
        (1..=steps).try_for_each(|step| run.check().map(|()| self.relaxation.step(step)))
    }

    /// For each constraint, in units of score: positive on its lower limit, negative on its upper.
    pub fn multipliers(&self) -> Vec<f64> {
        let mut multipliers = vec![0.0; self.constraints];
        for (&(number, sign), size) in self.sources.iter().zip(self.relaxation.multipliers()) {
            multipliers[number as usize] += f64::from(sign * size) * self.relaxation.unit;
        }
        multipliers
    }
}

/// Multipliers for a whole programme.
pub struct Dual {
    /// As [`Relaxed::multipliers`] gives them.
    pub multipliers: Vec<f64>,
    /// About the bound that they give.
    pub bound: f64,
}

impl Dual {
    /// Rounds that bring the bound within about a thousandth of the relaxation's.
    const ROUNDS: u32 = 48;

    /// Roughly the nanoseconds that [`Self::new`] takes.
    pub fn work(program: &Program) -> u64 {
        u64::from(Self::ROUNDS * STEPS) * (2 * program.terms() + 4 * program.weights.len() as u64)
    }

    pub fn new(program: &Program) -> Self {
        let is_wanted = |constraint: &Constraint| !program.restates_objective(constraint);
        let mut relaxed = Relaxed::new(&program.system, &program.weights, is_wanted);
        relaxed.relaxation.descend(None, Self::ROUNDS);
        let bound = relaxed.relaxation.confirm() as f64 / SCALE as f64;
        Self { multipliers: relaxed.multipliers(), bound }
    }
}
