//! Implied constraints for an export, each verified by the checker.

use crate::algo::pseudo_boolean::{Contradiction, Trail};
use crate::kernel::check::refutation::{Checker, CutRule};
use crate::kernel::constraint::{Constraint, System};
use crate::kernel::error::{Error, Result};
use crate::kernel::proof::Step;

/// What a search has learnt about a system: the values on its trail; or, if it ended in a
/// refutation, all that this shows before its last case. So the lemmas never contradict each other.
pub fn verified(
    system: &System,
    mut trail: Trail,
    refutation: Option<Vec<Step>>,
    cut_rule: Option<CutRule>,
) -> Result<Vec<Constraint>> {
    // A last step that needs every value makes the trail write out its reasons.
    let last = Contradiction::new(Step::Refute { weights: Vec::new() }, trail.fixed());
    let mut steps = refutation.or_else(|| trail.close(last)).unwrap_or_default();
    steps.pop();

    let mut checker = Checker::new(system, cut_rule);
    let refused = |why| Error::failed(format!("the checker refused a lemma: {why}"));
    steps.iter().try_for_each(|step| checker.apply(step)).map_err(refused)?;
    let (added, units) = checker.shown();
    let units = units.iter().map(|&unit| Constraint::at_least(1, [unit]));
    Ok(added.iter().cloned().chain(units).collect())
}
