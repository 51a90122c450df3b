//! The `[data]` table: lists and tables as they are typed, written out as expressions.

use std::borrow::Cow;

use super::expressions::name_of;
use super::table::{self, Value};
use crate::format::input::require_typed_size;
use crate::format::input::text::plain;
use crate::format::table::{Field, Layout, Row, Separator, Table, has_decimal_comma, plain_number};
use crate::kernel::board::{Board, quoted};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::evaluate::{Evaluator, NoSolution};
use crate::kernel::expression::{Expressions, Program, Source, Vocabulary};
use crate::kernel::question::place::Fraction;

/// A list or a table, from the file's `[data]` or from outside it.
pub struct Data<'a> {
    pub name: &'a str,
    /// The file's own entry, or else the whole file.
    value: Value<'a>,
    /// The text that was given in its place.
    given: Option<&'a str>,
}

impl<'a> Data<'a> {
    /// The file's own, with those that are `given` by name and text.
    pub fn all(file: &table::Table<'a>, given: &'a [(String, String)]) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for (name, value) in file.read("data", Value::entries)?.unwrap_or_default() {
            all.push(Self { name: name_of(name, value)?, value, given: None });
        }
        for (name, text) in given {
            ensure!(
                !file.whole.parameters.has(name),
                Input,
                Field("data"),
                "{name} is a parameter: give it with the setting `set`"
            );
            require_typed_size(text)?;
            ensure!(!text.trim().is_empty(), Input, Field("data"), "the table {name} is empty");
            match all.iter_mut().find(|own| own.name == name) {
                Some(Self { given: Some(_), .. }) => {
                    bail!(Input, Field("data"), "the table {name} is given twice: keep one")
                }
                Some(own) => own.given = Some(text),
                None => all.push(Self { name, value: file.whole, given: Some(text) }),
            }
        }
        Ok(all)
    }

    /// Says which table an error is in.
    fn locate<T>(&self, result: Result<T>) -> Result<T> {
        match self.given {
            Some(_) => {
                result.map_err(|error| error.within(format_args!("the table {}", self.name)))
            }
            None => self.value.locate(result),
        }
    }

    /// `name = [...]`. Its `board` tells a drawing from a list of words, where it is known.
    pub fn definition(&self, board: Option<&Board>) -> Result<Source> {
        let literal = match self.given {
            Some(text) => self.locate(text_literal(text, board))?,
            None => literal(self.value, board)?,
        };
        Ok(self.value.source_of(&format!("{} = {literal}", self.name)))
    }

    /// The board that has a cell for each entry.
    pub fn board(&self) -> Result<Board> {
        let shape = match self.given {
            Some(text) => shape(text),
            None if self.value.is_list() => {
                even_shape((1..).zip(self.value.items().iter().map(|row| row.items().len())))
            }
            None => shape(&self.value.text()?),
        };
        let side = |side: usize| side.try_into().unwrap_or(u32::MAX);
        self.locate(shape.and_then(|(rows, cols)| Board::new(side(rows), side(cols))))
    }
}

/// The rows and the columns of the table in a text.
fn shape(text: &str) -> Result<(usize, usize)> {
    let text = plain(text).replace(['−', '–'], "-");
    let mut table = Table::read(&text);
    table.rows.retain(|row| !row.fields.is_empty());
    let (start, end, width) = table.filled_columns();
    if width == 1 {
        table.rows.iter_mut().for_each(Row::split_marks);
    } else if table.is_sparse() {
        // A spreadsheet may leave out the blank fields that end a row.
        return Ok((table.rows.len(), width));
    } else {
        ensure!(
            end - start == width && !table.rows.iter().any(Row::is_blank),
            Input,
            "its blank rows or columns could be cells or only a margin: write - in each cell that has no entry, and remove the margin"
        );
    }
    even_shape(table.rows.iter().map(|row| (row.line, row.fields.len())))
}

