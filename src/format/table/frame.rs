//! Where the rows of a table are: on lines between rulings, in brackets, or folded into one line.

use rustc_hash::FxHashMap;

use super::Layout;
use super::fields::{CLOSERS, Dialect, OPENERS, declared_separator, has_word, is_bar, is_wrapping};

/// The text of a row, after the number of its line.
type Part<'a> = (usize, &'a str);

pub fn rows(text: &str) -> (Vec<Part<'_>>, Layout) {
    if let Some((rows, stray)) = nested(text) {
        return (rows, Layout::Nested { stray });
    }
    let mut lines: Vec<Part> = (1..).zip(text.lines()).collect();
    if declared_separator(text).is_some() {
        lines.drain(..=lines.iter().take_while(|line| line.1.is_empty()).count());
    }
    drop_rulings(&mut lines);
    let mut written = lines.iter().filter(|line| !line.1.trim().is_empty());
    if let (Some(&(number, line)), None) = (written.next(), written.next())
        && let Some(parts) = unfolded(line)
    {
        return (parts.into_iter().map(|part| (number, part)).collect(), Layout::Folded);
    }
    (lines, Layout::Lines)
}

/// The innermost brackets, if the text nests them; and the line of an entry that is in none.
fn nested(text: &str) -> Option<(Vec<Part<'_>>, Option<usize>)> {
    // The inner bracket may follow a constructor, as in `vec![vec![` or `[array([`.
    let is_constructor =
        |c: char| c.is_whitespace() || c.is_ascii_lowercase() || "!&._".contains(c);
    let is_nest = |&(at, _): &(usize, &str)| {
        text[at + 1..].trim_start_matches(is_constructor).starts_with(OPENERS)
    };
    let (start, _) = text.match_indices(OPENERS).find(is_nest)?;
    let has_number = |text: &str| {
        let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| word.starts_with(|c: char| c.is_ascii_digit()))
    };
    let mut line = 1 + text[..start].matches('\n').count();
    let label = text[..start].rsplit_once('=').map_or(&text[..start], |parts| parts.1);
    let (mut rows, mut stray) = (Vec::new(), has_number(label).then_some(line));
    for part in text[start..].split_inclusive(CLOSERS) {
        let (outside, inside) =
            part.strip_suffix(CLOSERS).and_then(|open| open.rsplit_once(OPENERS)).unzip();
        let outside = outside.unwrap_or(part);
        line += outside.matches('\n').count();
        // A row that is not closed is stray too.
        let is_cut_off = inside.is_none() && outside.contains(OPENERS);
        stray = stray
            .or((has_number(outside) || outside.contains(['"', '\'']) || is_cut_off)
                .then_some(line));
        rows.extend(inside.map(|inside| (line, inside)));
        line += inside.map_or(0, |inside| inside.matches('\n').count());
    }
    // NumPy's `array([1, 2])` is one row, and its brackets nest nothing.
    let is_call = text[start..].starts_with('(') && rows.len() == 1 && !text.contains("[[");
    if is_call && stray.is_none() {
        let parts = unfolded(rows[0].1).unwrap_or(vec![rows[0].1]);
        return Some((parts.into_iter().map(|part| (rows[0].0, part)).collect(), None));
    }
    Some((rows, stray))
}

/// The rows of a line such as `1 2 | 3 4` or `["Q.", ".Q"]`.
fn unfolded(line: &str) -> Option<Vec<&str>> {
    let line = line
        .split_once('=')
        .filter(|parts| parts.0.contains(char::is_alphabetic))
        .map_or(line, |parts| parts.1);
    let line =
        line.split_once(": ").filter(|parts| has_word(parts.0)).map_or(line, |parts| parts.1);
    let is_drawn = |part: &str| {
        let has_mark = part.contains(['.', '#', '*', '_', '-']) && !part.contains(char::is_numeric);
        let is_bits = part.bytes().all(|byte| b"01".contains(&byte));
        part.chars().count() > 2
            && (has_mark || is_bits || part.contains('Q') && !has_word(&part.replace('Q', "")))
    };
    let width = |part: &str| match Dialect::of("", [part].into_iter()).split(part)[..] {
        [only] if is_drawn(only.text) => only.text.chars().count(),
        _ if has_word(part) && !part.contains(',') => 1,
        ref fields => fields.len(),
    };
    ['|', '/', ';', ',', ' '].into_iter().filter(|&fold| line.contains(fold)).find_map(|fold| {
        let parts = line
            .split(fold)
            .map(|part| part.trim().trim_start_matches(OPENERS).trim_end_matches(CLOSERS));
        let parts = parts.filter(|part| !part.is_empty());
        let first = width(parts.clone().next()?);
        // Fractions such as `1 1/2 3` and lists such as `1, 2, 3` are not folded.
        let is_fraction = |(at, _): (usize, &str)| {
            line[..at].ends_with(char::is_numeric) && line[at + 1..].starts_with(char::is_numeric)
        };
        let is_row = |part: &str| {
            let is_cut = [' ', ','].contains(&fold)
                && (part.starts_with(',') || part.ends_with(',') || width(part) != first);
            width(part) > 1 && !is_cut
        };
        let is_fold = first > 1
            && parts.clone().nth(1).is_some()
            && !(fold == '/'
                && line.match_indices('/').any(is_fraction)
                && (first < 3 || parts.clone().any(|part| width(part) != first)))
            && parts.clone().all(is_row);
        is_fold.then(|| parts.collect())
    })
}

/// Whether the line is only a ruling such as `+---+---+` or `|---|:--|`, or only markup.
pub fn is_ruling(line: &str) -> bool {
    let is_drawn = |c: char| ('─'..='╿').contains(&c) && !is_bar(c);
    let is_frame = |c: char| is_wrapping(c) || is_bar(c) || is_drawn(c) || "-=_+:,;".contains(c);
    let line = line.trim();
    let is_markup = line.starts_with("```")
        || (line.starts_with('\\') && has_word(line) && !line.contains('&'));
    is_markup
        || (line.chars().all(is_frame)
            && (line.contains(is_drawn)
                || ["---", "===", "___", "+-", "-+", ":-", "-:", "|--|"]
                    .iter()
                    .any(|run| line.contains(run))))
}

/// A row of dashes looks like a ruling. It is a row if other rows are written as it is, and it
/// stands among them or they hold dashes too.
fn drop_rulings(lines: &mut Vec<Part>) {
    let rulings: Vec<bool> = lines.iter().map(|line| is_ruling(line.1)).collect();
    if !rulings.contains(&true) {
        return;
    }
    let outline = |line: &str| (line.trim().chars().count(), line.split_whitespace().count());
    // For each outline: the first and the last line that have it, and whether one holds a dash.
    let mut others: FxHashMap<(usize, usize), (usize, usize, bool)> = FxHashMap::default();
    for (&(number, line), _) in
        lines.iter().zip(&rulings).filter(|(line, is_ruling)| !**is_ruling && !has_word(line.1))
    {
        let (_, last, has_dash) = others.entry(outline(line)).or_insert((number, number, false));
        (*last, *has_dash) = (number, *has_dash || line.contains(['-', '_']));
    }
    let is_row = |&(number, line): &Part| {
        line.chars().all(|c| c.is_whitespace() || "-_".contains(c))
            && others
                .get(&outline(line))
                .is_some_and(|&(first, last, has_dash)| has_dash || (first..last).contains(&number))
    };
    let mut rulings = rulings.into_iter();
    lines.retain(|line| rulings.next() == Some(false) || is_row(line));
}
