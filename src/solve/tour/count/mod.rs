//! Counting and listing tours and longest paths.
//!
//! `choose` has the circuits of each network of the quotient counted, by `backtrack`, `sweep` or
//! `inclusion_exclusion`. `symmetric` and `table` turn those counts into the distinct count and its breakdowns.
//! `list` visits the solutions.

mod backtrack;
mod symmetric;
mod choose;
mod list;
mod inclusion_exclusion;
mod sweep;
mod table;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::quotient::network;
use super::quotient::route::Route;
use super::quotient::subject::Subject;
use crate::kernel::board::{Cell, MoveGraph};
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::model::tour::TourProblem;
use crate::kernel::question::TourQuestion;
use crate::run::{Method, Run};
use crate::sat::encode::tour::written_path;
use crate::solve::{Count, Finding, Outcome, Request, Solution, Visit, tour};
pub use choose::BEYOND_ANY_MEMORY;
use choose::{BACKTRACKING, Counter};
use symmetric::OrbitCounter;
use table::Table;

const BY_SAT: &str = "model counting";

fn refuse_senseless(question: &TourQuestion, request: Request, run: &Run) -> Result<()> {
    ensure!(
        !(request.by_ends && question.closed),
        Input,
        "a closed tour has no ends: drop the setting `by_ends`, or the setting `closed`"
    );
    if run.options().method == Method::Sat {
        run.require_undivided("the model-counting loop")?;
    }
    Ok(())
}

/// The subject that a settled "yes" leads to, and its solution.
fn subject_of<'a>(
    problem: &'a TourProblem<'a>,
    graph: &MoveGraph,
    cells: &[Cell],
    run: &Run,
) -> Result<(Subject<'a>, Route)> {
    let subject = Subject::new(problem, cells.len() as u32, run)?;
    let vertices: Vec<_> = cells.iter().filter_map(|&cell| graph.vertex(cell)).collect();
    let route = Route::along(&subject, &vertices);
    Ok((subject, route))
}

/// The number of solutions, with the breakdowns that the options ask for.
///
/// One solution is sought first. If there is none, that gives the reason and the proof; and for a
/// longest path it gives the length.
pub fn count(question: &TourQuestion, request: Request, run: &Run) -> Result<Outcome> {
    refuse_senseless(question, request, run)?;
    let found = tour::solve(question, run)?;
    let counted = match (found.stop(), found.path()) {
        (Some(stop), _) => run.check().and(Err(Error::Stopped(stop))),
        (None, Some(cells)) => count_like(question, cells, request, run),
        (None, None) => {
            let distinct = request.distinct.then_some(BigUint::ZERO);
            return Ok(found.beside(Count { distinct, ..Count::default() }));
        }
    };
    match counted {
        Err(Error::Stopped(stop)) if question.longest => {
            let so_far = found.path().is_some().then(|| found.finding.into());
            Ok(Outcome { finding: Finding::Stopped { stop, so_far }, ..found })
        }
        other => other,
    }
}

/// Counts the solutions that are as long as this one. It is not shown beside the count, which
/// would suggest that the checker vouches for both.
fn count_like(
    question: &TourQuestion,
    cells: &[Cell],
    request: Request,
    run: &Run,
) -> Result<Outcome> {
    let graph = question.graph()?;
    let problem = TourProblem::on_board(question, &graph)?;
    let (subject, guide) = subject_of(&problem, &graph, cells, run)?;
    let by_sat = run.options().method == Method::Sat;
    let (table, method) = if by_sat || subject.is_tiny() {
        let mut table = Table::default();
        // This work is one unit, which falls to one shard.
        if Counter::new(run).settled(1)? != BigUint::ZERO {
            list::for_each(&subject, &guide, None, run, &mut |route| {
                table.add_route(&subject, route);
                Ok(ControlFlow::Continue(()))
            })?;
        }
        (table, if by_sat { BY_SAT } else { BACKTRACKING }.to_string())
    } else {
        let mut orbits = OrbitCounter::new(&subject, run);
        (orbits.table(request)?, orbits.counter.method())
    };
    let mut count = table.report(&subject, &graph, request);
    count.optimum = question.longest.then(|| cells.len().into());
    if run.options().shard.is_some_and(|shard| shard.of > 1) {
        // The breakdowns are differences of whole counts, which only the merged shards have.
        count.tours = Default::default();
    }
    ensure!(
        run.options().shard.is_some() || count.total != BigUint::ZERO,
        Failed,
        "the count is 0, but a solution was found"
    );
    Ok(Outcome::counted(count, &method))
}

/// Visits each solution, or with `distinct` one of each orbit.
pub fn enumerate(question: &TourQuestion, request: Request, run: &Run, visit: Visit) -> Result<()> {
    refuse_senseless(question, request, run)?;
    let found = tour::solve(question, run)?;
    if let Some(stop) = found.stop() {
        return Err(Error::Stopped(stop));
    }
    let Some(cells) = found.path() else { return Ok(()) };
    let graph = question.graph()?;
    let problem = TourProblem::on_board(question, &graph)?;
    let (subject, guide) = subject_of(&problem, &graph, cells, run)?;
    let bound = cells.len().into();
    let mut outwards: Vec<_> = (0..subject.graph.vertex_count()).collect();
    outwards.sort_by_key(|&vertex| network::distance(problem.layout.position(vertex)));
    let method = if run.options().method == Method::Sat { BY_SAT } else { BACKTRACKING };
    list::for_each(&subject, &guide, run.options().shard, run, &mut |route| {
        if request.distinct && !route.leads_its_orbit(&subject, &guide, &outwards) {
            return Ok(ControlFlow::Continue(()));
        }
        let best = Solution::Path(written_path(question, &graph, route.cycle(&subject)));
        visit(match question.longest {
            true => Outcome::new(Finding::Optimum { best, bound, stop: None }, method),
            false => Outcome::solution(best, method),
        })
    })
}
