//! Tabu search, for choices that only exclude each other.
//!
//! A move puts an item on the board and takes off all that it excludes, so every state is free of
//! conflicts. What each move would gain is kept up to date, and the best is made, even at a loss.
//! An item that was just taken off must rest, which keeps the search from turning back. Good
//! placements of mixed armies are far apart, so it starts afresh often.

use rand::Rng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::tuning::TABU_SHARE;
use super::{Given, Knowledge};
use crate::algo::bits::Bits;
use crate::algo::portfolio::{Outlook, Record, Strategy};
use crate::kernel::error::Result;
use crate::kernel::lower::place::Spot;
use crate::kernel::question::place::Limits;
use crate::run::Run;
use crate::solve::place::choices::Choices;
use crate::solve::place::problem::Army;

/// The least number of moves for which an item rests once it is taken off.
const REST: u64 = 10;
/// Most starts end after so many moves for each item on the board without a gain.
const PATIENCE: u64 = 3;

pub struct Tabu<'a> {
    choices: &'a Choices<'a>,
    conflicts: Vec<Bits>,
    weights: Vec<i64>,
    chosen: Bits,
    total: i64,
    /// For each item: its weight, less that of the chosen items that it excludes.
    gains: Vec<i64>,
    /// The items that are worth choosing, and the move before which each must rest.
    items: Vec<u32>,
    rests: Vec<u64>,
    /// The moves made, and the one at which this start ends unless it gains.
    now: u64,
    end: u64,
    starts: u64,
    /// The best totals of this start and of all.
    peak: i64,
    record: i64,
    random: Xoshiro256PlusPlus,
    work: u64,
}

/// Without a goal, more pieces bring a required number nearer.
fn weight(choices: &Choices, item: u32) -> i64 {
    if choices.problem.goal.is_some() { choices.weight(item) } else { choices.size(item).into() }
}

/// Whether more pieces are always better, and conflicts are all that holds them back.
pub fn suits(choices: &Choices) -> bool {
    let armies = &choices.problem.armies;
    let is_free = |army: &Army| army.limits == Limits::default() && army.as_many_as.is_none();
    choices.covers.is_empty()
        && choices.has_few_items()
        && (armies.len() == 1 || armies.iter().all(is_free))
        && (0..choices.items.len() as u32).any(|item| weight(choices, item) > 0)
}

pub fn build(Given { choices, run, .. }: Given<'_>) -> Option<Tabu<'_>> {
    let choices = choices.filter(|choices| suits(choices))?;
    let conflicts = choices.conflicts()?;
    let all = 0..choices.items.len() as u32;
    let weights: Vec<_> = all.clone().map(|item| weight(choices, item)).collect();
    Some(Tabu {
        choices,
        conflicts,
        chosen: Bits::new(weights.len(), []),
        total: 0,
        gains: weights.clone(),
        items: all.filter(|&item| weights[item as usize] > 0).collect(),
        rests: vec![0; weights.len()],
        weights,
        now: 0,
        end: 0,
        starts: 0,
        peak: i64::MIN,
        record: i64::MIN,
        random: run.random(1),
        work: 0,
    })
}

impl Tabu<'_> {
    fn toggle(&mut self, item: u32) {
        let mut weight = self.weights[item as usize];
        if self.chosen.contains(item) {
            self.chosen.remove(item);
            weight = -weight;
        } else {
            self.chosen.insert(item);
        }
        self.total += weight;
        for other in self.conflicts[item as usize].iter() {
            self.gains[other as usize] -= weight;
            self.work += 2;
        }
    }

    /// The chosen items as a placement, less any that a lone army has no room for.
    fn placement(&self) -> Option<Vec<Spot>> {
        let count = self.choices.problem.armies[0].limits;
        let chosen =
            self.choices.trimmed(self.chosen.iter().collect(), count.at_most.unwrap_or(u64::MAX));
        count.admit(self.choices.pieces(&chosen)).then(|| self.choices.placement(&chosen))
    }

    /// Clears the board, and fills it in a random order.
    fn start_afresh(&mut self) {
        self.chosen.clone().iter().for_each(|item| self.toggle(item));
        self.items.shuffle(&mut self.random);
        for item in self.items.clone() {
            if self.gains[item as usize] == self.weights[item as usize] {
                self.toggle(item);
            }
        }
        self.work += 10 * self.items.len() as u64;
        (self.starts, self.peak) = (self.starts + 1, i64::MIN);
    }

    /// Makes the best move of an item that is not resting. Ties go by a random place in `items`.
    fn step(&mut self) {
        let (before, after) = self.items.split_at(self.random.random_range(0..self.items.len()));
        let mut best = (i64::MIN, after[0]);
        for &item in after.iter().chain(before) {
            let at = item as usize;
            if self.gains[at] > best.0 && self.rests[at] <= self.now && !self.chosen.contains(item)
            {
                best = (self.gains[at], item);
            }
        }
        let mut evicted = self.chosen.clone();
        evicted.keep(&self.conflicts[best.1 as usize]);
        for item in evicted.iter() {
            self.toggle(item);
            self.rests[item as usize] = self.now + self.random.random_range(REST..2 * REST);
        }
        self.toggle(best.1);
        self.work += 100 + 2 * self.items.len() as u64;
        self.now += 1;
    }
}

impl Strategy<Knowledge> for Tabu<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        self.work = 0;
        while self.work < work && !known.is_settled() {
            if self.now.is_multiple_of(64) {
                run.check()?;
            }
            if self.now >= self.end {
                self.start_afresh()
            } else {
                self.step()
            }
            if self.total > self.peak {
                // Every fourth start is three times as patient, every sixteenth nine times, and so
                // on.
                let patience = PATIENCE * 3u64.pow(self.starts.trailing_zeros() / 2);
                (self.peak, self.end) =
                    (self.total, self.now + patience * u64::from(self.chosen.len()));
            }
            if self.total > self.record {
                self.record = self.total;
                if let Some(placement) = self.placement() {
                    known.offer(self.choices.problem, placement, "tabu search");
                }
            }
        }
        Ok(Outlook::Share(TABU_SHARE))
    }
}
