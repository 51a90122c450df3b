//! Exact counts. The method follows from the shape of the constraints, never from a piece's name.

mod burnside;
mod openings;
mod rooks;
mod subsets;
mod sweep;
#[cfg(test)]
mod tests;
mod transversal;

use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use num_bigint::BigUint;

pub use burnside::orbits;
pub use sweep::{Sweep, Swept};

use super::backtrack::{Finding, Node, Pause, SLICE, Scratch, Tree, Walk};
use super::choices::Choices;
use super::optimise::Search;
use super::partition::Partition;
use super::{build_model, clauses};
use crate::algo::frontier::layer::Best;
use crate::kernel::board::Symmetry;
use crate::kernel::constraint::Constraint;
use crate::kernel::error::{Error, Result, Stop};
use crate::kernel::model::place::Model;
use crate::kernel::question::place::{Fraction, Limits, Objective, Puzzle};
use crate::run::{Method, Run, Tally};
use subsets::Subsets;
use transversal::Transversals;

/// A sweep with more states in a layer gives way to a search.
pub const MAX_SWEEP_STATES: usize = 1 << 22;
/// The states of the first sweep, where a search may do better. Each later one gets 8 times more.
const FEW_SWEEP_STATES: usize = 1 << 13;
/// Backtracking gets the time of a whole sweep, divided by this, before the next one starts.
const TRIAL_SHARE: u64 = 2;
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

impl Counted {
    /// Whether the count was a sum over units, which shards can share.
    pub fn is_tallied(&self) -> bool {
        [BITBOARDS, SUBSETS, BACKTRACKING].contains(&self.method)
    }
}

/// Counts a puzzle's best solutions. `known` is the best score, if that is known from a puzzle that
/// has all of these solutions; then only those that reach it count.
pub fn count(puzzle: &Puzzle, known: Option<i64>, run: &Run) -> Result<Counted> {
    let model = build_model(puzzle, run)?;
    let counter =
        Counter { puzzle, model: &model, known: known.filter(|_| puzzle.goal.is_some()), run };
    if run.options().method == Method::Sat {
        return counter.by_clauses();
    }
    let choices = Choices::new(&model, puzzle.group());
    if let Some(choices) = choices.as_ref().filter(|choices| choices.is_packing())
        && let Some(counted) = counter.packings(choices)?
    {
        return Ok(counted);
    }
    let sweep = Sweep::new(puzzle, &model);
    let first_states = if choices.is_some() { FEW_SWEEP_STATES } else { MAX_SWEEP_STATES };
    match (counter.by_sweep(sweep.as_ref(), counter.known, first_states)?, choices) {
        (Some(counted), _) => Ok(counted),
        (None, Some(choices)) => counter.race(&choices, sweep.as_ref()),
        (None, None) => counter.by_clauses(),
    }
}

struct Counter<'a> {
    puzzle: &'a Puzzle,
    model: &'a Model,
    known: Option<i64>,
    run: &'a Run,
}

