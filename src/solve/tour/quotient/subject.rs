//! The question in the terms of its move graph: vertices, groups and crossing moves.

use std::sync::OnceLock;

use super::group::Group;
use crate::kernel::board::{MoveGraph, Symmetry, Transform};
use crate::kernel::error::Result;
use crate::kernel::model::tour::crossing_pairs;
use crate::kernel::question::TourQuestion;
use crate::run::Run;

/// A move between two vertices.
pub type Move = (u32, u32);

/// What is sought, counted or listed: the tours, or the paths or circuits of one size.
pub struct Subject<'a> {
    pub question: &'a TourQuestion,
    pub graph: MoveGraph,
    /// The cells on a solution, or 0 while the longest is sought.
    pub size: u32,
    /// The ends of a path that are given, or the vertex that a circuit must visit.
    pub named: Vec<u32>,
    /// The symmetries of the move graph.
    pub board_group: Group,
    /// Those of them that keep the named cells too. They say which solutions are distinct.
    pub question_group: Group,
    /// The pairs of moves that may not both be used.
    pub crossings: Vec<[Move; 2]>,
    images: [OnceLock<Vec<u32>>; 8],
}

impl<'a> Subject<'a> {
    pub fn new(question: &'a TourQuestion, size: u32, run: &Run) -> Result<Self> {
        /// The most bytes that the networks and searches take, for a cell and for a move.
        const BYTES: (u64, u64) = (300, 120);
        let moves = crate::kernel::board::move_bound(&question.piece, &question.board)?;
        run.require_memory(BYTES.0 * question.board.area() as u64 + BYTES.1 * moves)?;
        let graph = question.graph()?;
        let mut named: Vec<_> = question.named_cells().filter_map(|c| graph.vertex(c)).collect();
        named.sort_unstable();
        named.dedup();
        if question.closed && !question.longest {
            named.clear();
        }
        let mut crossings = Vec::new();
        if question.uncrossed {
            let moves: Vec<_> = graph.moves().collect();
            crossings.extend(crossing_pairs(&graph)?.iter().map(|&(a, b)| [moves[a], moves[b]]));
        }
        let fixing = Transform::ALL.into_iter().filter(|&t| question.graph_is_fixed_by(t));
        Ok(Self {
            question,
            graph,
            size,
            named,
            board_group: fixing.collect(),
            question_group: question.symmetries().into_iter().collect(),
            crossings,
            images: Default::default(),
        })
    }

    /// Where a symmetry of the move graph takes a vertex.
    pub fn image(&self, transform: Transform, vertex: u32) -> u32 {
        if transform == Transform::Identity {
            return vertex;
        }
        let image = |&cell| self.graph.vertex(self.question.board.image(transform, cell));
        self.images[transform as usize].get_or_init(|| {
            let images = self.graph.cells().iter().map(image);
            images.collect::<Option<_>>().expect("the transform maps the cells to themselves")
        })[vertex as usize]
    }

    pub fn has_move(&self, u: u32, v: u32) -> bool {
        self.graph.neighbours(u).binary_search(&v).is_ok()
    }

    /// The group that every solution must have.
    pub fn wanted_group(&self) -> Group {
        Group::of(self.question.symmetry)
    }

    /// Whether the question admits a circuit whose half turn does, or does not, reverse it.
    pub fn admits_direction(&self, reversed: bool) -> bool {
        let unwanted = if reversed { Symmetry::Eulerian } else { Symmetry::Bergholtian };
        self.question.symmetry != Some(unwanted)
    }

    /// Whether solutions are so short that their quotients could be loops or doubled links. They
    /// are few, and are found with no regard to symmetry and then looked at one by one.
    pub fn is_tiny(&self) -> bool {
        Self::is_tiny_size(self.size)
    }

    pub fn is_tiny_size(cells: u32) -> bool {
        cells <= 8
    }
}
