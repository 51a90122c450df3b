//! The automorphisms of a graph with coloured vertices and labelled edges, by individualisation and
//! refinement (McKay and Piperno, "Practical graph isomorphism, II", 2014).
//!
//! A vertex's colour is refined by those of its neighbours, in a way that every automorphism keeps.
//! Marking one vertex after another leads to a colouring that tells all apart. An automorphism that
//! fixes the earlier marked vertices is then sought for each image that the next could have, so the
//! orbits' sizes multiply to the group's order. Colours are hashes: a collision can leave the
//! order unknown, but gives no false symmetry, since every map is verified on the edges.

use std::hash::BuildHasher;

use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::algo::graph::UnionFind;
use crate::kernel::budget;
use crate::kernel::error::Result;
use crate::kernel::graph::Lists;

pub type Permutation = Vec<u32>;
type Colours = Vec<u64>;

pub struct Automorphisms {
    pub generators: Vec<Permutation>,
    /// The order of the whole group, unless the work ran out. The generators are valid either way.
    pub order: Option<BigUint>,
}

/// A colour for any value.
pub fn colour(value: impl std::hash::Hash) -> u64 {
    // Sums of these must seldom collide, which the hasher's one multiplication does not give. And
    // it takes any run of zeros to zero, so something else comes first.
    let hash = FxBuildHasher.hash_one((u64::MAX, value));
    (hash ^ hash >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9).rotate_left(31)
}

struct Search<'a> {
    given: &'a [u64],
    /// Each vertex's neighbours in order, with the labels of the edges.
    links: Lists<(u32, i64)>,
    /// The colours before each vertex is marked, and that vertex; and the colours after the last.
    path: Vec<(Colours, u32)>,
    last: Colours,
    work_left: u64,
}

fn total(colours: &[u64]) -> u64 {
    colours.iter().fold(0, |sum, &each| sum.wrapping_add(each))
}

fn alike(colours: &[u64], wanted: u64) -> Vec<u32> {
    (0..).zip(colours).filter(|each| *each.1 == wanted).map(|each| each.0).collect()
}

impl Search<'_> {
    /// Until no class of vertices splits further.
    fn refined(&mut self, mut colours: Colours) -> Result<Colours> {
        let mut classes = 0;
        loop {
            budget::poll()?;
            let work = 4 * self.links.values().len() + 20 * colours.len();
            self.work_left = self.work_left.saturating_sub(work as u64);
            let before = std::mem::replace(&mut classes, FxHashSet::from_iter(&colours).len());
            if classes <= before || self.work_left == 0 {
                return Ok(colours);
            }
            let next = |(vertex, &own): (u32, &u64)| {
                let around = self.links.of(vertex).iter();
                let around = around.map(|&(other, label)| colour((colours[other as usize], label)));
                colour((own, around.fold(0, u64::wrapping_add)))
            };
            colours = (0..).zip(&colours).map(next).collect();
        }
    }

    fn marked(&mut self, mut colours: Colours, vertex: u32, level: usize) -> Result<Colours> {
        colours[vertex as usize] = colour((colours[vertex as usize], level));
        self.refined(colours)
    }

    fn is_automorphism(&self, map: &[u32]) -> bool {
        let keeps = |(vertex, &image): (u32, &u32)| {
            let has = |&(other, label): &(u32, i64)| {
                self.links.of(image).binary_search(&(map[other as usize], label)).is_ok()
            };
            self.given[vertex as usize] == self.given[image as usize]
                && self.links.of(vertex).iter().all(has)
        };
        FxHashSet::from_iter(map).len() == map.len() && (0..).zip(map).all(keeps)
    }

    /// One that takes the path's colours before `level` to `theirs`, with the vertex that the path
    /// marks there going to `image`.
    fn extended(
        &mut self,
        theirs: &[u64],
        level: usize,
        image: u32,
    ) -> Result<Option<Permutation>> {
        let theirs = self.marked(theirs.to_vec(), image, level)?;
        let ours = self.path.get(level + 1).map_or(&self.last, |next| &next.0);
        if self.work_left == 0 || total(ours) != total(&theirs) {
            return Ok(None);
        }
        // Most symmetries move few vertices, so those that have one colour in both are tried in place.
        let places: FxHashMap<u64, u32> = theirs.iter().copied().zip(0..).collect();
        let guess = |(vertex, own): (u32, &u64)| match theirs[vertex as usize] == *own {
            true => Some(vertex),
            false => places.get(own).copied(),
        };
        let map: Option<Permutation> = (0..).zip(ours).map(guess).collect();
        if let found @ Some(_) = map.filter(|map| self.is_automorphism(map)) {
            return Ok(found);
        }
        let Some((ours, marked)) = self.path.get(level + 1) else { return Ok(None) };
        for image in alike(&theirs, ours[*marked as usize]) {
            match self.extended(&theirs, level + 1, image)? {
                None if self.work_left > 0 => {}
                found => return Ok(found),
            }
        }
        Ok(None)
    }
}