/// The same, from the line and the length of each row.
fn even_shape(rows: impl Iterator<Item = (usize, usize)>) -> Result<(usize, usize)> {
    let rows: Vec<_> = rows.collect();
    let (first, width) = rows.first().copied().unwrap_or_default();
    match rows.iter().find(|row| row.1 != width) {
        Some((line, length)) => bail!(
            Input,
            "line {first} of the table has {width} entries and line {line} has {length}, so it gives no board: write one entry for each cell, and no heading or size"
        ),
        None => Ok((rows.len(), width)),
    }
}

/// The `report` with its braces filled in, by definitions that ask about no solution.
pub fn filled_in(define: Vec<Source>, report: Source, board: Option<&Board>) -> Result<String> {
    let expressions = Expressions { define, report: Some(report), ..Expressions::default() };
    let program = Program::new(&expressions, &Vocabulary::default())?;
    Evaluator::new(&program, board.unwrap_or(&Board::new(1, 1)?), &NoSolution).report()
}

/// A number if it reads as one, or else text.
pub fn entry(field: &str) -> Result<Cow<'_, str>> {
    match plain_number(field) {
        Some(number) if number.len() < 19 || number.parse::<Fraction>().is_ok() => {
            return Ok(number);
        }
        Some(_) if field.contains(['.', 'e', 'E']) && field.contains(['.', '+', '-']) => {
            bail!(Input, "{} has too many digits to be held exactly: round it to 18", quoted(field))
        }
        _ if field.contains('/') && field.parse::<Fraction>().is_ok() => return Ok(field.into()),
        _ => {}
    }
    match ['"', '\''].into_iter().find(|&quote| !field.contains([quote, '\n'])) {
        Some(quote) => Ok(format!("{quote}{field}{quote}").into()),
        None => bail!(
            Input,
            "{} cannot be an entry: leave out its quotes and line breaks",
            quoted(field)
        ),
    }
}

fn list<T: AsRef<str>>(items: impl IntoIterator<Item = Result<T>>) -> Result<String> {
    let mut list = String::from("[");
    for item in items {
        list.extend([if list.len() > 1 { ", " } else { "" }, item?.as_ref()]);
    }
    Ok(list + "]")
}

/// A TOML value as it is; but a string as a list of its fields, or a table of its lines.
pub fn literal(value: Value, board: Option<&Board>) -> Result<String> {
    if value.is_text() { value.locate(text_literal(&value.text()?, board)) } else { nested(value) }
}

fn nested(value: Value) -> Result<String> {
    if value.is_list() {
        return list(value.items().into_iter().map(nested));
    }
    let text = value.text()?;
    let is_truth = !value.is_text() && text.parse::<bool>().is_ok();
    if is_truth { Ok(text) } else { value.locate(entry(&text).map(Cow::into_owned)) }
}

/// The list or the table that a text holds, as an expression. A blank field is `'.'`.
pub fn text_literal(text: &str, board: Option<&Board>) -> Result<String> {
    let text = plain(text).replace(['−', '–'], "-");
    let mut table = Table::read(&text);
    if let Layout::Nested { stray: Some(line) } = table.layout {
        bail!(
            Input,
            "an entry on line {line} of the table is in no row: put every row in its own brackets"
        );
    }
    refuse_mixed_separators(&table, &text)?;
    let commas = Commas::of(&table, &text)?;
    let [layers, rows, cols] = board.map_or([1, 0, 0], Board::sides).map(|side| side as usize);
    let is_drawn = board.is_some() && table.take_shape(layers * rows, cols);
    if !is_drawn {
        settle_blanks(&mut table, &text, rows, cols)?;
        split_drawing(&mut table)?;
    }

    let is_deep = matches!(table.layout, Layout::Nested { .. })
        && text.replace(char::is_whitespace, "").contains("[[[");
    ensure!(
        !is_deep || (layers > 1 && table.rows.len() == layers * rows),
        Input,
        "brackets three deep are the layers of the board: write any other such list as a TOML array, without quotes"
    );

    let field = |field: &Field| match field.unescaped() {
        _ if field.is_blank() => Ok("\".\"".into()),
        text => entry(&commas.resolve(&text)?).map(Cow::into_owned),
    };
    let row = |row: &Row| list(row.fields.iter().map(field));
    let is_line = matches!(table.layout, Layout::Lines) || !text.contains("[[");
    match &table.rows[..] {
        all if all.len() == layers * rows && layers > 1 => {
            list(all.chunks(rows).map(|layer| list(layer.iter().map(row))))
        }
        [only] if is_line && !(rows == 1 && text.contains('\n')) => row(only),
        all => list(all.iter().map(row)),
    }
}

