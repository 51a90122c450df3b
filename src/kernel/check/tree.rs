//! Checks a `tree` step: the cases of a backtracking search, each ended by propagation or counting.
//!
//! Invariant: every solution that meets the open assumptions has every true literal. A row fixes a
//! literal that it cannot do without. A tally adds up the rows that still lack something, and holds
//! the sum against how many literals its budget lets be false.

use super::refutation::Check;
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::graph::Lists;

/// The most that the limits and weights of one tree may add up to, so that no sum overflows.
const MAX_MAGNITUDE: i128 = 1 << 61;

/// A literal's place in the tables. Its negation is at the place that differs in the last bit.
fn slot(literal: Lit) -> usize {
    2 * literal.var().index() + usize::from(literal.is_positive())
}

/// The true literals must weigh at least `degree`. Every weight is positive.
struct Row {
    terms: Vec<(usize, i64)>,
    degree: i64,
    heaviest: i64,
}

impl Row {
    /// The lower limit of a constraint for a `sign` of 1, and the upper for -1, if it has that one.
    fn new(constraint: &Constraint, sign: i64, magnitude: &mut i128) -> Check<Option<Self>> {
        let limit = if sign > 0 { constraint.lower } else { constraint.upper };
        let Some(limit) = limit else { return Ok(None) };
        let sizes = constraint.terms().iter().map(|term| term.1).chain([limit]);
        *magnitude += sizes.map(|size| i128::from(size).abs()).sum::<i128>();
        if *magnitude > MAX_MAGNITUDE {
            return Err("a number is too large".into());
        }
        let signed = || constraint.terms().iter().map(|term| (term.0, sign * term.1));
        Ok(Some(Self {
            terms: signed().map(|(of, weight)| (slot(of.lit(weight > 0)), weight.abs())).collect(),
            degree: sign * limit - signed().map(|term| term.1.min(0)).sum::<i64>(),
            heaviest: signed().map(|term| term.1.abs()).max().unwrap_or(0),
        }))
    }
}

/// Rows with a number for each, which drops by a term's weight when its literal is in `holders`.
struct Rows {
    rows: Vec<Row>,
    left: Vec<i64>,
    holders: Lists<(u32, i64)>,
}

impl Rows {
    fn new(rows: Vec<Row>, slots: usize, left: impl Fn(&Row) -> i64) -> Self {
        let terms = (0..).zip(&rows).flat_map(|(number, row)| {
            row.terms.iter().map(move |&(slot, weight)| (slot as u32, (number, weight)))
        });
        Self { left: rows.iter().map(left).collect(), holders: Lists::new(slots, terms), rows }
    }

    fn shift(&mut self, slot: usize, sign: i64) {
        for &(number, weight) in self.holders.of(slot as u32) {
            self.left[number as usize] += sign * weight;
        }
    }
}

struct Tally {
    /// Its place among the rows that propagate.
    budget: usize,
    lightest: i64,
    /// Each has what its true literals still lack.
    summed: Rows,
    /// A literal of each variable of those rows that the budget has not.
    others: Vec<usize>,
}

pub struct Tree {
    /// Each has the weight that it can still spare.
    rows: Rows,
    tallies: Vec<Tally>,
    symmetries: Vec<Vec<Var>>,
    is_true: Vec<bool>,
    trail: Vec<usize>,
    /// The literals of the trail before this place have been counted in the rows.
    counted: usize,
    /// For the whole and for each open case: where it starts on the trail, its assumption, and the
    /// symmetries that keep all the assumptions true. It is empty once the whole is refuted.
    levels: Vec<(usize, Option<Lit>, Vec<usize>)>,
    /// Roughly the terms that have been read.
    pub work: u64,
}

