//! The constraints that a required symmetry adds, beyond the sharing of variables.
//!
//! A transform that maps a cycle to itself acts on it as a rotation or as a reflection. A
//! reflection fixes exactly two places of the cycle, each a vertex or an edge; a rotation fixes
//! none, unless it fixes everything. A rotation of order k moves each vertex an odd multiple of N/k
//! steps when k is 2 or 4, so k divides the length N, and in a two-coloured graph it swaps the
//! colours exactly when N/k is odd. A transform of order 4 can only be a rotation, and then its
//! square is the one rotation of order 2. Of the three transforms of order 2 in a Klein four-group,
//! exactly two are reflections.

use super::TourModel;
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::graph::Element;

/// The places of the cycle that some transforms fix: literals, and a number that are always there.
fn fixed_places(model: &TourModel, transforms: &[Element]) -> (Vec<Lit>, i64) {
    let (mut literals, mut always) = (Vec::new(), 0);
    for &transform in transforms {
        for vertex in 0..model.vertex_count() {
            let image = model.problem.image(transform, vertex);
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

fn fixing(model: &TourModel, transforms: &[Element], least: i64, most: i64) -> Constraint {
    let (literals, always) = fixed_places(model, transforms);
    Constraint::new(
        literals.into_iter().map(|literal| (literal, 1)),
        Some(least - always),
        Some(most - always),
    )
}

/// Whether the hub, the length and the colours let the transform rotate some solution by a
/// `1/order` part.
fn can_rotate(model: &TourModel, transform: Element, order: u32) -> bool {
    let vertices = model.graph.vertex_count();
    let colours = model.graph.two_colouring();
    let suits_colours = |steps: u32| {
        colours.as_ref().is_none_or(|colours| {
            let swaps = |vertex: u32| {
                colours[vertex as usize] != colours[model.problem.image(transform, vertex) as usize]
            };
            (0..vertices).any(|vertex| swaps(vertex) == (steps % 2 == 1))
        })
    };
    let mut lengths = (vertices - model.spare_vertices..=vertices)
        .rev()
        .filter(|length| length.is_multiple_of(order))
        .take(2);
    model.hub().is_none() && lengths.any(|length| suits_colours(length / order))
}

pub(super) fn constraints(model: &TourModel) -> Vec<Constraint> {
    let (problem, group) = (model.problem, model.problem.symmetries.group);
    let mut constraints = Vec::new();
    if let (Some(half_turn), Some(reversed)) = (problem.half_turn, problem.reversed) {
        let places = if reversed { 2 } else { 0 };
        constraints.push(fixing(model, &[half_turn], places, places));
    }

    // The arguments below need a cycle that every transform really moves.
    let transforms: Vec<Element> = problem.demanded.iter().skip(1).collect();
    let moves_the_cycle = |&transform: &Element| {
        let moved =
            (0..model.vertex_count()).filter(|&vertex| problem.image(transform, vertex) != vertex);
        model.must_visit(moved.count(), false)
    };
    if !transforms.iter().all(moves_the_cycle) {
        return constraints;
    }

    let quarter_turn = transforms.iter().copied().find(|&transform| group.period(transform) == 4);
    if quarter_turn.is_some_and(|quarter_turn| !can_rotate(model, quarter_turn, 4)) {
        constraints.push(Constraint::contradiction());
    }
    for &transform in transforms.iter().filter(|&&transform| group.period(transform) == 2) {
        let (least, most) = match quarter_turn {
            Some(quarter_turn) if group.compose(quarter_turn, quarter_turn) == transform => (0, 0),
            None if can_rotate(model, transform, 2) => (0, 2),
            _ => (2, 2),
        };
        constraints.push(fixing(model, &[transform], least, most));
    }
    if problem.demanded.order() == 4 && quarter_turn.is_none() {
        constraints.push(fixing(model, &transforms, 4, 4));
    }
    constraints
}
