//! A tour problem together with the size of its solutions.

use crate::kernel::error::Result;
use crate::kernel::graph::{Group, Subset};
use crate::kernel::lower::tour::TourProblem;
use crate::run::Run;
use crate::solve::tour::tuning::NETWORK_BYTES;

/// An edge of the graph.
pub type Move = (u32, u32);

/// What is sought, counted or listed: the paths or cycles of one size.
pub struct Subject<'a> {
    problem: &'a TourProblem<'a>,
    /// The vertices on a solution, or 0 for any number.
    pub size: u32,
    /// The named vertices that restrict the solutions, in order and without repeats.
    pub anchors: Vec<u32>,
    /// The pairs of edges that may not both be used.
    pub conflicts: Vec<[Move; 2]>,
}

impl<'a> std::ops::Deref for Subject<'a> {
    type Target = TourProblem<'a>;

    fn deref(&self) -> &Self::Target {
        self.problem
    }
}

impl TourProblem<'_> {
    /// Whether the cases of a quotient hold every solution that a subgroup fixes.
    pub fn can_fold(&self, subgroup: Subset) -> bool {
        self.half_turn.is_some() || subgroup.order() <= 2
    }
}

impl<'a> Subject<'a> {
    pub fn new(problem: &'a TourProblem<'a>, size: u32, run: &Run) -> Result<Self> {
        let graph = problem.graph;
        run.require_memory(NETWORK_BYTES.of(graph))?;

        // A Hamiltonian cycle visits every vertex anyway.
        let restricts = problem.longest || !problem.closed;
        let mut anchors = if restricts { problem.named.clone() } else { Vec::new() };
        anchors.sort_unstable();
        anchors.dedup();

        let mut conflicts = Vec::new();
        if let Some(crossings) = &problem.crossings {
            let edges: Vec<_> = graph.edges().collect();
            conflicts.extend(crossings.iter().map(|&(a, b)| [edges[a], edges[b]]));
        }
        Ok(Self { problem, size, anchors, conflicts })
    }

    pub fn group(&self) -> &'a Group {
        self.problem.symmetries.group
    }

    /// The symmetries that keep the anchors and the conditions too. They say which solutions are
    /// distinct.
    pub fn equivalences(&self) -> Subset {
        let keeps = |by| self.anchors.iter().all(|&v| self.anchors.contains(&self.image(by, v)));
        self.symmetries.members.filter(|by| keeps(by) && self.keeps_conditions(by))
    }

    pub fn has_half_turn(&self, elements: Subset) -> bool {
        self.half_turn.is_some_and(|half_turn| elements.has(half_turn))
    }

    /// Whether the problem admits a cycle whose half turn does, or does not, reverse it.
    pub fn admits_direction(&self, reversed: bool) -> bool {
        self.reversed.is_none_or(|demanded| demanded == reversed)
    }

    /// Whether solutions are so short that their quotients could be loops or doubled links. They
    /// are few, and are found with no regard to symmetry and then looked at one by one.
    pub fn is_tiny(&self) -> bool {
        Self::is_tiny_size(self.size)
    }

    pub fn is_tiny_size(vertices: u32) -> bool {
        vertices <= 8
    }
}
