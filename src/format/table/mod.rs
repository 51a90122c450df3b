//! The one reader of tables: text becomes rows of fields, and no field moves.
//!
//! A table may be spaced, CSV, Markdown, LaTeX, framed, nested in brackets, or folded into one line.
//! One separator is chosen for the whole text, so a row cannot be split unlike its neighbours.
//! Blank fields, rows and columns are kept. Only the caller knows the size that it expects, so only
//! [`Table::fit`] drops the blank rows and columns that a spreadsheet adds.

mod fields;
mod frame;
mod numbers;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub use fields::{CLOSERS, Dialect, OPENERS, Separator, is_dash, is_wrapping};
pub use numbers::{has_decimal_comma, plain_number, whole_number};

/// A field without its padding and quotes. It may be blank.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field<'a> {
    pub text: &'a str,
    /// In a spaced line, the characters before it.
    pub column: Option<u32>,
}

impl<'a> Field<'a> {
    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// The text, with one quote for each pair that CSV writes.
    pub fn unescaped(&self) -> Cow<'a, str> {
        if self.text.contains("\"\"") {
            self.text.replace("\"\"", "\"").into()
        } else {
            self.text.into()
        }
    }
}

#[derive(Clone, Debug)]
pub struct Row<'a> {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// A blank line has none.
    pub fields: Vec<Field<'a>>,
}

impl<'a> Row<'a> {
    pub fn is_blank(&self) -> bool {
        self.fields.iter().all(Field::is_blank)
    }

    /// The fields that are not blank.
    pub fn filled(&self) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
        self.fields.iter().map(|field| field.text).filter(|text| !text.is_empty())
    }

    /// Splits each field into its characters, as in a drawing with no gaps between its marks.
    pub fn split_marks(&mut self) {
        let marks = |field: &Field<'a>| {
            let marks = field.text.split_inclusive(|_| true).chain(field.is_blank().then_some(""));
            marks.map(|text| Field { text, column: None })
        };
        self.fields = self.fields.iter().flat_map(marks).collect();
    }
}

/// How the text parts its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Lines,
    /// One line, with a separator between the rows.
    Folded,
    /// Brackets inside brackets. `stray` is the line of an entry that stands in no row.
    Nested {
        stray: Option<usize>,
    },
}

#[derive(Clone, Debug)]
pub struct Table<'a> {
    /// From the top, without rulings.
    pub rows: Vec<Row<'a>>,
    pub separator: Separator,
    pub layout: Layout,
}

impl<'a> Table<'a> {
    pub fn read(text: &'a str) -> Self {
        let (parts, layout) = frame::rows(text);
        let dialect = Dialect::of(text, parts.iter().map(|part| part.1));
        let row = |(line, text)| Row { line, fields: dialect.split(text) };
        Self { rows: parts.into_iter().map(row).collect(), separator: dialect.separator, layout }
    }

    /// Whether the line only frames a table, as `+---+---+` does.
    pub fn is_ruling(line: &str) -> bool {
        frame::is_ruling(line)
    }

    /// Whether the table has this many rows, each of this many fields.
    pub fn has_shape(&self, rows: usize, cols: usize) -> bool {
        self.rows.len() == rows && self.rows.iter().all(|row| row.fields.len() == cols)
    }

    /// Drops blank rows and columns that lie outside a table of this size, and gives short rows
    /// the blank fields that a spreadsheet leaves out. What could lie on either side is kept, so
    /// the table then has the wrong shape.
    pub fn fit(&mut self, rows: usize, cols: usize) {
        let is_sparse = self.is_sparse();
        if !is_sparse && self.rows.iter().filter(|row| !row.is_blank()).count() >= rows {
            self.rows.retain(|row| !row.is_blank());
        } else {
            // With one column, or with blanks trimmed from the lines, a blank line is a row.
            if self.rows.len() != rows || (cols > 1 && self.separator == Separator::Blanks) {
                self.rows.retain(|row| !row.fields.is_empty());
            }
            let leading = self.rows.iter().take_while(|row| row.is_blank()).count();
            let trailing = self.rows.iter().rev().take_while(|row| row.is_blank()).count();
            let surplus = self.rows.len().saturating_sub(rows);
            let (before, after) = margins(leading, trailing, surplus, self.rows.len());
            self.rows.truncate(self.rows.len() - after);
            self.rows.drain(..before);
        }

        let (start, end, width) = self.filled_columns();
        let (before, after) = margins(start, width - end, width.saturating_sub(cols), width);
        // Among blanks, a full column at one edge may be what was added, and not the other edge.
        let is_full = |col: usize| {
            self.rows.iter().all(|row| row.fields.get(col).is_some_and(|field| !field.is_blank()))
        };
        if is_sparse
            && end - start <= cols
            && ((before > 0 && is_full(end - 1)) || (after > 0 && is_full(start)))
            && rows > 2
        {
            return;
        }
        let has_blanks = self
            .rows
            .iter()
            .any(|row| row.fields.iter().take(end).skip(before).any(Field::is_blank));
        let width = width - before - after;
        for row in &mut self.rows {
            row.fields.drain(..before.min(row.fields.len()));
            row.fields.truncate(width);
            let is_separated = row.fields.iter().all(|field| field.column.is_none());
            if width == cols && is_separated && (has_blanks || row.is_blank()) {
                row.fields.resize(cols, Field::default());
            }
        }
    }

