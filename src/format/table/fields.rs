//! Which separator a table uses, and the fields of one row.

use super::Field;

pub const OPENERS: [char; 3] = ['(', '[', '{'];
pub const CLOSERS: [char; 3] = [')', ']', '}'];

/// Rows from each end that decide the separator.
const SAMPLE: usize = 500;

pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '−')
}

pub(super) fn is_bar(c: char) -> bool {
    matches!(c, '|' | '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '¦')
}

fn is_bracket(c: char) -> bool {
    matches!(c, '(' | ')' | '[' | ']' | '{' | '}')
}

/// The quote that closes the one given.
fn closing_quote(c: char) -> Option<char> {
    match c {
        '"' | '\'' | '`' => Some(c),
        '“' => Some('”'),
        '‘' => Some('’'),
        _ => None,
    }
}

/// Whether the character may stand round a field without being a part of it.
pub fn is_wrapping(c: char) -> bool {
    c.is_whitespace() || is_bracket(c) || closing_quote(c).is_some() || matches!(c, '”' | '’')
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Semicolon,
    Tab,
    /// That of LaTeX.
    Ampersand,
    Bar,
    Comma,
    Blanks,
}

impl Separator {
    /// Where two split as many rows the earlier wins, since a comma may be a part of a number.
    const MARKED: [Self; 5] = [Self::Semicolon, Self::Tab, Self::Ampersand, Self::Bar, Self::Comma];

    fn is(self, c: char) -> bool {
        match self {
            Self::Semicolon => c == ';',
            Self::Tab => c == '\t',
            Self::Ampersand => c == '&',
            Self::Bar => is_bar(c),
            Self::Comma => c == ',',
            Self::Blanks => c.is_whitespace(),
        }
    }
}

/// The text inside the quotes that `text` starts with, and what follows them.
fn quotation(text: &str) -> Option<(&str, &str)> {
    let opening = text.chars().next()?;
    let (closing, inside) = (closing_quote(opening)?, &text[opening.len_utf8()..]);
    let mut end = inside.find(closing)?;
    while inside[end..].starts_with("\"\"") {
        end += 2 + inside[end + 2..].find(closing)?;
    }
    Some((&inside[..end], &inside[end + closing.len_utf8()..]))
}

/// Whether the text holds two letters in succession, as a name or a title does.
pub(super) fn has_word(text: &str) -> bool {
    let mut previous = ' ';
    text.chars().any(|c| {
        let before = std::mem::replace(&mut previous, c);
        before.is_alphabetic() && c.is_alphabetic() && before != c
    })
}

/// The row without the brackets round it, as in `vec![1, 2],` or `row = (1, 2)`.
fn unbracketed(row: &str) -> &str {
    let inside = || {
        let open = row.trim_end_matches([' ', ',', ';']).strip_suffix(CLOSERS)?;
        let (before, inside) = open.split_once(OPENERS)?;
        let before = before.rsplit_once('=').map_or(before, |parts| parts.1);
        let is_constructor =
            before.trim().chars().all(|c| c.is_ascii_alphabetic() || "!&._".contains(c));
        (is_constructor && !before.trim_start().contains(' ') && !inside.contains(is_bracket))
            .then_some(inside)
    };
    inside().unwrap_or(row)
}

/// The fields between the separators, unless one of them is plainly several.
fn separated(row: &str, separator: Separator) -> Option<Vec<Field<'_>>> {
    let (mut fields, mut rest) = (Vec::new(), Some(row));
    while let Some(text) = rest {
        let padding = |c: char| c.is_whitespace() && !separator.is(c);
        let ends_field = |after: &str| {
            after.trim_start_matches(padding).chars().next().is_none_or(|c| separator.is(c))
        };
        let quoted =
            quotation(text.trim_start_matches(padding)).filter(|quoted| ends_field(quoted.1));
        let unquoted = quoted.map_or(text, |quoted| quoted.1);
        let (field, after) = unquoted.split_once(|c| separator.is(c)).unzip();
        let field = field.unwrap_or(unquoted).trim();
        let is_list = field.matches(',').nth(1).is_some() && !field.contains('.');
        if (field.contains(char::is_whitespace) || is_list) && !has_word(field) {
            return None;
        }
        fields.push(Field { text: quoted.map_or(field, |quoted| quoted.0.trim()), column: None });
        rest = after;
    }
    Some(fields)
}

/// How the rows of one table are written.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub separator: Separator,
    /// Whether a bar stands before each row, and after it.
    frame: (bool, bool),
    /// Whether a semicolon ends each row, and parts no fields.
    has_terminator: bool,
    /// Whether the fields of a spaced row hold commas, as in `- 12,5 ,3`.
    keeps_commas: bool,
    is_latex: bool,
}

