//! Finds the data in a typed list, among its titles, headers, labels and comments.
//!
//! Words may stand before the data and after it. A line of words inside the data is more likely a
//! slip than a title, so it is refused. So is a line that mixes words with a stretch of the list.

use super::fields::{fields, is_permutation};
use super::tokens::{Token, is_prose, token, tokens, words};
use crate::kernel::board::{Cell, quoted};
use crate::kernel::error::{Error, Result, bail, ensure};

/// A list of cells, or of numbers.
#[derive(Debug, Default)]
pub struct Listing {
    pub cells: Vec<Cell>,
    /// Each line's numbers. There are none if there are cells.
    pub numbers: Vec<Vec<u32>>,
    /// Whether the numbers stand in brackets two by two.
    pub is_paired: bool,
    /// Names a line that was passed over although it holds a cell.
    pub note: Option<String>,
    header: Option<Header>,
}

/// Where a header such as `col;row`, `x,y` or `move rank file` puts the two axes.
#[derive(Clone, Copy, Debug)]
struct Header {
    row: usize,
    col: usize,
}

struct Line<'a> {
    number: u64,
    /// What stands before the data, like `queens =`.
    label: &'a str,
    data: &'a str,
}

fn is_word(word: &&str) -> bool {
    matches!(token(word), Ok(Token::Word(_)))
}

pub fn is_cell(word: &&str) -> bool {
    matches!(token(word), Ok(Token::Cell(_)))
}

pub fn without_comment(line: &str) -> &str {
    // A spreadsheet's error stands where a number should, and must not hide its line.
    let is_error = |at: &usize| {
        ["#DIV/", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"]
            .iter()
            .any(|error| line[*at..].starts_with(error))
    };
    let start =
        ["#", "//", "%"].iter().filter_map(|mark| line.find(mark)).min().filter(|at| !is_error(at));
    let line = &line[..start.unwrap_or(line.len())];
    let remark = line.trim_end().strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let is_remark = |(before, inside): &(&str, &str)| {
        before.contains(char::is_numeric)
            && words(inside).all(|word| is_word(&word) && is_prose(word))
    };
    remark.filter(is_remark).map_or(line, |(before, _)| before)
}

/// The line as data, unless it is prose. A label needs a list after it: `n = 14` is prose.
fn data_line(line: &str, number: u64) -> Option<Line<'_>> {
    let Some(last) = words(line).filter(is_word).last() else {
        return Some(Line { number, label: "", data: line });
    };
    let after_words = line.rfind(last)? + last.len();
    let is_plain_label =
        words(&line[..after_words]).all(is_prose) && words(&line[after_words..]).count() > 3;
    let mark = line[after_words..].find([':', '=', '[']).or(is_plain_label.then_some(0))?;
    let (label, data) = line.split_at(after_words + mark);
    // The last colon of "size 14: ..." or "n=14: ..." ends the label.
    let data = data.split_once(": ").map_or(data, |(_, list)| list);
    (words(data).count() >= 3).then_some(Line { number, label, data })
}

fn read_header(line: &str) -> Option<Header> {
    let fields = fields(line);
    let place = |names: &[&str]| {
        let is_named = |word: &str| names.contains(&word.to_lowercase().trim_end_matches('s'));
        fields.iter().position(|field| words(field.text).any(is_named))
    };
    Some(Header {
        row: place(&["row", "rank", "y"])?,
        col: place(&["col", "column", "file", "x"])?,
    })
}

/// Rewrites a table whose every record holds words: `queen,0,1`, or a file and a rank as `b,1`.
/// Returns the words that the records share, and the text without them.
fn without_record_words(text: &str) -> Option<(String, String)> {
    let is_file = |word: &str| word.len() <= 2 && word.bytes().all(|b| b.is_ascii_alphabetic());
    let record = |line: &str| -> Option<(String, String)> {
        let found: Vec<_> = words(without_comment(line)).take(8).collect();
        match found[..] {
            [file, rank] if is_file(file) && rank.parse::<u32>().is_ok() && !line.contains('=') => {
                Some((String::new(), format!("{file}{rank}")))
            }
            _ => {
                let (labels, data): (Vec<&str>, Vec<&str>) = found.into_iter().partition(is_word);
                (!labels.is_empty() && (1..=3).contains(&data.len()))
                    .then(|| (labels.join(" ").to_lowercase(), data.join(" ")))
            }
        }
    };
    let mut records = text.lines().filter_map(record);
    let (mut shared, mut run) = (records.next()?.0, 1);
    for (labels, _) in records {
        if run >= 3 {
            break;
        }
        (run, shared) = (if labels == shared { run + 1 } else { 1 }, labels);
    }
    let rewrite = |line: &str| match record(line) {
        Some((labels, data)) if labels == shared => data + "\n",
        _ => format!("{line}\n"),
    };
    (run >= 3).then(|| (shared.clone(), text.lines().map(rewrite).collect()))
}

