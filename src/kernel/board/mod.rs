//! Cells, boards, pieces, move graphs and symmetries, with their notation.
//!
//! A board is flat, has layers, or is a graph whose vertices are its cells.

mod cell;
mod graph;
mod grid;
mod named_graph;
mod piece;
mod places;
mod segment;
mod symbol;
mod symmetry;
mod vector;

pub use cell::{Cell, file_name};
pub use graph::{MoveGraph, move_bound};
pub use grid::{Board, Squares, Wrap};
pub use named_graph::{NamedGraph, require_graph_size};
pub use piece::Piece;
pub use places::Places;
pub use segment::segments_cross;
pub use symmetry::{Symmetry, Transform, subgroup_name};
pub use vector::Vector;

/// At most 40 characters of what a user typed, in quotes and safe to print.
pub fn quoted(text: &str) -> String {
    let mut shown: String = text.chars().take(40).collect();
    if shown.len() < text.len() {
        shown.push_str("...");
    }
    format!("{shown:?}")
}

/// The candidate that `typed` is most likely a misspelling of.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(64).collect::<String>().to_lowercase();
    candidates
        .into_iter()
        .map(|name| (strsim::damerau_levenshtein(&typed, name), name))
        .filter(|&(distance, name)| distance <= 1 + name.len() / 4)
        .min()
        .map(|(_, name)| name)
}
