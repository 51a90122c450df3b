//! Theorems for every board: their statements, and what the checker makes of forged ones.

mod command_line;
mod forged;
mod known;
mod pictures;
mod reasons;
mod statements;

use boardsat::{Board, Options, Theorem, TheoremQuestion, TourQuestion, Verdict};

fn theorem(piece: &str, closed: bool, rows: Option<u32>) -> Theorem {
    let mut question = TheoremQuestion::new(piece.parse().unwrap());
    (question.closed, question.rows) = (closed, rows);
    boardsat::theorem(&question, &options()).unwrap_or_else(|error| panic!("{question:?}: {error}"))
}

fn options() -> Options {
    let mut options = Options::default();
    options.threads = Some(1);
    options
}

/// What `tour` says of one board.
fn searched(about: &TheoremQuestion, rows: u32, cols: u32) -> Verdict {
    let mut question = TourQuestion::new(about.piece.clone(), Board::new(rows, cols).unwrap());
    (question.closed, question.squares) = (about.closed, about.squares);
    match boardsat::solve(&question.into(), &options()) {
        Ok(answer) => answer.verdict,
        Err(error) if error.to_string().contains("no cell of the colour") => Verdict::No,
        Err(error) => panic!("{rows}x{cols}: {error}"),
    }
}
