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
use crate::answer::{Answer, Reason, Verdict};
use crate::kernel::board::MoveGraph;
use crate::kernel::error::{Error, Result, Stop, ensure};
use crate::kernel::model::tour::TourProblem;
use crate::kernel::question::TourQuestion;
use crate::run::{Method, Run};
use crate::sat::encode::tour::{path_answer, written_path};
use crate::solve::{Visit, tour};
use choose::{BACKTRACKING, BEYOND_ANY_MEMORY, Counter};
use symmetric::OrbitCounter;
use table::Table;

const BY_SAT: &str = "model counting";

fn refuse_senseless(question: &TourQuestion, run: &Run) -> Result<()> {
    ensure!(
        !(run.options().by_ends && question.closed),
        Input,
        "a closed tour has no ends: drop --by-ends, or ask for --open"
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
    found: &Answer,
    run: &Run,
) -> Result<(Subject<'a>, Route)> {
    let cells = found.cells.as_deref().unwrap_or_default();
    let subject = Subject::new(problem, cells.len() as u32, run)?;
    let vertices: Vec<_> = cells.iter().filter_map(|&cell| graph.vertex(cell)).collect();
    let route = Route::along(&subject, &vertices);
    Ok((subject, route))
}

/// The number of solutions, with the breakdowns that the options ask for.
///
/// One solution is sought first. If there is none, that gives the reason and the proof; and for a
/// longest path it gives the length.
pub fn count(question: &TourQuestion, run: &Run) -> Result<Answer> {
    refuse_senseless(question, run)?;
    let mut answer = tour::solve(question, run)?;
    if answer.verdict == Verdict::No {
        answer.count = Some(BigUint::ZERO);
        answer.distinct = run.options().distinct.then_some(BigUint::ZERO);
        return Ok(answer);
    }
    let counted = match answer.is_settled() {
        true => count_like(question, &mut answer, run),
        false => run.check(),
    };
    match counted {
        Ok(()) if answer.count.is_some() => {
            // The checker cannot vouch for a count, and a witness beside it would suggest so.
            (answer.cells, answer.proof) = (None, None);
        }
        Ok(()) => answer.verdict = Verdict::Unknown,
        Err(Error::Stopped(stop)) => {
            (answer.verdict, answer.reason) = (Verdict::Unknown, Some(reason_for(stop)));
            if !question.longest {
                (answer.cells, answer.method) = (None, "none".to_string());
            }
        }
        Err(error) => return Err(error),
    }
    Ok(answer)
}

fn reason_for(stop: Stop) -> Reason {
    let mut reason = Reason::stopped(stop);
    if matches!(stop, Stop::Memory { needed: BEYOND_ANY_MEMORY, .. }) {
        reason.text =
            "Not settled: there are too many to count one by one, and a sweep of so wide \
                       a board needs more memory than any machine has."
                .to_string();
    }
    reason
}

/// Counts the solutions that are as long as the one in `answer`, and records that there.
fn count_like(question: &TourQuestion, answer: &mut Answer, run: &Run) -> Result<()> {
    let graph = question.graph()?;
    let problem = TourProblem::on_board(question, &graph)?;
    let (subject, guide) = subject_of(&problem, &graph, answer, run)?;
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
        (orbits.table()?, orbits.counter.method())
    };
    table.report(&subject, &graph, run.options(), answer);
    if run.options().shard.is_some_and(|shard| shard.of > 1) {
        // The breakdowns are differences of whole counts, which only the merged shards have.
        answer.tour = Default::default();
    }
    answer.method = method;
    ensure!(
        run.options().shard.is_some() || answer.count != Some(BigUint::ZERO),
        Failed,
        "the count is 0, but a solution was found"
    );
    Ok(())
}

/// Visits each solution, or with `distinct` one of each orbit.
pub fn enumerate(question: &TourQuestion, run: &Run, visit: Visit) -> Result<()> {
    refuse_senseless(question, run)?;
    let found = tour::solve(question, run)?;
    if found.verdict == Verdict::No {
        return Ok(());
    }
    if !found.is_settled() {
        run.check()?;
        let limit = run.memory_limit();
        return Err(Error::Stopped(Stop::Memory { needed: limit + 1, limit }));
    }
    let graph = question.graph()?;
    let problem = TourProblem::on_board(question, &graph)?;
    let (subject, guide) = subject_of(&problem, &graph, &found, run)?;
    let mut outwards: Vec<_> = (0..subject.graph.vertex_count()).collect();
    outwards.sort_by_key(|&vertex| network::distance(problem.layout.position(vertex)));
    let method = if run.options().method == Method::Sat { BY_SAT } else { BACKTRACKING };
    list::for_each(&subject, &guide, run.options().shard, run, &mut |route| {
        if run.options().distinct && !route.leads_its_orbit(&subject, &guide, &outwards) {
            return Ok(ControlFlow::Continue(()));
        }
        let cells = written_path(question, &graph, route.cycle(&subject));
        let answer = path_answer(question, cells, method);
        visit(Answer { bound: found.bound, optimal: found.optimal, ..answer })
    })
}
