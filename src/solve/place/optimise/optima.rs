//! Every solution that reaches a score, by branch and cut. It suits optima that are few.
//!
//! The search skips the images of what it has searched, so each solution comes with its whole
//! orbit.

use rustc_hash::FxHashSet;

use super::strategies::start_branch_and_cut;
use crate::algo::portfolio::Outlook;
use crate::algo::pseudo_boolean::{Decision, DenseSearch};
use crate::kernel::constraint::Var;
use crate::kernel::error::Result;
use crate::kernel::lower::place::Spot;
use crate::run::Run;
use crate::solve::place::automorphisms::{FEW, automorphisms};
use crate::solve::place::problem::Problem;

/// With more solutions than this, another counter does better.
const MAX_SOLUTIONS: usize = 1 << 20;

pub struct Optima<'a> {
    problem: &'a Problem,
    search: DenseSearch,
    symmetries: Vec<Vec<Var>>,
    pub found: FxHashSet<Vec<Spot>>,
    /// Whether `found` holds them all.
    pub is_complete: bool,
}

impl<'a> Optima<'a> {
    /// `None` if the problem is too large.
    pub fn new(problem: &'a Problem, floor: Option<i64>) -> Option<Self> {
        let symmetries =
            DenseSearch::suits(&problem.system).then(|| automorphisms(problem, FEW))?;
        let mut search = start_branch_and_cut(problem, floor, symmetries.clone());
        search.list_solutions();
        Some(Self { problem, search, symmetries, found: FxHashSet::default(), is_complete: false })
    }

    pub fn advance(&mut self, work: u64, run: &Run) -> Result<Outlook> {
        let end = self.search.work().saturating_add(work);
        while self.search.work() < end && !self.is_complete {
            match self.search.advance(end - self.search.work(), run)? {
                Decision::Solution(solution) => self.add_orbit(self.problem.placement(&solution)),
                Decision::Refuted(_) => self.is_complete = true,
                Decision::Undecided => {}
            }
            if self.found.len() > MAX_SOLUTIONS {
                return Ok(Outlook::Retired);
            }
        }
        Ok(self.search.remaining_work().map_or(Outlook::Share(0.0), Outlook::Remaining))
    }

    fn add_orbit(&mut self, placement: Vec<Spot>) {
        let mut pending = vec![placement];
        while let Some(placement) = pending.pop()
            && self.found.len() <= MAX_SOLUTIONS
        {
            if self.found.contains(&placement) {
                continue;
            }
            for images in &self.symmetries {
                let mut image: Vec<_> =
                    placement.iter().map(|&spot| images[spot as usize].number() - 1).collect();
                image.sort_unstable();
                pending.push(image);
            }
            self.found.insert(placement);
        }
    }
}
