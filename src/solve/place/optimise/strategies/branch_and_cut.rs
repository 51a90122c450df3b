//! Branch and cut, as a strategy. It starts again whenever the floor rises.

use super::tuning::{BRANCH_AND_CUT_SHARE, MAX_SIMPLEX_CONSTRAINTS};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::algo::pseudo_boolean::{BranchAndCut, NoLazyConstraints, Trail};
use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::place::problem::Problem;

pub struct Branching<'a> {
    problem: &'a Problem,
    /// With the floor that it asks for.
    search: Option<(Option<i64>, BranchAndCut<'a>)>,
}

pub fn build(Given { problem, .. }: Given<'_>) -> Option<Branching<'_>> {
    let is_small = problem.system.constraints.len() <= MAX_SIMPLEX_CONSTRAINTS;
    is_small.then_some(Branching { problem, search: None })
}

impl Strategy<Knowledge> for Branching<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        let (problem, floor) = (self.problem, known.incumbent.floor());
        self.search.take_if(|search| search.0 != floor);
        let (_, search) = self.search.get_or_insert_with(|| {
            let trail = Trail::owning(problem.system_with(floor));
            let search = match floor {
                Some(_) => BranchAndCut::toward(trail, problem.system.constraints.len() as u32),
                None => BranchAndCut::new(trail, &[]),
            };
            (floor, search)
        });
        known.note(
            problem,
            search.advance(&mut NoLazyConstraints, work, run)?,
            "branch and cut",
        )?;
        let is_proving = known.incumbent.needs_certificate();
        Ok(if is_proving { Outlook::EVEN } else { Outlook::Share(BRANCH_AND_CUT_SHARE) })
    }
}
