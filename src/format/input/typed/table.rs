//! Text as a table: ranks of numbers or marks, without their titles, rulings and labelled axes.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::list::split_label;
use super::tokens::{
    CLOSERS, Field, OPENERS, RULES, fields, is_dash, is_permutation, is_prose, is_wrapping, number,
};
use crate::kernel::board::{Board, Cell, quoted};
use crate::kernel::error::{Error, Result, ensure};

/// A line of squares, with its number.
type Rank<'a> = (Vec<Field<'a>>, u64);

/// What stands on the squares of a drawn board. Blank squares are left out.
pub struct Table<'a> {
    pub board: Board,
    pub squares: Vec<(Cell, &'a str)>,
    /// Whether blanks decided where a square stands.
    pub has_blanks: bool,
    /// Whether it may be several boards, or has lost a line of numbers as a title.
    pub is_doubtful: bool,
}

/// The text with a line for each rank, where brackets, FEN or one separator hold several in a line.
pub fn unfolded(text: &str) -> Cow<'_, str> {
    let is_nest = |&(at, _): &(usize, &str)| text[at + 1..].trim_start().starts_with(OPENERS);
    let mut lines = text.lines().filter(|line| !is_ruling(line) || line.contains(['-', '_']));
    if let Some(drawing) = text.split_whitespace().find_map(from_fen) {
        drawing.into()
    } else if let Some((start, _)) = text.match_indices(OPENERS).find(is_nest) {
        let ranks = text[start..].split(CLOSERS).map(|part| part.rsplit(OPENERS).next());
        let ranks = ranks.flatten().filter(|rank| !is_ruling(rank));
        ranks.map(|rank| rank.replace('\n', " ") + "\n").collect()
    } else if let (Some(line), None) = (lines.next(), lines.next()) {
        let line = line.split_once('=').map_or(line, |(_, data)| data);
        let line = split_label(line).filter(|x| is_prose(x.0)).map_or(line, |(_, data)| data);
        let is_wide =
            |part: &str| fields(part).len() > 1 || marks(part.trim_matches(is_wrapping)).len() > 2;
        let parts = |c: &char| line.split(*c).filter(|part| !is_ruling(part));
        let is_fold = |c: &char| parts(c).count() > 1 && parts(c).all(is_wide);
        ['|', '/', ';', ',', ' ']
            .into_iter()
            .find(is_fold)
            .map_or(line.into(), |c| parts(&c).map(str::trim).collect::<Vec<_>>().join("\n").into())
    } else {
        text.into()
    }
}

/// The drawing that the first field of a FEN stands for.
fn from_fen(word: &str) -> Option<String> {
    let word = word.trim_matches(is_wrapping);
    let expand = |rank: &str| {
        let mut squares = String::new();
        for part in rank.split_inclusive(|c: char| !c.is_ascii_digit()) {
            let piece = part.trim_start_matches(|c: char| c.is_ascii_digit());
            let empty = part[..part.len() - piece.len()].parse::<u8>().unwrap_or(0);
            squares += &". ".repeat(empty.into());
            squares.extend(piece.chars().flat_map(|piece| [piece, ' ']));
        }
        squares
    };
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "/*".contains(c));
    let is_fen = is_plain && word.len() < 1 << 16 && word.contains(char::is_alphabetic);
    let ranks: Vec<String> = word.split('/').filter(|_| is_fen).map(expand).collect();
    let is_even = ranks.iter().all(|rank| rank.len() == ranks[0].len());
    (ranks.len() > 1 && is_even && word.contains(char::is_numeric)).then(|| ranks.join("\n"))
}

/// Whether the line is blank, or only a ruling such as `+---+---+` or `|---|:--|`.
fn is_ruling(line: &str) -> bool {
    let is_frame = |c: char| ('─'..='╿').contains(&c) || "-=_+:".contains(c);
    let is_blank = |c: char| is_wrapping(c) || ",;|".contains(c) || RULES.contains(&c);
    line.chars().all(is_blank)
        || (line.chars().all(|c| is_blank(c) || is_frame(c))
            && ["---", "===", "___", "+-", "─", "═", "━"].iter().any(|run| line.contains(run)))
}

