//! Counting a few pieces that only exclude each other, by adding one at a time.
//!
//! Items are added in a fixed order, so each set is met once. The order goes clique by clique, and
//! a branch ends when too few cliques are left for the pieces that it needs. The last piece is not
//! placed: its free items are counted.

use num_bigint::BigUint;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::openings::{Opening, openings};
use crate::algo::bits::Bits;
use crate::kernel::error::Result;
use crate::kernel::question::place::Limits;
use crate::run::{Run, Tally};
use crate::solve::place::choices::Choices;

/// The openings take memory in proportion to the square of the items.
const MAX_ITEMS: usize = 4096;
/// The sets visited between two looks at the clock.
const SETS_PER_CHECK: u32 = 1 << 16;
const DESCENTS: u32 = 64;

/// Items are numbered by their places in the order.
pub struct Subsets {
    conflicts: Vec<Bits>,
    permutations: Vec<Vec<u32>>,
    /// For each item, the later ones that it leaves free.
    leaves: Vec<Bits>,
    sizes: Vec<u64>,
    /// For each item, the most pieces that it and the later ones can give.
    room: Vec<u64>,
    smallest: u64,
    is_even: bool,
    forced: u64,
    least: u64,
    most: u64,
}

impl Subsets {
    /// `parts` are cliques that hold each item once. `None` if the items are too many, or none.
    pub fn new(
        choices: &Choices,
        parts: &[Vec<u32>],
        permutations: &[Vec<u32>],
        limits: Limits,
    ) -> Option<Self> {
        let order = Some(parts.concat()).filter(|order| order.len() <= MAX_ITEMS)?;
        let mut place = vec![0; order.len()];
        (0..).zip(&order).for_each(|(at, &item)| place[item as usize] = at);
        let given = choices.conflicts()?;
        let renamed = |&item: &u32| {
            Bits::new(order.len(), given[item as usize].iter().map(|other| place[other as usize]))
        };
        let conflicts: Vec<_> = order.iter().map(renamed).collect();
        let leaves = (1..).zip(&conflicts).map(|(next, conflicts)| {
            let mut later = Bits::new(order.len(), next..order.len() as u32);
            later.drop_all(conflicts);
            later
        });
        let (mut room, mut total) = (Vec::new(), 0);
        for part in parts.iter().rev() {
            total += part.iter().map(|&item| u64::from(choices.size(item))).max().unwrap_or(0);
            room.resize(room.len() + part.len(), total);
        }
        room.reverse();
        let sizes: Vec<u64> = order.iter().map(|&item| choices.size(item).into()).collect();
        let smallest = *sizes.iter().min()?;
        let permuted = |images: &Vec<u32>| {
            order.iter().map(|&item| place[images[item as usize] as usize]).collect()
        };
        Some(Self {
            leaves: leaves.collect(),
            conflicts,
            permutations: permutations.iter().map(permuted).collect(),
            is_even: sizes.iter().all(|&size| size == smallest),
            sizes,
            room,
            smallest,
            forced: choices.forced.len() as u64,
            least: limits.at_least,
            most: limits.at_most.unwrap_or(u64::MAX),
        })
    }

    /// Whether a set of so many pieces has room for no more than one item, of any kind.
    fn is_last(&self, pieces: u64) -> bool {
        self.is_even && pieces + 2 * self.smallest > self.most
    }

    /// The items that may come next.
    fn next<'a>(&'a self, free: &'a Bits, pieces: u64) -> impl Iterator<Item = usize> + 'a {
        let items = free.iter().map(|item| item as usize);
        items
            .take_while(move |&item| pieces + self.room[item] >= self.least)
            .filter(move |&item| pieces + self.sizes[item] <= self.most)
    }

    /// Roughly the nanoseconds that the count takes, by Knuth's random descents. It depends on the
    /// question alone.
    pub fn cost(&self) -> f64 {
        let (mut random, mut sets) = (Xoshiro256PlusPlus::seed_from_u64(0), 0.0);
        for _ in 0..DESCENTS {
            let (mut free, mut pieces, mut width) =
                (Bits::full(self.sizes.len()), self.forced, 1.0);
            while !self.is_last(pieces) {
                // An earlier item has far more sets under it, so it is drawn more often.
                let next: Vec<_> = self.next(&free, pieces).collect();
                if next.is_empty() {
                    break;
                }
                sets += width * next.len() as f64;
                let place = (0..3).map(|_| random.random_range(0..next.len() as u32)).min();
                let place = place.unwrap_or(0) as usize;
                let none_before = |place: usize| (1.0 - place as f64 / next.len() as f64).powi(3);
                width /= none_before(place) - none_before(place + 1);
                free.keep(&self.leaves[next[place]]);
                pieces += self.sizes[next[place]];
            }
        }
        let each = 8.0 + self.sizes.len() as f64 / 64.0;
        each * sets / f64::from(DESCENTS) / self.permutations.len() as f64
    }

    pub fn count(&self, label: &str, run: &Run) -> Result<BigUint> {
        let all = Bits::full(self.sizes.len());
        let mut units = openings(&all, &self.conflicts, &self.permutations);
        let pieces = |unit: &Opening| {
            self.forced + unit.chosen.iter().map(|&item| self.sizes[item as usize]).sum::<u64>()
        };
        units.push(Opening {
            chosen: Vec::new(),
            free: Bits::new(self.sizes.len(), []),
            images: 1,
        });
        units.retain(|unit| pieces(unit) <= self.most);
        let tally = run.tally(label, units.len(), |unit| {
            let (unit, mut tally) = (&units[unit], Tally::default());
            let mut stack = vec![unit.free.clone(); self.room[0].min(self.most) as usize + 1];
            let count = self.count_from(&unit.free, pieces(unit), &mut stack, &mut 0, run)?;
            tally.add("count", BigUint::from(count) * unit.images);
            Ok(tally)
        })?;
        Ok(tally.get("count"))
    }

    /// The solutions that add none or some of the free items to a set of so many pieces.
    fn count_from(
        &self,
        free: &Bits,
        pieces: u64,
        stack: &mut [Bits],
        visited: &mut u32,
        run: &Run,
    ) -> Result<u128> {
        *visited = visited.wrapping_add(1);
        if visited.is_multiple_of(SETS_PER_CHECK) {
            run.check()?;
        }
        let mut count = u128::from(pieces >= self.least);
        let Some((left, stack)) = stack.split_first_mut() else { return Ok(count) };
        let admits = |pieces| u128::from((self.least..=self.most).contains(&pieces));
        if self.is_last(pieces) {
            return Ok(count + admits(pieces + self.smallest) * u128::from(free.len()));
        }
        for item in self.next(free, pieces) {
            let (pieces, leaves) = (pieces + self.sizes[item], &self.leaves[item]);
            count += if self.is_last(pieces) {
                admits(pieces) + admits(pieces + self.smallest) * u128::from(free.shared(leaves))
            } else {
                left.assign_shared(free, leaves);
                self.count_from(left, pieces, stack, visited, run)?
            };
        }
        Ok(count)
    }
}
