//! The keys `numbers` and `symbols`, which say what the cells hold without any `[[army]]`.

use super::expressions::needed;
use super::parameters::Parameters;
use super::table::{Table, Value};
use crate::kernel::board::Board;
use crate::kernel::error::Result;
use crate::kernel::expression::Source;
use crate::kernel::question::place::{Army, MAX_SYMBOLS};

/// An army of stones for each symbol. Of just two symbols, one stands for an empty cell instead,
/// which halves the variables.
#[derive(Default)]
pub struct Symbols {
    pub armies: Vec<Army>,
    /// Whether no cell may be empty.
    pub filled: bool,
    pub blank: Option<String>,
}

/// `numbers` may use all that the file has in `define`: its parameters, data and definitions.
pub fn read(file: &Table, define: &[Source], board: &Board) -> Result<Option<Symbols>> {
    let Some(value) = file.get("numbers").or(file.get("symbols")) else { return Ok(None) };
    let are_numbers = file.get("numbers").is_some();
    file.refuse(&["army"], "cannot go with numbers or symbols, which are the armies")?;
    if are_numbers {
        file.refuse(&["symbols"], "cannot go with numbers")?;
    }
    let mut symbols = Vec::new();
    let used = needed(&value.strings().join(" "), define.to_vec());
    let defined = (are_numbers && !used.is_empty()).then(|| Parameters::defined(used, board));
    for mut item in value.items() {
        item.parameters = defined.as_ref().unwrap_or(item.parameters);
        symbols.extend(listed(item, are_numbers)?);
    }
    let may_be_empty = symbols.iter().any(|symbol| symbol == ".");
    symbols.retain(|symbol| symbol != ".");
    value.require((1..=MAX_SYMBOLS).contains(&symbols.len()), || {
        format!("a puzzle has from 1 to {MAX_SYMBOLS} numbers or symbols")
    })?;
    if let Some(twice) =
        (1..symbols.len()).find(|&place| symbols[..place].contains(&symbols[place]))
    {
        return Err(value.error(&format!("{} is listed twice", symbols[twice])));
    }

    let is_binary = symbols.len() == 2 && !may_be_empty;
    let blank = is_binary.then(|| symbols.remove(usize::from(symbols[0].parse::<i32>().is_err())));
    let army = |symbol: String| Army { symbol: Some(symbol.clone()), ..Army::new(symbol, None) };
    Ok(Some(Symbols {
        armies: symbols.into_iter().map(army).collect(),
        filled: !may_be_empty && !is_binary,
        blank,
    }))
}

/// Symbols and ranges of numbers, apart by spaces or commas.
fn listed(value: Value, are_numbers: bool) -> Result<Vec<String>> {
    let (text, mut symbols) = (value.filled()?.replace('…', ".."), Vec::new());
    let parts: Vec<_> = text.split("..").map(str::trim).collect();
    let wrong = || {
        value.expected("whole numbers and ranges, like \"1..9\" or \"1 2 4 8\", with a dot if cells may be empty")
    };
    for part in parts.join("..").split(',') {
        // A range may have spaces in its ends, if nothing else stands beside it.
        let whole = part.contains("..").then(|| value.numbers_in(part, "..").ok()).flatten();
        for word in whole.as_deref().unwrap_or(part).split_whitespace() {
            let word = if are_numbers || word.contains("..") {
                value.numbers_in(word, "..")?
            } else {
                word.into()
            };
            let ends = word
                .split_once("..")
                .or(word.split_once('-').filter(|ends| are_numbers && !ends.0.is_empty()));
            match (
                ends.map(|(first, last)| (first.parse::<i32>(), last.parse::<i32>())),
                word.parse::<i32>(),
            ) {
                (Some((Ok(first), Ok(last))), _) if first <= last => {
                    symbols.extend(
                        (first..=last).take(MAX_SYMBOLS + 1).map(|number| number.to_string()),
                    );
                }
                (None, Ok(number)) if are_numbers => symbols.push(number.to_string()),
                (None, _) if !are_numbers || word == "." => symbols.push(word),
                _ => return Err(wrong()),
            }
        }
    }
    Ok(symbols)
}
