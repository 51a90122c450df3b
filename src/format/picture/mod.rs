//! Pictures. Each kind of answer is laid out as shapes, which are then written as SVG or as TikZ.

/// Appends to a string, which cannot fail.
macro_rules! put {
    ($text:expr, $($format:tt)+) => {{
        use std::fmt::Write;
        let _ = write!($text, $($format)+);
    }};
}

mod canvas;
mod colour;
mod document;
mod graph;
mod ground;
mod pieces;
mod place;
mod ponder;
mod reason;
mod shape;
mod svg;
mod theorem;
mod tikz;
mod tour;

use crate::api::answer::Answer;
use crate::kernel::check::Basis;
use crate::kernel::error::Result;
use crate::kernel::question::Question;
pub use canvas::Canvas;
pub use colour::Colour;
pub use document::{Picture, Style};
pub use reason::reason;
pub use shape::{Anchor, Paint, Shape};
pub use svg::escape;
pub use theorem::theorem;

/// The picture of an answer, as a whole SVG document. A wrong solution is refused.
pub fn picture(answer: &Answer) -> Result<String> {
    answer.verify(None, Basis::External)?;
    Ok(self::answer(answer)?.svg(Style::default()))
}

/// The picture of an answer that has been verified.
pub fn answer(answer: &Answer) -> Result<Picture> {
    answer.question.board().map_or(Ok(()), |board| board.require_cells("a picture"))?;
    match &answer.question {
        Question::Tour(question) => Ok(tour::answer(question, answer)),
        Question::Graph(_) => graph::answer(answer),
        Question::Ponder(_) | Question::Kings(_) => ponder::answer(answer),
        Question::Place(_) | Question::Puzzle(_) => place::answer(answer),
    }
}

#[cfg(test)]
mod tests;
