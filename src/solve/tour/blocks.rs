//! Weights from a flow: sets of vertices that need more moves than they can get, or exactly as
//! many.
//!
//! The double cover has a left and a right copy of each vertex, and joins each left copy to the
//! right copies of its neighbours. It has two colours whatever the graph, and it has a 2-factor
//! exactly when the degree constraints have a fractional solution. Take a set of copies that no
//! alternating trail leaves. With weight 1 on its left copies and -1 on its right ones, the degree
//! constraints sum to an inequality that the factor meets with nothing to spare, or fails if a left
//! copy is not full.

use super::find::{Candidates, TwoFactor};
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::constraint::Var;
use crate::kernel::error::Result;
use crate::kernel::lower::tour::TourModel;
use crate::run::Run;

/// Shortages compared, to report the smallest.
const SHORTAGES_COMPARED: usize = 12;
const UNSEEN: u32 = u32::MAX;

type Weights = Vec<(u32, i64)>;

/// Vertex `v` has the left copy `v` and the right copy `half + v`.
pub struct DoubleCover {
    graph: Candidates,
    half: u32,
}

impl DoubleCover {
    /// The cover of the edges that the trail has not ruled out.
    pub fn new(model: &TourModel, trail: &Trail) -> Self {
        Self::of_first(model.vertex_count(), model, trail)
    }

    /// The same without the hub, as if the tour had to be closed.
    pub fn without_hub(model: &TourModel, trail: &Trail) -> Self {
        Self::of_first(model.graph.vertex_count(), model, trail)
    }

    fn of_first(half: u32, model: &TourModel, trail: &Trail) -> Self {
        let free = |copy: u32| {
            let across = if copy < half { half } else { 0 };
            let is_free = move |link: &&(u32, Var)| link.0 < half && trail.value(link.1).is_none();
            model.links(copy % half).iter().filter(is_free).map(move |link| link.0 + across)
        };
        let used = model.edges().filter(|edge| edge.1 < half && trail.value(edge.2) == Some(true));
        let pinned = used.flat_map(|(u, v, _)| [(u, half + v), (v, half + u)]).collect();
        Self { graph: Candidates::new(2 * half, free, pinned), half }
    }

    /// A factor that is full if it can be; and if not, the weights of a small set that shows why.
    pub fn fill(&self, run: &Run) -> Result<(TwoFactor<'_>, Option<Weights>)> {
        let (mut factor, mut random) = (TwoFactor::new(&self.graph), run.random(0));
        let mut shortages = Vec::new();
        for (count, copy) in
            factor.filling_order().into_iter().filter(|&copy| copy < self.half).enumerate()
        {
            if count % 1024 == 0 {
                run.check()?;
            }
            if !factor.fill(copy, &mut random) {
                let left = factor.outer_vertices();
                let follows = self.alternating(&factor);
                let right = left.iter().flat_map(|&copy| self.successors(&follows, copy));
                shortages.push(self.weights(left.iter().copied().chain(right).collect()));
                if shortages.len() == SHORTAGES_COMPARED {
                    break;
                }
            }
        }
        Ok((factor, shortages.into_iter().min_by_key(Vec::len)))
    }

    /// The weights of all that alternating trails reach from the left copies that stay short. Every
    /// largest factor gives the same set. It is empty if the factor is full.
    pub fn whole_shortage(&self, run: &Run) -> Result<Weights> {
        let (mut factor, mut random) = (TwoFactor::new(&self.graph), run.random(0));
        let mut reached = Vec::new();
        for copy in factor.filling_order().into_iter().filter(|&copy| copy < self.half) {
            if !factor.fill(copy, &mut random) {
                run.check()?;
                reached.push(copy);
            }
        }
        let (follows, mut is_reached) =
            (self.alternating(&factor), vec![false; 2 * self.half as usize]);
        reached.iter().for_each(|&copy| is_reached[copy as usize] = true);
        let mut next = 0;
        while let Some(&copy) = reached.get(next) {
            next += 1;
            let is_new = |&other: &u32| !std::mem::replace(&mut is_reached[other as usize], true);
            reached.extend(self.successors(&follows, copy).filter(is_new));
        }
        Ok(self.weights(reached))
    }

