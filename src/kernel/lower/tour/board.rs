//! The front end for boards: a tour question as a problem on its move graph.

use super::crossing::crossing_pairs;
use super::{Conditions, TourProblem, edge};
use crate::kernel::board::{Cell, MoveGraph, Symmetry, Transform};
use crate::kernel::error::{Result, ensure};
use crate::kernel::question::TourQuestion;

impl<'a> TourProblem<'a> {
    pub fn on_board(question: &'a TourQuestion, graph: &'a MoveGraph) -> Result<Self> {
        // Whatever can take rules sets them aside first, so that nothing else can overlook them.
        ensure!(
            !question.has_rules(),
            Input,
            "a tour with rules can be found, refuted, counted and listed, but not exported: drop its rules and goal"
        );
        let transforms = question.board.transforms().filter(|&by| question.graph_is_fixed_by(by));
        let problem = Self {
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
            conditions: Conditions::default(),
            layout: graph.layout(),
        };
        Ok(problem.under(conditions(question, graph)))
    }
}

fn conditions(question: &TourQuestion, graph: &MoveGraph) -> Conditions {
    let vertex = |cell| graph.vertex(cell).expect("a valid question names only cells to tour");
    let edges = |moves: &[(Cell, Cell)]| {
        moves.iter().map(|&(from, to)| edge(vertex(from), vertex(to))).collect()
    };
    let given = &question.conditions;
    Conditions {
        used: edges(&given.used),
        avoided: edges(&given.avoided),
        clues: question.clues().map(|(number, cell)| (number, vertex(cell))).collect(),
        last: question.to.filter(|_| !given.clues.is_empty()).map(vertex),
        length: given.length,
        ..Conditions::default()
    }
}

/// [`TourProblem::one_vertex_paths`], without the cost of building the graph.
pub fn one_cell_paths(question: &TourQuestion) -> impl Iterator<Item = Cell> + '_ {
    let is_long_enough = match question.conditions.length {
        Some(length) => length.admits(1),
        None => question.longest || question.cells().nth(1).is_none(),
    };
    let allowed = is_long_enough && !question.closed && question.conditions.used.is_empty();
    let group = Symmetry::group_of(question.symmetry);
    question.cells().take_while(move |_| allowed).filter(move |&cell| {
        question.named_cells().all(|named| named == cell)
            && question.clues().all(|clue| clue == (1, cell))
            && group.iter().all(|&transform| question.board.image(transform, cell) == cell)
    })
}
