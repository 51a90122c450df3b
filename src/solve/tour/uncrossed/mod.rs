//! The longest path or cycle that does not cross itself.
//!
//! Backtracking suits sparse and small graphs, and a sweep suits strips and symmetric paths. They
//! share a portfolio, and each ends only when it has ruled out a longer one. A beam search finds
//! long ones meanwhile.

mod backtrack;
mod beam;

use super::conflict_sweep::{self, ConflictSweep, Longest};
use super::quotient::cases;
use super::quotient::fold::{Folded, fold_for_any_size};
use super::quotient::route::Route;
use super::quotient::subject::Subject;
use super::search::Standing;
use super::tuning::{BEAM_SHARE, FIRST_PATHS, MAX_FOLDED_EDGES, WORK_PER_PATH};
use crate::algo::portfolio::{Outlook, Patience, Portfolio};
use crate::algo::slices::in_growing_slices;
use crate::kernel::error::Result;
use crate::kernel::graph::{Lists, Subset};
use crate::kernel::lower::tour::TourProblem;
use crate::run::Run;

pub use backtrack::METHOD;

/// Offers each improvement. The question is decided if a method has shown the last to be the longest.
pub fn longest<'a>(
    problem: &'a TourProblem<'a>,
    standing: &mut Standing<'a>,
    run: &Run,
) -> Result<()> {
    let subject = &Subject::new(problem, 0, run)?;
    let is_asymmetric = problem.demanded == Subset::TRIVIAL;
    let cases = cases::wanted(subject);
    let is_affordable = cases.len() * problem.graph.edge_count() <= MAX_FOLDED_EDGES;
    let folding = cases.iter().filter(|_| is_affordable);
    let folded: Vec<_> = folding.filter_map(|case| fold_for_any_size(subject, case)).collect();
    let sweeps = folded.iter().map(|folded| ConflictSweep::new(&folded.network));
    let sweeps = sweeps.collect::<Option<Vec<_>>>().filter(|_| is_affordable);

    let backtracking = || {
        let mut search = is_asymmetric.then(|| backtrack::Search::new(subject))?;
        let advance = move |standing: &mut Standing<'a>, slice, run: &Run| {
            search.best = search.best.max(standing.best() as usize);
            let improve = &mut |cycle: &[u32]| standing.offer(cycle, METHOD, run);
            let is_over = search.advance(slice / WORK_PER_PATH, run, improve)?;
            standing.decided_by = is_over.then_some(METHOD);
            Ok(Outlook::EVEN)
        };
        Some(in_growing_slices(FIRST_PATHS * WORK_PER_PATH, 1.0, advance))
    };
    let beam = || {
        let mut beam = is_asymmetric.then(|| beam::Beam::new(subject))?;
        let (mut patience, mut end) = (Patience::new(BEAM_SHARE), 0);
        Some(move |standing: &mut Standing<'a>, work: u64, run: &Run| {
            let before = standing.best();
            end += work;
            while beam.work < end {
                run.check()?;
                if !beam.step(&mut |cycle| standing.offer(cycle, beam::METHOD, run)) {
                    return Ok(Outlook::Retired);
                }
            }
            Ok(patience.after(work, standing.best() > before))
        })
    };
    let swept = |standing: &mut Standing<'a>, swept: Option<Vec<Longest>>| {
        let Some(swept) = swept else { return };
        let best = longest_route(subject, &folded, swept);
        // A quotient may miss a tiny symmetric solution.
        let size = best.as_ref().map_or(0, |best| best.vertices.len() as u32);
        if is_asymmetric || !Subject::is_tiny_size(size) {
            let cycle = best.map_or(Vec::new(), |best| best.cycle(subject));
            standing.offer(&cycle, conflict_sweep::METHOD, run);
            standing.decided_by = Some(conflict_sweep::METHOD);
        }
    };
    Portfolio::new()
        .with("uncrossed-backtracking", backtracking)
        .with("uncrossed-beam", beam)
        .with("uncrossed-sweep", || Some(ConflictSweep::strategy(sweeps.as_deref()?, true, swept)))
        .run(standing, run)
}

/// For each vertex its neighbours, each with the number of the move to it; and for each move, those
/// that cross it.
fn moves_and_crossings(subject: &Subject) -> (Lists<(u32, u32)>, Lists) {
    let graph = subject.graph;
    let arcs = (0..).zip(graph.edges()).flat_map(|(edge, (u, v))| [(u, (v, edge)), (v, (u, edge))]);
    let pairs = subject.crossings.iter().flatten().map(|&(a, b)| (a as u32, b as u32));
    let crossing = Lists::new(graph.edge_count(), pairs.flat_map(|(a, b)| [(a, b), (b, a)]));
    (Lists::new(graph.vertex_count() as usize, arcs), crossing)
}

pub fn longest_route(subject: &Subject, folded: &[Folded], swept: Vec<Longest>) -> Option<Route> {
    let route = |(folded, longest): (&Folded, Longest)| {
        let moves: Vec<_> =
            longest?.1.iter().flat_map(|&link| folded.moves(subject, link)).collect();
        (!moves.is_empty()).then(|| Route::of_moves(subject, moves.into_iter()))
    };
    folded.iter().zip(swept).filter_map(route).max_by_key(|route| route.vertices.len())
}
