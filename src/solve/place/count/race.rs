//! Which counter to use, where that cannot be told beforehand.
//!
//! Backtracking costs about as much as there are solutions, and a sweep as much as it has states.
//! So they race. A count that would take long is only chosen here, and then made on all threads.

use num_bigint::BigUint;

use super::subsets::Subsets;
use crate::algo::frontier::Best;
use crate::algo::frontier::linear::LinearSweep;
use crate::algo::portfolio::{Outlook, Portfolio};
use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::place::backtrack::{Pause, Tree, Walk};
use crate::solve::place::sweep::MAX_STATES;

/// The sweep's share of the time. Backtracking has an even share.
const SWEEP_SHARE: f64 = 2.0;
/// After so much work, backtracking is worth starting again on all threads.
const LONGEST_TRIAL: u64 = 1 << 30;
/// The count by bit sets is chosen once the race has cost about a part in so many of it.
const SUBSETS_LEAD: f64 = 32.0;

#[derive(Clone)]
pub enum Winner {
    Sweep(Option<Best>),
    Backtracking(BigUint),
    Subsets,
}

/// `None` if the sweep is too wide and backtracking takes long.
pub fn race(
    sweep: Option<Box<dyn LinearSweep>>,
    (tree, floor): (&Tree, Option<i64>),
    subsets: Option<&Subsets>,
    run: &Run,
) -> Result<Option<Winner>> {
    let sweeping = || {
        let mut sweep = sweep?;
        sweep.raise_floor(floor);
        Some(move |winner: &mut Option<Winner>, work, run: &Run| {
            if sweep.advance(work, MAX_STATES, run)? {
                *winner = Some(Winner::Sweep(sweep.best().map(|best| best.0)));
            }
            let is_too_wide = sweep.extent().0 > MAX_STATES;
            Ok(if is_too_wide { Outlook::Retired } else { Outlook::Share(SWEEP_SHARE) })
        })
    };
    let backtracking = || {
        let (mut walk, mut count) = (Walk::new(tree.root(), Vec::new()), BigUint::ZERO);
        let subsets_cost = subsets.map_or(f64::INFINITY, Subsets::cost);
        Some(move |winner: &mut Option<Winner>, work, _: &Run| {
            if let Pause::Counted(more) = walk.advance(tree, floor, work, true) {
                count += more;
            }
            if walk.is_finished() {
                *winner = Some(Winner::Backtracking(count.clone()));
            } else if subsets_cost <= SUBSETS_LEAD * walk.work() as f64 {
                *winner = Some(Winner::Subsets);
            }
            Ok(if walk.work() < LONGEST_TRIAL { Outlook::EVEN } else { Outlook::Retired })
        })
    };
    let mut winner = None;
    Portfolio::new().with(sweeping).with(backtracking).run(&mut winner, run)?;
    Ok(winner)
}
