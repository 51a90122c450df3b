//! The language of a puzzle file's rules: its text, its syntax tree and its words for the board.
//!
//! [`Expressions`] are parsed texts. With the [`Vocabulary`] of a kind of question they resolve to
//! a [`Program`], in which each name has its meaning. Two interpreters read a program, and share
//! nothing else: `lower::expression` turns it into a model, and `evaluate` evaluates
//! it on a solution. Most words are not built in, but defined in the language, in `prelude.txt`.

mod geometry;
mod memo;
mod parse;
mod prime;
mod resolve;
mod source;
mod syntax;

pub use geometry::{Moves, Point, copies, require_plane, shape};
pub use memo::ByList;
pub use parse::split;
pub use prime::is_prime;
pub use resolve::{Program, Vocabulary};
pub(crate) use source::fault;
pub use source::{Expressions, Fault, Language, Outcome, Place, Source, Stages, words};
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
pub const MAX_NUMBER: u64 = 1 << 62;
