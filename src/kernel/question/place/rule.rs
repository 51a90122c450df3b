//! The rules of a puzzle. Each counts pieces or attacks, and holds the number within limits.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::kernel::board::{Board, Cell, Transform};

/// Some of a puzzle's armies, by their places in its list.
pub type Armies = BTreeSet<usize>;

/// A range of whole numbers, both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// The lower end.
    #[serde(default)]
    pub at_least: u64,
    /// The upper end, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_most: Option<u64>,
}

impl Limits {
    /// This number alone.
    pub const fn exactly(number: u64) -> Self {
        Self { at_least: number, at_most: Some(number) }
    }

    /// From `at_least` to `at_most`, or without end.
    pub const fn new(at_least: u64, at_most: Option<u64>) -> Self {
        Self { at_least, at_most }
    }

    pub(crate) fn admit(self, number: u64) -> bool {
        self.at_least <= number && self.at_most.is_none_or(|most| number <= most)
    }

    /// The one number that the limits admit, if they admit just one.
    pub(crate) fn only(self) -> Option<u64> {
        self.at_most.filter(|&most| most == self.at_least)
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.at_least, self.at_most) {
            (least, None) => write!(f, "at least {least}"),
            (least, Some(most)) if least == most => write!(f, "exactly {most}"),
            (0, Some(most)) => write!(f, "at most {most}"),
            (least, Some(most)) => write!(f, "from {least} to {most}"),
        }
    }
}

/// Picks cells by what stands on them: a piece of one of these armies or, with `empty`, nothing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Occupants {
    /// The armies whose pieces count.
    pub armies: Armies,
    /// Whether an empty cell counts.
    pub empty: bool,
}

impl Occupants {
    /// The pieces of these armies.
    pub fn pieces(armies: impl IntoIterator<Item = usize>) -> Self {
        Self { armies: armies.into_iter().collect(), empty: false }
    }

    pub(crate) fn include(&self, occupant: Option<usize>) -> bool {
        occupant.map_or(self.empty, |army| self.armies.contains(&army))
    }
}

/// Some cells of the board; all of them by default.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Region(Option<BTreeSet<Cell>>);

impl Region {
    /// These cells of the board.
    pub fn new(board: &Board, cells: BTreeSet<Cell>) -> Self {
        Self(Some(cells).filter(|cells| cells.len() < board.cell_count()))
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.0.as_ref().is_none_or(|cells| cells.contains(&cell))
    }

    /// The cells, rank by rank from a1.
    pub(crate) fn cells<'a>(&'a self, board: &'a Board) -> impl Iterator<Item = Cell> + 'a {
        let whole = self.is_whole().then(|| board.cells());
        self.listed().chain(whole.into_iter().flatten())
    }

    /// The cells, unless the region is the whole board.
    pub(crate) fn listed(&self) -> impl Iterator<Item = Cell> + '_ {
        self.0.iter().flatten().copied()
    }

    pub(super) fn image(&self, board: &Board, transform: Transform) -> Self {
        let moved = || self.listed().map(|cell| board.image(transform, cell)).collect();
        Self((!self.is_whole()).then(moved))
    }
}

/// A condition on a placement. Attacks are counted by piece: one that reaches a cell in two ways
/// attacks it once, and none attacks its own cell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Rule {
    /// Each such cell of the region is attacked by so many pieces of these armies.
    Attacked {
        /// What the rule is about.
        each: Occupants,
        /// Where the rule holds.
        #[serde(default, skip_serializing_if = "Region::is_whole")]
        within: Region,
        /// The armies whose attacks count.
        by: Armies,
        /// The numbers allowed.
        times: Limits,
    },
    /// Each piece of these armies in the region attacks so many such cells.
    Attacks {
        /// What the rule is about.
        each: Armies,
        /// Where the rule holds.
        #[serde(default, skip_serializing_if = "Region::is_whole")]
        within: Region,
        /// The attacked cells that count.
        targets: Occupants,
        /// The numbers allowed.
        times: Limits,
    },
    /// The region holds so many pieces of these armies.
    Holds {
        /// Where the rule holds.
        #[serde(default, skip_serializing_if = "Region::is_whole")]
        within: Region,
        /// The armies whose pieces count.
        armies: Armies,
        /// The numbers allowed.
        times: Limits,
    },
}

impl Rule {
    pub(crate) fn within(&self) -> &Region {
        let (Self::Attacked { within, .. }
        | Self::Attacks { within, .. }
        | Self::Holds { within, .. }) = self;
        within
    }

    pub(crate) fn times(&self) -> Limits {
        let (Self::Attacked { times, .. }
        | Self::Attacks { times, .. }
        | Self::Holds { times, .. }) = self;
        *times
    }

    /// Every army that the rule names.
    pub(super) fn armies(&self) -> Armies {
        match self {
            Self::Attacked { each, by, .. } => &each.armies | by,
            Self::Attacks { each, targets, .. } => each | &targets.armies,
            Self::Holds { armies, .. } => armies.clone(),
        }
    }

    pub(super) fn image(&self, board: &Board, transform: Transform) -> Self {
        let mut image = self.clone();
        let (Self::Attacked { within, .. }
        | Self::Attacks { within, .. }
        | Self::Holds { within, .. }) = &mut image;
        *within = within.image(board, transform);
        image
    }
}
