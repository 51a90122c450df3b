//! Counting circuits through all vertices by inclusion and exclusion, for small dense networks.
//!
//! Cut the circuit at one vertex or at its forced link, and `m` inner vertices are left. A walk of
//! `m` inner vertices is a path exactly when it misses none. So the paths are the walks within each
//! set of inner vertices, added or subtracted by the parity of the vertices left out. Walks are
//! counted by powers of the adjacency matrix: the time doubles with each vertex, however many links
//! there are, and no memory is needed.

use num_bigint::{BigInt, BigUint};

use crate::kernel::error::Result;
use crate::run::{Run, Tally};
use crate::solve::tour::quotient::network::Network;

/// The lowest vertices, whose subsets are worked on side by side.
const LANE_VERTICES: usize = 4;
const LANES: usize = 1 << LANE_VERTICES;
/// Past this many inner vertices the sum takes days.
const MAX_INNER: usize = 38;
/// A unit of work has at least 2 to this power sets, and there are at most 2 to that power units.
const MIN_SET_BITS: usize = 8;
const MAX_UNIT_BITS: usize = 12;

/// Numbers of walks, one for each subset of the lowest vertices.
type Lanes = [i64; LANES];

/// A network, cut open.
pub struct InclusionExclusion {
    /// For each inner vertex, the far end of each link to another, and whether it is odd.
    inner: Vec<Vec<(usize, bool)>>,
    /// The same for the two sides of the cut.
    sides: [Vec<(usize, bool)>; 2],
    /// Whether the cut is at a vertex, so that each circuit is walked in both directions.
    is_symmetric: bool,
    /// The parity that the walk must have, if any link is odd.
    odd: Option<bool>,
}

impl InclusionExclusion {
    /// `None` unless the circuits visit every vertex, with at most one forced link and no conflicts,
    /// and the network is small enough.
    pub fn new(network: &Network) -> Option<Self> {
        let count = network.nodes.len();
        let forced: Vec<_> = network.links.iter().filter(|link| link.forced).take(2).collect();
        let cut = forced.first().map_or([count as u32 - 1; 2], |link| link.ends);
        let is_plain = network.slack() == Some(0) && network.conflicts.is_empty();
        if !is_plain || forced.len() > 1 || !(LANE_VERTICES + 2..=MAX_INNER).contains(&count) {
            return None;
        }
        let inner: Vec<_> = (0..count as u32).filter(|vertex| !cut.contains(vertex)).collect();
        let links_at = |vertex: u32| {
            let links = network.links.iter().filter(|link| link.ends.contains(&vertex));
            links
                .filter_map(|link| Some((inner.binary_search(&link.other(vertex)).ok()?, link.odd)))
                .collect::<Vec<_>>()
        };
        let has_parity = network.odd || network.links.iter().any(|link| link.odd);
        let sum = Self {
            inner: inner.iter().map(|&vertex| links_at(vertex)).collect(),
            sides: cut.map(links_at),
            is_symmetric: forced.is_empty(),
            odd: has_parity.then(|| network.odd ^ forced.iter().any(|link| link.odd)),
        };
        // All the half walks together fit 61 bits, so the whole ones of all lanes fit 127.
        let degree = sum.inner.iter().map(Vec::len).max()?.max(1) as f64;
        let starts = sum.sides.iter().map(Vec::len).max()?.max(1) as f64;
        (starts * degree.powi(inner.len() as i32 / 2) < 2f64.powi(61)).then_some(sum)
    }

    /// The additions that a count takes.
    pub fn additions(&self) -> f64 {
        let arcs = self.inner.iter().map(|links| links.len() as f64 + 4.0).sum::<f64>() / 3.0;
        let steps = self.inner.len() as f64 / if self.is_symmetric { 2.0 } else { 1.0 };
        let passes = if self.odd.is_some() { 2.0 } else { 1.0 };
        passes * steps * arcs * (self.inner.len() as f64).exp2()
    }

    pub fn count(&self, label: &str, run: &Run) -> Result<BigUint> {
        let bits = self.inner.len() - LANE_VERTICES;
        let unit_bits = bits.saturating_sub(MIN_SET_BITS).min(MAX_UNIT_BITS);
        // With each odd link counted as -1, the even walks less the odd ones remain.
        let passes: &[_] = match self.odd {
            None => &[(false, false)],
            Some(odd) => &[(false, false), (true, odd)],
        };
        let tally = run.tally(label, 1 << unit_bits, |unit| {
            let (mut walker, mut sums) = (Walker::default(), [BigUint::ZERO, BigUint::ZERO]);
            for low in 0..1u64 << (bits - unit_bits) {
                if low % 1024 == 1023 {
                    run.check()?;
                }
                let set = ((unit as u64) << (bits - unit_bits) | low) << LANE_VERTICES;
                for &(signed, subtracted) in passes {
                    let walks = walker.signed_walks(self, set, signed);
                    sums[usize::from((walks < 0) != subtracted)] += walks.unsigned_abs();
                }
            }
            let mut tally = Tally::default();
            ["added", "subtracted"]
                .into_iter()
                .zip(sums)
                .for_each(|(name, sum)| tally.add(name, sum));
            Ok(tally)
        })?;
        // One shard's terms are no share of the count: they only cancel with those of the others.
        if run.options().shard.is_some_and(|shard| shard.of > 1) {
            return Ok(BigUint::ZERO);
        }
        let walks = BigInt::from(tally.get("added")) - BigInt::from(tally.get("subtracted"));
        Ok(walks.magnitude() / (passes.len() * if self.is_symmetric { 2 } else { 1 }))
    }
}

