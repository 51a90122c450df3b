//! The subgroups of a finite group, and counting up to symmetry.

pub mod burnside;
pub mod mirror;
pub mod search;

use std::cmp::Reverse;

use crate::kernel::graph::{Element, Group, Subset};

impl Group {
    pub fn generated_by(&self, generators: impl IntoIterator<Item = Element>) -> Subset {
        let mut found = Subset::from_iter(generators) | Subset::TRIVIAL;
        loop {
            let products = found.iter().flat_map(|a| found.iter().map(move |b| self.compose(a, b)));
            match products.collect() {
                same if same == found => return found,
                larger => found = larger,
            }
        }
    }

    /// What fixes the image under `by` of something that `subset` fixes.
    pub fn conjugate(&self, subset: Subset, by: Element) -> Subset {
        let back = self.inverse(by);
        subset.iter().map(|element| self.compose(by, self.compose(element, back))).collect()
    }

    /// The subgroups of `most` that include the subgroup `least`, the larger first.
    pub fn subgroups_between(&self, least: Subset, most: Subset) -> Vec<Subset> {
        let (mut found, mut next) = (vec![least], 0);
        while let Some(&smaller) = found.get(next) {
            next += 1;
            for element in most.iter().filter(|&element| !smaller.has(element)) {
                let larger = self.generated_by(smaller.iter().chain([element]));
                if !found.contains(&larger) {
                    found.push(larger);
                }
            }
        }
        found.sort_unstable_by_key(|&subgroup| (Reverse(subgroup.order()), subgroup));
        found
    }

    /// A subgroup's elements of order two, in its conjugacy classes.
    pub fn involution_classes(&self, subgroup: Subset) -> Vec<Subset> {
        let class = |element: Element| {
            let alone = Subset::from_iter([element]);
            subgroup.iter().flat_map(|by| self.conjugate(alone, by).iter()).collect()
        };
        let involutions = subgroup.iter().filter(|&element| self.period(element) == 2);
        let mut classes: Vec<Subset> = involutions.map(class).collect();
        classes.sort_unstable();
        classes.dedup();
        classes
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;

    /// The 48 symmetries of a cube: an order of the axes, and a sign for each.
    fn apply(Element(number): Element, point: &[i32; 3]) -> [i32; 3] {
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let sign = |axis: usize| if number >> axis & 1 == 1 { -1 } else { 1 };
        std::array::from_fn(|axis| sign(axis) * point[orders[usize::from(number / 8)][axis]])
    }

    #[test]
    fn a_cube_has_98_subgroups_and_22_ways_to_mark_its_corners() {
        let (cube, all) = (Group::of_action(48, [1, 2, 3], apply), (0..48).map(Element).collect());
        assert_eq!(cube.subgroups_between(Subset::TRIVIAL, all).len(), 98);
        assert_eq!(cube.involution_classes(all).len(), 5);

        let corners = (0..8).map(|signs| apply(Element(signs), &[1, 1, 1]));
        let fixed = |subgroup: Subset| {
            let leads = |at: &[i32; 3]| subgroup.iter().all(|by| apply(by, at) >= *at);
            Ok(BigUint::from(1u32 << corners.clone().filter(leads).count()))
        };
        let classes = burnside::orbits(&cube, all, Subset::TRIVIAL, fixed).unwrap();
        assert_eq!(classes.iter().map(|class| &class.count).sum::<BigUint>(), 22u32.into());
    }
}
