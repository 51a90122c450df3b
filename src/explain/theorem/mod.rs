//! A theorem in words: its statement, and the reason for each of its cases.

mod families;
mod noes;
mod statement;
mod tours;

pub use families::Answers;
pub use statement::statement;

use std::ops::Range;

use serde::Serialize;

use super::Figure;
use crate::kernel::board::{Cell, file_name};
use crate::kernel::error::Result;
use crate::kernel::theorem::{Family, TheoremProof};

/// The reason for one case, or for several that are alike.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Section {
    pub title: String,
    /// The rule of the certificate.
    pub kind: &'static str,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub figure: Option<Plate>,
}

/// One board of a family, with the part that repeats.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Plate {
    /// Its ranks and files.
    pub board: [u32; 2],
    /// The ranks and the files that repeat. Either may be empty.
    pub repeats: [Range<u32>; 2],
    #[serde(flatten)]
    pub marks: Figure,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tour: Vec<Cell>,
}

impl Plate {
    /// The board with so many copies, in which the parts that repeat begin at `middle`.
    fn new(family: Family, copies: [u32; 2], middle: [u32; 2]) -> Self {
        let (board, steps) = (family.board(copies), family.steps());
        let repeats = [0, 1].map(|axis| middle[axis]..middle[axis] + steps[axis]);
        let part = |range: &Range<u32>, noun: &str, name: fn(u32) -> String| match range.len() {
            0 => None,
            1 => Some(format!("{noun} {}", name(range.start))),
            _ => Some(format!("{noun}s {} to {}", name(range.start), name(range.end - 1))),
        };
        let ranks = part(&repeats[0], "rank", |row| (row + 1).to_string());
        let parts: Vec<_> = ranks.into_iter().chain(part(&repeats[1], "file", file_name)).collect();
        let caption =
            format!("The {}x{} board. What repeats: {}.", board[0], board[1], parts.join(", and "));
        Self { board, repeats, marks: Figure { caption, ..Figure::default() }, tour: Vec::new() }
    }
}

/// The reasons for a certificate that the checker has accepted: first the noes, then the tours.
pub fn sections(proof: &TheoremProof) -> Result<Vec<Section>> {
    Ok([noes::sections(proof)?, tours::sections(proof)?].concat())
}