/// In `1 200;3`, the blank may mark thousands as well as part two fields.
fn refuse_mixed_separators(table: &Table, text: &str) -> Result<()> {
    let mark = match table.separator {
        Separator::Semicolon => ';',
        Separator::Tab => '\t',
        Separator::Comma => ',',
        _ => return Ok(()),
    };
    let lines: Vec<&str> = text.lines().filter(|_| table.layout == Layout::Lines).collect();
    let is_mixed = |row: &&Row| {
        row.fields.iter().any(|field| field.column.is_some())
            && lines.get(row.line - 1).is_some_and(|line| line.trim().contains(mark))
    };
    let Some(row) = table.rows.iter().find(is_mixed) else { return Ok(()) };
    bail!(
        Input,
        "line {} of the table has a blank inside a field: use one separator, and no thousands marks",
        row.line
    )
}

/// Decides the blanks of a table that is not the board. Lists of different lengths have one for
/// each rank or file, as a nonogram's clues do, and that tells an empty one from spacing.
fn settle_blanks(table: &mut Table, text: &str, rows: usize, cols: usize) -> Result<()> {
    let is_padded =
        |row: &Row| row.fields.iter().skip_while(|field| !field.is_blank()).all(Field::is_blank);
    let is_list = table.rows.iter().filter(|row| !row.fields.is_empty()).count() == 1;
    if is_list || table.rows.iter().all(is_padded) {
        // A spreadsheet pads short rows, and a list may end with a comma.
        for row in table.rows.iter_mut().filter(|row| !row.is_blank()) {
            let end =
                row.fields.iter().rposition(|field| !field.is_blank()).map_or(0, |last| last + 1);
            let is_kept = is_list && (row.fields.len() > end + 1 || end > row.filled().count());
            row.fields.truncate(if is_kept { usize::MAX } else { end });
        }
        table
            .rows
            .iter_mut()
            .filter(|row| row.is_blank() && !is_list)
            .for_each(|row| row.fields.clear());
    }
    if table.layout != Layout::Lines {
        return Ok(());
    }

    // An empty row may be spelled out, as `[]` or `,,`.
    let lines: Vec<&str> = text.lines().collect();
    let is_written = |row: &Row| !lines[row.line - 1].trim_matches(' ').is_empty();
    let first = table.rows.iter().position(is_written).unwrap_or(0);
    let end = table.rows.iter().rposition(is_written).map_or(0, |last| last + 1);
    let written = table.rows.iter().filter(|row| is_written(row)).count();
    let fits = |count: usize| [rows, cols, rows + cols].contains(&count);
    let is_even = table.rows[first..end]
        .iter()
        .all(|row| [0, table.rows[first].fields.len()].contains(&row.fields.len()));
    let blank = table.rows[first..end].iter().find(|row| !is_written(row)).map(|row| row.line);
    match (blank, fits(written), fits(end - first)) {
        (_, false, false) if fits(table.rows.len()) && written > 1 => {}
        (Some(_), false, true) => table.rows = table.rows.drain(first..end).collect(),
        (Some(line), true, true) | (Some(line), false, false) if fits(written) || !is_even => {
            bail!(
                Input,
                "line {line} of the table is blank, and could be an empty row or only spacing: write [] for an empty row, or remove it"
            )
        }
        _ => table.rows.retain(is_written),
    }
    Ok(())
}

