//! Drawing the best placements uniformly.
//!
//! The placements with a piece on a spot come before those without, so a count tells on which side
//! a rank lies. Once few are left, they are listed. So whatever can be counted can be drawn.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::count::count;
use super::list::{self, Visit};
use super::problem::{Problem, variable};
use crate::algo::uniform::Ranks;
use crate::kernel::constraint::{Constraint, Lit};
use crate::kernel::error::{Result, bail};
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::Spot;
use crate::run::Run;

const METHOD: &str = "a uniform draw";
/// To list so many placements for each rank costs less than to count further.
const LISTED_PER_RANK: usize = 256;

/// Visits so many independent draws. Each orbit under the group has the same chance.
pub fn draw(problem: &Problem, up_to: Subset, draws: u64, run: &Run, visit: Visit) -> Result<()> {
    let counted = count(problem, None, METHOD, run)?;
    if counted.count == BigUint::ZERO {
        return Ok(());
    }
    let mut spots: Vec<_> = problem.spots().collect();
    spots.retain(|&spot| problem.leader(problem.demanded, spot) == spot);
    spots.sort_by_key(|&spot| problem.layout.position(spot));
    let order = Order { problem, spots, score: counted.score, total: &counted.count, run };

    let mut ranks = Ranks::new(vec![counted.count.clone()], problem.spot_count() as usize, run);
    let mut left = draws;
    while left > 0 {
        let wanted = left.saturating_mul(up_to.order().into());
        for placement in ranks.batch(wanted, |_, ranks| order.unrank(ranks))? {
            if left == 0 || !list::leads_its_orbit(problem, up_to, &placement) {
                continue;
            }
            left -= 1;
            if visit(&placement, METHOD)?.is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// The placements of a problem, in the order of the spots that they fill.
struct Order<'a> {
    problem: &'a Problem,
    spots: Vec<Spot>,
    score: Option<i64>,
    total: &'a BigUint,
    run: &'a Run,
}

impl Order<'_> {
    /// The placements of these ranks, which are in order.
    fn unrank(&self, ranks: Vec<BigUint>) -> Result<Vec<Vec<Spot>>> {
        // What the first spots hold, how many placements agree, and the ranks among those.
        let mut pending = vec![(Vec::new(), self.total.clone(), ranks)];
        let mut placements = Vec::new();
        while let Some((decided, total, mut ranks)) = pending.pop() {
            self.run.check()?;
            if ranks.is_empty() {
                continue;
            }
            if total <= (LISTED_PER_RANK * ranks.len()).into() {
                placements.extend(self.listed(&self.restricted(&decided), &ranks)?);
                continue;
            }
            let Some(&spot) = self.spots.get(decided.len()) else {
                bail!(Failed, "fewer placements exist than were counted")
            };
            let [without, with] =
                [false, true].map(|value| [&decided[..], &[variable(spot).lit(value)]].concat());
            let filled = count(&self.restricted(&with), self.score, METHOD, self.run)?.count;
            let rest = ranks.split_off(ranks.partition_point(|rank| *rank < filled));
            let rest = rest.into_iter().map(|rank| rank - &filled).collect();
            pending.extend([(without, total - &filled, rest), (with, filled, ranks)]);
        }
        Ok(placements)
    }

    /// The problem with these literals true, and so with no symmetry but the demanded one.
    fn restricted(&self, literals: &[Lit]) -> Problem {
        let fixing =
            |literal: &Lit| Constraint::exactly(literal.is_positive().into(), [literal.var()]);
        self.problem.restricted(literals.iter().map(fixing))
    }

    fn listed(&self, problem: &Problem, ranks: &[BigUint]) -> Result<Vec<Vec<Spot>>> {
        let (mut placements, mut listed) = (Vec::new(), 0);
        list::for_each(problem, Subset::TRIVIAL, self.run, &mut |placement, _| {
            while ranks.get(placements.len()).and_then(BigUint::to_u64) == Some(listed) {
                placements.push(placement.to_vec());
            }
            listed += 1;
            let is_done = placements.len() == ranks.len();
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(placements)
    }
}
