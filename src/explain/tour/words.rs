//! Names for cells, moves and lists of them.

use super::Story;
use crate::explain::Reason;
use crate::kernel::board::Symmetry;
use crate::kernel::constraint::{Lit, Var};
use crate::kernel::model::tour::TourModel;
use crate::kernel::proof::Step;

/// A longer list is cut short.
const LONGEST_LIST: usize = 32;

/// "1 cell", "2 cells".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a", "a and b", "a, b and c", or the first few and how many more.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > LONGEST_LIST {
        let more = items.split_off(LONGEST_LIST - 1).len();
        items.push(format!("{more} more"));
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// The reason, where a symmetry is ruled out by one of its own constraints alone.
pub fn symmetry_obstacle(
    symmetry: Option<Symmetry>,
    model: &TourModel,
    steps: &[Step],
) -> Option<Reason> {
    let (symmetry, [Step::Refute { weights }]) = (symmetry?, steps) else {
        return None;
    };
    let (constraint, _) = super::only_constraint(weights)?;
    model.symmetry_constraints.contains(&constraint).then(|| {
        Reason::new("symmetry", format!(
            "No tour of these cells can have {symmetry} symmetry. A symmetry either turns the tour along itself, \
             which must suit its length and the alternation of colours and leave no cell or move in place, or reverses it, \
             which leaves exactly two in place (the pair of ends counts as one). Here it can do neither as required."
        ))
    })
}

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
