//! Exactly uniform draws from counted strata, by ranks.
//!
//! A rank is made of random bits, and made again while it is not below the total, so each has the
//! same chance. To turn ranks into solutions costs about as much for many as for one, so they are
//! handed over in sorted batches, and the solutions are put back in the order of their drawing.

use num_bigint::BigUint;
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::kernel::error::{Result, ensure};
use crate::run::Run;

/// The stream of random numbers that the ranks come from.
const STREAM: u64 = 0xD4A3;
/// A caller may discard draws, so even a small batch has this many.
const LEAST_BATCH: u64 = 16;
/// The cells of all the solutions in one batch.
const MAX_BATCH_CELLS: usize = 1 << 22;

/// A stream of uniform ranks.
pub struct Ranks {
    /// Where the ranks of each stratum start, and where the last one's end.
    starts: Vec<BigUint>,
    largest_batch: u64,
    random: Xoshiro256PlusPlus,
}

impl Ranks {
    /// From the number of solutions in each stratum, and the most cells that a solution holds.
    pub fn new(counts: Vec<BigUint>, cells: usize, run: &Run) -> Self {
        let mut starts = vec![BigUint::ZERO];
        counts.into_iter().for_each(|count| starts.push(&starts[starts.len() - 1] + count));
        let largest_batch = (MAX_BATCH_CELLS / cells.max(64)).max(1) as u64;
        Self { starts, largest_batch, random: run.random(STREAM) }
    }

    /// Some draws, about as many as are `wanted`. `unrank` gives the solutions of one stratum that
    /// have these ranks within it, which are in order and may repeat.
    pub fn batch<S>(
        &mut self,
        wanted: u64,
        mut unrank: impl FnMut(usize, Vec<BigUint>) -> Result<Vec<S>>,
    ) -> Result<Vec<S>> {
        let total = &self.starts[self.starts.len() - 1];
        ensure!(*total != BigUint::ZERO, Failed, "the count is 0, but a solution was found");
        let size = wanted.max(LEAST_BATCH).min(self.largest_batch);
        let mut ranks: Vec<_> =
            (0..size).map(|turn| (below(total, &mut self.random), turn)).collect();
        ranks.sort_unstable();

        let mut drawn = Vec::new();
        for (stratum, span) in self.starts.windows(2).enumerate() {
            let own = &ranks[drawn.len()..ranks.partition_point(|rank| rank.0 < span[1])];
            if !own.is_empty() {
                let found = unrank(stratum, own.iter().map(|rank| &rank.0 - &span[0]).collect())?;
                ensure!(
                    found.len() == own.len(),
                    Failed,
                    "fewer solutions exist than were counted"
                );
                drawn.extend(own.iter().map(|rank| rank.1).zip(found));
            }
        }
        drawn.sort_unstable_by_key(|draw| draw.0);
        Ok(drawn.into_iter().map(|draw| draw.1).collect())
    }
}

fn below(bound: &BigUint, random: &mut impl Rng) -> BigUint {
    let words = bound.bits().div_ceil(32);
    loop {
        let number = BigUint::new((0..words).map(|_| random.random()).collect());
        let number = number >> (32 * words - bound.bits());
        if number < *bound {
            return number;
        }
    }
}
