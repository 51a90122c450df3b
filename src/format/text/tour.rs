//! Tours as text: the numbered board and the moves, or the reason that there is none.

use super::{Style, footer, grid, place, reason};
use crate::api::answer::Answer;
use crate::kernel::board::Cell;
use crate::kernel::question::TourQuestion;

/// On a terminal, a longer path shows only its first and last few cells.
const LONGEST_SHOWN: usize = 2500;
const SHOWN_AT_EACH_END: usize = 8;

pub fn answer(question: &TourQuestion, answer: &Answer, style: Style) -> String {
    let mut text = format!("{question}: {}\n", answer.verdict);
    if let (Some(size), Some(moves), true) = (answer.size, answer.moves, question.longest) {
        let (cells, steps) = question.board.nouns();
        let standing = match answer.bound {
            Some(bound) if bound == size => ", and none is longer".to_string(),
            Some(bound) => {
                format!("; the bound is {bound} {cells}, a gap of {}", bound - size)
            }
            None => String::new(),
        };
        text += &format!("The longest found has {size} {cells} and {moves} {steps}{standing}.\n");
    }
    text += &value(answer);
    if let Some(cells) = &answer.cells {
        text += &format!("\n{}\n{}", path(question, cells, style), place::report(answer));
    }
    text + &reason(answer, &question.board, style) + &footer(answer, style)
}

/// The value of a tour that has a goal, and its bound.
pub fn value(answer: &Answer) -> String {
    match (&answer.placement.value, &answer.placement.value_bound) {
        (Some(value), Some(bound)) if value == bound => {
            format!("The value is {value}, and none is better.\n")
        }
        (Some(value), Some(bound)) => {
            format!("The best value found is {value}; the bound is {bound}.\n")
        }
        _ => String::new(),
    }
}

fn path(question: &TourQuestion, cells: &[Cell], style: Style) -> String {
    let board = &question.board;
    if style.width.is_some() && cells.len() > LONGEST_SHOWN {
        let (first, last) =
            (&cells[..SHOWN_AT_EACH_END], &cells[cells.len() - SHOWN_AT_EACH_END..]);
        return style.worded(&format!(
            "{} cells: {} ... {}\nRedirect the output, or use the setting `json` or the setting `svg`, for all of them.\n",
            cells.len(),
            names(first),
            names(last)
        ));
    }
    let mut numbers = vec![0; board.area()];
    (1u32..).zip(cells).for_each(|(number, &cell)| numbers[board.index(cell)] = number);
    let label = |cell| {
        Some(numbers[board.index(cell)])
            .filter(|&number| number > 0)
            .map(|number| number.to_string())
    };
    let numbered = grid(board, style, label).map_or(String::new(), |grid| grid + "\n");
    format!("{numbered}{}\n", names(cells))
}

fn names(cells: &[Cell]) -> String {
    use std::fmt::Write;
    let mut text = String::new();
    for cell in cells {
        // Writing to a string cannot fail.
        let _ = write!(text, "{cell} ");
    }
    text.pop();
    text
}

pub fn line(answer: &Answer) -> String {
    names(answer.cells.as_deref().unwrap_or_default()) + "\n"
}
