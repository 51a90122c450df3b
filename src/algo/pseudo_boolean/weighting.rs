//! Local search with constraint weighting, for any linear constraints. It finds, and never refutes.
//!
//! One constraint is *held*: the demand for a better score, or a number of pieces. Each step mends
//! a violated constraint at random by its best flip, and then restores the held one by the flips
//! that lose least. Whatever is still violated gains weight, so the search cannot rest in a local
//! minimum. Now and then half of all gained weight is forgotten, or old minima would hide the present
//! one. A variable flips back only once a neighbour has changed (configuration checking).

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::kernel::constraint::{Assignment, Constraint, System};
use crate::kernel::graph::Lists;

/// The nanoseconds that one term of a constraint takes in a flip, and one variable in a scan.
const TERM_WORK: u64 = 4;
const SCAN_WORK: u64 = 2;
/// With more candidates than this, a step looks at only so many from a random place on.
const LONGEST_SCAN: usize = 1500;
/// The weight to start with. From 1, the first gains would swamp the count of what is violated.
const FIRST_WEIGHT: i64 = 300;
/// The mean gain of weight at which half of it is forgotten.
const MOST_GAINED: i64 = 60;
/// A constraint with so many times the mean number of terms is broken by most steps, and is easy to
/// mend. So it starts at 1, and gains weight once in as many steps as it has terms.
const WIDE: usize = 8;
const SATISFIED: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Row {
    sum: i64,
    lower: i64,
    upper: i64,
    /// The largest coefficient: further from its limits than this, no flip matters.
    reach: i64,
    weight: i64,
    /// Its place in the list of violated constraints.
    place: u32,
}

impl Row {
    fn new(constraint: &Constraint) -> Self {
        let reach = constraint.terms().iter().map(|term| term.1.abs()).max().unwrap_or(0);
        let (lower, upper) =
            (constraint.lower.unwrap_or(-1 << 60), constraint.upper.unwrap_or(1 << 60));
        Self { sum: 0, lower, upper, reach, weight: 0, place: SATISFIED }
    }

    fn violation(&self, sum: i64) -> i64 {
        (self.lower - sum).max(sum - self.upper).max(0)
    }

    /// How much less it is violated after a change of its sum.
    fn relief(&self, change: i64) -> i64 {
        self.violation(self.sum) - self.violation(self.sum + change)
    }

    fn is_safe(&self) -> bool {
        self.lower + self.reach <= self.sum && self.sum <= self.upper - self.reach
    }
}

#[derive(Clone, Copy)]
struct Variable {
    /// What a flip adds to it: 1 or -1.
    change: i64,
    /// The weighted violation that a flip takes away.
    gain: i64,
    flipped_at: u64,
    /// One over the size of its coefficient in the held constraint.
    per_unit: f64,
    may_flip: bool,
}

pub struct Weighting {
    rows: Vec<Row>,
    terms: Lists<(u32, i64)>,
    uses: Lists<(u32, i64)>,
    variables: Vec<Variable>,
    violated: Vec<u32>,
    /// A constraint with more terms is wide.
    wide: usize,
    /// The weight that all constraints have beyond their first.
    gained: i64,
    held: Row,
    /// The variables whose flip lowers the held sum, and those whose flip raises it; and the place of
    /// each in its list.
    movers: [Vec<u32>; 2],
    places: Vec<u32>,
    /// Each variable's coefficient in the held constraint.
    held_coefficients: Vec<i64>,
    flips: u64,
    random: Xoshiro256PlusPlus,
    pub work: u64,
}

fn numbered(constraint: &Constraint) -> impl Iterator<Item = (u32, i64)> + Clone {
    constraint.terms().iter().map(|term| (term.0.number(), term.1))
}

impl Weighting {
    /// Starts with every variable false.
    pub fn new(system: &System, held: &Constraint, random: Xoshiro256PlusPlus) -> Self {
        let places = system.variables as usize + 1;
        let pairs = (0..).zip(&system.constraints).flat_map(|(row, constraint)| {
            numbered(constraint).map(move |(variable, coefficient)| (variable, (row, coefficient)))
        });
        let mut held_coefficients = vec![0; places];
        held.terms().iter().for_each(|term| held_coefficients[term.0.index()] = term.1);
        let unflipped = |held: &i64| Variable {
            change: 1,
            gain: 0,
            flipped_at: 0,
            per_unit: 1.0 / held.abs() as f64,
            may_flip: true,
        };
        let terms: usize = system.constraints.iter().map(|each| each.terms().len()).sum();
        let mut search = Self {
            rows: system.constraints.iter().map(Row::new).collect(),
            terms: system.constraints.iter().map(numbered).collect(),
            uses: Lists::new(places, pairs),
            variables: held_coefficients.iter().map(unflipped).collect(),
            violated: Vec::new(),
            wide: WIDE * terms / system.constraints.len().max(1),
            gained: 0,
            held: Row::new(held),
            movers: Default::default(),
            places: vec![0; places],
            held_coefficients,
            flips: 0,
            random,
            work: 0,
        };
        numbered(held).for_each(|term| search.list_mover(term.0, term.1));
        for row in 0..search.rows.len() as u32 {
            search.add_weight(row, search.first_weight(row));
            search.file(row);
        }
        search
    }

    fn first_weight(&self, number: u32) -> i64 {
        if self.terms.of(number).len() > self.wide { 1 } else { FIRST_WEIGHT }
    }

    fn list_mover(&mut self, at: u32, change: i64) {
        let movers = &mut self.movers[usize::from(change > 0)];
        self.places[at as usize] = movers.len() as u32;
        movers.push(at);
    }

    /// From now on, holds the sum at this or more.
    pub fn hold_at_least(&mut self, lower: i64) {
        self.held.lower = lower;
    }

