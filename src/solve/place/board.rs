//! The front end for boards: a puzzle as a [`Problem`].

use std::sync::Arc;

use super::problem::{Army, Problem};
use crate::kernel::board::Symmetry;
use crate::kernel::error::Result;
use crate::kernel::graph::{Element, Layout, Permutations};
use crate::kernel::lower::place::{self, Model};
use crate::kernel::question::place::Puzzle;
use crate::run::Run;

/// Roughly what the model and the searches hold for each term of the constraints.
const BYTES_PER_TERM: u64 = 48;

/// The constraints, without the cells that fixed pieces keep empty.
pub fn model(puzzle: &Puzzle, run: &Run) -> Result<Model> {
    let narrowed = place::Layout::narrowed(puzzle);
    let cells = narrowed.as_ref().map_or(puzzle.board.cell_count(), |layout| layout.cells().len());
    run.require_memory(Model::estimate_terms_on(puzzle, cells as u64)? * BYTES_PER_TERM)?;
    let layout = narrowed.unwrap_or_else(|| place::Layout::new(puzzle));
    Model::on(puzzle, layout)
}

/// The score that the puzzle asks to reach, if it does.
pub fn aim(puzzle: &Puzzle, problem: &Problem) -> Option<i64> {
    Some(problem.goal.as_ref()?.reaching(puzzle.reach?))
}

/// The problem, and the numbering that leads from its spots back to cells.
pub fn problem(puzzle: &Puzzle, run: &Run) -> Result<(Problem, Arc<place::Layout>)> {
    let (problem, layout) = with_goal(puzzle, run)?;
    Ok(match aim(puzzle, &problem) {
        Some(floor) => (problem.reaching(floor), layout),
        None => (problem, layout),
    })
}

/// The same with the goal left as it is, though the puzzle may have a value to reach.
pub fn with_goal(puzzle: &Puzzle, run: &Run) -> Result<(Problem, Arc<place::Layout>)> {
    let Model { layout, scoring, system, roles, gates, counts, symmetries, .. } =
        model(puzzle, run)?;
    let (cells, numbering) = (layout.cell_count(), Arc::new(layout));

    let armies =
        (0..).zip(&puzzle.armies).zip(&scoring.weights).map(|((index, army), &weight)| Army {
            spots: index * cells..(index + 1) * cells,
            limits: counts[index as usize],
            as_many_as: army.as_many_as,
            weight,
            rides: !army.rides(&puzzle.board).is_empty(),
            leaps: army
                .leaps(&puzzle.board)
                .iter()
                .filter(|_| puzzle.board.is_flat())
                .map(|leap| (leap.rows, leap.cols))
                .collect(),
        });
    let armies = armies.collect();

    let symmetries = symmetries.into_iter().collect();
    let (spots, turned) = (numbering.spot_count(), numbering.clone());
    let image = move |by: Element, spot| turned.image(by.into(), spot);
    let permutations = Permutations::new(puzzle.board.group(), symmetries, spots, image);

    let (located, position_of) = (numbering.clone(), puzzle.board.positions());
    let position = move |spot| position_of(located.cell(spot));

    let problem = Problem {
        system,
        roles,
        gates,
        armies,
        goal: puzzle.goal.map(|_| scoring),
        permutations: Arc::new(permutations),
        demanded: Symmetry::subgroup(puzzle.symmetry),
        layout: Arc::new(Layout::new(position)),
    };
    Ok((problem, numbering))
}
