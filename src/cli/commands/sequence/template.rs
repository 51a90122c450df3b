//! A command with places for a number: `{n}`, `{2n}`, `{2n+1}`, `{n-1}` and the like.

use crate::kernel::board::quoted;
use crate::kernel::error::{Result, bail, ensure};

/// Text, and then `times * n + plus` if there is a place.
type Part = (String, Option<(i64, i64)>);

pub struct Template(Vec<Vec<Part>>);

impl Template {
    pub fn new(words: &[String]) -> Result<Self> {
        let template = Self(words.iter().map(|word| parts(word)).collect::<Result<_>>()?);
        ensure!(
            template.places().next().is_some(),
            Input,
            "the command has no place for the number: write {{n}} in it, like tour knight 3x{{n}} --count"
        );
        Ok(template)
    }

    fn places(&self) -> impl Iterator<Item = (i64, i64)> {
        self.0.iter().flatten().filter_map(|part| part.1)
    }

    /// Whether the command is given one number, which grows evenly: it has one place, and that
    /// touches no digit.
    pub fn is_linear(&self) -> bool {
        let is_apart = |word: &Vec<Part>| {
            word.windows(2).all(|pair| {
                !pair[0].0.ends_with(char::is_numeric) && !pair[1].0.starts_with(char::is_numeric)
            })
        };
        self.places().count() == 1 && self.0.iter().all(is_apart)
    }

    pub fn words(&self, n: u32) -> Vec<String> {
        let written = |(text, place): &Part| match place {
            Some((times, plus)) => format!("{text}{}", times * i64::from(n) + plus),
            None => text.clone(),
        };
        self.0.iter().map(|word| word.iter().map(written).collect()).collect()
    }
}

fn parts(mut word: &str) -> Result<Vec<Part>> {
    let (mut parts, mut text) = (Vec::new(), String::new());
    while let Some((before, (inside, after))) =
        word.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    {
        text += before;
        word = after;
        // Braces without the letter are somebody's way to write a leaper or a cell.
        if !inside.contains('n') {
            text += &format!("{{{inside}}}");
            continue;
        }
        let Some(place) = linear(inside) else {
            bail!(
                Input,
                "{} is no place for a number: write {{n}}, {{2n}}, {{2n+1}} or {{n-1}}",
                quoted(inside)
            )
        };
        parts.push((std::mem::take(&mut text), Some(place)));
    }
    parts.push((text + word, None));
    Ok(parts)
}

/// The two coefficients of a sum of numbers and multiples of n.
fn linear(text: &str) -> Option<(i64, i64)> {
    let text = text.replace(' ', "").replace('-', "+-");
    let (mut times, mut plus) = (0i32, 0i32);
    for term in text.strip_prefix('+').unwrap_or(&text).split('+') {
        let factor = term.strip_suffix("*n").or(term.strip_suffix('n')).or(term.strip_prefix("n*"));
        match factor {
            Some("") => times = times.checked_add(1)?,
            Some("-") => times = times.checked_sub(1)?,
            Some(factor) => times = times.checked_add(factor.parse().ok()?)?,
            None => plus = plus.checked_add(term.parse().ok()?)?,
        }
    }
    Some((times.into(), plus.into()))
}
