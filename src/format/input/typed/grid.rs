//! A table as a board: ranks of numbers or marks, without their titles and labelled axes.

use rustc_hash::FxHashSet;

use super::tokens::{is_permutation, number};
use crate::format::table::{Field, Layout, Row, Table, is_dash, is_wrapping};
use crate::kernel::board::{Board, Cell, quoted};
use crate::kernel::error::{Error, Result, ensure};

/// What is known of the board, which says whether blank ranks and files at its edge belong to it.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    Known(&'a Board),
    /// They do, if blanks stand for empty squares.
    AsDrawn,
    /// They do not: every rank and file holds something.
    Tight,
}

impl<'a> Extent<'a> {
    pub fn size(self) -> Option<&'a Board> {
        if let Self::Known(board) = self { Some(board) } else { None }
    }
}

/// What stands on the squares of a drawn board. Blank squares are left out.
pub struct Grid<'a> {
    pub board: Board,
    pub squares: Vec<(Cell, &'a str)>,
    /// Whether blanks decided where a square stands.
    pub has_blanks: bool,
    /// Whether it may be several boards, or has lost a line of numbers as a title.
    pub is_doubtful: bool,
}

/// The marks in a field, or none if it is a word or another number. 1.0 is the mark 1, and
/// -1 is one mark.
fn marks(text: &str) -> Vec<&str> {
    let is_word = |pair: &[u8]| {
        let are = |marks: &[u8]| pair.iter().all(|c| marks.contains(&c.to_ascii_uppercase()));
        pair.iter().all(u8::is_ascii_alphanumeric)
            && pair[0] != pair[1]
            && !are(b"01KQ")
            && !are(b"OQX")
    };
    if text.strip_prefix(is_dash).and_then(number) == Some(1) {
        return vec!["-1"];
    }
    let is_decimal = text.get(1..2) == Some(".") && !text.ends_with("1") && number(text) <= Some(1);
    if is_decimal && number(text).is_some() {
        return vec![&text[..1]];
    }
    let is_other = text.contains(|c| {
        matches!(c, '2'..='9' | ',' | '=' | '\\' | '>')
            || is_wrapping(c)
            || (c.is_alphabetic() && !c.is_ascii())
    });
    if is_other || text.as_bytes().windows(2).any(is_word) {
        return Vec::new();
    }
    text.split_inclusive(|_| true).filter(|mark| !mark.contains(['\u{FE0E}', '\u{FE0F}'])).collect()
}

/// Whether a field of a numbered board says that its square has no number.
pub fn is_gap(text: &str) -> bool {
    text.chars().all(|c| is_dash(c) || ".·_*#?xX□■".contains(c))
        || ["-1", "-1.", "-1.0", "None", "null", "nan", "NaN"].contains(&text)
}

fn is_square(field: &Field) -> bool {
    is_gap(field.text) || number(field.text).is_some() || !marks(field.text).is_empty()
}

/// Whether the fields count up or down from 0, 1 or a; and if so, whether they are numbers that
/// rise.
fn axis(labels: &[&str]) -> Option<bool> {
    let letter = |text: &str| format!("{text}1").parse::<Cell>().ok().map(|cell| cell.col);
    let values = |of: fn(&str) -> Option<u32>| labels.iter().map(|text| of(text)).collect();
    let numbers: Option<Vec<u32>> = values(number);
    let is_rising = numbers.as_ref().is_some_and(|numbers| numbers.is_sorted());
    let values = numbers.or_else(|| values(letter)).filter(|values| values.len() > 1)?;
    let is_monotone = values.is_sorted() || values.iter().rev().is_sorted();
    (is_monotone && is_permutation(values)).then_some(is_rising)
}

/// Removes labelled axes, and says whether the ranks were numbered from the top.
fn strip_axes(ranks: &mut Vec<Row>, is_numbered: bool, size: Option<&Board>) -> bool {
    fn filled<'a>(rank: &Row<'a>) -> Vec<&'a str> {
        rank.filled().collect()
    }
    // Labels are told from marks by a 2, and from visits by repeating them or not fitting the
    // board.
    let labels = |labels: &[&str], ranks: &[Row], room: Option<bool>| {
        let is_rising = axis(labels)?;
        let small = ranks.iter().flat_map(filled).filter_map(number);
        let small: Vec<_> = small.filter(|&n| n > 0 && n as usize <= labels.len()).collect();
        let repeats = small.len() - small.iter().collect::<FxHashSet<_>>().len();
        let is_extra = if is_numbered {
            room == Some(true) || repeats > labels.len() / 2
        } else {
            labels.contains(&"2")
        };
        (is_extra || number(labels[0]).is_none()).then_some(is_rising)
    };
    let mut from_top = None;
    // The ranks' labels go first where they can: with one of them, a rank may count like an axis.
    for _ in 0..2 {
        let firsts: Vec<_> = ranks.iter().filter_map(|rank| rank.filled().next()).collect();
        let is_wide =
            size.map(|board| ranks.iter().all(|rank| rank.fields.len() > board.cols() as usize));
        if from_top.is_none()
            && let Some(is_rising) = labels(&firsts, ranks, is_wide)
        {
            from_top = Some(is_rising);
            let is_twice =
                ranks.iter().all(|rank| rank.filled().next_back() == rank.filled().next())
                    && ranks.iter().any(|rank| rank.filled().count() > 1);
            for Row { fields: squares, .. } in ranks.iter_mut().filter(|rank| !rank.is_blank()) {
                squares.drain(..=squares.iter().take_while(|field| field.text.is_empty()).count());
                squares.pop_if(|_| is_twice);
            }
        }
        for is_last in [true, false] {
            let mut written = (0..ranks.len()).filter(|&place| !ranks[place].is_blank());
            let Some(end) = (if is_last { written.next_back() } else { written.next() }) else {
                continue;
            };
            let is_tall = size.map(|board| {
                ranks.iter().filter(|rank| !rank.is_blank()).count() > board.rows() as usize
            });
            if ranks.len() > 1 && labels(&filled(&ranks[end]), ranks, is_tall).is_some() {
                ranks.remove(end);
            }
        }
    }
    from_top == Some(true)
}