/// Splits a drawing that has no gaps and is not the board, and refuses one that could be numbers.
fn split_drawing(table: &mut Table) -> Result<()> {
    let words: Option<Vec<&str>> =
        table.rows.iter().map(|row| (row.fields.len() == 1).then(|| row.fields[0].text)).collect();
    let Some(words) = words.filter(|words| words.len() > 1) else { return Ok(()) };
    let length = words[0].chars().count();
    if length == 1 || words.iter().any(|word| word.chars().count() != length) {
        return Ok(());
    }
    let is_bits =
        length > 2 && words.iter().all(|word| word.bytes().all(|byte| b"01".contains(&byte)));
    let is_padded =
        |word: &&str| word.starts_with('0') && word.bytes().all(|byte| byte.is_ascii_digit());
    let is_drawn = |word: &&str| word.contains(['.', '#', '*']) && plain_number(word).is_none();
    if words.iter().any(is_drawn) {
        table.rows.iter_mut().for_each(Row::split_marks);
    } else if is_bits || words.iter().any(is_padded) {
        bail!(
            Input,
            "{} could be one number or a row of digits, and the table has not the board's shape: put blanks between the digits, or the numbers on one line",
            quoted(words[0])
        );
    }
    Ok(())
}

/// What a comma inside a field means.
#[derive(Clone, Copy)]
enum Commas {
    /// The table has fields such as `12,` or `,5`, so `12,5` is a pair too, and stays text.
    Pairs,
    /// Semicolons or tabs part the fields, and some field cannot be thousands.
    Decimal,
    Unknown,
}

impl Commas {
    fn of(table: &Table, text: &str) -> Result<Self> {
        let fields = || table.rows.iter().flat_map(Row::filled).filter(|field| field.contains(','));
        let is_half =
            |field: &str| field.len() > 1 && (field.starts_with(',') || field.ends_with(','));
        if fields().any(is_half) {
            return Ok(Self::Pairs);
        }
        // On one line, `1,5; 2,5` is as likely two rows; and `1,5 2,5` is so on any.
        let is_line = !text.trim().contains('\n') && table.separator != Separator::Tab;
        let mut words =
            text.split(|c: char| c == ';' || c.is_whitespace()).filter(|word| !word.is_empty());
        if is_line
            && words.clone().nth(1).is_some()
            && let Some(word) = words.find(|word| has_decimal_comma(word))
        {
            return Err(unclear_comma(word));
        }
        let is_decimal = |field: &str| {
            has_decimal_comma(field)
                && field
                    .split_once(',')
                    .is_some_and(|(before, after)| after.len() != 3 || before == "0")
        };
        let is_european = matches!(table.separator, Separator::Semicolon | Separator::Tab);
        Ok(if is_european && fields().any(is_decimal) { Self::Decimal } else { Self::Unknown })
    }

    fn resolve(self, field: &str) -> Result<Cow<'_, str>> {
        let is_numeric =
            |text: &str| plain_number(&text.replace([',', '.', ' ', '\''], "")).is_some();
        match self {
            Self::Decimal if has_decimal_comma(field) => Ok(field.replace(',', ".").into()),
            Self::Decimal if field.contains('.') && is_numeric(field) => bail!(
                Input,
                "{} has a point, and other numbers have a decimal comma: write all with a decimal point, and no thousands marks",
                quoted(field)
            ),
            Self::Decimal | Self::Unknown if field.contains([',', ' ']) && is_numeric(field) => {
                Err(unclear_comma(field))
            }
            _ => Ok(field.into()),
        }
    }
}

fn unclear_comma(field: &str) -> Error {
    Error::input(format!(
        "{} could be one number, with a decimal comma or a thousands mark, or several: write one like 1.5 or 1500, and several like 1, 5",
        quoted(field)
    ))
}
