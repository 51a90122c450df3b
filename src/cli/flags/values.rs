//! The values of flags, parsed into types.

use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::format::input::Form;
use crate::kernel::board::{Squares, Symmetry, Wrap};
use crate::run::Shard;

/// One of the names that the type has in stored files.
fn named<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: impl IntoIterator<Item = &'static str>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| -> Result<T, value::Error> {
        T::deserialize(name.to_lowercase().into_deserializer())
    })
}

pub fn wrap() -> impl TypedValueParser<Value = Wrap> {
    named(["files", "ranks", "both"])
}

pub fn form() -> impl TypedValueParser<Value = Form> {
    let offered = Form::ALL.map(|(_, name, meaning)| PossibleValue::new(name).help(meaning));
    PossibleValuesParser::new(offered).try_map(|typed| typed.parse::<Form>())
}

pub fn squares() -> impl TypedValueParser<Value = Squares> {
    named(["dark", "light", "all"])
}

/// A symmetry; with `directed`, also those that only a closed tour can have.
pub fn symmetry(directed: bool) -> impl TypedValueParser<Value = Symmetry> {
    let offered = Symmetry::ALL.into_iter().filter(|s| directed || !s.needs_closed_tour());
    named(offered.map(Symmetry::name).collect::<Vec<_>>())
}

/// A number that is not negative, and the unit after it in lower case.
fn quantity(text: &str) -> Option<(f64, String)> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = text.trim()[number.len()..].to_lowercase();
    number.trim().parse().ok().filter(|&number| number >= 0.0).map(|number| (number, unit))
}

pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = quantity(text).and_then(|(number, unit)| match unit.as_str() {
        "ms" => Some(number / 1000.0),
        "" | "s" => Some(number),
        "m" | "min" => Some(number * 60.0),
        "h" => Some(number * 3600.0),
        "d" => Some(number * 86400.0),
        _ => None,
    });
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number of seconds, like 30 or 0.5, or add a unit, like 10m or 2h")
}

pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let bytes = quantity(text).and_then(|(number, unit)| {
        let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
        let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == prefix)?;
        Some(number * 1024f64.powi(power as i32))
    });
    bytes
        .filter(|&bytes| bytes >= 1.0)
        .map(|bytes| bytes as u64)
        .ok_or("write a size above zero, like 512M or 8G")
}

pub fn shard(text: &str) -> Result<Shard, &'static str> {
    let parts = text.split_once('/').map(|(index, of)| (index.trim().parse(), of.trim().parse()));
    match parts {
        Some((Ok(index), Ok(of))) if (1..=of).contains(&index) => Ok(Shard { index, of }),
        _ => Err("write I/N with I from 1 to N, like 3/8"),
    }
}

/// Splits a command into words as a shell would, with no expansion; `None` if a quote is open. A
/// backslash escapes only a blank or a quote, so that a Windows path keeps its own.
pub fn words(command: &str) -> Option<Vec<String>> {
    // No argument of a program holds a zero byte, so that can stand in for a plain backslash.
    let next = command.chars().skip(1).map(Some).chain([None]);
    let hidden = command.chars().zip(next).map(|pair| match pair {
        ('\\', Some(' ' | '\t' | '\n' | '"' | '\'')) => '\\',
        ('\\', _) => '\0',
        (other, _) => other,
    });
    let words = shlex::split(&hidden.collect::<String>())?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_read_in_any_case() {
        for text in ["512M", "512mb", "512 MiB", "0.5G", "536870912"] {
            assert_eq!(bytes(text), Ok(1 << 29), "{text}");
        }
        for text in ["90", "90s", "1.5m", "9e1", "90000 MS"] {
            assert_eq!(duration(text), Ok(Duration::from_secs(90)), "{text}");
        }
    }

    #[test]
    fn senseless_values_are_refused() {
        for text in ["", "-1", "nan", "inf", "1,5", "5 parsecs", "é"] {
            assert!(bytes(text).is_err() && duration(text).is_err(), "{text}");
        }
        for text in ["0/4", "5/4", "1", "1/0", "-1/2", "1/2/3"] {
            assert!(shard(text).is_err(), "{text}");
        }
    }
}