/// The file of each square, where the squares stand in evenly spaced columns.
fn aligned_files(ranks: &[Row]) -> Option<Vec<Vec<u32>>> {
    let all = || ranks.iter().flat_map(|rank| &rank.fields);
    let width = |field: &Field| field.text.chars().count() as u32;
    all().all(|field| field.column.is_some()).then_some(())?;
    [1, 0].into_iter().find_map(|right| {
        let edge = |field: &Field| field.column.unwrap_or(0) + right * width(field);
        let least = all().map(edge).min()?;
        let pitch = all().fold(0, |pitch, field| num_integer::gcd(pitch, edge(field) - least));
        let files =
            |rank: &Row| rank.fields.iter().map(|field| (edge(field) - least) / pitch).collect();
        (pitch >= all().map(width).max()?.max(1)).then(|| ranks.iter().map(files).collect())
    })
}

impl<'a> Grid<'a> {
    /// Reads numbers or marks. It is `None` if most squares are of neither kind.
    pub fn read(table: &Table<'a>, is_numbered: bool, extent: Extent) -> Option<Result<Self>> {
        let rows = table.rows.iter().filter(|row| !row.fields.is_empty()).map(without_colon);
        let (mut ranks, titles): (Vec<Row>, Vec<Row>) =
            rows.partition(|row| row.fields.iter().all(is_square));
        let mut is_doubtful = drop_size(&mut ranks);
        let from_top = strip_axes(&mut ranks, is_numbered, extent.size());
        let is_fit = |text: &str| match is_numbered {
            true => is_gap(text) || number(text).is_some(),
            false => !marks(text).is_empty(),
        };
        let all = || ranks.iter().flat_map(|rank| rank.filled().map(|text| (text, rank.line)));
        if 4 * all().filter(|square| !is_fit(square.0)).count()
            >= ranks.iter().map(|rank| rank.fields.len()).sum()
        {
            return None;
        }
        all().next()?;
        let stray = all().find(|square| !is_fit(square.0));
        if !is_numbered {
            for rank in &mut ranks {
                rank.fields = rank.fields.iter().flat_map(one_mark_each).collect();
            }
        }
        let slip = titles.iter().find(|title| is_slip(title, &ranks));
        let slip = slip.and_then(|title| {
            Some((title.fields.iter().find(|x| !is_square(x))?.text, title.line))
        });
        if let Some((text, line)) = stray.or(slip) {
            let text = quoted(text);
            return Some(Err(Error::input(format!(
                "{text} is no square of the board: mend it, or keep only one board"
            ))
            .on_line(line)));
        }
        let mut ranks = Table { rows: ranks, ..*table };
        let has_blanks = trim(&mut ranks, extent, is_numbered);
        let ranks = ranks.rows;
        if table.layout == Layout::Lines {
            let height =
                ranks.windows(2).take_while(|pair| pair[1].line == pair[0].line + 1).count() + 1;
            is_doubtful |= height > 2 && height < ranks.len() && ranks.len().is_multiple_of(height);
        }
        let grid = Self::lay_out(&ranks, is_numbered, from_top, has_blanks);
        Some(grid.map(|grid| Self { is_doubtful, ..grid }))
    }

