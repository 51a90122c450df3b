//! The piece and the board.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::values;
use crate::cli::output;
use crate::format::graph::{self, GraphFormat};
use crate::format::input::{self, Form, ReadAs};
use crate::kernel::board::{Board, Piece, Wrap};
use crate::kernel::error::{Result, bail, ensure};

/// The two arguments that `tour`, `place` and `graph` start with, and the board's flags; or a graph
/// in their place.
#[derive(Debug, Args)]
pub struct PieceOnBoard {
    /// A name such as knight, a leaper 2,3, a rider rider:1,3, or a sum such as queen+knight
    #[arg(required_unless_present = "graph", conflicts_with = "graph")]
    piece: Option<String>,
    /// ROWSxCOLS, N for a square, ROWSxCOLSxLAYERS, or a file that draws the board with # for a
    /// cell and . for a hole
    #[arg(required_unless_present = "graph")]
    board: Option<String>,
    #[command(flatten)]
    graph: GraphFlags,
    #[command(flatten)]
    flags: BoardFlags,
}

impl PieceOnBoard {
    pub fn read(&self) -> Result<(Piece, Board)> {
        self.read_with(|_, _, _| Ok(())).map(|(piece, board, ())| (piece, board))
    }

    /// The same, with what `more` reads of the command's other typed text.
    pub fn read_with<T>(
        &self,
        more: impl FnOnce(&Piece, &Board, &ReadAs) -> Result<T>,
    ) -> Result<(Piece, Board, T)> {
        let read_as = self.flags.read_as();
        let (piece, board) = match (&self.piece, &self.board, self.graph.read()?) {
            (_, _, Some(graph)) => (Piece::token(), graph),
            (Some(piece), Some(board), _) => (piece.parse()?, read_board(board, &read_as)?),
            _ => bail!(Input, "give a piece and a board, or --graph"),
        };
        let board = self.flags.apply(board, &read_as)?;
        let more = more(&piece, &board, &read_as)?;
        read_as.require_heeded().map(|()| (piece, board, more))
    }
}

/// A board's size or drawing.
pub fn read_board(argument: &str, read_as: &ReadAs) -> Result<Board> {
    let (board, note) = input::board_argument(argument, read_as)?;
    note.inspect(|note| output::note(note));
    Ok(board)
}

/// How typed text is meant.
#[derive(Debug, Args)]
pub struct ReadFlags {
    /// How a typed list or drawing is meant, where it could be read in two ways; like pairs,from-1
    #[arg(long, value_name = "FORM", value_parser = values::form(), value_delimiter = ',', ignore_case = true)]
    read_as: Vec<Form>,
}

impl ReadFlags {
    pub fn read_as(&self) -> ReadAs {
        ReadAs::new(&self.read_as)
    }
}

/// A graph from a file.
#[derive(Debug, Args)]
pub struct GraphFlags {
    /// A graph in place of the board, on which a token moves: a list or CSV of edges, a matrix, DOT, GraphML,
    /// graph6, DIMACS, TSPLIB .hcp and more; - for standard input
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// The format of that file [default: as its name or its text shows]
    #[arg(long, value_name = "FORMAT", requires = "graph", value_parser = graph_format())]
    graph_format: Option<GraphFormat>,
}

fn graph_format() -> impl TypedValueParser<Value = GraphFormat> {
    PossibleValuesParser::new(GraphFormat::ALL.map(|format| format.0)).map(|name| {
        GraphFormat::ALL
            .into_iter()
            .find(|format| format.0 == name)
            .map_or(GraphFormat::Table, |format| format.1)
    })
}

impl GraphFlags {
    pub fn read(&self) -> Result<Option<Board>> {
        let read = |path: &Path| {
            let reading = graph::read(&input::read_file(path)?, path, self.graph_format)
                .map_err(|error| error.within(format_args!("{path:?}")))?;
            reading.notes.into_iter().for_each(output::note);
            Ok(reading.board)
        };
        self.graph.as_deref().map(read).transpose()
    }
}

/// Holes and joined edges.
#[derive(Debug, Args)]
pub struct BoardFlags {
    /// Make these cells holes, like a1,h8, "(0,0) (7,7)", d4:e5 or corners, or a file of them; may
    /// be repeated
    #[arg(long, value_name = "CELLS")]
    omit: Vec<String>,
    /// Keep only the first K cells, taken file by file from a1
    #[arg(long, value_name = "K")]
    first_cells: Option<usize>,
    /// Join opposite edges, into a cylinder or a torus
    #[arg(long, value_name = "EDGES", value_parser = values::wrap(), ignore_case = true)]
    wrap: Option<Wrap>,
    #[command(flatten)]
    read: ReadFlags,
}

impl BoardFlags {
    pub fn read_as(&self) -> ReadAs {
        self.read.read_as()
    }

    pub fn apply(&self, mut board: Board, read_as: &ReadAs) -> Result<Board> {
        self.omit.iter().try_for_each(|_| board.require_cells("--omit"))?;
        self.wrap.iter().try_for_each(|_| board.require_cells("--wrap"))?;
        for holes in &self.omit {
            // A region wins over a file of that name.
            let read = |text: &str| input::read_holes(text, &board, read_as);
            let is_word = holes.chars().all(char::is_alphanumeric);
            let reading = match is_word.then(|| read(holes)) {
                Some(Ok(region)) => region,
                _ => read(&input::text_argument(holes)?)?,
            };
            reading.note("the holes").inspect(|note| output::note(note));
            board = board.without(reading.cells)?;
        }
        if let Some(kept) = self.first_cells {
            board.require_flat("--first-cells")?;
            let mut cells: Vec<_> = board.cells().collect();
            ensure!(
                kept <= cells.len(),
                Input,
                "the {board} board has fewer than {kept} cells: choose a larger one, or lower --first-cells"
            );
            cells.sort_by_key(|cell| cell.col);
            board = board.without(cells.split_off(kept))?;
        }
        Ok(match self.wrap {
            Some(wrap) => board.wrapped(wrap),
            None => board,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.omit.is_empty() && self.first_cells.is_none() && self.wrap.is_none()
    }
}
