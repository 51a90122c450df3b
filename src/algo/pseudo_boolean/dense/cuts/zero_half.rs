//! Zero-half cuts: some constraints summed, halved and rounded up (Caprara and Fischetti).
//!
//! If the sum's limit is odd, rounding gains a half. Against that stand half of the constraints'
//! slack, and for each odd coefficient half of its variable's distance from a whole value. So a cut
//! is violated where those add up to less than 1. Such sets are sought modulo 2, by growing them
//! from each constraint.

use super::super::tuning::{LONGEST_SUMMAND, LOOSEST_SUMMAND, MOST_SUMMANDS};
use super::sum;
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::constraint::Constraint;
use crate::kernel::graph::Lists;
use crate::kernel::proof::Step;

/// One limit of a constraint, modulo 2.
struct Parity {
    multiplier: (u32, i64),
    slack: f64,
    is_odd: bool,
}

pub fn cuts(
    numbers: &[u32],
    point: &[f64],
    trail: &Trail,
    work: &mut u64,
) -> Vec<(Step, Constraint)> {
    // A variable above a half is measured from 1.
    let distances: Vec<f64> = point.iter().map(|&value| value.min(1.0 - value)).collect();
    let (mut rows, mut odd_variables) = (Vec::new(), Lists::with_capacity(numbers.len(), 0));
    for &number in numbers {
        let constraint = trail.constraint(number);
        let (sum, odd) =
            (sum(constraint, point), constraint.terms().iter().filter(|term| term.1 % 2 != 0));
        let shift = odd.clone().filter(|term| point[term.0.index()] > 0.5).count() as i64;
        for (sign, limit) in [
            (1, constraint.lower),
            (-1, constraint.upper.filter(|_| constraint.lower != constraint.upper)),
        ] {
            let Some(limit) = limit else { continue };
            let slack = (sign as f64 * (sum - limit as f64)).max(0.0);
            if slack < LOOSEST_SUMMAND && constraint.terms().len() <= LONGEST_SUMMAND {
                rows.push(Parity {
                    multiplier: (number, sign),
                    slack,
                    is_odd: (limit + shift) % 2 != 0,
                });
                odd_variables.push(
                    odd.clone()
                        .map(|term| term.0.number())
                        .filter(|&v| distances[v as usize] > 1e-6),
                );
            }
        }
    }
    let all = 0..rows.len() as u32;
    let pairs = all
        .clone()
        .flat_map(|row| odd_variables.of(row).iter().map(move |&variable| (variable, row)));
    let rows_of = Lists::new(point.len(), pairs);
    let own_weight =
        |row: u32| odd_variables.of(row).iter().map(|&v| distances[v as usize]).sum::<f64>();
    let start: Vec<f64> =
        all.clone().map(|row| rows[row as usize].slack + own_weight(row)).collect();

    let mut found: Vec<Vec<u32>> = Vec::new();
    let (mut is_odd_variable, mut changes) = (vec![false; point.len()], start.clone());
    for seed in all.clone() {
        // `changes` holds what adding each constraint would do to the weight.
        changes.copy_from_slice(&start);
        is_odd_variable.fill(false);
        let (mut chosen, mut weight, mut slack, mut is_odd) = (Vec::new(), 0.0, 0.0, false);
        let (mut next, mut best) = (Some(seed), (0.95, 0));
        while let Some(row) = next
            && chosen.len() < MOST_SUMMANDS
            && slack < 0.95
        {
            chosen.push(row);
            weight += std::mem::replace(&mut changes[row as usize], f64::INFINITY);
            slack += rows[row as usize].slack;
            is_odd ^= rows[row as usize].is_odd;
            for &variable in odd_variables.of(row) {
                is_odd_variable[variable as usize] ^= true;
                let change = distances[variable as usize]
                    * if is_odd_variable[variable as usize] { -2.0 } else { 2.0 };
                rows_of.of(variable).iter().for_each(|&other| changes[other as usize] += change);
                *work += 2 * rows_of.of(variable).len() as u64;
            }
            if is_odd && weight < best.0 {
                best = (weight - 0.05, chosen.len());
            }
            // Only a constraint that cancels something may join.
            let (mut least, mut closing) = ((f64::INFINITY, None), (best.0 - weight, None));
            for other in
                all.clone().filter(|&other| changes[other as usize] < start[other as usize] - 1e-9)
            {
                let change = changes[other as usize];
                if change < least.0 {
                    least = (change, Some(other));
                }
                if change < closing.0 && rows[other as usize].is_odd != is_odd {
                    closing = (change, Some(other));
                }
            }
            next = closing.1.or(least.1);
            *work += 2 * rows.len() as u64;
        }
        chosen.truncate(best.1);
        chosen.sort_unstable();
        found.extend((!chosen.is_empty()).then_some(chosen));
    }
    found.sort_unstable();
    found.dedup();
    *work += 4000 * found.len() as u64;
    let cut = |chosen: Vec<u32>| {
        let multipliers = chosen.into_iter().map(|row| rows[row as usize].multiplier).collect();
        trail.rounded(&multipliers, 2, |variable| point[variable.index()] > 0.5)
    };
    found.into_iter().map(cut).collect()
}
