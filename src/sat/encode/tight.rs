//! Counts that leave no room: n queens on n ranks is one on each rank.
//!
//! Let a constraint ask for k of some variables, which fall into k parts that each hold at most
//! one. Then each part holds one, and those clauses say all that the count does. A solver could not
//! find that out in reasonable time, since it is the pigeonhole principle.

use crate::kernel::constraint::{Constraint, System, Var};
use crate::kernel::proof::Step;

/// A shorter count costs little as it is.
const LEAST_TERMS: usize = 9;
/// The partitions that are tried for one count, each a bit of a mask.
type Mask = u16;

/// A count, and a partition that makes it tight.
pub struct Tight {
    pub count: u32,
    /// The at-most-one constraints that are parts.
    parts: Vec<u32>,
    /// The variables that are each a part alone.
    alone: Vec<Var>,
    /// The variables in no part, which are all false.
    idle: Vec<Var>,
}

fn variables(constraint: &Constraint) -> impl Iterator<Item = Var> + '_ {
    constraint.terms().iter().map(|term| term.0)
}

fn is_cardinality(constraint: &Constraint) -> bool {
    constraint.terms().iter().all(|term| term.1 == 1)
}

/// The tight partitions that a greedy search finds, in the order of their counts.
pub fn tight_counts(system: &System, is_false: impl Fn(Var) -> bool) -> Vec<Tight> {
    partitioned_counts(system, is_false, |lower, parts| lower == parts)
}

/// Whether a count of `lower` would be tight but for `empty` parts that have no variable. Then it
/// cannot be met.
pub fn lacks_parts(system: &System, lower: u32, empty: usize) -> bool {
    let fits = |asked, parts| asked == i64::from(lower) && asked - parts == empty as i64;
    empty > 0 && !partitioned_counts(system, |_| false, fits).is_empty()
}

/// The partitions whose number of parts `fits` the count's lower limit.
fn partitioned_counts(
    system: &System,
    is_false: impl Fn(Var) -> bool,
    fits: impl Fn(i64, i64) -> bool,
) -> Vec<Tight> {
    let is_count = |constraint: &Constraint| {
        constraint.lower.is_some_and(|lower| lower > 1 && constraint.admits(lower))
            && constraint.terms().len() >= LEAST_TERMS
            && is_cardinality(constraint)
    };
    let mut starting_at = vec![Vec::new(); system.variables as usize + 1];
    for (number, constraint) in (0..).zip(&system.constraints) {
        let is_part = constraint.upper == Some(1) && is_cardinality(constraint);
        if is_part && !variables(constraint).all(&is_false) {
            starting_at[constraint.terms()[0].0.index()].push(number);
        }
    }

    let mut found = Vec::new();
    // For each variable of the count in hand, the partitions that cover it.
    let mut covered: Vec<Option<Mask>> = vec![None; starting_at.len()];
    for (count, constraint) in (0..).zip(&system.constraints).filter(|each| is_count(each.1)) {
        variables(constraint).for_each(|x| covered[x.index()] = Some(0));
        let mut candidates: Vec<u32> =
            variables(constraint).flat_map(|x| &starting_at[x.index()]).copied().collect();
        candidates.sort_unstable();
        for (bit, parts) in partitions(system, &candidates, &mut covered).into_iter().enumerate() {
            let is_left = |x: &Var| covered[x.index()].is_some_and(|mask| mask >> bit & 1 == 0);
            let (idle, alone): (Vec<_>, Vec<_>) =
                variables(constraint).filter(is_left).partition(|&x| is_false(x));
            if constraint.lower.is_some_and(|lower| fits(lower, (parts.len() + alone.len()) as i64))
            {
                found.push(Tight { count, parts, alone, idle });
            }
        }
        variables(constraint).for_each(|x| covered[x.index()] = None);
    }
    found
}

/// Puts each candidate into the first partition that has room for it.
fn partitions(system: &System, candidates: &[u32], covered: &mut [Option<Mask>]) -> Vec<Vec<u32>> {
    let mut partitions: Vec<Vec<u32>> = Vec::new();
    for &number in candidates {
        let part = &system.constraints[number as usize];
        let taken = variables(part).try_fold(0, |taken, x| Some(taken | covered[x.index()]?));
        if let Some(bit) = taken.filter(|&taken| taken != Mask::MAX).map(Mask::trailing_ones) {
            variables(part)
                .for_each(|x| covered[x.index()] = covered[x.index()].map(|m| m | 1 << bit));
            partitions.resize(partitions.len().max(bit as usize + 1), Vec::new());
            partitions[bit as usize].push(number);
        }
    }
    partitions
}

impl Tight {
    /// For each part, "it holds one, or an idle variable is true".
    pub fn clauses<'a>(&'a self, system: &'a System) -> impl Iterator<Item = Constraint> + 'a {
        let parts = self.parts.iter().map(|&part| variables(&system.constraints[part as usize]));
        let parts = parts.map(Vec::from_iter).chain(self.alone.iter().map(|&only| vec![only]));
        parts.map(|part| Constraint::at_least(1, part.into_iter().chain(self.idle.iter().copied())))
    }

    /// The step that derives each of [`Self::clauses`]: the count, less all the other parts.
    pub fn steps(&self) -> impl Iterator<Item = Step> + '_ {
        let step = |part: Option<u32>, only: Option<Var>| {
            let others = self.parts.iter().copied().filter(|&other| Some(other) != part).collect();
            let weakened = self.alone.iter().copied().filter(|&x| Some(x) != only).collect();
            Step::Saturate { weights: vec![(1, vec![self.count]), (-1, others)], weakened }
        };
        let of_parts = self.parts.iter().map(move |&part| step(Some(part), None));
        of_parts.chain(self.alone.iter().map(move |&only| step(None, Some(only))))
    }
}

/// The counts that their clauses can replace, in order.
pub fn replaced(tight: &[Tight]) -> Vec<u32> {
    let mut counts: Vec<u32> = tight.iter().map(|each| each.count).collect();
    counts.dedup();
    counts
}
