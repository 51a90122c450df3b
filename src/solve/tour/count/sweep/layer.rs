//! The second pass of a sweep: the ways to reach each profile with each pairing of its ends.
//!
//! Two sets of links behind the frontier that agree in profile and pairing have the same
//! completions, so only their number is kept. Each profile pulls its states from the layer before.
//! So tasks share nothing, and sum in tables that fit the cache.

use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;

use super::block::{Block, Builder, Inflow, MAX_INFLOW};
use super::profiles::{Cursor, Profiles, keep_allowed};
use super::steps::{Step, Steps};
use super::threads::map_tasks;
use super::word::Word;
use crate::kernel::error::{Result, ensure};
use crate::run::{Progress, Run};

/// The states that a block should hold, about.
const BLOCK_STATES: usize = 1 << 13;
/// The most profiles in a block, as a power of two.
const MAX_BLOCK_BITS: u32 = 10;

/// The states between two steps.
pub struct Layer<W> {
    blocks: Vec<Block<W>>,
    /// Each block has 2 to this power profiles.
    block_bits: u32,
    pub limbs: usize,
    high_bits: u64,
}

/// One thread's buffers.
struct Scratch<'a, K, W> {
    builder: Builder<W>,
    found: Vec<(u32, K)>,
    /// For each profile of the block, what flows into it.
    inflows: Vec<Vec<Inflow<'a, W>>>,
}

impl<K, W> Default for Scratch<'_, K, W> {
    fn default() -> Self {
        Self { builder: Builder::default(), found: Vec::new(), inflows: Vec::new() }
    }
}

impl<W: Word> Layer<W> {
    pub fn first() -> Self {
        Self { blocks: vec![Block::first()], block_bits: 0, limbs: 1, high_bits: 1 }
    }

    /// The pairings and counts of the profile at this place.
    pub fn states(&self, place: usize) -> (&[W], &[u64]) {
        self.blocks[place >> self.block_bits]
            .states(place & ((1 << self.block_bits) - 1), self.limbs)
    }

    fn state_count(&self) -> usize {
        self.blocks.iter().map(Block::len).sum()
    }

    pub fn bytes(&self) -> u64 {
        self.blocks.iter().map(Block::bytes).sum()
    }

    /// Makes sure that the sum of `terms` counts fits.
    fn leave_room_for(&mut self, terms: usize, held: u64, run: &Run) -> Result<()> {
        if self.high_bits.leading_zeros() <= terms.max(1).ilog2() {
            run.require_memory(held + self.bytes() + 8 * self.state_count() as u64)?;
            self.blocks.iter_mut().for_each(|block| block.widen(self.limbs));
            self.limbs += 1;
        }
        Ok(())
    }

    /// Lists what flows into each of the profiles `targets`, and returns how many states that is.
    fn gather<'a, K: Word>(
        &'a self,
        step: &Step<K>,
        (sources, targets): (&[K], &[K]),
        scratch: &mut Scratch<'a, K, W>,
    ) -> usize {
        scratch.inflows.resize_with(targets.len(), Vec::new);
        scratch.inflows.iter_mut().for_each(Vec::clear);
        let mut states = 0;
        for choice in &step.choices {
            let mut cursor = Cursor::new(sources);
            let test = |index: usize| step.backward(choice, targets[index]);
            for &(target, from) in keep_allowed(&mut scratch.found, targets.len(), test) {
                let Some(source) = cursor.find(from) else { continue };
                let (pairings, counts) = self.states(source);
                if !pairings.is_empty() {
                    let change = step.change(choice, from, targets[target as usize]);
                    let inflow = Inflow { pairings, counts, ends: step.ends(from), change };
                    scratch.inflows[target as usize].push(inflow);
                    states += pairings.len();
                }
            }
        }
        states
    }

    /// The layer after a step, while `held` bytes are in use elsewhere.
    pub fn next<K: Word>(
        &mut self,
        step: &Step<K>,
        (sources, targets): (&[K], &[K]),
        held: u64,
        run: &Run,
    ) -> Result<Self> {
        // A state has at most one source for each choice and each way to cut one of its paths.
        self.leave_room_for(step.choices.len() * W::ENDS, held, run)?;
        let (limbs, states) = (self.limbs, self.state_count());
        let per_profile = (states * limbs).div_ceil(sources.len().max(1)).max(1);
        let block_bits = (BLOCK_STATES / per_profile).max(1).ilog2().min(MAX_BLOCK_BITS);
        let tasks: Vec<_> = targets.chunks(1 << block_bits).collect();
        let held = held + self.bytes();
        let (made, high_bits) = (AtomicU64::new(0), AtomicU64::new(0));
        let worth_threads = states * limbs > BLOCK_STATES;
        let threads = if worth_threads { run.threads().min(tasks.len()) as u64 } else { 1 };
        let blocks = map_tasks(run, tasks.len(), worth_threads, |scratch, task| {
            let inflow = self.gather(step, (sources, tasks[task]), scratch);
            let buffers = threads * Builder::<W>::bytes_for(inflow, limbs);
            run.require_memory(held + buffers)?;
            ensure!(inflow <= MAX_INFLOW, Failed, "a sweep cannot sum {inflow} states at once");
            for inflows in &scratch.inflows {
                scratch.builder.add_profile(inflows, limbs);
            }
            let block = scratch.builder.finish(limbs);
            high_bits.fetch_or(block.high_bits(limbs), Ordering::Relaxed);
            let total = made.fetch_add(block.bytes(), Ordering::Relaxed) + block.bytes();
            // Past the limit the step goes on without keeping anything, to learn what it needs.
            Ok(run.require_memory(held + total).is_ok().then_some(block))
        })?;
        run.require_memory(held + made.into_inner())?;
        let blocks = blocks.into_iter().flatten().collect();
        Ok(Self { blocks, block_bits, limbs, high_bits: high_bits.into_inner() })
    }
}

/// The circuits that run through the profiles, whose ends must fit `W`.
pub fn count<K: Word, W: Word>(
    steps: &Steps<K>,
    profiles: &Profiles<K>,
    (label, held): (Option<&str>, u64),
    run: &Run,
) -> Result<BigUint> {
    let mut layer = Layer::<W>::first();
    let total = profiles.layers.iter().map(|layer| layer.len() as u64).sum();
    let (mut done, mut most_states, mut all_states) = (0, 0, 0);
    for (step, pair) in steps.steps.iter().zip(profiles.layers.windows(2)) {
        if pair[0].is_empty() || pair[1].is_empty() {
            return Ok(BigUint::ZERO);
        }
        layer = layer.next(step, (&pair[0], &pair[1]), held, run)?;
        let states = layer.state_count();
        log::trace!("{} profiles, {states} states", pair[1].len());
        (most_states, all_states) = (most_states.max(states), all_states + states);
        done += pair[1].len() as u64;
        if let Some(label) = label.filter(|_| states > BLOCK_STATES) {
            run.report(Progress::Work { label: label.to_string(), done, total: Some(total) });
        }
    }
    log::debug!("swept {total} profiles and {all_states} states, at most {most_states} at once");
    Ok(number(layer.states(0).1))
}

/// A count, from its limbs.
pub fn number(limbs: &[u64]) -> BigUint {
    BigUint::from_bytes_le(&limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect::<Vec<_>>())
}
