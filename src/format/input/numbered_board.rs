//! A tour drawn as a board with the number of each visit, the last rank first.

use rustc_hash::FxHashSet;

use super::fields::{Field, are_labels, fields, table_lines};
use super::tokens::{Token, is_dash, is_prose, token};
use crate::kernel::board::{Board, Cell, quoted};
use crate::kernel::error::{Result, bail, ensure};

/// A numbered board, as drawn.
pub struct NumberedBoard {
    pub board: Board,
    /// Each number with its cell, in order of the numbers.
    visits: Vec<(u32, Cell)>,
}

/// In a spaced line, the characters before a square's start and before its end.
type Span = (u32, u32);

/// One square as typed: a visit's number, or none.
#[derive(Clone, Copy)]
struct Square {
    number: Option<u32>,
    is_blank: bool,
    span: Option<Span>,
}

struct Rank {
    line: u64,
    squares: Vec<Square>,
}

fn square(field: &Field) -> Option<Square> {
    let is_unvisited = field.text.chars().all(|c| is_dash(c) || ".·_*#xX□■".contains(c));
    let number = if is_unvisited {
        None
    } else {
        Some(token(field.text).ok().as_ref().and_then(Token::number)?)
    };
    let span = field.column.map(|start| (start, start + field.text.chars().count() as u32));
    Some(Square { number, is_blank: field.text.is_empty(), span })
}

/// The lines of the board, which stand together among any lines of words.
fn read_ranks(text: &str) -> Result<Vec<Rank>> {
    let mut ranks = Vec::new();
    let (mut interruption, mut titles) = (None, Vec::new());
    for (text, line) in table_lines(text) {
        let fields = fields(text);
        match fields.iter().map(square).collect::<Option<Vec<_>>>() {
            Some(squares) if interruption.is_none() => ranks.push(Rank { line, squares }),
            Some(_) => bail!(Input, "{}", interruption.unwrap_or_default()),
            None => {
                let is_number = |field: &&Field| square(field).is_some_and(|x| x.number.is_some());
                let stray: Vec<_> = fields.iter().filter(|field| square(field).is_none()).collect();
                let complaint = format!(
                    "line {line}: {} is not a number: mend it, or keep only one board",
                    quoted(stray[0].text)
                );
                // A rank with a slip in it is not a title.
                let is_title =
                    stray.iter().all(|field| is_prose(field.text) && field.column.is_some());
                let numbers = fields.iter().filter(is_number).count();
                ensure!(is_title || numbers < 2 * stray.len(), Input, "{complaint}");
                titles.push((numbers, complaint.clone()));
                interruption = interruption.or((!ranks.is_empty()).then_some(complaint));
            }
        }
    }
    // Nor is a whole rank with a word beside it.
    let width = ranks.first().map(|rank| rank.squares.len()).filter(|&width| width > 2);
    match titles.into_iter().find(|title| Some(title.0) == width) {
        Some((_, complaint)) => bail!(Input, "{complaint}"),
        None => Ok(ranks),
    }
}

fn numbers(ranks: &[Rank]) -> impl Iterator<Item = u32> + '_ {
    ranks.iter().flat_map(|rank| &rank.squares).filter_map(|square| square.number)
}

/// Whether the numbers name an axis. They are told from visits by repeating the visits' numbers.
fn name_an_axis(labels: &[u32], ranks: &[Rank]) -> bool {
    let greatest = labels.iter().copied().max().unwrap_or(0);
    let small = || numbers(ranks).filter(move |number| (1..=greatest).contains(number));
    let repeats = || small().count() - small().collect::<FxHashSet<_>>().len();
    labels.len() > 1 && are_labels(labels) && repeats() > labels.len() / 2
}

/// Removes the numbers of the ranks, if they have them, and says whether those run from the top.
fn strip_rank_labels(ranks: &mut [Rank]) -> Option<bool> {
    let firsts: Option<Vec<u32>> = ranks.iter().map(|rank| rank.squares.first()?.number).collect();
    let labels = firsts.filter(|labels| name_an_axis(labels, ranks))?;
    ranks.iter_mut().for_each(|rank| drop(rank.squares.drain(..1)));
    Some(labels[0] < labels[1])
}

/// Removes numbered axes, and says whether the ranks were numbered from the top.
fn strip_labels(ranks: &mut Vec<Rank>) -> bool {
    // The ranks' numbers go first where they can: with one of them, a rank may count like an axis.
    let from_top = strip_rank_labels(ranks);
    for end in [ranks.len().saturating_sub(1), 0] {
        if ranks.len() > 1 && name_an_axis(&numbers(&ranks[end..=end]).collect::<Vec<_>>(), ranks) {
            ranks.remove(end);
        }
    }
    from_top.or_else(|| strip_rank_labels(ranks)).unwrap_or(false)
}

/// The file of each square, where the squares stand in evenly spaced columns with gaps among them.
fn aligned_files(ranks: &[Rank]) -> Option<Vec<Vec<u32>>> {
    let spans: Option<Vec<Vec<_>>> =
        ranks.iter().map(|rank| rank.squares.iter().map(|square| square.span).collect()).collect();
    let spans = spans?;
    let widest = spans.iter().flatten().map(|(start, end)| end - start).max()?;
    let edges: [fn(&Span) -> u32; 2] = [|span| span.1, |span| span.0];
    edges.into_iter().find_map(|edge| {
        let least = spans.iter().flatten().map(edge).min()?;
        let pitch = spans
            .iter()
            .flatten()
            .fold(0, |pitch, span| num_integer::gcd(pitch, edge(span) - least));
        let files = |rank: &Vec<_>| rank.iter().map(|span| (edge(span) - least) / pitch).collect();
        let files: Vec<Vec<u32>> = (pitch >= widest).then(|| spans.iter().map(files).collect())?;
        files.iter().any(|rank| rank.windows(2).any(|pair| pair[1] > pair[0] + 1)).then_some(files)
    })
}

