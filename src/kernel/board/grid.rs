//! The board: a rectangle or a box, less its holes, perhaps wrapped into a cylinder or a torus; or
//! else a graph.

use std::sync::Arc;
use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::named_graph::StoredGraph;
use super::{Cell, NamedGraph, Transform, Vector, quoted};
use crate::kernel::error::{Error, Location, Result, bail, ensure};
use crate::kernel::graph::{Element, Group};
use crate::kernel::limits::MAX_CELLS;

/// Which opposite edges of a board are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Wrap {
    /// The last file is beside the first.
    Files,
    /// The last rank is beside the first.
    Ranks,
    /// A torus.
    Both,
}

/// The cells of one colour, or all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Squares {
    /// The colour of a1.
    Dark,
    /// The other colour.
    Light,
    /// Both colours.
    All,
}

impl Squares {
    pub(crate) fn include(self, cell: Cell) -> bool {
        self == Self::All || cell.is_dark() == (self == Self::Dark)
    }
}

/// What a board is, beyond its ranks and files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Space {
    Flat,
    Layers(u32),
    /// It counts as one rank, with a file for each vertex.
    Graph(Arc<NamedGraph>),
}

/// A board. No piece stands on a hole, but every piece may pass over one.
///
/// It may have [layers](Self::with_layers), or be a [graph](Self::from_edges).
///
/// ```
/// use boardsat::{Board, Cell};
/// let board = "5x16".parse::<Board>()?.without([Cell::new(0, 0)])?;
/// assert_eq!((board.rows(), board.cols(), board.cells().count()), (5, 16, 79));
/// # Ok::<(), boardsat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "StoredBoard", into = "StoredBoard")]
pub struct Board {
    rows: u32,
    cols: u32,
    space: Space,
    /// Sorted, without repeats.
    holes: Vec<Cell>,
    wrap: Option<Wrap>,
    /// The corners of the least rectangle around the cells. Symmetries turn about its centre, so
    /// that a margin of holes around a drawing does not hide them.
    frame: (Cell, Cell),
}

/// The fields that a board adds to a stored question.
#[derive(Serialize, Deserialize)]
struct StoredBoard {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    board: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    graph: Option<StoredGraph>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    omit: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    wrap: Option<Wrap>,
}

impl Board {
    /// A full rectangle.
    pub fn new(rows: u32, cols: u32) -> Result<Self> {
        ensure!(
            rows > 0 && cols > 0,
            Input,
            "a board needs at least one rank and one file, like 1x1, not {rows}x{cols}"
        );
        let cells = u64::from(rows) * u64::from(cols);
        ensure!(
            cells <= MAX_CELLS,
            Input,
            "{rows}x{cols} has {cells} cells, and the limit is {MAX_CELLS}: choose a smaller board"
        );
        let frame = (Cell::new(0, 0), Cell::new(rows - 1, cols - 1));
        Ok(Self { rows, cols, space: Space::Flat, holes: Vec::new(), wrap: None, frame })
    }

    /// A full box. Each of its cells has a [layer](Cell::layer).
    pub fn with_layers(rows: u32, cols: u32, layers: u32) -> Result<Self> {
        let cells = u128::from(rows) * u128::from(cols) * u128::from(layers);
        ensure!(
            (1..=MAX_CELLS.into()).contains(&cells),
            Input,
            "{rows}x{cols}x{layers} has {cells} cells, and a board has from 1 to the limit of {MAX_CELLS}: choose another size"
        );
        let flat = Self::new(rows, cols)?;
        let frame = (flat.frame.0.in_layer(0), flat.frame.1.in_layer(layers - 1));
        Ok(Self { space: Space::Layers(layers), frame, ..flat })
    }

    /// A graph, on which a [token](crate::Piece::token) moves. Its cells are
    /// [vertices](Cell::vertex).
    ///
    /// ```
    /// use boardsat::{Board, Cell, Options, Piece, TourQuestion};
    /// let [a, b, c] = ["Oslo", "Rome", "Bern"].map(Cell::vertex);
    /// let board = Board::from_edges([a, b, c], &[(a, b), (b, c), (c, a)])?;
    /// let paths = TourQuestion::new(Piece::token(), board).into();
    /// assert_eq!(boardsat::count(&paths, &Options::default())?.count, Some(3u32.into()));
    /// # Ok::<(), boardsat::Error>(())
    /// ```
    pub fn from_edges(
        vertices: impl IntoIterator<Item = Cell>,
        edges: &[(Cell, Cell)],
    ) -> Result<Self> {
        let graph = NamedGraph::new(vertices.into_iter().collect(), edges)?;
        let rank = Self::new(1, graph.vertices().len() as u32)?;
        Ok(Self { space: Space::Graph(graph.into()), ..rank })
    }

