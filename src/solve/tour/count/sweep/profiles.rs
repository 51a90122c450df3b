//! The first pass of a sweep: which profiles can occur between each two steps.
//!
//! This ignores which ends belong together, so it is far smaller than the second pass. The lists
//! grow from both ends of the order, the shorter first, until they meet. Then each profile that
//! leads nowhere is struck out. What is left lies on some cover by circuits, and every wanted
//! circuit runs through what is left.

use std::sync::atomic::{AtomicU64, Ordering};

use super::steps::{Choice, Step, Steps};
use super::threads::map_tasks;
use super::word::Word;
use crate::kernel::error::Result;
use crate::run::{Progress, Run};

/// The profiles in one task.
const TASK: usize = 1 << 13;

#[derive(Clone, Copy)]
enum Direction {
    Forward,
    Backward,
}

impl Direction {
    fn apply<K: Word>(self, step: &Step<K>, choice: &Choice<K>, profile: K) -> (K, bool) {
        match self {
            Self::Forward => step.forward(choice, profile),
            Self::Backward => step.backward(choice, profile),
        }
    }

    /// The index of the first profile that the choice would take to `bound` or past it.
    fn first_reaching<K: Word>(self, choice: &Choice<K>, profiles: &[K], bound: K) -> usize {
        let (plus, minus) = match self {
            Self::Forward => (choice.plus, choice.minus),
            Self::Backward => (choice.minus, choice.plus),
        };
        let least = bound.saturating_add(minus);
        profiles.partition_point(|&profile| profile.saturating_add(plus) < least)
    }
}

/// Looks up rising profiles in a sorted list.
pub struct Cursor<'a, K> {
    profiles: &'a [K],
    index: Option<usize>,
}

impl<'a, K: Word> Cursor<'a, K> {
    pub fn new(profiles: &'a [K]) -> Self {
        Self { profiles, index: None }
    }

    /// The index of a profile, which must be no less than the last one asked for.
    pub fn find(&mut self, profile: K) -> Option<usize> {
        let search = |profiles: &[K]| profiles.partition_point(|&other| other < profile);
        let mut index = self.index.unwrap_or_else(|| search(self.profiles));
        // Most lookups land within a few places, which are compared with no branch.
        let near = &self.profiles[index..self.profiles.len().min(index + 4)];
        let passed = near.iter().filter(|&&other| other < profile).count();
        index += passed;
        if passed == 4 {
            let rest = &self.profiles[index..];
            let mut reach = 8;
            while rest.get(reach).is_some_and(|&other| other < profile) {
                reach *= 4;
            }
            index += search(&rest[..reach.min(rest.len())]);
        }
        self.index = Some(index);
        (self.profiles.get(index) == Some(&profile)).then_some(index)
    }
}

/// The sorted profiles before each step, and after the last.
#[derive(Clone)]
pub struct Profiles<K> {
    pub layers: Vec<Vec<K>>,
}

impl<K: Word> Profiles<K> {
    /// The profiles of a sweep, unless more than `budget` have to be listed to find them.
    pub fn list(steps: &Steps<K>, budget: u64, run: &Run) -> Result<Option<Self>> {
        let (mut start, mut end) = (0, steps.steps.len());
        let mut layers = vec![Vec::new(); end + 1];
        layers[start].push(K::zero());
        layers[end].push(steps.last);
        let mut listed = 0;
        while start + 1 < end {
            let (from, to, direction) = if layers[start].len() <= layers[end].len() {
                start += 1;
                (start - 1, start, Direction::Forward)
            } else {
                end -= 1;
                (end + 1, end, Direction::Backward)
            };
            let held = listed * size_of::<K>() as u64;
            layers[to] =
                neighbours(&steps.steps[from.min(to)], direction, &layers[from], held, run)?;
            listed += layers[to].len() as u64;
            if listed > budget {
                return Ok(None);
            }
            if layers[to].len() > TASK * 64 {
                let label = "listing the profiles of a sweep".to_string();
                run.report(Progress::Work { label, done: listed, total: None });
            }
        }
        log::debug!("listed {listed} profiles");
        let mut profiles = Self { layers };
        profiles.strike(steps, start, end, run)?;
        profiles.strike_outwards(steps, start, run)?;
        Ok(Some(profiles))
    }

