//! Text as a list: cells or numbers and their nesting, found among titles, labels and comments.
//!
//! Words may stand before the list and after it. A line of words inside it is more likely a slip
//! than a title, so it is refused. So is a line that mixes words with a stretch of the list.

use rustc_hash::FxHashMap;

use super::tokens::{Token, is_cell, is_permutation, is_prose, is_word, number, token, words};
use crate::format::table::{CLOSERS, Dialect, OPENERS, is_dash};
use crate::kernel::board::{Cell, quoted};
use crate::kernel::error::{Error, Result, bail, ensure};

/// A list of cells, or of numbers.
#[derive(Debug, Default)]
pub struct List {
    pub cells: Vec<Cell>,
    /// The numbers as brackets, lines or commas group them. There are none if there are cells.
    pub records: Vec<Vec<u32>>,
    /// Whether a header or the labels put the column before the row, if they name both.
    pub is_column_first: Option<bool>,
    /// Whether dashes or arrows join its entries, as they do a path's.
    pub is_chained: bool,
    /// Whether it is written out whole, as a printed answer has it beside its board.
    pub is_whole: bool,
    /// Names a line that was passed over although it holds an entry.
    pub remark: Option<String>,
}

/// Lines of entries that follow each other.
struct Stretch<'a> {
    /// What stands before them, like `queens =` or a header.
    label: &'a str,
    is_inline: bool,
    data: String,
    /// Its first and last line, among those that are not empty.
    lines: (usize, usize),
}