    /// The same board with no hole and no joined edge.
    pub(crate) fn whole(&self) -> Self {
        let (holes, space) = (Vec::new(), self.space.clone());
        Self { space, holes, wrap: None, frame: self.corners(), ..*self }
    }

    /// The first and the last place of the rectangle or box.
    pub(crate) fn corners(&self) -> (Cell, Cell) {
        (self.cell_at([0; 3]), self.cell_at(self.sides().map(|side| side - 1)))
    }

    /// The same board with these cells made holes.
    pub fn without(mut self, holes: impl IntoIterator<Item = Cell>) -> Result<Self> {
        for hole in holes {
            self.require_cells("a hole")?;
            self.require_inside(hole)?;
            self.holes.push(hole);
        }
        self.holes.sort_unstable();
        self.holes.dedup();
        ensure!(
            self.cell_count() > 0,
            Input,
            "every cell of the {self} board is a hole: leave at least one"
        );
        Ok(self.reframed())
    }

    /// The same board with opposite edges joined.
    #[must_use]
    pub fn wrapped(mut self, wrap: Wrap) -> Self {
        self.wrap = Some(wrap);
        self.reframed()
    }

    fn reframed(mut self) -> Self {
        if self.holes.is_empty() {
            return self;
        }
        let (mut low, mut high) = (self.sides(), [0; 3]);
        for cell in self.cells() {
            for (axis, at) in cell.axes().into_iter().enumerate() {
                (low[axis], high[axis]) = (low[axis].min(at), high[axis].max(at));
            }
        }
        for axis in (0..3).filter(|&axis| self.wraps()[axis]) {
            (low[axis], high[axis]) = (0, self.sides()[axis] - 1);
        }
        self.frame = (self.cell_at(low), self.cell_at(high));
        self
    }

    /// The number of ranks.
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The number of files.
    pub fn cols(&self) -> u32 {
        self.cols
    }

    /// The number of layers, if the board has them.
    pub fn layers(&self) -> Option<u32> {
        if let Space::Layers(layers) = self.space { Some(layers) } else { None }
    }

    #[inline]
    pub(crate) fn graph(&self) -> Option<&NamedGraph> {
        if let Space::Graph(graph) = &self.space { Some(graph) } else { None }
    }

    /// Whether it neither has layers nor is a graph.
    pub(crate) fn is_flat(&self) -> bool {
        self.space == Space::Flat
    }

    /// The layers, the ranks and the files. A flat board is one layer.
    #[inline]
    pub(crate) fn sides(&self) -> [u32; 3] {
        [self.layers().unwrap_or(1), self.rows, self.cols]
    }

    /// Which of [`Self::sides`] have their ends joined.
    pub(crate) fn wraps(&self) -> [bool; 3] {
        [false, self.wraps_ranks(), self.wraps_files()]
    }

    /// The cell, or the hole, at a layer, a row and a column that are within [`Self::sides`].
    pub(crate) fn cell_at(&self, [layer, row, col]: [u32; 3]) -> Cell {
        match &self.space {
            Space::Flat => Cell::new(row, col),
            Space::Layers(_) => Cell::new(row, col).in_layer(layer),
            Space::Graph(graph) => graph.vertices()[col as usize],
        }
    }

    /// The column and the row of a cell when the layers lie side by side, a file apart.
    pub(crate) fn side_by_side(&self, cell: Cell) -> (u32, u32) {
        (cell.axes()[0] * (self.cols + 1) + cell.col, cell.row)
    }

    /// The cell that a user's word names. It may be off the board.
    pub(crate) fn cell_called(&self, name: &str) -> Result<Cell> {
        if self.graph().is_some() { Ok(Cell::vertex(name.trim())) } else { name.parse() }
    }

