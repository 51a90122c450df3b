//! What a tour question may ask beyond its ends and its symmetry.

use std::fmt;
use std::str::FromStr;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::TourQuestion;
use super::place::Objective;
use crate::kernel::board::{Cell, quoted};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::expression::Expressions;

/// A title names this many moves of a list.
const MAX_NAMED_MOVES: usize = 6;

/// Conditions on a tour. The default sets none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TourConditions {
    /// Moves that it must make, in either direction.
    #[serde(default, rename = "use", skip_serializing_if = "Vec::is_empty")]
    pub used: Vec<(Cell, Cell)>,
    /// Moves that it may not make, in either direction.
    #[serde(default, rename = "avoid", skip_serializing_if = "Vec::is_empty")]
    pub avoided: Vec<(Cell, Cell)>,
    /// Numbers from 1, each with the cell that has it. Beside clues, `from` is number 1 and `to` is
    /// the last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clues: Vec<(u32, Cell)>,
    /// How many cells to visit, rather than all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub length: Option<Length>,
    /// Whether a count or a list takes a tour and its reverse apart.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub directed: bool,
    /// Rules and a goal, which come from a puzzle file.
    #[serde(default, skip_serializing_if = "Expressions::is_empty")]
    pub(crate) expressions: Expressions,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) goal: Option<Objective>,
}

/// The number of cells on a path or circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Length {
    /// Two or more on a path, and three or more on a circuit.
    Any,
    /// So many or more.
    AtLeast(u32),
    /// Exactly so many.
    #[serde(untagged)]
    Exactly(u32),
}

impl Length {
    /// The fewest cells that it allows. A circuit has three all the same.
    pub(crate) fn least(self) -> u32 {
        match self {
            Self::Any => 2,
            Self::AtLeast(cells) | Self::Exactly(cells) => cells.max(1),
        }
    }

    pub(crate) fn admits(self, cells: u32) -> bool {
        cells >= self.least() && !matches!(self, Self::Exactly(wanted) if cells != wanted)
    }
}

impl FromStr for Length {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        match (text.parse(), text.strip_suffix("..").map(str::parse)) {
            (Ok(cells), _) => Ok(Self::Exactly(cells)),
            (_, Some(Ok(cells))) => Ok(Self::AtLeast(cells)),
            _ if text.eq_ignore_ascii_case("any") => Ok(Self::Any),
            _ => bail!(
                Input,
                "{} is no length: give a number of cells like 20, a least number like 20.., or any",
                quoted(text)
            ),
        }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("of any length"),
            Self::AtLeast(cells) => write!(f, "of {cells} or more cells"),
            Self::Exactly(1) => f.write_str("of 1 cell"),
            Self::Exactly(cells) => write!(f, "of {cells} cells"),
        }
    }
}

impl TourConditions {
    /// Each condition in a few words, for a title.
    pub(super) fn phrases(&self) -> impl Iterator<Item = String> {
        let moves = |verb: &str, moves: &[(Cell, Cell)]| {
            let names = moves.iter().map(|(from, to)| format!("{from}-{to}"));
            match moves.len() {
                0 => None,
                1..=MAX_NAMED_MOVES => Some(format!("{verb} {}", Vec::from_iter(names).join(" "))),
                many => Some(format!("{verb} {many} given moves")),
            }
        };
        let clues = match self.clues[..] {
            [] => None,
            [(number, cell)] => Some(format!("with {number} on {cell}")),
            _ => Some(format!("with {} clues", self.clues.len())),
        };
        let length = self.length.map(|length| length.to_string());
        let directed = self.directed.then(|| "directed".to_string());
        [length, moves("using", &self.used), moves("avoiding", &self.avoided), clues, directed]
            .into_iter()
            .flatten()
    }
}

impl TourQuestion {
    /// Whether a solution may leave cells out.
    pub(crate) fn may_skip(&self) -> bool {
        self.longest || self.conditions.length.is_some()
    }

