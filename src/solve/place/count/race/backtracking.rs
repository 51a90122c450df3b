//! Backtracking, cut into units. The race works through them in a scattered order, which gives an
//! estimate of the rest. If that goes to all threads, the units that the race counted are kept.

use std::collections::BinaryHeap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;
use rand::seq::SliceRandom;

use super::tuning::*;
use super::{Standing, Winner};
use crate::algo::bits::Bits;
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::error::Result;
use crate::run::{Run, Tally};
use crate::solve::place::backtrack::{Finding, Node, Pause, SLICE, Scratch, Tree, Walk};
use crate::solve::place::choices::Choices;
use crate::solve::place::count::openings::{Opening, openings};

/// Shards and checkpoints number the units, so theirs must stay as they are, with no symmetry.
const UNITS: usize = 1 << 9;

/// Each orbit of items gives an opening for each of its subsets, so there is a limit on both.
const MOST_SYMMETRIES: usize = 8;
const MOST_OPENED_ITEMS: usize = 1 << 10;

struct Unit {
    node: Node,
    /// How many nodes it stands for.
    images: u64,
    count: OnceLock<u64>,
}

pub struct Backtracking<'a> {
    tree: Tree<'a>,
    /// The problem's symmetries, on the items.
    permutations: Vec<Vec<u32>>,
    floor: Option<i64>,
    has_riders: bool,
    units: OnceLock<Vec<Unit>>,
}

impl<'a> Backtracking<'a> {
    pub const METHOD: &'static str = "backtracking";

    pub fn new(choices: &'a Choices, floor: Option<i64>, has_riders: bool) -> Option<Self> {
        let (tree, permutations) = (Tree::new(choices)?, choices.permutations());
        Some(Self { tree, permutations, floor, has_riders, units: OnceLock::new() })
    }

    /// Nodes whose solutions, each times its images, add up to all.
    fn first_nodes(&self, run: &Run) -> Vec<(Node, u64)> {
        let (tree, items) = (&self.tree, self.tree.conflicts().len());
        let suits = (2..=MOST_SYMMETRIES).contains(&self.permutations.len()) && self.has_riders;
        if !suits || items > MOST_OPENED_ITEMS || run.is_split() {
            return vec![(tree.root(), 1)];
        }
        let empty = Opening { chosen: Vec::new(), free: Bits::new(items, []), images: 1 };
        let all = openings(&Bits::full(items), tree.conflicts(), &self.permutations);
        let nodes = all.into_iter().chain([empty]);
        let mut nodes =
            Vec::from_iter(nodes.map(|x| (tree.node(&x.chosen, &x.free), x.images.into())));
        let mut scratch = Scratch::default();
        nodes.retain_mut(|x| {
            !matches!(tree.examine(&mut x.0, self.floor, &mut scratch), Finding::Dead)
        });
        nodes
    }

    /// Splits the node with the most freedom until there are enough.
    fn units(&self, run: &Run) -> Result<&[Unit]> {
        if let Some(units) = self.units.get() {
            return Ok(units);
        }
        let (mut nodes, mut images): (Vec<_>, Vec<_>) = self.first_nodes(run).into_iter().unzip();
        let mut open = BinaryHeap::from_iter(nodes.iter().map(Node::freedom).zip(0..));
        let (tree, wanted, mut scratch) = (&self.tree, nodes.len() + UNITS - 1, Scratch::default());
        while nodes.len() < wanted
            && let Some((_, place)) = open.pop()
        {
            run.check()?;
            if let Finding::Split(item) = tree.examine(&mut nodes[place], self.floor, &mut scratch)
            {
                let child = tree.split(&mut nodes[place], item);
                open.extend([(nodes[place].freedom(), place), (child.freedom(), nodes.len())]);
                nodes.push(child);
                images.push(images[place]);
            }
        }
        let units = nodes.into_iter().zip(images);
        let units = units.map(|(node, images)| Unit { node, images, count: OnceLock::new() });
        Ok(self.units.get_or_init(|| units.collect()))
    }

    /// The count, on all threads.
    pub fn finish(&self, label: &str, run: &Run) -> Result<BigUint> {
        let (units, found) = (self.units(run)?, AtomicU64::new(0));
        let tally = run.tally(label, units.len(), |unit| {
            let (Unit { node, images, count }, mut tally) = (&units[unit], Tally::default());
            let mut add = |count: u64| {
                tally.add("count", count);
                found.fetch_add(count, Ordering::Relaxed);
            };
            if let Some(&count) = count.get() {
                add(count);
                return Ok(tally);
            }
            let mut walk = Walk::new(node.clone(), Vec::new());
            while let Pause::Counted(count) = walk.advance(&self.tree, self.floor, SLICE, true) {
                add(count * images);
                run.check()?;
            }
            Ok(tally)
        });
        run.note_solutions(found.into_inner());
        Ok(tally?.get("count"))
    }

    /// It gives up after `patience`.
    pub(super) fn strategy(&self, patience: u64) -> impl Strategy<Standing> {
        Trial { of: self, patience, waiting: None, walk: None, granted: 0, work: 0, found: 0 }
    }
}

struct Trial<'a> {
    of: &'a Backtracking<'a>,
    patience: u64,
    /// The units that have not begun.
    waiting: Option<Vec<&'a Unit>>,
    /// The unit in hand, its walk, and the solutions that were found before it.
    walk: Option<(&'a Unit, Walk, u64)>,
    granted: u64,
    work: u64,
    found: u64,
}

impl Strategy<Standing> for Trial<'_> {
    fn advance(&mut self, standing: &mut Standing, work: u64, run: &Run) -> Result<Outlook> {
        let share = BACKTRACKING_SHARES[usize::from(self.of.has_riders)];
        self.granted += work;
        if self.granted < BACKTRACKING_DELAY {
            return Ok(Outlook::Share(share));
        }
        let units = self.of.units(run)?;
        let waiting = self.waiting.get_or_insert_with(|| {
            let mut waiting = Vec::from_iter(units);
            waiting.shuffle(&mut run.random(0));
            waiting
        });
        while self.work < self.granted {
            run.check()?;
            let begin = |unit: &'_ Unit| Walk::new(unit.node.clone(), Vec::new());
            let next = || waiting.pop().map(|unit| (unit, begin(unit), self.found));
            let Some((unit, mut walk, before)) = self.walk.take().or_else(next) else {
                standing.winner = Some(Winner::Backtracking);
                break;
            };
            let (start, slice) = (walk.work(), SLICE.min(self.granted - self.work));
            if let Pause::Counted(count) = walk.advance(&self.of.tree, self.of.floor, slice, true) {
                self.found += count * unit.images;
            }
            self.work += walk.work() - start;
            if walk.is_finished() {
                unit.count.get_or_init(|| self.found - before);
            } else {
                self.walk = Some((unit, walk, before));
            }
        }

        let left = waiting.len() + usize::from(self.walk.is_some());
        let done = units.len() - left;
        standing.note_found(self.found);
        standing.note_part_done(Backtracking::METHOD, done as f64 / units.len() as f64);
        let reach = match self.work {
            ..SHORTEST_TRIAL => 0.0,
            LONGEST_TRIAL.. if self.of.has_riders => FAR_END,
            _ => NEAR_END,
        };
        if done >= SAMPLE_UNITS && left as f64 <= reach * done as f64 {
            standing.winner = Some(Winner::Backtracking);
        }
        Ok(if self.work > self.patience {
            Outlook::Retired
        } else if standing.is_too_crowded(WORK_PER_LEAF, self.work) {
            Outlook::Share(HOPELESS)
        } else {
            Outlook::Share(share)
        })
    }
}
