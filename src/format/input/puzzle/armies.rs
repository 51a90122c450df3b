//! The `[[army]]` tables, and the words that refer to armies.

use super::region;
use super::table::{Table, Value};
use crate::format::input::keywords::{normal, singular, suggestion};
use crate::format::input::region::Regions;
use crate::kernel::board::quoted;
use crate::kernel::error::Result;
use crate::kernel::question::place::{Army, Limits, MAX_ARMIES, Occupants};

const KEYS: [&str; 7] = ["piece", "name", "count", "fixed", "in", "except", "value"];
/// The words that pick cells without naming an army.
const GENERAL: [&str; 3] = ["piece", "empty", "cell"];
const MAX_NAME: usize = 40;

pub fn read(file: &Table, has_goal: bool, regions: &mut Regions) -> Result<Vec<Army>> {
    let list =
        file.need("army", "[[army]] and, on the next line, piece = \"queen\"; or add a [tour]")?;
    let values = list.items();
    list.require((1..=MAX_ARMIES).contains(&values.len()), || {
        format!("a puzzle has from 1 to {MAX_ARMIES} armies")
    })?;
    let mut armies: Vec<Army> = Vec::new();
    for value in values {
        let table = value.table("[[army]]", &KEYS)?;
        if !has_goal {
            table.refuse(
                &["value"],
                "counts only if the file has a goal, such as goal = \"most\" at its top",
            )?;
        }
        let mut army = read_army(&table, regions)?;
        let is_new = armies.iter().all(|other| normal(&other.name) != normal(&army.name));
        value.require(is_new, || {
            format!("two armies are called {}: give this one a name of its own", army.name)
        })?;
        if let Some(cell) =
            army.fixed.iter().find(|cell| armies.iter().any(|other| other.fixed.contains(cell)))
        {
            return Err(value.error(&format!("two armies have a piece fixed on {cell}: move one")));
        }
        if let Some(count) = table.get("count") {
            read_count(count, &mut army, &armies)?;
        }
        value.locate(army.validate(regions.board))?;
        armies.push(army);
    }
    Ok(armies)
}

fn read_army(table: &Table, regions: &mut Regions) -> Result<Army> {
    let piece = table.need("piece", "piece = \"queen\"")?;
    let is_stone = singular(&normal(&piece.text()?)) == "stone";
    let mut army = Army::new(String::new(), (!is_stone).then(|| piece.parsed()).transpose()?);
    army.name = match table.get("name") {
        Some(value) => read_name(value)?,
        None => piece.text()?.split_whitespace().collect::<String>().to_lowercase(),
    };
    army.fixed = table.read("fixed", |value| region::cells(value, regions))?.unwrap_or_default();
    army.within = region::of(table, regions)?;
    army.value = table.read("value", Value::parsed)?.unwrap_or(army.value);
    Ok(army)
}

fn read_name(value: Value) -> Result<String> {
    let name = value.text()?.trim().to_string();
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.chars().count() <= MAX_NAME
        && name.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c));
    value.require(is_plain, || {
        format!("{} cannot name an army: start with a letter, and use up to {MAX_NAME} letters, digits and hyphens", quoted(&name))
    })?;
    let is_taken = GENERAL.contains(&singular(&normal(&name)));
    value.require(!is_taken, || {
        format!("{name} has a meaning of its own in rules: choose another name")
    })?;
    Ok(name)
}

/// A number, a range such as `2..5` or `3..`, or the name of an earlier army.
fn read_count(value: Value, army: &mut Army, earlier: &[Army]) -> Result<()> {
    let wrong = || {
        value.expected("a number, a range like \"2..5\" or \"3..\", or the name of an earlier army")
    };
    let text = value.text().map_err(|_| wrong())?.replace('…', "..");
    army.as_many_as = find(earlier, &normal(&text));
    if army.as_many_as.is_some() {
        return Ok(());
    }
    let end = |text: &str| {
        if text.trim().is_empty() { Some(None) } else { text.trim().parse().ok().map(Some) }
    };
    let limits = match text.split_once("..") {
        Some((least, most)) => end(least)
            .zip(end(most))
            .map(|(least, at_most)| Limits { at_least: least.unwrap_or(0), at_most }),
        None => text.trim().parse().ok().map(Limits::exactly),
    };
    army.count = limits.ok_or_else(wrong)?;
    Ok(())
}

/// The army of that name; or else the one whose name differs only in being a plural.
fn find(armies: &[Army], word: &str) -> Option<usize> {
    let names = || armies.iter().map(|army| normal(&army.name));
    let alike = || names().position(|name| singular(&name) == singular(word));
    names().position(|name| name == word).or_else(alike)
}

/// A word or a list of them: an army's name, `piece` for any, `empty`, or `cell` for both.
pub fn occupants(value: Value, armies: &[Army]) -> Result<Occupants> {
    let mut occupants = Occupants::pieces([]);
    value.require(!value.items().is_empty(), || {
        "this list is empty: name an army, or write \"piece\" for any".into()
    })?;
    for item in value.items() {
        let (typed, word) = item.text().map(|typed| (quoted(&typed), normal(&typed)))?;
        let general = singular(&word);
        occupants.empty |= general == "empty" || general == "cell";
        if general == "piece" || general == "cell" {
            occupants.armies.extend(0..armies.len());
        } else if let Some(army) = find(armies, &word) {
            occupants.armies.insert(army);
        } else if general != "empty" {
            let words: Vec<_> =
                armies.iter().map(|army| army.name.as_str()).chain(GENERAL).collect();
            let fix = match word.contains(',') {
                true => "write several as a list, like [\"queen\", \"knight\"]".into(),
                false => suggestion(&word, &words),
            };
            return Err(item.error(&format!("no army is called {typed}: {fix}")));
        }
    }
    Ok(occupants)
}
