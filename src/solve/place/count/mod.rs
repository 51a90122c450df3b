//! Exact counts. The method follows from the shape of the constraints, never from a piece's name.

mod openings;
mod race;
mod rooks;
mod subsets;

#[cfg(test)]
mod tests;
mod transversal;

use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::backtrack::{Finding, Node, Pause, SLICE, Scratch, Tree, Walk};
use super::choices::Choices;
use super::partition::Partition;
use super::problem::Problem;
use super::{clauses, optimise, sweep};
use crate::algo::frontier::Best;
use crate::algo::frontier::linear::LinearSweep;
use crate::kernel::constraint::Constraint;
use crate::kernel::error::Result;
use crate::kernel::model::place::Role;
use crate::kernel::question::place::{Limits, Scoring};
use crate::run::{Method, Run, Tally};
use race::{Winner, race};
use subsets::Subsets;
use transversal::Transversals;

/// A sweep of no more states than this is over before a search for the best score would be.
const FEW_SWEEP_STATES: usize = 1 << 13;
/// Past this much work, the bounds of backtracking are more likely to pay than a plain search.
const MAX_SUBSET_WORK: f64 = 1e13;
/// The units that a backtracking count is cut into.
const UNITS: usize = 1 << 9;

const BITBOARDS: &str = "bitboards";
const SUBSETS: &str = "bit sets";
const BACKTRACKING: &str = "backtracking";

pub struct Counted {
    pub count: BigUint,
    /// The score of the solutions counted; `None` if the whole question has none. A shard's part
    /// of the count may be 0 without that.
    pub score: Option<i64>,
    pub method: &'static str,
}

/// Counts a problem's best solutions. `known` is the best score, if that is known from a problem
/// that has all of these solutions; then only those that reach it count. `name` tells this count's
/// units from those of the run's other counts.
pub fn count(problem: &Problem, known: Option<i64>, name: &str, run: &Run) -> Result<Counted> {
    let counter = Counter { problem, known: known.filter(|_| problem.goal.is_some()), name, run };
    if run.options().method == Method::Sat {
        return counter.by_clauses();
    }
    let choices = Choices::new(problem, problem.demanded);
    if let Some(choices) = choices.as_ref().filter(|choices| choices.is_packing())
        && let Some(counted) = counter.packings(choices)?
    {
        return Ok(counted);
    }
    let mut sweep = sweep::plan(problem).map(|plan| plan.start(false));
    if let Some(counted) = counter.by_sweep(&mut sweep, FEW_SWEEP_STATES)? {
        return Ok(counted);
    }
    match choices.as_ref().and_then(|choices| Some((choices, Tree::new(choices)?))) {
        Some((choices, tree)) => counter.by_race(choices, &tree, sweep),
        None => counter
            .by_sweep(&mut sweep, sweep::MAX_STATES)?
            .map_or_else(|| counter.by_clauses(), Ok),
    }
}

struct Counter<'a> {
    problem: &'a Problem,
    known: Option<i64>,
    name: &'a str,
    run: &'a Run,
}

