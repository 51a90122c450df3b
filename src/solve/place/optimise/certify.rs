//! A certificate for a bound that a search reached without one.
//!
//! The constraints with the demand for a better score are refuted again, by the methods that leave
//! a record. Unless a proof was asked for, they get only a moment.

use super::Search;
use crate::algo::pseudo_boolean::{BranchAndCut, Decision, NoLazyConstraints, SatSearch, Trail};
use crate::kernel::constraint::{self, System};
use crate::kernel::error::{Result, bail};
use crate::run::Method;
use crate::sat::encode::place::estimate_literals;
use crate::sat::solver::keeps_budget;
use crate::solve::place::relaxation::Relaxation;

/// The simplex method is not tried on more constraints.
pub const MAX_SIMPLEX_CONSTRAINTS: usize = 6000;
/// What a conflict costs the solver, in units of about a nanosecond.
pub const WORK_PER_CONFLICT: u64 = 25_000;
/// The work given to each method when no proof was asked for.
const MOMENT: u64 = 1 << 23;

/// A search of the system, steered by its last constraint if that is the demand.
pub fn branch_and_cut(system: &System, has_demand: bool) -> BranchAndCut<'_> {
    let trail = Trail::new(system);
    if has_demand {
        BranchAndCut::toward(trail, system.constraints.len() as u32 - 1)
    } else {
        BranchAndCut::new(trail, &[])
    }
}

impl Search<'_> {
    pub(super) fn certify(&mut self) -> Result<()> {
        let options = self.run.options();
        let is_auto = options.method == Method::Auto;
        let is_small = Relaxation::cost(self.model) <= MOMENT;
        if self.certified.0 == self.bound || !(options.proof || (is_auto && is_small)) {
            return Ok(());
        }
        let system = self.model.system_with(self.floor());
        let literals = estimate_literals(&system.constraints);
        let mut relaxation = Relaxation::new(self.model);
        let mut simplex = (is_auto && system.constraints.len() <= MAX_SIMPLEX_CONSTRAINTS)
            .then(|| branch_and_cut(&system, self.best.is_some()));
        let (mut sat_search, mut work) = (None, MOMENT);
        let keeps_budget = keeps_budget(self.run);
        loop {
            if is_auto {
                self.relax(&mut relaxation, work)?;
            }
            if self.certified.0 == self.bound {
                return Ok(());
            }
            let mut decision = match &mut simplex {
                Some(simplex) => simplex.advance(&mut NoLazyConstraints, work, self.run)?,
                None => Decision::Undecided,
            };
            // A solver that keeps to no budget has its one turn after the others have had theirs.
            let is_due =
                !is_auto || if keeps_budget { literals * 100 <= work } else { work >= MOMENT << 7 };
            if is_due && matches!(decision, Decision::Undecided) {
                constraint::require_size(literals)?;
                let sat_search = match &mut sat_search {
                    Some(sat_search) => sat_search,
                    None => sat_search.insert(SatSearch::new(Trail::new(&system), self.run)?),
                };
                decision = sat_search.advance(
                    &mut NoLazyConstraints,
                    Some(2 * work / WORK_PER_CONFLICT),
                    self.run,
                )?;
            }
            match decision {
                Decision::Solution(_) => bail!(
                    Failed,
                    "two methods disagree on the bound, which is a defect in boardsat"
                ),
                Decision::Refuted(steps) => {
                    self.certified = (self.bound, steps);
                    return Ok(());
                }
                Decision::Undecided if options.proof => work = work.saturating_mul(2).min(1 << 40),
                Decision::Undecided => return Ok(()),
            }
        }
    }
}