/// Reads the list. Where several lists are labelled, `wanted` picks one, such as `queen`.
pub fn read_listing(text: &str, wanted: &str) -> Result<Listing> {
    let has_bare_line = |line| words(line).next().is_some() && !words(line).any(|w| is_word(&w));
    let rewritten = (!text.lines().map(without_comment).any(has_bare_line))
        .then(|| without_record_words(text))
        .flatten();
    let (header, text) = match &rewritten {
        Some((labels, text)) => (labels.as_str(), text.as_str()),
        None => ("", text),
    };
    let lines =
        || text.lines().map(without_comment).zip(1u64..).filter(|x| words(x.0).next().is_some());
    let mut data: Vec<Line> =
        lines().filter_map(|(line, number)| data_line(line, number)).collect();
    narrow(&mut data, wanted);
    let (Some(first), Some(last)) = (data.first(), data.last()) else {
        let first_word = lines().find_map(|(line, _)| words(line).find(is_word));
        let cause =
            first_word.map_or("it is empty".into(), |word| format!("{} is neither", quoted(word)));
        bail!(
            Input,
            "found no list of cells or numbers ({cause}): write cells like a1 c2, or pairs like (0, 0), (1, 2)"
        );
    };
    let mut listing = Listing { header: read_header(header), ..Listing::default() };
    let mut kept = data.iter().peekable();
    for (line, number) in lines().take_while(|&(_, number)| number <= last.number + 1) {
        if let Some(line) = kept.next_if(|line| line.number == number) {
            listing.add(line).map_err(|error| Error::Input(format!("line {number}: {error}")))?;
        } else if (first.number..last.number).contains(&number)
            || (number + 1 == first.number && is_mistyped(line, first.data))
            || (number > last.number && is_mistyped(line, last.data))
        {
            let word = words(line).find(is_word).unwrap_or(line);
            bail!(
                Input,
                "line {number}: {} does not fit the list around it: mend it, or keep only one list",
                quoted(word)
            );
        } else if number < first.number {
            listing.header = read_header(line).or(listing.header);
        }
    }
    listing.drop_numbering()?;
    let outside = lines().filter(|line| !(first.number..=last.number).contains(&line.1));
    for (line, number) in outside.filter(|&(line, number)| data_line(line, number).is_none()) {
        listing.pass_over(line, number)?;
    }
    Ok(listing)
}

/// Whether a line that would pass for a title is a record like its neighbour, but for a slip.
fn is_mistyped(line: &str, neighbour: &str) -> bool {
    let (text, data): (Vec<&str>, Vec<&str>) = words(line).partition(is_word);
    let is_delimited =
        [';', ',', '\t'].iter().any(|&mark| line.contains(mark) && neighbour.contains(mark));
    let is_setting = line.contains(['=', ':'])
        || (data.len() == 1 && !is_delimited && line.trim_start().starts_with(char::is_alphabetic));
    let is_whole = is_delimited && data.len() > 1 && data.len() == words(neighbour).count();
    let has_prose = text.iter().any(|word| is_prose(word));
    !text.is_empty() && !data.is_empty() && !is_setting && (is_whole || !has_prose)
}

/// Keeps the lines of the one list that is meant.
fn narrow(data: &mut Vec<Line>, wanted: &str) {
    let is_whole_list = |line: &Line| {
        let list = line.data.trim().trim_start_matches([':', '=', ' ']);
        list.starts_with("[(") && list.ends_with(")]") && words(list).count() > 2
    };
    let is_wanted = |line: &Line| line.label.to_lowercase().contains(wanted) && is_whole_list(line);
    let has_cells = |line: &Line| words(line.data).any(|word| is_cell(&word));
    // A printed answer holds a board as well as its list, and a title may hold a date.
    let tests: [&dyn Fn(&Line) -> bool; 3] = [&is_wanted, &is_whole_list, &has_cells];
    let cell_lines = data.iter().filter(|line| has_cells(line)).count();
    let is_stray_cell =
        cell_lines == 1 && data.iter().any(|line| has_cells(line) && words(line.data).count() <= 2);
    let tests = &tests[..if is_stray_cell { 2 } else { 3 }];
    if let Some(test) = tests.iter().find(|test| data.iter().any(test)) {
        data.retain(test);
    } else if data.iter().any(|line| line.label.is_empty()) {
        data.retain(|line| {
            line.label.is_empty()
                || line.data.contains(['[', '('])
                || line.label.to_lowercase().contains(wanted)
        });
    }
}

