//! One file for each subcommand: its flags, and what it does with them.

mod check;
mod decode;
mod graph;
mod kings;
mod manual;
mod merge;
mod place;
mod ponder;
mod sequence;
mod solve;
mod survey;
mod theorem;
mod tour;

use clap::Subcommand;

use super::Status;
use crate::kernel::error::Result;
use crate::kernel::question::Question;

#[derive(Debug, Subcommand)]
pub enum Command {
    Ponder(ponder::Args),
    Kings(kings::Args),
    Tour(tour::Args),
    Place(place::Args),
    Solve(solve::Args),
    Graph(graph::Args),
    Survey(survey::Args),
    Theorem(theorem::Args),
    Sequence(sequence::Args),
    Check(check::Args),
    Decode(decode::Args),
    Merge(merge::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    /// What it asks, if it is a command that asks one question.
    fn question(&self) -> Option<Result<Question>> {
        Some(match self {
            Self::Ponder(args) => args.question(),
            Self::Kings(args) => args.question(),
            Self::Tour(args) => args.question(),
            Self::Place(args) => args.question(),
            Self::Solve(args) => args.question(),
            Self::Graph(args) => args.question().map(Question::from),
            _ => return None,
        })
    }

    pub(super) fn run(self) -> Result<Status> {
        match self {
            Self::Ponder(args) => args.run(),
            Self::Kings(args) => args.run(),
            Self::Tour(args) => args.run(),
            Self::Place(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Graph(args) => args.run(),
            Self::Survey(args) => args.run(),
            Self::Theorem(args) => args.run(),
            Self::Sequence(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Decode(args) => args.run(),
            Self::Merge(args) => args.run(),
            Self::Completions(args) => args.run(),
            Self::Man(args) => args.run(),
        }
    }
}
