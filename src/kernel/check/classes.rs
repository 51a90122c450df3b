//! Counts solutions up to a group, by Burnside's lemma: the classes are the mean, over the group, of
//! the solutions that a member fixes.
//!
//! A member is given as the images of the first variables, which fix the others. The identity is
//! left out of every list.

use num_bigint::BigUint;

use super::recount::{Sweep, Tally};
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::error::{Result, ensure};
use crate::kernel::proof::ClassesCertificate;

/// The order of the group, and the number of classes.
pub type Classes = (usize, BigUint);

/// Under those of the `group` that map the list to itself. The list and each solution are in order.
pub fn of_list(solutions: &[Vec<Var>], group: &[Vec<Var>]) -> Classes {
    let fixed_by = |images: &Vec<Var>| {
        solutions.iter().try_fold(0, |fixed, solution| {
            let mut image = Vec::from_iter(solution.iter().map(|of| images[of.index() - 1]));
            image.sort_unstable();
            solutions.binary_search(&image).ok().map(|_| fixed + usize::from(image == *solution))
        })
    };
    let fixed = Vec::from_iter(group.iter().filter_map(fixed_by).chain([solutions.len()]));
    (fixed.len(), (fixed.iter().sum::<usize>() / fixed.len()).into())
}

/// By one more sweep for each member, in an order of its own. The group must keep the solutions, of
/// which `whole` is the tally. `None` if a sweep takes more than `most_states`.
pub fn by_sweeps(
    sweep: &Sweep,
    whole: &Tally,
    (group, orders): (&[Vec<Var>], &[Vec<Var>]),
    most_states: usize,
) -> Result<Option<Classes>> {
    ensure!(group.len() == orders.len(), Rejected, "there is not one order for each symmetry");
    let mut fixed = whole.1.clone();
    for (images, order) in group.iter().zip(orders) {
        let mut system = sweep.system.clone();
        let tie = |(of, &image)| Constraint::new([(of, 1), (image, -1)], Some(0), Some(0));
        system.constraints.extend(Var::all(system.variables).zip(images).map(tie));
        match (Sweep { system: &system, ..*sweep }).count(order, most_states)? {
            Some((best, count)) if best == whole.0 => fixed += count,
            Some(_) => {}
            None => return Ok(None),
        }
    }
    Ok(Some((group.len() + 1, fixed / (group.len() + 1))))
}

/// Says what is shown, if the classes that were `found` are those that are claimed.
pub fn confirm(claim: &ClassesCertificate, found: Option<Classes>) -> Result<String> {
    let (order, count) = found.unwrap_or_default();
    ensure!(order > 0, Rejected, "the checker cannot count these solutions up to symmetry");
    ensure!(count == claim.count, Rejected, "there are {count} classes, and not {}", claim.count);
    Ok(format!(". Up to the {order} turns and reflections that keep them, it is {count}"))
}
