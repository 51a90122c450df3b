//! A certificate for a bound that a search reached without one.
//!
//! The rows with the demand for a better score are refuted again, by the methods that leave a
//! record. Unless a proof was asked for, they get only a moment.

use super::Search;
use crate::cnf::{self, System};
use crate::encode::place::estimate_literals;
use crate::error::{Result, bail};
use crate::run::{Method, SolverChoice};
use crate::search::place::relaxation::Relaxation;
use crate::search::zero_one::{BranchAndCut, Decision, Ledger, NoLazyRows, Resolver};

/// The simplex method is not tried on more rows.
pub const MAX_SIMPLEX_ROWS: usize = 6000;
/// What a conflict costs the solver, in units of about a nanosecond.
pub const WORK_PER_CONFLICT: u64 = 25_000;
/// The work given to each method when no proof was asked for.
const MOMENT: u64 = 1 << 23;

/// A search of the system, steered by its last row if that is the demand.
pub fn branch_and_cut(system: &System, has_demand: bool) -> BranchAndCut<'_> {
    let ledger = Ledger::new(system);
    if has_demand {
        BranchAndCut::toward(ledger, system.rows.len() as u32 - 1)
    } else {
        BranchAndCut::new(ledger, &[])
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
        let literals = estimate_literals(&system.rows);
        let mut relaxation = Relaxation::new(self.model);
        let mut simplex = (is_auto && system.rows.len() <= MAX_SIMPLEX_ROWS)
            .then(|| branch_and_cut(&system, self.best.is_some()));
        let (mut resolver, mut work) = (None, MOMENT);
        let keeps_budget = options.solver == SolverChoice::Cadical;
        loop {
            if is_auto {
                self.relax(&mut relaxation, work)?;
            }
            if self.certified.0 == self.bound {
                return Ok(());
            }
            let mut decision = match &mut simplex {
                Some(simplex) => simplex.advance(&mut NoLazyRows, work, self.run)?,
                None => Decision::Undecided,
            };
            // A solver that keeps to no budget has its one turn after the others have had theirs.
            let is_due =
                !is_auto || if keeps_budget { literals * 100 <= work } else { work >= MOMENT << 7 };
            if is_due && matches!(decision, Decision::Undecided) {
                cnf::require_size(literals)?;
                let resolver = match &mut resolver {
                    Some(resolver) => resolver,
                    None => resolver.insert(Resolver::new(Ledger::new(&system), self.run)?),
                };
                decision = resolver.advance(
                    &mut NoLazyRows,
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
