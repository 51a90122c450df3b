//! The longest path or circuit that does not cross itself.
//!
//! Backtracking suits sparse moves and small boards, and a sweep suits strips and symmetric paths.
//! They take turns, and each ends only when it has ruled out a longer one.

mod backtrack;

use crate::kernel::error::Result;
use crate::kernel::question::TourQuestion;
use crate::run::Run;
use crate::solve::tour::conflict_sweep::{self, ConflictSweep, Longest};
use crate::solve::tour::quotient::cases;
use crate::solve::tour::quotient::fold::{Folded, fold_for_any_size};
use crate::solve::tour::quotient::route::Route;
use crate::solve::tour::quotient::subject::Subject;

use backtrack::Improve;
pub use backtrack::METHOD;

/// The networks of all cases are planned and held at once, and a mirror can have very many cases.
const MAX_FOLDED_MOVES: usize = 1 << 18;

/// Hands each improvement to `improve`. Returns the method that showed the last to be the longest,
/// unless that is a single cell; or `None` if no method here can.
pub fn longest(
    question: &TourQuestion,
    run: &Run,
    improve: Improve,
) -> Result<Option<&'static str>> {
    let subject = Subject::new(question, 0, run)?;
    let cases = cases::wanted(&subject);
    let is_affordable = cases.len() * subject.graph.move_count() <= MAX_FOLDED_MOVES;
    let folding = cases.iter().filter(|_| is_affordable);
    let folded: Vec<_> = folding.filter_map(|case| fold_for_any_size(&subject, case)).collect();
    let sweeps = folded.iter().map(|folded| ConflictSweep::new(&folded.network));
    let sweeps = sweeps.collect::<Option<Vec<_>>>().filter(|_| is_affordable);
    let mut search = question.symmetry.is_none().then(|| backtrack::Search::new(&subject));
    let mut backtrack = |nodes| match &mut search {
        Some(search) => Ok(search.advance(nodes, run, improve)?.then_some((METHOD, None))),
        None => Ok(None),
    };
    let best_route = |swept: Vec<Longest>| {
        let route = |(folded, longest): (&Folded, Longest)| {
            let moves: Vec<_> =
                longest?.1.iter().flat_map(|&link| folded.moves(&subject, link)).collect();
            (!moves.is_empty()).then(|| Route::of_moves(&subject, moves.into_iter()))
        };
        let best =
            folded.iter().zip(swept).filter_map(route).max_by_key(|route| route.vertices.len());
        // A quotient may miss a tiny symmetric solution.
        let is_sure =
            best.as_ref().is_some_and(|best| !Subject::is_tiny_size(best.vertices.len() as u32));
        (is_sure || question.symmetry.is_none()).then_some((conflict_sweep::METHOD, best))
    };
    let raced = match sweeps {
        Some(sweeps) => ConflictSweep::race(&sweeps, true, run, &mut backtrack, best_route)?,
        None => None,
    };
    let Some((method, route)) =
        raced.map_or_else(|| backtrack(u64::MAX), |raced| Ok(Some(raced)))?
    else {
        return Ok(None);
    };
    route.into_iter().for_each(|route| improve(&route.cycle(&subject)));
    Ok(Some(method))
}
