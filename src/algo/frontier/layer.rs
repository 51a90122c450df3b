//! One layer of a dynamic programme: for each state, the best score and the ways to reach it.
//!
//! What can follow a state does not depend on how it was reached, so a worse score there is never
//! part of a best solution. Without an objective all scores are equal, and every way is counted.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

/// A count that needs no allocation until it is large.
#[derive(Clone, Debug)]
pub enum Ways {
    Small(u128),
    Large(BigUint),
}

impl Ways {
    pub fn times(&self, factor: u64) -> Self {
        match self {
            Self::Small(ways) => ways
                .checked_mul(factor.into())
                .map_or_else(|| Self::Large(BigUint::from(*ways) * factor), Self::Small),
            Self::Large(ways) => Self::Large(ways * factor),
        }
    }

    fn add(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Large(sum), Self::Large(more)) => *sum += more,
            (Self::Large(sum), Self::Small(more)) => *sum += *more,
            (Self::Small(sum), Self::Small(more)) if *more <= u128::MAX - *sum => *sum += more,
            (Self::Small(sum), _) => *self = Self::Large(other.to_big() + *sum),
        }
    }

    fn to_big(&self) -> BigUint {
        match self {
            Self::Small(ways) => BigUint::from(*ways),
            Self::Large(ways) => ways.clone(),
        }
    }

    fn heap_bytes(&self) -> u64 {
        if let Self::Large(ways) = self { ways.bits() / 8 + 16 } else { 0 }
    }
}

/// The best score among some solutions, and how many have it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Best {
    pub score: i64,
    pub count: BigUint,
}

pub struct Layer<S> {
    /// In the order in which the states were first reached.
    pub entries: Vec<(S, i64, Ways)>,
    places: FxHashMap<S, u32>,
}

impl<S: Clone + Eq + Hash> Layer<S> {
    pub fn empty() -> Self {
        Self { entries: Vec::new(), places: FxHashMap::default() }
    }

    /// One way to be in the state.
    pub fn start(state: S, score: i64) -> Self {
        let mut layer = Self::empty();
        layer.add(state, score, &Ways::Small(1));
        layer
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.places.clear();
    }

    /// Returns the state's place if no earlier score there was as good.
    pub fn add(&mut self, state: S, score: i64, ways: &Ways) -> Option<usize> {
        match self.places.entry(state) {
            Entry::Vacant(slot) => {
                self.entries.push((slot.key().clone(), score, ways.clone()));
                Some(*slot.insert(self.entries.len() as u32 - 1) as usize)
            }
            Entry::Occupied(slot) => {
                let entry = &mut self.entries[*slot.get() as usize];
                if score == entry.1 {
                    entry.2.add(ways);
                }
                (score > entry.1).then(|| {
                    (entry.1, entry.2) = (score, ways.clone());
                    *slot.get() as usize
                })
            }
        }
    }

    /// Roughly the bytes that this layer and a next one of twice its size hold.
    pub fn bytes(&self) -> u64 {
        let number =
            self.entries.get(self.entries.len() / 2).map_or(0, |entry| entry.2.heap_bytes());
        3 * self.entries.len() as u64 * (3 * size_of::<S>() as u64 + 56 + number)
    }

    /// Over the states that are accepted; `None` if there is none.
    pub fn best(&self, accept: impl Fn(&S) -> bool) -> Option<Best> {
        let accepted = || self.entries.iter().filter(|entry| accept(&entry.0));
        let score = accepted().map(|entry| entry.1).max()?;
        let count = accepted().filter(|entry| entry.1 == score).map(|entry| entry.2.to_big()).sum();
        Some(Best { score, count })
    }
}
