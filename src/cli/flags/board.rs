//! The piece and the board.

use clap::Args;

use super::values;
use crate::format::input;
use crate::kernel::board::{Board, Piece, Wrap};
use crate::kernel::error::Result;

/// The two arguments that `tour`, `place` and `graph` start with, and the board's flags.
#[derive(Debug, Args)]
pub struct PieceOnBoard {
    /// A name such as knight, a leaper 2,3, a rider rider:1,3, or a sum such as queen+knight
    piece: String,
    /// ROWSxCOLS, N for a square, or a file that draws the board with # for a cell and . for a hole
    board: String,
    #[command(flatten)]
    flags: BoardFlags,
}

impl PieceOnBoard {
    pub fn read(&self) -> Result<(Piece, Board)> {
        Ok((self.piece.parse()?, self.flags.apply(input::board_argument(&self.board)?)?))
    }
}

/// Holes and joined edges.
#[derive(Debug, Args)]
pub struct BoardFlags {
    /// Make these cells holes, like a1,h8, "(0,0) (7,7)", d4:e5 or corners; may be repeated
    #[arg(long, value_name = "CELLS")]
    omit: Vec<String>,
    /// Join opposite edges, into a cylinder or a torus
    #[arg(long, value_name = "EDGES", value_parser = values::wrap(), ignore_case = true)]
    wrap: Option<Wrap>,
}

impl BoardFlags {
    pub fn apply(&self, mut board: Board) -> Result<Board> {
        let whole = Board::new(board.rows(), board.cols())?;
        let mut regions = input::Regions::new(&whole);
        for region in &self.omit {
            board = board.without(regions.read(region)?)?;
        }
        Ok(match self.wrap {
            Some(wrap) => board.wrapped(wrap),
            None => board,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.omit.is_empty() && self.wrap.is_none()
    }
}
