//! The Metropolis walk, for a puzzle that asks for any pattern of two symbols with a given
//! symmetry.
//!
//! A move flips one orbit of cells. With no score and no number of pieces to keep, there is nothing
//! to cool for: the walk stays about where it often comes near a solution, and never freezes.
//! It keeps returning to the same patterns, so it remembers by their hashes how much each breaks. A
//! collision could only mislead the walk: a solution is read from the circuit.

use rand::Rng;

use super::annealing::chance;
use super::circuit::Circuit;
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::Role;
use crate::run::Run;
use crate::solve::place::problem::variable;

/// The temperatures that it takes in turn, in broken constraints, and the flips at each.
const TEMPERATURES: [f64; 3] = [0.26, 0.23, 0.2];
const FLIPS: u32 = 4096;
/// The patterns that it remembers, and the work of looking one up.
const REMEMBERED: usize = 1 << 14;
const LOOKUP_WORK: u64 = 30;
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
    let keys: Vec<u64> = (0..=spots.len()).map(|_| random.random()).collect();
    let (mut hash, mut remembered) = (keys[0], vec![(0, 0); REMEMBERED]);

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
                let flipped = hash ^ keys[spot];
                let entry = &mut remembered[(flipped % REMEMBERED as u64) as usize];
                let is_new = entry.0 != flipped;
                if is_new {
                    circuit.toggle(spot);
                    circuit.settle();
                    *entry = (flipped, circuit.broken);
                }
                let rise = (entry.1 - before) as f64;
                let is_taken = random.random::<f64>() < chance(rise / temperature);
                if is_taken {
                    hash = flipped;
                }
                if is_taken != is_new {
                    circuit.toggle(spot);
                    circuit.settle();
                }
                circuit.work += LOOKUP_WORK;
                least = least.min(circuit.broken);
                if circuit.work >= end && circuit.broken > 0 {
                    break;
                }
            }
        }
        Ok(Outlook::Share(if least <= NEAR { NEAR_SHARE } else { FAR_SHARE }))
    })
}
