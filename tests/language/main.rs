//! The language of expressions: against brute force, published values and careless typing.

#[path = "../support/mod.rs"]
mod support;

mod archive;
mod data;
mod builder;
mod errors;
mod meaning;
mod months;
mod pencil;
mod random;
mod shown;
mod unknowns;
mod wording;
mod words;

use boardsat::{Answer, Options, Question};

fn question(text: &str) -> Question {
    Question::from_puzzle(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn one_thread() -> Options {
    let mut options = Options::default();
    options.threads = Some(1);
    options
}

fn solve(text: &str) -> Answer {
    boardsat::solve(&question(text), &one_thread())
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn count(text: &str) -> u64 {
    let answer = boardsat::count(&question(text), &one_thread());
    answer.unwrap_or_else(|error| panic!("{error}\n{text}")).count.unwrap().try_into().unwrap()
}
