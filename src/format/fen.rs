//! A placement as the first field of a FEN, written and read. What is written reads back as the
//! same pieces and holes, and a question for which it would not has no FEN.

use super::table::is_wrapping;
use crate::api::answer::Answer;
use crate::kernel::board::{Board, Cell, Piece, quoted};
use crate::kernel::error::{Result, bail, ensure};
use crate::kernel::question::Question;
use crate::kernel::question::place::{Army, Puzzle};

const HOLE: char = '*';

/// What a FEN states.
pub struct Fen {
    /// With its holes.
    pub board: Board,
    pub pieces: Vec<(Cell, char)>,
}

/// The runs of a rank: the number of empty squares, and the mark after them.
fn runs(rank: &str) -> impl Iterator<Item = (u64, Option<char>)> {
    rank.split_inclusive(|c: char| !c.is_ascii_digit()).map(|run| {
        let mark = run.chars().next_back().filter(|c| !c.is_ascii_digit());
        let digits = &run[..run.len() - usize::from(mark.is_some())];
        (if digits.is_empty() { 0 } else { digits.parse().unwrap_or(u32::MAX).into() }, mark)
    })
}

fn width(rank: &str) -> u64 {
    runs(rank).map(|(empty, mark)| empty + u64::from(mark.is_some())).sum()
}

/// Whether the word is meant as a FEN, and is no list of cells, date or pair of words.
fn is_fen(word: &str, is_alone: bool, size: Option<&Board>) -> bool {
    let is_rank = |rank: &str| {
        !rank.is_empty()
            && !rank.starts_with('0')
            && rank.chars().all(|c| c.is_ascii_alphanumeric() || c == HOLE)
    };
    let ranks = || word.split('/');
    if !word.contains('/') || !ranks().all(is_rank) {
        return false;
    }
    let first = ranks().next().map_or(0, width);
    let is_even = ranks().all(|rank| width(rank) == first);
    let is_cell = |rank: &str| rank.parse::<Cell>().is_ok();
    match (word.contains(char::is_numeric), word.contains(|c: char| c.is_alphabetic() || c == HOLE))
    {
        (true, true) if ranks().all(is_cell) => is_even && word.contains(char::is_uppercase),
        (true, true) => is_even || (is_alone && word.contains(char::is_uppercase)),
        (true, false) => {
            is_even
                && size.is_some_and(|size| {
                    (size.rows() as usize, size.cols().into()) == (ranks().count(), first)
                })
        }
        (false, _) => is_even && is_alone && word.contains(char::is_uppercase),
    }
}

/// The FEN among the words of the text, if there is one. `size` tells one with no piece.
pub fn read(text: &str, size: Option<&Board>) -> Result<Option<Fen>> {
    if !text.contains('/') {
        return Ok(None);
    }
    let lines = text.lines().flat_map(|line| {
        let words =
            line.split(|c| is_wrapping(c) || ",;=:".contains(c)).filter(|word| !word.is_empty());
        let is_alone = words.clone().nth(1).is_none_or(|side| ["w", "b"].contains(&side));
        words.filter(move |word| is_fen(word, is_alone, size))
    });
    let word = match lines.take(2).collect::<Vec<_>>()[..] {
        [] => return Ok(None),
        [word] => word,
        _ => bail!(Input, "the text holds several FENs: keep only one"),
    };
    let cols = word.split('/').next().map_or(0, width);
    let board = Board::new(word.split('/').count() as u32, cols.try_into().unwrap_or(u32::MAX))?;
    let mut pieces = Vec::new();
    for (row, rank) in (0..).zip(word.rsplit('/')) {
        ensure!(
            width(rank) == cols,
            Input,
            "the rank {} of the FEN has {} squares, and its first has {cols}: mend it",
            quoted(rank),
            width(rank)
        );
        let mut col = 0;
        for (empty, mark) in runs(rank) {
            pieces.extend(mark.map(|mark| (Cell::new(row, col + empty as u32), mark)));
            col += empty as u32 + 1;
        }
    }
    let holes: Vec<Cell> =
        pieces.extract_if(.., |piece| piece.1 == HOLE).map(|hole| hole.0).collect();
    Ok(Some(Fen { board: board.without(holes)?, pieces }))
}

