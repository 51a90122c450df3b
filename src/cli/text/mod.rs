//! Answers as text.

mod count;
mod graph;
mod parts;
mod place;
mod ponder;
mod theorem;
mod tour;

use crate::api::answer::Answer;
use crate::kernel::question::Question;
use parts::{Tint, footer, grid, paint, reason};
pub use theorem::theorem;

/// Where the text is going.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// The width of the terminal, past which boards are summarised. A pipe has none.
    pub width: Option<usize>,
    /// Whether ANSI colours may be used.
    pub colour: bool,
}

/// The whole text of an answer.
pub fn answer(answer: &Answer, style: Style) -> String {
    match &answer.question {
        Question::Tour(question) if answer.count.is_some() => count::count(question, answer, style),
        Question::Tour(question) => tour::answer(question, answer, style),
        Question::Graph(_) => graph::graph(answer, style),
        Question::Ponder(_) | Question::Kings(_) => ponder::answer(answer, style),
        Question::Place(_) | Question::Puzzle(_) => place::answer(answer, style),
    }
}

/// One solution of an enumeration, on one line.
pub fn line(answer: &Answer) -> String {
    match &answer.question {
        Question::Tour(_) | Question::Graph(_) => tour::line(answer),
        Question::Ponder(_) | Question::Kings(_) => ponder::line(answer),
        Question::Place(_) | Question::Puzzle(_) => place::line(answer),
    }
}
