//! Many pieces that exclude none of each other, on boards of any size: one in each part, if it can.
//!
//! Regular patterns come first: the same place in each part suits kings, and a steady stride suits
//! a torus. Then conflicts are repaired, by moving a piece that has one to the quietest place in
//! its part. Whatever still conflicts is taken off, so the result is always a solution.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::place::choices::Choices;
use crate::solve::place::partition::Partition;

/// The strides tried, from one part to the next.
const STRIDES: usize = 8;
/// Repairs without a new least number of conflicts, after which the search gives up.
const PATIENCE: usize = 1500;
/// The share of repairs that move at random, to leave a dead end.
const NOISE: f64 = 0.02;

/// The chosen items in each clique.
struct Loads<'a> {
    partition: &'a Partition,
    loads: Vec<u32>,
}

impl Loads<'_> {
    fn change(&mut self, item: u32, by: i32) {
        for &clique in self.partition.cliques_of.of(item) {
            self.loads[clique as usize] = self.loads[clique as usize].wrapping_add_signed(by);
        }
    }

    /// How many chosen items an item would meet, counted by clique.
    fn crowd(&self, item: u32) -> u32 {
        self.partition.cliques_of.of(item).iter().map(|&clique| self.loads[clique as usize]).sum()
    }

    fn is_in_conflict(&self, chosen: u32) -> bool {
        self.partition.cliques_of.of(chosen).iter().any(|&clique| self.loads[clique as usize] > 1)
    }

    /// Starts afresh, and takes each item that excludes none taken before it.
    fn fill(&mut self, items: impl IntoIterator<Item = u32>) -> Vec<u32> {
        self.loads.fill(0);
        let mut chosen = Vec::new();
        for item in items {
            if self.crowd(item) == 0 {
                self.change(item, 1);
                chosen.push(item);
            }
        }
        // An item in no clique does not even exclude itself.
        chosen.sort_unstable();
        chosen.dedup();
        chosen
    }

    /// The first of the least crowded items, from a random place on.
    fn quietest(&self, part: &[u32], random: &mut impl Rng) -> u32 {
        let (before, after) = part.split_at(random.random_range(0..part.len()));
        let mut best = (u32::MAX, part[0]);
        for &item in after.iter().chain(before) {
            let crowd = self.crowd(item);
            if crowd < best.0 {
                best = (crowd, item);
            }
            if crowd == 0 {
                break;
            }
        }
        best.1
    }

    fn repair(&mut self, run: &Run) -> Result<Vec<u32>> {
        let (parts, mut random) = (&self.partition.parts, run.random(0));
        self.loads.fill(0);
        let mut chosen = Vec::new();
        for part in parts {
            chosen.push(self.quietest(part, &mut random));
            self.change(chosen[chosen.len() - 1], 1);
        }
        let (mut best, mut least, mut idle) = (chosen.clone(), usize::MAX, 0);
        while idle < PATIENCE {
            run.check()?;
            let troubled: Vec<_> =
                (0..parts.len()).filter(|&part| self.is_in_conflict(chosen[part])).collect();
            if troubled.len() < least {
                (best, least, idle) = (chosen.clone(), troubled.len(), 0);
            }
            if troubled.is_empty() {
                break;
            }
            // A pass over the parts pays for a repair of each troubled one.
            for &part in troubled.choose_multiple(&mut random, troubled.len()) {
                idle += 1;
                if self.is_in_conflict(chosen[part]) {
                    self.change(chosen[part], -1);
                    chosen[part] = match parts[part].choose(&mut random) {
                        Some(&item) if random.random_bool(NOISE / least as f64) => item,
                        _ => self.quietest(&parts[part], &mut random),
                    };
                    self.change(chosen[part], 1);
                }
            }
        }
        Ok(best)
    }
}

/// Items that exclude none of each other: at least `wanted` pieces if that is easy, or else many.
pub fn pack(choices: &Choices, partition: &Partition, wanted: u64, run: &Run) -> Result<Vec<u32>> {
    let mut loads = Loads { partition, loads: vec![0; choices.cliques.len()] };
    let everything = || 0..choices.items.len() as u32;
    let mut best = partition.solution.clone().unwrap_or_default();
    for attempt in 0..STRIDES + 2 {
        if choices.pieces(&best) >= wanted {
            break;
        }
        let chosen = match attempt {
            0 => loads.fill(everything()),
            stride @ 1..=STRIDES => {
                let parts = partition.parts.iter().enumerate();
                loads.fill(parts.map(|(place, part)| part[place * stride % part.len()]))
            }
            _ => {
                let repaired = loads.repair(run)?;
                loads.fill(repaired.into_iter().chain(everything()))
            }
        };
        if choices.pieces(&chosen) > choices.pieces(&best) {
            best = chosen;
        }
    }
    Ok(best)
}
