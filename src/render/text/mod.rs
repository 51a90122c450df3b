//! Answers as text.

mod census;
mod place;
mod ponder;
mod tour;

use crate::answer::Answer;
use crate::board::{Board, Cell, file_name};
use crate::question::Question;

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
        Question::Tour(question) if answer.count.is_some() => {
            census::count(question, answer, style)
        }
        Question::Tour(question) => tour::answer(question, answer, style),
        Question::Graph(_) => census::graph(answer, style),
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

/// The board with ranks and files named and a1 at the bottom left, or `None` if it is too wide for
/// the terminal. A cell with no label is a dot, and a hole is blank.
fn grid(board: &Board, _style: Style, label: impl Fn(Cell) -> Option<String>) -> Option<String> {
    let mut text = String::new();
    for row in (0..board.rows()).rev() {
        text += &format!("{:>3}", row + 1);
        for col in 0..board.cols() {
            text += &format!(" {:>3}", label(Cell::new(row, col)).unwrap_or(".".into()));
        }
        text += "\n";
    }
    Some(
        text + "   "
            + &(0..board.cols()).map(|col| format!(" {:>3}", file_name(col))).collect::<String>()
            + "\n",
    )
}

/// The board's size, with its holes and joined edges, in words.
fn board_name(board: &Board) -> String {
    board.to_string()
}

/// The sentences and figures of the answer's reason; empty if it has none.
fn reason(answer: &Answer, _board: &Board, _style: Style) -> String {
    answer.reason.as_ref().map_or(String::new(), |reason| format!("{}\n", reason.text))
}

/// The last line: the method, the time, and whether the checker accepted the answer.
fn footer(answer: &Answer) -> String {
    format!("{} in {:.3} s, checked: {}\n", answer.method, answer.seconds, answer.checked)
}
