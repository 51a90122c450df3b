//! One labelled board, with a1 at the bottom left, and what is drawn on it.
//!
//! Shapes are placed in units of one cell, about the cells' centres, so that a tour is a string of
//! small whole numbers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::document::{Style, text_width};
use super::ground::{self, AXIS_SIZE, squares};
use super::shape::{Anchor, Face, Paint, Point, Shape, Text};
use super::{Colour, pieces};
use crate::kernel::board::{Board, Cell, Piece};

/// The longer side of a board, in pixels, where the cells' size allows.
const USUAL_SIDE: f64 = 760.0;
/// Viewers refuse to draw much more than this.
const LONGEST_SIDE: f64 = 16_000.0;
const LARGEST_CELL: f64 = 48.0;
/// Text is placed in this many units to a cell: viewers mangle fonts of a size below one.
const TEXT_UNITS: f64 = 40.0;
/// XML parsers refuse an attribute of some megabytes.
pub(super) const PARTS_IN_A_PATH: usize = 20_000;
/// On smaller cells, in pixels, the dots of a tour would only blur its lines.
const LEAST_DOTTED_CELL: f64 = 7.0;

type Place = (i64, i64);

/// Drawing order is fixed: shades, lines, marks and pieces, then labels.
pub struct Canvas {
    board: Board,
    shades: BTreeMap<Colour, Vec<Place>>,
    lines: Vec<(Colour, String)>,
    /// The cells of a tour, in order.
    visits: Option<(Colour, Vec<Cell>)>,
    /// Discs, each with its fill and its rim.
    marks: Vec<(Place, Colour, Colour)>,
    pieces: Vec<(Piece, Colour, Vec<Place>)>,
    labels: Vec<(Place, String)>,
    /// The places whose labels were given, and are bold.
    clues: BTreeSet<Place>,
    /// Small labels, in the cells' upper left corners.
    notes: Vec<(Place, String)>,
    /// Lines along the sides of cells.
    borders: Vec<(Colour, String)>,
    /// The ranks and the files that repeat.
    repeats: [Range<u32>; 2],
}

/// The size of a label, in [`TEXT_UNITS`].
fn label_size(text: &str) -> f64 {
    (0.85 * TEXT_UNITS / text_width(text, 1.0)).min(0.45 * TEXT_UNITS).floor().max(1.0)
}

impl Canvas {
    pub fn new(board: &Board) -> Self {
        Self {
            board: board.clone(),
            shades: BTreeMap::new(),
            lines: Vec::new(),
            visits: None,
            marks: Vec::new(),
            pieces: Vec::new(),
            labels: Vec::new(),
            clues: BTreeSet::new(),
            notes: Vec::new(),
            borders: Vec::new(),
            repeats: [0..0, 0..0],
        }
    }

    fn centre(&self, cell: Cell) -> Place {
        ground::place(&self.board, cell)
    }

    /// Fills a cell with a pale tint of the colour.
    pub fn shade(&mut self, cell: Cell, colour: Colour) {
        let place = self.centre(cell);
        self.shades.entry(colour).or_default().push(place);
    }

    /// Writes a few letters or digits in a cell.
    pub fn label(&mut self, cell: Cell, text: &str) {
        self.labels.push((self.centre(cell), text.into()));
    }

    /// A label that the puzzle gave.
    pub fn clue(&mut self, cell: Cell, text: &str) {
        self.clues.insert(self.centre(cell));
        self.label(cell, text);
    }

    /// A second, smaller label.
    pub fn note(&mut self, cell: Cell, text: &str) {
        self.notes.push((self.centre(cell), text.into()));
    }

    /// Lines between corners of the grid, each named by the cell above and to its right.
    pub fn borders(&mut self, sides: impl IntoIterator<Item = (Cell, Cell)>, colour: Colour) {
        let rows = self.board.rows();
        let side = |(a, b): (Cell, Cell)| {
            format!("M{} {}L{} {}", a.col, rows - a.row, b.col, rows - b.row)
        };
        let sides = Vec::from_iter(sides.into_iter().map(side));
        self.borders.extend(sides.chunks(PARTS_IN_A_PATH).map(|sides| (colour, sides.concat())));
    }

    /// A disc on a cell, such as the start of a tour.
    pub fn dot(&mut self, cell: Cell, colour: Colour) {
        self.marks.push((self.centre(cell), colour, Colour::WHITE));
    }

