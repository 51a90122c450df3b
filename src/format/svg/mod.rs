//! Pictures.

mod canvas;
mod graph;
mod colour;
mod document;
mod pieces;
mod place;
mod ponder;
mod reason;
mod tour;

use crate::api::answer::Answer;
use crate::kernel::check::Basis;
use crate::kernel::error::Result;
use crate::kernel::question::Question;
pub use canvas::Canvas;
pub use colour::{Colour, INK};
pub use document::{Picture, escape};
pub use reason::reason;

/// The picture of an answer, as a whole SVG document. A wrong solution is refused.
pub fn picture(answer: &Answer) -> Result<String> {
    answer.verify(None, Basis::External)?;
    self::answer(answer)
}

/// [`picture`], for an answer that has been verified.
pub fn answer(answer: &Answer) -> Result<String> {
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