impl Counter<'_> {
    fn counted(&self, best: Option<Best>, method: &'static str) -> Counted {
        let best = best.filter(|best| self.known.is_none_or(|known| best.score == known));
        let (score, count) =
            best.map_or((None, BigUint::ZERO), |best| (Some(best.score), best.count));
        Counted { count, score, method }
    }

    /// A count that was made in one piece, as a tally of one unit, so that only one shard reports
    /// it.
    fn undivided(&self, best: Option<Best>, method: &'static str) -> Result<Counted> {
        let mut counted = self.counted(best, method);
        if self.run.is_split() && counted.score.is_some() {
            log::warn!("a count by {method} cannot be split: it is one unit of work");
            let whole = |_| {
                let mut tally = Tally::default();
                tally.add("count", counted.count.clone());
                Ok(tally)
            };
            counted.count = self.run.tally(&self.label(method), 1, whole)?.get("count");
        }
        Ok(counted)
    }

    fn label(&self, method: &str) -> String {
        format!("{method}, {}", self.name)
    }

    fn has_riders(&self) -> bool {
        self.problem.armies.iter().any(|army| army.rides)
    }

    /// A sweep finds the best score and its count at once. `None` if it has too many states.
    fn by_sweep(
        &self,
        sweep: &mut Option<Box<dyn LinearSweep>>,
        max_states: usize,
    ) -> Result<Option<Counted>> {
        let Some(sweep) = sweep else { return Ok(None) };
        sweep.raise_floor(self.known);
        let is_over = sweep.advance(u64::MAX, max_states, self.run)?;
        is_over.then(|| self.undivided(sweep.best().map(|best| best.0), sweep::METHOD)).transpose()
    }

    /// One army that only excludes.
    fn packings(&self, choices: &Choices) -> Result<Option<Counted>> {
        let (limits, weight) = (self.problem.armies[0].limits, self.problem.armies[0].weight);
        let partition = Partition::new(choices);
        let most = partition.bound(choices);
        let needed =
            self.known.filter(|_| weight > 0).map_or(limits.at_least, |known| known as u64);
        if needed > most || (needed == most && !limits.admit(most)) {
            return Ok(Some(self.counted(None, "cliques")));
        }
        if let Some(plan) = rooks::Plan::new(choices)
            && (needed < most || limits == Limits::default())
        {
            return self
                .undivided(plan.count(choices, limits, self.run)?, "rook polynomials")
                .map(Some);
        }
        if needed < most && (weight <= 0 || limits != Limits::default()) {
            return Ok(None);
        }
        if limits != Limits::default() {
            // These are the best placements, and a state need not keep their number of pieces.
            let mut unlimited = self.problem.without(Role::Count);
            (unlimited.armies[0].limits, unlimited.armies[0].weight) = (Limits::default(), 1);
            unlimited.goal = Some(Scoring::by_number());
            let counted = count(&unlimited, Some(most as i64), self.name, self.run)?;
            let best =
                counted.score.map(|_| Best { score: weight * most as i64, count: counted.count });
            return Ok(Some(self.counted(best, counted.method)));
        }
        let is_even =
            |part: &Vec<u32>| part.iter().all(|&item| choices.size(item) == choices.size(part[0]));
        let suits = self.has_riders() && partition.parts.iter().all(is_even);
        let Some(conflicts) = suits.then(|| choices.conflicts()).flatten() else { return Ok(None) };
        let permutations = choices.permutations();
        // A shard sees only part of the count, so whether it is 0 must be known beforehand.
        if needed < most && self.best_score()?.0 != Some(most as i64) {
            return Ok(None);
        }
        let count = Transversals::new(&partition.parts, conflicts).count(
            &permutations,
            &self.label(BITBOARDS),
            self.run,
        )?;
        Ok(Some(self.counted(Some(Best { score: weight * most as i64, count }), BITBOARDS)))
    }

    /// The best score, unless there is no solution, and constraints that hold at that score.
    fn best_score(&self) -> Result<(Option<i64>, Vec<Constraint>)> {
        if self.problem.goal.is_none() || self.known.is_some() {
            return Ok((self.known.or(Some(0)), Vec::new()));
        }
        let known = optimise::settle(self.problem, self.run)?;
        let score = known.incumbent.score();
        Ok((
            score,
            score.map(|best| known.dual.consequences(self.problem, best)).unwrap_or_default(),
        ))
    }

    fn by_race(
        &self,
        choices: &Choices,
        tree: &Tree,
        sweep: Option<Box<dyn LinearSweep>>,
    ) -> Result<Counted> {
        let Some(score) = self.best_score()?.0 else { return Ok(self.counted(None, "search")) };
        let floor = self.problem.goal.as_ref().map(|_| score);
        let subsets = self.subsets(choices, score).filter(|sets| sets.cost() <= MAX_SUBSET_WORK);
        let (count, method) =
            match (race(sweep, (tree, floor), subsets.as_ref(), self.run)?, subsets) {
                (Some(Winner::Sweep(best)), _) => return self.undivided(best, sweep::METHOD),
                (Some(Winner::Backtracking(count)), _) if !self.run.is_split() => {
                    (count, BACKTRACKING)
                }
                (Some(Winner::Subsets) | None, Some(subsets)) => {
                    (subsets.count(&self.label(SUBSETS), self.run)?, SUBSETS)
                }
                _ => (self.by_backtracking(tree, floor)?, BACKTRACKING),
            };
        Ok(Counted { count, score: Some(score), method })
    }

    /// The placements with the score, if they are one army that only excludes.
    fn subsets(&self, choices: &Choices, score: i64) -> Option<Subsets> {
        if !choices.is_packing() {
            return None;
        }
        let army = &self.problem.armies[0];
        let limits = score
            .checked_div(army.weight)
            .map_or(army.limits, |pieces| Limits::exactly(pieces as u64));
        let permutations = choices.permutations();
        let partition = Partition::new(choices);
        // Leapers that nearly fill the board force each other, which only backtracking follows.
        let is_tight = 2 * limits.at_least > partition.bound(choices) && !self.has_riders();
        Subsets::new(choices, &partition.parts, &permutations, limits).filter(|_| !is_tight)
    }

    fn by_clauses(&self) -> Result<Counted> {
        let (Some(score), implied) = self.best_score()? else {
            return Ok(self.counted(None, "search"));
        };
        self.run.require_undivided("the SAT loop")?;
        let (floor, mut count) = (self.problem.goal.as_ref().map(|_| score), 0u64);
        clauses::for_each(self.problem, floor, implied, self.run, &mut |_| {
            count += 1;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Counted { count: count.into(), score: Some(score), method: "SAT" })
    }

    /// Splits the node with the most freedom until there are enough, and counts under each.
    fn by_backtracking(&self, tree: &Tree, floor: Option<i64>) -> Result<BigUint> {
        let mut nodes: Vec<Node> = vec![tree.root()];
        let (mut open, mut scratch) = (BinaryHeap::from([(0, 0)]), Scratch::default());
        while nodes.len() < UNITS
            && let Some((_, place)) = open.pop()
        {
            self.run.check()?;
            if let Finding::Split(item) = tree.examine(&mut nodes[place], floor, &mut scratch) {
                let child = tree.split(&mut nodes[place], item);
                open.extend([(nodes[place].freedom(), place), (child.freedom(), nodes.len())]);
                nodes.push(child);
            }
        }
        let tally = self.run.tally(&self.label(BACKTRACKING), nodes.len(), |unit| {
            let (mut walk, mut tally) =
                (Walk::new(nodes[unit].clone(), Vec::new()), Tally::default());
            while let Pause::Counted(count) = walk.advance(tree, floor, SLICE, true) {
                tally.add("count", count);
                self.run.check()?;
            }
            Ok(tally)
        })?;
        Ok(tally.get("count"))
    }
}
