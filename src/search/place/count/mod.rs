//! Exact counts. The method follows from the shape of the rows, never from a piece's name.

mod burnside;
mod layer;
mod rooks;
mod sweep;
mod transversal;

use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use num_bigint::BigUint;

pub use burnside::orbits;
pub use sweep::{Sweep, Swept};

use super::backtrack::{Finding, Node, Pause, Scratch, Tree, Walk};
use super::choices::Choices;
use super::optimise::Search;
use super::partition::Partition;
use super::{build_model, clauses};
use crate::board::Symmetry;
use crate::cnf::Row;
use crate::error::Result;
use crate::model::place::Model;
use crate::question::place::{Fraction, Limits, Objective, Puzzle};
use crate::run::{Method, Run, Tally};
use layer::Best;
use transversal::Transversals;

/// A sweep with more states in a layer gives way to a search.
pub const MAX_SWEEP_STATES: usize = 1 << 22;
/// The states allowed where a search is likely to do better.
const FEW_SWEEP_STATES: usize = 1 << 13;
/// The units that a backtracking count is cut into.
const UNITS: usize = 1 << 9;

const BITBOARDS: &str = "bitboards";
const BACKTRACKING: &str = "backtracking";

pub struct Counted {
    pub count: BigUint,
    /// The score of the solutions counted. It means nothing if there are none.
    pub score: i64,
    pub method: &'static str,
}

impl Counted {
    /// Whether the count was a sum over units, which shards can share.
    pub fn is_tallied(&self) -> bool {
        [BITBOARDS, BACKTRACKING].contains(&self.method)
    }
}

/// Counts a puzzle's best solutions. `known` is the best score, if that is known from a puzzle that
/// has all of these solutions; then only those that reach it count.
pub fn count(puzzle: &Puzzle, known: Option<i64>, run: &Run) -> Result<Counted> {
    let model = build_model(puzzle, run)?;
    let counter =
        Counter { puzzle, model: &model, known: known.filter(|_| puzzle.goal.is_some()), run };
    let is_auto = run.options().method == Method::Auto;
    let choices = is_auto.then(|| Choices::new(&model, puzzle.group())).flatten();
    if is_auto && let Some(counted) = counter.by_states(choices.as_ref())? {
        return Ok(counted);
    }
    counter.by_search(choices.as_ref())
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
        let (score, count) = best.map_or((0, BigUint::ZERO), |best| (best.score, best.count));
        Counted { count, score, method }
    }

    fn label(&self, method: &str) -> String {
        format!("{method}, symmetry {}", self.puzzle.symmetry.map_or("none", Symmetry::name))
    }

    fn has_riders(&self) -> bool {
        self.puzzle.armies.iter().any(|army| !army.rides().is_empty())
    }

    /// The methods that find the best score and its count at once.
    fn by_states(&self, choices: Option<&Choices>) -> Result<Option<Counted>> {
        if let Some(choices) = choices.filter(|choices| choices.is_packing())
            && let Some(counted) = self.packings(choices)?
        {
            return Ok(Some(counted));
        }
        let is_limited = self.puzzle.goal.is_some()
            || self.puzzle.armies.iter().all(|army| army.count.at_most.is_some());
        let has_covers = choices.is_some_and(|choices| !choices.covers.is_empty());
        let suits_search = choices.is_some() && is_limited && (self.has_riders() || has_covers);
        self.by_sweep(self.known, if suits_search { FEW_SWEEP_STATES } else { MAX_SWEEP_STATES })
    }

    fn by_sweep(&self, floor: Option<i64>, max_states: usize) -> Result<Option<Counted>> {
        let Some(sweep) = Sweep::new(self.puzzle, self.model) else { return Ok(None) };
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
            let best = Best { score: weight * most as i64, count: counted.count };
            return Ok(Some(self.counted(Some(best), counted.method)));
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

    /// The best score, unless there is no solution, and rows that hold at that score.
    fn best_score(&self) -> Result<(Option<i64>, Vec<Row>)> {
        if self.puzzle.goal.is_none() || self.known.is_some() {
            return Ok((self.known.or(Some(0)), Vec::new()));
        }
        let mut search = Search::new(self.puzzle, self.model, self.run);
        search.settle()?;
        let implied = search.score().map(|best| search.sum.consequences(self.model, best));
        Ok((search.score(), implied.unwrap_or_default()))
    }

    fn by_search(&self, choices: Option<&Choices>) -> Result<Counted> {
        let (Some(score), implied) = self.best_score()? else {
            return Ok(self.counted(None, "search"));
        };
        let floor = self.puzzle.goal.map(|_| score);
        if let Some(tree) = choices.and_then(|choices| Tree::new(self.puzzle, choices)) {
            return Ok(Counted {
                count: self.by_backtracking(&tree, floor)?,
                score,
                method: BACKTRACKING,
            });
        }
        self.run.require_undivided("the SAT loop")?;
        let mut count = 0u64;
        clauses::for_each(self.puzzle, self.model, floor, implied, self.run, &mut |_| {
            count += 1;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Counted { count: count.into(), score, method: "SAT" })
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
            while let Pause::Counted(count) = walk.advance(floor, 1 << 20, true) {
                tally.add("count", count);
                self.run.check()?;
            }
            Ok(tally)
        })?;
        Ok(tally.get("count"))
    }
}
