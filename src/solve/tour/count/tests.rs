//! The sweep, inclusion-exclusion and the backtracker against each other, and against trying every set of
//! links.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::backtrack::{self, Outcome, Partial};
use super::inclusion_exclusion::InclusionExclusion;
use super::sweep::{self, Preparation};
use crate::run::{Options, Run};
use crate::solve::tour::conflict_sweep::ConflictSweep;
use crate::solve::tour::quotient::network::{Link, Network, Node, Site};

fn random_network(random: &mut impl Rng, vertices: u32, links: u32) -> Network {
    let node = |v| Node { site: Site::At((v / 3, v % 3)), required: random.random_bool(0.2) };
    let nodes = (0..vertices).map(node).collect();
    let has_parity = random.random_bool(0.5);
    let link = |_| {
        let u = random.random_range(0..vertices);
        let ends = [u, (u + random.random_range(1..vertices)) % vertices];
        Link { ends, odd: has_parity && random.random(), forced: random.random_bool(0.02) }
    };
    let links = (0..links).map(link).collect();
    let slack = [0, 0, 1, 2, 5][random.random_range(0..5)];
    let (length, odd) = (vertices.saturating_sub(slack).max(3), has_parity && random.random());
    Network { nodes, links, length, odd, conflicts: Vec::new() }
}

/// Extends a path of links, whose first vertex is its least, in every way.
fn closings(network: &Network, vertices: &mut Vec<u32>, links: &mut Vec<usize>) -> u64 {
    let at = vertices[vertices.len() - 1];
    let mut found = 0;
    for (index, link) in network.links.iter().enumerate().filter(|(_, l)| l.ends.contains(&at)) {
        let next = link.other(at);
        links.push(index);
        if vertices.len() < network.length as usize {
            if next > vertices[0] && !vertices.contains(&next) {
                vertices.push(next);
                found += closings(network, vertices, links);
                vertices.pop();
            }
        } else if next == vertices[0] && links[0] < index {
            let odd = links.iter().filter(|&&link| network.links[link].odd).count() % 2 == 1;
            let visits =
                (0..).zip(&network.nodes).all(|(v, n)| !n.required || vertices.contains(&v));
            let uses =
                network.links.iter().enumerate().all(|(i, l)| !l.forced || links.contains(&i));
            found += u64::from(odd == network.odd && visits && uses);
        }
        links.pop();
    }
    found
}

/// The circuits, on which every way to list or count them must agree.
fn count_every_way(network: &Network) -> u64 {
    let run = Run::new(&Options { threads: Some(1), ..Options::default() });
    let incidence = network.incidence();
    let (mut root, outcome) = Partial::new(network, &incidence);
    let (guide, mut listed) = (vec![false; network.links.len()], 0u64);
    let flow = backtrack::for_each((root.clone(), outcome), &guide, None, &run, |_| {
        listed += 1;
        Ok(ControlFlow::Continue(()))
    });
    assert!(flow.unwrap().is_continue());
    if let Some(sum) = InclusionExclusion::new(network).filter(|sum| sum.additions() < 1e8) {
        assert_eq!(sum.count("sum", &run), Ok(listed.into()), "{network:?}");
    }
    if outcome == Outcome::Open
        && backtrack::probe(&mut root, network.links.len(), &run).unwrap() == Outcome::Open
    {
        let expected = BigUint::from(listed);
        for group in [Vec::new(), backtrack::symmetries(network, 1 << 22).unwrap()] {
            let in_units = backtrack::count_in_units((&root, &group), ("units", 7), u64::MAX, &run);
            assert_eq!(in_units.unwrap().as_ref(), Some(&expected), "{network:?}");
        }
        let rest = root.remainder();
        if rest.length >= 3 && network.conflicts.is_empty() {
            let Ok(Preparation::Ready(sweep)) = sweep::prepare(&rest, u64::MAX, &run) else {
                panic!("no sweep of {network:?}");
            };
            assert_eq!(sweep.count("whole", &run).as_ref(), Ok(&expected), "{network:?}");
            assert_eq!(sweep.count_in_slices("slices", &run), Ok(expected), "{network:?}");
        }
    }
    listed
}

#[test]
fn a_count_by_orbits_agrees_with_the_others_on_networks_that_turn() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    let mut with_circuits = 0;
    for _ in 0..200 {
        let (turns, sector) = [(2, 5), (3, 4), (4, 3), (6, 2), (12, 1)][random.random_range(0..5)];
        let size = turns * sector;
        let mut network = random_network(&mut random, size, 2 * sector + 1);
        let turned = |link: &Link, by| Link { ends: link.ends.map(|x| (x + by) % size), ..*link };
        let images = |link| (0..turns).map(move |turn| turned(link, turn * sector));
        network.links = network.links.iter().flat_map(images).collect();
        for vertex in sector as usize..size as usize {
            network.nodes[vertex].required = network.nodes[vertex - sector as usize].required;
        }
        assert!(!backtrack::symmetries(&network, u64::MAX).unwrap().is_empty());
        with_circuits += u32::from(count_every_way(&network) > 0);
    }
    assert!(with_circuits > 30, "only {with_circuits} networks had a circuit");
}

#[test]
fn all_methods_agree_with_brute_force_on_small_multigraphs() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut with_circuits = 0;
    for _ in 0..800 {
        let vertices = random.random_range(3..10);
        let links = random.random_range(vertices..=3 * vertices);
        let network = random_network(&mut random, vertices, links);
        let expected: u64 =
            (0..vertices).map(|v| closings(&network, &mut vec![v], &mut vec![])).sum();
        assert_eq!(count_every_way(&network), expected, "{network:?}");
        with_circuits += u32::from(expected > 0);
    }
    assert!(with_circuits > 150);
}

#[test]
fn the_sweep_agrees_with_backtracking_on_wider_multigraphs() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let total: u64 = (0..20).map(|_| count_every_way(&random_network(&mut random, 18, 48))).sum();
    assert!(total > 1000);
}

#[test]
fn the_sweep_with_conflicts_finds_the_longest_circuits_that_backtracking_does() {
    let (mut random, run) = (Xoshiro256PlusPlus::seed_from_u64(3), Run::new(&Options::default()));
    let mut with_circuits = 0;
    for _ in 0..300 {
        let mut network = Network { length: 0, ..random_network(&mut random, 9, 22) };
        network.conflicts = vec![Vec::new(); network.links.len()];
        for _ in 0..20 {
            let [a, b] = [(); 2].map(|()| random.random_range(0..network.links.len()));
            if a != b && !network.links[a].forced && !network.links[b].forced {
                network.conflicts[a].push(b as u32);
                network.conflicts[b].push(a as u32);
            }
        }
        let Some(sweep) = ConflictSweep::new(&network) else { continue };
        let mut swept = sweep.sweep(true);
        assert!(swept.advance(u64::MAX, usize::MAX, &run).unwrap());
        let longest = ConflictSweep::longest(&swept).filter(|(best, _)| best.score >= 3);
        let mut counts = (3..=9)
            .rev()
            .map(|length| (length, count_every_way(&Network { length, ..network.clone() })));
        let expected = counts.find(|count| count.1 > 0);
        with_circuits += u32::from(expected.is_some());
        assert_eq!(
            longest.map(|(best, links)| (best.score, links.len(), best.count)),
            expected.map(|(length, count)| (length.into(), length as usize, count.into())),
            "{network:?}"
        );
    }
    assert!(with_circuits > 100);
}