/// Each edge is given once, with its label. The search gives up after about `work` nanoseconds.
pub fn automorphisms(
    colours: &[u64],
    edges: &[([u32; 2], i64)],
    work: u64,
) -> Result<Automorphisms> {
    let arcs = edges.iter().flat_map(|&([u, v], label)| [(u, (v, label)), (v, (u, label))]);
    let mut arcs = Vec::from_iter(arcs);
    arcs.sort_unstable();
    let (links, path) = (Lists::new(colours.len(), arcs.into_iter()), Vec::new());
    let mut search = Search { given: colours, links, path, last: Vec::new(), work_left: work };
    let mut current = search.refined(colours.to_vec())?;
    while search.work_left > 0 {
        let mut sizes: FxHashMap<u64, u32> = FxHashMap::default();
        current.iter().for_each(|&each| *sizes.entry(each).or_default() += 1);
        let shared = (0..).zip(&current).filter(|each| sizes[each.1] > 1);
        // In a regular structure, such as the lines of a torus, a mark in a small class tells little.
        let Some((vertex, _)) = shared.max_by_key(|each| sizes[each.1]) else { break };
        budget::require(16 * (search.path.len() * colours.len()) as u64)?;
        let next = search.marked(current.clone(), vertex, search.path.len())?;
        search.path.push((std::mem::replace(&mut current, next), vertex));
    }
    search.last = current;

    let (mut generators, mut order) = (Vec::new(), BigUint::from(1u8));
    let mut orbits = UnionFind::new(colours.len());
    for level in (0..search.path.len()).rev() {
        let (before, vertex) = search.path[level].clone();
        let candidates = alike(&before, before[vertex as usize]);
        for &image in &candidates {
            if search.work_left > 0
                && orbits.find(image) != orbits.find(vertex)
                && let Some(map) = search.extended(&before, level, image)?
            {
                // The order is a product of orbits only if the marks were told apart.
                let mut earlier = search.path[..level].iter().map(|step| step.1);
                if map[vertex as usize] != image || earlier.any(|x| map[x as usize] != x) {
                    search.work_left = 0;
                }
                (0..).zip(&map).for_each(|(from, &to)| orbits.unite(from, to));
                generators.push(map);
            }
        }
        let leader = orbits.find(vertex);
        order *= candidates.into_iter().filter(|&each| orbits.find(each) == leader).count();
    }
    Ok(Automorphisms { generators, order: (search.work_left > 0).then_some(order) })
}

/// The members of the generated group but the identity, the generators first, and `most` at most.
pub fn members(generators: &[Permutation], most: usize) -> Vec<Permutation> {
    let Some(first) = generators.first() else { return Vec::new() };
    let mut found = vec![Permutation::from_iter(0..first.len() as u32)];
    let (mut seen, mut next) = (FxHashSet::from_iter(found.clone()), 0);
    while next < found.len() && found.len() <= most {
        for by in generators {
            let product: Permutation = found[next].iter().map(|&at| by[at as usize]).collect();
            found.extend(seen.insert(product.clone()).then_some(product));
        }
        next += 1;
    }
    found.into_iter().skip(1).take(most).collect()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn all_permutations(size: u32) -> Vec<Permutation> {
        let Some(last) = size.checked_sub(1) else { return vec![Vec::new()] };
        let inserted = |shorter: Permutation| {
            (0..=shorter.len()).map(move |at| [&shorter[..at], &[last], &shorter[at..]].concat())
        };
        all_permutations(last).into_iter().flat_map(inserted).collect()
    }

    #[test]
    fn the_group_is_the_one_that_brute_force_finds() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..300 {
            let (size, density) = (random.random_range(1..=6), random.random_range(0.0..1.0));
            let colours = Vec::from_iter((0..size).map(|_| u64::from(random.random_bool(0.1))));
            let pairs = (0..size).flat_map(|u| (0..u).map(move |v| [u, v]));
            let pairs = Vec::from_iter(pairs.filter(|_| random.random_bool(density)));
            let edges = Vec::from_iter(pairs.iter().map(|&x| (x, random.random_bool(0.1).into())));
            let keeps = |map: &Permutation| {
                let kept = |&(ends, label): &([u32; 2], i64)| {
                    let [u, v] = ends.map(|end| map[end as usize]);
                    edges.contains(&([u.max(v), u.min(v)], label))
                };
                edges.iter().all(kept) && map.iter().map(|&x| &colours[x as usize]).eq(&colours)
            };
            let expected = all_permutations(size).into_iter().filter(keeps).count();
            let found = automorphisms(&colours, &edges, u64::MAX).unwrap();
            assert_eq!(found.order, Some(expected.into()), "{colours:?} {edges:?}");
            let all = members(&found.generators, usize::MAX);
            assert!(all.len() + 1 == expected && all.iter().all(keeps));
        }
    }

    #[test]
    fn refinement_alone_does_not_tell_a_hexagon_from_two_triangles() {
        let ring =
            |first: u32, size: u32| (0..size).map(move |x| [first + x, first + (x + 1) % size]);
        let edges = Vec::from_iter(ring(0, 6).chain(ring(6, 3)).chain(ring(9, 3)).map(|x| (x, 0)));
        let found = automorphisms(&[0; 12], &edges, u64::MAX).unwrap();
        assert_eq!(found.order, Some((12u32 * 72).into()));
        assert_eq!(automorphisms(&[0; 12], &edges, 1000).unwrap().order, None);
    }
}
