//! A certificate for a count of placements: an order for the checker's sweep if a narrow one is at
//! hand, or else the list of the solutions and a refutation of any other.

use std::ops::ControlFlow;

use super::board::{self, Flattened};
use super::optimise::{self, Knowledge};
use super::problem::variable;
use super::sweep::checkable_orders;
use super::tally;
use crate::kernel::check::classes;
use crate::kernel::check::place::{exclusion, spot_images};
use crate::kernel::check::recount::Sweep;
use crate::kernel::constraint::Var;
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::proof::{Claim, ClassesCertificate, CountCertificate, Step};
use crate::kernel::question::place::Puzzle;
use crate::run::Run;
use crate::solve::recount::{FEW_STATES, MANY_STATES, narrow_order, swept_classes};
use crate::solve::{Count, Finding, Outcome, Request};

/// A list of so many is tried before a wide sweep, and one of so many after it.
const SHORT_LIST: u32 = 2000;
const LONG_LIST: u32 = 50_000;

/// The solutions, and the steps that refute any other.
type Listing = (Vec<Vec<Var>>, Vec<Step>);

/// Only those count that score `floor` or more.
fn list_and_refute(
    puzzle: &Puzzle,
    flat: &Flattened,
    floor: Option<i64>,
    run: &Run,
) -> Result<Option<Listing>> {
    let mut solutions = Vec::new();
    tally::for_each(puzzle, Request::default(), run, &mut |_, inputs, _| {
        let mut solution = Vec::from_iter(inputs.iter().copied().map(variable));
        solution.sort_unstable();
        solutions.push(solution);
        Ok(ControlFlow::Continue(()))
    })?;
    solutions.sort_unstable();

    let mut problem = flat.problem.clone();
    let (given, inputs) = (problem.roles.len(), problem.spot_count());
    if let Some(floor) = floor {
        problem = problem.reaching(floor);
    }
    run.require_memory(48 * solutions.len() as u64 * u64::from(inputs))?;
    let problem = problem.restricted(solutions.iter().map(|each| exclusion(each, inputs)));

    let mut known = Knowledge::new(&problem);
    if let Some(stop) = optimise::settle_and_certify(&problem, None, &mut known, run)? {
        return Err(Error::Stopped(stop));
    }
    ensure!(known.incumbent.solution().is_none(), Failed, "a defect: the list lacks a solution");
    let refutation = known.incumbent.certificate().filter(|_| known.incumbent.is_certified());
    let added = (problem.roles.len() - given) as u32;
    Ok(refutation.map(|x| (solutions, flat.derivation.carry_over(x.steps.to_vec(), added))))
}

/// Adds a certificate to a count, unless it is too large for both kinds.
pub fn certify(puzzle: &Puzzle, counted: Outcome, run: &Run) -> Result<Outcome> {
    let Finding::Count(count) = &counted.finding else { return Ok(counted) };
    let Count { total, optimum, distinct, .. } = &**count;
    run.note_stage("the certificate of the count", None);
    let lowered = board::lower(puzzle, run)?;
    let is_narrowed = lowered.layout.is_narrowed();
    let group =
        distinct.as_ref().and_then(|count| Some((count, spot_images(puzzle, &lowered.layout)?)));
    let flat = board::flatten(puzzle, lowered, run)?;
    let (problem, aim) = (&flat.problem, flat.aim(puzzle));
    let floor = aim.or(problem.goal.as_ref().zip(*optimum).map(|(goal, best)| goal.reaching(best)));

    let system = problem.system_with(aim);
    let score = optimum.map_or(Vec::new(), |_| problem.objective().collect());
    let (sweep, orders) =
        (Sweep { system: &system, score: &score, edges: None }, checkable_orders(problem));
    let (mut swept, mut list, mut distinct) = (None, None, None);
    // Only a list shows which symmetries the expressions keep.
    let wants_list =
        group.is_some() && !puzzle.expressions.is_empty() && *total <= LONG_LIST.into();
    for (states, longest) in [(FEW_STATES, SHORT_LIST), (MANY_STATES, LONG_LIST)] {
        swept = if wants_list { None } else { narrow_order(&sweep, &orders, states, total)? };
        if swept.is_some() {
            break;
        }
        if *total <= longest.into() {
            list = list_and_refute(puzzle, &flat, floor, run)?;
            break;
        }
    }
    match (group, &swept, &list) {
        (Some((count, group)), Some(swept), _) if puzzle.expressions.is_empty() => {
            distinct = swept_classes(&sweep, swept, &group, count)?;
        }
        (Some((count, group)), _, Some(list)) if classes::of_list(&list.0, &group).1 == *count => {
            distinct = Some(ClassesCertificate { count: count.clone(), orders: Vec::new() });
        }
        _ => {}
    }
    let is_certified = swept.is_some() || list.is_some();
    let ((solutions, steps), order) = (list.unwrap_or_default(), swept.map(|swept| swept.0));
    let (count, best) = (total.clone(), optimum.map(|best| best.to_string()));
    let claim = Claim::Count(CountCertificate { count, best, order, solutions, distinct });
    let certificate = is_certified.then_some((claim, steps));
    Ok(Outcome { certificate, is_narrowed, plan: flat.derivation.plan, ..counted })
}
