//! The Metropolis walk, for a puzzle that asks for any pattern of two symbols with a given
//! symmetry.
//!
//! A move flips one orbit of cells. With no score and no number of pieces to keep, there is nothing
//! to cool for: the walk stays about where it often comes near a solution, and never freezes.

use rand::Rng;

use super::annealing::chance;
use super::circuit::Circuit;
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::graph::Subset;
use crate::kernel::model::place::Role;
use crate::run::Run;
use crate::solve::place::problem::variable;

/// The temperatures that it takes in turn, in broken constraints, and the flips at each.
const TEMPERATURES: [f64; 3] = [0.32, 0.26, 0.2];
const FLIPS: u32 = 4096;
/// Its share once it has come within so many constraints of a solution, and until then.
const NEAR: i64 = 2;
const NEAR_SHARE: f64 = 8.0;
const FAR_SHARE: f64 = 0.5;

pub fn build<'a>(Given { problem, run, .. }: Given<'a>) -> Option<impl Strategy<Knowledge> + 'a> {
    let suits = problem.goal.is_none()
        && problem.demanded != Subset::TRIVIAL
        && problem.armies.len() == 1
        && !problem.gates.is_empty()
        && !problem.roles.contains(&Role::Count);
    if !suits {
        return None;
    }
    let leader = move |spot| variable(problem.leader(problem.demanded, spot)).index();
    let spots: Vec<usize> = problem.spots().map(leader).collect();
    let (mut circuit, mut random) = (Circuit::new(problem, problem.demanded), run.random(7));
    let (mut temperatures, mut least) = (TEMPERATURES.into_iter().cycle(), circuit.broken);

    Some(move |known: &mut Knowledge, work: u64, run: &Run| {
        let end = circuit.work + work;
        while circuit.work < end
            && let Some(temperature) = temperatures.next()
        {
            run.check()?;
            for _ in 0..FLIPS {
                if circuit.broken == 0 {
                    let filled =
                        problem.spots().filter(|&spot| circuit.values[spots[spot as usize]]);
                    known.offer(problem, filled.collect(), "local search");
                    return Ok(Outlook::Retired);
                }
                let (spot, before) = (spots[random.random_range(0..spots.len())], circuit.broken);
                circuit.toggle(spot);
                circuit.settle();
                if random.random::<f64>() >= chance((circuit.broken - before) as f64 / temperature)
                {
                    circuit.toggle(spot);
                    circuit.settle();
                }
                least = least.min(circuit.broken);
                if circuit.work >= end && circuit.broken > 0 {
                    break;
                }
            }
        }
        Ok(Outlook::Share(if least <= NEAR { NEAR_SHARE } else { FAR_SHARE }))
    })
}
