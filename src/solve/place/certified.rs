//! A certificate for a count of placements: an order for the checker's sweep if a narrow one is at
//! hand, or else the list of the solutions and a refutation of any other.

use std::ops::ControlFlow;

use super::board::{self, Flattened};
use super::optimise::{self, Knowledge};
use super::problem::variable;
use super::sweep::checkable_orders;
use super::tally;
use crate::kernel::check::place::exclusion;
use crate::kernel::check::recount::Sweep;
use crate::kernel::constraint::Var;
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::proof::{Claim, CountCertificate, Step};
use crate::kernel::question::place::Puzzle;
use crate::run::Run;
use crate::solve::recount::{FEW_STATES, MANY_STATES, narrow_order};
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
    let Count { total, optimum, .. } = &**count;
    run.note_stage("the certificate of the count", None);
    let lowered = board::lower(puzzle, run)?;
    let is_narrowed = lowered.layout.is_narrowed();
    let flat = board::flatten(puzzle, lowered, run)?;
    let (problem, aim) = (&flat.problem, flat.aim(puzzle));
    let floor = aim.or(problem.goal.as_ref().zip(*optimum).map(|(goal, best)| goal.reaching(best)));

    let system = problem.system_with(aim);
    let score = optimum.map_or(Vec::new(), |_| problem.objective().collect());
    let (sweep, orders) = (Sweep { system: &system, score: &score, edges: None }, checkable_orders(problem));
    let (mut order, mut list) = (None, None);
    for (states, longest) in [(FEW_STATES, SHORT_LIST), (MANY_STATES, LONG_LIST)] {
        order = narrow_order(&sweep, &orders, states, total)?;
        if order.is_some() {
            break;
        }
        if *total <= longest.into() {
            list = list_and_refute(puzzle, &flat, floor, run)?;
            break;
        }
    }
    let is_certified = order.is_some() || list.is_some();
    let (solutions, steps) = list.unwrap_or_default();
    let (count, best) = (total.clone(), optimum.map(|best| best.to_string()));
    let claim = Claim::Count(CountCertificate { count, best, order, solutions });
    let certificate = is_certified.then_some((claim, steps));
    Ok(Outcome { certificate, is_narrowed, plan: flat.derivation.plan, ..counted })
}
