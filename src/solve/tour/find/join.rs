//! Joining the cycles of a 2-factor into one, by a random walk over 2-factors.
//!
//! Two cycles join at once where an edge of each forms a quadrilateral with two unused edges. When
//! none is left, the walk flips a shortest alternating trail through an edge that leaves a small
//! cycle. Every flip keeps all degrees, so the factor stays full.

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::two_factor::{all_differ, edges};
use super::{Cycles, TwoFactor};
use crate::algo::graph::UnionFind;
use crate::kernel::error::Result;
use crate::run::Run;

/// Trails compared before one is flipped.
const TRIALS: usize = 6;
/// The chance of flipping a trail that adds a cycle, when no better one was found.
const UPHILL: f64 = 0.05;
/// One trace of the cycles pays for a flip for every so many vertices.
const VERTICES_PER_FLIP: usize = 256;

pub struct Joiner<'a> {
    pub factor: TwoFactor<'a>,
    /// The factor's cycles, whenever `advance` has returned.
    pub cycles: Cycles,
    /// The vertex maps, apart from the identity, that must keep the factor. They keep it at first.
    symmetries: &'a [Vec<u32>],
    random: Xoshiro256PlusPlus,
    /// How far a search for a trail may spread. It grows when searches fail.
    reach: usize,
}

impl<'a> Joiner<'a> {
    /// Every vertex of the factor must be full or skipped.
    pub fn new(
        factor: TwoFactor<'a>,
        symmetries: &'a [Vec<u32>],
        random: Xoshiro256PlusPlus,
    ) -> Self {
        Self { factor, cycles: Cycles::default(), symmetries, random, reach: 200 }
    }

    /// Walks for about `budget` more work. True once there is at most one cycle.
    pub fn advance(&mut self, budget: u64, run: &Run) -> Result<bool> {
        let end = self.factor.work.saturating_add(budget);
        loop {
            self.trace();
            if self.cycles.count() <= 1 || self.factor.work >= end {
                return Ok(self.cycles.count() <= 1);
            }
            run.check()?;
            if !self.symmetries.is_empty() {
                self.flip_with_images();
            } else if !self.join_quadrilaterals() {
                self.flip_trails();
            }
        }
    }

    fn trace(&mut self) {
        self.cycles.trace(&self.factor);
        self.factor.work += 1 + u64::from(self.factor.graph.vertex_count()) / 4;
    }

    /// Makes every join across a quadrilateral that one pass over the smaller cycles finds.
    fn join_quadrilaterals(&mut self) -> bool {
        let (graph, factor, cycles) = (self.factor.graph, &mut self.factor, &self.cycles);
        let mut joined = UnionFind::new(cycles.count() as usize);
        let (mut any, largest) = (false, cycles.largest());
        for cycle in (0..cycles.count()).filter(|&cycle| Some(cycle) != largest) {
            factor.work += cycles.vertices(cycle).len() as u64;
            for &a in cycles.vertices(cycle) {
                for &c in graph.neighbours(a) {
                    let Some(other) = cycles.containing(c).filter(|&other| other != cycle) else {
                        continue;
                    };
                    let (here, there) = (joined.find(cycle), joined.find(other));
                    if here == there {
                        continue;
                    }
                    let mut corners = factor
                        .loose_links(a)
                        .flat_map(|b| factor.loose_links(c).map(move |d| (b, d)));
                    if let Some((b, d)) = corners.find(|&(b, d)| graph.joins(b, d)) {
                        factor.exchange((a, b), (c, d));
                        joined.unite(here, there);
                        any = true;
                    }
                }
            }
        }
        any
    }

    /// The cycles but the largest, at most `most` of them, from a random one on.
    fn small_cycles(&mut self, most: usize) -> Vec<u32> {
        let (count, largest) = (self.cycles.count(), self.cycles.largest());
        let first = self.random.random_range(0..count);
        (first..count).chain(0..first).filter(|&cycle| Some(cycle) != largest).take(most).collect()
    }

    fn flip_trails(&mut self) {
        for cycle in
            self.small_cycles(1 + self.factor.graph.vertex_count() as usize / VERTICES_PER_FLIP)
        {
            if let Some(trail) = self.choose_trail(cycle) {
                self.factor.flip(edges(&trail));
            }
        }
    }

    fn choose_trail(&mut self, cycle: u32) -> Option<Vec<u32>> {
        let mut best: Option<(i32, Vec<u32>)> = None;
        for _ in 0..TRIALS {
            let Some(trail) = self.trail_leaving(cycle) else { continue };
            match self.cycles.change(&trail) {
                Some(..0) => return Some(trail),
                Some(change) if best.as_ref().is_none_or(|best| change < best.0) => {
                    best = Some((change, trail))
                }
                _ => {}
            }
        }
        best.filter(|best| best.0 == 0 || self.random.random_bool(UPHILL)).map(|best| best.1)
    }

    /// A closed alternating trail, used edge first, through a random unused edge out of the cycle.
    fn trail_leaving(&mut self, cycle: u32) -> Option<Vec<u32>> {
        let (factor, vertices) = (&mut self.factor, self.cycles.vertices(cycle));
        let first = self.random.random_range(0..vertices.len());
        let (a, c) = vertices[first..].iter().chain(&vertices[..first]).find_map(|&a| {
            factor.work += 1;
            let neighbours = factor.graph.neighbours(a);
            let c = *neighbours.get(self.random.random_range(0..neighbours.len().max(1)))?;
            (self.cycles.containing(c)? != cycle && !factor.uses(a, c)).then_some((a, c))
        })?;
        // An exit at the hub would spread the search over the whole board, so end there instead.
        let (a, c) = (a.max(c), a.min(c));
        let pick = usize::from(self.random.random::<bool>());
        let start = factor.loose_links(c).cycle().nth(pick)?;
        let closes = |factor: &TwoFactor, end: u32| factor.loose_links(a).any(|b| b == end);
        let Some(mut trail) =
            factor.find_trail(&[a, c], start, closes, self.reach, &mut self.random)
        else {
            self.reach +=
                usize::from(factor.outer_vertices().len() >= self.reach) * (self.reach / 16);
            return None;
        };
        trail.insert(0, trail[trail.len() - 1]);
        all_differ(edges(&trail)).then_some(trail)
    }

    /// Flips a trail together with its images, and takes that back if it adds cycles.
    fn flip_with_images(&mut self) {
        let cycle = self.small_cycles(1)[0];
        let Some(trail) = self.choose_trail(cycle) else { return };
        let mut all: Vec<_> = edges(&trail).collect();
        for image in self.symmetries {
            all.extend(edges(&trail).map(|(u, v)| (image[u as usize], image[v as usize])));
        }
        let is_free = |&(u, v): &(u32, u32)| self.factor.graph.joins(u, v);
        if !all_differ(all.iter().copied()) || !all.iter().all(is_free) {
            return;
        }
        let before = self.cycles.count();
        self.factor.flip(all.iter().copied());
        self.trace();
        if self.cycles.count() > before && !self.random.random_bool(UPHILL) {
            self.factor.flip(all.into_iter());
        }
    }
}
