//! The short way for one army that only excludes: cliques give the bound, and a matching or a
//! repair search the placement. It takes time in proportion to the constraints, so it suits any
//! board.

use super::dual_bound::DualBound;
use super::{Knowledge, Obstacle, repair};
use crate::algo::portfolio::IMPOSSIBLE;
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::Role;
use crate::run::Run;
use crate::solve::place::choices::Choices;
use crate::solve::place::partition::Partition;

const METHOD: &str = "cliques";

pub fn pack(choices: &Choices, known: &mut Knowledge, run: &Run) -> Result<()> {
    let problem = choices.problem;
    if !choices.is_packing() || !problem.gates.is_empty() {
        return Ok(());
    }
    let partition = Partition::new(choices);
    if problem.demanded == Subset::TRIVIAL {
        limit_by_cliques(choices, &partition, known);
    } else if let Some(plain) = Choices::new(problem, Subset::TRIVIAL) {
        // Only cliques of spots are constraints that a certificate can cite.
        limit_by_cliques(&plain, &Partition::new(&plain), known);
    }

    let (limits, weight) = (problem.armies[0].limits, problem.armies[0].weight);
    let most = partition.bound(choices);
    if most < limits.at_least {
        known.incumbent.limit(IMPOSSIBLE, None, METHOD);
        return Ok(());
    }
    let most = limits.at_most.map_or(most, |limit| limit.min(most));
    if weight > 0 {
        known.incumbent.limit(weight * most as i64, None, METHOD);
    }

    let (wanted, kept) = match weight {
        1.. => (most, most),
        0 => (limits.at_least.max(1), most),
        _ => (limits.at_least, limits.at_least),
    };
    let chosen = choices.trimmed(repair::pack(choices, &partition, wanted, run)?, kept);
    if limits.admit(choices.pieces(&chosen)) {
        let method = if partition.solution.is_some() { "matching" } else { "local search" };
        known.offer(problem, choices.placement(&chosen), method);
    }
    Ok(())
}

fn limit_by_cliques(choices: &Choices, partition: &Partition, known: &mut Knowledge) {
    let problem = choices.problem;
    let cliques =
        partition.cliques.iter().map(|&clique| (choices.clique_constraints[clique as usize], -1));
    let mut multipliers: Vec<_> = cliques.chain(choices.settling.iter().copied()).collect();
    let needed = problem.armies[0].limits.at_least;
    if partition.bound(choices) < needed {
        let counts = problem.constraints().filter(|constraint| constraint.1 == Role::Count);
        multipliers.extend(counts.map(|constraint| (constraint.0, 1)));
        let steps = DualBound::new(problem, 0, multipliers).steps(problem, false);
        known.incumbent.limit(IMPOSSIBLE, Some(steps), METHOD);

        let spots =
            |part: &Vec<u32>| part.iter().map(|&item| choices.items[item as usize].spot).collect();
        let parts = partition.parts.iter().map(spots).collect();
        known.obstacle =
            Some(Obstacle::Cliques { parts, fixed: choices.forced.len() as u64, needed });
    } else if problem.armies[0].weight > 0 {
        known.limit_by(problem, DualBound::new(problem, 1, multipliers), METHOD);
    }
}