    /// Whether the cell is on the board or one of its holes.
    #[inline(always)]
    pub(crate) fn has_place(&self, cell: Cell) -> bool {
        let is_in_rectangle = cell.row < self.rows && cell.col < self.cols;
        match &self.space {
            Space::Flat => is_in_rectangle && cell.is_flat(),
            Space::Layers(layers) => is_in_rectangle && cell.layer().is_some_and(|at| at < *layers),
            Space::Graph(graph) => graph.number(cell).is_some(),
        }
    }

    /// Whether a piece may stand on the cell.
    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.has_place(cell) && self.holes.binary_search(&cell).is_err()
    }

    /// The cells, rank by rank from a1, and one layer after another.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.sides()[0])
            .flat_map(|layer| (0..self.rows).map(move |row| (layer, row)))
            .flat_map(move |(layer, row)| {
                (0..self.cols).map(move |col| self.cell_at([layer, row, col]))
            })
            .filter(|cell| self.holes.binary_search(cell).is_err())
    }

    /// The size, the joined edges and the holes, in words.
    pub(crate) fn description(&self) -> String {
        if let Some(graph) = self.graph().map(NamedGraph::graph) {
            let (vertices, edges) = (graph.vertex_count(), graph.edge_count());
            let endings =
                [if vertices == 1 { "ex" } else { "ices" }, if edges == 1 { "" } else { "s" }];
            return format!(
                "a graph of {vertices} vert{} and {edges} edge{}",
                endings[0], endings[1]
            );
        }
        let shape = match self.wrap {
            None => "",
            Some(Wrap::Files) => " (files wrapped)",
            Some(Wrap::Ranks) => " (ranks wrapped)",
            Some(Wrap::Both) => " (torus)",
        };
        let holes = match self.holes.len() {
            0 => String::new(),
            1..=6 => self
                .holes
                .iter()
                .fold(" without".to_string(), |text, hole| format!("{text} {hole}")),
            many => format!(" with {many} holes"),
        };
        format!("{self}{shape}{holes}")
    }

    /// What its places, and the steps between them, are called.
    pub(crate) fn nouns(&self) -> (&'static str, &'static str) {
        if self.graph().is_some() { ("vertices", "edges") } else { ("cells", "moves") }
    }

    pub(crate) fn holes(&self) -> &[Cell] {
        &self.holes
    }

    pub(crate) fn wrap(&self) -> Option<Wrap> {
        self.wrap
    }

    #[inline]
    pub(crate) fn wraps_files(&self) -> bool {
        matches!(self.wrap, Some(Wrap::Files | Wrap::Both))
    }

    #[inline]
    pub(crate) fn wraps_ranks(&self) -> bool {
        matches!(self.wrap, Some(Wrap::Ranks | Wrap::Both))
    }

    /// The number of cells, holes included.
    pub(crate) fn area(&self) -> usize {
        self.sides().map(|side| side as usize).iter().product()
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.area() - self.holes.len()
    }

    /// The number of a cell or a hole, below [`Self::area`].
    #[inline(always)]
    pub(crate) fn index(&self, cell: Cell) -> usize {
        if let Some(graph) = self.graph() {
            return graph.number(cell).expect("the cell is on the board") as usize;
        }
        let [layer, row, col] = cell.axes().map(|at| at as usize);
        (layer * self.rows as usize + row) * self.cols as usize + col
    }

    /// Refuses on a graph what only a board has.
    pub(crate) fn require_cells(&self, what: &str) -> Result<()> {
        ensure!(
            self.graph().is_none(),
            Input,
            "{what} needs a board, and this is a graph: drop it"
        );
        Ok(())
    }

    /// The same, with layers too.
    pub(crate) fn require_flat(&self, what: &str) -> Result<()> {
        self.require_cells(what)?;
        ensure!(self.is_flat(), Input, "{what} needs a flat board, and {self} has layers: drop it");
        Ok(())
    }

    /// [`Self::require_cells`], for a field of the question or of the options.
    pub(crate) fn require_cells_for(&self, field: &'static str) -> Result<()> {
        self.require_cells(&format!("the setting `{field}`"))
            .map_err(|error| error.at(Location::Field(field)))
    }

    fn require_inside(&self, cell: Cell) -> Result<()> {
        if self.has_place(cell) {
            return Ok(());
        }
        let (first, last) = self.corners();
        match self.space {
            Space::Graph(_) => bail!(
                Input,
                "the graph has no vertex {}: name one as its file does, like {first}",
                quoted(&cell.to_string())
            ),
            Space::Flat if cell.is_flat() => bail!(
                Input,
                "{cell} (row {}, column {}) is off the {self} board: choose a cell from a1 to {last}",
                cell.row,
                cell.col
            ),
            _ => {
                bail!(Input, "{cell} is off the {self} board: choose a cell from {first} to {last}")
            }
        }
    }

    /// Refuses a cell that is off the board or a hole.
    pub(crate) fn require(&self, cell: Cell) -> Result<()> {
        self.require_inside(cell)?;
        ensure!(self.contains(cell), Input, "{cell} is a hole in the board: choose another cell");
        Ok(())
    }

    /// Where one step lands, unless it leaves the rectangle or box. It may be a hole. Not for
    /// graphs.
    #[inline(always)]
    pub(crate) fn step(&self, from: Cell, step: impl Into<Vector>) -> Option<Cell> {
        let (Vector { layers, rows, cols }, [layer, row, col]) = (step.into(), from.axes());
        let along = |start: u32, step: i32, side: u32, wraps: bool| {
            let (end, side) = (i64::from(start) + i64::from(step), i64::from(side));
            if (0..side).contains(&end) {
                Some(end as u32)
            } else {
                wraps.then(|| end.rem_euclid(side) as u32)
            }
        };
        Some(from.moved_to([
            if layers == 0 { layer } else { along(layer, layers, self.sides()[0], false)? },
            along(row, rows, self.rows, self.wraps_ranks())?,
            along(col, cols, self.cols, self.wraps_files())?,
        ]))
    }

    /// The cells that the leaps reach, perhaps with repeats. On a graph, the neighbours.
    pub(crate) fn landings<'a>(
        &'a self,
        from: Cell,
        leaps: &'a [Vector],
    ) -> impl Iterator<Item = Cell> + 'a {
        let leapt = leaps.iter().filter_map(move |&leap| self.step(from, leap));
        let neighbours = self.graph().into_iter().flat_map(move |graph| graph.neighbours(from));
        leapt.filter(|&to| self.contains(to)).chain(neighbours)
    }

    /// At least how many [`Self::landings`] a cell has on average.
    pub(crate) fn mean_landings(&self, leaps: &[Vector]) -> u64 {
        let degree = |named: &NamedGraph| (2 * named.graph().edge_count()).div_ceil(self.area());
        self.graph().map_or(leaps.len(), degree) as u64
    }

    /// The cells that a rider passes from `from`, nearest first, until it leaves the board or
    /// comes round to `from` again.
    #[inline]
    pub(crate) fn ray(&self, from: Cell, step: Vector) -> impl Iterator<Item = Cell> + '_ {
        std::iter::successors(self.step(from, step), move |&cell| self.step(cell, step))
            .take_while(move |&cell| cell != from)
            .filter(|&cell| self.contains(cell))
    }

    /// The group that numbers [`Self::transforms`].
    pub(crate) fn group(&self) -> &'static Group {
        if self.layers().is_some() { Transform::cube_group() } else { Transform::group() }
    }

    /// The transforms that might map a board of this kind to itself. A graph has only the
    /// identity here.
    pub(crate) fn transforms(&self) -> impl Iterator<Item = Transform> + use<> {
        Transform::OF_CUBE.into_iter().take(self.transform_count().into())
    }

    fn transform_count(&self) -> u8 {
        match self.space {
            Space::Flat => 8,
            Space::Layers(_) => 48,
            Space::Graph(_) => 1,
        }
    }

    /// Whether the transform maps the board, with its holes and joined edges, to itself.
    pub(crate) fn is_fixed_by(&self, transform: Transform) -> bool {
        self.keeps_holes(transform, Squares::All)
    }

    /// The same, heeding only the holes of the given colours.
    pub(crate) fn keeps_holes(&self, transform: Transform, squares: Squares) -> bool {
        let (low, high) = (self.frame.0.axes(), self.frame.1.axes());
        let shape = [0, 1, 2].map(|axis| (high[axis] - low[axis], self.wraps()[axis]));
        let framed =
            |cell: &&Cell| (0..3).all(|axis| (low[axis]..=high[axis]).contains(&cell.axes()[axis]));
        Element::from(transform).0 < self.transform_count()
            && transform.permute(shape) == shape
            && self
                .holes
                .iter()
                .filter(framed)
                .filter(|&&hole| squares.include(hole))
                .all(|&hole| !self.contains(self.image(transform, hole)))
    }

    /// Where a transform that fixes the board takes one of its cells.
    pub(crate) fn image(&self, transform: Transform, cell: Cell) -> Cell {
        if transform == Transform::Identity {
            return cell;
        }
        let low = self.frame.0.axes();
        let framed =
            |cell: Cell| cell.moved_to([0, 1, 2].map(|axis| cell.axes()[axis] - low[axis]));
        let image = transform.apply(framed(cell), framed(self.frame.1)).axes();
        cell.moved_to([0, 1, 2].map(|axis| image[axis] + low[axis]))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.space {
            Space::Flat => write!(f, "{}x{}", self.rows, self.cols),
            Space::Layers(layers) => write!(f, "{}x{}x{layers}", self.rows, self.cols),
            Space::Graph(_) => write!(f, "{}-vertex", self.cols),
        }
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_lowercase().replace("by", "x");
        let sides: Vec<_> = lower.split(['x', '×', '✕', '*']).map(str::trim).collect();
        ensure!(
            sides.len() <= 3
                && sides
                    .iter()
                    .all(|side| !side.is_empty() && side.bytes().all(|b| b.is_ascii_digit())),
            Input,
            "{} is not a board: write ROWSxCOLS, like 5x16, one number for a square, or ROWSxCOLSxLAYERS",
            quoted(text)
        );
        let Ok(sides) = sides.into_iter().map(str::parse).collect::<Result<Vec<u32>, _>>() else {
            bail!(
                Input,
                "{} is past the limit of {MAX_CELLS} cells: choose a smaller board",
                quoted(text)
            );
        };
        match sides[..] {
            [rows, cols, layers] => Self::with_layers(rows, cols, layers),
            _ => Self::new(sides[0], sides[sides.len() - 1]),
        }
    }
}

