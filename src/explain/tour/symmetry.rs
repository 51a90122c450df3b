//! The fact about a board that rules a symmetry out.
//!
//! A symmetry of a tour either moves it along itself, and leaves nothing in place, or reverses it,
//! and leaves two cells or moves in place. The model has a constraint for each such demand, in the
//! order followed here, and the reason is the first that no choice of moves can meet.

use crate::explain::Reason;
use crate::explain::words::{counted, listed};
use crate::kernel::board::{MoveGraph, Symmetry, Transform};
use crate::kernel::graph::Element;
use crate::kernel::lower::tour::TourModel;
use crate::kernel::question::TourQuestion;

/// So many cells are named, and more are only counted.
const MOST_NAMED: usize = 4;

struct Facts<'a> {
    graph: &'a MoveGraph,
    model: &'a TourModel<'a>,
}

fn name(element: Element) -> &'static str {
    match Transform::from(element) {
        Transform::QuarterTurn | Transform::ThreeQuarterTurn => "the quarter turn",
        Transform::HalfTurn => "the half turn",
        Transform::LeftRight => "the left-right mirror",
        Transform::UpDown => "the up-down mirror",
        Transform::Diagonal => "the mirror in the diagonal through a1",
        Transform::Antidiagonal => "the mirror in the antidiagonal",
        _ => "the symmetry",
    }
}

impl Facts<'_> {
    /// Why a transform cannot move the tour along itself by a `1/order` part.
    fn no_rotation(&self, element: Element, order: u32) -> String {
        let (cells, name) = (self.graph.vertex_count(), name(element));
        if self.model.hub().is_some() {
            return format!("An open tour has ends, so {name} cannot move it along itself.");
        }
        if cells % order != 0 {
            return format!(
                "The tour has {cells} cells, which {order} does not divide, so {name} cannot move it along itself."
            );
        }
        let steps = cells / order;
        let (parity, tour, board) = if steps.is_multiple_of(2) {
            ("even", "keep", "changes")
        } else {
            ("odd", "change", "keeps")
        };
        format!(
            "If {name} moved the tour along itself, it would move each cell by {steps} of the {cells} moves. \
             That is an {parity} number, and the tour alternates between two colours, so it would {tour} each cell's colour. \
             But on this board it {board} them."
        )
    }

    /// What these transforms can leave in place.
    fn places(&self, elements: &[Element]) -> String {
        let (mut cells, mut moves) = (Vec::new(), 0);
        for &element in elements {
            for vertex in 0..self.graph.vertex_count() {
                let image = self.model.problem.image(element, vertex);
                cells.extend((image == vertex).then(|| self.graph.cell(vertex)));
                moves += usize::from(vertex < image && self.graph.joins(vertex, image));
            }
        }
        let cells = match cells.len() {
            0 => None,
            1..=MOST_NAMED => Some(listed(&cells)),
            many => Some(format!("{many} cells")),
        };
        let ends = self.model.hub().map(|_| "the pair of ends, which counts as one".to_string());
        let moves = (moves > 0).then(|| format!("at most {}", counted(moves, "move")));
        match listed([cells, moves, ends].into_iter().flatten()) {
            none if none.is_empty() => "no cell and no move".into(),
            places => places,
        }
    }
}

/// The reason, where one of the symmetry's own constraints cannot be met.
pub fn obstacle(question: &TourQuestion, graph: &MoveGraph, model: &TourModel) -> Option<Reason> {
    let symmetry = question.symmetry.filter(|_| !model.problem.longest)?;
    let (problem, facts) = (model.problem, Facts { graph, model });
    let of_order = |order| -> Vec<Element> {
        let elements = problem.demanded.iter().skip(1);
        elements.filter(|&element| problem.symmetries.group.period(element) == order).collect()
    };
    let (swaps, quarter_turn) = (of_order(2), of_order(4).first().copied());
    let mut subjects: Vec<&[Element]> = swaps.chunks(1).collect();
    if symmetry.needs_closed_tour() {
        subjects.insert(0, &swaps);
    }
    subjects.push(&swaps);

    let mut subjects = subjects.into_iter().enumerate();
    for number in model.symmetry_constraints.clone() {
        let constraint = &model.system.constraints[number as usize];
        let (Some(lower), Some(upper)) = (constraint.lower, constraint.upper) else {
            let why = facts.no_rotation(quarter_turn?, 4);
            let text = format!(
                "A quarter turn cannot reverse a tour, since doing it twice moves cells. {why}"
            );
            return Some(Reason::new("symmetry", text));
        };
        let (place, elements) = subjects.next()?;
        if upper >= 0 && lower <= constraint.terms().iter().map(|term| term.1).sum() {
            continue;
        }
        let (name, is_half_turn) = (name(elements[0]), Some(elements[0]) == problem.half_turn);
        let reverses = "leaves exactly two cells or moves in place";
        let demand = match symmetry {
            _ if elements.len() > 1 => {
                "Two of the three symmetries must reverse the tour, and together they then leave four cells or moves in place".into()
            }
            Symmetry::Eulerian if place == 0 => {
                "The half turn must move an Eulerian tour along itself, which leaves nothing in place".into()
            }
            Symmetry::Bergholtian if place == 0 => {
                format!("The half turn must reverse a Bergholtian tour, which {reverses}")
            }
            _ if quarter_turn.is_some() && is_half_turn => {
                "Two quarter turns move the tour along itself, so the half turn must leave nothing in place".into()
            }
            _ if upper < 0 => "A symmetry leaves at most two of a tour's cells or moves in place".into(),
            _ if quarter_turn.is_some() => {
                format!("Beside the quarter turn, {name} must reverse the tour, which {reverses}")
            }
            _ => format!("{} So it must reverse the tour, which {reverses}", facts.no_rotation(elements[0], 2)),
        };
        let subject =
            if elements.len() > 1 { "they leave".into() } else { format!("{name} leaves") };
        let text = format!("{demand}. But {subject} in place {}.", facts.places(elements));
        return Some(Reason::new("symmetry", text));
    }
    None
}
