//! Cutting a long cycle down to a given length, by its chords.
//!
//! A chord and either arc between its ends are a shorter cycle. Failure says nothing.

use crate::kernel::error::Result;
use crate::kernel::lower::tour::TourProblem;
use crate::run::Run;

/// The vertices that all the passes together may look at, for each vertex of the cycle.
const VISITS_PER_VERTEX: usize = 200;

/// A cycle of `length` vertices, the hub included, that keeps the named vertices and used edges.
pub fn shortened(
    problem: &TourProblem,
    mut cycle: Vec<u32>,
    length: usize,
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    let mut visits = VISITS_PER_VERTEX * cycle.len();
    while cycle.len() > length && visits >= cycle.len() {
        run.check()?;
        visits -= cycle.len();
        let Some((place, dropped)) = best_chord(problem, &cycle, cycle.len() - length) else {
            break;
        };
        cycle.rotate_left(place);
        cycle.drain(1..=dropped);
    }
    Ok((cycle.len() == length).then_some(cycle))
}

/// A place, and the most vertices after it, up to `surplus`, that a chord from there passes by.
fn best_chord(problem: &TourProblem, cycle: &[u32], surplus: usize) -> Option<(usize, usize)> {
    let (length, conditions) = (cycle.len(), &problem.conditions);
    let mut place_of = vec![None; problem.graph.vertex_count() as usize + 1];
    cycle.iter().enumerate().for_each(|(place, &vertex)| place_of[vertex as usize] = Some(place));

    let mut is_kept = vec![false; place_of.len()];
    let ends = conditions.used.iter().flat_map(|&(u, v)| [u, v]);
    for vertex in ends.chain(problem.named.iter().copied()).chain(problem.hub()) {
        is_kept[vertex as usize] = true;
    }
    // How many vertices after each place may go. Two rounds carry that across the start.
    let mut room = vec![0; length];
    for place in (0..length).rev().chain((0..length).rev()) {
        let next = (place + 1) % length;
        room[place] = if is_kept[cycle[next] as usize] { 0 } else { room[next] + 1 };
    }

    let mut best = None;
    for (place, &u) in cycle.iter().enumerate().filter(|each| Some(*each.1) != problem.hub()) {
        let neighbours = problem.graph.neighbours(u).iter().copied();
        for v in neighbours.filter(|&v| !conditions.avoids(u, v)).chain(problem.hub()) {
            let Some(other) = place_of[v as usize] else { continue };
            for (from, to) in [(place, other), (other, place)] {
                let dropped = (to + length - from - 1) % length;
                if (1..=surplus.min(room[from])).contains(&dropped) {
                    best = best.max(Some((dropped, from)));
                }
            }
        }
    }
    best.map(|(dropped, place)| (place, dropped))
}
