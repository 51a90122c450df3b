//! Zero-half cuts: some constraints summed, halved and rounded up (Caprara and Fischetti).
//!
//! If the sum's limit is odd, rounding gains a half. Against that stand half of the constraints'
//! slack, and for each odd coefficient half of its variable's distance from a whole value. So a cut
//! is violated where those add up to less than 1. Such sets are sought modulo 2, by growing them
//! from each constraint.

use super::super::tuning::{FEASIBILITY, LONGEST_SUMMAND, LOOSEST_SUMMAND, MOST_SUMMANDS};
use super::sum;
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::graph::Lists;
use crate::kernel::proof::Step;

/// A set that weighs this much gives a cut that is hardly violated.
const TOO_HEAVY: f64 = 0.95;

/// One limit of a constraint, modulo 2.
#[derive(Clone, Copy)]
struct Parity {
    multiplier: (u32, i64),
    slack: f64,
    is_odd: bool,
    /// Its slack, and the distances of its odd variables.
    weight: f64,
}

/// The constraints that are nearly tight at a point, modulo 2.
struct Parities {
    rows: Vec<Parity>,
    /// Each variable's distance from the nearer of 0 and 1, which it is then measured from.
    distances: Vec<f64>,
    /// The fractional variables with an odd coefficient in each row, and the rows of each variable.
    variables_of: Lists,
    rows_of: Lists,
}

impl Parities {
    fn new(numbers: &[u32], point: &[f64], trail: &Trail) -> Self {
        let distances: Vec<f64> = point.iter().map(|&value| value.min(1.0 - value)).collect();
        let (mut rows, mut variables_of) = (Vec::new(), Lists::with_capacity(numbers.len(), 0));
        for &number in numbers {
            let constraint = trail.constraint(number);
            let (sum, Constraint { lower, upper, .. }) = (sum(constraint, point), constraint);
            let odd = constraint.terms().iter().filter(|term| term.1 % 2 != 0).map(|term| term.0);
            for (sign, limit) in [(1, *lower), (-1, upper.filter(|_| lower != upper))] {
                let Some(limit) = limit else { continue };
                let slack = (sign as f64 * (sum - limit as f64)).max(0.0);
                if slack < LOOSEST_SUMMAND && constraint.terms().len() <= LONGEST_SUMMAND {
                    let shift = odd.clone().filter(|of| point[of.index()] > 0.5).count() as i64;
                    let weight = slack + odd.clone().map(|of| distances[of.index()]).sum::<f64>();
                    rows.push(Parity {
                        multiplier: (number, sign),
                        slack,
                        is_odd: (limit + shift) % 2 != 0,
                        weight,
                    });
                    variables_of.push(
                        odd.clone()
                            .filter(|of| distances[of.index()] > FEASIBILITY)
                            .map(Var::number),
                    );
                }
            }
        }
        let pairs = (0..rows.len() as u32)
            .flat_map(|row| variables_of.of(row).iter().map(move |&of| (of, row)));
        Self { rows_of: Lists::new(point.len(), pairs), rows, distances, variables_of }
    }
}

/// A set of rows in the making.
struct Growth<'a> {
    parities: &'a Parities,
    /// What adding each row would do to the set's weight.
    changes: Vec<f64>,
    /// The rows that share an odd variable with a member.
    near: Vec<u32>,
    is_near: Vec<bool>,
    is_odd_variable: Vec<bool>,
    work: u64,
}

impl<'a> Growth<'a> {
    fn new(parities: &'a Parities) -> Self {
        let changes: Vec<f64> = parities.rows.iter().map(|row| row.weight).collect();
        let (is_near, is_odd_variable) =
            (vec![false; changes.len()], vec![false; parities.distances.len()]);
        Self { parities, changes, near: Vec::new(), is_near, is_odd_variable, work: 0 }
    }

    /// Returns the change in weight.
    fn add(&mut self, row: u32) -> f64 {
        let Parities { distances, variables_of, rows_of, .. } = self.parities;
        let change = std::mem::replace(&mut self.changes[row as usize], f64::INFINITY);
        for &variable in variables_of.of(row) {
            let is_odd = &mut self.is_odd_variable[variable as usize];
            *is_odd ^= true;
            let step = distances[variable as usize] * if *is_odd { -2.0 } else { 2.0 };
            for &other in rows_of.of(variable) {
                self.changes[other as usize] += step;
                if !std::mem::replace(&mut self.is_near[other as usize], true) {
                    self.near.push(other);
                }
            }
            self.work += 3 * rows_of.of(variable).len() as u64;
        }
        change
    }

    /// The lightest odd set that is met by adding, from `seed` on, the row that cancels most.
    fn lightest_from(&mut self, seed: u32) -> Vec<u32> {
        let rows = &self.parities.rows;
        let (mut chosen, mut weight, mut slack, mut is_odd) = (Vec::new(), 0.0, 0.0, false);
        let (mut next, mut best) = (Some(seed), (TOO_HEAVY, 0));
        while let Some(row) = next
            && chosen.len() < MOST_SUMMANDS
            && slack < TOO_HEAVY
        {
            chosen.push(row);
            weight += self.add(row);
            slack += rows[row as usize].slack;
            is_odd ^= rows[row as usize].is_odd;
            if is_odd && weight < best.0 {
                // A longer set must be clearly lighter to be worth its terms.
                best = (weight - (1.0 - TOO_HEAVY), chosen.len());
            }
            let (mut least, mut closing) = ((f64::INFINITY, None), (best.0 - weight, None));
            for &other in &self.near {
                let change = self.changes[other as usize];
                if change < least.0 && change < rows[other as usize].weight - FEASIBILITY {
                    least = (change, Some(other));
                }
                if change < closing.0 && rows[other as usize].is_odd != is_odd {
                    closing = (change, Some(other));
                }
            }
            next = closing.1.or(least.1);
            self.work += 3 * self.near.len() as u64;
        }
        for row in self.near.drain(..).chain([seed]) {
            (self.changes[row as usize], self.is_near[row as usize]) =
                (rows[row as usize].weight, false);
        }
        self.is_odd_variable.fill(false);
        chosen.truncate(best.1);
        chosen.sort_unstable();
        chosen
    }
}

/// Violated cuts from the constraints with these numbers.
pub fn cuts(
    numbers: &[u32],
    point: &[f64],
    trail: &Trail,
    work: &mut u64,
) -> Vec<(Step, Constraint)> {
    let parities = Parities::new(numbers, point, trail);
    let mut growth = Growth::new(&parities);
    let mut found: Vec<_> =
        (0..parities.rows.len() as u32).map(|seed| growth.lightest_from(seed)).collect();
    found.retain(|chosen| !chosen.is_empty());
    found.sort_unstable();
    found.dedup();
    *work += growth.work + 4000 * found.len() as u64 + 200 * numbers.len() as u64;
    let cut = |chosen: Vec<u32>| {
        let multipliers =
            chosen.into_iter().map(|row| parities.rows[row as usize].multiplier).collect();
        trail.rounded(&multipliers, 2, |variable| point[variable.index()] > 0.5)
    };
    found.into_iter().map(cut).collect()
}
