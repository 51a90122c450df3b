//! One labelled board, with a1 at the bottom left, and what is drawn on it.
//!
//! Shapes are placed in units of one cell, about the cells' centres, so that a tour is a string of
//! small whole numbers. The empty board costs its sides, not its area.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::document::{escape, text_width};
use super::{Colour, INK, pieces};
use crate::kernel::board::{Board, Cell, Piece, file_name};

const LIGHT: &str = "#fbfaf6";
const DARK: &str = "#e3e0d6";
const HOLE: &str = "#6e6e6e";
/// The longer side of a board, in pixels, where the cells' size allows.
const USUAL_SIDE: f64 = 760.0;
/// Viewers refuse to draw much more than this.
const LONGEST_SIDE: f64 = 16_000.0;
const LARGEST_CELL: f64 = 48.0;
const AXIS_SIZE: f64 = 11.0;
/// Text is placed in this many units to a cell: viewers mangle fonts of a size below one.
const TEXT_UNITS: f64 = 40.0;

/// Drawing order is fixed: shades, lines, marks and pieces, then labels.
pub struct Canvas<'a> {
    board: &'a Board,
    /// The least size of a cell, in pixels, at which all that is drawn can be made out.
    least_cell: f64,
    shades: BTreeMap<Colour, String>,
    lines: String,
    marks: String,
    labels: String,
    shapes: Vec<Piece>,
    /// Each piece's shape and place, to be given the canvas's own ids at the end.
    pieces: Vec<(usize, (i64, i64), Colour)>,
}

/// Appends to a string, which cannot fail.
macro_rules! put {
    ($text:expr, $($format:tt)+) => {{
        let _ = write!($text, $($format)+);
    }};
}

