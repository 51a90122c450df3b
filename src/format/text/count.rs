//! Counts of tours, and move graphs, as text.

use num_bigint::BigUint;

use super::{Style, footer, group, reason};
use crate::api::answer::Answer;
use crate::kernel::question::TourQuestion;
use crate::solve::details::TourCount;

/// Rows of a name and numbers, in columns under a heading.
fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let mut text = "\n".to_string();
    for row in rows {
        text += &format!("{:<1$}", row[0], widths[0]);
        for (number, width) in row.iter().zip(&widths).skip(1) {
            text += &format!("  {number:>width$}");
        }
        text.push('\n');
    }
    text
}

fn row<'a>(name: &str, amounts: impl IntoIterator<Item = &'a TourCount>) -> Vec<String> {
    let numbers = amounts.into_iter().flat_map(|a| std::iter::once(&a.count).chain(&a.distinct));
    std::iter::once(name.to_string()).chain(numbers.map(ToString::to_string)).collect()
}

fn breakdowns(answer: &Answer) -> String {
    let details = &answer.tour;
    let heading = |first: &str| {
        let distinct = answer.distinct.as_ref().map(|_| "distinct");
        [first, "count"].into_iter().chain(distinct).map(String::from).collect::<Vec<_>>()
    };
    let mut text = String::new();
    if let Some(first) = details.symmetry_classes.first() {
        let mut rows = vec![heading("symmetry")];
        if first.reentrant.is_some() {
            rows[0].extend(["re-entrant", "distinct re-entrant"].map(String::from));
        }
        for class in &details.symmetry_classes {
            rows.push(row(class.symmetry.name(), [&class.all].into_iter().chain(&class.reentrant)));
        }
        text += &table(&rows);
    }
    if let (Some(reentrant), Some(apart)) = (&details.reentrant, &details.not_reentrant) {
        text +=
            &table(&[heading(""), row("re-entrant", [reentrant]), row("not re-entrant", [apart])]);
    }
    if !details.by_ends.is_empty() {
        let rows = details.by_ends.iter();
        let rows = rows.map(|each| row(&format!("{}-{}", each.ends[0], each.ends[1]), [&each.all]));
        text += &table(&std::iter::once(heading("ends")).chain(rows).collect::<Vec<_>>());
    }
    if text.is_empty() { text } else { text + "\n" }
}

fn what_was_counted(question: &TourQuestion) -> &'static str {
    match (question.conditions.directed, question.closed) {
        (false, false) => {
            "Direction is ignored: a path and its reverse count once, and the setting `directed` counts them apart.\n"
        }
        (false, true) => {
            "Direction and start are ignored: a circuit and its reverse count once, and the setting `directed` counts them apart.\n"
        }
        (true, false) => "Each direction in which a path meets the question is counted.\n",
        (true, true) => {
            "Each direction in which a circuit meets the question is counted, and its start is ignored.\n"
        }
    }
}

pub fn count(question: &TourQuestion, answer: &Answer, style: Style) -> String {
    let mut text = format!("{question}: {}\n", answer.verdict);
    if let (Some(size), Some(moves)) = (answer.size, answer.moves) {
        let (cells, steps) = question.board.nouns();
        text +=
            &format!("The longest have {size} {cells} and {moves} {steps}, and none is longer.\n");
    }
    text += &super::tour::value(answer);
    if let Some(shard) = answer.shard.as_ref().filter(|shard| shard.of > 1) {
        let (index, of, count) = (shard.index, shard.of, answer.count.clone().unwrap_or_default());
        text += &format!("Partial count, of shard {index}/{of} alone: {count}\n");
        return text + &reason(answer, &question.board, style) + &footer(answer, style);
    }
    for (name, number) in [("Count", &answer.count), ("Distinct", &answer.distinct)] {
        if let Some(number) = number {
            text += &format!("{name}: {number}\n");
        }
    }
    text += &group(answer);
    if answer.count.as_ref().is_some_and(|count| *count != BigUint::ZERO) {
        text += &style.worded(what_was_counted(question));
    }
    text + &breakdowns(answer) + &reason(answer, &question.board, style) + &footer(answer, style)
}
