//! The guided walk among candidates.
//!
//! A step changes one spot, and keeps as much of the rest as the rules allow. It is taken if the
//! logarithm of the ways comes nearer to that of the target, or by chance if it does not move far
//! away. Nothing here is trusted.

use std::hash::BuildHasher;

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Value;
use super::candidates::{Candidates, Reached, Search};
use crate::kernel::constraint::{Assignment, Lit};
use crate::kernel::error::Result;
use crate::run::Run;

/// The rise in distance that is taken about one time in three, for one spell after another. A hot
/// spell suits a rare count, such as a prime, which near misses do not lead to.
const TEMPERATURES: [f64; 4] = [0.5, 0.5, 1.0, 2.0];
/// The steps of one spell.
const SPELL: usize = 1500;
/// The dead ends that the search for a neighbour may meet.
const DEAD_ENDS: usize = 24;
/// The distance of a candidate that has no completion.
const FAR: f64 = 1e6;
/// The counts that are remembered.
const MAX_KNOWN: usize = 1 << 20;

pub struct Walk<'a> {
    candidates: &'a Candidates<'a>,
    search: Search<'a>,
    target: f64,
    random: Xoshiro256PlusPlus,
    /// The value of each spot, or nothing before the first candidate.
    current: Vec<Lit>,
    distance: f64,
    steps: usize,
    /// The ways of the values so far, by their hashes.
    known: FxHashMap<u64, f64>,
}

impl<'a> Walk<'a> {
    pub fn new(candidates: &'a Candidates, ways: u64, run: &Run) -> Self {
        Self {
            candidates,
            search: Search::new(candidates),
            target: (ways as f64).ln(),
            random: run.random(0),
            current: Vec::new(),
            distance: FAR,
            steps: 0,
            known: FxHashMap::default(),
        }
    }

    pub fn has_met_a_solution(&self) -> bool {
        self.distance < FAR
    }

    pub fn start_from(&mut self, solution: &Assignment) {
        self.current =
            self.candidates.spots.iter().map(|&spot| spot.lit(solution.holds(spot))).collect();
        self.distance = FAR / 2.0;
    }

    /// The literals to try for a neighbour, or for any candidate if there is none yet.
    fn order(&mut self) -> Vec<Lit> {
        let random = &mut self.random;
        let Some(&changed) = self.current.choose(random) else {
            let mut order: Vec<_> =
                self.candidates.spots.iter().map(|spot| spot.lit(random.random())).collect();
            order.shuffle(random);
            return order;
        };
        let (mut filled, mut empty): (Vec<Lit>, Vec<_>) =
            self.current.iter().partition(|spot| spot.is_positive());
        filled.shuffle(random);
        empty.shuffle(random);
        // Half of the steps lift a piece too, which frees a place where the rules leave none.
        let lifted = filled.last().filter(|_| random.random()).map(|&spot| !spot);
        [!changed].into_iter().chain(lifted).chain(filled).chain(empty).collect()
    }

    /// Tries one neighbour, and returns its value and ways unless they were known before.
    pub fn step(
        &mut self,
        count: &mut dyn FnMut(&Value) -> Result<f64>,
    ) -> Result<Option<(Value, f64)>> {
        let order = self.order();
        let dead_ends =
            if self.current.is_empty() { DEAD_ENDS.max(order.len()) } else { DEAD_ENDS };
        self.steps += 1;
        self.search.restart();
        if self.search.advance(&order, true, dead_ends) != Reached::Candidate {
            return Ok(None);
        }
        let value = self.search.value();
        let hash = FxBuildHasher.hash_one(&value);
        let before = self.known.get(&hash).copied();
        let ways = before.map_or_else(|| count(&value), Ok)?;
        if self.known.len() == MAX_KNOWN {
            self.known.clear();
        }
        self.known.insert(hash, ways);

        let distance =
            if ways == 0.0 { FAR } else { (ways.ln() - self.target).abs().min(FAR / 2.0) };
        let temperature = TEMPERATURES[self.steps / SPELL % TEMPERATURES.len()];
        if distance <= self.distance - temperature * self.random.random::<f64>().ln() {
            self.current = self
                .candidates
                .spots
                .iter()
                .map(|&spot| spot.lit(self.search.holds(spot)))
                .collect();
            self.distance = distance;
        }
        Ok(before.is_none().then_some((value, ways)))
    }
}
