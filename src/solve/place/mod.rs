//! Placements: the drivers for `place` and for puzzle files.
//!
//! Every question is a [`problem::Problem`] of linear constraints, which the SAT solver can always
//! answer. The other methods are accelerators, each used where the constraints have the shape that
//! it needs.

mod automorphisms;
mod backtrack;
mod board;
mod by_pieces;
mod choices;
mod clauses;
mod clique_cover;
mod count;
mod draw;
mod equivalences;
mod exact_cover;
mod export;
mod lex_leader;
mod list;
mod optimise;
mod part;
mod partition;
mod problem;
mod stages;
mod sweep;

pub use by_pieces::count_by_pieces;

use std::sync::Arc;

use num_bigint::BigUint;

pub use export::export;

use super::details::OrbitClass;
use super::{Count, Finding, Obstacle, Outcome, Request, Solution, Visit};
use crate::algo::portfolio::{Certificate, IMPOSSIBLE};
use crate::algo::symmetry::burnside;
use crate::kernel::board::subgroup_name;
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::{Layout, Spot};
use crate::kernel::proof::Claim;
use crate::kernel::question::Question;
use crate::run::Run;
use crate::sat::encode;
use equivalences::equivalences;

fn solution(layout: &Layout, placement: &[Spot]) -> Solution {
    Solution::Placement(encode::place::pieces(layout, placement))
}

/// The search's obstacle, in cells.
fn on_board(obstacle: &optimise::Obstacle, layout: &Layout) -> Obstacle {
    match *obstacle {
        optimise::Obstacle::Clash(spots) => Obstacle::Clash(spots.map(|spot| layout.cell(spot))),
        optimise::Obstacle::Cliques { ref parts, fixed, needed } => {
            let cells = |part: &Vec<Spot>| part.iter().map(|&spot| layout.cell(spot)).collect();
            Obstacle::Cliques { groups: parts.iter().map(cells).collect(), fixed, needed }
        }
    }
}

pub fn solve(question: &Question, run: &Run) -> Result<Outcome> {
    let puzzle = question.puzzle()?;
    if puzzle.expressions.stages.is_some() {
        return stages::solve(&puzzle, run);
    }
    let (problem, layout) = board::with_goal(&puzzle, run)?;
    let aim = board::aim(&puzzle, &problem);
    let optimum = problem.goal.as_ref().filter(|_| aim.is_none());
    if let Some(scoring) = optimum.cloned() {
        let layout = layout.clone();
        run.name_best(move |best, bound| {
            (encode::place::pieces(&layout, best), scoring.value(bound))
        });
    }
    let (known, stop) = optimise::settle_and_certify(&problem, aim, run)?;
    let (incumbent, method) = (&known.incumbent, known.incumbent.method());
    let found = incumbent.solution().filter(|_| aim.is_none() || incumbent.has_enough());
    let finding = match (found, stop) {
        (None, Some(stop)) => return Ok(Outcome::stopped(stop, &method)),
        (None, None) => Finding::Impossible(
            known.obstacle.as_ref().map_or(Obstacle::Exhausted, |why| on_board(why, &layout)),
        ),
        (Some(best), _) => {
            let best = solution(&layout, best);
            let Some(scoring) = optimum else { return Ok(Outcome::solution(best, &method)) };
            let stop = stop.filter(|_| !incumbent.is_closed());
            Finding::Optimum { best, bound: scoring.value(incumbent.bound()), stop }
        }
    };
    let proof = incumbent.certificate().filter(|_| incumbent.is_certified()).cloned();
    drop(known);
    let certificate = proof.map(|Certificate { bound, steps }| {
        let claim = match problem.goal.as_ref().filter(|_| bound != IMPOSSIBLE) {
            Some(scoring) => Claim::Bound { bound: scoring.value(bound).to_string() },
            None => Claim::Impossible,
        };
        (claim, Arc::unwrap_or_clone(steps))
    });
    Ok(Outcome { certificate, is_narrowed: layout.is_narrowed(), ..Outcome::new(finding, &method) })
}

pub fn count(question: &Question, request: Request, run: &Run) -> Result<Outcome> {
    let puzzle = question.puzzle()?;
    if puzzle.expressions.stages.is_some() {
        return stages::count(&puzzle, request, run);
    }
    let (problem, _) = board::problem(&puzzle, run)?;
    let name = |subgroup| format!("symmetry {}", subgroup_name(subgroup));
    let counted = count::count(&problem, None, &name(problem.demanded), run)?;
    let is_zero = counted.count == BigUint::ZERO;
    let mut count = Count::default();
    if request.distinct {
        if let Some(score) = counted.score {
            let fixed_by = |subgroup| {
                if subgroup == problem.demanded {
                    return Ok(counted.count.clone());
                }
                Ok(count::count(&problem.demanding(subgroup), Some(score), &name(subgroup), run)?
                    .count)
            };
            let (group, acting) =
                (problem.permutations.group, equivalences(&puzzle, &problem, run)?);
            let classes = burnside::orbits(group, acting, problem.demanded, fixed_by)?;
            let named = |burnside::OrbitClass { stabiliser, size, count }| OrbitClass {
                symmetry: subgroup_name(stabiliser),
                size,
                count,
            };
            count.orbits = classes.into_iter().map(named).collect();
        }
        count.distinct = Some(count.orbits.iter().map(|class| &class.count).sum());
    }
    count.total = counted.count;
    if is_zero {
        count.beside = Some(Finding::Impossible(Obstacle::Exhausted));
    } else if let Some((scoring, score)) = problem.goal.as_ref().zip(counted.score) {
        count.optimum = Some(scoring.value(score));
    }
    Ok(Outcome::counted(count, counted.method))
}

pub fn enumerate(question: &Question, request: Request, run: &Run, visit: Visit) -> Result<()> {
    run.require_undivided("a list of placements")?;
    let puzzle = question.puzzle()?;
    if puzzle.expressions.stages.is_some() {
        return stages::enumerate(&puzzle, request, run, visit);
    }
    let (problem, layout) = board::problem(&puzzle, run)?;
    let mut show = |placement: &[Spot], method: &str| {
        visit(Outcome::solution(solution(&layout, placement), method))
    };
    let up_to =
        if request.distinct { equivalences(&puzzle, &problem, run)? } else { Subset::TRIVIAL };
    match request.draws {
        Some(draws) => draw::draw(&problem, up_to, draws, run, &mut show),
        None => list::for_each(&problem, up_to, run, &mut show),
    }
}
