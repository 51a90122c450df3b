//! Subtour cuts, derived from the flow.
//!
//! A set without the root must be fed from outside, so some edge crosses its border. Its degrees
//! sum to an even number, so two do.

use super::Sides;
use super::log::{Derivation, Id, Log};
use crate::kernel::constraint::Var;
use crate::kernel::lower::tour::TourModel;
use crate::sat::linear::flow::Flow;

pub struct Cuts<'a> {
    pub model: &'a TourModel<'a>,
    pub flow: &'a Flow,
    /// Of the model's constraints, and then the flow's.
    pub sides: &'a [Sides],
}

impl Cuts<'_> {
    fn lower(&self, number: u32) -> Id {
        self.sides[number as usize][0].expect("the constraint has a lower limit")
    }

    fn upper(&self, number: u32) -> Id {
        self.sides[number as usize][1].expect("the constraint has an upper limit")
    }

    /// "An edge crosses, or the set has the root, or its named vertex is skipped."
    fn is_fed(&self, set: &[u32], named: Option<u32>) -> Derivation {
        let (model, flow) = (self.model, self.flow);
        let is_outside = |vertex: u32| set.binary_search(&vertex).is_err();
        let mut sum = Derivation::default();
        for &vertex in set {
            sum = flow.keeps[vertex as usize]
                .iter()
                .fold(sum, |sum, &at| sum.plus(self.lower(at), 1));
            let links = model.links(vertex).iter().enumerate();
            for (place, &(other, _)) in links.filter(|(_, link)| is_outside(link.0)) {
                sum = sum.plus(self.lower(flow.limit(vertex, place)), 1);
                let outflow = flow.between(model, vertex, other).times(1);
                sum = outflow.map(|bit| bit.0).fold(sum, Derivation::weakened);
            }
        }
        // Each skipped vertex needs a unit less. The named one is left to say so; or else too few
        // may be skipped for that to matter.
        let skips =
            |vertices: Vec<u32>| vertices.into_iter().filter_map(|vertex| model.skip(vertex));
        if let (None, Some(limit)) = (named, model.skip_constraint) {
            let others = (0..model.vertex_count()).filter(|&vertex| is_outside(vertex)).collect();
            sum = sum.plus(self.upper(limit), 1);
            sum = skips(others).fold(sum, |sum, skip| sum.plus_axiom(skip.positive(), 1));
        } else {
            let others = set.iter().copied().filter(|&vertex| Some(vertex) != named).collect();
            sum = skips(others).fold(sum, |sum, skip| sum.plus_axiom(skip.negative(), 1));
        }
        sum.divided(flow.capacity.unsigned_abs())
    }

    /// The constraint of a `cut` step.
    pub fn derive(
        &self,
        log: &mut Log,
        set: &[u32],
        inside: Option<u32>,
        outside: Option<u32>,
    ) -> Id {
        let (model, flow) = (self.model, self.flow);
        let rest = (0..model.vertex_count()).filter(|vertex| set.binary_search(vertex).is_err());
        let rest: Vec<u32> = rest.collect();
        let with_skips = |sum: Derivation, named: &[Option<u32>]| {
            let skips = named.iter().flatten().filter_map(|&vertex| model.skip(vertex));
            skips.map(Var::positive).fold(sum, |sum, skip| sum.plus_axiom(skip, 1))
        };

        log.comment(&format!("Two edges cross the border of {} vertices.", set.len()));
        let has_root = set.iter().any(|&vertex| flow.keeps[vertex as usize].is_none());
        let one_crosses = match flow.one_root {
            None if has_root => with_skips(self.is_fed(&rest, outside), &[inside]),
            None => with_skips(self.is_fed(set, inside), &[outside]),
            Some(one_root) => {
                let both =
                    self.is_fed(set, inside).plus(log.derive(self.is_fed(&rest, outside)), 1);
                with_skips(both.plus(self.upper(one_root), 1), &[inside, outside]).divided(2)
            }
        };

        let smaller = if set.len() <= rest.len() { set } else { &rest };
        let sum = with_skips(one_crosses, &[inside, outside]);
        let even = smaller.iter().fold(sum, |sum, &vertex| sum.plus(self.upper(vertex), 1));
        let even = even.divided(2).times(2);
        log.derive(smaller.iter().fold(even, |sum, &vertex| sum.plus(self.lower(vertex), 1)))
    }
}