    /// Where an alternating trail goes next: by an unused edge from the left, a used one from the
    /// right.
    fn alternating<'a>(&self, factor: &'a TwoFactor) -> impl Fn(u32, u32) -> bool + 'a {
        let half = self.half;
        move |copy, other| factor.uses(copy, other) != (copy < half)
    }

    fn successors<'a>(
        &'a self,
        follows: &'a impl Fn(u32, u32) -> bool,
        copy: u32,
    ) -> impl Iterator<Item = u32> + 'a {
        self.graph.free.neighbours(copy).iter().copied().filter(move |&other| follows(copy, other))
    }

    fn weights(&self, mut copies: Vec<u32>) -> Weights {
        copies.sort_unstable_by_key(|&copy| (copy % self.half, copy));
        copies.dedup();
        let vertices = copies
            .chunk_by(|a, b| a % self.half == b % self.half)
            .filter(|copies| copies.len() == 1);
        vertices
            .map(|copies| (copies[0] % self.half, if copies[0] < self.half { 1 } else { -1 }))
            .collect()
    }

    /// The weights of the sets in which every move of a left copy, used or not, stays inside:
    /// vertices A whose moves all lead to as many vertices B. The smallest first.
    pub fn letterings(&self, factor: &TwoFactor) -> Vec<Weights> {
        let follows = |copy: u32, other: u32| copy < self.half || factor.uses(copy, other);
        let mut letterings = self.blocks(&follows, true);
        letterings.retain(|weights| weights.iter().map(|weight| weight.1).sum::<i64>() >= 0);
        letterings
    }

    /// The weights of the strong components that some trail enters. Each is tight once those before
    /// it have been applied. With `innermost`, only those that no trail leaves, the smallest first.
    pub fn tight_blocks(&self, factor: &TwoFactor, innermost: bool) -> Vec<Weights> {
        self.blocks(&self.alternating(factor), innermost)
    }

    fn blocks(&self, follows: &impl Fn(u32, u32) -> bool, innermost: bool) -> Vec<Weights> {
        let (blocks, block_of) = self.strong_components(follows);
        let (mut entered, mut left) = (vec![false; blocks.len()], vec![false; blocks.len()]);
        for copy in 0..2 * self.half {
            for other in self
                .successors(follows, copy)
                .filter(|&other| block_of[other as usize] != block_of[copy as usize])
            {
                left[block_of[copy as usize] as usize] = true;
                entered[block_of[other as usize] as usize] = true;
            }
        }
        let wanted = blocks
            .into_iter()
            .enumerate()
            .filter(|&(block, _)| entered[block] && !(innermost && left[block]));
        let mut weights: Vec<_> = wanted.map(|(_, copies)| self.weights(copies)).collect();
        if innermost {
            weights.sort_by_key(Vec::len);
        }
        weights
    }

    /// Tarjan's algorithm. A component comes after all those that it leads to.
    fn strong_components(&self, follows: &impl Fn(u32, u32) -> bool) -> (Vec<Vec<u32>>, Vec<u32>) {
        let copies = 2 * self.half as usize;
        let (mut place, mut block_of) = (vec![UNSEEN; copies], vec![UNSEEN; copies]);
        let (mut blocks, mut open, mut path) = (Vec::new(), Vec::new(), Vec::new());
        for root in 0..2 * self.half {
            let mut entering = (place[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(copy) = entering.take() {
                    place[copy as usize] = open.len() as u32;
                    path.push((copy, open.len() as u32, self.successors(follows, copy)));
                    open.push(copy);
                }
                let Some((copy, lowest, successors)) = path.last_mut() else { break };
                match successors.next() {
                    Some(next) if place[next as usize] == UNSEEN => entering = Some(next),
                    Some(next) if block_of[next as usize] == UNSEEN => {
                        *lowest = place[next as usize].min(*lowest)
                    }
                    Some(_) => {}
                    None => {
                        let (copy, lowest) = (*copy, *lowest);
                        path.pop();
                        if lowest == place[copy as usize] {
                            let members = open.split_off(lowest as usize);
                            members.iter().for_each(|&member| {
                                block_of[member as usize] = blocks.len() as u32
                            });
                            blocks.push(members);
                        } else if let Some(parent) = path.last_mut() {
                            parent.1 = parent.1.min(lowest);
                        }
                    }
                }
            }
        }
        (blocks, block_of)
    }
}
