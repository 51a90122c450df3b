//! The circuit of a network that has a given rank, in an order that depends on the network alone.
//!
//! The circuits with a link come before those without it, so a count tells on which side a rank
//! lies. Where a sweep can hold what is left, its layers do the rest at once.

use num_bigint::BigUint;

use super::backtrack::{self, Outcome, Partial};
use super::choose::Counter;
use super::sweep::{self, Preparation};
use crate::kernel::error::{Result, bail};
use crate::run::Run;
use crate::solve::tour::quotient::network::Network;

/// The links of the circuit of each rank. The ranks must be in order, and below the count.
/// `by_sweep` says whether a sweep made that count, and so is known to be affordable.
pub fn unrank(
    network: &Network,
    ranks: Vec<BigUint>,
    by_sweep: bool,
    run: &Run,
) -> Result<Vec<Vec<u32>>> {
    let incidence = network.incidence();
    let (mut partial, mut outcome) = Partial::new(network, &incidence);
    if outcome == Outcome::Open {
        outcome = backtrack::probe(&mut partial, network.links.len(), run)?;
    }

    // The sides without a link that are still to be searched, each with its ranks.
    let (mut ranks, mut later) = (ranks, Vec::new());
    let mut circuits = Vec::new();
    loop {
        run.check()?;
        let found = match outcome {
            _ if ranks.is_empty() => Some(Vec::new()),
            Outcome::Dead => bail!(Failed, "a network has fewer circuits than were counted"),
            Outcome::Circuit => Some(vec![partial.taken().collect(); ranks.len()]),
            Outcome::Open if by_sweep => swept(&partial, &ranks, run)?,
            Outcome::Open => None,
        };
        if let Some(found) = found {
            circuits.extend(found);
            let Some((link, mark, rest)) = later.pop() else { return Ok(circuits) };
            partial.undo(mark);
            (outcome, ranks) = (partial.decide(link, false), rest);
            continue;
        }

        let link = partial.closing_link().unwrap_or_else(|| backtrack::branch(&partial));
        let mark = partial.mark();
        outcome = partial.decide(link, true);
        let with_link = match outcome {
            Outcome::Open => Counter::new(run).circuits(&partial.remainder())?,
            settled => u8::from(settled == Outcome::Circuit).into(),
        };
        let rest = ranks.split_off(ranks.partition_point(|rank| *rank < with_link));
        later.push((link, mark, rest.into_iter().map(|rank| rank - &with_link).collect()));
    }
}

/// The completions of these ranks, unless no sweep can hold the rest of the network.
fn swept(partial: &Partial, ranks: &[BigUint], run: &Run) -> Result<Option<Vec<Vec<u32>>>> {
    if partial.closing_link().is_some() {
        return Ok(None);
    }
    let Preparation::Ready(sweep) = sweep::prepare(&partial.remainder(), u64::MAX, run)? else {
        return Ok(None);
    };
    // The remainder lists the free links first. The others stand for what is already taken.
    let free: Vec<u32> = partial.free().collect();
    let whole = |links: Vec<u32>| {
        let chosen = links.into_iter().filter_map(|link| free.get(link as usize).copied());
        chosen.chain(partial.taken()).collect()
    };
    Ok(Some(sweep.unrank(ranks.to_vec(), run)?.into_iter().map(whole).collect()))
}
