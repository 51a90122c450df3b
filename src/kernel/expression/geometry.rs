//! What the words for cells, steps and lines mean on a board. Nothing here knows of a solution.

use std::fmt;

use super::{Outcome, fault};
use crate::kernel::board::{Board, Cell, Piece, Transform, Vector};

/// A cell, a hole or a place beyond the edge, in one of the puzzle's placements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    pub placement: u8,
    /// The layer, the row and the column.
    pub axes: [i32; 3],
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self { placement: 0, axes: cell.axes().map(|at| at.min(1 << 30) as i32) }
    }
}

impl Point {
    /// The size of a coordinate or of a step.
    pub const MAX: i64 = 1 << 24;

    /// Stands in `placement` for a corner of the grid: that at the lower left of the cell.
    pub const CORNER: u8 = u8::MAX;

    /// A cell of the board. The vertices of a graph stand in one rank, in the order of their names.
    pub fn of(cell: Cell, board: &Board) -> Self {
        board.graph().map_or(cell, |_| Cell::new(0, board.index(cell) as u32)).into()
    }

    /// The cell or the hole that it is, unless it is beyond the edge.
    fn place(self, board: &Board) -> Option<Cell> {
        let [layer, row, col] = self.axes.map(|at| at as u32);
        let [layers, rows, cols] = board.sides();
        (layer < layers && row < rows && col < cols).then(|| board.cell_at([layer, row, col]))
    }

    pub fn cell(self, board: &Board) -> Option<Cell> {
        self.place(board).filter(|&cell| self.placement != Self::CORNER && board.contains(cell))
    }

    /// The place of the board's rectangle that is nearest.
    pub fn nearest_cell(self, board: &Board) -> Option<Cell> {
        let axes = [0, 1, 2].map(|at| self.axes[at].clamp(0, board.sides()[at] as i32 - 1));
        Self { axes, ..self }.place(board)
    }

    /// Another cell of the same placement.
    pub fn at(self, cell: Cell) -> Self {
        Self { placement: self.placement, ..cell.into() }
    }

    /// One step on, across any joined edge.
    pub fn plus(self, step: Vector, board: &Board) -> Self {
        let (step, sides, wraps) = (step.axes(), board.sides(), board.wraps());
        let along = |axis: usize| match self.axes[axis].saturating_add(step[axis]) {
            end if wraps[axis] => end.rem_euclid(sides[axis] as i32),
            end => end,
        };
        Self { axes: [along(0), along(1), along(2)], ..self }
    }

    /// The cells from here by repeated steps, nearest first, without this one. Holes are passed.
    pub fn ray(self, step: Vector, board: &Board) -> impl Iterator<Item = Self> + '_ {
        Moves::default().ride(self, step, board)
    }

    pub fn image(self, transform: Transform, board: &Board) -> Self {
        if transform == Transform::Identity {
            return self;
        }
        // The corners move as the cells of a board that is one larger.
        let is_corner = self.placement == Self::CORNER && board.is_flat();
        let larger = is_corner.then(|| Board::new(board.rows() + 1, board.cols() + 1));
        let frame = larger.iter().flatten().next().unwrap_or(board);
        let moved = self.place(frame).map(|cell| self.at(frame.image(transform, cell)));
        moved.map_or(self, |moved| moved.plus(Vector::ZERO, board))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.axes {
            [_, row, col] if self.placement == Self::CORNER => write!(f, "corner({row}, {col})"),
            [0, row, col] if row >= 0 && col >= 0 => Cell::new(row as u32, col as u32).fmt(f),
            [0, row, col] => write!(f, "cell({row}, {col})"),
            [layer, row, col] => write!(f, "cell({row}, {col}, {layer})"),
        }
    }
}

/// How something moves. Unlike a [`Piece`], it need not go in every direction.
#[derive(Clone, Debug, Default)]
pub struct Moves {
    pub leaps: Vec<Vector>,
    pub rides: Vec<Vector>,
    /// The most steps in a ride.
    pub range: Option<u32>,
    /// Whether it goes along the edges of a graph. There the wazir stands for the token.
    pub follows_edges: bool,
}

impl Moves {
    pub fn of(piece: &Piece, board: &Board) -> Self {
        let follows_edges =
            board.graph().is_some() && matches!(piece.name(), Some("token" | "wazir"));
        let (leaps, rides) = (piece.leap_vectors(board), piece.ride_vectors(board));
        Self { leaps, rides, range: None, follows_edges }
    }

