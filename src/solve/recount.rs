//! The search for an order in which the checker can count a system's solutions again.

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use crate::kernel::check::classes;
use crate::kernel::check::recount::{Sweep, Tally};
use crate::kernel::constraint::Var;
use crate::kernel::error::{Result, ensure};
use crate::kernel::proof::ClassesCertificate;

/// The narrowest of the orders, with what the checker's sweep finds, if that takes at most
/// `most_states`.
pub fn narrowest(
    sweep: &Sweep,
    orders: &[Vec<Var>],
    most_states: usize,
) -> Result<Option<(Vec<Var>, Tally)>> {
    let mut widths = Vec::new();
    for order in orders {
        widths.extend(sweep.width(order)?.map(|width| (width, order)));
    }
    let Some((width, order)) = widths.into_iter().min_by_key(|each| each.0) else {
        return Ok(None);
    };
    let most_states = most_states.min(most_states * USUAL_WIDTH / width);
    Ok(sweep.count(order, most_states)?.map(|found| (order.clone(), found)))
}

/// The same for a count that is known.
pub fn narrow_order(
    sweep: &Sweep,
    orders: &[Vec<Var>],
    most_states: usize,
    count: &BigUint,
) -> Result<Option<(Vec<Var>, Tally)>> {
    let Some((order, (best, found))) = narrowest(sweep, orders, most_states)? else {
        return Ok(None);
    };
    ensure!(
        found == *count,
        Failed,
        "a defect: the search counts {count}, and the checker {found}"
    );
    Ok(Some((order, (best, found))))
}

/// The certificate that a swept count has `classes` under a group. In the order for a member, each
/// variable is followed by its images, so that they are tied at once.
pub fn swept_classes(
    sweep: &Sweep,
    (order, whole): &(Vec<Var>, Tally),
    group: &[Vec<Var>],
    classes: &BigUint,
) -> Result<Option<ClassesCertificate>> {
    let folded = |images: &Vec<Var>| {
        let mut seen = FxHashSet::default();
        let next = |of: &Var| images.get(of.index() - 1).copied();
        let orbit = |&first: &Var| {
            Vec::from_iter(std::iter::successors(Some(first), next).take_while(|&x| seen.insert(x)))
        };
        order.iter().flat_map(orbit).collect()
    };
    let orders = Vec::from_iter(group.iter().map(folded));
    let found = classes::by_sweeps(sweep, whole, (group, &orders), MANY_STATES)?;
    Ok(found.filter(|found| found.1 == *classes).map(|x| ClassesCertificate { count: x.1, orders }))
}

/// The states of a sweep that costs little, and of one that is the last resort.
pub const FEW_STATES: usize = 1 << 14;
pub const MANY_STATES: usize = 1 << 23;
/// A state with more numbers than this counts for more.
const USUAL_WIDTH: usize = 64;
