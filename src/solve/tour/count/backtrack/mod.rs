//! Backtracking on links, following forced moves.
//!
//! Each node of the search takes one free link or drops it, so the branches share no circuit and
//! miss none. The search holds only the decisions that lead to the current node.

mod orbits;
mod partial;

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub use orbits::symmetries;
pub use partial::{Outcome, Partial};

use crate::algo::symmetry::search::Permutation;
use crate::kernel::error::Result;
use crate::run::{Run, Shard, Tally};

/// The most parts that a search is split into.
pub const MAX_UNITS: usize = 4096;
/// The nodes between two looks at the clock.
const NODES_PER_CHECK: u64 = 256;

/// Visits each completion of an open partial circuit, until a callback breaks.
///
/// `pick` names a free link to branch on, and `pause` is called every [`NODES_PER_CHECK`] nodes.
fn walk(
    partial: &mut Partial,
    pick: impl Fn(&Partial) -> u32,
    mut pause: impl FnMut() -> Result<ControlFlow<()>>,
    mut visit: impl FnMut(&Partial) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    let mut taken = Vec::new();
    let mut outcome = Outcome::Open;
    for node in 1u64.. {
        if node % NODES_PER_CHECK == 0 && pause()?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        if outcome == Outcome::Open {
            let link = pick(partial);
            taken.push((link, partial.mark()));
            outcome = partial.decide(link, true);
            continue;
        }
        if outcome == Outcome::Circuit && visit(partial)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        let Some((link, mark)) = taken.pop() else { break };
        partial.undo(mark);
        outcome = partial.decide(link, false);
    }
    Ok(ControlFlow::Continue(()))
}

/// A free link of an open partial circuit that is good to branch on.
pub fn branch(partial: &Partial) -> u32 {
    partial.free_links(partial.tightest()).next().expect("an open vertex has free links").0
}

/// Visits each circuit that completes `root`, or those of one shard.
///
/// Links marked in `guide` are tried first. If they are a circuit, it is reached with no
/// backtracking, and the next ones differ from it only in the far corner.
pub fn for_each(
    (mut root, outcome): (Partial, Outcome),
    guide: &[bool],
    shard: Option<Shard>,
    run: &Run,
    mut visit: impl FnMut(&Partial) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    let cubes = match shard {
        Some(_) if outcome == Outcome::Open => split(&root, &[], MAX_UNITS, run)?,
        _ => vec![(Cube::new(), 1)],
    };
    let pick = |partial: &Partial| {
        let mut links = partial.free_links(partial.tightest()).map(|arc| arc.0);
        links.find(|&link| guide[link as usize]).unwrap_or_else(|| branch(partial))
    };
    let Shard { index, of } = shard.unwrap_or(Shard { index: 1, of: 1 });
    let start = root.mark();
    for (cube, _) in cubes.iter().skip(index as usize - 1).step_by(of as usize) {
        let flow = match if cube.is_empty() { outcome } else { enter(&mut root, cube) } {
            Outcome::Dead => ControlFlow::Continue(()),
            Outcome::Circuit => visit(&root)?,
            Outcome::Open => {
                walk(&mut root, pick, || run.check().map(ControlFlow::Continue), &mut visit)?
            }
        };
        if flow.is_break() {
            return Ok(flow);
        }
        root.undo(start);
    }
    Ok(ControlFlow::Continue(()))
}

/// Drops each link that fails at once when taken, and takes each that fails when dropped.
pub fn probe(partial: &mut Partial, links: usize, run: &Run) -> Result<Outcome> {
    for link in 0..links as u32 {
        if u64::from(link) % NODES_PER_CHECK == 0 {
            run.check()?;
        }
        for take in [true, false] {
            if !partial.is_free(link) {
                break;
            }
            let mark = partial.mark();
            let outcome = partial.decide(link, take);
            partial.undo(mark);
            if outcome == Outcome::Dead {
                match partial.decide(link, !take) {
                    Outcome::Open => {}
                    settled => return Ok(settled),
                }
            }
        }
    }
    Ok(Outcome::Open)
}

