//! Branch and cut on a sparse basis, for what is too large for a tableau. It starts again whenever
//! the floor rises.

use super::branch_and_cut::METHOD;
use super::tuning::{MAX_SIMPLEX_CONSTRAINTS, SPARSE_BRANCHING_SHARE};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::algo::pseudo_boolean::{BranchAndCut, DenseSearch, NoLazyConstraints, Trail};
use crate::run::Run;

pub fn build(Given { problem, .. }: Given<'_>) -> Option<impl Strategy<Knowledge>> {
    let constraints = problem.system.constraints.len();
    if DenseSearch::suits(&problem.system) || constraints > MAX_SIMPLEX_CONSTRAINTS {
        return None;
    }
    let mut search: Option<(Option<i64>, BranchAndCut)> = None;
    // A node may take far longer than a slice, which later slices pay for.
    let mut debt = 0u64;

    Some(move |known: &mut Knowledge, work: u64, run: &Run| {
        let floor = known.incumbent.floor();
        search.take_if(|search| search.0 != floor);
        let (_, search) = search.get_or_insert_with(|| {
            let trail = Trail::owning(problem.system_with(floor));
            match floor {
                Some(_) => (floor, BranchAndCut::toward(trail, constraints as u32)),
                None => (floor, BranchAndCut::new(trail, &[])),
            }
        });
        let (before, allowed) = (search.work(), work.saturating_sub(debt));
        known.note(problem, search.advance(&mut NoLazyConstraints, allowed, run)?, METHOD)?;
        debt = (debt + search.work() - before).saturating_sub(work);
        let is_proving = known.incumbent.needs_certificate();
        Ok(if is_proving { Outlook::EVEN } else { Outlook::Share(SPARSE_BRANCHING_SHARE) })
    })
}
