//! The front end for boards: a tour question as a problem on its move graph.

use super::TourProblem;
use super::crossing::crossing_pairs;
use crate::kernel::board::{Cell, MoveGraph, Symmetry, Transform};
use crate::kernel::error::Result;
use crate::kernel::question::TourQuestion;

impl<'a> TourProblem<'a> {
    pub fn on_board(question: &'a TourQuestion, graph: &'a MoveGraph) -> Result<Self> {
        let transforms = question.board.transforms().filter(|&by| question.graph_is_fixed_by(by));
        Ok(Self {
            graph,
            closed: question.closed,
            longest: question.longest,
            named: question.named_cells().filter_map(|cell| graph.vertex(cell)).collect(),
            symmetries: graph.permutations(&question.board, transforms.collect()),
            demanded: Symmetry::subgroup(question.symmetry),
            half_turn: question.board.is_flat().then(|| Transform::HalfTurn.into()),
            reversed: match question.symmetry {
                Some(Symmetry::Eulerian) => Some(false),
                Some(Symmetry::Bergholtian) => Some(true),
                _ => None,
            },
            crossings: question.uncrossed.then(|| crossing_pairs(graph)).transpose()?,
            layout: graph.layout(),
        })
    }
}

/// [`TourProblem::one_vertex_paths`], without the cost of building the graph.
pub fn one_cell_paths(question: &TourQuestion) -> impl Iterator<Item = Cell> + '_ {
    let allowed = !question.closed && (question.longest || question.cells().nth(1).is_none());
    let group = Symmetry::group_of(question.symmetry);
    question.cells().take_while(move |_| allowed).filter(move |&cell| {
        question.named_cells().all(|named| named == cell)
            && group.iter().all(|&transform| question.board.image(transform, cell) == cell)
    })
}