    /// The clues, among them `from` as number 1 if there are others.
    pub(crate) fn clues(&self) -> impl Iterator<Item = (u32, Cell)> + '_ {
        let clues = &self.conditions.clues;
        clues.iter().copied().chain(self.from.filter(|_| !clues.is_empty()).map(|cell| (1, cell)))
    }

    /// Whether the path, as it is written, has the numbers that the clues give.
    pub(crate) fn fits_clues(&self, cells: &[Cell]) -> bool {
        let ends_well = self.to.is_none_or(|to| cells.last() == Some(&to));
        self.conditions.clues.is_empty()
            || (ends_well
                && self.clues().all(|(number, cell)| cells.get(number as usize - 1) == Some(&cell)))
    }

    /// The same moves, written so that they fit the clues if they can.
    pub(crate) fn as_numbered(&self, mut cells: Vec<Cell>) -> Vec<Cell> {
        let Some((number, cell)) = self.clues().next() else { return cells };
        let place = cells.iter().position(|&other| other == cell);
        if let Some(place) = place.filter(|_| self.closed && number as usize <= cells.len()) {
            cells.rotate_left(place);
            cells.rotate_right(number as usize - 1);
        }
        if self.fits_clues(&cells) { cells } else { self.reversed(cells) }
    }

    /// The same moves in the other direction. A circuit keeps its first clue, or else its start.
    pub(crate) fn reversed(&self, mut cells: Vec<Cell>) -> Vec<Cell> {
        cells.reverse();
        if self.closed && !cells.is_empty() {
            let kept = self.clues().next().map_or(0, |clue| clue.0 as usize - 1);
            let shift = (2 * kept + 1) % cells.len();
            cells.rotate_right(shift);
        }
        cells
    }

    /// In how many directions, one or two, each solution of so many cells meets the question.
    pub(crate) fn directions(&self, cells: u32) -> u32 {
        let (cells, mut numbers) = (u64::from(cells), self.clues().map(|clue| u64::from(clue.0)));
        let is_reversible = if self.closed {
            let first = numbers.next().unwrap_or(1);
            numbers.all(|number| (2 * number.abs_diff(first)).is_multiple_of(cells))
        } else {
            cells > 1 && self.named_cells().count() == 0 && numbers.all(|at| 2 * at == cells + 1)
        };
        1 + u32::from(is_reversible)
    }

    pub(super) fn validate_conditions(&self) -> Result<()> {
        let TourConditions { used, avoided, clues, length, .. } = &self.conditions;
        let squares = self.toured_squares();
        let require = |setting: &'static str, cell: Cell| {
            self.board.require(cell)?;
            ensure!(
                squares.include(cell),
                Input,
                Field(setting),
                "the setting `{setting}` names {cell}, which has not the colour that is toured"
            );
            Ok(())
        };

        let can_move = self.piece.mover(&self.board);
        for (setting, moves) in [("use", used), ("avoid", avoided)] {
            for &(from, to) in moves {
                require(setting, from).and(require(setting, to))?;
                ensure!(
                    can_move(from, to),
                    Input,
                    Field(setting),
                    "the setting `{setting}` names {from}-{to}, which is not {}",
                    self.board
                        .graph()
                        .map_or(format!("a move of the {}", self.piece), |_| "an edge".into())
                );
            }
        }

        let (mut cell_of, mut numbered) = (FxHashMap::default(), FxHashSet::default());
        for &(number, cell) in clues {
            require("clues", cell)?;
            ensure!(number > 0, Input, "the clue on {cell} is 0: the first cell has the number 1");
            ensure!(numbered.insert(cell), Input, "{cell} has two clues: keep one");
            if let Some(other) = cell_of.insert(number, cell) {
                bail!(Input, "the clue {number} stands on both {other} and {cell}: keep one");
            }
        }

        ensure!(
            length.is_none() || !self.longest,
            Input,
            Field("length"),
            "the setting `length` and the setting `longest` both say how long: drop one"
        );
        if let Some(Length::Exactly(cells)) = *length {
            ensure!(
                cells > 0,
                Input,
                Field("length"),
                "a path has at least one cell: raise the setting `length`"
            );
            ensure!(
                cells > 2 || !self.closed,
                Input,
                Field("length"),
                "a circuit has at least three cells: raise the setting `length`"
            );
        }
        self.validate_rules()
    }
}