impl Tree {
    /// Propagates the `fixed` literals. All must be of the first `variables`, and the `symmetries`
    /// must map solutions to solutions. Each tally is a budget and the constraints to sum.
    pub fn new(
        variables: u32,
        constraints: &[&Constraint],
        tallies: &[(&Constraint, Vec<&Constraint>)],
        symmetries: &[Vec<Var>],
        fixed: &[Lit],
    ) -> Check<Self> {
        let (slots, mut magnitude, mut rows) = (2 * variables as usize + 2, 0, Vec::new());
        for constraint in constraints {
            rows.extend(Row::new(constraint, 1, &mut magnitude)?);
            rows.extend(Row::new(constraint, -1, &mut magnitude)?);
        }
        let mut lower = |constraint| -> Check<Row> {
            Row::new(constraint, 1, &mut magnitude)?.ok_or("a tally lacks a lower limit".into())
        };
        let mut counts = Vec::new();
        for (budget, summed) in tallies {
            let summed: Vec<_> = summed.iter().map(|each| lower(each)).collect::<Check<_>>()?;
            let (budget, mut is_seen) = (lower(budget)?, vec![false; slots / 2]);
            budget.terms.iter().for_each(|term| is_seen[term.0 / 2] = true);
            let literals = summed.iter().flat_map(|row| &row.terms).map(|term| term.0);
            let is_new = |slot: &usize| !std::mem::replace(&mut is_seen[slot / 2], true);
            let others = literals.filter(is_new).collect();
            let lightest = budget.terms.iter().map(|term| term.1).min().unwrap_or(1);
            let summed = Rows::new(summed, slots, |row| row.degree);
            counts.push(Tally { budget: rows.len(), lightest, summed, others });
            rows.push(budget);
        }
        let spare = |row: &Row| row.terms.iter().map(|term| term.1).sum::<i64>() - row.degree;
        let mut tree = Self {
            rows: Rows::new(rows, slots, spare),
            tallies: counts,
            symmetries: symmetries.to_vec(),
            is_true: vec![false; slots],
            trail: Vec::new(),
            counted: 0,
            levels: vec![(0, None, (0..symmetries.len()).collect())],
            work: 0,
        };
        let holds = fixed.iter().all(|&literal| tree.fix(slot(literal)))
            && (0..tree.rows.rows.len()).all(|number| tree.enforce(number));
        tree.settle(holds);
        Ok(tree)
    }

    /// The number of open cases, plus 1. It is 0 once no solution is left.
    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    pub fn value(&self, literal: Lit) -> Option<bool> {
        [true, false].into_iter().find(|&value| self.is_true[slot(literal) ^ usize::from(!value)])
    }

    /// Opens a case, and closes every case that then fails.
    pub fn assume(&mut self, literal: Lit) -> Check {
        let is_known = literal.var() >= Var::FIRST && slot(literal) < self.is_true.len();
        let Some((.., outer)) = self.levels.last().filter(|_| is_known) else {
            return Err(format!("the case {literal} comes after the end, or has no such variable"));
        };
        if self.value(literal).is_some() {
            return Err(format!("the variable of the case {literal} is already fixed"));
        }
        let keeps = |&by: &usize| {
            let image = self.image(by, literal);
            image == literal || self.is_true[slot(image)]
        };
        let kept = outer.iter().copied().filter(keeps).collect();
        self.work += outer.len() as u64;
        self.levels.push((self.trail.len(), Some(literal), kept));
        self.fix(slot(literal));
        self.settle(true);
        Ok(())
    }

    fn image(&self, by: usize, literal: Lit) -> Lit {
        self.symmetries[by][literal.var().index() - 1].lit(literal.is_positive())
    }

    /// False if the literal is false already.
    fn fix(&mut self, slot: usize) -> bool {
        if !self.is_true[slot] && !self.is_true[slot ^ 1] {
            self.is_true[slot] = true;
            self.trail.push(slot);
        }
        self.is_true[slot]
    }

    /// Draws all consequences. While they fail, the innermost assumption gives way to its negation,
    /// and so do its images under the symmetries that keep the assumptions outside it.
    fn settle(&mut self, mut holds: bool) {
        while !(holds
            && self.propagate()
            && (0..self.tallies.len()).all(|tally| self.count(tally) && self.propagate()))
        {
            let Some((start, Some(refuted), _)) = self.levels.pop() else { return };
            for (place, slot) in (start..).zip(self.trail.drain(start..)) {
                self.is_true[slot] = false;
                if place < self.counted {
                    self.rows.shift(slot ^ 1, 1);
                    self.tallies.iter_mut().for_each(|tally| tally.summed.shift(slot, 1));
                }
            }
            self.counted = start;
            let outer = self.levels.len() - 1;
            holds = self.fix(slot(!refuted))
                && (0..self.levels[outer].2.len())
                    .all(|at| self.fix(slot(self.image(self.levels[outer].2[at], !refuted))));
        }
    }

    fn propagate(&mut self) -> bool {
        while let Some(&slot) = self.trail.get(self.counted) {
            self.counted += 1;
            self.rows.shift(slot ^ 1, -1);
            self.tallies.iter_mut().for_each(|tally| tally.summed.shift(slot, -1));
            let span = self.rows.holders.span(slot as u32 ^ 1);
            self.work += 8 + 4 * span.len() as u64;
            if !span.into_iter().all(|at| self.enforce(self.rows.holders.values()[at].0 as usize)) {
                return false;
            }
        }
        true
    }

