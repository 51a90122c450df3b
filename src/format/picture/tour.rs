//! Pictures of tours: the path as a line on its board, or the reason that there is none.

use super::{Canvas, Colour, Picture, reason};
use crate::api::answer::Answer;
use crate::format::evidence;
use crate::kernel::question::TourQuestion;

pub fn answer(question: &TourQuestion, answer: &Answer) -> Picture {
    let Some(cells) = &answer.cells else {
        let mut picture = Picture::new(format!("{question}: {}", answer.verdict));
        reason(&mut picture, answer, &question.board);
        return picture;
    };
    let mut picture = Picture::new(question.to_string());
    let mut canvas = Canvas::new(&question.board);
    let mut visited = vec![false; question.board.area()];
    cells.iter().for_each(|&cell| visited[question.board.index(cell)] = true);
    let missed: Vec<_> =
        question.cells().filter(|&cell| !visited[question.board.index(cell)]).collect();
    missed.iter().for_each(|&cell| canvas.shade(cell, Colour::RED));
    canvas.path(cells, question.closed, Colour::BLUE);
    let (first, last) = (cells[0], cells[cells.len() - 1]);
    if !question.closed {
        canvas.ring(last, Colour::BLUE);
        canvas.dot(first, Colour::BLUE);
    }
    picture.board(canvas);
    if !missed.is_empty() {
        picture.legend([(Colour::RED.pale(), "not visited")]);
    }
    let ends = if question.closed { String::new() } else { format!(", from {first} to {last}") };
    let standing = match answer.bound {
        Some(_) if answer.optimal == Some(true) => " None is longer.".to_string(),
        Some(bound) => format!(" None has more than {bound} cells."),
        None => String::new(),
    };
    picture.text(format!("{} cells{ends}.{standing}", cells.len()));
    evidence::caveat(answer).into_iter().for_each(|caveat| picture.text(caveat));
    picture
}
