//! Visits every solution once, holding one at a time.

use std::ops::ControlFlow;

use super::backtrack::{self, Partial};
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::lower::tour::TourProblem;
use crate::run::{Method, Run, Shard};
use crate::solve::tour::models::for_each_by_sat;
use crate::solve::tour::quotient::cases;
use crate::solve::tour::quotient::fold::{Folded, Meaning, fold};
use crate::solve::tour::quotient::route::Route;
use crate::solve::tour::quotient::subject::Subject;

/// Receives each solution, and says whether to go on.
pub type Visit<'a> = &'a mut dyn FnMut(&Route) -> Result<ControlFlow<()>>;

/// Which links a route uses.
fn links_of(folded: &Folded, subject: &Subject, route: &Route) -> Vec<bool> {
    let ends = Some(route.ends()).filter(|_| !subject.closed);
    let is_used = |meaning: &Meaning| match *meaning {
        Meaning::Move(given) => route.has_move(given),
        Meaning::End(vertex) => ends.is_some_and(|(a, b)| vertex == a || vertex == b),
        Meaning::Closure => true,
    };
    folded.meanings.iter().map(is_used).collect()
}

/// Whether the solutions come from the SAT solver. No network can state the vertices' numbers, or
/// every symmetry of a box.
pub fn is_by_sat(problem: &TourProblem, run: &Run) -> bool {
    run.options().method == Method::Sat
        || problem.conditions.is_numbered
        || !problem.can_fold(problem.demanded)
}

/// Visits each solution, or those of one shard. `guide` is a solution to start from.
pub fn for_each(
    subject: &Subject,
    guide: &Route,
    shard: Option<Shard>,
    run: &Run,
    visit: Visit,
) -> Result<()> {
    // Work that cannot be split falls to the first shard.
    let is_mine = shard.is_none_or(|shard| shard.index == 1);
    if subject.size == 1 {
        for vertex in subject.one_vertex_paths().filter(|_| is_mine) {
            if visit(&Route::along(subject, &[vertex]))?.is_break() {
                break;
            }
        }
        return Ok(());
    }
    if is_by_sat(subject, run) {
        let mut as_route = |cycle: &[u32]| visit(&Route::along(subject, cycle));
        return if is_mine {
            for_each_by_sat(subject, subject.size, Subset::TRIVIAL, run, &mut as_route)
        } else {
            Ok(())
        };
    }
    let cases = if subject.is_tiny() {
        cases::solutions(subject, Subset::TRIVIAL)
    } else {
        cases::wanted(subject)
    };
    // Another network may be empty and hard to refute, so the guide's own goes first.
    for wants_guided in [true, false] {
        for folded in cases.iter().flat_map(|case| fold(subject, case)) {
            run.check()?;
            let links = links_of(&folded, subject, guide);
            let used = links.iter().filter(|&&used| used).count();
            if (used == folded.network.length as usize) == wants_guided
                && for_each_in(subject, &folded, (&links, shard), run, visit)?.is_break()
            {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn for_each_in(
    subject: &Subject,
    folded: &Folded,
    (guide, shard): (&[bool], Option<Shard>),
    run: &Run,
    visit: Visit,
) -> Result<ControlFlow<()>> {
    let incidence = folded.network.incidence();
    let root = Partial::new(&folded.network, &incidence);
    backtrack::for_each(root, guide, shard, run, |circuit| {
        let moves = circuit.taken().flat_map(|link| folded.moves(subject, link));
        let route = Route::of_moves(subject, moves);
        let is_wanted = !subject.is_tiny() || {
            let kind = route.kind(subject);
            kind.group.includes(subject.demanded) && subject.admits_direction(kind.reversed)
        };
        if is_wanted { visit(&route) } else { Ok(ControlFlow::Continue(())) }
    })
}
