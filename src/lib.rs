//! Tours, placements and puzzles of pieces on a board.

// In layers: a module imports only those above it.
mod decimal;
mod error;
mod limits;

mod board;
mod question;
mod proof;
mod answer;
mod input;
mod run;

mod cnf;
mod model;
mod encode;
mod verify;

mod sat;
mod search;
mod engine;
mod batch;

mod render;
mod cli;

pub use answer::{Answer, Reason, Verdict};
pub use board::{Board, Cell, Piece, Squares, Symmetry, Wrap};
#[doc(hidden)]
pub use cli::run_command_line;
pub use engine::{count, enumerate, solve};
pub use error::{Error, Result, Stop};
pub use proof::Proof;
pub use question::{
    GraphQuestion, KingsQuestion, PlaceQuestion, PonderQuestion, Puzzle, Question, TourQuestion,
};
pub use run::{Interrupt, Method, Options, Progress, SolverChoice};
