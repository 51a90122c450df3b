//! The eight turns and reflections of a square, and the groups of them that a user can ask for.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Cell;
use crate::kernel::graph::{Element, Group, Subset};

/// A turn or reflection of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Transform {
    Identity,
    QuarterTurn,
    HalfTurn,
    ThreeQuarterTurn,
    /// Swaps the first file with the last.
    LeftRight,
    /// Swaps the first rank with the last.
    UpDown,
    /// Reflects in the diagonal through a1.
    Diagonal,
    Antidiagonal,
}

impl Transform {
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::QuarterTurn,
        Self::HalfTurn,
        Self::ThreeQuarterTurn,
        Self::LeftRight,
        Self::UpDown,
        Self::Diagonal,
        Self::Antidiagonal,
    ];

    /// The dihedral group of the square, numbered as in [`Self::ALL`].
    pub fn group() -> &'static Group {
        static SQUARE: LazyLock<Group> = LazyLock::new(|| {
            let apply =
                |element, &cell: &Cell| Transform::from(element).apply(cell, Cell::new(3, 3));
            Group::of_action(8, Cell::new(0, 1), apply)
        });
        &SQUARE
    }

    /// Whether ranks become files, which only a square allows.
    pub fn swaps_axes(self) -> bool {
        !matches!(self, Self::Identity | Self::HalfTurn | Self::LeftRight | Self::UpDown)
    }

    /// The image of a cell in the rectangle from a1 to `last`.
    pub fn apply(self, Cell { row, col }: Cell, last: Cell) -> Cell {
        let (far_row, far_col) = (last.row - row, last.col - col);
        Cell::from(match self {
            Self::Identity => (row, col),
            Self::QuarterTurn => (col, far_row),
            Self::HalfTurn => (far_row, far_col),
            Self::ThreeQuarterTurn => (far_col, row),
            Self::LeftRight => (row, far_col),
            Self::UpDown => (far_row, col),
            Self::Diagonal => (col, row),
            Self::Antidiagonal => (far_col, far_row),
        })
    }
}

impl From<Transform> for Element {
    fn from(transform: Transform) -> Self {
        Self(transform as u8)
    }
}

impl From<Element> for Transform {
    fn from(element: Element) -> Self {
        Self::ALL[usize::from(element.0)]
    }
}

/// A symmetry that solutions must have. They may have others too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Symmetry {
    /// A turn by 180 degrees.
    HalfTurn,
    /// A turn by 90 degrees.
    QuarterTurn,
    /// The mirror that swaps the first file with the last.
    LeftRight,
    /// The mirror that swaps the first rank with the last.
    UpDown,
    /// Both of those mirrors.
    BothMirrors,
    /// The mirror along the diagonal through a1.
    Diagonal,
    /// The mirror along the other diagonal.
    Antidiagonal,
    /// Both diagonal mirrors.
    BothDiagonals,
    /// All eight turns and reflections.
    Full,
    /// A half turn that keeps the direction of a closed tour.
    Eulerian,
    /// A half turn that reverses the direction of a closed tour.
    Bergholtian,
}

impl Symmetry {
    pub(crate) const ALL: [Self; 11] = [
        Self::HalfTurn,
        Self::QuarterTurn,
        Self::LeftRight,
        Self::UpDown,
        Self::BothMirrors,
        Self::Diagonal,
        Self::Antidiagonal,
        Self::BothDiagonals,
        Self::Full,
        Self::Eulerian,
        Self::Bergholtian,
    ];

    /// The whole group, the identity first.
    pub(crate) fn group(self) -> &'static [Transform] {
        use Transform as T;
        match self {
            Self::HalfTurn | Self::Eulerian | Self::Bergholtian => &[T::Identity, T::HalfTurn],
            Self::QuarterTurn => &[T::Identity, T::QuarterTurn, T::HalfTurn, T::ThreeQuarterTurn],
            Self::LeftRight => &[T::Identity, T::LeftRight],
            Self::UpDown => &[T::Identity, T::UpDown],
            Self::BothMirrors => &[T::Identity, T::HalfTurn, T::LeftRight, T::UpDown],
            Self::Diagonal => &[T::Identity, T::Diagonal],
            Self::Antidiagonal => &[T::Identity, T::Antidiagonal],
            Self::BothDiagonals => &[T::Identity, T::HalfTurn, T::Diagonal, T::Antidiagonal],
            Self::Full => &T::ALL,
        }
    }

    /// The group of an optional symmetry: the identity alone if there is none.
    pub(crate) fn group_of(symmetry: Option<Self>) -> &'static [Transform] {
        symmetry.map_or(&[Transform::Identity], Self::group)
    }

    /// The same, as a subgroup of [`Transform::group`].
    pub(crate) fn subgroup(symmetry: Option<Self>) -> Subset {
        Self::group_of(symmetry).iter().copied().collect()
    }

    /// The symmetry that is this subgroup, unless it is trivial.
    pub(crate) fn of_subgroup(subgroup: Subset) -> Option<Self> {
        Self::ALL.into_iter().find(|&symmetry| Self::subgroup(Some(symmetry)) == subgroup)
    }

    /// Whether it speaks of direction, which only a closed tour has.
    pub(crate) fn needs_closed_tour(self) -> bool {
        matches!(self, Self::Eulerian | Self::Bergholtian)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::HalfTurn => "half-turn",
            Self::QuarterTurn => "quarter-turn",
            Self::LeftRight => "left-right",
            Self::UpDown => "up-down",
            Self::BothMirrors => "both-mirrors",
            Self::Diagonal => "diagonal",
            Self::Antidiagonal => "antidiagonal",
            Self::BothDiagonals => "both-diagonals",
            Self::Full => "full",
            Self::Eulerian => "eulerian",
            Self::Bergholtian => "bergholtian",
        }
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_group_is_closed_under_composition() {
        let (cell, last) = (Cell::new(0, 1), Cell::new(4, 4));
        for symmetry in Symmetry::ALL {
            let orbit: Vec<_> = symmetry.group().iter().map(|t| t.apply(cell, last)).collect();
            for transform in symmetry.group() {
                assert!(
                    orbit.iter().all(|&c| orbit.contains(&transform.apply(c, last))),
                    "{symmetry}"
                );
            }
        }
    }
}
