//! Every best placement in turn.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::backtrack::{Pause, SLICE, Tree, Walk};
use super::choices::Choices;
use super::problem::Problem;
use super::{clauses, exact_cover, optimise};
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::Spot;
use crate::run::{Method, Run};

/// Backtracking that has met no solution after this many slices leaves the list to the SAT solver.
const PATIENCE: u64 = (1 << 27) / SLICE;

/// Receives each placement with the method that found it, and says whether to go on.
pub type Visit<'a> = &'a mut dyn FnMut(&[Spot], &str) -> Result<ControlFlow<()>>;

fn has_symmetry(problem: &Problem, placement: &[Spot]) -> bool {
    problem.demanded.iter().all(|by| problem.image(by, placement) == placement)
}

/// Whether it is the first of its orbit that has the demanded symmetry.
pub fn leads_its_orbit(problem: &Problem, up_to: Subset, placement: &[Spot]) -> bool {
    let mut images = up_to.iter().skip(1).map(|by| problem.image(by, placement));
    !images.any(|other| *other < *placement && has_symmetry(problem, &other))
}

/// Only those that lead their orbits under the group.
pub fn for_each(problem: &Problem, up_to: Subset, run: &Run, visit: Visit) -> Result<()> {
    // Even without a goal this is worth doing first: it can count where a listing cannot.
    let known = optimise::settle(problem, run)?;
    let Some((first, best)) = known.incumbent.solution().zip(known.incumbent.score()) else {
        return Ok(());
    };
    let floor = problem.goal.as_ref().map(|_| best);

    let mut show = |placement: &[Spot], method: &str| {
        if !leads_its_orbit(problem, up_to, placement) {
            return Ok(ControlFlow::Continue(()));
        }
        visit(placement, method)
    };

    let is_auto = run.options().method == Method::Auto;
    let choices = is_auto.then(|| Choices::new(problem, problem.demanded)).flatten();
    let is_packing = choices.as_ref().is_some_and(Choices::is_packing);
    if is_auto && !is_packing && exact_cover::list(problem, floor, run, &mut show)? {
        return Ok(());
    }
    if let Some(choices) = &choices
        && let Some(tree) = Tree::new(choices)
    {
        let (mut walk, mut slices_left) = (Walk::new(tree.root(), Vec::new()), Some(PATIENCE));
        while slices_left != Some(0) {
            run.check()?;
            slices_left = slices_left.map(|left| left - 1);
            if let Pause::Solution(chosen) = walk.advance(&tree, floor, SLICE, false) {
                slices_left = None;
                if show(&choices.placement(&chosen), "backtracking")?.is_break() {
                    return Ok(());
                }
            }
            if walk.is_finished() {
                return Ok(());
            }
        }
    }

    // The solver may take long over a large board, so what is in hand comes first.
    let images = problem.symmetries().iter().map(|by| problem.image(by, first));
    let in_hand: BTreeSet<_> = images.filter(|other| has_symmetry(problem, other)).collect();
    for placement in &in_hand {
        if show(placement, &known.incumbent.method())?.is_break() {
            return Ok(());
        }
    }
    let implied = known.dual.consequences(problem, best);
    clauses::for_each(problem, floor, implied, run, &mut |found| {
        if in_hand.contains(found) { Ok(ControlFlow::Continue(())) } else { show(found, "SAT") }
    })
}
