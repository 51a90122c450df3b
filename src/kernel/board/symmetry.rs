//! The 8 turns and reflections of a square, the 48 of a cube, and the groups of them that a user
//! can ask for.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Cell;
use crate::kernel::graph::{Element, Group, Subset};

/// A turn or reflection of the board. The first eight move each layer within itself.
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
    /// The element of a cube with this number n, from 8. It is the transform n mod 8; then, if n /
    /// 8 is odd, the swap of the first layer with the last; and then n / 16 thirds of a turn.
    Spatial(u8),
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

    pub const OF_CUBE: [Self; 48] = {
        let (mut all, mut number) = ([Self::Identity; 48], 0);
        while number < all.len() {
            all[number] = if number < 8 { Self::ALL[number] } else { Self::Spatial(number as u8) };
            number += 1;
        }
        all
    };

    /// The full octahedral group, numbered as in [`Self::OF_CUBE`].
    pub fn cube_group() -> &'static Group {
        static CUBE: LazyLock<Group> = LazyLock::new(|| {
            let last = Cell::new(5, 5).in_layer(5);
            let apply = |element, &cell: &Cell| Transform::from(element).apply(cell, last);
            Group::of_action(48, Cell::new(0, 1).in_layer(2), apply)
        });
        &CUBE
    }

    /// The dihedral group of the square, numbered as in [`Self::ALL`].
    pub fn group() -> &'static Group {
        static SQUARE: LazyLock<Group> = LazyLock::new(|| {
            let apply =
                |element, &cell: &Cell| Transform::from(element).apply(cell, Cell::new(3, 3));
            Group::of_action(8, Cell::new(0, 1), apply)
        });
        &SQUARE
    }

    /// The transform of each layer, whether the layers are reversed, and the thirds of a turn.
    fn parts(self) -> (Self, bool, usize) {
        let Self::Spatial(number) = self else { return (self, false, 0) };
        (Self::ALL[usize::from(number % 8)], number / 8 % 2 == 1, usize::from(number / 16))
    }

    /// Where something that belongs to the layers, the ranks and the files goes, such as their
    /// numbers.
    pub fn permute<T>(self, mut axes: [T; 3]) -> [T; 3] {
        let (flat, _, thirds) = self.parts();
        if !matches!(flat, Self::Identity | Self::HalfTurn | Self::LeftRight | Self::UpDown) {
            axes.swap(1, 2);
        }
        axes.rotate_left(thirds);
        axes
    }

    /// The image of a cell in the rectangle or box from a1 to `last`.
    pub fn apply(self, cell: Cell, last: Cell) -> Cell {
        let ((flat, is_reversed, thirds), [layer, row, col]) = (self.parts(), cell.axes());
        let (far_row, far_col) = (last.row - row, last.col - col);
        let (row, col) = match flat {
            Self::Identity | Self::Spatial(_) => (row, col),
            Self::QuarterTurn => (col, far_row),
            Self::HalfTurn => (far_row, far_col),
            Self::ThreeQuarterTurn => (far_col, row),
            Self::LeftRight => (row, far_col),
            Self::UpDown => (far_row, col),
            Self::Diagonal => (col, row),
            Self::Antidiagonal => (far_col, far_row),
        };
        let mut axes = [if is_reversed { last.axes()[0] - layer } else { layer }, row, col];
        axes.rotate_left(thirds);
        cell.moved_to(axes)
    }
}

impl From<Transform> for Element {
    fn from(transform: Transform) -> Self {
        Self(match transform {
            Transform::Spatial(number) => number,
            flat => Transform::ALL.iter().take_while(|&&other| other != flat).count() as u8,
        })
    }
}

impl From<Element> for Transform {
    fn from(element: Element) -> Self {
        Self::OF_CUBE[usize::from(element.0)]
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
    /// All eight turns and reflections of a square.
    Full,
    /// A half turn that keeps the direction of a closed tour.
    Eulerian,
    /// A half turn that reverses the direction of a closed tour.
    Bergholtian,
    /// A turn of a cube by 120 degrees, about the long diagonal through its first cell.
    ThirdTurn,
    /// The mirror that swaps the first layer with the last.
    FrontBack,
    /// The reflection of a box in its centre.
    Inversion,
    /// All 48 turns and reflections of a cube.
    Cube,
}

impl Symmetry {
    pub(crate) const ALL: [Self; 15] = [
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
        Self::ThirdTurn,
        Self::FrontBack,
        Self::Inversion,
        Self::Cube,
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
            Self::ThirdTurn => &[T::Identity, T::Spatial(16), T::Spatial(32)],
            Self::FrontBack => &[T::Identity, T::Spatial(8)],
            Self::Inversion => &[T::Identity, T::Spatial(10)],
            Self::Cube => &T::OF_CUBE,
        }
    }

    /// The group of an optional symmetry: the identity alone if there is none.
    pub(crate) fn group_of(symmetry: Option<Self>) -> &'static [Transform] {
        symmetry.map_or(&[Transform::Identity], Self::group)
    }

    /// The same, as a subgroup of the board's group.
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
            Self::ThirdTurn => "third-turn",
            Self::FrontBack => "front-back",
            Self::Inversion => "inversion",
            Self::Cube => "cube",
        }
    }
}

/// A different name for each subgroup. One of a cube that cannot be asked for is written as where
/// its generators take the file x, the rank y and the layer z, each measured from the centre.
pub fn subgroup_name(subgroup: Subset) -> String {
    if let Some(symmetry) = Symmetry::of_subgroup(subgroup) {
        return symmetry.name().into();
    }
    let (mut generators, mut reached) = (Vec::new(), Subset::TRIVIAL);
    while let Some(next) = subgroup.iter().find(|&element| !reached.has(element)) {
        generators.push(next);
        // No element is a product of more generators than the group has elements.
        for _ in 0..subgroup.order() {
            let products = generators.iter().flat_map(|&by| {
                reached.iter().map(move |at| Transform::cube_group().compose(by, at))
            });
            reached = reached | products.collect();
        }
    }
    let written = |&element: &Element| {
        let image = Transform::from(element)
            .apply(Cell::new(1, 0).in_layer(2), Cell::new(5, 5).in_layer(5));
        let [z, y, x] = image.axes().map(|at| ["x", "y", "z", "-z", "-y", "-x"][at as usize]);
        format!("({x},{y},{z})")
    };
    if generators.is_empty() { "none".into() } else { generators.iter().map(written).collect() }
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
        let (cell, last) = (Cell::new(0, 1).in_layer(2), Cell::new(5, 5).in_layer(5));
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