impl Dialect {
    /// The dialect that splits most of these rows of the text. Excel's `sep=;` line settles it.
    pub fn of<'a>(text: &str, rows: impl DoubleEndedIterator<Item = &'a str>) -> Self {
        let mut rows = rows.filter(|row| !row.is_empty());
        let mut sample: Vec<&str> = rows.by_ref().take(SAMPLE).collect();
        sample.extend(rows.rev().take(SAMPLE));

        let ends_alone =
            |row: &&str| row.find(';').is_none_or(|at| row[at + 1..].trim().is_empty());
        let has_fields = |row: &&str| row.trim().contains([' ', '\t', ',']);
        let barred = || sample.iter().map(|row| row.trim()).filter(|row| row.contains(is_bar));
        let mut dialect = Self {
            separator: Separator::Blanks,
            frame: (
                barred().all(|row| row.starts_with(is_bar)),
                barred().all(|row| row.ends_with(is_bar)),
            ),
            has_terminator: sample.iter().all(ends_alone) && sample.iter().any(has_fields),
            keeps_commas: false,
            is_latex: sample.iter().any(|row| row.contains(r"\\") && row.contains('&')),
        };

        let mut votes = [0usize; 6];
        for row in &sample {
            let row = dialect.bare(row);
            let splits = |separator: &Separator| {
                (dialect.is_latex || *separator != Separator::Ampersand)
                    && row.contains(|c| separator.is(c))
                    // A tab after each comma is only padding.
                    && !(*separator == Separator::Tab && row.trim().matches('\t').count() == row.matches(",\t").count() && row.contains(','))
                    && separated(row, *separator).is_some()
            };
            match Separator::MARKED.into_iter().find(splits) {
                Some(separator) => votes[separator as usize] += 1,
                None if has_word(row) || !row.trim().contains(char::is_whitespace) => {}
                None => {
                    votes[Separator::Blanks as usize] += 1;
                    dialect.keeps_commas |= has_inner_comma(row);
                }
            }
        }
        let most = votes.iter().copied().max().unwrap_or(0).max(1);
        let chosen =
            Separator::MARKED.into_iter().find(|&separator| votes[separator as usize] == most);
        dialect.separator = declared_separator(text).or(chosen).unwrap_or(Separator::Blanks);
        dialect
    }

    /// The row without what only ends it or stands round it.
    fn bare<'a>(&self, row: &'a str) -> &'a str {
        let row =
            if self.is_latex { row.split_once(r"\\").map_or(row, |parts| parts.0) } else { row };
        let row = if self.is_latex { row.trim_start().trim_start_matches(r"\hline") } else { row };
        let row =
            if self.has_terminator { row.trim_end().strip_suffix(';').unwrap_or(row) } else { row };
        unbracketed(row)
    }

    pub fn split<'a>(&self, row: &'a str) -> Vec<Field<'a>> {
        let row = self.bare(row);
        let is_marked = row.contains(|c| self.separator.is(c));
        match self.separator {
            _ if !is_marked && row.trim().is_empty() => Some(Vec::new()),
            Separator::Blanks => None,
            Separator::Bar if is_marked => self.ruled(row),
            separator => separated(row, separator),
        }
        .unwrap_or_else(|| self.spaced(row))
    }

    fn ruled<'a>(&self, row: &'a str) -> Option<Vec<Field<'a>>> {
        let mut row = row.trim();
        row = row.strip_prefix(is_bar).filter(|_| self.frame.0).unwrap_or(row);
        row = row.strip_suffix(is_bar).filter(|_| self.frame.1).unwrap_or(row);
        let mut fields = separated(row, Separator::Bar)?;
        // Among padded fields, a double bar is a thick line and holds no blank field.
        let pieces: Vec<&str> = row.split(is_bar).collect();
        if pieces.len() == fields.len() && row.contains(' ') {
            let mut is_thick = (0..)
                .zip(&pieces)
                .map(|(place, piece)| piece.is_empty() && place > 0 && place + 1 < pieces.len());
            fields.retain(|_| is_thick.next() != Some(true));
        }
        Some(fields)
    }

    fn spaced<'a>(&self, row: &'a str) -> Vec<Field<'a>> {
        let is_gap = |c: char| {
            c.is_whitespace()
                || is_bar(c)
                || is_bracket(c)
                || c == ';'
                || (c == ',' && !self.keeps_commas)
        };
        let (mut fields, mut rest, mut column) = (Vec::new(), row, 0);
        while let Some(start) = rest.find(|c| !is_gap(c)) {
            let (gap, word) = rest.split_at(start);
            let quoted = quotation(word)
                .filter(|quoted| quoted.1.chars().next().is_none_or(|c| is_gap(c) || c == ','));
            let (text, after) =
                quoted.unwrap_or_else(|| word.split_at(word.find(is_gap).unwrap_or(word.len())));
            column += gap.chars().count() as u32;
            fields.push(Field { text, column: Some(column) });
            column += word[..word.len() - after.len()].chars().count() as u32;
            rest = after;
        }
        fields
    }
}

/// Whether a comma stands hard before a digit, where a separator would have a blank after it.
fn has_inner_comma(row: &str) -> bool {
    row.as_bytes().windows(2).any(|pair| pair[0] == b',' && pair[1].is_ascii_digit())
}

/// The separator that a first line such as `sep=;` names.
pub(super) fn declared_separator(text: &str) -> Option<Separator> {
    let rest = text.trim_start_matches(['\n', '"']).strip_prefix("sep=")?;
    Separator::MARKED.into_iter().find(|separator| rest.starts_with(|c| separator.is(c)))
}
