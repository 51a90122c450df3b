//! Pictures of placements.

use super::{Canvas, Colour, Picture, reason};
use crate::api::answer::Answer;
use crate::format::evidence;
use crate::format::place::{outcome, pieces, title, troop};
use crate::kernel::error::Result;

pub fn answer(answer: &Answer) -> Result<Picture> {
    let puzzle = answer.question.puzzle()?;
    let mut picture = Picture::new(title(&answer.question, &puzzle));
    if answer.cells.is_some() {
        let colour = |army: usize| match (puzzle.armies.len(), army) {
            (1, _) | (2, 1) => Colour::BLACK,
            (2, _) => Colour::WHITE,
            _ => Colour::nth(army),
        };
        let (pieces, mut canvas) = (pieces(&puzzle, answer), Canvas::new(&puzzle.board));
        let fixed: Vec<_> = puzzle.armies.iter().flat_map(|army| &army.fixed).collect();
        fixed.iter().for_each(|&&cell| canvas.shade(cell, Colour::GREEN));
        for &(cell, army) in &pieces {
            match &puzzle.armies[army].piece {
                Some(piece) => canvas.piece(cell, piece, colour(army)),
                None => canvas.dot(cell, colour(army)),
            }
        }
        picture.board(canvas);
        let armies = puzzle.armies.iter().enumerate().filter(|_| puzzle.armies.len() > 1).map(
            |(index, army)| {
                let count = pieces.iter().filter(|piece| piece.1 == index).count() as u64;
                (colour(index), troop(army, Some(count)))
            },
        );
        picture.legend(
            armies.chain((!fixed.is_empty()).then(|| (Colour::GREEN.pale(), "fixed".into()))),
        );
    }
    picture.text(outcome(&puzzle, answer));
    evidence::caveat(answer).into_iter().for_each(|caveat| picture.text(caveat));
    reason(&mut picture, answer, &puzzle.board);
    Ok(picture)
}
