//! The `[[army]]` tables, and the words that refer to armies.

use std::collections::BTreeSet;

use super::region;
use super::table::{Table, Value};
use crate::format::input::keywords::{normal, singular, suggestion};
use crate::format::input::region::Regions;
use crate::kernel::board::quoted;
use crate::kernel::error::Result;
use crate::kernel::question::place::{
    Army, COPY_MARK, Direction, Limits, MAX_ARMIES, Occupants, PLACEMENTS,
};

const KEYS: [&str; 11] = [
    "piece",
    "name",
    "count",
    "fixed",
    "in",
    "except",
    "value",
    "symbol",
    "directions",
    "range",
    "placement",
];
const DIRECTIONS: [(&str, Direction); 24] = {
    use Direction::{E, N, Ne, Nw, S, Se, Sw, W};
    [
        ("n", N),
        ("ne", Ne),
        ("e", E),
        ("se", Se),
        ("s", S),
        ("sw", Sw),
        ("w", W),
        ("nw", Nw),
        ("up", N),
        ("upright", Ne),
        ("right", E),
        ("downright", Se),
        ("down", S),
        ("downleft", Sw),
        ("left", W),
        ("upleft", Nw),
        ("north", N),
        ("northeast", Ne),
        ("east", E),
        ("southeast", Se),
        ("south", S),
        ("southwest", Sw),
        ("west", W),
        ("northwest", Nw),
    ]
};
/// The words that pick cells without naming an army.
const GENERAL: [&str; 3] = ["piece", "empty", "cell"];
const MAX_NAME: usize = 40;

/// An army with no `placement` of its own is in the first, and gets its copies from [`copied`].
pub fn read(file: &Table, has_goal: bool, regions: &mut Regions) -> Result<Vec<Army>> {
    let list =
        file.need("army", "[[army]] and, on the next line, piece = \"queen\"; or give numbers or symbols, or add a [tour]")?;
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
        if let Some(cell) = army.fixed.iter().find(|cell| {
            armies
                .iter()
                .any(|other| other.placement == army.placement && other.fixed.contains(cell))
        }) {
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

/// How many placements the file has.
fn placements(file: &Table) -> Result<u8> {
    file.get("placements").map_or(Ok(1), |value| match value.number()? {
        count @ 1.. if count <= PLACEMENTS.len() as u64 => Ok(count as u8),
        _ => Err(value.expected(&format!("a number from 1 to {}", PLACEMENTS.len()))),
    })
}

/// The armies, and in each later placement a copy of those that are not held to one.
pub fn copied(file: &Table, mut armies: Vec<Army>, symbols: Vec<String>) -> Result<Vec<Army>> {
    let (count, tables) = (placements(file)?, file.get("army").map_or(Vec::new(), Value::items));
    let own = |army: usize| tables.get(army).and_then(|table| table.find("placement"));
    for (place, army) in armies.iter().enumerate() {
        own(place).map_or(Ok(()), |value| {
            value.require(army.placement < count, || {
                format!("the file has {count} of them: set placements at its top")
            })
        })?;
    }
    let shared: Vec<_> = (0..armies.len()).filter(|&army| own(army).is_none()).collect();
    for placement in 1..count {
        let start = armies.len();
        for &army in &shared {
            armies[army].symbol = Some(symbols[army].clone());
            let mut copy = Army { placement, ..armies[army].clone() };
            copy.name += &format!("{COPY_MARK}{}", placement + 1);
            let in_copies =
                |other| shared.binary_search(&other).map_or(other, |place| start + place);
            copy.as_many_as = copy.as_many_as.map(in_copies);
            armies.push(copy);
        }
    }
    Ok(armies)
}

fn read_directions(value: Value) -> Result<BTreeSet<Direction>> {
    let mut directions = BTreeSet::new();
    for item in value.items() {
        for word in item.filled()?.split([' ', ',']).filter(|word| !word.is_empty()) {
            let word = normal(word).replace('-', "");
            let found = DIRECTIONS.iter().find(|direction| direction.0 == word);
            directions.insert(
                found.ok_or_else(|| item.expected("some of n, ne, e, se, s, sw, w and nw"))?.1,
            );
        }
    }
    value
        .require(!directions.is_empty(), || "name a direction, or leave this out for all".into())?;
    Ok(directions)
}

fn read_army(table: &Table, regions: &mut Regions) -> Result<Army> {
    let piece = table.need("piece", "piece = \"queen\"")?;
    let mut army = Army::new(String::new(), None);
    match singular(&normal(&piece.filled()?)) {
        "stone" => table.refuse(&["directions"], "needs a piece that moves")?,
        "pawn" | "p" => {
            (army.piece, army.directions) = (Some("ferz".parse()?), Direction::OF_PAWN.into())
        }
        _ => army.piece = Some(piece.parsed()?),
    }
    army.directions = table.read("directions", read_directions)?.unwrap_or(army.directions);
    if army.rides(regions.board).is_empty() {
        table.refuse(&["range"], "needs a piece that rides")?;
    }
    army.range = table.read("range", |range| Ok(range.number()?.min(u32::MAX.into()) as u32))?;
    army.symbol = table.read("symbol", Value::filled)?;
    let placement = |value: Value| match value.number() {
        Ok(number @ 1..=4) => Ok(number as u8 - 1),
        _ => value.word(&[0, 1, 2, 3].map(|place| (PLACEMENTS[usize::from(place)], place))),
    };
    army.placement = table.read("placement", placement)?.unwrap_or(0);
    army.name = match table.get("name") {
        Some(value) => read_name(value)?,
        None => piece.filled()?.split_whitespace().collect::<String>().to_lowercase(),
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
    let text = value.numbers_in(&text, "..")?;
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
