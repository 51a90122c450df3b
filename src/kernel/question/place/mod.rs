//! Placement questions. A [`PlaceQuestion`] is a shorthand for a [`Puzzle`] with one army.

mod direction;
mod puzzle;
mod rule;
mod score;
mod statement;
mod words;

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use direction::Direction;
pub use puzzle::{Army, MAX_ARMIES, MAX_SYMBOLS, Objective, Puzzle};
pub use rule::{Armies, Limits, Occupants, Region, Rule};
pub use score::{Fraction, Scoring};
pub use words::{COPY_MARK, PLACEMENTS};

use super::Question;
use crate::kernel::board::{Board, Cell, Piece, Symmetry};
use crate::kernel::error::{Result, bail, ensure};

/// How many pieces to place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Amount {
    /// As many as possible.
    Most,
    /// As few as possible.
    Fewest,
    /// Any number, none included.
    Any,
    /// This many, the fixed ones included.
    #[serde(untagged)]
    Exactly(u64),
}

/// A placement of one kind of piece. Riders are blocked as in chess.
///
/// ```
/// use boardsat::{Amount, Options, PlaceQuestion};
/// let mut question = PlaceQuestion::new("queen".parse()?, "8".parse()?);
/// question.pieces = Amount::Exactly(8);
/// question.fixed = vec!["a1".parse()?];
/// let answer = boardsat::count(&question.into(), &Options::default())?;
/// assert_eq!(answer.count, Some(4u32.into()));
/// # Ok::<(), boardsat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlaceQuestion {
    /// The kind of piece.
    pub piece: Piece,
    /// The board.
    #[serde(flatten)]
    pub board: Board,
    /// How many pieces.
    pub pieces: Amount,
    /// Whether every cell must be occupied or attacked.
    pub dominate: bool,
    /// How many others each piece may attack; any number if `None`.
    pub attacks_at_most: Option<u64>,
    /// Cells that must hold a piece.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixed: Vec<Cell>,
    /// A symmetry that the placement must have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symmetry: Option<Symmetry>,
    /// Set by [`Question::reaching`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reach: Option<Fraction>,
}

impl PlaceQuestion {
    /// The most pieces of which none attacks another. Set the fields to ask for something else.
    pub fn new(piece: Piece, board: Board) -> Self {
        Self {
            piece,
            board,
            pieces: Amount::Most,
            dominate: false,
            attacks_at_most: Some(0),
            fixed: Vec::new(),
            symmetry: None,
            reach: None,
        }
    }

    fn puzzle(&self) -> Puzzle {
        let mut army = Army::new(self.piece.to_string(), Some(self.piece.clone()));
        army.fixed = self.fixed.iter().copied().collect();
        if let Amount::Exactly(count) = self.pieces {
            army.count = Limits::exactly(count);
        }
        let armies = Armies::from([0]);
        let peace = self.attacks_at_most.map(|most| Rule::Attacks {
            each: armies.clone(),
            within: Region::default(),
            targets: Occupants { armies: armies.clone(), empty: false },
            times: Limits { at_least: 0, at_most: Some(most) },
        });
        let cover = self.dominate.then(|| Rule::Attacked {
            each: Occupants { armies: Armies::new(), empty: true },
            within: Region::default(),
            by: armies,
            times: Limits { at_least: 1, at_most: None },
        });
        Puzzle {
            rules: peace.into_iter().chain(cover).collect(),
            goal: match self.pieces {
                Amount::Most => Some(Objective::Most),
                Amount::Fewest => Some(Objective::Fewest),
                Amount::Any | Amount::Exactly(_) => None,
            },
            symmetry: self.symmetry,
            reach: self.reach,
            ..Puzzle::new(self.board.clone(), vec![army])
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let mut seen = BTreeSet::new();
        for cell in &self.fixed {
            ensure!(seen.insert(cell), Input, "{cell} is fixed twice: name each cell once");
        }
        self.puzzle().validate()
    }
}

impl Question {
    /// The puzzle that a placement question is, or stands for.
    pub(crate) fn puzzle(&self) -> Result<Cow<'_, Puzzle>> {
        match self {
            Self::Place(question) => Ok(Cow::Owned(question.puzzle())),
            Self::Puzzle(puzzle) => Ok(Cow::Borrowed(puzzle)),
            _ => bail!(Failed, "this is not a placement question"),
        }
    }
}
