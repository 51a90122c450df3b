//! Annealing by exchange, for choices that only exclude each other.
//!
//! A move puts an item on the board and takes off all that it excludes, so every state is free of
//! conflicts. What each move would cost is kept up to date, and a refused one takes no more than a
//! look. That makes it far quicker than annealing on the rows.

use rand::Rng;

use super::anneal::chance;
use crate::error::Result;
use crate::model::place::Spot;
use crate::question::place::Puzzle;
use crate::run::Run;
use crate::search::place::bits::Bits;
use crate::search::place::choices::Choices;

/// The temperatures at the start and at the end, in weights of a middling item.
const HOT: f64 = 0.30;
const COLD: f64 = 0.10;
/// Moves between two changes of temperature.
const MOVES: u32 = 4096;
/// The longest cooling, in work for each item. Many short ones do better than one long one.
const MAX_WORK_PER_ITEM: u64 = 100_000;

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
        let is_free = |army: &crate::question::place::Army| {
            army.count == Default::default() && army.as_many_as.is_none()
        };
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
        let items: Vec<u32> =
            (0..).zip(&self.weights).filter(|item| *item.1 > 0).map(|item| item.0).collect();
        let middling = items.iter().map(|&item| self.weights[item as usize] as f64).sum::<f64>()
            / items.len() as f64;
        let cooling = work.min(MAX_WORK_PER_ITEM * items.len() as u64);
        let mut record = i64::MIN;
        self.work = 0;
        while self.work < work {
            run.check()?;
            let temperature =
                middling * (HOT + (COLD - HOT) * (self.work % cooling) as f64 / cooling as f64);
            self.work += 6 * u64::from(MOVES);
            for _ in 0..MOVES {
                let item = items[random.random_range(0..items.len() as u32) as usize];
                let is_chosen = self.chosen.contains(item);
                let loss = if is_chosen {
                    self.weights[item as usize]
                } else {
                    -self.gains[item as usize]
                } as f64;
                if loss > 12.0 * temperature || random.random::<f64>() >= chance(loss / temperature)
                {
                    continue;
                }
                let mut evicted = self.chosen.clone();
                evicted.keep(&self.conflicts[item as usize]);
                evicted.iter().chain([item]).for_each(|item| self.toggle(item));
                if self.total > record {
                    record = self.total;
                    let score = |placement: &Vec<Spot>| self.choices.model.score(placement);
                    *found = self.placement().into_iter().chain(found.take()).max_by_key(score);
                    if found.as_ref().map(score) >= Some(enough) {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }
}