    fn lay_out(
        ranks: &[Row<'a>],
        is_numbered: bool,
        from_top: bool,
        is_sparse: bool,
    ) -> Result<Self> {
        let counted: Vec<Vec<u32>> =
            ranks.iter().map(|rank| (0..rank.fields.len() as u32).collect()).collect();
        let is_even = counted.iter().all(|files| *files == counted[0]);
        let aligned = aligned_files(ranks).filter(|files| *files != counted);
        let has_gap = |files: &Vec<u32>| files.windows(2).any(|pair| pair[1] > pair[0] + 1);
        let has_blanks = is_sparse || aligned.is_some();
        let aligned = aligned.filter(|files| {
            !is_even
                || (is_numbered
                    && files.iter().any(has_gap)
                    && files.iter().any(|x| *x != files[0]))
        });
        let files = aligned.as_ref().unwrap_or(&counted);
        let mut squares = Vec::new();
        for ((rank, files), place) in ranks.iter().zip(files).zip(0..) {
            let row = if from_top { place } else { ranks.len() as u32 - 1 - place };
            let filled = rank.fields.iter().zip(files).filter(|(field, _)| !field.is_blank());
            squares.extend(filled.map(|(field, &col)| (Cell::new(row, col), field.text)));
        }
        let end = files.iter().filter_map(|files| files.last()).max().map_or(0, |last| last + 1);
        if let Some(short) = ranks.iter().find(|rank| rank.fields.len() < end as usize) {
            ensure!(
                aligned.is_some() || is_sparse,
                Input,
                "line {} has {} squares and another has {end}: give every rank all its squares, with . for an empty one",
                short.line,
                short.fields.len()
            );
        }
        let board = Board::new(ranks.len() as u32, end)?;
        Ok(Self { board, squares, has_blanks, is_doubtful: false })
    }
}

/// The row without the colon after its label, as in `8: . Q .`.
fn without_colon<'a>(row: &Row<'a>) -> Row<'a> {
    let mut row = row.clone();
    if row.fields.get(1).is_some_and(|field| field.text == ":") {
        row.fields.remove(1);
    }
    if let Some(label) = row.fields.first_mut().filter(|label| label.text.len() > 1) {
        label.text = label.text.trim_end_matches(':');
    }
    row
}

/// Drops a number or two above the board, which give its size or count the solutions. Says whether
/// they were something other than its size.
fn drop_size(ranks: &mut Vec<Row>) -> bool {
    let [first, rest @ ..] = &ranks[..] else { return false };
    let numbers = first.fields.iter().map(|field| number(field.text));
    let Some(heading) = numbers.take(3).collect::<Option<Vec<_>>>() else { return false };
    let width = rest.last().map_or(0, |rank| rank.fields.len());
    let is_drawn = |rank: &Row| {
        rank.fields[0].text.len() > 2 && heading[0] > 1 && first.fields[0].text.len() <= 2
    };
    if heading.len() > 2
        || rest.len() <= 2
        || rest.iter().any(|rank| rank.fields.len() != width)
        || !(width > 2 || is_drawn(&rest[0]))
    {
        return false;
    }
    let is_size = heading.contains(&(rest.len() as u32));
    ranks.remove(0);
    !is_size
}

/// Drops the blank ranks and files that are no part of the board. Says whether blanks are left.
fn trim(ranks: &mut Table, extent: Extent, is_numbered: bool) -> bool {
    let (start, end, _) = ranks.filled_columns();
    let written = || ranks.rows.iter().filter(|rank| !rank.is_blank());
    let is_lone = written().map(|rank| rank.filled().count()).sum::<usize>() == 1;
    // A blank rank between two drawn ones may be a rank of holes.
    let is_parted = !is_numbered
        && ranks.rows.split(Row::is_blank).filter(|run| !run.is_empty()).count() > 1
        && ranks
            .rows
            .iter()
            .flat_map(Row::filled)
            .all(|text| Some(text) == written().flat_map(Row::filled).next());
    match extent {
        Extent::Known(board) => ranks.fit(board.rows() as usize, board.cols() as usize),
        Extent::AsDrawn if ranks.is_sparse() || is_lone || is_parted => {}
        _ => {
            ranks.rows.retain(|rank| !rank.is_blank());
            ranks.fit(ranks.rows.len(), end - start);
        }
    }
    ranks.rows.iter().any(|rank| rank.fields.iter().any(Field::is_blank))
}

fn one_mark_each<'a>(field: &Field<'a>) -> Vec<Field<'a>> {
    let mark = |(text, place)| Field { text, column: field.column.map(|start| start + place) };
    if field.is_blank() {
        vec![*field]
    } else {
        marks(field.text).into_iter().zip(0..).map(mark).collect()
    }
}

/// Whether a line with words stands inside the board, or is most of a rank.
fn is_slip(title: &Row, ranks: &[Row]) -> bool {
    let size = |text: &str| match number(text) {
        Some(_) => 1,
        None if text.contains(|c| matches!(c, '2'..='9' | ' ')) || text.contains("---") => 0,
        None => text.chars().filter(|c| !c.is_alphanumeric() && *c != '=').count(),
    };
    let squares: usize = title.filled().map(size).sum();
    let words = title.fields.iter().filter(|field| !is_square(field)).count();
    let width = ranks.iter().take(2).map(|rank| rank.fields.len()).max().unwrap_or(0).max(3);
    let mut lines = ranks.iter().filter(|rank| !rank.is_blank()).map(|rank| rank.line);
    let first = lines.next().unwrap_or(0);
    (first..lines.next_back().unwrap_or(first)).contains(&title.line)
        || (squares >= 2 * words && 2 * squares > width)
}
