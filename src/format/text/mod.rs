//! Answers as text.

mod count;
mod graph;
mod parts;
mod place;
mod ponder;
mod theorem;
mod tour;
mod unknowns;

use crate::api::answer::Answer;
use crate::kernel::check::Basis;
use crate::kernel::error::Result;
use crate::kernel::question::Question;
use parts::{Tint, footer, grid, group, paint, reason, too_large};
pub use theorem::theorem;
pub(super) use unknowns::equations;

/// Where the text is going.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Style {
    /// The width of the terminal, past which boards are summarised. A pipe has none.
    pub width: Option<usize>,
    /// Whether ANSI colours may be used.
    pub colour: bool,
    /// Rewrites the settings that a sentence names, as the program's flags.
    pub(crate) reword: Option<fn(&str) -> String>,
}

impl Style {
    fn worded(self, sentence: &str) -> String {
        self.reword.map_or_else(|| sentence.into(), |reword| reword(sentence))
    }
}

/// An answer as the program prints it. A wrong solution is refused.
///
/// ```
/// use boardsat::{Options, PlaceQuestion, TextStyle};
/// let question = PlaceQuestion::new("queen".parse()?, "4".parse()?).into();
/// let answer = boardsat::solve(&question, &Options::default())?;
/// assert!(boardsat::text(&answer, TextStyle::default())?.contains("Yes: 4 queens"));
/// # Ok::<(), boardsat::Error>(())
/// ```
pub fn text(answer: &Answer, style: Style) -> Result<String> {
    answer.verify(None, Basis::External).map(|_| self::answer(answer, style))
}

/// The whole text of an answer that has been verified.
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