    pub fn bytes(&self) -> u64 {
        self.layers.iter().map(|layer| size_of_val(layer.as_slice()) as u64).sum()
    }

    /// Strikes out the profiles that have no way to layer `centre`.
    pub fn strike_outwards(&mut self, steps: &Steps<K>, centre: usize, run: &Run) -> Result<()> {
        (0..centre).rev().try_for_each(|layer| self.strike(steps, layer, layer + 1, run))?;
        (centre + 1..self.layers.len())
            .try_for_each(|layer| self.strike(steps, layer, layer - 1, run))
    }

    /// Strikes from one layer the profiles with no way to the layer `beside` it.
    fn strike(&mut self, steps: &Steps<K>, layer: usize, beside: usize, run: &Run) -> Result<()> {
        let step = &steps.steps[layer.min(beside)];
        let direction = if layer < beside { Direction::Forward } else { Direction::Backward };
        let (profiles, beside) = (&self.layers[layer], &self.layers[beside]);
        let tasks = profiles.len().div_ceil(TASK);
        let kept = map_tasks(run, tasks, tasks > 2, |found: &mut Vec<(u32, K)>, task| {
            let part = &profiles[task * TASK..profiles.len().min((task + 1) * TASK)];
            let mut leads_on = vec![false; part.len()];
            for choice in &step.choices {
                let mut cursor = Cursor::new(beside);
                let allowed = keep_allowed(found, part.len(), |index| {
                    let (next, allowed) = direction.apply(step, choice, part[index]);
                    (next, allowed & !leads_on[index])
                });
                for &(index, next) in allowed {
                    leads_on[index as usize] = cursor.find(next).is_some();
                }
            }
            Ok(part.iter().zip(leads_on).filter(|pair| pair.1).map(|pair| *pair.0).collect())
        })?;
        self.layers[layer] = <[Vec<K>]>::concat(&kept);
        Ok(())
    }
}

/// Each index below `count` that `test` allows, with the profile it gives. The tests are hard to
/// predict, so this does not branch on them.
pub fn keep_allowed<K: Word>(
    found: &mut Vec<(u32, K)>,
    count: usize,
    test: impl Fn(usize) -> (K, bool),
) -> &[(u32, K)] {
    if found.len() < count {
        found.resize(count, (0, K::zero()));
    }
    let mut kept = 0;
    for index in 0..count {
        let (profile, allowed) = test(index);
        found[kept] = (index as u32, profile);
        kept += usize::from(allowed);
    }
    &found[..kept]
}

/// The sorted profiles one step from these. Each task makes those in one range of values.
fn neighbours<K: Word>(
    step: &Step<K>,
    direction: Direction,
    profiles: &[K],
    held: u64,
    run: &Run,
) -> Result<Vec<K>> {
    const SAMPLES_PER_TASK: usize = 16;
    let mut sample = Vec::new();
    for &profile in profiles.iter().step_by(TASK / SAMPLES_PER_TASK) {
        let next = step.choices.iter().map(|choice| direction.apply(step, choice, profile));
        sample.extend(next.filter(|next| next.1).map(|next| next.0));
    }
    sample.sort_unstable();
    let mut cuts = vec![K::zero()];
    cuts.extend(sample.iter().step_by(2 * SAMPLES_PER_TASK).skip(1));
    cuts.push(K::max_value());
    let tasks = cuts.len() - 1;
    let made = AtomicU64::new(0);
    let parts = map_tasks(run, tasks, tasks > 2, |found: &mut Vec<(u32, K)>, task| {
        let mut part = Vec::new();
        for choice in &step.choices {
            let [low, high] =
                [task, task + 1].map(|cut| direction.first_reaching(choice, profiles, cuts[cut]));
            let sources = &profiles[low..high];
            let allowed =
                keep_allowed(found, sources.len(), |i| direction.apply(step, choice, sources[i]));
            part.extend(allowed.iter().map(|pair| pair.1));
        }
        // The stable sort merges the sorted runs, one for each choice.
        part.sort();
        part.dedup();
        part.shrink_to_fit();
        // The parts are held twice while they are joined.
        let bytes = 2 * size_of_val(part.as_slice()) as u64;
        let before = made.fetch_add(bytes, Ordering::Relaxed);
        run.require_memory(held + before + bytes)?;
        Ok(part)
    })?;
    Ok(parts.concat())
}