    /// A ring on a cell, such as the end of a tour. It differs from a dot without colour too.
    pub fn ring(&mut self, cell: Cell, colour: Colour) {
        self.marks.push((self.centre(cell), Colour::WHITE, colour));
    }

    /// A piece, drawn as a shape that needs no font.
    pub fn piece(&mut self, cell: Cell, piece: &Piece, colour: Colour) {
        let place = self.centre(cell);
        match self.pieces.iter_mut().find(|known| known.0 == *piece && known.1 == colour) {
            Some(known) => known.2.push(place),
            None => self.pieces.push((piece.clone(), colour, vec![place])),
        }
    }

    /// Frames these ranks, and these files, as the parts that repeat.
    pub fn repeat(&mut self, ranks_and_files: [Range<u32>; 2]) {
        self.repeats = ranks_and_files;
    }

    /// A line through the cells in order, and back to the first if `closed`. Each cell gets a small
    /// dot, or its number.
    pub fn path(&mut self, cells: &[Cell], closed: bool, colour: Colour) {
        let closing = cells.last().copied().zip(cells.first().copied()).filter(|_| closed);
        self.moves(cells.windows(2).map(|pair| (pair[0], pair[1])).chain(closing), colour);
        self.visits = Some((colour, cells.to_vec()));
    }

    /// A line for each move. One that crosses a joined edge leaves there and comes in opposite.
    pub fn moves(&mut self, moves: impl IntoIterator<Item = (Cell, Cell)>, colour: Colour) {
        // Beside a layer's edge lies the next layer, so there every move is drawn straight.
        let board = &self.board;
        let shortest = |delta: i64, side: u32, wraps: bool| {
            if board.is_flat() && wraps && 2 * delta.abs() > side.into() {
                delta - delta.signum() * i64::from(side)
            } else {
                delta
            }
        };
        let mut moves = moves.into_iter().peekable();
        while moves.peek().is_some() {
            let (mut data, mut pen) = (String::new(), None);
            for (from, to) in moves.by_ref().take(PARTS_IN_A_PATH) {
                let (from, to) = (ground::place(board, from), ground::place(board, to));
                let dx = shortest(to.0 - from.0, board.cols(), board.wraps_files());
                let dy = shortest(to.1 - from.1, board.rows(), board.wraps_ranks());
                let arrival = (to.0 - dx, to.1 - dy);
                for start in std::iter::once(from).chain((arrival != from).then_some(arrival)) {
                    if pen != Some(start) {
                        put!(data, "M{} {}l", start.0, start.1);
                    }
                    put!(data, " {dx} {dy}");
                    pen = Some((start.0 + dx, start.1 + dy));
                }
            }
            self.lines.push((colour, data));
        }
    }

    /// The pixels to a cell, on a board of this size with these labels.
    fn cell_size(&self, (cols, rows): Point, labels: &[(Place, String)]) -> f64 {
        let legible = labels.iter().map(|label| 9.0 * TEXT_UNITS / label_size(&label.1));
        let least = legible.fold(if self.pieces.is_empty() { 5.0 } else { 14.0 }, f64::max);
        // A strip grows long rather than thin.
        let least = least.max((60.0 / rows.min(cols)).min(16.0)).ceil().min(LARGEST_CELL);
        let longer = rows.max(cols);
        (USUAL_SIDE / longer).floor().clamp(least, LARGEST_CELL).min(LONGEST_SIDE / longer)
    }

    /// The dots, discs and pieces, about the centres of cells.
    fn marks(&self, cell: f64, stroke: f64, style: Style) -> Vec<Shape> {
        let mut shapes = Vec::new();
        if let Some((colour, cells)) = &self.visits
            && cell >= LEAST_DOTTED_CELL
            && !style.numbered
        {
            // A line of no length with round ends is a dot, and far shorter to write than a circle.
            for cells in cells.chunks(PARTS_IN_A_PATH) {
                let dots =
                    cells.iter().map(|&at| self.centre(at)).map(|(x, y)| format!("M{x} {y}h0"));
                shapes.push(Shape::Path(dots.collect(), Paint::stroke(*colour, stroke + 0.14)));
            }
        }
        // On a large board a mark outgrows its cell, or it could not be found.
        let radius = (f64::from(self.board.rows().min(self.board.cols())) / 120.0).max(0.2);
        for &((x, y), fill, rim) in self.marks.iter().filter(|_| !style.numbered) {
            let paint = Paint::fill(fill).outlined(rim, radius / 2.5);
            shapes.push(Shape::Circle((x as f64, y as f64), radius, paint));
        }
        for (piece, colour, places) in &self.pieces {
            let colour = if style.mono { colour.grey() } else { *colour };
            shapes.push(Shape::Copies(vec![pieces::shape(piece, colour)], places.clone()));
        }
        shapes
    }