pub fn without_comment(line: &str) -> &str {
    // A spreadsheet's error stands where a number should, and must not hide its line.
    let errors = ["#DIV/", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"];
    let is_comment = |at: &usize| !errors.iter().any(|error| line[*at..].starts_with(error));
    let start = ["#", "//", "%"].iter().filter_map(|mark| line.find(mark)).min();
    let line = &line[..start.filter(is_comment).unwrap_or(line.len())];
    let remark = line.trim_end().strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let is_remark = |(before, inside): &(&str, &str)| {
        before.contains(char::is_numeric) && words(inside).all(|w| is_word(&w) && is_prose(w))
    };
    remark.filter(is_remark).map_or(line, |(before, _)| before)
}

/// The label and the entries of a line, unless it is prose. `n = 14` is prose.
pub fn split_label(line: &str) -> Option<(&str, &str)> {
    let Some(last) = words(line).filter(is_word).last() else { return Some(("", line)) };
    let (label, rest) = line.split_at(line.rfind(last)? + last.len());
    let is_plain = words(label).all(is_prose) && words(rest).count() > 3;
    let start = rest.find('=').or(rest.find([':', '[', '(', '{'])).or(is_plain.then_some(0))?;
    let data = rest[start..].trim_start_matches(['=', ':']);
    // The colon of "size 14: ..." or "n=14: ..." ends the label.
    let data = data.split_once(": ").filter(|x| !x.0.contains(OPENERS)).map_or(data, |x| x.1);
    let least =
        if data.contains(OPENERS) || words(data).any(|word| is_cell(&word)) { 2 } else { 3 };
    (words(data).count() >= least).then_some((label, data))
}

/// Which fields of a header such as `col;row`, `x,y` or `move rank file` name the row and column.
fn read_header(line: &str) -> Option<(usize, usize, usize)> {
    let fields = Dialect::of(line, [line].into_iter()).split(line);
    let place = |names: &[&str]| {
        let is_named = |word: &str| names.contains(&word.to_lowercase().trim_end_matches('s'));
        fields.iter().position(|field| words(field.text).any(is_named))
    };
    let (row, col) =
        (place(&["row", "rank", "r", "y"])?, place(&["col", "column", "file", "c", "x"])?);
    (row != col).then_some((row, col, fields.len()))
}

/// Takes out the words that come with every record, as in `queen(1,3)` or `white,0,1`, and joins a
/// file to its rank, as in `b,1`. Returns those words in their order.
fn remove_tags(lines: &mut [(String, u64)]) -> String {
    let is_bare = |line: &str| !words(line).any(|word| is_word(&word));
    let as_cell = |line: &str| match words(line).take(3).collect::<Vec<_>>()[..] {
        [file, rank] if file.len() <= 2 && is_word(&file) && !line.contains(['=', '(', '[']) => {
            Some(format!("{file}{}", number(rank)?))
        }
        _ => None,
    };
    if lines.iter().any(|line| is_bare(&line.0)) {
        return String::new();
    }
    if lines.iter().filter_map(|line| as_cell(&line.0)).count() >= 3 {
        lines.iter_mut().for_each(|line| line.0 = as_cell(&line.0).unwrap_or(line.0.clone()));
    }
    let (mut counts, mut order, mut entries) = (FxHashMap::default(), Vec::new(), 0);
    for word in lines.iter().flat_map(|line| words(&line.0)) {
        match is_word(&word) {
            true => {
                *counts
                    .entry(word.to_string())
                    .or_insert_with(|| (order.push(word.to_string()), 0).1) += 1
            }
            false => entries += 1,
        }
    }
    let is_missing = |word: &str| word.len() > 2 && !is_prose(word);
    order.retain(|word| counts[word] >= 2.max(entries / 6) && !is_missing(word));
    order.truncate(8);
    for (line, _) in lines.iter_mut().filter(|line| words(&line.0).any(|word| !is_word(&word))) {
        let parts = line.split_inclusive(|c: char| !c.is_alphanumeric());
        let untagged = |part| {
            let rest = str::trim_start_matches(part, char::is_alphanumeric);
            if order.iter().any(|tag| *tag == part[..part.len() - rest.len()]) {
                rest
            } else {
                part
            }
        };
        *line = parts.map(untagged).collect();
    }
    order.join(" ")
}

fn stretches(lines: &[(String, u64)]) -> Vec<Stretch<'_>> {
    let mut found: Vec<Stretch> = Vec::new();
    for (place, (line, _)) in lines.iter().enumerate() {
        let Some((label, data)) = split_label(line) else { continue };
        match found.last_mut() {
            // A setting such as `size = (5, 5)` is whole, and what follows is another list.
            Some(last)
                if label.is_empty()
                    && last.lines.1 + 1 == place
                    && !(last.is_inline && last.data.trim_end().ends_with(CLOSERS)) =>
            {
                last.data.extend(["\n", data]);
                last.lines.1 = place;
            }
            _ => found.push(Stretch {
                label: if label.is_empty() && place > 0 { &lines[place - 1].0 } else { label },
                is_inline: !label.is_empty(),
                data: data.into(),
                lines: (place, place),
            }),
        }
    }
    found
}

fn is_date(line: &str) -> bool {
    let lengths = line.trim_matches([',', ';', '"', ' ', '\t']).split(['-', '/']).map(str::len);
    matches!(lengths.take(4).collect::<Vec<_>>()[..], [4, 2, 2] | [2, 2, 4])
        && words(line).all(|word| number(word).is_some())
}

fn is_whole(data: &str) -> bool {
    data.trim().starts_with("[(") && data.contains(")]")
}

/// Keeps the list that is meant. A printed answer holds a board as well, and a title may hold a
/// date.
fn narrow(found: &mut Vec<Stretch>, wanted: &str) {
    let is_wanted = |each: &Stretch| {
        each.label.to_lowercase().contains(wanted) && (each.is_inline || is_whole(&each.data))
    };
    let has_cells = |each: &Stretch| words(&each.data).filter(is_cell).count() > 2;
    let is_no_setting = |each: &Stretch| !each.is_inline || words(&each.data).count() > 3;
    let tests: [&dyn Fn(&Stretch) -> bool; 3] =
        [&is_no_setting, &is_wanted, &|each| has_cells(each) || is_whole(&each.data)];
    let is_entry = |each: &Stretch| !each.is_inline && words(&each.data).any(|word| is_cell(&word));
    for test in tests {
        if found.iter().any(test) {
            found.retain(|each| test(each) || is_entry(each));
        }
    }
}

