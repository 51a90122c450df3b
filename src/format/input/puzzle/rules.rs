//! The `[[rule]]` tables.

use std::collections::BTreeSet;

use super::armies::occupants;
use super::region;
use super::table::{Table, Value};
use crate::format::input::region::Regions;
use crate::kernel::board::Cell;
use crate::kernel::error::Result;
use crate::kernel::question::place::{Armies, Army, Limits, Region, Rule};

const KEYS: [&str; 10] = [
    "each",
    "in",
    "except",
    "attacked-by",
    "attacks",
    "holds",
    "map",
    "exactly",
    "at-least",
    "at-most",
];

pub fn read(file: &Table, armies: &[Army], regions: &mut Regions) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for value in file.get("rule").map_or(Vec::new(), Value::items) {
        let table = value.table("[[rule]]", &KEYS)?;
        let (within, times) = (region::of(&table, regions)?, limits(&table)?);
        let each = || table.need("each", "each = \"piece\", \"empty\", \"cell\" or an army's name");
        if table.get("holds").is_none() {
            table.refuse(&["map"], "goes with holds")?;
        }
        match ["attacked-by", "attacks", "holds"].map(|key| table.get(key)) {
            [Some(by), None, None] => {
                rules.push(Rule::Attacked {
                    each: occupants(each()?, armies)?,
                    within,
                    by: pieces(by, armies)?,
                    times,
                });
            }
            [None, Some(targets), None] => {
                rules.push(Rule::Attacks {
                    each: pieces(each()?, armies)?,
                    within,
                    targets: occupants(targets, armies)?,
                    times,
                });
            }
            [None, None, Some(held)] => {
                let armies = pieces(held, armies)?;
                let parts = parts(&table, within, regions)?.into_iter();
                rules.extend(parts.map(|within| Rule::Holds {
                    within,
                    armies: armies.clone(),
                    times,
                }));
            }
            _ => return Err(value.error(
                "a rule counts one thing: give it exactly one of attacked-by, attacks and holds",
            )),
        }
    }
    Ok(rules)
}

fn pieces(value: Value, armies: &[Army]) -> Result<Armies> {
    let occupants = occupants(value, armies)?;
    value.require(!occupants.empty, || {
        "only pieces can go here, not empty cells: name an army, or write \"piece\" for any".into()
    })?;
    Ok(occupants.armies)
}

fn limits(table: &Table) -> Result<Limits> {
    if let Some(number) = table.read("exactly", Value::number)? {
        table.refuse(&["at-least", "at-most"], "cannot go with exactly")?;
        return Ok(Limits::exactly(number));
    }
    let (least, at_most) =
        (table.read("at-least", Value::number)?, table.read("at-most", Value::number)?);
    let limits = Limits { at_least: least.unwrap_or(0), at_most };
    table.whole.require(least.or(at_most).is_some(), || {
        "this rule has no number: add exactly, at-least or at-most".into()
    })?;
    table.whole.require(limits.admit(limits.at_least), || {
        format!("no number is {limits}: swap at-least and at-most")
    })?;
    Ok(limits)
}

/// The regions that a `holds` rule speaks of: the whole of its own, or each line or letter of it.
fn parts(table: &Table, within: Region, regions: &mut Regions) -> Result<Vec<Region>> {
    if let Some(map) = table.get("map") {
        table.refuse(&["each"], "cannot go with map, which names the regions itself")?;
        let letters = map.locate(regions.map(&map.text()?))?;
        let marks: BTreeSet<_> = letters.values().collect();
        let has_twin = |mark: &&&String| {
            mark.contains(char::is_uppercase) && marks.contains(&mark.to_lowercase())
        };
        // With no need of more letters, a capital beside its small letter is likely a slip.
        if let Some(mark) = marks.iter().find(has_twin).filter(|_| marks.len() <= 26) {
            return Err(map.error(&format!("the map has both {mark} and {}: use one case for a region, and another letter for another", mark.to_lowercase())));
        }
        return map.locate(regions.split(&within, |cell| letters.get(&cell)));
    }
    let Some(each) = table.get("each") else { return Ok(vec![within]) };
    let kinds = [
        ("rank", (1, 0)),
        ("file", (0, 1)),
        ("diagonal", (1, -1)),
        ("antidiagonal", (1, 1)),
        ("row", (1, 0)),
        ("column", (0, 1)),
    ];
    let mut parts = Vec::new();
    each.require(!each.items().is_empty(), || {
        "this list is empty: name a kind of line, or leave each out".into()
    })?;
    for item in each.items() {
        let (by_row, by_col) = item.word(&kinds)?;
        let is_straight = by_row * by_col == 0 || regions.board.wrap().is_none();
        item.require(is_straight, || {
            "holds knows no diagonals on a wrapped board: letter them in a map".into()
        })?;
        let line = |cell: Cell| Some(by_row * i64::from(cell.row) + by_col * i64::from(cell.col));
        parts.extend(item.locate(regions.split(&within, line))?);
    }
    Ok(parts)
}
