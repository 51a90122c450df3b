//! Counting circuits by sweeping a frontier over the network.
//!
//! The sweep passes one vertex at a time. All that the vertices ahead can see of the links behind
//! is a *profile*, the number of links at each frontier vertex, and a *pairing* of the path ends.
//! The first pass finds the profiles that matter, and the second counts by profile and pairing.

mod block;
mod catalogue;
mod layer;
mod order;
mod pairing;
mod profiles;
mod steps;
mod sums;
mod threads;
mod traceback;
mod word;

use std::sync::Mutex;

use num_bigint::BigUint;

use crate::kernel::error::Result;
use crate::run::{Run, Tally};
use crate::solve::tour::quotient::network::Network;
use order::Planner;
use profiles::Profiles;
use steps::{Slots, Steps};
use word::Word;

/// The slices of a sweep that is shared or checkpointed.
const SLICES: usize = 16;

/// What came of the first pass.
pub enum Preparation {
    Ready(Box<dyn Sweep>),
    /// It listed more profiles than it might.
    OverBudget,
    /// A profile or a pairing would not fit a word, or the network is not one to sweep.
    TooWide,
}

/// The second pass over one network, whatever the width of its profiles.
pub trait Sweep {
    /// The number of circuits.
    fn count(&self, label: &str, run: &Run) -> Result<BigUint>;

    /// The same through a tally, so that it can be shared or resumed.
    fn count_in_slices(&self, label: &str, run: &Run) -> Result<BigUint>;

    /// The links of the circuit of each rank, which must be below the count.
    fn unrank(&self, ranks: Vec<BigUint>, run: &Run) -> Result<Vec<Vec<u32>>>;
}

/// Chooses an order and makes the first pass, which may list `budget` profiles.
///
/// The network must be the remainder of a partial circuit.
pub fn prepare(network: &Network, budget: u64, run: &Run) -> Result<Preparation> {
    const STATES_PER_PROFILE: f64 = 12.0;
    /// No order brings a straight sweep of this many states, per vertex, within reach.
    const HOPELESS: f64 = 1e40;
    let too_dense = network.links.len() > network.nodes.len() * <u128 as Word>::BITS / 2;
    let is_short = network.nodes.len() < 3 || (1..3).contains(&network.length);
    if is_short || !network.conflicts.is_empty() || too_dense {
        return Ok(Preparation::TooWide);
    }
    let planner = Planner::new(network);
    let straight = planner.straight();
    if straight.states() > HOPELESS * network.nodes.len() as f64 {
        return Ok(Preparation::TooWide);
    }
    let order = planner.improve(straight, budget as f64 * STATES_PER_PROFILE, run)?;
    let states = order.states();
    let slots = Slots::new(network, order.vertices);
    log::debug!("a sweep has {} slots, and about {states:.1e} states", slots.width);
    match slots.bits {
        ..=64 => Passes::<u64>::prepare(network, &slots, budget, run),
        65..=128 => Passes::<u128>::prepare(network, &slots, budget, run),
        _ => Ok(Preparation::TooWide),
    }
}

struct Passes<K> {
    steps: Steps<K>,
    profiles: Profiles<K>,
    width: usize,
    most_ends: usize,
}

impl<K: Word> Passes<K> {
    fn prepare(network: &Network, slots: &Slots, budget: u64, run: &Run) -> Result<Preparation> {
        let steps = Steps::<K>::new(network, slots);
        let Some(profiles) = Profiles::list(&steps, budget, run)? else {
            return Ok(Preparation::OverBudget);
        };
        let mut most_ends = slots.width / 2 * 2;
        if most_ends > <u64 as Word>::ENDS {
            let ends = |&profile: &K| steps.steps[0].ends(profile);
            most_ends = profiles.layers.iter().flatten().map(ends).max().unwrap_or(0);
        }
        if most_ends > <u128 as Word>::ENDS {
            return Ok(Preparation::TooWide);
        }
        Ok(Preparation::Ready(Box::new(Self { steps, profiles, width: slots.width, most_ends })))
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
    fn count(&self, label: &str, run: &Run) -> Result<BigUint> {
        self.count_through(&self.profiles, (Some(label), self.profiles.bytes()), run)
    }

    fn unrank(&self, ranks: Vec<BigUint>, run: &Run) -> Result<Vec<Vec<u32>>> {
        if self.most_ends <= <u64 as Word>::ENDS {
            traceback::unrank::<K, u64>(&self.steps, &self.profiles, ranks, run)
        } else {
            traceback::unrank::<K, u128>(&self.steps, &self.profiles, ranks, run)
        }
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
        // A slice uses every thread and all the memory, so the slices run one at a time.
        let exclusive = Mutex::new(());
        let tally = run.tally(label, slices, |slice| {
            let _alone = exclusive.lock().expect("a worker panicked");
            let held = 2 * self.profiles.bytes();
            run.require_memory(held)?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Options;
    use crate::solve::tour::quotient::network::{Link, Node, Site};

    /// The circuits of all 12 vertices of a complete graph, which are 11!/2.
    fn complete_graph<K: Word, W: Word>() -> Result<BigUint> {
        let network = Network {
            nodes: vec![Node { site: Site::At((0, 0)), required: true }; 12],
            links: (0..12).flat_map(|u| (0..u).map(move |v| Link::between(u, v))).collect(),
            length: 12,
            ..Network::default()
        };
        let run = Run::new(&Options::default());
        let steps = Steps::<K>::new(&network, &Slots::new(&network, (0..12).collect()));
        let profiles = Profiles::list(&steps, u64::MAX, &run)?.expect("the budget is no limit");
        layer::count::<K, W>(&steps, &profiles, (None, 0), &run)
    }

    #[test]
    fn both_widths_of_word_give_the_same_count() {
        assert_eq!(complete_graph::<u64, u128>(), Ok(19_958_400u32.into()));
        assert_eq!(complete_graph::<u128, u64>(), Ok(19_958_400u32.into()));
    }
}