/// Whether a line that would pass for a title is a record like its neighbour, but for a slip.
fn is_mistyped(line: &str, neighbour: &str) -> bool {
    let (text, data): (Vec<&str>, Vec<&str>) = words(line).partition(is_word);
    let is_delimited = [';', ',', '\t'].iter().any(|&c| line.contains(c) && neighbour.contains(c));
    let is_setting = line.contains(['=', ':'])
        || (data.len() == 1 && !is_delimited && line.trim_start().starts_with(char::is_alphabetic));
    let is_whole = is_delimited && data.len() > 1 && data.len() == words(neighbour).count();
    let has_prose = text.iter().any(|word| is_prose(word));
    !text.is_empty() && !data.is_empty() && !is_setting && (is_whole || !has_prose)
}

/// Whether a line of words starts like an entry, or holds several in a row.
fn holds_entries(line: &str, has_cells: bool) -> bool {
    // A date is no part of a list, and its year tells it from one.
    let is_entry =
        |word| if has_cells { is_cell(word) } else { number(word).is_some_and(|n| n < 1000) };
    let all: Vec<_> = words(line).collect();
    let mut runs =
        all.split(is_word).map(|run| if run.iter().all(is_entry) { run.len() } else { 0 });
    let least = if has_cells { 1 } else { 2 };
    !line.contains([':', '=']) && (runs.next() >= Some(least) || runs.any(|run| run > least))
}

/// How many numbers most of the records hold, if that is few.
pub fn usual_width(records: &[Vec<u32>]) -> Option<usize> {
    let count = |width: usize| records.iter().filter(|each| each.len() == width).count();
    (2..=5)
        .find(|&width| 2 * count(width) >= records.len().max(1) + usize::from(records.len() == 2))
}

/// The numbers in the groups that the text puts them in, and those that stand outside the groups.
fn nest(data: &str) -> (Vec<Vec<u32>>, Vec<u32>) {
    let numbers = |text: &str| words(text).filter_map(number).collect::<Vec<_>>();
    let (mut groups, mut outside) = (Vec::new(), Vec::new());
    for part in data.split_inclusive(CLOSERS) {
        let (before, inside) = part.rsplit_once(OPENERS).unwrap_or((part, ""));
        outside.extend(numbers(before));
        groups.extend(Some(numbers(inside)).filter(|group| !group.is_empty()));
    }
    if groups.iter().any(|group| group.len() > 1) && (groups.len() > 1 || groups[0].len() == 2) {
        return (groups, outside);
    }
    let split = |marks: &[char]| -> Vec<_> {
        data.split(marks).map(numbers).filter(|group| !group.is_empty()).collect()
    };
    let groupings =
        [&['\n', ' ', '\t'][..], &['\n', ';', '|'], &['\n', ',']].into_iter().map(split);
    let paired = groupings.into_iter().find(|groups| groups.iter().all(|group| group.len() == 2));
    (paired.unwrap_or_else(|| split(&['\n'])), Vec::new())
}

