//! The empty board: its squares, holes, border and coordinates. It costs its sides, not its area.

use super::Colour;
use super::canvas::PARTS_IN_A_PATH;
use super::document::{Style, text_width};
use super::shape::{Anchor, Paint, Shape};
use crate::kernel::board::{Board, Cell, file_name};

const LIGHT: Colour = Colour([0xFB, 0xFA, 0xF6]);
const DARK: Colour = Colour([0xE3, 0xE0, 0xD6]);
const HOLE: Colour = Colour([0x6E; 3]);
const GRID: Colour = Colour([0xB4; 3]);
/// A board with a longer side has neither chequering nor a grid.
const MAX_RULED_SIDE: u32 = 5000;
pub const AXIS_SIZE: f64 = 11.0;

/// A cell's column and row, from the top left. Layers stand side by side.
pub fn place(board: &Board, cell: Cell) -> (i64, i64) {
    let (x, y) = board.side_by_side(cell);
    (x.into(), i64::from(board.rows()) - 1 - i64::from(y))
}

/// The column at which each layer starts.
fn layer_starts(board: &Board) -> impl Iterator<Item = u32> {
    (0..board.sides()[0]).map(|layer| layer * (board.cols() + 1))
}

fn is_ruled(board: &Board) -> bool {
    board.rows().max(board.cols()) <= MAX_RULED_SIDE
}

/// Filled squares, in units of a cell.
pub fn squares(places: &[(i64, i64)], colour: Colour) -> impl Iterator<Item = Shape> {
    places.chunks(PARTS_IN_A_PATH).map(move |places| {
        let data = places.iter().map(|(x, y)| format!("M{x} {y}h1v1h-1z"));
        Shape::Path(data.collect(), Paint::fill(colour))
    })
}

/// The chequering and the holes, in units of a cell.
pub fn backdrop(board: &Board, style: Style) -> Vec<Shape> {
    let (rows, cols) = (board.rows(), board.cols());
    let mut shapes = Vec::new();
    for (layer, left) in layer_starts(board).enumerate().filter(|_| !style.plain) {
        let size = (cols.into(), rows.into());
        shapes.push(Shape::rectangle((left.into(), 0.0), size, Paint::fill(LIGHT)));
        if is_ruled(board) {
            // Where a band of files crosses a band of ranks, the two cancel.
            let files = (left..left + cols).skip(1 - layer % 2).step_by(2);
            let files = files.map(|x| format!("M{x} 0h1v{rows}h-1z"));
            let ranks = (0..rows).rev().step_by(2).map(|y| format!("M{left} {y}v1h{cols}v-1z"));
            let paint = Paint { is_even_odd: true, ..Paint::fill(DARK) };
            shapes.push(Shape::Path(files.chain(ranks).collect(), paint));
        }
    }
    let holes: Vec<_> = board.holes().iter().map(|&hole| place(board, hole)).collect();
    shapes.extend(squares(&holes, HOLE));
    shapes
}

/// The lines between the cells of a plain board, in units of a cell of so many pixels.
pub fn grid(board: &Board, cell: f64, style: Style) -> Option<Shape> {
    let (rows, cols) = (board.rows(), board.cols());
    let layer = |left: u32| {
        let files = (left..left + cols).map(move |x| format!("M{x} 0v{rows}"));
        files.chain((1..rows).map(move |y| format!("M{left} {y}h{cols}")))
    };
    let paint = Paint::stroke(GRID, (0.6 / cell).min(0.05));
    (style.plain && is_ruled(board))
        .then(|| Shape::Path(layer_starts(board).flat_map(layer).collect(), paint))
}

/// The frame of each layer, with its name below, in pixels.
pub fn frames(board: &Board, cell: f64) -> Vec<Shape> {
    let (x, y) = (f64::from(board.cols()) * cell / 2.0, f64::from(board.rows()) * cell);
    let layer = |(number, left): (u32, u32)| {
        let at = (x, y + 2.0 * AXIS_SIZE + 8.0);
        let name = Shape::text(format!("L{number}"), at, Anchor::Middle, AXIS_SIZE);
        let mut shapes = frame(board, cell);
        shapes.extend((!board.is_flat()).then_some(name));
        Shape::group((f64::from(left) * cell, 0.0), 1.0, shapes)
    };
    (1..).zip(layer_starts(board)).map(layer).collect()
}

/// The border, dashed where edges are joined, and the names of as many ranks and files as fit.
fn frame(board: &Board, cell: f64) -> Vec<Shape> {
    let (rows, cols) = (board.rows(), board.cols());
    let (width, height) = (f64::from(cols) * cell, f64::from(rows) * cell);
    let sides = [
        (format!("M0 0v{height:.1}M{width:.1} 0v{height:.1}"), board.wraps_files()),
        (format!("M0 0h{width:.1}M0 {height:.1}h{width:.1}"), board.wraps_ranks()),
    ];
    let side = |(data, is_dashed)| {
        Shape::Path(data, Paint { is_dashed, ..Paint::stroke(Colour::INK, 1.2) })
    };
    let mut shapes = Vec::from(sides.map(side));

    let stride = |room: f64| {
        let round = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
        round.into_iter().find(|&stride| stride as f64 * cell >= room).unwrap_or(usize::MAX)
    };
    for col in (0..cols).step_by(stride(text_width(&file_name(cols - 1), AXIS_SIZE) + 6.0)) {
        let at = ((f64::from(col) + 0.5) * cell, height + AXIS_SIZE + 4.0);
        shapes.push(Shape::text(file_name(col), at, Anchor::Middle, AXIS_SIZE));
    }
    let every = stride(AXIS_SIZE + 2.0);
    let is_named = |&rank: &u32| {
        rank == 1 || (rank as usize).is_multiple_of(every) && (every == 1 || rank > 2)
    };
    for rank in (1..=rows).filter(is_named) {
        let at = (-6.0, (f64::from(rows - rank) + 0.5) * cell + 0.35 * AXIS_SIZE);
        shapes.push(Shape::text(rank, at, Anchor::End, AXIS_SIZE));
    }
    shapes
}
