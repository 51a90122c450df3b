//! The pool of constraints and cutting planes, and the rounds in which new ones are found.
//!
//! The tableau holds only the constraints that are tight or nearly so. The others wait here until a
//! solution of the relaxation violates them. Every cut is a lemma of the trail, and holds
//! everywhere.

mod conflicts;
mod zero_half;

use super::tableau::Tableau;
use super::tuning::{CUTS_KEPT, FEASIBILITY, LEAST_DISTANCE, LONGEST_CUT, OLD_AGE};
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::constraint::{Constraint, System};
use crate::kernel::graph::Lists;
use conflicts::Conflicts;

/// A constraint in floating point, for a quick look at whether a point violates it.
struct Entry {
    number: u32,
    limits: (f64, f64),
    length: f64,
    /// The looks since it was last violated or tight. A given constraint does not age.
    age: Option<u32>,
}

pub struct Pool {
    entries: Vec<Entry>,
    terms: Lists<(u32, f32)>,
    conflicts: Option<Conflicts>,
    looks: u32,
    pub work: u64,
}

fn sum(constraint: &Constraint, point: &[f64]) -> f64 {
    constraint.terms().iter().map(|term| term.1 as f64 * point[term.0.index()]).sum()
}

fn length(constraint: &Constraint) -> f64 {
    constraint.terms().iter().map(|term| (term.1 as f64).powi(2)).sum::<f64>().sqrt().max(1.0)
}

/// How far the point is from meeting the constraint.
fn distance(constraint: &Constraint, point: &[f64]) -> f64 {
    let sum = sum(constraint, point);
    let below = constraint.lower.map_or(0.0, |lower| lower as f64 - sum);
    below.max(constraint.upper.map_or(0.0, |upper| sum - upper as f64)) / length(constraint)
}

impl Pool {
    pub fn new(system: &System) -> Self {
        let (entries, terms) = (Vec::new(), Lists::with_capacity(0, 0));
        let mut pool = Self { entries, terms, conflicts: None, looks: 0, work: 0 };
        (0..)
            .zip(&system.constraints)
            .for_each(|(number, constraint)| pool.add(number, constraint, None));
        pool
    }

    fn add(&mut self, number: u32, constraint: &Constraint, age: Option<u32>) {
        let lower = constraint.lower.map_or(f64::NEG_INFINITY, |lower| lower as f64);
        let limits = (lower, constraint.upper.map_or(f64::INFINITY, |upper| upper as f64));
        self.entries.push(Entry { number, limits, length: length(constraint), age });
        self.terms.push(constraint.terms().iter().map(|term| (term.0.number(), term.1 as f32)));
    }

    /// Gives the tableau the constraints that the point violates most, and says if there were any.
    pub fn restore_violated(
        &mut self,
        point: &[f64],
        trail: &Trail,
        tableau: &mut Tableau,
    ) -> bool {
        let mut violated = Vec::new();
        for (place, entry) in (0..).zip(&mut self.entries) {
            let terms = self.terms.of(place).iter();
            let sum: f64 =
                terms.map(|&(variable, weight)| f64::from(weight) * point[variable as usize]).sum();
            let distance = (entry.limits.0 - sum).max(sum - entry.limits.1) / entry.length;
            entry.age = entry.age.map(|age| if distance > -FEASIBILITY { 0 } else { age + 1 });
            if distance > entry.age.map_or(1e-4, |_| 1e-3) {
                violated.push((distance, entry.number));
            }
        }
        self.work += (self.terms.values().len() + 8 * self.entries.len()) as u64;
        violated.sort_by(|a, b| b.0.total_cmp(&a.0));
        violated.truncate(point.len());
        let rows = violated.iter().map(|&(_, number)| (number, trail.constraint(number)));
        if !violated.is_empty() {
            tableau.add_rows(rows, trail.system().variables, |variable| trail.value(variable));
        }
        self.looks += 1;
        if self.looks.is_multiple_of(64) {
            self.retire_old(trail);
        }
        !violated.is_empty()
    }

    fn retire_old(&mut self, trail: &Trail) {
        let is_kept = |entry: &Entry| entry.age.is_none_or(|age| age < OLD_AGE);
        if self.entries.iter().filter(|entry| !is_kept(entry)).count() * 8 > self.entries.len() {
            self.terms = Lists::with_capacity(0, 0);
            for entry in std::mem::take(&mut self.entries).into_iter().filter(is_kept) {
                self.add(entry.number, trail.constraint(entry.number), entry.age);
            }
        }
    }

    /// Adds cuts that the point violates, and says whether there were any.
    pub fn separate(&mut self, point: &[f64], trail: &mut Trail) -> bool {
        let rows: Vec<u32> = self.entries.iter().map(|entry| entry.number).collect();
        let given: Vec<u32> = self
            .entries
            .iter()
            .filter(|entry| entry.age.is_none())
            .map(|entry| entry.number)
            .collect();
        let conflicts = self.conflicts.get_or_insert_with(|| Conflicts::new(&given, trail));
        let mut cuts = conflicts.cuts(point, trail, &mut self.work);
        cuts.extend(zero_half::cuts(&rows, point, trail, &mut self.work));
        let mut cuts: Vec<_> = cuts.into_iter().map(|cut| (distance(&cut.1, point), cut)).collect();
        cuts.retain(|(distance, cut)| {
            *distance > LEAST_DISTANCE && cut.1.terms().len() <= LONGEST_CUT
        });
        cuts.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.1.terms().cmp(b.1.1.terms())));
        cuts.dedup_by(|a, b| a.1.1 == b.1.1);
        cuts.truncate(CUTS_KEPT);
        let any = !cuts.is_empty();
        for (_, (step, constraint)) in cuts {
            let number = trail.add_lemma(step, constraint);
            self.add(number, trail.constraint(number), Some(0));
        }
        any
    }
}
