//! The picture of a no or an unknown: its sentences, and a board for each figure.

use std::collections::BTreeSet;

use super::{Canvas, Colour, Picture};
use crate::api::answer::Answer;
use crate::explain::Figure;
use crate::kernel::board::Board;

/// Numbers of more kinds than this are coloured by their sign alone.
const MAX_CLASSES: usize = 6;

pub fn figure(figure: &Figure, board: &Board) -> Canvas {
    let classes: BTreeSet<&str> = figure.labels.iter().map(|(_, label)| label.as_str()).collect();
    let classes = Vec::from_iter(classes);
    let mut canvas = Canvas::new(board);
    for (cell, label) in &figure.labels {
        let class = if classes.len() <= MAX_CLASSES || label.starts_with(char::is_alphabetic) {
            classes.partition_point(|&class| class < label.as_str())
        } else {
            usize::from(label.starts_with('-'))
        };
        canvas.shade(*cell, Colour::nth(class));
        canvas.label(*cell, label);
    }
    canvas.moves(figure.moves.iter().copied(), Colour::BLACK);
    canvas
}

/// Says what the figure's lines are, if it has any.
pub fn legend(picture: &mut Picture, figure: &Figure) {
    if !figure.lines.is_empty() {
        picture.line_legend(Colour::BLACK, &format!("moves: {}", figure.lines));
    }
}

/// Adds the answer's reason, if it has one. A picture that would have no board gets an empty one.
pub fn reason(picture: &mut Picture, answer: &Answer, board: &Board) {
    let Some(reason) = &answer.reason else { return };
    picture.text(&reason.text);
    for each in &reason.figures {
        picture.board(figure(each, board));
        legend(picture, each);
        picture.text(&each.caption);
    }
    if reason.figures.is_empty() && !picture.has_panel() {
        picture.board(Canvas::new(board));
    }
}
