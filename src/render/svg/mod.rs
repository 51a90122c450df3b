//! Pictures.

mod census;
mod place;
mod ponder;
mod tour;

use crate::answer::Answer;
use crate::error::Result;
use crate::question::Question;

/// The picture of an answer, as a whole SVG document.
pub fn answer(answer: &Answer) -> Result<String> {
    match &answer.question {
        Question::Tour(_) => tour::answer(answer),
        Question::Graph(_) => census::answer(answer),
        Question::Ponder(_) | Question::Kings(_) => ponder::answer(answer),
        Question::Place(_) | Question::Puzzle(_) => place::answer(answer),
    }
}
