//! The picture of a theorem: its statement, and each case with the part that repeats.

use super::reason::{figure, legend};
use super::{Colour, Picture};
use crate::api::Theorem;
use crate::kernel::board::Board;
use crate::kernel::error::Result;

pub fn theorem(theorem: &Theorem) -> Result<Picture> {
    let mut picture = Picture::new("Theorem");
    picture.text(&theorem.text);
    for section in &theorem.sections {
        picture.text(format!("{}. {}", section.title, section.text));
        let Some(plate) = &section.figure else { continue };
        let board = Board::new(plate.board[0], plate.board[1])?;
        let mut canvas = figure(&plate.marks, &board);
        canvas.path(&plate.tour, theorem.question.closed, Colour::BLUE);
        canvas.repeat(plate.repeats.clone());
        picture.board(canvas);
        picture.line_legend(Colour::RED, "the frame of what repeats");
        legend(&mut picture, &plate.marks);
        picture.text(&plate.marks.caption);
    }
    Ok(picture)
}