/// The file of each square, where every rank spells out all of its squares.
fn counted_files(ranks: &mut [Rank]) -> Result<Vec<Vec<u32>>> {
    // A spreadsheet adds blank columns on either side.
    let blanks = |rank: &Rank| rank.squares.iter().take_while(|square| square.is_blank).count();
    let margin = ranks.iter().map(blanks).min().unwrap_or(0);
    let filled = |rank: &Rank| {
        rank.squares.iter().rposition(|square| !square.is_blank).map_or(0, |last| last + 1)
    };
    let width = ranks.iter().map(filled).max().unwrap_or(0);
    let longest = ranks.iter().find(|rank| filled(rank) == width).map_or(0, |rank| rank.line);
    for rank in ranks.iter_mut() {
        ensure!(
            rank.squares.len() >= width,
            Input,
            "line {} has {} squares and line {longest} has {width}: give every rank all its squares, with . for one that is not visited",
            rank.line,
            rank.squares.len()
        );
        rank.squares.truncate(width);
        rank.squares.drain(..margin.min(width));
    }
    Ok(ranks.iter().map(|rank| (0..rank.squares.len() as u32).collect()).collect())
}

/// The board, or `None` if the numbers repeat as the pairs of a list do.
pub fn read_numbered_board(text: &str) -> Result<Option<NumberedBoard>> {
    if !looks_like_visits(text) {
        return Ok(None);
    }
    let mut ranks = read_ranks(text)?;
    let is_upside_down = strip_labels(&mut ranks);
    let files = aligned_files(&ranks).map_or_else(|| counted_files(&mut ranks), Ok)?;
    let width = files.iter().flatten().max().map_or(0, |last| last + 1);
    let board = Board::new(ranks.len() as u32, width)?;
    let mut visits = Vec::new();
    for ((rank, files), place) in ranks.iter().zip(&files).zip(0..) {
        let row = if is_upside_down { place } else { board.rows() - 1 - place };
        let squares = rank.squares.iter().zip(files);
        visits.extend(
            squares.filter_map(|(square, &col)| Some((square.number?, Cell::new(row, col)))),
        );
    }
    visits.sort_unstable();
    // Several zeros mark the squares that are not visited.
    if visits.get(1).is_some_and(|second| second.0 == 0) {
        visits.retain(|visit| visit.0 != 0);
    }
    Ok(Some(NumberedBoard { board, visits }))
}

/// Whether the numbers could be visits, which differ, rather than rows and columns, which repeat.
fn looks_like_visits(text: &str) -> bool {
    let squares = |(line, _)| fields(line).iter().map(square).collect::<Option<Vec<_>>>();
    let (mut numbers, mut widths) = (Vec::new(), Vec::new());
    for squares in table_lines(text).filter_map(squares) {
        let before = numbers.len();
        numbers.extend(squares.iter().filter_map(|square| square.number));
        widths.push(numbers.len() - before);
    }
    numbers.sort_unstable();
    // A short list of pairs repeats little, so in its shape only a flawless numbering will do.
    if widths.len() == 1 || widths.iter().all(|&width| width == 2) {
        return are_labels(&numbers);
    }
    numbers.retain(|&number| number != 0);
    2 * numbers.chunk_by(|a, b| a == b).count() > numbers.len()
}

impl NumberedBoard {
    /// The first number, and the cells in order. Numbers that skip or repeat are a false claim.
    pub fn path(&self) -> Result<(u32, Vec<Cell>)> {
        let Some(&(first, _)) = self.visits.first() else {
            bail!(Input, "the board has no numbered square")
        };
        let pairs = || self.visits.windows(2).map(|pair| (pair[0], pair[1]));
        let missing =
            (first > 1).then_some(1).or(pairs().find(|(a, b)| b.0 - a.0 > 1).map(|(a, _)| a.0 + 1));
        let missing = missing.map(|number| format!("no square has the number {number}"));
        let twice = pairs().find(|(a, b)| a.0 == b.0);
        let twice =
            twice.map(|(a, b)| format!("the number {} stands on both {} and {}", a.0, a.1, b.1));
        let faults: Vec<String> = twice.into_iter().chain(missing).collect();
        ensure!(faults.is_empty(), Rejected, "{}", faults.join(", and "));
        let mut cells: Vec<Cell> = self.visits.iter().map(|visit| visit.1).collect();
        // Boards of a hundred squares are printed with 00 for 100.
        let shape = |a: usize, b: usize| {
            let (rows, cols) =
                (cells[a].row.abs_diff(cells[b].row), cells[a].col.abs_diff(cells[b].col));
            (rows.min(cols), rows.max(cols))
        };
        if first == 0
            && cells.len() == 100
            && shape(0, 1) != shape(1, 2)
            && shape(99, 0) == shape(1, 2)
        {
            cells.rotate_left(1);
            return Ok((1, cells));
        }
        Ok((first, cells))
    }
}