    /// Each step once, and of two opposite steps the one that leads to a later cell.
    pub fn steps(&self) -> Vec<Vector> {
        let all: Vec<_> = self.leaps.iter().chain(&self.rides).copied().collect();
        let mut steps: Vec<Vector> = Vec::new();
        for &step in &all {
            if (step.is_positive() || !all.contains(&-step)) && !steps.contains(&step) {
                steps.push(step);
            }
        }
        steps
    }

    /// The cells of one ride, within the range.
    pub fn ride<'a>(
        &self,
        from: Point,
        step: Vector,
        board: &'a Board,
    ) -> impl Iterator<Item = Point> + use<'a> {
        let most = self.range.map_or(board.area(), |range| range as usize);
        let next = move |point: &Point| Some(point.plus(step, board));
        std::iter::successors(next(&from), next)
            .take(most.min(board.area()))
            .take_while(move |&point| point != from && point.place(board).is_some())
            .filter(move |point| point.cell(board).is_some())
    }

    /// The cells that one leap reaches or, with `sign` at -1, from which one comes.
    pub fn landings(&self, from: Point, sign: i32, board: &Board) -> Vec<Point> {
        if let Some((graph, vertex)) = board.graph().zip(from.cell(board)) {
            let neighbours = graph.neighbours(vertex).filter(|_| self.follows_edges);
            return neighbours
                .map(|to| Point { axes: Point::of(to, board).axes, ..from })
                .collect();
        }
        let leapt = self.leaps.iter().map(|&leap| from.plus(leap * sign, board));
        leapt.filter(|&to| to != from && to.cell(board).is_some()).collect()
    }

    /// The cells that one move reaches on an empty board, in order.
    pub fn from(&self, from: Point, board: &Board) -> Vec<Point> {
        let mut cells = self.landings(from, 1, board);
        cells.extend(self.rides.iter().flat_map(|&step| self.ride(from, step, board)));
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// For each of [`Self::steps`], the cells parted into the lines that repeat it. A line passes
    /// over holes, and may be a ring or a single cell.
    pub fn lines(&self, board: &Board) -> Vec<Vec<Point>> {
        let [layers, rows, cols] = board.sides().map(|side| side as i32);
        let mut lines = Vec::new();
        for step in self.steps() {
            let mut is_seen = vec![false; board.area()];
            for index in 0..layers * rows * cols {
                let axes = [index / cols / rows, index / cols % rows, index % cols];
                let start = Point { placement: 0, axes };
                if is_seen[index as usize] {
                    continue;
                }
                let mut line: Vec<_> = start.ray(-step, board).collect();
                let is_ring =
                    !line.is_empty() && start.ray(step, board).next() == line.last().copied();
                line.truncate(if is_ring { 0 } else { line.len() });
                line.reverse();
                line.extend(start.cell(board).map(|_| start));
                line.extend(start.ray(step, board));
                let index = |point: &Point| {
                    let [layer, row, col] = point.axes;
                    ((layer * rows + row) * cols + col) as usize
                };
                if line.first().is_some_and(|first| !is_seen[index(first)]) {
                    line.iter().for_each(|point| is_seen[index(point)] = true);
                    lines.push(line);
                }
            }
        }
        lines
    }
}

/// Refuses, on a graph, what only the plane gives a meaning.
pub fn require_plane(board: &Board) -> Outcome<()> {
    if board.graph().is_some() {
        fault!(
            "a graph has no ranks, steps or squares: use neighbours, edges, connected and vertex(name)"
        );
    }
    Ok(())
}

/// Each place where a shape fits on the board, unturned, as its cells.
pub fn copies(steps: &[Vector], board: &Board) -> Vec<Vec<Point>> {
    let anchored = |cell: Cell| {
        let points = steps.iter().map(|&step| Point::from(cell).plus(step - steps[0], board));
        points.map(|point| point.cell(board).map(|_| point)).collect::<Option<Vec<_>>>()
    };
    board.cells().filter_map(anchored).collect()
}

/// The steps to the cells of a drawing like `XX. .XX`, from its lower left. Its ranks come top
/// first, apart by spaces or slashes, and a dot is no cell.
pub fn shape(drawing: &str) -> Vec<Vector> {
    let ranks = drawing.split(|c: char| c.is_whitespace() || c == '/').filter(|x| !x.is_empty());
    let of_rank = |(row, rank): (i32, &str)| {
        let cells = (0..).zip(rank.chars()).filter(|mark| mark.1 != '.');
        Vec::from_iter(cells.map(|(col, _)| Vector::from([0, row, col])))
    };
    (0..).zip(ranks.rev()).flat_map(of_rank).collect()
}
