//! The language of a puzzle file's rules: its text, its syntax tree and its words for the board.
//!
//! [`Expressions`] are parsed texts. With the [`Vocabulary`] of a kind of question they resolve to
//! a [`Program`], in which each name has its meaning. Two interpreters read a program, and share
//! nothing else: `lower::expression` turns it into constraints, and `check::expression` evaluates
//! it on a solution. Most words are not built in, but defined in the language, in `prelude.txt`.

mod geometry;
mod parse;
mod resolve;
mod source;
mod syntax;

pub use geometry::{Moves, Point};
pub use resolve::{Program, Vocabulary};
pub(crate) use source::fault;
pub use source::{Expressions, Fault, Outcome, Place, Source, Stages};
pub use syntax::{
    Clause, Expr, Function, Meaning, Node, Number, Operator, Pattern, Relation, Site,
};

/// Steps in working out the expressions of one puzzle. A step is a node of the tree or an item of a
/// list.
pub const MAX_STEPS: u64 = 100_000_000;
/// Nodes inside each other, through all definitions. The interpreters recurse on them.
pub const MAX_DEPTH: usize = 120;
/// Items in one list.
pub const MAX_ITEMS: usize = 4_000_000;
/// The size of any numerator or denominator.
pub const MAX_NUMBER: u64 = 1 << 60;