    /// Fixes the literals that a row cannot spare. False if it cannot hold.
    #[inline(always)]
    fn enforce(&mut self, number: usize) -> bool {
        let (row, spare) = (&self.rows.rows[number], self.rows.left[number]);
        if (0..row.heaviest).contains(&spare) {
            self.work += row.terms.len() as u64;
            for &(slot, weight) in &row.terms {
                if weight > spare && !self.is_true[slot] && !self.is_true[slot ^ 1] {
                    self.is_true[slot] = true;
                    self.trail.push(slot);
                }
            }
        }
        spare >= 0
    }

    /// The free literals must make up what the summed rows lack. They give most if the budget's are
    /// all true but for the `room` whose negations gain most. False if even that is too little.
    fn count(&mut self, tally: usize) -> bool {
        let Tally { budget, lightest, summed, others } = &self.tallies[tally];
        let (mut worth, mut spare) = (vec![0; self.is_true.len()], 0);
        for (row, lack) in summed.rows.iter().zip(&summed.left).filter(|row| *row.1 > 0) {
            row.terms.iter().for_each(|&(slot, weight)| worth[slot] += weight);
            spare -= lack;
            self.work += row.terms.len() as u64;
        }
        self.work += worth.len() as u64;
        let is_free = |&slot: &usize| !self.is_true[slot] && !self.is_true[slot ^ 1];
        let best = |slot: usize| worth[slot].max(worth[slot ^ 1]);
        spare += others.iter().copied().filter(is_free).map(best).sum::<i64>();
        let mut gains = Vec::with_capacity(self.rows.rows[*budget].terms.len());
        for slot in self.rows.rows[*budget].terms.iter().map(|term| term.0).filter(is_free) {
            spare += worth[slot];
            gains.push((worth[slot ^ 1] - worth[slot], slot));
        }
        let room = (self.rows.left[*budget] / lightest).min(gains.len() as i64) as usize;
        let Some(last) = room.checked_sub(1) else { return spare >= 0 };
        let least = gains.select_nth_unstable_by_key(last, |gain| -gain.0).1.0.max(0);
        spare += gains[..room].iter().map(|gain| gain.0.max(0)).sum::<i64>();
        // A false literal that gains less would take the place of the least of those.
        spare >= 0
            && gains.iter().filter(|gain| gain.0 < least - spare).all(|gain| self.fix(gain.1))
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::kernel::constraint::Assignment;

    const VARIABLES: u32 = 8;

    fn constraint(random: &mut impl Rng, terms: usize, sign: i64) -> Constraint {
        let heaviest = *[1, 1, 3].choose(random).unwrap();
        let terms = Vec::from_iter((0..terms).map(|_| {
            let of = Var::new(random.random_range(1..=VARIABLES));
            (of.lit(random.random_bool(0.9) == (sign > 0)), random.random_range(1..=heaviest))
        }));
        let total: i64 = terms.iter().map(|term| term.1).sum();
        Constraint::new(terms, Some(random.random_range(1..=(2 * total / 3).max(1))), None)
    }

    /// Whatever the cases are, the tree ends just if there is no solution. Each system is closed
    /// under reversing the variables, and a tally sums some of its constraints.
    #[test]
    fn random_cases_refute_exactly_the_systems_without_solutions() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let (reversal, mut verdicts) = (Vec::from_iter(Var::all(VARIABLES).rev()), [0; 2]);
        for _ in 0..3000 {
            let sign = *[1, -1].choose(&mut random).unwrap();
            let mut all = vec![constraint(&mut random, 10, -sign)];
            all.extend((0..random.random_range(1..5)).map(|_| constraint(&mut random, 3, sign)));
            for each in all.clone() {
                let terms = each.terms().iter().map(|term| (reversal[term.0.index() - 1], term.1));
                all.push(Constraint::new(terms, each.lower, None));
            }
            let values = |bits: u32| (0..VARIABLES).map(|at| bits >> at & 1 == 1).collect();
            let solves = |values: Assignment| all.iter().all(|each| each.holds(&values));
            let is_solvable = (0..1 << VARIABLES).map(values).any(solves);

            let rows = Vec::from_iter(&all);
            let summed = rows[1..].iter().copied().filter(|_| random.random_bool(0.8)).collect();
            let symmetries = std::slice::from_ref(&reversal);
            let mut tree =
                Tree::new(VARIABLES, &rows, &[(rows[0], summed)], symmetries, &[]).unwrap();
            while tree.depth() > 0 {
                let free = Var::all(VARIABLES).filter(|&each| tree.value(each.into()).is_none());
                let Some(&next) = Vec::from_iter(free).choose(&mut random) else { break };
                tree.assume(next.lit(random.random())).unwrap();
            }
            assert_eq!(tree.depth() > 0, is_solvable, "{all:?}");
            verdicts[usize::from(is_solvable)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
    }
}
