//! Counting and listing tours and longest paths.
//!
//! `choose` has the circuits of each network of the quotient counted, by `backtrack`, `sweep` or
//! `inclusion_exclusion`. `symmetric` and `table` turn those counts into the distinct count and its breakdowns.
//! `list` visits the solutions, `draw` picks some uniformly, and `strip` counts every length at once.

mod backtrack;
mod symmetric;
mod certified;
mod choose;
mod draw;
mod list;
mod listing;
mod strip;
mod unrank;
mod inclusion_exclusion;
mod sweep;
mod table;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, RangeInclusive};

use num_bigint::BigUint;

use super::quotient::fold::{Folded, fold, fold_for_any_size};
use super::quotient::route::{Kind, Route};
use super::quotient::subject::Subject;
use super::quotient::{cases, network};
use crate::kernel::board::{Cell, MoveGraph};
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::graph::Subset;
use crate::kernel::lower::tour::TourProblem;
use crate::kernel::question::{Length, TourQuestion};
use crate::run::{Method, Run};
use crate::solve::{Count, Finding, Outcome, Request, Visit, tour};
pub use choose::BEYOND_ANY_MEMORY;
use choose::{BACKTRACKING, Counter};
use listing::Listing;
pub use strip::Strip;
use symmetric::OrbitCounter;
use table::{Ends, Table};

const BY_SAT: &str = "model counting";

