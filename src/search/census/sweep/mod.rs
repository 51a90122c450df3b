//! Counting circuits by sweeping a frontier over the network.
//!
//! The sweep passes one vertex at a time. All that the vertices ahead can see of the links behind
//! is a *profile*, the number of links at each frontier vertex, and a *pairing* of the path ends.
//! The first pass finds the profiles that matter, and the second counts by profile and pairing.

mod block;
mod layer;
mod order;
mod pairing;
mod profiles;
mod steps;
mod threads;
mod word;

use std::sync::Mutex;

use num_bigint::BigUint;

use super::network::Network;
use super::require_memory;
use crate::error::Result;
use crate::run::{Run, Tally};
use order::Planner;
use profiles::Profiles;
use steps::{Slots, Steps};
use word::Word;

/// The slices of a sweep that is shared or checkpointed.
const SLICES: usize = 16;

/// How far the first pass has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    /// It has used up its budget.
    Unfinished,
    /// The second pass can start.
    Ready,
    /// Some profile has more ends than a word can pair.
    TooManyEnds,
}

/// A sweep of one network, whatever the width of its profiles.
pub trait Sweep {
    /// Goes on with the first pass, until it has listed `budget` profiles in all.
    fn prepare(&mut self, budget: u64, run: &Run) -> Result<Readiness>;

    /// The circuits, once the sweep is ready.
    fn count(&self, label: &str, run: &Run) -> Result<BigUint>;

    /// The same through a tally, so that it can be shared or resumed.
    fn count_in_slices(&self, label: &str, run: &Run) -> Result<BigUint>;
}

/// Chooses an order, unless the network has none that a sweep can hold. `rival_states` is what
/// counting another way would cost, and bounds the effort spent on the order.
///
/// The network must be the remainder of a partial circuit.
pub fn plan(network: &Network, rival_states: f64, run: &Run) -> Result<Option<Box<dyn Sweep>>> {
    /// No order brings a straight sweep of this many states, per vertex, within reach.
    const HOPELESS: f64 = 1e40;
    let too_dense = network.links.len() > network.nodes.len() * <u128 as Word>::BITS / 2;
    if network.length < 3 || !network.conflicts.is_empty() || too_dense {
        return Ok(None);
    }
    let planner = Planner::new(network);
    let straight = planner.straight();
    if straight.states > HOPELESS * network.nodes.len() as f64 {
        return Ok(None);
    }
    let order = planner.improve(straight, rival_states, run)?;
    let slots = Slots::new(network, order.vertices);
    log::debug!("a sweep has {} slots, and about {:.1e} states", slots.width, order.states);
    Ok(match slots.bits {
        ..=64 => Some(Box::new(Passes::<u64>::new(network, &slots))),
        65..=128 => Some(Box::new(Passes::<u128>::new(network, &slots))),
        _ => None,
    })
}

struct Passes<K> {
    steps: Steps<K>,
    profiles: Profiles<K>,
    width: usize,
    most_ends: usize,
}

impl<K: Word> Passes<K> {
    fn new(network: &Network, slots: &Slots) -> Self {
        let steps = Steps::new(network, slots);
        Self { profiles: Profiles::new(&steps), steps, width: slots.width, most_ends: 0 }
    }

    fn count_through(
        &self,
        profiles: &Profiles<K>,
        context: (Option<&str>, u64),
        run: &Run,
    ) -> Result<BigUint> {
        if self.most_ends <= <u64 as Word>::ENDS {
            layer::count::<K, u64>(&self.steps, profiles, context, run)
        } else {
            layer::count::<K, u128>(&self.steps, profiles, context, run)
        }
    }
}

impl<K: Word> Sweep for Passes<K> {
    fn prepare(&mut self, budget: u64, run: &Run) -> Result<Readiness> {
        if !self.profiles.grow(&self.steps, budget, run)? {
            return Ok(Readiness::Unfinished);
        }
        log::debug!("listed {} profiles by {:.3} s", self.profiles.listed, run.seconds());
        self.most_ends = self.width / 2 * 2;
        if self.most_ends > <u64 as Word>::ENDS {
            let ends = |&profile: &K| self.steps.steps[0].ends(profile);
            self.most_ends = self.profiles.layers.iter().flatten().map(ends).max().unwrap_or(0);
        }
        let fits = self.most_ends <= <u128 as Word>::ENDS;
        Ok(if fits { Readiness::Ready } else { Readiness::TooManyEnds })
    }

    fn count(&self, label: &str, run: &Run) -> Result<BigUint> {
        self.count_through(&self.profiles, (Some(label), self.profiles.bytes()), run)
    }

    /// Each circuit passes through one profile of the widest layer, so slices of that layer share
    /// out the circuits. A slice saves work only near that layer: a long strip stays whole.
    fn count_in_slices(&self, label: &str, run: &Run) -> Result<BigUint> {
        let layers = &self.profiles.layers;
        let centre = (0..layers.len()).max_by_key(|&layer| layers[layer].len()).unwrap_or(0);
        let is_strip = layers.len() > 5 * self.width;
        let slices = if is_strip { 1 } else { SLICES };
        if is_strip {
            log::warn!("a sweep along a strip cannot be split: it is one unit of work");
        }
        // A slice uses every thread and all the memory, so the slices take turns.
        let turn = Mutex::new(());
        let tally = run.tally(label, slices, |slice| {
            let _turn = turn.lock().expect("a worker panicked");
            let held = 2 * self.profiles.bytes();
            require_memory(run, held)?;
            let mut profiles = self.profiles.clone();
            let [low, high] = [slice, slice + 1].map(|cut| layers[centre].len() * cut / slices);
            profiles.layers[centre] = layers[centre][low..high].to_vec();
            profiles.strike_outwards(&self.steps, centre, run)?;
            let mut tally = Tally::default();
            tally.add("tours", self.count_through(&profiles, (None, held), run)?);
            Ok(tally)
        })?;
        Ok(tally.get("tours"))
    }
}