/// The marks in a field, or none if it is a word or another number. 1.0 is the mark 1.
fn marks(text: &str) -> Vec<&str> {
    let is_word = |pair: &[u8]| {
        let are = |marks: &[u8]| pair.iter().all(|c| marks.contains(&c.to_ascii_uppercase()));
        pair.iter().all(u8::is_ascii_alphanumeric)
            && pair[0] != pair[1]
            && !are(b"01KQ")
            && !are(b"OQX")
    };
    let is_decimal = text.get(1..2) == Some(".") && !text.ends_with("1") && number(text) <= Some(1);
    if is_decimal && number(text).is_some() {
        return vec![&text[..1]];
    }
    let is_other = text.contains(|c| {
        matches!(c, '2'..='9' | '=' | '\\' | '>')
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
        || ["-1", "-1.", "-1.0", "None", "null"].contains(&text)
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
fn strip_axes(ranks: &mut Vec<Rank>, is_numbered: bool, size: Option<&Board>) -> bool {
    fn filled<'a>(rank: &Rank<'a>) -> Vec<&'a str> {
        rank.0.iter().map(|field| field.text).filter(|text| !text.is_empty()).collect()
    }
    // Labels are told from marks by a 2, and from visits by repeating them or not fitting the
    // board.
    let labels = |labels: &[&str], ranks: &[Rank], room: Option<bool>| {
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
        let firsts: Vec<_> =
            ranks.iter().map(|rank| filled(rank).first().copied().unwrap_or("")).collect();
        let is_wide =
            size.map(|board| ranks.iter().all(|rank| rank.0.len() > board.cols() as usize));
        if from_top.is_none()
            && let Some(is_rising) = labels(&firsts, ranks, is_wide)
        {
            from_top = Some(is_rising);
            let is_twice = ranks.iter().all(|rank| filled(rank).last() == filled(rank).first());
            for (squares, _) in ranks.iter_mut() {
                squares.drain(..=squares.iter().take_while(|field| field.text.is_empty()).count());
                squares.pop_if(|_| is_twice);
            }
        }
        for is_last in [true, false] {
            let end = if is_last { ranks.len().saturating_sub(1) } else { 0 };
            let is_tall = size.map(|board| ranks.len() > board.rows() as usize);
            if ranks.len() > 1 && labels(&filled(&ranks[end]), ranks, is_tall).is_some() {
                ranks.remove(end);
            }
        }
    }
    from_top == Some(true)
}

/// The file of each square, where the squares stand in evenly spaced columns.
fn aligned_files(ranks: &[Rank]) -> Option<Vec<Vec<u32>>> {
    let all = || ranks.iter().flat_map(|rank| &rank.0);
    let width = |field: &Field| field.text.chars().count() as u32;
    all().all(|field| field.column.is_some()).then_some(())?;
    [1, 0].into_iter().find_map(|right| {
        let edge = |field: &Field| field.column.unwrap_or(0) + right * width(field);
        let least = all().map(edge).min()?;
        let pitch = all().fold(0, |pitch, field| num_integer::gcd(pitch, edge(field) - least));
        let files =
            |rank: &Rank| rank.0.iter().map(|field| (edge(field) - least) / pitch).collect();
        (pitch >= all().map(width).max()?.max(1)).then(|| ranks.iter().map(files).collect())
    })
}

impl<'a> Table<'a> {
    /// Reads numbers or marks from [`unfolded`] text. It is `None` if most squares are of neither
    /// kind.
    pub fn read(text: &'a str, is_numbered: bool, size: Option<&Board>) -> Option<Result<Self>> {
        // A rank of dashes alone looks like a ruling, but others of its length hold dashes too.
        let dashed = text.lines().map(str::trim).filter(|line| !is_ruling(line) && !is_numbered);
        let dashed: FxHashSet<_> =
            dashed.filter(|line| line.contains(['-', '_'])).map(str::len).collect();
        let is_kept = |line: &str| {
            !is_ruling(line)
                || (dashed.contains(&line.trim().len())
                    && !line.contains(['+', '|', '=', ',', ';']))
        };
        let lines = text.lines().zip(1..).filter(|line| is_kept(line.0));
        let (mut ranks, titles): (Vec<Rank>, Vec<Rank>) = lines
            .map(|(line, number)| (fields(line), number))
            .partition(|x| x.0.iter().all(is_square));
        let (mut is_doubtful, width) = (false, ranks.last()?.0.len());
        // A number or two above the board give its size, or count the solutions.
        if let [(first, _), rest @ ..] = &ranks[..]
            && let Some(heading) =
                first.iter().map(|field| number(field.text)).collect::<Option<Vec<_>>>()
            && heading.len() <= 2
            && rest.len() > 2
            && rest.iter().all(|rank| rank.0.len() == width)
            && (width > 2
                || rest[0].0[0].text.len() > 2 && heading[0] > 1 && first[0].text.len() <= 2)
        {
            is_doubtful = !heading.contains(&(rest.len() as u32));
            ranks.remove(0);
        }
        let from_top = strip_axes(&mut ranks, is_numbered, size);
        let is_fit = |text: &str| match is_numbered {
            true => is_gap(text) || number(text).is_some(),
            false => text.is_empty() || !marks(text).is_empty(),
        };
        let all = || ranks.iter().flat_map(|rank| rank.0.iter().map(|field| (field.text, rank.1)));
        if 4 * all().filter(|square| !is_fit(square.0)).count() >= all().count() {
            return None;
        }
        let stray = all().find(|square| !is_fit(square.0));
        if !is_numbered {
            ranks
                .iter_mut()
                .for_each(|rank| rank.0 = rank.0.iter().flat_map(one_mark_each).collect());
        }
        let slip = titles.iter().find(|title| is_slip(title, &ranks));
        let slip = slip
            .and_then(|(fields, line)| Some((fields.iter().find(|x| !is_square(x))?.text, *line)));
        if let Some((text, line)) = stray.or(slip) {
            let text = quoted(text);
            return Some(Err(Error::input(format!(
                "line {line}: {text} is no square of the board: mend it, or keep only one board"
            ))));
        }
        let height = ranks.windows(2).take_while(|pair| pair[1].1 == pair[0].1 + 1).count() + 1;
        is_doubtful |= height > 2 && height < ranks.len() && ranks.len() % height == 0;
        Some(
            Self::lay_out(&ranks, is_numbered, from_top).map(|table| Self { is_doubtful, ..table }),
        )
    }

    fn lay_out(ranks: &[Rank<'a>], is_numbered: bool, from_top: bool) -> Result<Self> {
        let counted: Vec<Vec<u32>> =
            ranks.iter().map(|rank| (0..rank.0.len() as u32).collect()).collect();
        let is_even = counted.iter().all(|files| *files == counted[0]);
        let aligned = aligned_files(ranks).filter(|files| *files != counted);
        let has_gap = |files: &Vec<u32>| files.windows(2).any(|pair| pair[1] > pair[0] + 1);
        let mut has_blanks = aligned.is_some();
        let aligned = aligned.filter(|files| {
            !is_even
                || (is_numbered
                    && files.iter().any(has_gap)
                    && files.iter().any(|x| *x != files[0]))
        });
        let mut squares = Vec::new();
        for ((rank, files), place) in
            ranks.iter().zip(aligned.as_ref().unwrap_or(&counted)).zip(0..)
        {
            let row = if from_top { place } else { ranks.len() as u32 - 1 - place };
            let filled = rank.0.iter().zip(files).filter(|(field, _)| !field.text.is_empty());
            squares.extend(filled.map(|(field, &col)| (Cell::new(row, col), field.text)));
        }
        // A spreadsheet adds blank columns on either side, and may end a rank at its last mark.
        let cols = || squares.iter().map(|square| square.0.col);
        let (margin, end) = (cols().min().unwrap_or(0), cols().max().map_or(0, |last| last + 1));
        let is_sparse = ranks.iter().any(|rank| {
            rank.0
                .iter()
                .skip(margin as usize)
                .take((end - margin) as usize)
                .any(|field| field.text.is_empty())
        });
        if let Some((short, line)) = ranks.iter().find(|rank| rank.0.len() < end as usize) {
            ensure!(
                aligned.is_some() || is_sparse,
                Input,
                Line(*line),
                "line {line} has {} squares and another has {end}: give every rank all its squares, with . for an empty one",
                short.len()
            );
        }
        has_blanks |= is_sparse;
        squares.iter_mut().for_each(|square| square.0.col -= margin);
        Ok(Self {
            board: Board::new(ranks.len() as u32, end - margin)?,
            squares,
            has_blanks,
            is_doubtful: false,
        })
    }
}

fn one_mark_each<'a>(field: &Field<'a>) -> Vec<Field<'a>> {
    let mark = |(text, place)| Field { text, column: field.column.map(|start| start + place) };
    if field.text.is_empty() {
        vec![*field]
    } else {
        marks(field.text).into_iter().zip(0..).map(mark).collect()
    }
}

/// Whether a line with words stands inside the board, or is most of a rank.
fn is_slip((fields, line): &Rank, ranks: &[Rank]) -> bool {
    let size = |field: &Field| match number(field.text) {
        Some(_) => 1,
        None if is_ruling(field.text) || field.text.contains(|c| matches!(c, '2'..='9')) => 0,
        None => field.text.chars().filter(|c| !c.is_alphanumeric() && *c != '=').count(),
    };
    let squares: usize = fields.iter().map(size).sum();
    let words = fields.iter().filter(|field| !is_square(field)).count();
    let width = ranks.iter().take(2).map(|rank| rank.0.len()).max().unwrap_or(0).max(3);
    (ranks[0].1..ranks[ranks.len() - 1].1).contains(line)
        || (squares >= 2 * words && 2 * squares > width)
}