pub fn refuse_senseless(question: &TourQuestion, request: Request, run: &Run) -> Result<()> {
    ensure!(
        !(request.by_ends && question.closed),
        Input,
        Field("by_ends"),
        "a closed tour has no ends: drop the setting `by_ends`, or the setting `closed`"
    );
    ensure!(
        !(request.distinct && question.conditions.directed),
        Input,
        Field("directed"),
        "tours are compared up to symmetry with no regard to direction: drop the setting `directed`, or the setting `distinct`"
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

/// The sizes that solutions can have. Unless they are wanted `one_by_one`, 0 may stand for them
/// all.
fn sizes(subject: &Subject, one_by_one: bool, run: &Run) -> RangeInclusive<u32> {
    let length = match subject.conditions.length {
        None | Some(Length::Exactly(_)) => return subject.size..=subject.size,
        Some(length) => length,
    };
    let is_at_once = length == Length::Any && subject.demanded == Subset::TRIVIAL;
    if one_by_one || !is_at_once || list::is_by_sat(subject, run) {
        length.least().max(if subject.closed { 3 } else { 1 })..=subject.graph.vertex_count()
    } else {
        0..=0
    }
}

/// How many times each solution is counted or listed.
fn directions(question: &TourQuestion, subject: &Subject) -> u32 {
    let size = if subject.size == 0 { subject.graph.vertex_count() } else { subject.size };
    if question.conditions.directed { question.directions(size) } else { 1 }
}

/// Networks whose circuits are the solutions, one to one; or `None` if those must be listed.
fn networks(subject: &Subject, run: &Run) -> Option<Vec<Folded>> {
    let is_asymmetric = subject.demanded == Subset::TRIVIAL;
    let cases = || cases::wanted(subject).into_iter();
    match subject.size {
        _ if list::is_by_sat(subject, run) => None,
        0 => Some(cases().filter_map(|case| fold_for_any_size(subject, &case)).collect()),
        1 => None,
        _ if subject.is_tiny() && !is_asymmetric => None,
        _ => Some(cases().flat_map(|case| fold(subject, &case)).collect()),
    }
}

/// Roughly the nodes of a search that lists the solutions, which have a given length or any.
pub fn estimated_nodes(problem: &TourProblem, run: &Run) -> Result<f64> {
    const DESCENTS: u32 = 64;
    let mut subject = Subject::new(problem, problem.fixed_size().unwrap_or(0), run)?;
    let mut nodes = 0.0;
    for size in sizes(&subject, false, run) {
        subject.size = size;
        if problem.conditions.is_numbered {
            return Ok(f64::INFINITY);
        }
        for folded in networks(&subject, run).into_iter().flatten() {
            let incidence = folded.network.incidence();
            if let (mut root, backtrack::Outcome::Open) =
                backtrack::Partial::new(&folded.network, &incidence)
            {
                nodes += backtrack::estimate_nodes(&mut root, DESCENTS, run)?;
            }
        }
    }
    Ok(nodes)
}

/// The solutions of the subject's size.
fn table_of(
    subject: &Subject,
    guide: &Route,
    request: Request,
    counter: &mut Counter,
) -> Result<Table> {
    let (run, mut table) = (counter.run, Table::default());
    if !subject.is_tiny() && !list::is_by_sat(subject, run) {
        return OrbitCounter::new(subject, counter).table(request);
    }
    // A large board has many short paths, so they are listed only if their symmetry matters.
    let is_total = subject.conditions.length.is_some() && !request.distinct && !request.by_ends;
    if let Some(networks) = is_total.then(|| networks(subject, run)).flatten() {
        let kind = Kind { group: Subset::TRIVIAL, reversed: false };
        for folded in networks {
            table.add(kind, Ends::Any, counter.circuits(&folded.network)?);
        }
    } else if counter.settled(1)? != BigUint::ZERO {
        // That was one unit of work, which falls to one shard.
        list::for_each(subject, guide, None, run, &mut |route| {
            table.add_route(subject, route);
            Ok(ControlFlow::Continue(()))
        })?;
    }
    Ok(table)
}

/// The number of solutions, with the breakdowns that the options ask for.
///
/// One solution is sought first. If there is none, that gives the reason and the proof; and for a
/// longest path it gives the length.
pub fn count(question: &TourQuestion, request: Request, run: &Run) -> Result<Outcome> {
    refuse_senseless(question, request, run)?;
    if question.has_rules() {
        return tour::ruled::count(question, request, run);
    }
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
        Ok(counted) if run.options().proof => certified::certify(question, counted, run),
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
    let (mut subject, guide) = subject_of(&problem, &graph, cells, run)?;
    let (mut table, mut counter) = (Table::default(), Counter::new(run));
    let has_breakdown = request.distinct || request.by_ends;
    for size in sizes(&subject, has_breakdown, run) {
        subject.size = size;
        let of_size = table_of(&subject, &guide, request, &mut counter)?;
        table.add_all(of_size, directions(question, &subject));
    }
    let method = if list::is_by_sat(&problem, run) { BY_SAT.into() } else { counter.method() };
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

/// Visits each solution, or with `distinct` one of each orbit; or so many uniform draws of those.
pub fn enumerate(question: &TourQuestion, request: Request, run: &Run, visit: Visit) -> Result<()> {
    refuse_senseless(question, request, run)?;
    if question.has_rules() {
        return tour::ruled::enumerate(question, request, run, visit);
    }
    let found = tour::solve(question, run)?;
    if let Some(stop) = found.stop() {
        return Err(Error::Stopped(stop));
    }
    let Some(cells) = found.path() else { return Ok(()) };
    let graph = question.graph()?;
    let problem = TourProblem::on_board(question, &graph)?;
    let (mut subject, guide) = subject_of(&problem, &graph, cells, run)?;
    let mut outwards: Vec<_> = (0..subject.graph.vertex_count()).collect();
    outwards.sort_by_key(|&vertex| network::distance(problem.layout.position(vertex)));
    let method = match request.draws {
        Some(_) => "a uniform draw",
        None if list::is_by_sat(&problem, run) => BY_SAT,
        None => BACKTRACKING,
    };
    let distinct = request.distinct;
    let mut listing = Listing { question, graph: &graph, guide, outwards, distinct, method, visit };
    match request.draws {
        Some(draws) => draw::draw(&mut listing, &mut subject, draws, run),
        None => listing.show_all(&mut subject, run),
    }
}
