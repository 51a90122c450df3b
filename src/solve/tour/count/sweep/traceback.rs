//! The circuit of a given rank, read backwards from the layers of a sweep.
//!
//! The ways to reach a state are those of its sources, end to end in a fixed order. So a rank among
//! them names one source and a rank there, and each rank below the count names its own circuit.
//! Only one layer in about the square root of their number is kept; the others are made again.

use num_bigint::BigUint;

use super::catalogue::Catalogue;
use super::layer::Layer;
use super::pairing::changed;
use super::profiles::Profiles;
use super::steps::{Step, Steps};
use super::word::Word;
use crate::kernel::error::{Result, bail};
use crate::run::Run;

/// A circuit from some step on: its state there, its rank among the ways to that, and its links.
struct Trace<K, W> {
    profile: K,
    pairing: W,
    rank: BigUint,
    links: Vec<u32>,
}

/// The links of the circuit of each rank.
pub fn unrank<K: Word, W: Word>(
    steps: &Steps<K>,
    profiles: &Profiles<K>,
    ranks: Vec<BigUint>,
    run: &Run,
) -> Result<Vec<Vec<u32>>> {
    let (count, stride) = (steps.steps.len(), steps.steps.len().isqrt());
    let bytes = |layers: &[Layer<W>]| layers.iter().map(Layer::bytes).sum::<u64>();
    let pair = |step: usize| (&profiles.layers[step][..], &profiles.layers[step + 1][..]);
    let catalogue = Catalogue::new();

    let (mut kept, mut layer) = (Vec::new(), Layer::first(&catalogue));
    for step in 0..(count - 1) / stride * stride {
        let held = profiles.bytes() + bytes(&kept);
        let after = layer.next(&steps.steps[step], pair(step), held, run)?;
        let before = std::mem::replace(&mut layer, after);
        kept.extend(step.is_multiple_of(stride).then_some(before));
    }
    kept.push(layer);

    let last = |rank| Trace { profile: steps.last, pairing: W::zero(), rank, links: Vec::new() };
    let mut traces: Vec<_> = ranks.into_iter().map(last).collect();
    while let Some(mut layer) = kept.pop() {
        let span = kept.len() * stride..count.min((kept.len() + 1) * stride);
        let mut segment = Vec::new();
        for step in span.start..span.end - 1 {
            let held = profiles.bytes() + bytes(&kept) + bytes(&segment);
            let after = layer.next(&steps.steps[step], pair(step), held, run)?;
            segment.push(std::mem::replace(&mut layer, after));
        }
        segment.push(layer);
        for (step, layer) in span.zip(segment).rev() {
            for trace in &mut traces {
                run.check()?;
                trace.step_back(&steps.steps[step], &profiles.layers[step], &layer)?;
            }
        }
    }
    Ok(traces.into_iter().map(|trace| trace.links).collect())
}

impl<K: Word, W: Word> Trace<K, W> {
    fn step_back(&mut self, step: &Step<K>, sources: &[K], layer: &Layer<W>) -> Result<()> {
        for choice in &step.choices {
            let (from, is_allowed) = step.backward(choice, self.profile);
            let Some(source) = sources.binary_search(&from).ok().filter(|_| is_allowed) else {
                continue;
            };
            let states = layer.states(source, step.ends(from));
            let change = changed::<W>(step.change(choice, from, self.profile), step.ends(from));
            for (state, &pairing) in states.pairings.iter().enumerate() {
                if change(pairing) != Some(self.pairing) {
                    continue;
                }
                let ways = BigUint::from_bytes_le(states.count(state));
                if self.rank < ways {
                    (self.profile, self.pairing) = (from, pairing);
                    self.links.extend(choice.links.iter().flatten());
                    return Ok(());
                }
                self.rank -= ways;
            }
        }
        bail!(Failed, "a sweep has fewer circuits than were counted")
    }
}
