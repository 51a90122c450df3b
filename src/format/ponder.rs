//! What the text and the picture of queens and kings share.

use std::fmt::Display;

use num_traits::Zero;

use crate::api::answer::{Answer, Verdict};
use crate::kernel::board::Board;
use crate::kernel::error::{Result, bail};
use crate::kernel::question::{PonderQuestion, Question};

/// The number with its noun, in the plural where needed.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

pub fn board(answer: &Answer) -> Result<Board> {
    match &answer.question {
        Question::Ponder(question) => question.board(),
        Question::Kings(question) => question.board(),
        _ => bail!(Failed, "the answer is not about queens and kings"),
    }
}

/// The answer in one sentence.
pub fn headline(answer: &Answer) -> String {
    let (size, kings) = match &answer.question {
        Question::Ponder(question) => (question.size, question.kings),
        Question::Kings(question) => (question.queens.len() as u32, question.kings),
        _ => return String::new(),
    };
    let (queens, kings) = (counted(size, "queen"), counted(kings, "king"));
    let room = |ways: &num_bigint::BigUint| match ways {
        none if none.is_zero() => format!("no way to place {kings}"),
        ways => format!("exactly {} to place {kings}", counted(ways, "way")),
    };
    let Question::Ponder(PonderQuestion { ways: target, .. }) = &answer.question else {
        let these = format!("the safe squares of the {queens}");
        return match (answer.verdict, &answer.ponder.ways) {
            (Verdict::Unknown, _) => format!("Unknown in how many ways {these} hold {kings}."),
            (Verdict::Yes, None) => format!("Yes: {these} hold {kings}."),
            (Verdict::Yes, Some(ways)) => format!("Yes: {these} give {}.", room(ways)),
            _ => format!("No: {these} give no way to place {kings}."),
        };
    };
    let part = answer.shard.as_ref().filter(|part| part.of > 1);
    let part =
        part.map_or(String::new(), |part| format!("Shard {} of {} alone: ", part.index, part.of));
    let placements = answer
        .count
        .as_ref()
        .map(|count| format!("{part}{} of {queens}", counted(count, "placement")));
    match (target, placements, answer.verdict) {
        (None, Some(placements), _) => {
            let different =
                counted(answer.ponder.spectrum.iter().flatten().count(), "different number");
            format!("{placements}, with {different} of ways to place {kings}.")
        }
        (None, None, _) => format!("The spectrum of {queens} and {kings} is unknown."),
        (Some(ways), Some(placements), _) => format!("{placements} with {}.", room(ways)),
        (Some(ways), None, Verdict::Yes) => {
            format!("Yes: {queens} whose safe squares give {}.", room(ways))
        }
        (Some(ways), None, Verdict::No) => {
            format!("No: no placement of {queens} gives {}.", room(ways))
        }
        (Some(ways), None, _) => {
            format!("Unknown whether a placement of {queens} gives {}.", room(ways))
        }
    }
}
