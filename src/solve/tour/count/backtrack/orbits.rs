//! Parts of a search that stand for their images under the network's symmetries.
//!
//! Decide every link of one orbit, and the circuits fall into patterns. A symmetry takes the
//! circuits of a pattern one to one to those of its image. So only the least pattern of each class
//! is searched, and counted once for each member. What fixes that pattern then goes on with another
//! orbit.

use std::collections::VecDeque;

use super::{Cube, Outcome, Partial, branch, enter};
use crate::algo::symmetry::search::{Permutation, automorphisms, colour, members};
use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::tour::quotient::network::Network;

/// An orbit has two to the power of its size in patterns, so a larger group gives way to a subgroup.
const MOST_SYMMETRIES: usize = 8;
/// The members of a large group that are tried for that subgroup.
const TRIED_MEMBERS: usize = 256;

/// A group of symmetries less the identity, each as the images of the links. Finding it may take
/// about `work` nanoseconds.
pub fn symmetries(network: &Network, work: u64) -> Result<Vec<Permutation>> {
    // The links are the first vertices of a graph, and the network's own vertices follow.
    let links = network.links.len() as u32;
    let of_links = network.links.iter().map(|link| colour((0, link.odd, link.forced)));
    let of_nodes = network.nodes.iter().map(|node| colour((1, node.required)));
    let colours = Vec::from_iter(of_links.chain(of_nodes));
    let mut edges = Vec::new();
    for (number, link) in (0..).zip(&network.links) {
        edges.extend(link.ends.map(|end| ([number, links + end], 0)));
        let rivals = network.conflicts.get(number as usize).into_iter().flatten();
        edges.extend(rivals.filter(|&&rival| rival < number).map(|&rival| ([number, rival], 1)));
    }
    let mut found = automorphisms(&colours, &edges, work)?.generators;
    found.iter_mut().for_each(|images| images.truncate(links as usize));

    let mut group = Vec::new();
    for member in members(&found, TRIED_MEMBERS) {
        let larger = members(&[group.as_slice(), &[member]].concat(), MOST_SYMMETRIES);
        if larger.len() < MOST_SYMMETRIES {
            group = larger;
        }
    }
    Ok(group)
}

/// Nodes whose circuits, each times its weight, add up to those of `root`. The group must keep those.
pub fn representatives(
    root: &Partial,
    group: &[Permutation],
    run: &Run,
) -> Result<Vec<(Cube, u64)>> {
    const MOST_CUBES: usize = 1024;
    let mut partial = root.clone();
    let start = partial.mark();
    let (mut open, mut cubes) = (VecDeque::from([(Cube::new(), 1, Vec::from_iter(group))]), vec![]);
    while let Some((cube, weight, group)) = open.pop_front() {
        run.check()?;
        partial.undo(start);
        let is_open = enter(&mut partial, &cube) == Outcome::Open;
        if !is_open || group.is_empty() || open.len() + cubes.len() > MOST_CUBES {
            cubes.push((cube, weight));
            continue;
        }
        let link = branch(&partial);
        let mut orbit = Vec::from_iter(group.iter().map(|by| by[link as usize]).chain([link]));
        orbit.sort_unstable();
        orbit.dedup();
        for_each_pattern(&mut partial, &orbit, &mut cube.clone(), &mut |partial, cube| {
            let own = || orbit.iter().map(|&link| partial.is_taken(link));
            let compared = |by: &Permutation| {
                own().cmp(orbit.iter().map(|&link| partial.is_taken(by[link as usize])))
            };
            if group.iter().all(|by| compared(by).is_le()) {
                let fixing =
                    Vec::from_iter(group.iter().copied().filter(|by| compared(by).is_eq()));
                let images = (group.len() + 1) / (fixing.len() + 1);
                open.push_back((cube.clone(), weight * images as u64, fixing));
            }
        });
    }
    Ok(cubes)
}

/// Visits each way to decide the free links of an orbit that is not seen to fail.
fn for_each_pattern(
    partial: &mut Partial,
    orbit: &[u32],
    cube: &mut Cube,
    visit: &mut dyn FnMut(&Partial, &Cube),
) {
    let Some(&link) = orbit.iter().find(|&&link| partial.is_free(link)) else {
        return visit(partial, cube);
    };
    let mark = partial.mark();
    for take in [true, false] {
        cube.push((link, take));
        match partial.decide(link, take) {
            Outcome::Open => for_each_pattern(partial, orbit, cube, visit),
            Outcome::Circuit => visit(partial, cube),
            Outcome::Dead => {}
        }
        cube.pop();
        partial.undo(mark);
    }
}