impl Counter<'_> {
    fn counted(&self, best: Option<Best>, method: &'static str) -> Counted {
        let best = best.filter(|best| self.known.is_none_or(|known| best.score == known));
        let (score, count) =
            best.map_or((None, BigUint::ZERO), |best| (Some(best.score), best.count));
        Counted { count, score, method }
    }

    fn label(&self, method: &str) -> String {
        format!("{method}, symmetry {}", self.puzzle.symmetry.map_or("none", Symmetry::name))
    }

    fn has_riders(&self) -> bool {
        self.puzzle.armies.iter().any(|army| !army.rides().is_empty())
    }

    /// A sweep finds the best score and its count at once. `None` if it has too many states.
    fn by_sweep(
        &self,
        sweep: Option<&Sweep>,
        floor: Option<i64>,
        max_states: usize,
    ) -> Result<Option<Counted>> {
        let Some(sweep) = sweep else { return Ok(None) };
        Ok(match sweep.run(floor, max_states, false, self.run)? {
            Swept::TooWide => None,
            Swept::NoSolution => Some(self.counted(None, "row sweep")),
            Swept::Solved(best, _) => Some(self.counted(Some(best), "row sweep")),
        })
    }

    /// One army that only excludes.
    fn packings(&self, choices: &Choices) -> Result<Option<Counted>> {
        let (limits, weight) = (self.puzzle.armies[0].count, self.model.scoring.weights[0]);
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
            return Ok(Some(
                self.counted(plan.count(choices, limits, self.run)?, "rook polynomials"),
            ));
        }
        if needed < most && (weight <= 0 || limits != Limits::default()) {
            return Ok(None);
        }
        if limits != Limits::default() {
            // The limit is all that keeps further pieces from joining a wholly fixed army.
            if self.puzzle.armies[0].is_wholly_fixed() {
                return Ok(None);
            }
            // These are the best placements, and a state need not keep their number of pieces.
            let mut unlimited = Puzzle { goal: Some(Objective::Most), ..self.puzzle.clone() };
            (unlimited.armies[0].count, unlimited.armies[0].value) =
                (Limits::default(), Fraction::ONE);
            let counted = count(&unlimited, Some(most as i64), self.run)?;
            let best =
                counted.score.map(|_| Best { score: weight * most as i64, count: counted.count });
            return Ok(Some(self.counted(best, counted.method)));
        }
        let is_even =
            |part: &Vec<u32>| part.iter().all(|&item| choices.size(item) == choices.size(part[0]));
        let suits = self.has_riders() && partition.parts.iter().all(is_even);
        let Some(conflicts) = suits.then(|| choices.conflicts()).flatten() else { return Ok(None) };
        let permutations = choices.permutations(&self.puzzle.symmetries());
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
        if self.puzzle.goal.is_none() || self.known.is_some() {
            return Ok((self.known.or(Some(0)), Vec::new()));
        }
        let mut search = Search::new(self.puzzle, self.model, self.run);
        search.settle()?;
        let implied = search.score().map(|best| search.sum.consequences(self.model, best));
        Ok((search.score(), implied.unwrap_or_default()))
    }

    /// Backtracking costs about as much as there are solutions, and a sweep as much as it has
    /// states. Neither is known beforehand, so they take turns under a growing budget.
    fn race(&self, choices: &Choices, mut sweep: Option<&Sweep>) -> Result<Counted> {
        let Some(tree) = Tree::new(self.puzzle, choices) else {
            let swept = self.by_sweep(sweep, self.known, MAX_SWEEP_STATES)?;
            return swept.map_or_else(|| self.by_clauses(), Ok);
        };
        let Some(score) = self.best_score()?.0 else { return Ok(self.counted(None, "search")) };
        let floor = self.puzzle.goal.map(|_| score);
        let found = |count, method| Ok(Counted { count, score: Some(score), method });
        let subsets = self.subsets(choices, score).map(|subsets| (subsets.cost(), subsets));
        let per_state = sweep.map_or(1 << 12, Sweep::cost_per_state);
        let (mut walk, mut count) = (Walk::new(&tree, tree.root(), Vec::new()), BigUint::ZERO);
        let mut states = FEW_SWEEP_STATES;
        while states <= MAX_SWEEP_STATES {
            let work = states as u64 * per_state;
            if subsets.as_ref().is_some_and(|subsets| subsets.0 <= 8.0 * work as f64) {
                break;
            }
            for _ in 0..work / TRIAL_SHARE / SLICE {
                self.run.check()?;
                match walk.advance(floor, SLICE, true) {
                    Pause::Counted(more) => count += more,
                    _ if self.run.is_split() => {
                        return found(self.by_backtracking(&tree, floor)?, BACKTRACKING);
                    }
                    _ => return found(count, BACKTRACKING),
                }
            }
            states *= 8;
            match self.by_sweep(sweep.filter(|_| states <= MAX_SWEEP_STATES), floor, states) {
                Ok(Some(counted)) => return Ok(counted),
                Ok(None) => {}
                Err(Error::Stopped(Stop::Memory { .. })) if !self.run.is_split() => sweep = None,
                Err(error) => return Err(error),
            }
        }
        match subsets.filter(|subsets| subsets.0 <= MAX_SUBSET_WORK) {
            Some((_, subsets)) => found(subsets.count(&self.label(SUBSETS), self.run)?, SUBSETS),
            None => found(self.by_backtracking(&tree, floor)?, BACKTRACKING),
        }
    }

    /// The placements with the score, if they are one army that only excludes.
    fn subsets(&self, choices: &Choices, score: i64) -> Option<Subsets> {
        let limits = match self.model.scoring.weights[..] {
            _ if !choices.is_packing() => return None,
            [weight] if weight != 0 => Limits::exactly((score / weight) as u64),
            _ => self.puzzle.armies[0].count,
        };
        let permutations = choices.permutations(&self.puzzle.symmetries());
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
        let (floor, mut count) = (self.puzzle.goal.map(|_| score), 0u64);
        clauses::for_each(self.puzzle, self.model, floor, implied, self.run, &mut |_| {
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
                (Walk::new(tree, nodes[unit].clone(), Vec::new()), Tally::default());
            while let Pause::Counted(count) = walk.advance(floor, SLICE, true) {
                tally.add("count", count);
                self.run.check()?;
            }
            Ok(tally)
        })?;
        Ok(tally.get("count"))
    }
}
