//! Tabu search, for choices that only exclude each other.
//!
//! A move puts an item on the board and takes off all that it excludes, so every state is free of
//! conflicts. What each move would gain is kept up to date, and the best is made, even at a loss.
//! An item that was just taken off must rest, which keeps the search from turning back. Good
//! placements of mixed armies are far apart, so it starts afresh often.

use rand::Rng;
use rand::seq::SliceRandom;

use crate::algo::bits::Bits;
use crate::kernel::error::Result;
use crate::kernel::model::place::Spot;
use crate::kernel::question::place::{Army, Limits, Puzzle};
use crate::run::Run;
use crate::solve::place::choices::Choices;

/// The least number of moves for which an item rests once it is taken off.
const REST: u64 = 10;
/// Most starts end after so many moves for each item on the board without a gain.
const PATIENCE: u64 = 3;

pub struct Exchanger<'a> {
    puzzle: &'a Puzzle,
    choices: &'a Choices<'a>,
    conflicts: Vec<Bits>,
    weights: Vec<i64>,
    chosen: Bits,
    total: i64,
    /// For each item: its weight, less that of the chosen items that it excludes.
    gains: Vec<i64>,
    work: u64,
}

impl<'a> Exchanger<'a> {
    /// `None` unless more pieces are always better, and conflicts are all that holds them back.
    pub fn new(puzzle: &'a Puzzle, choices: &'a Choices) -> Option<Self> {
        let model = choices.model;
        let is_free = |army: &Army| army.count == Limits::default() && army.as_many_as.is_none();
        let weight =
            |army: usize| if puzzle.goal.is_some() { model.scoring.weights[army] } else { 1 };
        let weights = choices
            .items
            .iter()
            .map(|item| weight(model.layout.army(item.spot)) * i64::from(item.size));
        let weights: Vec<_> = weights.collect();
        let suits = choices.covers.is_empty()
            && (puzzle.armies.len() == 1 || puzzle.armies.iter().all(is_free))
            && weights.iter().any(|&weight| weight > 0);
        let conflicts = suits.then(|| choices.conflicts())??;
        let (chosen, gains) = (Bits::new(weights.len(), []), weights.clone());
        Some(Self { puzzle, choices, conflicts, weights, chosen, total: 0, gains, work: 0 })
    }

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
        let count = self.puzzle.armies[0].count;
        let chosen =
            self.choices.trimmed(self.chosen.iter().collect(), count.at_most.unwrap_or(u64::MAX));
        count.admit(self.choices.pieces(&chosen)).then(|| self.choices.placement(&chosen))
    }

    /// Clears the board, and fills it in a random order.
    fn start_afresh(&mut self, items: &mut [u32], random: &mut impl Rng) {
        self.chosen.clone().iter().for_each(|item| self.toggle(item));
        items.shuffle(random);
        for &item in items.iter() {
            if self.gains[item as usize] == self.weights[item as usize] {
                self.toggle(item);
            }
        }
        self.work += 10 * items.len() as u64;
    }

    /// Makes the best move of an item that is not resting. Ties go by a random place in `items`.
    fn step(&mut self, items: &[u32], rests: &mut [u64], now: u64, random: &mut impl Rng) {
        let (before, after) = items.split_at(random.random_range(0..items.len()));
        let mut best = (i64::MIN, after[0]);
        for &item in after.iter().chain(before) {
            let at = item as usize;
            if self.gains[at] > best.0 && rests[at] <= now && !self.chosen.contains(item) {
                best = (self.gains[at], item);
            }
        }
        let mut evicted = self.chosen.clone();
        evicted.keep(&self.conflicts[best.1 as usize]);
        for item in evicted.iter() {
            self.toggle(item);
            rests[item as usize] = now + random.random_range(REST..2 * REST);
        }
        self.toggle(best.1);
        self.work += 100 + 2 * items.len() as u64;
    }

    /// Searches for about so much work, or until a score of `enough`, and leaves the best solution
    /// that it met in `found`.
    pub fn search(
        &mut self,
        enough: i64,
        work: u64,
        stream: u64,
        run: &Run,
        found: &mut Option<Vec<Spot>>,
    ) -> Result<()> {
        let mut random = run.random(stream);
        let mut items: Vec<u32> =
            (0..).zip(&self.weights).filter(|item| *item.1 > 0).map(|item| item.0).collect();
        let (mut rests, mut now, mut record) = (vec![0; self.weights.len()], 0, i64::MIN);
        self.work = 0;
        for start in 1u64.. {
            self.start_afresh(&mut items, &mut random);
            // Every fourth start is three times as patient, every sixteenth nine times, and so on.
            let patience =
                PATIENCE * u64::from(self.chosen.len()) * 3u64.pow(start.trailing_zeros() / 2);
            let (mut peak, mut end) = (i64::MIN, now + 1);
            while now < end {
                if self.total > peak {
                    (peak, end) = (self.total, now + patience);
                }
                if self.total > record {
                    record = self.total;
                    let score = |placement: &Vec<Spot>| self.choices.model.score(placement);
                    *found = self.placement().into_iter().chain(found.take()).max_by_key(score);
                    if found.as_ref().map(score) >= Some(enough) {
                        return Ok(());
                    }
                }
                if self.work >= work {
                    return Ok(());
                }
                if now % 64 == 0 {
                    run.check()?;
                }
                self.step(&items, &mut rests, now, &mut random);
                now += 1;
            }
        }
        Ok(())
    }
}
