//! A quick count of the solutions that meet some equations, made afresh for each candidate.
//!
//! Propagation leaves few variables open. They are swept component by component, with the partial
//! sums of the open constraints as the state. One constraint, such as a number of pieces, may tie
//! all the components together, so its sum is kept out of the state: each state holds a count for
//! each value of it. The counts are floating-point sums of whole numbers, and so exact below 2^53.

use rustc_hash::FxHashMap;

use crate::algo::frontier::order;
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::lower::place::Role;
use crate::solve::place::problem::Problem;

/// It gives way to the general counter past so many counts in one layer.
const MAX_LAYER: usize = 1 << 20;
/// The most values of the sum that is kept out of the state.
const MAX_DEGREE: u64 = 512;

pub struct Completions<'a> {
    problem: &'a Problem,
    trail: Trail<'a>,
    is_possible: bool,
    /// Cell by cell, with each gate after its inputs.
    order: Vec<Var>,
}

/// A constraint on open literals with positive weights.
struct Row {
    terms: Vec<(Lit, u64)>,
    least: u64,
    /// `None` if the sum cannot be too large. It is then counted up to `least` only.
    most: Option<u64>,
}

/// What one variable does to one row of the state.
struct Effect {
    shift: u32,
    mask: u128,
    /// What each value of the variable adds.
    adds: [u64; 2],
    /// The sum must then be at least so much, or the rest cannot make it up.
    needs: u64,
    cap: u64,
    is_cap_a_limit: bool,
    closes: bool,
}

impl Row {
    fn cap(&self) -> u64 {
        self.most.unwrap_or(self.least)
    }

    fn as_constraint(&self) -> Constraint {
        Constraint::at_least(1, self.terms.iter().map(|term| term.0))
    }
}

impl Effect {
    fn apply(&self, state: u128, value: bool) -> Option<u128> {
        let sum = (state >> self.shift & self.mask) as u64 + self.adds[usize::from(value)];
        let kept = if self.closes { 0 } else { sum.min(self.cap) };
        let fits = sum >= self.needs && !(self.is_cap_a_limit && sum > self.cap);
        fits.then_some(state & !(self.mask << self.shift) | u128::from(kept) << self.shift)
    }
}

impl<'a> Completions<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let mut trail = Trail::new(&problem.system);
        trail.forget_proof();
        let is_possible = trail.propagate().is_ok();
        let mut places: Vec<_> =
            problem.spots().map(|spot| problem.layout.position(spot)).collect();
        for gate in &problem.gates {
            places.push(
                gate.inputs
                    .iter()
                    .map(|input| places[input.var().index() - 1])
                    .max()
                    .unwrap_or_default(),
            );
        }
        let mut order: Vec<_> = Var::all(problem.system.variables).collect();
        order.sort_by_key(|variable| places[variable.index() - 1]);
        Self { problem, trail, is_possible, order }
    }

    /// `None` if the sweep would be too wide.
    pub fn count(&mut self, equations: &[Constraint]) -> Option<f64> {
        let mut holds = self.is_possible;
        for equation in equations {
            if let &[(variable, _)] = equation.terms()
                && holds
                && self.trail.value(variable).is_none()
            {
                self.trail.assume(variable.lit(!equation.admits(0)));
                holds = self.trail.propagate().is_ok();
            }
        }
        let rules =
            self.problem.constraints().filter(|rule| rule.1 != Role::Implied).map(|rule| rule.2);
        let rows = holds
            .then(|| rules.chain(equations).filter_map(|rule| self.row(rule)).collect::<Vec<_>>());
        let open: Vec<_> = self
            .order
            .iter()
            .copied()
            .filter(|&variable| self.trail.value(variable).is_none())
            .collect();
        while self.trail.depth() > 0 {
            self.trail.retract();
        }
        match rows {
            Some(rows) if rows.iter().all(|row| !row.terms.is_empty()) => sweep(open, rows),
            _ => Some(0.0),
        }
    }

    /// `None` if the constraint is sure to hold, and a row without terms if it cannot.
    fn row(&self, constraint: &Constraint) -> Option<Row> {
        let (mut terms, mut base, mut total) = (Vec::new(), 0, 0);
        for &(variable, weight) in constraint.terms() {
            match self.trail.value(variable) {
                Some(value) => base += weight * i64::from(value),
                None => {
                    terms.push((variable.lit(weight > 0), weight.unsigned_abs()));
                    (base, total) = (base + weight.min(0), total + weight.abs());
                }
            }
        }
        let least = constraint.lower.map_or(0, |lower| (lower - base).max(0));
        let most = constraint.upper.map(|upper| upper - base).filter(|&most| most < total);
        if least > most.unwrap_or(total) {
            terms.clear();
        }
        (least > 0 || most.is_some()).then_some(Row {
            terms,
            least: least as u64,
            most: most.map(|most| most as u64),
        })
    }
}