    /// Searches for about so much work, or until every constraint holds.
    pub fn advance(&mut self, work: u64) -> Option<Assignment> {
        let end = self.work + work;
        while self.work < end {
            self.restore_held();
            if self.violated.is_empty() && self.held.violation(self.held.sum) == 0 {
                return Some(self.variables[1..].iter().map(|each| each.change < 0).collect());
            }
            // Far from a solution, weights say little and take long.
            if self.violated.len() < LONGEST_SCAN / 10 {
                self.weigh_violated();
            }
            self.mend();
            self.work += 50;
        }
        None
    }

    fn weigh_violated(&mut self) {
        for place in 0..self.violated.len() {
            let number = self.violated[place];
            let length = self.terms.of(number).len();
            if length <= self.wide || self.random.random_ratio(1, length as u32) {
                self.add_weight(number, 1);
                self.gained += 1;
            }
        }
        if self.gained > MOST_GAINED * self.rows.len() as i64 {
            self.forget_half();
        }
    }

    fn forget_half(&mut self) {
        for number in 0..self.rows.len() as u32 {
            let half = (self.rows[number as usize].weight - self.first_weight(number)) / 2;
            self.add_weight(number, -half);
            self.gained -= half;
        }
    }

    fn mend(&mut self) {
        let Some(last) = self.violated.len().checked_sub(1) else { return };
        let number = self.violated[self.random.random_range(0..=last as u32) as usize];
        let (row, terms) = (&self.rows[number as usize], self.terms.of(number));
        let candidates =
            terms.iter().map(|&(at, coefficient)| (at, coefficient, &self.variables[at as usize]));
        let best = candidates
            .filter(|&(_, coefficient, variable)| row.relief(coefficient * variable.change) > 0)
            .max_by_key(|(.., variable)| (variable.may_flip, variable.gain, !variable.flipped_at));
        self.work += TERM_WORK * terms.len() as u64;
        if let Some((at, ..)) = best {
            self.flip(at);
        }
    }

    fn restore_held(&mut self) {
        let latest = self.flips;
        while self.held.violation(self.held.sum) > 0 {
            let movers = &self.movers[usize::from(self.held.sum < self.held.lower)];
            let count = movers.len();
            let from =
                if count > LONGEST_SCAN { self.random.random_range(0..count as u32) } else { 0 };
            let (late, early) = movers.split_at(from as usize);
            let mut best = (f64::NEG_INFINITY, 0, None);
            for &at in early.iter().chain(late).take(LONGEST_SCAN) {
                let variable = &self.variables[at as usize];
                let rank = (variable.gain as f64 * variable.per_unit, !variable.flipped_at);
                // What this step has flipped stays, unless nothing has been flipped at all.
                if rank.0 >= best.0
                    && variable.flipped_at < latest.max(1)
                    && rank > (best.0, best.1)
                {
                    best = (rank.0, rank.1, Some(at));
                }
            }
            self.work += SCAN_WORK * count.min(LONGEST_SCAN) as u64;
            match best.2 {
                Some(at) => self.flip(at),
                None => return self.flips += 1,
            }
        }
    }

    fn flip(&mut self, at: u32) {
        let Variable { change, gain, per_unit, .. } = self.variables[at as usize];
        for place in self.uses.span(at) {
            let (number, coefficient) = self.uses.values()[place];
            let before = self.rows[number as usize];
            let after = Row { sum: before.sum + coefficient * change, ..before };
            self.rows[number as usize] = after;
            if before.is_safe() && after.is_safe() {
                continue;
            }
            let gain = |change| before.weight * (after.relief(change) - before.relief(change));
            let unit_gains = [gain(-1), gain(1)];
            for &(other, coefficient) in self.terms.of(number) {
                let other = &mut self.variables[other as usize];
                let change = coefficient * other.change;
                other.gain += if before.reach == 1 {
                    unit_gains[usize::from(change > 0)]
                } else {
                    gain(change)
                };
                other.may_flip = true;
            }
            self.work += TERM_WORK * self.terms.of(number).len() as u64;
            self.file(number);
        }
        self.flips += 1;
        let moved = self.held_coefficients[at as usize] * change;
        if moved != 0 {
            let (movers, place) =
                (&mut self.movers[usize::from(moved > 0)], self.places[at as usize]);
            movers.swap_remove(place as usize);
            movers.get(place as usize).inspect(|&&other| self.places[other as usize] = place);
            self.list_mover(at, -moved);
            self.held.sum += moved;
        }
        self.variables[at as usize] = Variable {
            change: -change,
            gain: -gain,
            flipped_at: self.flips,
            per_unit,
            may_flip: false,
        };
        self.work += TERM_WORK * self.uses.of(at).len() as u64;
    }

    fn add_weight(&mut self, number: u32, weight: i64) {
        let row = &mut self.rows[number as usize];
        row.weight += weight;
        for &(at, coefficient) in self.terms.of(number) {
            let variable = &mut self.variables[at as usize];
            variable.gain += weight * row.relief(coefficient * variable.change);
        }
        self.work += TERM_WORK * self.terms.of(number).len() as u64;
    }

    /// Puts a constraint on the list of violated ones, or takes it off.
    fn file(&mut self, number: u32) {
        let row = self.rows[number as usize];
        match (row.violation(row.sum) > 0, row.place) {
            (true, SATISFIED) => {
                self.rows[number as usize].place = self.violated.len() as u32;
                self.violated.push(number);
            }
            (true, _) | (false, SATISFIED) => {}
            (false, place) => {
                self.violated.swap_remove(place as usize);
                if let Some(&moved) = self.violated.get(place as usize) {
                    self.rows[moved as usize].place = place;
                }
                self.rows[number as usize].place = SATISFIED;
            }
        }
    }
}