impl<'a> Canvas<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self {
            board,
            least_cell: 5.0,
            shades: BTreeMap::new(),
            lines: String::new(),
            marks: String::new(),
            labels: String::new(),
            shapes: Vec::new(),
            pieces: Vec::new(),
        }
    }

    fn centre(&self, cell: Cell) -> (i64, i64) {
        let (x, y) = self.board.side_by_side(cell);
        (x.into(), i64::from(self.board.rows()) - 1 - i64::from(y))
    }

    /// The column at which each layer starts.
    fn layer_starts(&self) -> impl Iterator<Item = u32> {
        (0..self.board.sides()[0]).map(|layer| layer * (self.board.cols() + 1))
    }

    /// Fills a cell with a pale tint of the colour.
    pub fn shade(&mut self, cell: Cell, colour: Colour) {
        let (x, y) = self.centre(cell);
        put!(self.shades.entry(colour).or_default(), "M{x} {y}h1v1h-1z");
    }

    /// Writes a few letters or digits in a cell.
    pub fn label(&mut self, cell: Cell, text: &str) {
        let (x, y) = self.centre(cell);
        let size =
            (0.85 * TEXT_UNITS / text_width(text, 1.0)).min(0.45 * TEXT_UNITS).floor().max(1.0);
        self.least_cell = self.least_cell.max((9.0 * TEXT_UNITS / size).min(LARGEST_CELL));
        let (x, y) = (x as f64 * TEXT_UNITS, y as f64 * TEXT_UNITS + 0.35 * size);
        put!(
            self.labels,
            "<text x=\"{x}\" y=\"{y:.0}\" font-size=\"{size}\">{}</text>\n",
            escape(text)
        );
    }

    /// A disc on a cell, such as the start of a tour.
    pub fn dot(&mut self, cell: Cell, colour: Colour) {
        self.circle(cell, &format!("fill=\"{colour}\" stroke=\"#fff\""));
    }

    /// A ring on a cell, such as the end of a tour. It differs from a dot without colour too.
    pub fn ring(&mut self, cell: Cell, colour: Colour) {
        self.circle(cell, &format!("fill=\"#fff\" stroke=\"{colour}\""));
    }

    fn circle(&mut self, cell: Cell, paint: &str) {
        let (x, y) = self.centre(cell);
        // On a large board a mark outgrows its cell, or it could not be found.
        let radius = (f64::from(self.board.rows().min(self.board.cols())) / 120.0).max(0.2);
        put!(
            self.marks,
            "<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius:.2}\" {paint} stroke-width=\"{:.2}\"/>\n",
            radius / 2.5
        );
    }

    /// A piece, drawn as a shape that needs no font.
    pub fn piece(&mut self, cell: Cell, piece: &Piece, colour: Colour) {
        let shape = self.shapes.iter().position(|known| known == piece).unwrap_or_else(|| {
            self.shapes.push(piece.clone());
            self.shapes.len() - 1
        });
        self.least_cell = self.least_cell.max(14.0);
        self.pieces.push((shape, self.centre(cell), colour));
    }

    /// A line through the cells in order, and back to the first if `closed`.
    pub fn path(&mut self, cells: &[Cell], closed: bool, colour: Colour) {
        let closing = cells.last().copied().zip(cells.first().copied()).filter(|_| closed);
        self.moves(cells.windows(2).map(|pair| (pair[0], pair[1])).chain(closing), colour);
    }

    /// A line for each move. One that crosses a joined edge leaves there and comes in opposite.
    pub fn moves(&mut self, moves: impl IntoIterator<Item = (Cell, Cell)>, colour: Colour) {
        /// XML parsers refuse an attribute of some megabytes.
        const MOVES_IN_A_PATH: usize = 20_000;
        let shortest = |delta: i64, side: u32, wraps: bool| {
            if wraps && 2 * delta.abs() > side.into() {
                delta - delta.signum() * i64::from(side)
            } else {
                delta
            }
        };
        let mut moves = moves.into_iter().peekable();
        while moves.peek().is_some() {
            let (mut data, mut pen) = (String::new(), None);
            for (from, to) in moves.by_ref().take(MOVES_IN_A_PATH) {
                let (from, to) = (self.centre(from), self.centre(to));
                // Beside a layer's edge lies the next layer, so there every move is drawn straight.
                let is_flat = self.board.is_flat();
                let dx =
                    shortest(to.0 - from.0, self.board.cols(), is_flat && self.board.wraps_files());
                let dy =
                    shortest(to.1 - from.1, self.board.rows(), is_flat && self.board.wraps_ranks());
                let arrival = (to.0 - dx, to.1 - dy);
                for start in std::iter::once(from).chain((arrival != from).then_some(arrival)) {
                    if pen != Some(start) {
                        put!(data, "M{} {}l", start.0, start.1);
                    }
                    put!(data, " {dx} {dy}");
                    pen = Some((start.0 + dx, start.1 + dy));
                }
            }
            put!(self.lines, "<path stroke=\"{colour}\" d=\"{data}\"/>\n");
        }
    }

    /// The squares, the holes and the shades, in units of a cell from the top left corner.
    fn ground(&self) -> String {
        let (rows, cols) = (self.board.rows(), self.board.cols());
        let mut svg = String::new();
        for (layer, left) in self.layer_starts().enumerate() {
            let place = if left > 0 { format!("x=\"{left}\" ") } else { String::new() };
            put!(svg, "<rect {place}width=\"{cols}\" height=\"{rows}\" fill=\"{LIGHT}\"/>\n");
            // Where a band of files crosses a band of ranks, the two cancel.
            if rows.max(cols) <= 5000 {
                put!(svg, "<path fill=\"{DARK}\" fill-rule=\"evenodd\" d=\"");
                let files = (left..left + cols).skip(1 - layer % 2).step_by(2);
                files.for_each(|x| put!(svg, "M{x} 0h1v{rows}h-1z"));
                (0..rows).rev().step_by(2).for_each(|y| put!(svg, "M{left} {y}v1h{cols}v-1z"));
                svg += "\"/>\n";
            }
        }
        for holes in self.board.holes().chunks(20_000) {
            put!(svg, "<path fill=\"{HOLE}\" d=\"");
            holes
                .iter()
                .map(|&hole| self.centre(hole))
                .for_each(|(x, y)| put!(svg, "M{x} {y}h1v1h-1z"));
            svg += "\"/>\n";
        }
        for (colour, cells) in &self.shades {
            for cells in cells.split_inclusive('z').collect::<Vec<_>>().chunks(20_000) {
                put!(svg, "<path fill=\"{}\" d=\"{}\"/>\n", colour.pale(), cells.concat());
            }
        }
        svg
    }

    /// The frame of each layer, with its name below.
    fn frames(&self, cell: f64) -> String {
        let frame = self.frame(cell);
        if self.board.is_flat() {
            return frame;
        }
        let (x, y) =
            (f64::from(self.board.cols()) * cell / 2.0, f64::from(self.board.rows()) * cell);
        let layer = |(number, left): (u32, u32)| {
            format!(
                "<g transform=\"translate({:.1} 0)\">\n{frame}<text x=\"{x:.1}\" y=\"{:.1}\" font-size=\"{AXIS_SIZE}\" text-anchor=\"middle\">L{number}</text>\n</g>\n",
                f64::from(left) * cell,
                y + 2.0 * AXIS_SIZE + 8.0
            )
        };
        (1..).zip(self.layer_starts()).map(layer).collect()
    }

    /// The border, dashed where edges are joined, and the names of as many ranks and files as fit.
    fn frame(&self, cell: f64) -> String {
        let (rows, cols) = (self.board.rows(), self.board.cols());
        let (width, height) = (f64::from(cols) * cell, f64::from(rows) * cell);
        let mut svg = String::new();
        let sides = [
            (format!("M0 0v{height:.1}M{width:.1} 0v{height:.1}"), self.board.wraps_files()),
            (format!("M0 0h{width:.1}M0 {height:.1}h{width:.1}"), self.board.wraps_ranks()),
        ];
        for (data, wraps) in sides {
            let style =
                if wraps { "stroke-dasharray=\"5 4\"" } else { "stroke-linecap=\"square\"" };
            put!(svg, "<path d=\"{data}\" stroke=\"{INK}\" stroke-width=\"1.2\" {style}/>\n");
        }
        let stride = |room: f64| {
            let round = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
            round.into_iter().find(|&stride| stride as f64 * cell >= room).unwrap_or(usize::MAX)
        };
        put!(svg, "<g font-size=\"{AXIS_SIZE}\" text-anchor=\"middle\">\n");
        for col in (0..cols).step_by(stride(text_width(&file_name(cols - 1), AXIS_SIZE) + 6.0)) {
            let x = (f64::from(col) + 0.5) * cell;
            put!(
                svg,
                "<text x=\"{x:.1}\" y=\"{:.1}\">{}</text>\n",
                height + AXIS_SIZE + 4.0,
                file_name(col)
            );
        }
        let every = stride(AXIS_SIZE + 2.0);
        for rank in (1..=rows).filter(|&rank| {
            rank == 1 || (rank as usize).is_multiple_of(every) && (every == 1 || rank > 2)
        }) {
            let y = (f64::from(rows - rank) + 0.5) * cell + 0.35 * AXIS_SIZE;
            put!(svg, "<text x=\"-6\" y=\"{y:.1}\" text-anchor=\"end\">{rank}</text>\n");
        }
        svg + "</g>\n"
    }

    /// The width, the height and the elements. `id` tells this canvas from others in a document.
    pub(super) fn finish(self, id: usize) -> (f64, f64, String) {
        let width = self.board.side_by_side(self.board.corners().1).0 + 1;
        let (rows, cols) = (f64::from(self.board.rows()), f64::from(width));
        let below = if self.board.is_flat() { AXIS_SIZE + 10.0 } else { 2.0 * AXIS_SIZE + 14.0 };
        let longer = rows.max(cols);
        // A strip grows long rather than thin.
        let least = self.least_cell.max((60.0 / rows.min(cols)).min(16.0));
        let cell = (USUAL_SIDE / longer)
            .floor()
            .clamp(least.ceil().min(LARGEST_CELL), LARGEST_CELL)
            .min(LONGEST_SIDE / longer);
        let left = (text_width(&rows.to_string(), AXIS_SIZE) + 8.0).ceil();
        let mut svg = format!(
            "<defs>\n<clipPath id=\"board{id}\"><rect x=\"-.5\" y=\"-.5\" width=\"{cols}\" height=\"{rows}\"/></clipPath>\n"
        );
        for (shape, piece) in self.shapes.iter().enumerate() {
            put!(svg, "<g id=\"piece{id}-{shape}\">{}</g>\n", pieces::shape(piece));
        }
        put!(
            svg,
            "</defs>\n<g transform=\"translate({left} 2)\">\n<g transform=\"scale({cell})\">\n{}",
            self.ground()
        );
        let stroke = (0.9 / cell).clamp(0.05, 0.16);
        put!(
            svg,
            "<g transform=\"translate(.5 .5)\">\n<g clip-path=\"url(#board{id})\" fill=\"none\" stroke-width=\"{stroke:.3}\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n"
        );
        svg += &self.lines;
        svg += "</g>\n";
        svg += &self.marks;
        for (shape, (x, y), colour) in &self.pieces {
            put!(
                svg,
                "<use xlink:href=\"#piece{id}-{shape}\" x=\"{x}\" y=\"{y}\" fill=\"{colour}\" color=\"{}\"/>\n",
                colour.contrast()
            );
        }
        if !self.labels.is_empty() {
            let place = format!("transform=\"scale({})\" text-anchor=\"middle\"", 1.0 / TEXT_UNITS);
            // A white copy under the labels keeps them readable where a line passes.
            if !self.lines.is_empty() {
                put!(
                    svg,
                    "<g {place} stroke=\"#fff\" stroke-width=\"5\" stroke-linejoin=\"round\" aria-hidden=\"true\">\n{}</g>\n",
                    self.labels
                );
            }
            put!(svg, "<g {place}>\n{}</g>\n", self.labels);
        }
        put!(svg, "</g>\n</g>\n{}</g>\n", self.frames(cell));
        (left + cols * cell + 8.0, rows * cell + below, svg)
    }
}