impl Listing {
    fn add(&mut self, line: &Line) -> Result<()> {
        let tokens = tokens(line.data)?;
        self.cells.extend(tokens.iter().filter_map(Token::cell));
        self.numbers.push(tokens.iter().filter_map(Token::number).collect());
        self.header = read_header(line.label).or(self.header);
        let groups = line.data.split_inclusive([')', ']', '}']).filter_map(|part| {
            part.rsplit_once(['(', '[', '{']).filter(|_| part.ends_with([')', ']', '}']))
        });
        for (_, group) in groups {
            let size = words(group).count();
            ensure!(
                size == 2 || !self.is_paired,
                Input,
                "{} is not a pair like the others: give it one row and one column",
                quoted(group.trim_end_matches([')', ']', '}']))
            );
            // A rank of a numbered board may hold two numbers among its holes.
            self.is_paired |= size == 2 && fields(group).len() == 2;
        }
        Ok(())
    }

    /// Lets a line of prose go, unless it starts like an entry or holds several in a row.
    fn pass_over(&mut self, line: &str, number: u64) -> Result<()> {
        let has_cells = !self.cells.is_empty();
        let is_entry = |word: &str| match token(word) {
            Ok(Token::Cell(_)) => has_cells,
            // A date is no part of a list, and its year tells it from one.
            Ok(Token::Number(number)) => !has_cells && number < 1000,
            _ => false,
        };
        let all: Vec<_> = words(line).collect();
        let mut runs = all
            .split(is_word)
            .map(|run| run.len() * usize::from(run.iter().all(|word| is_entry(word))));
        let least = if has_cells { 1 } else { 2 };
        let is_stretch = runs.next() >= Some(least) || runs.any(|run| run > least);
        let text = quoted(line.trim());
        ensure!(
            !is_stretch || line.contains([':', '=']),
            Input,
            "line {number}: {text} mixes words with part of the list: remove the words, or put # before a comment"
        );
        if has_cells && all.iter().any(is_cell) {
            self.note.get_or_insert(format!(
                "Passed over line {number}, {text}, as a title or a remark."
            ));
        }
        Ok(())
    }

    /// Drops the numbers that only count the entries, as in `1. a1 2. c2` or `1,0,0`.
    fn drop_numbering(&mut self) -> Result<()> {
        if !self.cells.is_empty() {
            let numbers = std::mem::take(&mut self.numbers).concat();
            let stray = numbers.windows(2).find(|pair| pair[1] <= pair[0]).map(|pair| pair[1]);
            let stray = stray.or(numbers.first().copied().filter(|&first| first > 1));
            if let Some(number) = stray {
                bail!(
                    Input,
                    "the list mixes cells like {} with numbers like {number}: use one form throughout",
                    self.cells[0]
                );
            }
        } else if self.numbers.len() > 3
            && self.usual_width() == Some(3)
            && !self.is_paired
            && !is_permutation(&self.numbers.concat())
        {
            self.require_width(3)?;
            let header = self.header.filter(|Header { row, col }| row != col && *row.max(col) < 3);
            let index = header.map_or(0, |Header { row, col }| 3 - row - col);
            let mut sorted = self.numbers.clone();
            sorted.sort_by_key(|line| line[index]);
            if is_permutation(&sorted.iter_mut().map(|line| line.remove(index)).collect::<Vec<_>>())
            {
                self.numbers = sorted;
            }
        }
        Ok(())
    }

    /// How many numbers more than half of the lines hold, if there are several lines.
    pub fn usual_width(&self) -> Option<usize> {
        let lines = |width: usize| self.numbers.iter().filter(|line| line.len() == width).count();
        [2, 3]
            .into_iter()
            .find(|&width| self.numbers.len() > 1 && 2 * lines(width) > self.numbers.len())
    }

    fn require_width(&self, width: usize) -> Result<()> {
        let Some(line) = self.numbers.iter().find(|line| line.len() != width) else {
            return Ok(());
        };
        bail!(
            Input,
            "one line holds {:?} where the others hold {width} numbers: mend it",
            &line[..line.len().min(8)]
        )
    }

    fn is_column_first(&self) -> bool {
        self.header.is_some_and(|header| header.col < header.row)
    }

    /// The numbers two by two, as rows and columns, before any change of base.
    pub fn pairs(&self) -> Result<Vec<Cell>> {
        match self.usual_width().filter(|_| !self.is_paired) {
            Some(2) => self.require_width(2)?,
            Some(_) => bail!(
                Input,
                "the lines hold three numbers each, and none of them counts the lines: keep only a row and a column"
            ),
            None => {}
        }
        let numbers = self.numbers.concat();
        let (pairs, rest) = numbers.as_chunks();
        ensure!(
            rest.is_empty(),
            Input,
            "the list has {} numbers, which do not make pairs: give each row its column",
            numbers.len()
        );
        let cell = |&[a, b]: &[u32; 2]| {
            if self.is_column_first() { Cell::new(b, a) } else { Cell::new(a, b) }
        };
        Ok(pairs.iter().map(cell).collect())
    }

    /// The order of a pair, in words.
    pub fn order(&self) -> &'static str {
        if self.is_column_first() { "(column, row)" } else { "(row, column)" }
    }
}
