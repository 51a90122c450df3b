//! The states of one profile, as the sum of those that flow into it.
//!
//! Where they could fill a good part of the catalogue's page, each pairing has its place, and
//! otherwise a hash table finds it. A sum is a row of 64-bit limbs, the lowest first, and the caller
//! gives it enough of them that it cannot overflow.

use super::block::{Block, States};
use super::catalogue::{self, Catalogue};
use super::pairing::{self, Change};
use super::word::Word;

/// A profile is full if it has at least one in `FULL_ENOUGH` of its possible pairings.
const FULL_ENOUGH: usize = 8;
/// The most states that one block may be built from, so that its indices fit 31 bits.
pub const MAX_INFLOW: usize = 1 << 30;

/// The states of one profile, and what a step does to them.
#[derive(Clone, Copy)]
pub struct Inflow<'a, W> {
    pub states: States<'a, W>,
    pub ends: usize,
    pub change: Change,
}

/// The number of limbs in a sum. `KNOWN` repeats it for the compiler's sake, or is 0.
#[derive(Clone, Copy)]
struct Limbs<const KNOWN: usize>(usize);

impl<const KNOWN: usize> Limbs<KNOWN> {
    fn count(self) -> usize {
        if KNOWN == 0 { self.0 } else { KNOWN }
    }

    /// The limbs of one among a row of sums.
    fn of(self, sums: &mut [u64], index: usize) -> &mut [u64] {
        &mut sums[index * self.count()..][..self.count()]
    }
}

/// Buffers that serve one profile after another.
pub struct Sums<W> {
    pairings: Vec<W>,
    counts: Vec<u64>,
    /// A hash table of states, each as its index plus `epoch` plus one. So the entries of earlier
    /// profiles are too low to be mistaken, and need no clearing.
    table: Vec<u32>,
    epoch: u32,
}

impl<W> Default for Sums<W> {
    fn default() -> Self {
        Self { pairings: Vec::new(), counts: Vec::new(), table: Vec::new(), epoch: 0 }
    }
}

impl<W: Word> Inflow<'_, W> {
    #[inline(always)]
    fn add_to(&self, sum: &mut [u64], state: usize) {
        let mut carry = false;
        for (place, limb) in sum.iter_mut().enumerate() {
            (*limb, carry) = limb.carrying_add(self.states.limb(state, place), carry);
        }
    }

    /// Visits each state that has some ways and outlives the change, with its new pairing.
    #[inline(always)]
    fn for_each<const N: usize>(&self, limbs: Limbs<N>, mut visit: impl FnMut(usize, W)) {
        let (states, ends) = (&self.states, self.ends);
        macro_rules! changed_by {
            ($change:expr) => {{
                let change = $change;
                for (state, &pairing) in states.pairings.iter().enumerate() {
                    let has_ways = || (0..limbs.count()).any(|place| states.limb(state, place) > 0);
                    if (!states.is_full || has_ways())
                        && let Some(pairing) = change(pairing)
                    {
                        visit(state, pairing);
                    }
                }
            }};
        }
        match self.change {
            Change::Keep => changed_by!(Some),
            Change::Start(a, b) => changed_by!(pairing::start(a.into(), b.into(), ends)),
            Change::Extend(a, b) => changed_by!(pairing::extend(a.into(), b.into(), ends)),
            Change::Join(a, b) => changed_by!(pairing::join(a.into(), b.into(), ends)),
        }
    }
}

impl<W: Word> Sums<W> {
    /// The most bytes that building a block from this many states takes.
    pub fn bytes_for(inflow: usize, limbs: usize) -> u64 {
        inflow as u64 * (2 * size_of::<W>() + 24 * limbs + 32) as u64
    }

    /// Adds a profile with `ends` path ends to the block.
    pub fn add_profile(
        &mut self,
        inflows: &[Inflow<W>],
        (ends, limbs): (usize, usize),
        catalogue: &Catalogue<W>,
        block: &mut Block<W>,
    ) {
        match limbs {
            1 => self.add(inflows, ends, Limbs::<1>(1), catalogue, block),
            2 => self.add(inflows, ends, Limbs::<2>(2), catalogue, block),
            _ => self.add(inflows, ends, Limbs::<0>(limbs), catalogue, block),
        }
    }

