//! Pictures of placements.

use std::collections::BTreeSet;

use super::{Canvas, Colour, Picture, reason};
use crate::api::answer::Answer;
use crate::format::evidence;
use crate::format::place::{is_only_a_symbol, outcome, pieces, title, troop};
use crate::kernel::board::Cell;
use crate::kernel::error::Result;
use crate::kernel::question::place::{PLACEMENTS, Puzzle};

pub fn answer(answer: &Answer) -> Result<Picture> {
    let puzzle = answer.question.puzzle()?;
    let mut picture = Picture::new(title(&answer.question, &puzzle));
    if answer.cells.is_some() {
        let pieces = pieces(&puzzle, answer);
        for placement in 0..puzzle.placement_count() {
            if puzzle.placement_count() > 1 {
                picture.text(format!("The {} placement:", PLACEMENTS[usize::from(placement)]));
            }
            draw(&mut picture, &puzzle, placement, &pieces);
        }
    }
    picture.text(outcome(&puzzle, answer));
    evidence::caveat(answer).into_iter().for_each(|caveat| picture.text(caveat));
    reason(&mut picture, answer, &puzzle.board);
    Ok(picture)
}

/// One placement and its legend. A stone that has a symbol is written, and any other piece drawn.
fn draw(picture: &mut Picture, puzzle: &Puzzle, placement: u8, pieces: &[(Cell, usize)]) {
    let armies: Vec<_> = puzzle.armies_in(placement).collect();
    let colour = |place: usize| match (armies.len(), place) {
        (1, _) | (2, 1) => Colour::BLACK,
        (2, _) => Colour::WHITE,
        _ => Colour::nth(place),
    };
    let (mut canvas, mut legend) = (Canvas::new(&puzzle.board), Vec::new());
    let mut empty: BTreeSet<_> = puzzle.blank.iter().flat_map(|_| puzzle.board.cells()).collect();
    for (place, &(index, army)) in armies.iter().enumerate() {
        let own = || pieces.iter().filter(|piece| piece.1 == index).map(|piece| piece.0);
        for cell in own() {
            empty.remove(&cell);
            match (&army.piece, &army.symbol) {
                (Some(piece), _) => canvas.piece(cell, piece, colour(place)),
                (None, Some(symbol)) if is_only_a_symbol(army) => {
                    canvas.shade(cell, Colour::nth(place));
                    canvas.label(cell, symbol);
                }
                (None, _) => canvas.dot(cell, colour(place)),
            }
        }
        army.fixed.iter().for_each(|&cell| canvas.shade(cell, Colour::GREEN));
        if armies.len() > 1 && !is_only_a_symbol(army) {
            legend.push((colour(place), troop(army, Some(own().count() as u64))));
        }
    }
    empty.into_iter().for_each(|cell| canvas.label(cell, puzzle.blank_symbol()));
    if armies.iter().any(|army| !army.1.fixed.is_empty()) {
        legend.push((Colour::GREEN.pale(), "fixed".into()));
    }
    picture.board(canvas);
    picture.legend(legend);
}