/// For each variable in the order, its effects. `None` if the open rows do not fit in a state.
fn plan(places: &[usize], steps: usize, rows: &mut [Row]) -> Option<Vec<Vec<Effect>>> {
    let place = |term: &(Lit, u64)| places[term.0.var().index()];
    rows.iter_mut().for_each(|row| row.terms.sort_unstable_by_key(place));
    rows.sort_by_key(|row| place(&row.terms[0]));
    let mut effects: Vec<Vec<Effect>> = (0..steps).map(|_| Vec::new()).collect();
    // The first step at which each bit of the state is free.
    let mut free_from = [0; 128];
    for row in rows.iter() {
        let (first, last) = (place(&row.terms[0]), place(row.terms.last()?));
        let width = (u64::BITS - row.cap().leading_zeros()).max(1) as usize;
        let shift =
            free_from.windows(width).position(|bits| bits.iter().all(|&free| free <= first))?;
        free_from[shift..shift + width].fill(last + 1);
        let mut left: u64 = row.terms.iter().map(|term| term.1).sum();
        for term @ &(literal, weight) in &row.terms {
            left -= weight;
            effects[place(term)].push(Effect {
                shift: shift as u32,
                mask: (1 << width) - 1,
                adds: if literal.is_positive() { [0, weight] } else { [weight, 0] },
                needs: row.least.saturating_sub(left),
                cap: row.cap(),
                is_cap_a_limit: row.most.is_some(),
                closes: left == 0,
            });
        }
    }
    Some(effects)
}

fn sweep(open: Vec<Var>, mut rows: Vec<Row>) -> Option<f64> {
    let is_wide = |row: &Row| 2 * row.terms.len() > open.len() && row.cap() <= MAX_DEGREE;
    let none = Row { terms: Vec::new(), least: 0, most: None };
    let wide = rows.iter().position(is_wide).map_or(none, |place| rows.swap_remove(place));
    let order = order::by_component(open, &rows.iter().map(Row::as_constraint).collect::<Vec<_>>());
    let places = order::places(&order);
    let effects = plan(&places, order.len(), &mut rows)?;
    let mut gains = vec![[0; 2]; order.len()];
    for &(literal, weight) in &wide.terms {
        gains[places[literal.var().index()]][usize::from(literal.is_positive())] = weight as usize;
    }

    let width = wide.cap() as usize + 1;
    let (mut states, mut counts) = (vec![0u128], vec![0.0; width]);
    counts[0] = 1.0;
    let mut place_of = FxHashMap::default();
    for (effects, gains) in effects.iter().zip(gains) {
        let (mut next, mut next_counts) = (Vec::new(), Vec::with_capacity(2 * counts.len()));
        for (&state, before) in states.iter().zip(counts.chunks(width)) {
            for value in [false, true] {
                let Some(to) =
                    effects.iter().try_fold(state, |state, effect| effect.apply(state, value))
                else {
                    continue;
                };
                let place = *place_of.entry(to).or_insert_with(|| {
                    next.push(to);
                    next_counts.resize(next.len() * width, 0.0);
                    next.len() - 1
                });
                let (after, gain) = (
                    &mut next_counts[place * width..][..width],
                    gains[usize::from(value)].min(width),
                );
                after[gain..].iter_mut().zip(before).for_each(|(sum, ways)| *sum += ways);
                if wide.most.is_none() {
                    after[width - 1] += before[width - gain..].iter().sum::<f64>();
                }
            }
        }
        if next_counts.len() > MAX_LAYER {
            return None;
        }
        place_of.clear();
        (states, counts) = (next, next_counts);
    }
    Some(counts.iter().skip(wide.least as usize).sum())
}