    fn lettering(&self, labels: Vec<(Place, String)>) -> Shape {
        let face = if self.lines.is_empty() { Face::Plain } else { Face::Backed };
        let text = |((x, y), words): (Place, String)| {
            let size = label_size(&words);
            let at = (x as f64 * TEXT_UNITS, (y as f64 * TEXT_UNITS + 0.35 * size).round());
            let is_bold = face == Face::Plain && self.clues.contains(&(x, y));
            let face = if is_bold { Face::Bold } else { face };
            Shape::Text(Text { words, at, anchor: Anchor::Middle, size, face })
        };
        let note = |((x, y), words): &(Place, String)| {
            let at = ((*x as f64 - 0.45) * TEXT_UNITS, (*y as f64 - 0.25) * TEXT_UNITS);
            Shape::text(words, at, Anchor::Start, label_size(words).min(0.25 * TEXT_UNITS))
        };
        let texts = labels.into_iter().map(text).chain(self.notes.iter().map(note));
        Shape::group((0.0, 0.0), 1.0 / TEXT_UNITS, texts.collect())
    }

    /// The frames of the parts that repeat, in pixels.
    fn repeating(&self, (cols, rows): Point, cell: f64) -> Vec<Shape> {
        let [ranks, files] = &self.repeats;
        let bands = [
            ((0.0, rows - f64::from(ranks.end)), (cols, ranks.len() as f64)),
            ((f64::from(files.start), 0.0), (files.len() as f64, rows)),
        ];
        let scaled = |(x, y): Point| (x * cell, y * cell);
        let paint = Paint::stroke(Colour::RED, 3.0);
        let bands = bands.into_iter().filter(|(_, size)| size.0 * size.1 > 0.0);
        bands.map(|(corner, size)| Shape::rectangle(scaled(corner), scaled(size), paint)).collect()
    }

    /// The size in pixels, and the shapes.
    pub(super) fn shapes(&self, style: Style) -> (Point, Vec<Shape>) {
        let board = &self.board;
        let size =
            (f64::from(board.side_by_side(board.corners().1).0 + 1), f64::from(board.rows()));
        let visits = self.visits.iter().filter(|_| style.numbered).flat_map(|visits| &visits.1);
        let numbers = visits.zip(1u32..).map(|(&at, number)| (self.centre(at), number.to_string()));
        let labels: Vec<_> = self.labels.iter().cloned().chain(numbers).collect();
        let cell = self.cell_size(size, &labels);

        let mut shapes = ground::backdrop(board, style);
        for (colour, places) in &self.shades {
            shapes.extend(squares(places, colour.pale()));
        }
        shapes.extend(ground::grid(board, cell, style));
        let stroke = (0.9 / cell).clamp(0.05, 0.16);
        let line = |(colour, data): &(Colour, String)| {
            Shape::Path(data.clone(), Paint::stroke(*colour, stroke))
        };
        let border = |(colour, data): &(Colour, String)| {
            Shape::Path(data.clone(), Paint::stroke(*colour, 1.5 * stroke))
        };
        shapes.extend(self.borders.iter().map(border));
        let lines = Shape::group((0.5, 0.5), 1.0, self.lines.iter().map(line).collect());
        let clip = board.wrap().map(|_| size);
        shapes.push(Shape::Group { origin: (0.0, 0.0), scale: 1.0, clip, shapes: vec![lines] });
        let mut marks = self.marks(cell, stroke, style);
        marks.push(self.lettering(labels));
        shapes.push(Shape::group((0.5, 0.5), 1.0, marks));

        let mut shapes = vec![Shape::group((0.0, 0.0), cell, shapes)];
        shapes.extend(ground::frames(board, cell));
        shapes.extend(self.repeating(size, cell));
        let left = (text_width(&board.rows().to_string(), AXIS_SIZE) + 8.0).ceil();
        let below = if board.is_flat() { AXIS_SIZE + 10.0 } else { 2.0 * AXIS_SIZE + 14.0 };
        let whole = (left + size.0 * cell + 8.0, size.1 * cell + below);
        (whole, vec![Shape::group((left, 2.0), 1.0, shapes)])
    }
}