/// Knuth's estimate of the nodes below an open partial circuit, from random descents.
///
/// It depends on the network alone. It is seldom far too high, but may be far too low.
pub fn estimate_nodes(partial: &mut Partial, descents: u32, run: &Run) -> Result<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let start = partial.mark();
    let mut nodes = 0.0;
    for _ in 0..descents {
        run.check()?;
        let mut width = 1.0_f64;
        while width.is_finite() {
            nodes += 2.0 * width;
            let (link, mark, take) = (branch(partial), partial.mark(), random.random::<bool>());
            let other_is_open = partial.decide(link, !take) == Outcome::Open;
            partial.undo(mark);
            if partial.decide(link, take) == Outcome::Open {
                width *= if other_is_open { 2.0 } else { 1.0 };
            } else if other_is_open {
                partial.undo(mark);
                partial.decide(link, !take);
            } else {
                break;
            }
        }
        partial.undo(start);
    }
    Ok(nodes / f64::from(descents))
}

/// Decisions that lead from the root to a node.
type Cube = Vec<(u32, bool)>;

fn enter(partial: &mut Partial, cube: &Cube) -> Outcome {
    cube.iter().fold(Outcome::Open, |_, &(link, take)| partial.decide(link, take))
}

/// About `wanted` nodes whose circuits, each times its weight, add up to all. Without a group, each
/// circuit lies below exactly one.
fn split(
    root: &Partial,
    group: &[Permutation],
    wanted: usize,
    run: &Run,
) -> Result<Vec<(Cube, u64)>> {
    let mut partial = root.clone();
    let start = partial.mark();
    let (mut open, mut circuits) =
        (VecDeque::from(orbits::representatives(root, group, run)?), Vec::new());
    while open.len() + circuits.len() < wanted
        && let Some((cube, weight)) = open.pop_front()
    {
        run.check()?;
        partial.undo(start);
        if enter(&mut partial, &cube) == Outcome::Circuit {
            circuits.push((cube, weight));
            continue;
        }
        let (link, mark) = (branch(&partial), partial.mark());
        for take in [true, false] {
            let longer = || ([cube.as_slice(), &[(link, take)]].concat(), weight);
            match partial.decide(link, take) {
                Outcome::Open => open.push_back(longer()),
                Outcome::Circuit => circuits.push(longer()),
                Outcome::Dead => {}
            }
            partial.undo(mark);
        }
    }
    circuits.extend(open);
    Ok(circuits)
}

/// The nodes that a count may still visit, shared between its threads.
struct Allowance {
    spent: AtomicU64,
    nodes: u64,
}

impl Allowance {
    fn new(nodes: u64) -> Self {
        Self { spent: AtomicU64::new(0), nodes }
    }

    fn is_spent(&self) -> bool {
        self.spent.load(Ordering::Relaxed) > self.nodes
    }

    /// The circuits below a node; too few if the allowance runs out.
    fn count_below(&self, root: &Partial, cube: &Cube, run: &Run) -> Result<u64> {
        let mut partial = root.clone();
        let outcome = enter(&mut partial, cube);
        let mut circuits = u64::from(outcome == Outcome::Circuit);
        if outcome == Outcome::Open && !self.is_spent() {
            let pause = || {
                run.check()?;
                self.spent.fetch_add(NODES_PER_CHECK, Ordering::Relaxed);
                Ok(if self.is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            };
            let _halted = walk(&mut partial, branch, pause, |_| {
                circuits += 1;
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(circuits)
    }
}

/// The completions of an open partial circuit, on one thread, unless that takes over `nodes` nodes.
pub fn count_within(root: &Partial, nodes: u64, run: &Run) -> Result<Option<u64>> {
    let allowance = Allowance::new(nodes);
    let circuits = allowance.count_below(root, &Cube::new(), run)?;
    Ok((!allowance.is_spent()).then_some(circuits))
}

/// The same in `units` units of a tally, with the help of a group that keeps the completions. In a
/// shard or under a checkpoint, `nodes` must be no limit.
pub fn count_in_units(
    (root, group): (&Partial, &[Permutation]),
    (label, units): (&str, usize),
    nodes: u64,
    run: &Run,
) -> Result<Option<BigUint>> {
    let cubes = split(root, group, units, run)?;
    let allowance = Allowance::new(nodes);
    let tally = run.tally(label, cubes.len(), |unit| {
        let mut tally = Tally::default();
        let (cube, weight) = &cubes[unit];
        tally.add("tours", allowance.count_below(root, cube, run)? * weight);
        Ok(tally)
    })?;
    Ok((!allowance.is_spent()).then(|| tally.get("tours")))
}
