//! The shape of a move graph, as text.

use super::{Style, Tint, footer, grid, paint, reason};
use crate::api::answer::Answer;
use crate::format::ponder::counted;
use crate::kernel::board::{Cell, Squares, file_name};
use crate::kernel::question::{GraphQuestion, Question};
use crate::solve::details::{Component, ComponentKind, GraphShape};

/// A list shows this many of its items. The JSON has them all.
const MAX_LISTED: usize = 64;
/// The components that get a line each.
const MAX_COMPONENTS: usize = 26;

fn listed<T>(items: &[T], separator: &str, name: impl Fn(&T) -> String) -> String {
    let mut names: Vec<_> = items.iter().take(MAX_LISTED).map(name).collect();
    if items.len() > MAX_LISTED {
        names.push(format!("and {} more", items.len() - MAX_LISTED));
    }
    names.join(separator)
}

fn cells(cells: &[Cell]) -> String {
    listed(cells, " ", Cell::to_string)
}

fn letter(component: usize) -> String {
    file_name(component as u32).to_uppercase()
}

fn component_line(index: usize, component: &Component) -> String {
    let Component { size, moves, .. } = component;
    let what = match component.kind {
        ComponentKind::Path => format!("a path of {size} cells: {}", cells(&component.cells)),
        ComponentKind::Circuit => format!("a circuit of {size} cells: {}", cells(&component.cells)),
        ComponentKind::Branched => format!("{size} cells and {moves} moves"),
    };
    format!("  {}: {what}\n", letter(index))
}

fn reach(question: &GraphQuestion, shape: &GraphShape, style: Style) -> String {
    let (board, piece) = (&question.board, &question.piece);
    let cell = match question.chosen_squares() {
        Squares::All => "cell",
        Squares::Dark => "dark cell",
        Squares::Light => "light cell",
    };
    let mut text = format!(
        "The {piece} on {} has {} between {}.\n",
        board.description(),
        counted(shape.moves, "move"),
        counted(shape.cells, cell)
    );
    if question.squares.is_none() && question.chosen_squares() != Squares::All {
        text += &style.worded(
            "It never changes colour: the setting `squares` light or all shows the other cells.\n",
        );
    }
    text += &match shape.connected {
        true => format!("The graph is connected: it can reach every {cell}.\n"),
        false => format!(
            "The graph is not connected: it cannot reach every {cell}. There are {} components.\n",
            shape.components.len() + shape.isolated.len()
        ),
    };
    if !shape.connected || shape.components.iter().any(|c| c.kind != ComponentKind::Branched) {
        let shown = shape.components.iter().take(MAX_COMPONENTS).enumerate();
        text.extend(shown.map(|(index, component)| component_line(index, component)));
        if let Some(more @ 1..) = shape.components.len().checked_sub(MAX_COMPONENTS) {
            text += &style.worded(&format!("  and {more} more, which the setting `json` lists\n"));
        }
    }
    if !shape.connected && !shape.components.is_empty() {
        let mut component_of = vec![None; board.area()];
        for (index, component) in shape.components.iter().enumerate() {
            component.cells.iter().for_each(|&cell| component_of[board.index(cell)] = Some(index));
        }
        let label =
            |cell| Some(paint(style, Tint::Primary, &letter(component_of[board.index(cell)]?)));
        text.extend(grid(board, style, label).map(|grid| format!("\n{grid}\n")));
    }
    text
}

fn degrees(shape: &GraphShape) -> String {
    let occurring = (0..).zip(&shape.degrees).filter(|(_, cells)| **cells > 0);
    let parts: Vec<_> = occurring.map(|(moves, cells)| format!("{cells} with {moves}")).collect();
    let mut text = format!("Cells by their number of moves: {}.\n", parts.join(", "));
    for (name, list) in [("no move", &shape.isolated), ("one move", &shape.dead_ends)] {
        if !list.is_empty() {
            text += &format!("Cells with {name}: {}\n", cells(list));
        }
    }
    let is = if shape.bipartite { "is" } else { "is not" };
    text + &format!("The graph {is} bipartite.\n")
}

fn forced(question: &GraphQuestion, shape: &GraphShape) -> String {
    let tour = if question.open { "an open tour" } else { "a closed tour" };
    if shape.forced_moves.is_empty() {
        return format!("No move is forced in {tour}.\n");
    }
    let moves = listed(&shape.forced_moves, " ", |[from, to]| format!("{from}-{to}"));
    let count = counted(shape.forced_moves.len(), "forced move");
    let mut text = format!("In {tour}, {count}: {moves}\n");
    for circuit in shape.forced_circuits.iter().take(MAX_COMPONENTS) {
        text += &format!("They close a circuit of {} cells: {}\n", circuit.len(), cells(circuit));
    }
    if !shape.snags.is_empty() {
        let snags = listed(&shape.snags, ", ", |snag| {
            format!("{} (from {})", snag.cell, cells(&snag.forced_from))
        });
        text += &format!("Three or more of them meet at {snags}\n");
    }
    text
}

pub fn graph(answer: &Answer, style: Style) -> String {
    let Question::Graph(question) = &answer.question else { return footer(answer, style) };
    let body = match &answer.tour.graph {
        Some(shape) => reach(question, shape, style) + &degrees(shape) + &forced(question, shape),
        None => reason(answer, &question.board, style),
    };
    body + &footer(answer, style)
}
