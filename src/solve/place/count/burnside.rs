//! Counting up to symmetry, by the symmetry that each solution has.
//!
//! The solutions that a subgroup fixes are those whose own symmetry contains it. So, from the
//! largest subgroup down, subtraction gives the number with each symmetry exactly. Those that are
//! images of each other make up whole orbits, all of one size. Summed, this is Burnside's lemma.

use num_bigint::BigUint;
use num_traits::{CheckedSub, Zero};

use crate::answer::place::OrbitClass;
use crate::kernel::board::{Symmetry, Transform};
use crate::kernel::error::Result;
use crate::kernel::question::place::Puzzle;

/// A subgroup of the eight turns and reflections; `None` is the identity alone.
type Subgroup = Option<Symmetry>;

fn contains(outer: Subgroup, inner: &[Transform]) -> bool {
    inner.iter().all(|transform| Symmetry::group_of(outer).contains(transform))
}

/// The symmetry of a solution's image, from that of the solution.
fn conjugate(subgroup: Subgroup, by: Transform) -> Subgroup {
    use {Symmetry as S, Transform as T};
    let swaps_diagonals =
        matches!(by, T::QuarterTurn | T::ThreeQuarterTurn | T::LeftRight | T::UpDown);
    subgroup.map(|symmetry| match symmetry {
        S::LeftRight if by.swaps_axes() => S::UpDown,
        S::UpDown if by.swaps_axes() => S::LeftRight,
        S::Diagonal if swaps_diagonals => S::Antidiagonal,
        S::Antidiagonal if swaps_diagonals => S::Diagonal,
        other => other,
    })
}

/// The orbits that hold one of the puzzle's `total` solutions, the largest first. `fixed_by` counts
/// the solutions that have another symmetry in place of the puzzle's own.
pub fn orbits(
    puzzle: &Puzzle,
    total: &BigUint,
    mut fixed_by: impl FnMut(Symmetry) -> Result<BigUint>,
) -> Result<Vec<OrbitClass>> {
    let (symmetries, demanded) = (puzzle.symmetries(), puzzle.group());
    let named = Symmetry::ALL.into_iter().filter(|symmetry| !symmetry.needs_closed_tour());
    let mut subgroups: Vec<Subgroup> = named.map(Some).chain([None]).collect();
    subgroups.sort_by_key(|&subgroup| !Symmetry::group_of(subgroup).len());
    let first_image = |subgroup: Subgroup| {
        let is_image =
            |other: &Subgroup| symmetries.iter().any(|&by| conjugate(subgroup, by) == *other);
        subgroups.iter().copied().find(is_image).flatten()
    };
    let has_both =
        |&subgroup: &Subgroup| contains(subgroup, &symmetries) && contains(subgroup, demanded);
    let widest = subgroups.iter().copied().rfind(has_both).flatten();
    let matters = |&subgroup: &Subgroup| {
        contains(subgroup, demanded) && contains(widest, Symmetry::group_of(subgroup))
    };

    // Each subgroup, with the solutions that have that symmetry and no more.
    let mut exact: Vec<(Subgroup, BigUint)> = Vec::new();
    for subgroup in subgroups.iter().copied().filter(matters) {
        let twin = exact.iter().find(|other| first_image(other.0) == first_image(subgroup));
        let count = match twin {
            Some(twin) => twin.1.clone(),
            None => {
                let fixed = subgroup
                    .filter(|_| subgroup != puzzle.symmetry)
                    .map_or(Ok(total.clone()), &mut fixed_by)?;
                let larger =
                    exact.iter().filter(|other| contains(other.0, Symmetry::group_of(subgroup)));
                // Only the partial sums of a shard can fall short.
                fixed.checked_sub(&larger.map(|other| &other.1).sum()).unwrap_or_default()
            }
        };
        exact.push((subgroup, count));
    }

    let mut classes = Vec::new();
    for &class in &subgroups {
        let members = exact.iter().filter(|member| first_image(member.0) == class);
        let solutions: BigUint = members.map(|member| &member.1).sum();
        if !solutions.is_zero() {
            let fixing = symmetries.iter().filter(|&&by| contains(class, &[by])).count();
            let showing =
                symmetries.iter().filter(|&&by| contains(conjugate(class, by), demanded)).count();
            classes.push(OrbitClass {
                symmetry: class.map_or("none", Symmetry::name).into(),
                size: (symmetries.len() / fixing) as u32,
                count: solutions * fixing / showing,
            });
        }
    }
    classes.sort_by_key(|class| !class.size);
    Ok(classes)
}
