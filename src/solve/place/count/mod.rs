//! Exact counts. The method follows from the shape of the constraints, never from a piece's name.

mod openings;
mod parts;
mod race;
mod rooks;
mod subsets;

#[cfg(test)]
mod tests;
mod transversal;

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::choices::Choices;
use super::partition::Partition;
use super::problem::Problem;
use super::sweep::Reduced;
use super::{clauses, optimise};
use crate::algo::frontier::Best;
use crate::kernel::constraint::Constraint;
use crate::kernel::error::{Result, ensure};
use crate::kernel::lower::place::{Role, Spot};
use crate::kernel::question::place::{Limits, Scoring};
use crate::run::{Method, Run, Tally};
use parts::Parts;
pub use race::Listed;
use race::{Backtracking, Race, Underway, Winner};
use subsets::Subsets;
use transversal::Transversals;

/// Past this much work, the bounds of backtracking are more likely to pay than a plain search.
const MAX_SUBSET_WORK: f64 = 1e13;

const BITBOARDS: &str = "bitboards";
const SUBSETS: &str = "bit sets";
const SAT: &str = "SAT";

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
    count_beside(problem, known, None, name, run)
}

/// The same beside a learner that has begun to list those very solutions.
pub fn count_beside(
    problem: &Problem,
    known: Option<i64>,
    listed: Option<Listed>,
    name: &str,
    run: &Run,
) -> Result<Counted> {
    let known = known.filter(|_| problem.goal.is_some());
    let counter = Counter { problem, known, listed, name, run };
    if run.options().method == Method::Sat {
        let none = || Ok(counter.counted(None, "search"));
        return counter.optimum()?.map_or_else(none, |optimum| counter.by_clauses(optimum));
    }
    let choices = Choices::new(problem, problem.demanded);
    if let Some(choices) = choices.as_ref().filter(|choices| choices.is_packing())
        && let Some(counted) = counter.packings(choices)?
    {
        return Ok(counted);
    }
    counter.by_race(choices.as_ref())
}

/// What is known of the best solutions before they are counted.
#[derive(Default)]
struct Optimum {
    score: i64,
    solution: Option<Vec<Spot>>,
    /// Constraints that hold at that score.
    implied: Vec<Constraint>,
}

struct Counter<'a> {
    problem: &'a Problem,
    known: Option<i64>,
    listed: Option<Listed<'a>>,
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
        if needed < most && self.optimum()?.map(|best| best.score) != Some(most as i64) {
            return Ok(None);
        }
        let count = Transversals::new(&partition.parts, conflicts).count(
            &permutations,
            &self.label(BITBOARDS),
            self.run,
        )?;
        Ok(Some(self.counted(Some(Best { score: weight * most as i64, count }), BITBOARDS)))
    }

    /// `None` if there is no solution. Without a goal, nothing is searched and the score is 0.
    fn optimum(&self) -> Result<Option<Optimum>> {
        if self.problem.goal.is_none() || self.known.is_some() {
            return Ok(Some(Optimum { score: self.known.unwrap_or(0), ..Optimum::default() }));
        }
        self.search_optimum()
    }

    fn search_optimum(&self) -> Result<Option<Optimum>> {
        self.run.note_stage("the search for the best score", None);
        let found = optimise::settle(self.problem, self.run)?;
        let score = found.incumbent.score().filter(|&score| Some(score) >= self.known);
        Ok(score.map(|score| Optimum {
            score,
            solution: found.incumbent.solution().cloned(),
            implied: found.dual.consequences(self.problem, score),
        }))
    }

    /// The optimum, with each part given its own share of it to reach.
    fn aim(&self, underway: Option<&mut Underway>) -> Result<Option<Optimum>> {
        let Some(Underway { parts, product, sweep }) = underway else { return self.optimum() };
        let is_aimed = self.problem.goal.is_none()
            || self.known.is_some_and(|known| parts.aim_last(product, known));
        let optimum = if is_aimed { self.optimum()? } else { self.search_optimum()? };
        if let Some(solution) = optimum.as_ref().and_then(|optimum| optimum.solution.as_ref()) {
            parts.aim_at(&self.problem.assignment(solution));
        }
        parts.borrow_objectives(product.classes);
        sweep.take_if(|_| parts.next(product).is_some_and(|class| class.is_borrowed));
        Ok(optimum)
    }

    fn by_race(&self, choices: Option<&Choices>) -> Result<Counted> {
        // Saved work is taken up by the method that made it, whichever would win today.
        let saved = [Backtracking::METHOD, SUBSETS]
            .into_iter()
            .find(|method| self.run.has_saved(&self.label(method)));
        let reduced = saved.is_none().then(|| Reduced::new(self.problem)).flatten();
        let is_open = self.problem.goal.is_some() && self.known.is_none();
        let begin = |reduced| race::sweep_easy_parts(Parts::new(&reduced), is_open, self.run);
        let mut underway = reduced.map(begin).transpose()?;
        if let Some(Underway { product, .. }) =
            underway.take_if(|underway| underway.parts.next(&underway.product).is_none())
        {
            return self.undivided(product.best, product.method);
        }

        let Some(optimum) = self.aim(underway.as_mut())? else {
            return Ok(self.counted(None, "search"));
        };
        let (score, floor) = (optimum.score, self.problem.goal.as_ref().map(|_| optimum.score));
        let backtracking = choices.and_then(|x| Backtracking::new(x, floor, self.has_riders()));
        let subsets = choices
            .filter(|_| backtracking.is_some() && saved != Some(Backtracking::METHOD))
            .and_then(|choices| self.subsets(choices, score))
            .filter(|subsets| subsets.cost() <= MAX_SUBSET_WORK);
        let race = Race {
            problem: self.problem,
            floor,
            implied: &optimum.implied,
            listed: self.listed,
            backtracking: backtracking.as_ref(),
            fallback_work: subsets.as_ref().map(Subsets::cost),
        };
        let winner = if saved.is_none() { race.run(underway, self.run)? } else { None };

        let (count, method) = match (winner, &subsets, &backtracking) {
            (Some(Winner::Parts(product)), ..) => {
                ensure!(
                    !is_open || product.best.as_ref().is_some_and(|best| best.score == score),
                    Failed,
                    "two methods disagree on the best score: either an outside solver is wrong, or boardsat has a defect"
                );
                return self.undivided(product.best, product.method);
            }
            (Some(Winner::Listed(count, method)), ..) => {
                let best = (count > BigUint::ZERO).then_some(Best { score, count });
                return self.undivided(best, method);
            }
            (None, Some(subsets), _) => (subsets.count(&self.label(SUBSETS), self.run)?, SUBSETS),
            (.., Some(backtracking)) => {
                let method = Backtracking::METHOD;
                (backtracking.finish(&self.label(method), self.run)?, method)
            }
            _ => return self.by_clauses(optimum),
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

    /// The SAT loop alone.
    fn by_clauses(&self, Optimum { score, implied, .. }: Optimum) -> Result<Counted> {
        self.run.require_undivided("the SAT loop")?;
        let (floor, mut count) = (self.problem.goal.as_ref().map(|_| score), 0u64);
        self.run.note_stage(SAT, None);
        let ended = clauses::for_each(self.problem, floor, implied, self.run, &mut |_| {
            count += 1;
            Ok(ControlFlow::Continue(()))
        });
        self.run.note_solutions(count);
        ended.map(|()| Counted { count: count.into(), score: Some(score), method: SAT })
    }
}
