//! The statement, as a mathematician would write it.

use std::collections::BTreeMap;

use super::Answers;
use crate::explain::words::{joined, listed};
use crate::kernel::board::Squares;
use crate::kernel::theorem::{Family, MAX_SPAN, Sides, TheoremQuestion};

const ANY: Sides = Sides { from: 1, step: 1 };

/// What follows "n is".
fn described(Sides { from, step }: Sides) -> String {
    let parity = if from % 2 == 1 { "odd" } else { "even" };
    match step {
        0 => from.to_string(),
        1 => format!("at least {from}"),
        2 if from <= 2 => parity.into(),
        2 => format!("{parity} and at least {from}"),
        _ => format!("one of {from}, {}, {} and so on", from + step, from + 2 * step),
    }
}

/// Conditions of which one holds exactly for the boards of these families.
fn conditions(families: &[Family], is_strip: bool) -> Vec<String> {
    let of_kind = |growing: usize| {
        let grows = |family: &Family| family.steps().iter().filter(|&&step| step > 0).count();
        families.iter().filter(move |family| grows(family) == growing)
    };
    let mut conditions = Vec::new();
    if is_strip {
        conditions.extend(of_kind(1).map(|family| format!("n is {}", described(family.cols))));
        let mut lengths: Vec<u32> = of_kind(0).map(|family| family.cols.from).collect();
        let run = (1..).take_while(|&n| families.iter().any(|of| of.cols.place(n).is_some()));
        let last = run.take(MAX_SPAN as usize).last().filter(|&last| last > 3 && last < MAX_SPAN);
        if let Some(last) = last.filter(|last| lengths.iter().any(|length| length <= last)) {
            lengths.retain(|&length| length > last);
            conditions.push(format!("n is at most {last}"));
        }
        let lengths = joined(lengths, "or");
        conditions.extend((!lengths.is_empty()).then(|| format!("n is {lengths}")));
        return conditions;
    }

    conditions.extend(of_kind(2).map(|&Family { rows, cols }| match (rows, cols) {
        _ if rows == cols => format!("both sides are {}", described(rows)),
        (ANY, side) | (side, ANY) => format!("a side is {}", described(side)),
        _ => format!("one side is {}, and the other is {}", described(rows), described(cols)),
    }));
    // By what is asked of the other side: nothing, to be no shorter, or more.
    let mut strips = BTreeMap::<_, Vec<u32>>::new();
    for &Family { rows, cols } in of_kind(1) {
        let is_plain = cols.step == 1 && [1, rows.from].contains(&cols.from);
        let other = (cols != ANY, (!is_plain).then_some(cols));
        strips.entry(other).or_default().push(rows.from);
    }
    conditions.extend(strips.into_iter().map(|(other, sides)| {
        match (other, joined(sides, "or")) {
            ((false, _), sides) => format!("a side is {sides}"),
            ((_, None), sides) => format!("the shorter side is {sides}"),
            ((_, Some(cols)), sides) => {
                format!("one side is {sides}, and the other is {}", described(cols))
            }
        }
    }));
    match &of_kind(0).collect::<Vec<_>>()[..] {
        [] => {}
        [only] => conditions.push(format!("it is {only}")),
        boards => conditions.push(format!("it is one of {}", listed(boards))),
    }
    conditions
}

fn any_of(conditions: &[String]) -> String {
    match conditions.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{}; or {last}", rest.join("; ")),
        _ => conditions.concat(),
    }
}

/// Which boards have a tour, which have none, and which are not settled.
pub fn statement(question: &TheoremQuestion, answers: &Answers) -> String {
    let (table, is_strip) = (answers.table, question.rows.is_some());
    let piece = question.piece.to_string();
    let leaper = if piece.starts_with(|c: char| c.is_ascii_digit()) { " leaper" } else { "" };
    let squares = match question.toured_squares() {
        Squares::Dark => " of its dark squares",
        Squares::Light => " of its light squares",
        Squares::All => "",
    };
    let kind = if question.closed { "a closed" } else { "an open" };
    let tour = format!("{kind} {piece}{leaper} tour{squares}");
    let board = question.rows.map_or("m x n board".into(), |rows| format!("{rows} x n board"));

    // A few tours, such as that of one cell, are better told as exceptions than left to break a
    // rule.
    let is_stray = |[rows, cols]: [u32; 2]| {
        let strip = question.rows.unwrap_or(rows.min(cols));
        table.answer([rows, cols]) == Some(true) && answers.never_when_long(strip)
    };
    let (without, unsettled) = (answers.with(Some(false), is_stray), answers.with(None, |_| false));
    let mut strays = answers.every_board();
    strays.retain(|&board| is_stray(board) && without.iter().any(|family| family.holds(board)));
    let strays = listed(strays.iter().map(|&board| Family::new(board, [0, 0])));
    let is_all = |families: &[Family]| {
        families.iter().any(|family| family.cols == ANY && (is_strip || family.rows == ANY))
    };
    if is_all(&unsettled) {
        return format!("It is not settled for any {board} whether it has {tour}.");
    }

    let mut text = match (is_all(&without), strays.is_empty()) {
        (true, true) => return format!("No {board} has {tour}."),
        (true, false) => return format!("No {board} has {tour}, apart from {strays}."),
        _ if unsettled.is_empty() => format!("Every {board} has {tour}"),
        _ => format!("Apart from those that are not settled, every {board} has {tour}"),
    };
    if !without.is_empty() {
        if !is_strip {
            text = text.replace("Every m", "An m").replace("every m", "an m");
        }
        text += &format!(" unless {}", any_of(&conditions(&without, is_strip)));
    }
    text += ".";
    if !strays.is_empty() {
        text += &format!(" Of the boards so excluded, only {strays} can be toured.");
    }
    if !unsettled.is_empty() {
        let conditions = any_of(&conditions(&unsettled, is_strip));
        text += &format!("\nA board is not settled if {conditions}.");
    }
    text
}
