//! A placement as the first field of a FEN.

use super::place::pieces;
use crate::api::answer::Answer;
use crate::kernel::board::Cell;
use crate::kernel::error::{Result, ensure};
use crate::kernel::question::Question;
use crate::kernel::question::place::{Army, Puzzle};

/// The initial of each army's piece, with N for the knight and X for a piece with no name. A second
/// army of one piece is black.
fn letters(puzzle: &Puzzle) -> Result<Vec<char>> {
    let mut letters = Vec::new();
    for name in puzzle.armies.iter().map(Army::piece_name) {
        let initial = name.chars().next().filter(|_| name.chars().all(|c| c.is_ascii_lowercase()));
        let black = if name == "knight" { 'n' } else { initial.unwrap_or('x') };
        let free = [black.to_ascii_uppercase(), black].into_iter().find(|c| !letters.contains(c));
        ensure!(
            free.is_some(),
            Input,
            Field("fen"),
            "FEN has two colours, and more armies share the letter {black}: drop the setting `fen`"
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
    question.puzzle().map_or(Ok(()), |puzzle| letters(&puzzle).map(drop))
}

/// The answer's placement on one line, if it has one. A hole is `*`.
pub fn line(answer: &Answer) -> Result<Option<String>> {
    let (board, marked): (_, Vec<(Cell, char)>) =
        match (answer.question.puzzle(), &answer.ponder.queens) {
            (Ok(puzzle), _) if answer.cells.is_some() => {
                let letters = letters(&puzzle)?;
                let marked =
                    pieces(&puzzle, answer).into_iter().map(|(cell, army)| (cell, letters[army]));
                (puzzle.board.clone(), marked.collect())
            }
            (Err(_), Some(queens)) => {
                let side = queens.len() as u32;
                let kings = answer.ponder.kings.iter().flatten().map(|&cell| (cell, 'K'));
                let marked = queens.iter().map(|&cell| (cell, 'Q')).chain(kings);
                (crate::kernel::board::Board::new(side, side)?, marked.collect())
            }
            _ => return Ok(None),
        };
    let mut marks = vec![None; board.area()];
    let holes = board.holes().iter().map(|&hole| (hole, '*'));
    marked.into_iter().chain(holes).for_each(|(cell, mark)| marks[board.index(cell)] = Some(mark));
    let rank = |marks: &[Option<char>]| -> String {
        let runs = marks.chunk_by(|a, b| a.is_none() && b.is_none());
        runs.map(|run| run[0].map_or(run.len().to_string(), String::from)).collect()
    };
    let ranks: Vec<String> = marks.chunks(board.cols() as usize).rev().map(rank).collect();
    Ok(Some(ranks.join("/") + "\n"))
}