    fn add<const N: usize>(
        &mut self,
        inflows: &[Inflow<W>],
        ends: usize,
        limbs: Limbs<N>,
        catalogue: &Catalogue<W>,
        block: &mut Block<W>,
    ) {
        let most: usize = inflows.iter().map(|inflow| inflow.states.pairings.len()).sum();
        let full = catalogue::size(ends).filter(|&size| size * limbs.count() <= FULL_ENOUGH * most);
        let room = full.map_or(most, |size| size + 1);
        if self.pairings.len() < room {
            self.pairings.resize(room, W::zero());
            self.counts.resize(room * limbs.count(), 0);
        }
        let (listed, counted) = match full {
            Some(_) => self.by_places(inflows, ends, limbs, catalogue),
            None => [self.by_hashing(inflows, limbs, most); 2].into(),
        };
        block.push(
            &self.pairings[..listed],
            &self.counts[..counted * limbs.count()],
            limbs.count(),
        );
    }

    /// Returns the numbers of pairings and of counts.
    fn by_places<const N: usize>(
        &mut self,
        inflows: &[Inflow<W>],
        ends: usize,
        limbs: Limbs<N>,
        catalogue: &Catalogue<W>,
    ) -> (usize, usize) {
        let page = catalogue.page(ends);
        let size = page.pairings.len();
        // The place past the last takes the states that close a circuit too soon.
        let counts = &mut self.counts[..(size + 1) * limbs.count()];
        counts.fill(0);
        for inflow in inflows {
            let table =
                inflow.states.is_full.then(|| catalogue.table(inflow.change, inflow.ends, page));
            let mut add = |state, place: u16| inflow.add_to(limbs.of(counts, place.into()), state);
            match table {
                Some(table) if N == 1 => inflow.states.scatter(table, counts),
                Some(table) => (0..).zip(table).for_each(|(state, &place)| add(state, place)),
                None => inflow.for_each(limbs, |state, new| add(state, page.number(new))),
            }
        }
        let keeps_full = |inflow: &Inflow<W>| inflow.states.is_full && inflow.ends >= ends;
        let is_reached = |count: &[u64]| count.iter().fold(0, |bits, limb| bits | limb) > 0;
        let reached = counts.chunks_exact(limbs.count()).filter(|count| is_reached(count));
        if inflows.iter().any(keeps_full) || reached.count() * FULL_ENOUGH >= size * limbs.count() {
            return (0, size);
        }
        let mut len = 0;
        for (place, &pairing) in page.pairings.iter().enumerate() {
            let is_kept = is_reached(limbs.of(counts, place));
            let count = place * limbs.count()..(place + 1) * limbs.count();
            counts.copy_within(count, len * limbs.count());
            self.pairings[len] = pairing;
            len += usize::from(is_kept);
        }
        (len, len)
    }

    /// Returns the number of states.
    fn by_hashing<const N: usize>(
        &mut self,
        inflows: &[Inflow<W>],
        limbs: Limbs<N>,
        most: usize,
    ) -> usize {
        let bits = (2 * most).max(16).next_power_of_two().trailing_zeros();
        if self.table.len() < 1 << bits {
            self.table.resize(1 << bits, 0);
        }
        if self.epoch as usize > MAX_INFLOW {
            self.table.fill(0);
            self.epoch = 0;
        }
        let (pairings, counts) = (self.pairings.as_mut_slice(), self.counts.as_mut_slice());
        let (table, epoch, mut len) = (&mut self.table[..1 << bits], self.epoch, 0);
        for inflow in inflows {
            // Only a join can take two pairings to one.
            let may_repeat = inflows.len() > 1 || matches!(inflow.change, Change::Join(..));
            inflow.for_each(
                limbs,
                #[inline(always)]
                |state, pairing| {
                    if may_repeat {
                        let mut place = (pairing.scatter() >> (64 - bits)) as usize;
                        while table[place] > epoch {
                            let index = (table[place] - epoch - 1) as usize;
                            if pairings[index] == pairing {
                                return inflow.add_to(limbs.of(counts, index), state);
                            }
                            place = (place + 1) & (table.len() - 1);
                        }
                        table[place] = epoch + len as u32 + 1;
                    }
                    pairings[len] = pairing;
                    for (place, limb) in limbs.of(counts, len).iter_mut().enumerate() {
                        *limb = inflow.states.limb(state, place);
                    }
                    len += 1;
                },
            );
        }
        self.epoch += len as u32;
        len
    }
}
