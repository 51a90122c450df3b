//! Finding and refuting tours and longest paths, and the proofs of it.

mod brute_force;
mod command_line;
mod known;
mod outside;
mod proofs;
mod random;

use boardsat::{Answer, Options, TourQuestion};

fn question(piece: &str, board: &str, closed: bool) -> TourQuestion {
    let mut question = TourQuestion::new(piece.parse().unwrap(), board.parse().unwrap());
    question.closed = closed;
    question
}

fn solve(question: &TourQuestion) -> Answer {
    boardsat::solve(&question.clone().into(), &Options::default())
        .unwrap_or_else(|error| panic!("{question}: {error}"))
}
