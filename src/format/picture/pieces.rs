//! The shapes of pieces, as paths, so that no font is needed.
//!
//! Each is drawn in a box of 40 by 40.

use super::{Colour, Paint, Shape};
use crate::kernel::board::Piece;

const LINE_WIDTH: f64 = 1.3;
const BASE: &str = "M9 35v-2q0-2 2-2h18q2 0 2 2v2z";

/// The outline and the inner lines of each orthodox piece.
fn orthodox(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "king" => (
            "M18.8 3h2.4v2.6h2.6v2.4h-2.6v4h-2.4v-4h-2.6v-2.4h2.6z\
             M12 31c0-4-6-7-6-12c0-6 8-7 11-2c-1-3 1-5 3-5s4 2 3 5c3-5 11-4 11 2c0 5-6 8-6 12z",
            "M17 17q2.4 4 3 9q.6-5 3-9M12.5 27.5q7.5-3 15 0",
        ),
        "queen" => (
            "M11.5 31l-5.5-18l6.5 9l.5-13l4.8 12.3l2.2-14l2.2 14l4.8-12.3l.5 13l6.5-9l-5.5 18z\
             M4 11.5a1.9 1.9 0 1 0 0-.1zM11 7.8a1.9 1.9 0 1 0 0-.1zM18.1 6a1.9 1.9 0 1 0 0-.1z\
             M25.2 7.8a1.9 1.9 0 1 0 0-.1zM32.2 11.5a1.9 1.9 0 1 0 0-.1z",
            "M12 27q8-2.5 16 0",
        ),
        "rook" => {
            ("M12 31l2-4v-11l-3-3v-7h4v3h3v-3h4v3h3v-3h4v7l-3 3v11l2 4z", "M15 16h10M15 27h10")
        }
        "bishop" => (
            "M13 31l2.5-5c-5-4-3-11 4.5-17c7.5 6 9.5 13 4.5 17l2.5 5zM17.8 6.5a2.2 2.2 0 1 0 0-.1z",
            "M16.5 26h7M20 15v7M17 18.2h6",
        ),
        "knight" => (
            "M13 31c0-5 6-7 6-12c-2 2-4 2-6 3.5c-1 1.5-2.5 2.5-4 1.5c-2-.5-3-2.5-2-4.5\
             c2-3 3.5-7.5 7-10l-.5-4.5l3.5 3l2-3.5l1.5 3.8c8 .7 10.5 10 9.5 22.7z",
            "M13.5 14h.1M22 12c4 2.5 5.2 9 5 16",
        ),
        _ => return None,
    })
}

/// A disc that shows how the piece moves: a dot for each leap, and a ray for each ride.
fn token(piece: &Piece, body: Paint, inner: Colour) -> Vec<Shape> {
    let length = |&(rows, cols): &(i32, i32)| f64::from(rows).hypot(cols.into());
    let [leaps, rides] = piece.flat_vectors();
    let longest = leaps.iter().map(length).fold(0.0, f64::max);
    let mut shapes = vec![Shape::Circle((20.0, 20.0), 15.5, body)];
    for ride in rides {
        let [x, y] = [ride.0, ride.1].map(|step| f64::from(step) * 12.0 / length(&ride));
        shapes.push(Shape::Path(format!("M20 20l{x:.1} {y:.1}"), Paint::stroke(inner, LINE_WIDTH)));
    }
    for (rows, cols) in leaps {
        let centre = [cols, rows].map(|step| 20.0 + f64::from(step) * 11.0 / longest);
        shapes.push(Shape::Circle(centre.into(), 1.75, Paint::fill(inner)));
    }
    shapes
}

/// The piece, one cell wide, about the origin.
pub fn shape(piece: &Piece, colour: Colour) -> Shape {
    let body = Paint::fill(colour).outlined(Colour::INK, LINE_WIDTH);
    let shapes = match piece.name().and_then(orthodox) {
        Some((outline, lines)) => vec![
            Shape::Path(outline.into(), body),
            Shape::Path(BASE.into(), body),
            Shape::Path(lines.into(), Paint::stroke(colour.contrast(), LINE_WIDTH)),
        ],
        None => token(piece, body, colour.contrast()),
    };
    Shape::group((-0.5, -0.5), 1.0 / 40.0, shapes)
}
