//! Names for cells, moves and lists of them.

use super::Story;
use crate::explain::words::listed;
use crate::kernel::constraint::{Lit, Var};

/// A sentence names up to so many of a figure's moves.
const LONGEST_LIST: usize = 12;

impl Story<'_> {
    pub(super) fn cell_name(&self, vertex: u32) -> String {
        self.graph.cell(vertex).to_string()
    }

    pub(super) fn is_end(&self, edge: Var) -> bool {
        Some(self.edges[edge.index()].1) == self.model.hub()
    }

    /// "a1-b3", or "an end at a1".
    pub(super) fn edge_name(&self, edge: Var) -> String {
        let (u, v) = self.edges[edge.index()];
        if self.is_end(edge) {
            format!("an end at {}", self.cell_name(u))
        } else {
            format!("{}-{}", self.cell_name(u), self.cell_name(v))
        }
    }

    pub(super) fn edge_names(&self, edges: &[impl Into<Lit> + Copy]) -> String {
        listed(edges.iter().map(|&edge| self.edge_name(edge.into().var())))
    }

    /// The same, but many moves are left to the figure that has just been added, which lists them.
    pub(super) fn drawn_edge_names(&self, edges: &[Var]) -> String {
        let (ends, moves): (Vec<Var>, Vec<Var>) =
            edges.iter().partition(|&&edge| self.is_end(edge));
        let is_drawn = self.figures.last().is_some_and(|figure| figure.moves.len() == moves.len());
        if moves.len() <= LONGEST_LIST || !is_drawn {
            return self.edge_names(edges);
        }
        let drawn = format!("the {} moves of figure {}", moves.len(), self.figures.len());
        listed([drawn].into_iter().chain(ends.iter().map(|&end| self.edge_name(end))))
    }

    /// "the tour has a1-b3", or "the tour does not have a1-b3".
    pub(super) fn statement(&self, literal: Lit) -> String {
        format!(
            "the tour {} {}",
            if literal.is_positive() { "has" } else { "does not have" },
            self.edge_name(literal.var())
        )
    }

    /// "forces a1-b3, and rules out c2-d4".
    pub(super) fn consequences(&self, literals: &[Lit]) -> String {
        let (used, unused): (Vec<Lit>, Vec<Lit>) =
            literals.iter().partition(|&&literal| literal.is_positive());
        let parts =
            [("forces", used), ("rules out", unused)].into_iter().filter(|part| !part.1.is_empty());
        parts
            .map(|(verb, edges)| format!("{verb} {}", self.edge_names(&edges)))
            .collect::<Vec<_>>()
            .join(", and ")
    }
}
