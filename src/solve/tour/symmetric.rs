//! Finding a symmetric tour by joining cycles in the quotient of the graph.
//!
//! A circuit through a network from `fold` is a symmetric tour, if it has the network's parity.
//! Parity counts how often it winds round the centre, which joining does not steer. So a wrong one
//! is tried again with another move pinned near the centre. Failure says nothing.

use rand::seq::IndexedRandom;

use super::decide::can_pin;
use super::find::{Candidates, TwoFactor};
use super::lazy::filled;
use super::tuning::{CENTRAL_LINKS, PARITY_ATTEMPTS, joining_budget};
use crate::kernel::error::Result;
use crate::kernel::lower::tour::{TourProblem, edge};
use crate::run::Run;
use crate::solve::tour::quotient::cases;
use crate::solve::tour::quotient::fold::fold;
use crate::solve::tour::quotient::network::{Incidence, Network};
use crate::solve::tour::quotient::route::Route;
use crate::solve::tour::quotient::subject::Subject;

/// A tour as a cycle of vertices, with the hub if it is open.
pub fn attempt(problem: &TourProblem, run: &Run) -> Result<Option<Vec<u32>>> {
    let vertices = problem.graph.vertex_count();
    if Subject::is_tiny_size(vertices) || !problem.can_fold(problem.demanded) {
        return Ok(None);
    }
    let subject = Subject::new(problem, vertices, run)?;
    let positions = (0..vertices).map(|vertex| problem.layout.position(vertex));
    let (rows, cols) = positions.fold((0, 0), |far, at| (at.0.max(far.0), at.1.max(far.1)));
    let centre = (rows.div_ceil(2), cols.div_ceil(2));
    for folded in cases::wanted(&subject).iter().flat_map(|case| fold(&subject, case)) {
        if let Some(links) = circuit(&folded.network, centre, run)? {
            let moves = links.into_iter().flat_map(|link| folded.moves(&subject, link));
            return Ok(Some(Route::of_moves(&subject, moves).cycle(&subject)));
        }
    }
    Ok(None)
}

/// The links of a circuit through every vertex.
fn circuit(network: &Network, centre: (u32, u32), run: &Run) -> Result<Option<Vec<u32>>> {
    if network.slack() != Some(0) {
        return Ok(None);
    }
    let incidence = network.incidence();
    let forced = network.links.iter().filter(|link| link.forced).map(|link| link.ends.into());
    let mut central: Vec<_> = network.links.iter().filter(|link| link.odd).collect();
    central.sort_by_key(|link| {
        let place = network.nodes[link.ends[0] as usize].position();
        place.map(|(row, col)| row.abs_diff(centre.0).max(col.abs_diff(centre.1)))
    });
    central.truncate(CENTRAL_LINKS);
    let mut random = run.random(3);
    for attempt in 0..PARITY_ATTEMPTS {
        let extra =
            central.choose(&mut random).filter(|_| attempt > 0).map(|link| link.ends.into());
        let pinned: Vec<(u32, u32)> = forced.clone().chain(extra).collect();
        let mut pairs: Vec<_> = pinned.iter().map(|&(u, v)| edge(u, v)).collect();
        pairs.sort_unstable();
        if !can_pin(&pinned) || !pairs.is_sorted_by(|a, b| a < b) {
            continue;
        }
        let free = |vertex: u32| {
            let mut others: Vec<_> = incidence.of(vertex).iter().map(|arc| arc.1).collect();
            others.retain(|&to| !pinned.contains(&(vertex, to)) && !pinned.contains(&(to, vertex)));
            others.sort_unstable();
            others.dedup();
            others.into_iter()
        };
        let graph = Candidates::new(network.length, free, pinned.clone());
        let budget = joining_budget(network.length);
        let joiner = filled(TwoFactor::new(&graph), |_| false, &[], run, attempt)?;
        let Some(mut joiner) = joiner else { continue };
        if !joiner.advance(budget, run)? {
            return Ok(None);
        }
        if let Some(links) = with_parity(network, &incidence, joiner.cycles.vertices(0)) {
            return Ok(Some(links));
        }
    }
    Ok(None)
}

/// A link for each step of the cycle, such that they have the network's parity.
fn with_parity(network: &Network, incidence: &Incidence, cycle: &[u32]) -> Option<Vec<u32>> {
    let link = |number: u32| &network.links[number as usize];
    let between =
        |[u, v]: [u32; 2]| incidence.of(u).iter().filter(move |arc| arc.1 == v).map(|arc| arc.0);
    let steps = cycle.iter().zip(cycle.iter().cycle().skip(1));
    let chosen = steps.map(|(&u, &v)| between([u, v]).max_by_key(|&number| link(number).forced));
    let mut links: Vec<_> = chosen.collect::<Option<_>>()?;
    if (links.iter().filter(|&&number| link(number).odd).count() % 2 == 1) != network.odd {
        let (number, twin) = links.iter_mut().find_map(|number| {
            let twin =
                between(link(*number).ends).find(|&twin| link(twin).odd != link(*number).odd)?;
            Some((number, twin))
        })?;
        *number = twin;
    }
    Some(links)
}
