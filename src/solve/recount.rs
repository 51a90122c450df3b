//! The search for an order in which the checker can count a system's solutions again.

use crate::kernel::check::recount::{Sweep, Tally};
use crate::kernel::constraint::Var;
use crate::kernel::error::{Result, ensure};
use num_bigint::BigUint;

/// The narrowest of the orders, with what the checker's sweep finds, if that takes at most
/// `most_states`.
pub fn narrowest(sweep: &Sweep, orders: &[Vec<Var>], most_states: usize) -> Result<Option<(Vec<Var>, Tally)>> {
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
) -> Result<Option<Vec<Var>>> {
    let Some((order, (_, found))) = narrowest(sweep, orders, most_states)? else { return Ok(None) };
    ensure!(
        found == *count,
        Failed,
        "a defect: the search counts {count}, and the checker {found}"
    );
    Ok(Some(order))
}

/// The states of a sweep that costs little, and of one that is the last resort.
pub const FEW_STATES: usize = 1 << 14;
pub const MANY_STATES: usize = 1 << 23;
/// A state with more numbers than this counts for more.
const USUAL_WIDTH: usize = 64;