    /// Gives the table this shape, if it has that but for its margins, titles, pandas's labels or the
    /// gaps between its marks.
    pub fn take_shape(&mut self, rows: usize, cols: usize) -> bool {
        let written = self.rows.iter().filter(|row| !row.is_blank()).count();
        if self.rows.len() < rows && written != 1 {
            return false;
        }
        let mut fitted = self.clone();
        fitted.drop_titles(rows, cols);
        fitted.drop_index(rows, cols);
        let mut drawn = fitted.clone();
        fitted.fit(rows, cols);
        // A title must not take the place of a blank row that was dropped.
        let count = |table: &Self| table.rows.iter().filter(|row| !row.fields.is_empty()).count();
        if count(&fitted) < count(&drawn) && fitted.has_title() {
            return false;
        }
        if !fitted.has_shape(rows, cols) {
            drawn.rows.retain(|row| !row.fields.is_empty());
            let is_one_word = matches!(&drawn.rows[..], [only] if only.fields.len() == 1);
            drawn.rows.iter_mut().for_each(Row::split_marks);
            if is_one_word && drawn.has_shape(1, rows * cols) {
                let Row { line, fields } = drawn.rows.remove(0);
                drawn.rows =
                    fields.chunks(cols).map(|fields| Row { line, fields: fields.into() }).collect();
            }
            // Split into characters, `10 5` or `-1 2` could have the length of a rank by chance.
            let has_groups = |row: &Row| {
                let lengths = || row.fields.iter().map(|field| field.text.chars().count());
                lengths().min() == lengths().max()
                    || row.filled().any(|text| plain_number(text).is_none())
            };
            if !(drawn.has_shape(rows, cols) && self.rows.iter().all(has_groups)) {
                return false;
            }
            fitted = drawn;
        }
        *self = fitted;
        true
    }

    /// Drops the lines of words above and below a table that has all its rows without them, and no
    /// words itself.
    fn drop_titles(&mut self, rows: usize, cols: usize) {
        let is_worded = |row: &Row| row.filled().any(fields::has_word);
        let is_text = |row: &Row| row.is_blank() || (is_worded(row) && row.filled().count() < cols);
        let above = self.rows.iter().take_while(|row| is_text(row)).count();
        let body = &self.rows[above..];
        let body = &body[..body.len() - body.iter().rev().take_while(|row| is_text(row)).count()];
        if body.len() == rows && !body.iter().any(is_worded) {
            self.rows = body.into();
        }
    }

    /// Drops a first row and column that only number the others from 0, with a blank in the corner.
    fn drop_index(&mut self, rows: usize, cols: usize) {
        fn counts<'a>(labels: impl Iterator<Item = &'a str>, end: usize) -> bool {
            labels.map(|label| label.parse().ok()).eq((0..end).map(Some))
        }
        let mut written = self.rows.iter().filter(|row| !row.is_blank());
        let has_heading = written.next().is_some_and(|heading| counts(heading.filled(), cols));
        let is_wide = written.clone().all(|row| row.fields.len() == cols + 1);
        if has_heading && is_wide && counts(written.map(|row| row.fields[0].text), rows) {
            self.rows.retain(|row| !row.is_blank());
            self.rows.remove(0);
            self.rows.iter_mut().for_each(|row| _ = row.fields.remove(0));
        }
    }

    /// Whether blank fields stand among the others, and not only round them.
    pub fn is_sparse(&self) -> bool {
        let (start, end, _) = self.filled_columns();
        let mut written = self.rows.iter().filter(|row| !row.is_blank());
        written.any(|row| row.fields.iter().take(end).skip(start).any(Field::is_blank))
    }

    /// Whether only the first rows or only the last hold words, as titles and totals do.
    fn has_title(&self) -> bool {
        let is_word =
            |text: &str| plain_number(text).is_none() && text.contains(char::is_alphanumeric);
        let written = self.rows.iter().filter(|row| !row.is_blank());
        let worded: Vec<bool> = written.map(|row| row.filled().any(is_word)).collect();
        let is_trailing = |worded: &[bool]| {
            worded.contains(&true) && worded.contains(&false) && worded.is_sorted()
        };
        is_trailing(&worded) || is_trailing(&worded.iter().rev().copied().collect::<Vec<_>>())
    }

    /// The first column that holds anything, the end of the last, and the widest row's length.
    pub fn filled_columns(&self) -> (usize, usize, usize) {
        let fields = || self.rows.iter().map(|row| &row.fields);
        let start = fields().filter_map(|row| row.iter().position(|field| !field.is_blank())).min();
        let last = fields().filter_map(|row| row.iter().rposition(|field| !field.is_blank())).max();
        let width = fields().map(Vec::len).max().unwrap_or(0);
        (start.unwrap_or(0), last.map_or(0, |last| last + 1), width)
    }
}

/// How many of `surplus` blank lines to drop at the start and at the end, if there is only one way.
fn margins(leading: usize, trailing: usize, surplus: usize, length: usize) -> (usize, usize) {
    match (leading, trailing) {
        _ if leading == length || trailing == length => (0, surplus),
        (0, _) => (0, surplus.min(trailing)),
        (_, 0) => (surplus.min(leading), 0),
        _ if surplus >= leading + trailing => (leading, trailing),
        _ => (0, 0),
    }
}
