//! Pictures of queens and kings, and of a spectrum.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{Anchor, Canvas, Colour, Paint, Picture, Shape, reason};
use crate::api::answer::Answer;
use crate::format::ponder::{board, headline};
use crate::kernel::error::Result;

/// The chart's width, the part of it left of the bars and right of them, and the height of a bar's
/// row.
const WIDTH: f64 = 640.0;
const MARGIN: f64 = 130.0;
const ROW: f64 = 24.0;

pub fn answer(answer: &Answer) -> Result<Picture> {
    let (board, shown) = (board(answer)?, &answer.ponder);
    let mut picture = Picture::new(headline(answer));
    if let Some(queens) = &shown.queens {
        let mut canvas = Canvas::new(&board);
        let (queen, king) = ("queen".parse()?, "king".parse()?);
        shown.safe.iter().flatten().for_each(|&cell| canvas.shade(cell, Colour::GREEN));
        queens.iter().for_each(|&cell| canvas.piece(cell, &queen, Colour::BLACK));
        shown.kings.iter().flatten().for_each(|&cell| canvas.piece(cell, &king, Colour::WHITE));
        picture.board(canvas);
        let marks = [(Colour::BLACK, "queen"), (Colour::GREEN.pale(), "safe square")];
        picture
            .legend(marks.into_iter().chain(shown.kings.as_ref().map(|_| (Colour::WHITE, "king"))));
    }
    if let Some(spectrum) = shown.spectrum.as_ref().filter(|spectrum| !spectrum.is_empty()) {
        chart(&mut picture, spectrum);
    }
    reason(&mut picture, answer, &board);
    Ok(picture)
}

/// The ways that have so many binary digits.
fn class_name(digits: u64) -> String {
    match digits {
        0 | 1 => digits.to_string(),
        2..=16 => format!("{} to {}", 1u64 << (digits - 1), (1u64 << digits) - 1),
        _ => format!("from 2^{}", digits - 1),
    }
}

/// One bar for each doubling of the ways, since they span many orders of magnitude.
fn chart(picture: &mut Picture, spectrum: &BTreeMap<BigUint, BigUint>) {
    let mut classes: BTreeMap<u64, BigUint> = BTreeMap::new();
    spectrum.iter().for_each(|(ways, count)| *classes.entry(ways.bits()).or_default() += count);
    let size = |count: &BigUint| count.to_f64().unwrap_or(f64::MAX);
    let largest = classes.values().map(size).fold(1.0, f64::max);
    let digits = || classes.keys().copied();
    let text =
        |x: f64, y: f64, anchor, words: &str| Shape::text(words, (x, y + 16.0), anchor, 13.0);
    let mut shapes = vec![
        text(MARGIN - 8.0, 0.0, Anchor::End, "ways"),
        text(MARGIN, 0.0, Anchor::Start, "placements"),
    ];
    let mut top = ROW;
    for digits in digits().min().unwrap_or(0)..=digits().max().unwrap_or(0) {
        let count = classes.get(&digits).cloned().unwrap_or_default();
        let least = if count.is_zero() { 0.0 } else { 1.0 };
        let length = (size(&count) / largest * (WIDTH - 2.0 * MARGIN)).max(least);
        shapes.extend([
            text(MARGIN - 8.0, top, Anchor::End, &class_name(digits)),
            Shape::rectangle((MARGIN, top + 3.0), (length, ROW - 6.0), Paint::fill(Colour::BLUE)),
            text(MARGIN + length + 6.0, top, Anchor::Start, &count.to_string()),
        ]);
        top += ROW;
    }
    picture.panel((WIDTH, top), shapes);
}
