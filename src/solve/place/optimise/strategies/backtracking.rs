//! Exhaustive search on bit sets, as a strategy. One walk serves every floor, which only rises.

use super::tuning::BACKTRACKING_SHARES;
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Record, Strategy};
use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::place::backtrack::{METHOD, Pause, SLICE, Tree, Walk};
use crate::solve::place::choices::Choices;

pub struct Backtracking<'a> {
    choices: &'a Choices<'a>,
    tree: Tree<'a>,
    walk: Walk,
}

pub fn build(given: Given<'_>) -> Option<Backtracking<'_>> {
    let choices = given.choices?;
    let tree = Tree::new(choices)?;
    let walk = Walk::new(tree.root(), choices.permutations());
    Some(Backtracking { choices, tree, walk })
}

impl Strategy<Knowledge> for Backtracking<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        let (choices, end) = (self.choices, self.walk.work() + work);
        while self.walk.work() < end && !known.is_settled() {
            run.check()?;
            let slice = SLICE.min(end - self.walk.work());
            match self.walk.advance(&self.tree, known.incumbent.floor(), slice, false) {
                Pause::Solution(chosen) => {
                    known.offer(choices.problem, choices.placement(&chosen), METHOD)
                }
                Pause::Counted(_) => {}
                Pause::Finished => known.incumbent.close(None, METHOD),
            }
        }
        let has_riders = choices.problem.armies.iter().any(|army| army.rides);
        Ok(Outlook::Share(BACKTRACKING_SHARES[usize::from(has_riders)]))
    }
}
