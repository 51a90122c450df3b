//! Reading what a solver program printed.
//!
//! Most print an `s` line and `v` lines among comments. MiniSat writes `SAT` and bare literals to
//! a file, and prints only statistics and its verdict. A bare list of literals is a model too.

use super::read::read_literal;
use crate::kernel::constraint::Assignment;
use crate::kernel::error::{Result, bail, ensure};

/// A solver's claim. Nothing in it has been checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// A variable that the solver leaves out is false.
    Model(Assignment),
    /// "Satisfiable", with no literals.
    ModelWithheld,
    Unsatisfiable,
    /// The solver says that it gave up.
    Unknown,
    /// The text holds no verdict.
    Silent,
}

fn verdict(line: &str) -> Option<Reply> {
    let mut words = line.split_ascii_whitespace();
    let first = words.next()?;
    let word = if first.eq_ignore_ascii_case("s") { words.next()? } else { first };
    // splr follows its verdict with a colon and the file's name.
    if !word.ends_with(':') && words.next().is_some() {
        return None;
    }
    let is = |names: &[&str]| {
        names.iter().any(|name| word.trim_end_matches(':').eq_ignore_ascii_case(name))
    };
    if is(&["SAT", "SATISFIABLE"]) {
        Some(Reply::ModelWithheld)
    } else if is(&["UNSAT", "UNSATISFIABLE"]) {
        Some(Reply::Unsatisfiable)
    } else {
        is(&["UNKNOWN", "INDET", "INDETERMINATE"]).then_some(Reply::Unknown)
    }
}

/// The words of a line that lists literals.
fn literal_words(line: &str) -> Option<impl Iterator<Item = &str>> {
    let is_bare = |c: char| c.is_ascii_digit() || " \t-,[]".contains(c);
    let list = match line.strip_prefix(['v', 'V']) {
        Some(rest) if rest.starts_with([' ', '\t']) => rest,
        _ if line.contains(|c: char| c.is_ascii_digit()) && line.chars().all(is_bare) => line,
        _ => return None,
    };
    Some(list.split([' ', '\t', ',', '[', ']']).filter(|word| !word.is_empty()))
}

/// Reads the reply to a formula with so many variables.
pub fn read_reply(text: &str, variables: u32) -> Result<Reply> {
    let mut said = None;
    let mut values: Option<Vec<Option<bool>>> = None;
    let mut ended = false;
    for (line, number) in text.lines().map(str::trim).zip(1u64..) {
        if let Some(reply) = verdict(line) {
            ensure!(
                said.as_ref().is_none_or(|earlier| *earlier == reply),
                Input,
                "line {number} gives a second, different verdict: keep the output of one run"
            );
            said = Some(reply);
        }
        for word in literal_words(line).into_iter().flatten() {
            ensure!(!ended, Input, "line {number} starts a second model: keep only one");
            let values = values.get_or_insert_default();
            let Some(literal) = read_literal(word, variables, number)? else {
                ended = true;
                continue;
            };
            let index = literal.var().index() - 1;
            values.resize(values.len().max(index + 1), None);
            ensure!(
                values[index].replace(literal.is_positive()) != Some(!literal.is_positive()),
                Rejected,
                "the model makes variable {} both true and false",
                index + 1
            );
        }
    }
    match (said, values) {
        (None | Some(Reply::ModelWithheld), Some(values)) => {
            Ok(Reply::Model(values.into_iter().map(|value| value == Some(true)).collect()))
        }
        (Some(_), Some(_)) => bail!(Input, "the solver lists a model but does not say satisfiable"),
        (said, None) => Ok(said.unwrap_or(Reply::Silent)),
    }
}
