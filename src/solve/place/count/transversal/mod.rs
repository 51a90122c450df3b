//! Counting the ways to take one item from every part: n queens, and all their relatives.
//!
//! The question's symmetries are used first, on the orbits that meet the busiest part. The search
//! is then cut into units, and each unit into pieces that fit the vector kernel.

mod kernel;
#[allow(unsafe_code, reason = "vector instructions, behind a check that the processor has them")]
mod lanes;

use std::collections::VecDeque;

use num_bigint::BigUint;

use super::openings::{Opening, openings};
use crate::algo::bits::Bits;
use crate::kernel::error::Result;
use crate::run::{Run, Tally};
use kernel::{Kernel, SIDE};

/// A search with no more parts than this is not worth cutting up.
const SMALL: usize = 10;

/// Some solutions: those that have one of the free items in each of the parts left.
#[derive(Clone)]
struct Case {
    free: Bits,
    parts: Vec<u32>,
    /// How many cases it stands for.
    images: u32,
}

pub struct Transversals {
    /// The busiest first: choices there prune most.
    parts: Vec<Bits>,
    conflicts: Vec<Bits>,
}

impl Transversals {
    pub fn new(parts: &[Vec<u32>], conflicts: Vec<Bits>) -> Self {
        let mut parts: Vec<_> =
            parts.iter().map(|part| Bits::new(conflicts.len(), part.iter().copied())).collect();
        parts.sort_by_cached_key(|part| {
            !(part.iter().map(|item| conflicts[item as usize].len()).sum::<u32>() * 16 / part.len())
        });
        Self { parts, conflicts }
    }

    /// `permutations` is a group of symmetries of the conflicts.
    pub fn count(&self, permutations: &[Vec<u32>], label: &str, run: &Run) -> Result<BigUint> {
        let wanted = if self.parts.len() > SIDE + 2 { 1 << 14 } else { 1 << 8 };
        let mut units = VecDeque::from(self.cases_up_to_symmetry(permutations));
        let mut small = Vec::new();
        while units.len() < wanted
            && let Some(case) = units.pop_front()
        {
            if case.parts.len() > SMALL {
                units.extend(self.branches(&case));
            } else {
                small.push(case);
            }
        }
        units.extend(small);
        let tally = run.tally(label, units.len(), |unit| {
            let mut tally = Tally::default();
            let count = self.count_case(&units[unit], &mut Kernel::new(), run)?;
            tally.add("count", BigUint::from(count) * units[unit].images);
            Ok(tally)
        })?;
        Ok(tally.get("count"))
    }

    fn cases_up_to_symmetry(&self, permutations: &[Vec<u32>]) -> Vec<Case> {
        let parts = || (0..self.parts.len() as u32).collect();
        let Some(first) = self.parts.first() else {
            return vec![Case {
                free: Bits::full(self.conflicts.len()),
                parts: parts(),
                images: 1,
            }];
        };
        let case = |Opening { chosen, free, images }| {
            let start = Case { free, parts: parts(), images };
            chosen.iter().fold(start, |case, &item| self.choose(&case, item))
        };
        openings(first, &self.conflicts, permutations).into_iter().map(case).collect()
    }

    fn choose(&self, case: &Case, item: u32) -> Case {
        let mut next = case.clone();
        next.free.drop_all(&self.conflicts[item as usize]);
        next.parts.retain(|&part| !self.parts[part as usize].contains(item));
        next
    }

    fn options(&self, case: &Case, part: u32) -> Vec<u32> {
        self.parts[part as usize].iter().filter(|&item| case.free.contains(item)).collect()
    }

    fn branches(&self, case: &Case) -> impl Iterator<Item = Case> {
        self.options(case, case.parts[0]).into_iter().map(|item| self.choose(case, item))
    }

    fn count_case(&self, case: &Case, kernel: &mut Kernel, run: &Run) -> Result<u128> {
        run.check()?;
        let options: Vec<_> = case.parts.iter().map(|&part| self.options(case, part)).collect();
        match &options[..] {
            _ if options.iter().any(Vec::is_empty) => Ok(0),
            [] => Ok(1),
            [only] => Ok(only.len() as u128),
            _ if options.len() <= SIDE && options.iter().all(|part| part.len() <= SIDE) => {
                kernel.count(&options, &self.conflicts, run).map(u128::from)
            }
            _ => self.branches(case).map(|branch| self.count_case(&branch, kernel, run)).sum(),
        }
    }
}
