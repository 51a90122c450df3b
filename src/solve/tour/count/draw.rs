//! Drawing tours uniformly.
//!
//! The solutions fall into strata, by size and by case of symmetry, and each stratum is counted
//! exactly. A uniform rank below the total then names one stratum and one of its solutions.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rand::Rng;

use super::choose::Counter;
use super::listing::Listing;
use super::unrank::unrank;
use super::{directions, list, networks, sizes};
use crate::algo::uniform::Ranks;
use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::tour::quotient::fold::Folded;
use crate::solve::tour::quotient::route::Route;
use crate::solve::tour::quotient::subject::Subject;

/// Solutions of one size: the circuits of a network, or else all that a list of that size has.
struct Stratum {
    size: u32,
    folded: Option<Folded>,
    by_sweep: bool,
    count: BigUint,
}

/// Shows so many independent draws.
pub fn draw(listing: &mut Listing, subject: &mut Subject, draws: u64, run: &Run) -> Result<()> {
    let (strata, weights) = strata(listing, subject, run)?;
    let mut ranks = Ranks::new(weights, subject.graph.vertex_count() as usize, run);
    let mut coins = run.random(COIN_STREAM);
    let mut left = draws;
    while left > 0 {
        let batch = ranks.batch(left, |stratum, ranks| {
            let stratum: &Stratum = &strata[stratum];
            subject.size = stratum.size;
            let directions = directions(listing.question, subject);
            let ranks = ranks.into_iter().map(|rank| rank / directions).collect();
            let routes = stratum.routes(subject, &listing.guide, ranks, run)?;
            Ok(routes.into_iter().map(|route| (route, directions)).collect())
        })?;
        // One solution stands for each orbit, so to keep only those is to draw orbits uniformly.
        for (route, directions) in batch {
            if left == 0 || !listing.is_wanted(subject, &route) {
                continue;
            }
            left -= 1;
            let is_reversed = directions == 2 && coins.random();
            if listing.show(subject, &route, is_reversed)?.is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

const COIN_STREAM: u64 = 4;

/// The strata, and how many times the solutions of each are counted in all.
fn strata(
    listing: &Listing,
    subject: &mut Subject,
    run: &Run,
) -> Result<(Vec<Stratum>, Vec<BigUint>)> {
    let (mut strata, mut weights) = (Vec::new(), Vec::new());
    for size in sizes(subject, false, run) {
        subject.size = size;
        if let Some(networks) = networks(subject, run) {
            for folded in networks {
                let mut counter = Counter::new(run);
                let count = counter.circuits(&folded.network)?;
                let by_sweep = counter.has_swept();
                strata.push(Stratum { size, folded: Some(folded), by_sweep, count });
            }
        } else {
            let mut count = BigUint::ZERO;
            list::for_each(subject, &listing.guide, None, run, &mut |_| {
                count += 1u8;
                Ok(ControlFlow::Continue(()))
            })?;
            strata.push(Stratum { size, folded: None, by_sweep: false, count });
        }
        let directions = directions(listing.question, subject);
        weights.extend(strata[weights.len()..].iter().map(|stratum| &stratum.count * directions));
    }
    Ok((strata, weights))
}

impl Stratum {
    /// The solutions of these ranks, which are in order.
    fn routes(
        &self,
        subject: &Subject,
        guide: &Route,
        ranks: Vec<BigUint>,
        run: &Run,
    ) -> Result<Vec<Route>> {
        if let Some(folded) = &self.folded {
            let route = |links: Vec<u32>| {
                Route::of_moves(subject, links.into_iter().flat_map(|l| folded.moves(subject, l)))
            };
            let circuits = unrank(&folded.network, ranks, self.by_sweep, run)?;
            return Ok(circuits.into_iter().map(route).collect());
        }
        let (mut routes, mut listed) = (Vec::new(), 0);
        list::for_each(subject, guide, None, run, &mut |route| {
            while ranks.get(routes.len()).and_then(BigUint::to_u64) == Some(listed) {
                routes.push(route.clone());
            }
            listed += 1;
            let is_done = routes.len() == ranks.len();
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(routes)
    }
}
