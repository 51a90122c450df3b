//! The second pass of a sweep: the ways to reach each profile with each pairing of its ends.
//!
//! Two sets of links behind the frontier that agree in profile and pairing have the same
//! completions, so only their number is kept. Each profile pulls its states from the layer before.
//! So tasks share nothing, and sum in tables that fit the cache.

use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;

use super::block::{Block, States};
use super::catalogue::Catalogue;
use super::profiles::{Cursor, Profiles, keep_allowed};
use super::steps::{Step, Steps};
use super::sums::{Inflow, MAX_INFLOW, Sums};
use super::threads::map_tasks;
use super::word::Word;
use crate::kernel::error::{Result, ensure};
use crate::run::{Progress, Run};

/// The states that a block should hold, about.
const BLOCK_STATES: usize = 1 << 13;
/// The most profiles in a block, as a power of two.
const MAX_BLOCK_BITS: u32 = 10;

/// The states between two steps.
pub struct Layer<'a, W> {
    blocks: Vec<Block<W>>,
    /// Each block has 2 to this power profiles.
    block_bits: u32,
    catalogue: &'a Catalogue<W>,
}

/// One thread's buffers.
struct Scratch<'a, K, W> {
    sums: Sums<W>,
    block: Block<W>,
    found: Vec<(u32, K)>,
    /// For each profile of the block, what flows into it.
    inflows: Vec<Vec<Inflow<'a, W>>>,
}

impl<K, W> Default for Scratch<'_, K, W> {
    fn default() -> Self {
        let (sums, block) = Default::default();
        Self { sums, block, found: Vec::new(), inflows: Vec::new() }
    }
}

impl<'c, W: Word> Layer<'c, W> {
    /// The one state before any step.
    pub fn first(catalogue: &'c Catalogue<W>) -> Self {
        let mut block = Block::default();
        block.push(&[W::zero()], &[1], 1);
        Self { blocks: vec![block], block_bits: 0, catalogue }
    }

    /// The states of the profile at `place`, which has `ends` path ends.
    pub fn states(&self, place: usize, ends: usize) -> States<'_, W> {
        let profile = place & ((1 << self.block_bits) - 1);
        self.blocks[place >> self.block_bits].states(profile, ends, self.catalogue)
    }

    fn state_count(&self) -> usize {
        self.blocks.iter().map(|block| block.states).sum()
    }

    pub fn bytes(&self) -> u64 {
        self.blocks.iter().map(Block::bytes).sum()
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
        let mut total = 0;
        for choice in &step.choices {
            let mut cursor = Cursor::new(sources);
            let test = |index: usize| step.backward(choice, targets[index]);
            for &(target, from) in keep_allowed(&mut scratch.found, targets.len(), test) {
                let Some(source) = cursor.find(from) else { continue };
                let ends = step.ends(from);
                let states = self.states(source, ends);
                if !states.pairings.is_empty() {
                    let change = step.change(choice, from, targets[target as usize]);
                    scratch.inflows[target as usize].push(Inflow { states, ends, change });
                    total += states.pairings.len();
                }
            }
        }
        total
    }

    /// The layer after a step, while `held` bytes are in use elsewhere.
    pub fn next<K: Word>(
        &self,
        step: &Step<K>,
        (sources, targets): (&[K], &[K]),
        held: u64,
        run: &Run,
    ) -> Result<Self> {
        // A state has at most one source for each choice and each way to cut one of its paths.
        let spare = (step.choices.len() * W::ENDS).max(1).ilog2() as usize + 1;
        let bits = self.blocks.iter().map(|block| block.bits).max().unwrap_or(0);
        let (limbs, states) = ((bits + spare).div_ceil(64), self.state_count());
        let per_profile = (states * limbs).div_ceil(sources.len().max(1)).max(1);
        let block_bits = (BLOCK_STATES / per_profile).max(1).ilog2().min(MAX_BLOCK_BITS);
        let tasks: Vec<_> = targets.chunks(1 << block_bits).collect();
        let held = held + self.bytes();
        let made = AtomicU64::new(0);
        let worth_threads = states * limbs > BLOCK_STATES;
        let threads = if worth_threads { run.threads().min(tasks.len()) as u64 } else { 1 };
        let blocks = map_tasks(run, tasks.len(), worth_threads, |scratch, task| {
            let inflow = self.gather(step, (sources, tasks[task]), scratch);
            let buffers = threads * Sums::<W>::bytes_for(inflow, limbs);
            run.require_memory(held + buffers)?;
            ensure!(inflow <= MAX_INFLOW, Failed, "a sweep cannot sum {inflow} states at once");
            for (inflows, &target) in scratch.inflows.iter().zip(tasks[task]) {
                let sizes = (step.ends(target), limbs);
                scratch.sums.add_profile(inflows, sizes, self.catalogue, &mut scratch.block);
            }
            let block = scratch.block.take(limbs);
            let total = made.fetch_add(block.bytes(), Ordering::Relaxed) + block.bytes();
            // Past the limit the step goes on without keeping anything, to learn what it needs.
            Ok(run.require_memory(held + total).is_ok().then_some(block))
        })?;
        run.require_memory(held + made.into_inner())?;
        let blocks = blocks.into_iter().flatten().collect();
        Ok(Self { blocks, block_bits, catalogue: self.catalogue })
    }
}

/// The circuits that run through the profiles, whose ends must fit `W`.
pub fn count<K: Word, W: Word>(
    steps: &Steps<K>,
    profiles: &Profiles<K>,
    (label, held): (Option<&str>, u64),
    run: &Run,
) -> Result<BigUint> {
    let catalogue = Catalogue::<W>::new();
    let mut layer = Layer::first(&catalogue);
    let total = profiles.layers.iter().map(|layer| layer.len() as u64).sum();
    let (mut done, mut most_states, mut all_states) = (0, 0, 0);
    for (step, pair) in steps.steps.iter().zip(profiles.layers.windows(2)) {
        if pair[0].is_empty() || pair[1].is_empty() {
            return Ok(BigUint::ZERO);
        }
        layer = layer.next(step, (&pair[0], &pair[1]), held, run)?;
        let states = layer.state_count();
        log::trace!("{} profiles, {states} states, {} bytes", pair[1].len(), layer.bytes());
        (most_states, all_states) = (most_states.max(states), all_states + states);
        done += pair[1].len() as u64;
        if let Some(label) = label.filter(|_| states > BLOCK_STATES) {
            run.report(Progress::Work { label: label.to_string(), done, total: Some(total) });
        }
    }
    log::debug!("swept {total} profiles and {all_states} states, at most {most_states} at once");
    Ok(BigUint::from_bytes_le(layer.states(0, 0).count(0)))
}
