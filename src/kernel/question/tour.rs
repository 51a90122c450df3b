//! The tour question.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::TourConditions;
use crate::kernel::board::{Board, Cell, MoveGraph, Piece, Squares, Symmetry, Transform};
use crate::kernel::error::{Location, Result, ensure};

/// Can a piece visit every cell once? Or, with `longest`, how many can it visit?
///
/// A solution is a set of moves: it has no direction and no starting cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TourQuestion {
    /// The piece that moves.
    pub piece: Piece,
    /// The board.
    #[serde(flatten)]
    pub board: Board,
    /// Whether the last cell must be a move from the first. Such a tour has at least three cells.
    pub closed: bool,
    /// One end of an open tour; or a cell that a closed one visits, and is written from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<Cell>,
    /// The other end of an open tour.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Cell>,
    /// The cells to visit. If `None`: the dark ones for a piece that never changes colour,
    /// otherwise all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub squares: Option<Squares>,
    /// A symmetry that the set of moves must have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symmetry: Option<Symmetry>,
    /// Whether to visit as many cells as possible, rather than all.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub longest: bool,
    /// Whether moves, drawn between the cells' centres, may meet only where one follows the other.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uncrossed: bool,
    /// Moves to make or avoid, clues, and a length.
    #[serde(flatten)]
    pub conditions: TourConditions,
}

impl TourQuestion {
    /// An open tour with free ends. Set the fields to ask for more.
    pub fn new(piece: Piece, board: Board) -> Self {
        Self {
            piece,
            board,
            closed: false,
            from: None,
            to: None,
            squares: None,
            symmetry: None,
            longest: false,
            uncrossed: false,
            conditions: TourConditions::default(),
        }
    }

    /// The colours to visit, with the default filled in.
    pub(crate) fn toured_squares(&self) -> Squares {
        let default =
            if self.piece.keeps_colour(&self.board) { Squares::Dark } else { Squares::All };
        self.squares.unwrap_or(default)
    }

    /// The cells to visit, rank by rank from a1.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        let squares = self.toured_squares();
        self.board.cells().filter(move |&cell| squares.include(cell))
    }

    pub(crate) fn graph(&self) -> Result<MoveGraph> {
        MoveGraph::new(&self.piece, &self.board, self.toured_squares())
    }

    /// The cells named by `from` and `to`.
    pub(crate) fn named_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.from.into_iter().chain(self.to)
    }

    /// Whether the transform maps the cells to visit, and so the move graph, to themselves.
    pub(crate) fn graph_is_fixed_by(&self, transform: Transform) -> bool {
        let squares = self.toured_squares();
        // A transform keeps every cell's colour or changes every cell's.
        self.board.keeps_holes(transform, squares)
            && self.cells().take(1).all(|cell| squares.include(self.board.image(transform, cell)))
    }

    /// Refuses a setting that means nothing on a graph, or with layers.
    fn require_suits_board(&self) -> Result<()> {
        let board = &self.board;
        self.piece.require_suits(board)?;
        self.squares.map_or(Ok(()), |_| board.require_cells_for("squares"))?;
        self.symmetry.map_or(Ok(()), |_| board.require_cells_for("symmetry"))?;
        if let Some(directed) = self.symmetry.filter(|symmetry| symmetry.needs_closed_tour()) {
            board.require_flat(&format!("{directed} symmetry"))?;
        }
        let flat =
            if self.uncrossed { board.require_flat("the setting `uncrossed`") } else { Ok(()) };
        flat.map_err(|error| error.at(Location::Field("uncrossed")))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let (piece, board) = (&self.piece, &self.board);
        self.require_suits_board()?;
        ensure!(
            self.cells().next().is_some(),
            Input,
            Field("squares"),
            "the {board} board has no cell of the colour to tour: choose the other with the setting `squares`"
        );
        for cell in self.named_cells() {
            board.require(cell)?;
            let colour = if cell.is_dark() { "dark" } else { "light" };
            ensure!(
                self.toured_squares().include(cell),
                Input,
                Field("squares"),
                "{cell} is a {colour} square, and this {piece} tours the other colour: add the setting `squares` {colour}, or choose another cell"
            );
        }
        ensure!(
            !(self.closed && self.to.is_some()),
            Input,
            Field("to"),
            "a closed tour has no last cell: drop the setting `to`, or the setting `closed`"
        );
        ensure!(
            self.from.is_none() || self.from != self.to || self.cells().nth(1).is_none(),
            Input,
            Field("from"),
            "the setting `from` and the setting `to` name the same cell: for a tour that returns to its start, use the setting `closed`"
        );
        ensure!(
            !self.uncrossed || board.wrap().is_none(),
            Input,
            Field("uncrossed"),
            "moves on a wrapped board are not straight lines in the plane: drop the setting `uncrossed` or the setting `wrap`"
        );
        if let Some(symmetry) = self.symmetry {
            ensure!(
                self.closed || !symmetry.needs_closed_tour(),
                Input,
                Field("closed"),
                "{symmetry} symmetry is for closed tours: add the setting `closed`, or ask for half-turn"
            );
            ensure!(
                symmetry.group().iter().all(|&transform| self.graph_is_fixed_by(transform)),
                Input,
                "the cells to tour on this {board} board do not have {symmetry} symmetry themselves: choose another symmetry or board"
            );
        }
        self.validate_conditions()
    }
}

/// The thing asked for, such as "Closed tour of 8x8 by the knight, with half-turn symmetry".
impl fmt::Display for TourQuestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match (self.may_skip(), self.closed) {
            (false, false) => "Open tour of",
            (false, true) => "Closed tour of",
            (true, false) => "Path on",
            (true, true) => "Circuit on",
        };
        let squares = match self.toured_squares() {
            Squares::Dark => "the dark squares of ",
            Squares::Light => "the light squares of ",
            Squares::All => "",
        };
        let leaper = if self.piece.to_string().starts_with(|c: char| c.is_ascii_digit()) {
            " leaper"
        } else {
            ""
        };
        write!(f, "{kind} {squares}{}", self.board.description())?;
        if self.board.graph().is_none() {
            write!(f, " by the {}{leaper}", self.piece)?;
        }
        let conditions = [
            self.from.map(|cell| format!("from {cell}")),
            self.to.map(|cell| format!("to {cell}")),
            self.symmetry.map(|symmetry| format!("with {symmetry} symmetry")),
            self.uncrossed.then(|| "uncrossed".to_string()),
        ];
        conditions
            .into_iter()
            .flatten()
            .chain(self.conditions.phrases())
            .try_for_each(|condition| write!(f, ", {condition}"))?;
        self.conditions.expressions.fmt(f)
    }
}