/// The initial of the army's piece, with N for the knight. It is X for a piece with no name, and
/// for one whose initial would be read as another piece.
fn letter(army: &Army) -> char {
    let name = army.piece_name();
    let initial = name.chars().next().filter(|_| name.chars().all(|c| c.is_ascii_lowercase()));
    let initial = if name == "knight" { 'N' } else { initial.unwrap_or('x').to_ascii_uppercase() };
    let named = initial.to_string().parse::<Piece>().ok();
    if named.is_none() || named == army.piece { initial } else { 'X' }
}

/// The letter of each army. A second army of one piece is black.
fn letters(puzzle: &Puzzle) -> Result<Vec<char>> {
    let mut letters = Vec::new();
    for army in &puzzle.armies {
        let white = letter(army);
        let is_rival = |other: &Army| letter(other) == white && other.piece != army.piece;
        let free = [white, white.to_ascii_lowercase()].into_iter().find(|c| !letters.contains(c));
        ensure!(
            free.is_some() && !puzzle.armies.iter().any(is_rival),
            Input,
            Field("fen"),
            "a letter of FEN is one piece in two colours, and more armies share {white}: drop the setting `fen`"
        );
        letters.extend(free);
    }
    Ok(letters)
}

/// Refuses a question whose solutions have no FEN.
pub fn require_placement(question: &Question) -> Result<()> {
    let is_flat = question.puzzle().map_or(true, |puzzle| puzzle.board.is_flat());
    ensure!(
        is_flat && !matches!(question, Question::Tour(_) | Question::Graph(_)),
        Input,
        Field("fen"),
        "only a placement on a flat board has a FEN: drop the setting `fen`"
    );
    let Ok(puzzle) = question.puzzle() else { return Ok(()) };
    ensure!(
        puzzle.board.rows() > 1 && puzzle.placement_count() == 1,
        Input,
        Field("fen"),
        "a FEN holds one placement, and one of a single rank would be read as a cell: drop the setting `fen`"
    );
    letters(&puzzle).map(drop)
}

/// The answer's placement on one line, if it has one. A hole is `*`.
pub fn line(answer: &Answer) -> Result<Option<String>> {
    let (board, marked): (_, Vec<(Cell, char)>) =
        match (answer.question.puzzle(), &answer.ponder.queens) {
            (Ok(puzzle), _) if answer.cells.is_some() => {
                let letters = letters(&puzzle)?;
                let marked =
                    answer.placed(&puzzle).into_iter().map(|(cell, army)| (cell, letters[army]));
                (puzzle.board.clone(), marked.collect())
            }
            (Err(_), Some(queens)) => {
                let side = queens.len() as u32;
                let kings = answer.ponder.kings.iter().flatten().map(|&cell| (cell, 'K'));
                let marked = queens.iter().map(|&cell| (cell, 'Q')).chain(kings);
                (Board::new(side, side)?, marked.collect())
            }
            _ => return Ok(None),
        };
    let mut marks = vec![None; board.area()];
    let holes = board.holes().iter().map(|&hole| (hole, HOLE));
    marked.into_iter().chain(holes).for_each(|(cell, mark)| marks[board.index(cell)] = Some(mark));
    let rank = |marks: &[Option<char>]| -> String {
        let runs = marks.chunk_by(|a, b| a.is_none() && b.is_none());
        runs.map(|run| run[0].map_or(run.len().to_string(), String::from)).collect()
    };
    let ranks: Vec<String> = marks.chunks(board.cols() as usize).rev().map(rank).collect();
    Ok(Some(ranks.join("/") + "\n"))
}
