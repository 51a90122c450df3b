//! The states of a run of profiles: for each profile its pairings, and for each pairing the number
//! of ways to reach it.
//!
//! A count is a row of 64-bit limbs, the lowest first. All counts of one layer have the same number
//! of limbs, and the sweep adds one before any sum could overflow.

use super::pairing::{self, Change};
use super::word::Word;

/// The states of consecutive profiles.
#[derive(Clone)]
pub struct Block<W> {
    /// Where each profile's states start, and where the last one's end.
    starts: Vec<u32>,
    pairings: Vec<W>,
    counts: Vec<u64>,
}

/// The states of one profile, and what a step does to them.
#[derive(Clone, Copy)]
pub struct Inflow<'a, W> {
    pub pairings: &'a [W],
    pub counts: &'a [u64],
    pub ends: usize,
    pub change: Change,
}

impl<W: Word> Block<W> {
    /// The one state before any step.
    pub fn first() -> Self {
        Self { starts: vec![0, 1], pairings: vec![W::zero()], counts: vec![1] }
    }

    /// The pairings and counts of one profile.
    pub fn states(&self, profile: usize, limbs: usize) -> (&[W], &[u64]) {
        let (start, end) = (self.starts[profile] as usize, self.starts[profile + 1] as usize);
        (&self.pairings[start..end], &self.counts[start * limbs..end * limbs])
    }

    pub fn len(&self) -> usize {
        self.pairings.len()
    }

    pub fn bytes(&self) -> u64 {
        (4 * self.starts.len() + size_of::<W>() * self.len() + 8 * self.counts.len()) as u64
    }

    /// The bits in use in the highest limbs.
    pub fn high_bits(&self, limbs: usize) -> u64 {
        self.counts.chunks_exact(limbs).fold(0, |bits, count| bits | count[limbs - 1])
    }

    /// Gives each count, which has `limbs` limbs, one more.
    pub fn widen(&mut self, limbs: usize) {
        let mut wider = vec![0; self.len() * (limbs + 1)];
        for (new, old) in wider.chunks_exact_mut(limbs + 1).zip(self.counts.chunks_exact(limbs)) {
            new[..limbs].copy_from_slice(old);
        }
        self.counts = wider;
    }
}

/// Builds blocks, one profile at a time. It keeps its buffers from one block to the next.
pub struct Builder<W> {
    starts: Vec<u32>,
    /// Only the first `len` states are in use; the rest is room to write in.
    pairings: Vec<W>,
    counts: Vec<u64>,
    len: usize,
    /// A hash table of states, each as its index plus `epoch` plus one. So the entries of earlier
    /// profiles and blocks are too low to be mistaken, and need no clearing.
    table: Vec<u32>,
    epoch: u32,
}

impl<W> Default for Builder<W> {
    fn default() -> Self {
        Self { starts: vec![0], pairings: vec![], counts: vec![], len: 0, table: vec![], epoch: 0 }
    }
}

/// The most states that one block may be built from, so that its indices fit 31 bits.
pub const MAX_INFLOW: usize = 1 << 30;

impl<W: Word> Builder<W> {
    /// The most bytes that building a block from this many states takes.
    pub fn bytes_for(inflow: usize, limbs: usize) -> u64 {
        inflow as u64 * (size_of::<W>() + 8 * limbs + 32) as u64
    }

    /// Adds the next profile, whose states are the sum of these.
    pub fn add_profile(&mut self, inflows: &[Inflow<W>], limbs: usize) {
        let most: usize = inflows.iter().map(|inflow| inflow.pairings.len()).sum();
        if self.pairings.len() < self.len + most {
            self.pairings.resize(self.len + most, W::zero());
            self.counts.resize((self.len + most) * limbs, 0);
        }
        let table_bits = (4 * most).max(16).next_power_of_two().trailing_zeros();
        if self.table.len() < 1 << table_bits {
            self.table.resize(1 << table_bits, 0);
        }
        for inflow in inflows {
            // Only a join can take two pairings to one.
            let may_repeat = inflows.len() > 1 || matches!(inflow.change, Change::Join(..));
            let table_bits = may_repeat.then_some(table_bits);
            match limbs {
                1 => self.add_inflow::<1>(inflow, 1, table_bits),
                2 => self.add_inflow::<2>(inflow, 2, table_bits),
                _ => self.add_inflow::<0>(inflow, limbs, table_bits),
            }
        }
        self.starts.push(self.len as u32);
    }

    /// `LIMBS` repeats `limbs` for the compiler's sake, or is 0.
    fn add_inflow<const LIMBS: usize>(
        &mut self,
        inflow: &Inflow<W>,
        limbs: usize,
        table_bits: Option<u32>,
    ) {
        let ends = inflow.ends;
        match inflow.change {
            Change::Keep => self.add_states::<LIMBS>(inflow, limbs, table_bits, Some),
            Change::Start(a, b) => {
                let change = pairing::start(a.into(), b.into(), ends);
                self.add_states::<LIMBS>(inflow, limbs, table_bits, change);
            }
            Change::Extend(a, b) => {
                let change = pairing::extend(a.into(), b.into(), ends);
                self.add_states::<LIMBS>(inflow, limbs, table_bits, change);
            }
            Change::Join(a, b) => {
                let change = pairing::join(a.into(), b.into(), ends);
                self.add_states::<LIMBS>(inflow, limbs, table_bits, change);
            }
        }
    }

    fn add_states<const LIMBS: usize>(
        &mut self,
        inflow: &Inflow<W>,
        limbs: usize,
        table_bits: Option<u32>,
        change: impl Fn(W) -> Option<W>,
    ) {
        let limbs = if LIMBS == 0 { limbs } else { LIMBS };
        let (pairings, counts) = (self.pairings.as_mut_slice(), self.counts.as_mut_slice());
        let (mut len, epoch) = (self.len, self.epoch);
        let stale = epoch + self.starts.last().expect("it starts with 0");
        let table = &mut self.table[..1 << table_bits.unwrap_or(0)];
        'states: for (&pairing, count) in
            inflow.pairings.iter().zip(inflow.counts.chunks_exact(limbs))
        {
            let Some(pairing) = change(pairing) else { continue };
            if let Some(bits) = table_bits {
                let mut place = (pairing.scatter() >> (64 - bits)) as usize;
                while table[place] > stale {
                    let index = (table[place] - epoch - 1) as usize;
                    if pairings[index] == pairing {
                        let mut carry = false;
                        for (sum, &limb) in counts[index * limbs..][..limbs].iter_mut().zip(count) {
                            (*sum, carry) = sum.carrying_add(limb, carry);
                        }
                        continue 'states;
                    }
                    place = (place + 1) & (table.len() - 1);
                }
                table[place] = epoch + len as u32 + 1;
            }
            pairings[len] = pairing;
            counts[len * limbs..][..limbs].copy_from_slice(count);
            len += 1;
        }
        self.len = len;
    }

    /// The block of the profiles added since the last one.
    pub fn finish(&mut self, limbs: usize) -> Block<W> {
        let block = Block {
            starts: self.starts.clone(),
            pairings: self.pairings[..self.len].to_vec(),
            counts: self.counts[..self.len * limbs].to_vec(),
        };
        self.epoch += self.len as u32;
        if self.epoch as usize > MAX_INFLOW {
            self.table.fill(0);
            self.epoch = 0;
        }
        self.starts.truncate(1);
        self.len = 0;
        block
    }
}
