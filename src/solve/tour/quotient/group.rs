//! Sets of turns and reflections, and the little group theory that counting needs.

use std::sync::LazyLock;

use crate::kernel::board::{Board, Cell, Symmetry, Transform};

/// The transform that does `second` after `first`.
fn compose(second: Transform, first: Transform) -> Transform {
    static TABLE: LazyLock<[[Transform; 8]; 8]> = LazyLock::new(|| {
        // No transform but the identity fixes this cell, so its image tells them apart.
        let (board, cell) = (Board::new(4, 4).expect("4x4 is a board"), Cell::new(0, 1));
        Transform::ALL.map(|second| {
            Transform::ALL.map(|first| {
                let image = board.image(second, board.image(first, cell));
                let both = Transform::ALL.into_iter().find(|&t| board.image(t, cell) == image);
                both.expect("the transforms are a group")
            })
        })
    });
    TABLE[second as usize][first as usize]
}

/// The transform that undoes this one. Four of any transform make the identity.
pub fn inverse(transform: Transform) -> Transform {
    compose(transform, compose(transform, transform))
}

/// A set of transforms: mostly a group, but also a class of conjugates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Group(u8);

impl FromIterator<Transform> for Group {
    fn from_iter<I: IntoIterator<Item = Transform>>(transforms: I) -> Self {
        Self(transforms.into_iter().fold(0, |bits, transform| bits | 1 << transform as u8))
    }
}

impl Group {
    pub const TRIVIAL: Self = Self(1 << Transform::Identity as u8);

    pub fn of(symmetry: Option<Symmetry>) -> Self {
        Symmetry::group_of(symmetry).iter().copied().collect()
    }

    pub fn generated_by(generators: impl IntoIterator<Item = Transform>) -> Self {
        let mut group = Self(Self::from_iter(generators).0 | Self::TRIVIAL.0);
        loop {
            let products = group.iter().flat_map(|a| group.iter().map(move |b| compose(a, b)));
            match products.collect() {
                same if same == group => return group,
                larger => group = larger,
            }
        }
    }

    pub fn iter(self) -> impl Iterator<Item = Transform> + Clone {
        Transform::ALL.into_iter().filter(move |&transform| self.has(transform))
    }

    pub fn has(self, transform: Transform) -> bool {
        self.0 >> transform as u8 & 1 == 1
    }

    pub fn order(self) -> u32 {
        self.0.count_ones()
    }

    pub fn holds(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// What fixes the image under `by` of something that this fixes.
    pub fn conjugate(self, by: Transform) -> Self {
        self.iter().map(|transform| compose(by, compose(transform, inverse(by)))).collect()
    }

    /// The subgroups, the larger first. Each has two generators or fewer.
    pub fn subgroups(self) -> Vec<Self> {
        let pairs =
            self.iter().flat_map(|a| self.iter().take_while(move |&b| b <= a).map(move |b| [a, b]));
        let mut groups: Vec<_> = pairs.map(Self::generated_by).collect();
        groups.sort_unstable_by_key(|group| (8 - group.order(), *group));
        groups.dedup();
        groups
    }

    pub fn is_cyclic(self) -> bool {
        self.iter().any(|transform| Self::generated_by([transform]) == self)
    }

    /// The members that are the square of a member.
    pub fn squares(self) -> Self {
        self.iter().map(|transform| compose(transform, transform)).collect()
    }

    /// The members of order two, in classes of conjugates.
    pub fn involution_classes(self) -> Vec<Self> {
        let class =
            |t| self.iter().flat_map(|by| Self::from_iter([t]).conjugate(by).iter()).collect();
        let involutions = self.iter().filter(|&t| Self::generated_by([t]).order() == 2);
        let mut classes: Vec<Self> = involutions.map(class).collect();
        classes.sort_unstable();
        classes.dedup();
        classes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_square_has_ten_subgroups_and_three_classes_of_involutions() {
        let full = Group::of(Some(Symmetry::Full));
        let orders: Vec<_> = full.subgroups().into_iter().map(Group::order).collect();
        assert_eq!(orders, [8, 4, 4, 4, 2, 2, 2, 2, 2, 1]);
        assert_eq!(full.involution_classes().len(), 3);
        let [across, upright] = [Symmetry::LeftRight, Symmetry::UpDown].map(Some).map(Group::of);
        assert_eq!(across.conjugate(Transform::QuarterTurn), upright);
    }
}