/// Buffers for the walks within one set.
#[derive(Default)]
struct Walker {
    /// The vertices in the set, each with where its even and its negative links end in `links`.
    members: Vec<(usize, usize, usize)>,
    links: Vec<u8>,
}

/// Walks by their last vertex.
type Walks = [Lanes; MAX_INNER];

/// Clears the lanes whose subset lacks the vertex.
fn within(vertex: usize, lanes: Lanes) -> Lanes {
    const MASKS: [Lanes; LANE_VERTICES + 1] = {
        let (mut masks, mut index) = ([[-1; LANES]; LANE_VERTICES + 1], 0);
        while index < LANE_VERTICES * LANES {
            let (vertex, lane) = (index / LANES, index % LANES);
            masks[vertex][lane] = -((lane >> vertex & 1) as i64);
            index += 1;
        }
        masks
    };
    let mask = &MASKS[vertex.min(LANE_VERTICES)];
    std::array::from_fn(|lane| lanes[lane] & mask[lane])
}

impl Walker {
    /// Takes the walks one link further.
    fn step(&self, walks: &Walks, longer: &mut Walks) {
        let mut start = 0;
        for &(vertex, middle, end) in &self.members {
            let mut sum = [0i64; LANES];
            for &next in &self.links[start..middle] {
                let more = &walks[usize::from(next)];
                sum = std::array::from_fn(|lane| sum[lane].wrapping_add(more[lane]));
            }
            for &next in &self.links[middle..end] {
                let fewer = &walks[usize::from(next)];
                sum = std::array::from_fn(|lane| sum[lane].wrapping_sub(fewer[lane]));
            }
            longer[vertex] = within(vertex, sum);
            start = end;
        }
    }

    /// Leaves the walks of `steps` links from a side in `buffers[steps % 2]`, and those of one link
    /// fewer in the other.
    fn walk(&self, side: &[(usize, bool)], signed: bool, steps: usize, buffers: &mut [Walks; 2]) {
        for &(vertex, odd) in side {
            let sign = if signed && odd { -1 } else { 1 };
            buffers[0][vertex] = within(vertex, buffers[0][vertex].map(|walks| walks + sign));
        }
        for step in 0..steps {
            let [even, odd] = buffers;
            if step % 2 == 0 { self.step(even, odd) } else { self.step(odd, even) }
        }
    }

    /// The terms of the sum for `set` with each subset of the lowest vertices.
    fn signed_walks(&mut self, sum: &InclusionExclusion, set: u64, signed: bool) -> i128 {
        let count = sum.inner.len();
        let is_member = |vertex: usize| vertex < LANE_VERTICES || set >> vertex & 1 == 1;
        self.members.clear();
        self.links.clear();
        for vertex in (0..count).filter(|&vertex| is_member(vertex)) {
            let [middle, end] = [false, true].map(|negative| {
                let links = sum.inner[vertex].iter();
                let kept = links.filter(|link| is_member(link.0) && (signed && link.1) == negative);
                self.links.extend(kept.map(|link| link.0 as u8));
                self.links.len()
            });
            self.members.push((vertex, middle, end));
        }
        // The two halves of a walk meet at a vertex.
        let (long, short) = (count / 2, (count - 1) / 2);
        let mut buffers = [[[0; LANES]; MAX_INNER]; 2];
        self.walk(&sum.sides[0], signed, long, &mut buffers);
        let other_half = (!sum.is_symmetric).then(|| {
            let mut buffers = [[[0; LANES]; MAX_INNER]; 2];
            self.walk(&sum.sides[1], signed, short, &mut buffers);
            buffers
        });
        let (first, second) =
            (&buffers[long % 2], &other_half.as_ref().unwrap_or(&buffers)[short % 2]);
        let term = |lane: usize| {
            let products = self.members.iter().map(|&(vertex, ..)| {
                i128::from(first[vertex][lane]) * i128::from(second[vertex][lane])
            });
            let left_out = count as u32 - (set | lane as u64).count_ones();
            products.sum::<i128>() * if left_out.is_multiple_of(2) { 1 } else { -1 }
        };
        (0..LANES).map(term).sum()
    }
}