impl TryFrom<StoredBoard> for Board {
    type Error = Error;

    fn try_from(stored: StoredBoard) -> Result<Self> {
        let whole = match (stored.board, stored.graph) {
            (Some(size), None) => size.parse()?,
            (None, Some(graph)) => Self::from_edges(graph.vertices, &graph.edges)?,
            _ => bail!(Input, "a question has either the field `board` or the field `graph`"),
        };
        Self { wrap: stored.wrap, ..whole }.without(stored.omit)
    }
}

impl From<Board> for StoredBoard {
    fn from(board: Board) -> Self {
        let graph = board.graph().map(NamedGraph::stored);
        Self {
            board: graph.is_none().then(|| board.to_string()),
            graph,
            omit: board.holes,
            wrap: board.wrap,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_are_read_as_people_write_them() {
        for text in ["5x16", "5X16", "5×16", " 5 x 16 ", "5 by 16"] {
            assert_eq!(text.parse(), Board::new(5, 16), "{text}");
        }
        for text in
            ["", "x", "5x", "0", "5x-1", "5x6x0", "5x6x7x8", "2.5", "99999999999", "5001x5000"]
        {
            assert!(text.parse::<Board>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_margin_of_holes_hides_no_symmetry() {
        let margin = (0..3).map(|row| Cell::new(row, 0));
        let board = Board::new(3, 4).unwrap().without(margin).unwrap();
        assert!(Transform::ALL.iter().all(|&t| board.is_fixed_by(t)));
        assert_eq!(board.image(Transform::HalfTurn, Cell::new(0, 1)), Cell::new(2, 3));
        assert!(!board.wrapped(Wrap::Files).is_fixed_by(Transform::LeftRight));
    }

    #[test]
    fn a_ray_on_a_torus_stops_before_its_start() {
        let board = Board::new(4, 6).unwrap().wrapped(Wrap::Both);
        assert_eq!(board.ray(Cell::new(0, 0), (1, 1).into()).count(), 11);
    }
}
