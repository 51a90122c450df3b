//! Counting up to symmetry, by the stabiliser that each solution has.
//!
//! The solutions that a subgroup fixes are those whose stabiliser includes it. So, from the largest
//! subgroup down, subtraction gives the number with each stabiliser exactly (Möbius inversion). A
//! stabiliser tells the size of the orbit. Summed, this is Burnside's lemma.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::{CheckedSub, Zero};

use crate::kernel::error::Result;
use crate::kernel::graph::{Group, Subset};

/// A difference of counts. Only the partial sums of a shard can fall short.
pub fn difference(all: &BigUint, some: &BigUint) -> BigUint {
    all.checked_sub(some).unwrap_or_default()
}

/// The solutions with each stabiliser, from those that each subgroup fixes. The larger come first.
pub fn by_stabiliser(fixed: impl IntoIterator<Item = (Subset, BigUint)>) -> Vec<(Subset, BigUint)> {
    let mut exact: Vec<(Subset, BigUint)> = Vec::new();
    for (subgroup, count) in fixed {
        let larger = exact.iter().filter(|other| other.0.includes(subgroup)).map(|other| &other.1);
        exact.push((subgroup, difference(&count, &larger.sum())));
    }
    exact
}

/// How many of a solution's images under `acting` have the `demanded` symmetry, as it has.
pub fn solutions_in_orbit(
    group: &Group,
    acting: Subset,
    demanded: Subset,
    stabiliser: Subset,
) -> u32 {
    let keeping = acting.filter(|by| group.conjugate(stabiliser, by).includes(demanded));
    keeping.order() / (stabiliser & acting).order()
}

/// The orbits whose members have conjugate stabilisers.
pub struct OrbitClass {
    /// The least of those.
    pub stabiliser: Subset,
    /// The images in each orbit.
    pub size: u32,
    pub count: BigUint,
}

/// The orbits under `acting` that hold a solution with the `demanded` symmetry, the largest first.
/// `fixed_by` counts the solutions that a subgroup fixes, and is asked once for conjugate ones.
pub fn orbits(
    group: &Group,
    acting: Subset,
    demanded: Subset,
    mut fixed_by: impl FnMut(Subset) -> Result<BigUint>,
) -> Result<Vec<OrbitClass>> {
    let class_of = |subgroup| {
        acting.iter().map(|by| group.conjugate(subgroup, by)).fold(subgroup, Subset::min)
    };
    let mut fixed: Vec<(Subset, BigUint)> = Vec::new();
    for subgroup in group.subgroups_between(demanded, acting | demanded) {
        let count = match fixed.iter().find(|other| class_of(other.0) == class_of(subgroup)) {
            Some(conjugate) => conjugate.1.clone(),
            None => fixed_by(subgroup)?,
        };
        fixed.push((subgroup, count));
    }

    let mut solutions = BTreeMap::<Subset, BigUint>::new();
    for (stabiliser, count) in by_stabiliser(fixed).into_iter().filter(|exact| !exact.1.is_zero()) {
        *solutions.entry(class_of(stabiliser)).or_default() += count;
    }
    let class = |(stabiliser, solutions): (Subset, BigUint)| OrbitClass {
        stabiliser,
        size: acting.order() / (stabiliser & acting).order(),
        count: solutions / solutions_in_orbit(group, acting, demanded, stabiliser),
    };
    let mut classes: Vec<_> = solutions.into_iter().map(class).collect();
    classes.sort_by_key(|class| (!class.size, !class.stabiliser.order()));
    Ok(classes)
}
