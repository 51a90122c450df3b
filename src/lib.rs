//! Tours, placements and puzzles of pieces on a board: witnesses, exact counts and checkable
//! proofs.
//!
//! Build a [`Question`], perhaps with a [`Builder`], and hand it with some [`Options`] to one of these:
//!
//! | Function | Gives |
//! |---|---|
//! | [`solve`] | One solution or the best one, or the reason that there is none. |
//! | [`count`] | The exact number of solutions. |
//! | [`enumerate`] | Each solution in turn. |
//! | [`forced`] | What all solutions agree on. |
//! | [`export`] | A [`Cnf`], to write as DIMACS, or to add your own clauses to and solve. |
//! | [`export_as`], [`veripb`] | The question as OPB, WCNF or LP, and a proof for VeriPB. |
//! | [`survey`] | Open and closed tours over ranges of boards. |
//! | [`sequence`] | A count or an optimum for each n of a range, and its recurrence. |
//! | [`theorem`] | Which rectangles of any size a leaper can tour, with one certificate. |
//! | [`text`], [`picture`] | An answer as the program prints it, and as SVG. |
//!
//! [`check`], [`check_proof`] and [`decode`] verify what came from a file or another solver, and
//! [`check_text`] whatever the program's `check` reads.
//! Questions, answers and proofs have the program's JSON as their `serde` form. The library never
//! prints or exits, and a limit gives [`Verdict::Unknown`], never [`Verdict::No`].
//!
//! ```
//! use boardsat::{Options, TourQuestion, Verdict};
//!
//! let mut tour = TourQuestion::new("knight".parse()?, "6x6".parse()?);
//! tour.closed = true;
//! let (question, options) = (tour.into(), Options::default());
//!
//! let answer = boardsat::solve(&question, &options)?;
//! assert_eq!((answer.verdict, answer.checked), (Verdict::Yes, true));
//! assert_eq!(answer.cells.map(|cells| cells.len()), Some(36));
//! assert_eq!(boardsat::count(&question, &options)?.count, Some(9862u32.into()));
//! # Ok::<(), boardsat::Error>(())
//! ```

// In layers: a module imports only those above it.
mod kernel;
mod run;
mod sat;
mod algo;
mod solve;
mod explain;
mod api;
mod format;
mod cli;

pub use api::answer::{Answer, PlacementDetails, Reason, Verdict};
pub use api::batch::survey::{Entry, Standing, Survey, survey};
pub use api::grid::Grid;
pub use api::sequence::{Recurrence, Sequence, Term, Terms, sequence};
pub use api::{BoardFamily, Theorem, check_theorem, theorem};
pub use api::{
    Checked, Cnf, Literal, Model, VeriPb, check, check_proof, check_refutation, count, decode,
    decode_all, enumerate, export, export_as, forced, solve, veripb,
};
#[doc(hidden)]
pub use cli::{Event, HostedCommand, Status, run_command_line};
pub use format::builder::{Builder, Expr, Pieces};
pub use format::check::{Expectation, Report, check_each, check_text};
pub use format::input::puzzle::archive::built_in_puzzle;
pub use format::picture::picture;
pub use format::text::{Style as TextStyle, text, theorem as theorem_text};
pub use kernel::board::{Board, Cell, Piece, Squares, Symmetry, Wrap};
pub use kernel::check::{Basis, Evidence};
pub use kernel::constraint::Encoding;
pub use kernel::error::{Error, Location, Message, Result, Stop};
pub use kernel::proof::Proof;
pub use kernel::proof::shown::{PlacedPiece, PonderDetails};
pub use kernel::question::place::{
    Amount, Army, Fraction, Limits, Objective, Occupants, Region, Rule,
};
pub use kernel::question::{
    GraphQuestion, KingsQuestion, Length, PlaceQuestion, PonderQuestion, Puzzle, Question,
    TourConditions, TourQuestion,
};
pub use kernel::theorem::{Sides, TheoremProof, TheoremQuestion};
pub use num_bigint::{BigInt, BigUint};
pub use run::{
    CycleEncoding, Headway, Interrupt, Listener, Method, Options, Progress, STRATEGIES,
    SolverChoice, UpTo,
};
pub use sat::encode::ExportFormat;
pub use solve::details::{
    ClassCount, Component, ComponentKind, EndsCount, GraphShape, OrbitClass, Snag, SymmetryClass,
    SymmetryGroup, TourCount, TourDetails,
};

/// Compiles and runs the programs on the manual's page.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
