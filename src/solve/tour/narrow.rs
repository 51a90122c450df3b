//! The longest path or cycle of a graph that has few edges across any line, as a maze does.
//!
//! The relaxation is weak where corridors meet at cut vertices, and a sweep has few states there.

use super::conflict_sweep::ConflictSweep;
use super::quotient::cases;
use super::quotient::fold::fold_for_any_size;
use super::quotient::subject::Subject;
use super::tuning::MAX_FOLDED_EDGES;
use super::uncrossed::longest_route;
use crate::kernel::error::Result;
use crate::kernel::lower::tour::TourProblem;
use crate::run::Run;

/// The longest cycle, which is empty if there is none. `None` if a sweep would need more states.
pub fn longest(problem: &TourProblem, most_states: usize, run: &Run) -> Result<Option<Vec<u32>>> {
    let subject = &Subject::new(problem, 0, run)?;
    let cases = cases::wanted(subject);
    let is_plain = problem.is_plain() && !problem.conditions.names_edges();
    if !is_plain || cases.len() * problem.graph.edge_count() > MAX_FOLDED_EDGES {
        return Ok(None);
    }
    let folded = Vec::from_iter(cases.iter().filter_map(|case| fold_for_any_size(subject, case)));
    let mut swept = Vec::new();
    for each in &folded {
        let Some(specification) = ConflictSweep::new(&each.network) else { return Ok(None) };
        let mut sweep = specification.sweep(true);
        if !sweep.advance(u64::MAX, most_states, run)? {
            return Ok(None);
        }
        swept.push(ConflictSweep::longest(&sweep));
    }
    Ok(Some(longest_route(subject, &folded, swept).map_or(Vec::new(), |x| x.cycle(subject))))
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::kernel::board::Board;
    use crate::kernel::question::TourQuestion;
    use crate::run::{Method, Options};

    #[test]
    fn it_agrees_with_the_solver() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let run = Run::new(&Options { method: Method::Sat, ..Options::default() });
        for _ in 0..150 {
            let whole = Board::new(random.random_range(2..5), random.random_range(3..6)).unwrap();
            let holes = Vec::from_iter(whole.cells().skip(2).filter(|_| random.random_bool(0.25)));
            let board = whole.without(holes).unwrap();
            let piece = ["wazir", "knight", "king"].choose(&mut random).unwrap().parse().unwrap();
            let ends = Vec::from_iter(board.cells().skip(random.random_range(0..2)));
            let mut question = TourQuestion::new(piece, board);
            (question.longest, question.closed) = (true, random.random());
            question.from = random.random_bool(0.6).then_some(ends[0]);
            let has_end = !question.closed && ends.len() > 1 && random.random();
            question.to = has_end.then(|| ends[random.random_range(1..ends.len())]);

            let graph = question.graph().unwrap();
            let problem = TourProblem::on_board(&question, &graph).unwrap();
            let cycle = longest(&problem, usize::MAX, &run).unwrap().unwrap();
            let solved = crate::solve::tour::solve(&question, &run).unwrap();
            // A path of one cell is no cycle.
            let cells = solved.path().map(<[_]>::len).filter(|&cells| cells > 1);
            let expected = cells.map_or(0, |cells| cells + usize::from(!question.closed));
            assert_eq!(cycle.len(), expected, "{question}");
        }
    }
}