impl List {
    /// Where several lists are labelled, `wanted` picks one, such as `queen`.
    pub fn read(text: &str, wanted: &str) -> Result<Self> {
        let lines = text.lines().map(|line| without_comment(line).to_string()).zip(1u64..);
        let mut lines: Vec<_> =
            lines.filter(|line| words(&line.0).next().is_some() && !is_date(&line.0)).collect();
        let tags = remove_tags(&mut lines);
        let mut found = stretches(&lines);
        narrow(&mut found, wanted);
        let misfit = |place: usize| {
            let (line, number) = &lines[place];
            let word = quoted(words(line).find(is_word).unwrap_or(line));
            Error::input(format!(
                "line {number}: {word} does not fit the list around it: mend it, or keep only one list"
            ))
        };
        let (label, data, first, last) = match &found[..] {
            [] => bail!(
                Input,
                "found no list of cells or numbers ({}): write cells like a1 c2, or pairs like (0, 0), (1, 2)",
                lines.first().map_or("it is empty".into(), |line| quoted(&line.0) + " is neither")
            ),
            [only] => (only.label.into(), only.data.clone(), only.lines.0, only.lines.1),
            // The rows in one array and the columns in another.
            [a, b] if a.is_inline && read_header(&format!("{} {}", a.label, b.label)).is_some() => {
                (
                    format!("{} {}", a.label, b.label),
                    format!("[{}] [{}]", a.data, b.data),
                    a.lines.0,
                    b.lines.1,
                )
            }
            [first, ..] => return Err(misfit(first.lines.1 + 1)),
        };
        let mut list = Self::default();
        for word in words(&data) {
            if let Token::Cell(cell) = token(word)? {
                list.cells.push(cell);
            }
        }
        let has_cells = !list.cells.is_empty();
        let others = lines.iter().enumerate().filter(|(place, _)| !(first..=last).contains(place));
        for (place, (line, number)) in others {
            let is_beside = place + 1 == first || place == last + 1;
            let is_slip = is_beside && is_mistyped(line, &lines[place.clamp(first, last)].0);
            if is_slip || (split_label(line).is_none() && holds_entries(line, has_cells)) {
                return Err(misfit(place));
            }
            if has_cells && words(line).any(|word| is_cell(&word)) {
                // `Start: a1` beside a list that lacks a1 is more likely an entry than a title.
                let is_new = |word| matches!(token(word), Ok(Token::Cell(cell)) if !list.cells.contains(&cell));
                if is_beside && words(line).count() <= 4 && words(line).any(is_new) {
                    return Err(misfit(place));
                }
                let line = quoted(line.trim());
                list.remark.get_or_insert(format!(
                    "Passed over line {number}, {line}, as a title or a remark."
                ));
            }
        }
        let titles = lines[..first].iter().rev().map(|line| &line.0);
        let header = [&label, &tags].into_iter().chain(titles).find_map(|line| read_header(line));
        list.is_column_first = header.map(|(row, col, _)| col < row);
        list.is_whole = is_whole(&data);
        list.is_chained = data.contains(|c| is_dash(c) || "→>".contains(c)) || data.contains("..");
        let (records, counters) = match has_cells {
            true => (Vec::new(), words(&data).filter_map(number).collect()),
            false => nest(&data),
        };
        // Numbers that stand beside the entries may only count them, as in `1. a1 2. c2`.
        ensure!(
            counters.is_sorted_by(|a, b| a < b) && counters.first().is_none_or(|&first| first <= 1),
            Input,
            "the list mixes cells or pairs with numbers like {}: use one form throughout",
            counters[counters.len() - 1]
        );
        list.records = records;
        list.drop_index(header.filter(|header| header.2 == 3).map(|(row, col, _)| 3 - row - col));
        Ok(list)
    }

    /// Sorts the records by a column that only counts them, as in `1,0,0`, and drops it.
    fn drop_index(&mut self, named: Option<usize>) {
        let records = &mut self.records;
        let Some(width @ (3 | 5)) = usual_width(records) else { return };
        let counts = |&index: &usize| is_permutation(records.iter().map(|record| record[index]));
        if (records.len() > 3 || named.is_some())
            && records.iter().all(|record| record.len() == width)
            && let Some(index) = named.into_iter().chain([0, width - 1]).find(counts)
        {
            records.sort_by_key(|record| record[index]);
            records.iter_mut().for_each(|record| _ = record.remove(index));
        }
    }
}
