//! A certificate for a count of placements: an order for the checker's sweep if a narrow one is at
//! hand, or else the list of the solutions and a refutation of any other.

use std::ops::ControlFlow;

use super::board::{self, Flattened};
use super::optimise::{self, Knowledge};
use super::problem::{Problem, variable};
use super::sweep::checkable_orders;
use super::{cubes, list, tally};
use crate::algo::forms::choose_for_clauses;
use crate::kernel::check::classes;
use crate::kernel::check::place::{exclusion, same_sums, spot_images};
use crate::kernel::check::recount::Sweep;
use crate::kernel::constraint::Var;
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::Spot;
use crate::kernel::proof::{Claim, ClassesCertificate, CountCertificate, Step};
use crate::kernel::question::place::Puzzle;
use crate::run::Run;
use crate::solve::recount::{FEW_STATES, MANY_STATES, narrow_order, swept_classes};
use crate::solve::{Count, Finding, Obstacle, Outcome, Request};

/// A list of so many is tried before a wide sweep, and one of so many after it.
const SHORT_LIST: u32 = 2000;
const LONG_LIST: u32 = 50_000;

/// The solutions, and the steps that refute any other.
type Listing = (Vec<Vec<Var>>, Vec<Step>);

fn note(solutions: &mut Vec<Vec<Var>>, inputs: &[Spot]) -> Result<ControlFlow<()>> {
    let mut solution = Vec::from_iter(inputs.iter().copied().map(variable));
    solution.sort_unstable();
    solutions.push(solution);
    Ok(ControlFlow::Continue(()))
}

/// `problem` is that of `flat`, with any further constraints that the checker adds too.
fn refute_others(
    flat: &Flattened,
    problem: Problem,
    mut solutions: Vec<Vec<Var>>,
    run: &Run,
) -> Result<Option<Listing>> {
    solutions.sort_unstable();
    let (given, inputs) = (flat.problem.roles.len(), problem.spot_count());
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

/// Certifies the ways of a solution in two stages, unless they are too many to list.
pub fn certify_ways(
    puzzle: &Puzzle,
    flat: &Flattened,
    solution: &[Spot],
    run: &Run,
) -> Result<Option<(Claim, Vec<Step>)>> {
    let ways = puzzle.expressions.stages.as_ref().map_or(1, |stages| stages.ways);
    if ways > LONG_LIST.into() || !puzzle.expressions.unknowns.is_empty() {
        return Ok(None);
    }
    let same_choice = same_sums(&flat.chosen, &flat.problem.assignment(solution));
    let (problem, mut all) = (flat.problem.restricted(same_choice), Vec::new());
    list::for_each(&problem, Subset::TRIVIAL, run, &mut |inputs, _| note(&mut all, inputs))?;
    Ok(refute_others(flat, problem, all, run)?.map(|(solutions, steps)| {
        let (count, best, order, distinct) = (ways.into(), None, None, None);
        (Claim::Count(CountCertificate { count, best, order, solutions, distinct }), steps)
    }))
}

/// A count by a list in cubes. A shard has only its own solutions, and no certificate.
pub fn in_cubes(puzzle: &Puzzle, request: Request, run: &Run) -> Result<Outcome> {
    let lowered = board::lower(puzzle, run)?;
    let is_narrowed = lowered.layout.is_narrowed();
    let group = spot_images(puzzle, &lowered.layout).filter(|_| request.distinct);
    if request.distinct && group.is_none() {
        run.require_undivided("a certified count of these classes")?;
    }
    let flat = board::flatten(puzzle, lowered, run)?;
    let (problem, given) = (&flat.problem, flat.problem.roles.len());
    let best = match puzzle.is_optimum() {
        true => optimise::settle(problem, run)?.incumbent.score(),
        false => None,
    };
    let floor = flat.aim(puzzle).or(best);
    let wanted = floor.map_or_else(|| problem.clone(), |floor| problem.clone().reaching(floor));
    let (solutions, steps) = cubes::list(&wanted, LONG_LIST as usize, run)?;

    let optimum = problem.goal.as_ref().zip(best).map(|(goal, best)| goal.value(best));
    let classes = group.filter(|_| steps.is_some()).map(|x| classes::of_list(&solutions, &x));
    let count = Count {
        total: solutions.len().into(),
        distinct: classes.clone().map(|classes| classes.1),
        turns: classes.map(|classes| classes.0 as u32),
        optimum: optimum.filter(|_| !solutions.is_empty()),
        beside: solutions.is_empty().then_some(Finding::Impossible(Obstacle::Exhausted)),
        ..Count::default()
    };
    let added = (wanted.roles.len() - given + solutions.len()) as u32;
    let claim = Claim::Count(CountCertificate {
        count: count.total.clone(),
        best: optimum.map(|best| best.to_string()),
        order: None,
        solutions,
        distinct: count.distinct.clone().map(|count| ClassesCertificate { count, orders: vec![] }),
    });
    let certificate = steps.map(|steps| (claim, flat.derivation.carry_over(steps, added)));
    let counted = Outcome::counted(count, cubes::METHOD);
    Ok(Outcome { certificate, is_narrowed, plan: flat.derivation.plan, ..counted })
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
    let (problem, mut plan) = (&flat.problem, flat.derivation.plan.clone());

    let system = problem.system_with(flat.aim(puzzle));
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
            let mut all = Vec::new();
            tally::for_each(puzzle, Request::default(), run, &mut |_, x, _| note(&mut all, x))?;
            let flat =
                board::flatten_by(puzzle, board::lower(puzzle, run)?, choose_for_clauses, run)?;
            let best = flat.problem.goal.as_ref().zip(*optimum).map(|(goal, x)| goal.reaching(x));
            let wanted =
                flat.aim(puzzle).or(best).into_iter().fold(flat.problem.clone(), Problem::reaching);
            (list, plan) = (refute_others(&flat, wanted, all, run)?, flat.derivation.plan);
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
    Ok(Outcome { certificate, is_narrowed, plan, ..counted })
}
