//! Boards with layers, and graphs from files.

mod boxes;
mod files;
mod graphs;
mod known;

use boardsat::{Answer, Options, Question};

fn options() -> Options {
    let mut options = Options::default();
    options.threads = Some(1);
    options
}

fn solve(question: impl Into<Question>) -> Answer {
    boardsat::solve(&question.into(), &options()).unwrap()
}

fn number(count: Option<boardsat::BigUint>) -> u64 {
    count.unwrap().try_into().unwrap()
}

fn count(question: impl Into<Question>) -> u64 {
    number(boardsat::count(&question.into(), &options()).unwrap().count)
}
