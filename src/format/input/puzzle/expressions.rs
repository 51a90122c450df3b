//! The keys that hold expressions, and the parameters and data that they may use.

use super::data;
use super::table::{Table, Value};
use crate::kernel::board::{Board, quoted};
use crate::kernel::error::Result;
use crate::kernel::expression::{Expressions, Language, Source, Stages};
use crate::kernel::question::place::Objective;

/// Reads all but the parameters, whose definitions are given. Also says which way a goal goes.
pub fn read(
    file: &Table,
    mut define: Vec<Source>,
    board: &Board,
) -> Result<(Expressions, Option<Objective>)> {
    for (name, value) in file.read("data", Value::entries)?.unwrap_or_default() {
        define.push(value.source_of(&format!(
            "{} = {}",
            name_of(name, value)?,
            data::literal(value, board)?
        )));
    }
    if let Some(definitions) = file.get("define") {
        match definitions.entries() {
            Ok(entries) => {
                for (head, body) in entries {
                    let is_literal = !body.is_text();
                    let text =
                        || Ok(body.source_of(&format!("{head} = {}", data::literal(body, board)?)));
                    define.push(if is_literal {
                        text()
                    } else {
                        body.source(&format!("{head} = "))
                    }?);
                }
            }
            Err(_) => define.extend(statements(definitions)?),
        }
    }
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

pub fn name_of<'a>(name: &'a str, value: Value) -> Result<&'a str> {
    let is_name = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    value.require(is_name, || {
        format!("{} cannot be a name in expressions: start with a letter, and use letters, digits and _", quoted(name))
    })?;
    Ok(name)
}

/// A string or a list of them. A string holds one statement, or one on each of its lines.
fn statements(value: Value) -> Result<Vec<Source>> {
    let each = value.items().into_iter().map(|item| Ok(item.source("")?.statements()));
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}
