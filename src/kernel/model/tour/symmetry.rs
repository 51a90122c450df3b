//! The constraints that a required symmetry adds, beyond the sharing of variables.
//!
//! A transform that maps a cycle to itself acts on it as a rotation or as a reflection. A
//! reflection fixes exactly two places of the cycle, each a vertex or an edge; a rotation fixes
//! none, unless it fixes everything. A rotation of order k moves each vertex an odd multiple of N/k
//! steps when k is 2 or 4, so k divides the length N, and in a two-coloured graph it swaps the
//! colours exactly when N/k is odd. A quarter turn has order 4, so it can only be a rotation. In a
//! group of two mirrors and their half turn, exactly two of the three are reflections.

use super::TourModel;
use crate::kernel::board::{Symmetry, Transform};
use crate::kernel::constraint::{Constraint, Lit, Var};

impl TourModel<'_> {
    /// Where a symmetry of the graph takes a vertex. The hub stays.
    pub fn image(&self, transform: Transform, vertex: u32) -> u32 {
        let cell = self.graph.cells().get(vertex as usize);
        cell.and_then(|&cell| self.graph.vertex(self.question.board.image(transform, cell)))
            .unwrap_or(vertex)
    }
}

/// The places of the cycle that some transforms fix: literals, and a number that are always there.
fn fixed_places(model: &TourModel, transforms: &[Transform]) -> (Vec<Lit>, i64) {
    let (mut literals, mut always) = (Vec::new(), 0);
    for &transform in transforms {
        for vertex in 0..model.vertex_count() {
            let image = model.image(transform, vertex);
            if image != vertex {
                literals.extend(
                    model.edge(vertex, image).filter(|_| vertex < image).map(Var::positive),
                );
            } else if let Some(skip) = model.skip(vertex) {
                literals.push(skip.negative());
            } else {
                always += 1;
            }
        }
    }
    (literals, always)
}

fn fixing(model: &TourModel, transforms: &[Transform], least: i64, most: i64) -> Constraint {
    let (literals, always) = fixed_places(model, transforms);
    Constraint::new(
        literals.into_iter().map(|literal| (literal, 1)),
        Some(least - always),
        Some(most - always),
    )
}

/// Whether the hub, the length and the colours let the transform rotate some solution by a
/// `1/order` part.
fn can_rotate(model: &TourModel, transform: Transform, order: u32) -> bool {
    let cells = model.graph.vertex_count();
    let colours = model.graph.two_colouring();
    let suits_colours = |steps: u32| {
        colours.as_ref().is_none_or(|colours| {
            let swaps = |vertex: u32| {
                colours[vertex as usize] != colours[model.image(transform, vertex) as usize]
            };
            (0..cells).any(|vertex| swaps(vertex) == (steps % 2 == 1))
        })
    };
    let mut lengths = (cells - model.spare_cells..=cells)
        .rev()
        .filter(|length| length.is_multiple_of(order))
        .take(2);
    model.hub().is_none() && lengths.any(|length| suits_colours(length / order))
}

pub(super) fn constraints(model: &TourModel) -> Vec<Constraint> {
    let Some(symmetry) = model.question.symmetry else { return Vec::new() };
    let mut constraints = Vec::new();
    match symmetry {
        Symmetry::Eulerian => constraints.push(fixing(model, &[Transform::HalfTurn], 0, 0)),
        Symmetry::Bergholtian => constraints.push(fixing(model, &[Transform::HalfTurn], 2, 2)),
        _ => {}
    }
    // The arguments below need a cycle that every transform really moves.
    let transforms = &symmetry.group()[1..];
    let moves_the_cycle = |&transform: &Transform| {
        let moved =
            (0..model.vertex_count()).filter(|&vertex| model.image(transform, vertex) != vertex);
        model.must_visit(moved.count(), false)
    };
    if !transforms.iter().all(moves_the_cycle) {
        return constraints;
    }
    let has_quarter_turn = transforms.contains(&Transform::QuarterTurn);
    if has_quarter_turn && !can_rotate(model, Transform::QuarterTurn, 4) {
        constraints.push(Constraint::contradiction());
    }
    for &transform in transforms {
        let (least, most) = match transform {
            Transform::QuarterTurn | Transform::ThreeQuarterTurn => continue,
            Transform::HalfTurn if has_quarter_turn => (0, 0),
            _ if has_quarter_turn || !can_rotate(model, transform, 2) => (2, 2),
            _ => (0, 2),
        };
        constraints.push(fixing(model, &[transform], least, most));
    }
    if matches!(symmetry, Symmetry::BothMirrors | Symmetry::BothDiagonals) {
        constraints.push(fixing(model, transforms, 4, 4));
    }
    constraints
}
