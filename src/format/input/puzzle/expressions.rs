//! The keys that hold expressions, and the parameters and data that they may use.

use std::sync::Arc;

use super::data::{self, Data};
use super::table::{Table, Value};
use crate::kernel::board::{Board, quoted};
use crate::kernel::error::Result;
use crate::kernel::expression::{Expressions, Language, Source, Stages, words};
use crate::kernel::question::place::Objective;

/// Reads them all. Also says which way a goal goes.
pub fn read(
    file: &Table,
    tables: &[Data],
    board: &Board,
) -> Result<(Expressions, Option<Objective>)> {
    let mut define = file.whole.parameters.definitions.clone();
    // A graph has no shape for a table to take.
    let board = Some(board).filter(|board| board.graph().is_none());
    for table in tables {
        define.push(table.definition(board)?);
    }
    define.extend(definitions(file, board)?);
    let require = file.read("require", statements)?.unwrap_or_default();

    let (mut goal, objective) = match [file.get("maximise"), file.get("minimise")] {
        [Some(_), Some(second)] => {
            return Err(second.error("a puzzle has one goal: keep maximise or minimise"));
        }
        [Some(goal), None] => (Some(goal.source("")?), Some(Objective::Most)),
        [None, Some(goal)] => (Some(goal.source("")?), Some(Objective::Fewest)),
        [None, None] => (None, None),
    };
    if goal.is_some() {
        file.refuse(&["goal", "optimise"], "cannot go with maximise or minimise")?;
    } else if let Some(number) = file.get("optimise") {
        file.need("goal", "goal = \"most\"")?;
        goal = Some(number.source("")?);
    }
    let stages = match file.get("choose") {
        Some(choose) => {
            file.refuse(&["goal", "maximise", "minimise"], "cannot go with choose")?;
            let ways = file.need("ways", "ways = 48")?;
            ways.require(ways.number()? > 0, || {
                "ways must be 1 or more, since an answer shows one of them".into()
            })?;
            Some(Stages { choose: choose.source("")?, ways: ways.number()? })
        }
        None => file.refuse(&["ways"], "goes with choose").map(|()| None)?,
    };
    let report = file.read("report", |value| value.source(""))?;
    let (unknowns, language) =
        (file.read("unknowns", statements)?.unwrap_or_default(), Language::LATEST);
    let mut expressions = Expressions { language, unknowns, define, require, goal, stages, report };
    // Parameters that only size the other keys have done their work.
    if !expressions.state_anything() && expressions.report.is_none() && file.get("define").is_none()
    {
        expressions.define.clear();
    }
    Ok((expressions, objective))
}

/// The key `define`.
pub fn definitions(file: &Table, board: Option<&Board>) -> Result<Vec<Source>> {
    let Some(definitions) = file.get("define") else { return Ok(Vec::new()) };
    let Ok(entries) = definitions.entries() else { return statements(definitions) };
    let definition = |(head, body): (&str, Value)| match body.is_text() {
        true => body.source(&format!("{head} = ")),
        false => Ok(body.source_of(&format!("{head} = {}", data::literal(body, board)?))),
    };
    entries.into_iter().map(definition).collect()
}

/// The definitions that `text` uses, directly or through others.
pub fn needed(text: &str, mut rest: Vec<Source>) -> Vec<Source> {
    let (mut needed, mut pending) = (Vec::new(), vec![Arc::<str>::from(text)]);
    while let Some(text) = pending.pop() {
        let is_used = |source: &mut Source| {
            words(&source.text).next().is_some_and(|name| words(&text).any(|word| word == name))
        };
        for source in rest.extract_if(.., is_used) {
            pending.push(source.text.clone());
            needed.push(source);
        }
    }
    needed
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

pub fn name_of<'a>(name: &'a str, value: Value) -> Result<&'a str> {
    value.require(is_name(name), || {
        format!("{} cannot be a name in expressions: start with a letter, and use letters, digits and _", quoted(name))
    })?;
    Ok(name)
}

/// A string or a list of them. A string holds one statement, or one on each of its lines.
fn statements(value: Value) -> Result<Vec<Source>> {
    let each = value.items().into_iter().map(|item| Ok(item.source("")?.statements()));
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}
