//! Questions in two stages: a value of one part of the puzzle that exactly so many solutions share.
//!
//! A *candidate* fills the spots that the part depends on, under the rules that speak of those
//! alone. Every solution extends one, so going through all candidates meets every value. A guided
//! [`walk`] among them finds rare counts far sooner. Either way, a quick count of the completions
//! only picks out a value, and the general counter has the last word on it.

mod candidates;
mod completions;
mod walk;

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use super::board::{self, Flattened, Reader};
use super::problem::Problem;
use super::{certified, optimise};
use crate::kernel::constraint::Constraint;
use crate::kernel::encode::Affine;
use crate::kernel::error::{Result, ensure};
use crate::kernel::lower::place::Spot;
use crate::kernel::question::place::Puzzle;
use crate::run::Run;
use crate::solve::{Count, Finding, Obstacle, Outcome, Request, Visit};
use candidates::{Candidates, Listing};
use completions::Completions;
use walk::Walk;

const WALK: &str = "guided walk";
const ALL: &str = "all candidates";

/// The walk's steps for each candidate that is taken in order.
const WALK_SHARE: usize = 8;
/// A walk that has met no solution in so many steps starts again from one that the portfolio finds.
const PATIENCE: usize = 512;

/// The numbers that the part comes to.
type Value = Vec<i64>;

struct Stages<'a> {
    problem: &'a Problem,
    chosen: &'a [Affine],
    ways: u64,
    completions: Completions<'a>,
    run: &'a Run,
}

impl<'a> Stages<'a> {
    fn new(problem: &'a Problem, chosen: &'a [Affine], ways: u64, run: &'a Run) -> Self {
        Self { problem, chosen, ways, completions: Completions::new(problem), run }
    }

    fn equations(&self, value: &Value) -> Vec<Constraint> {
        let equation = |(sum, &total): (&Affine, _)| {
            Constraint::new(sum.terms.clone(), Some(total), Some(total))
        };
        self.chosen.iter().zip(value).map(equation).collect()
    }

    /// The problem of the solutions that have a value.
    fn with(&self, value: &Value) -> Problem {
        self.problem.restricted(self.equations(value))
    }

    fn count_exactly(&self, value: &Value) -> Result<BigUint> {
        Ok(super::count::count(&self.with(value), None, "the completions", self.run)?.count)
    }

    /// The solutions with a value. It is exact below 2^53, and close above.
    fn count_roughly(&mut self, value: &Value) -> Result<f64> {
        self.run.check()?;
        match self.completions.count(&self.equations(value)) {
            Some(ways) => Ok(ways),
            None => Ok(self.count_exactly(value)?.to_f64().unwrap_or(f64::MAX)),
        }
    }

    /// One solution with the value, if there are just as many as are wanted.
    fn confirm(&self, value: &Value, roughly: f64) -> Result<Option<Vec<Spot>>> {
        let is_near = (roughly / self.ways as f64 - 1.0).abs() < 1e-9;
        if !is_near || self.count_exactly(value)? != self.ways.into() {
            return Ok(None);
        }
        Ok(optimise::settle(&self.with(value), self.run)?.incumbent.solution().cloned())
    }

    fn find(&mut self) -> Result<(Option<Vec<Spot>>, &'static str)> {
        let candidates = Candidates::new(self.problem, self.chosen);
        let (mut listing, mut walk) =
            (Listing::new(&candidates), Walk::new(&candidates, self.ways, self.run));
        for round in 1.. {
            self.run.check()?;
            let Some(value) = listing.next() else { break };
            if let Some(value) = value {
                let ways = self.count_roughly(&value)?;
                if let found @ Some(_) = self.confirm(&value, ways)? {
                    return Ok((found, ALL));
                }
            }
            if round * WALK_SHARE == PATIENCE && !walk.has_met_a_solution() {
                let known = optimise::settle(self.problem, self.run)?;
                let Some(start) = known.incumbent.solution() else { return Ok((None, "search")) };
                walk.start_from(&self.problem.assignment(start));
            }
            for _ in 0..WALK_SHARE {
                if let Some((value, ways)) = walk.step(&mut |value| self.count_roughly(value))?
                    && let found @ Some(_) = self.confirm(&value, ways)?
                {
                    return Ok((found, WALK));
                }
            }
        }
        Ok((None, ALL))
    }

    /// Visits one solution for each value that has the wanted number.
    fn for_each(
        &mut self,
        mut visit: impl FnMut(&[Spot]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let candidates = Candidates::new(self.problem, self.chosen);
        let (mut listing, mut shown) = (Listing::new(&candidates), FxHashSet::default());
        while let Some(value) = listing.next() {
            self.run.check()?;
            let Some(value) = value.filter(|value| !shown.contains(value)) else { continue };
            let ways = self.count_roughly(&value)?;
            if let Some(placement) = self.confirm(&value, ways)? {
                shown.insert(value);
                if visit(&placement)?.is_break() {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// Builds the stages of a puzzle that has them, and lends them out.
fn with_stages<T>(
    puzzle: &Puzzle,
    request: Request,
    run: &Run,
    ask: impl FnOnce(Stages, &Reader, &Flattened) -> Result<T>,
) -> Result<T> {
    run.require_undivided("a question in two stages")?;
    ensure!(
        !request.distinct,
        Input,
        Field("distinct"),
        "a question in two stages is not compared by symmetry: drop the setting `distinct`"
    );
    let lowered = board::lower(puzzle, run)?;
    let (reader, flat) = (Reader::new(puzzle, &lowered), board::flatten(puzzle, lowered, run)?);
    let ways = puzzle.expressions.stages.as_ref().map_or(1, |stages| stages.ways);
    ask(Stages::new(&flat.problem, &flat.chosen, ways, run), &reader, &flat)
}

pub fn solve(puzzle: &Puzzle, run: &Run) -> Result<Outcome> {
    with_stages(puzzle, Request::default(), run, |mut stages, reader, flat| {
        Ok(match stages.find()? {
            (Some(placement), method) => {
                let certify = || certified::certify_ways(puzzle, flat, &placement, run);
                Outcome {
                    certificate: run.options().proof.then(certify).transpose()?.flatten(),
                    is_narrowed: reader.layout.is_narrowed(),
                    plan: flat.derivation.plan.clone(),
                    ..Outcome::solution(reader.solution(&placement), method)
                }
            }
            (None, method) => Outcome::new(Finding::Impossible(Obstacle::Exhausted), method),
        })
    })
}

/// Counts the values of the part, and not the solutions.
pub fn count(puzzle: &Puzzle, request: Request, run: &Run) -> Result<Outcome> {
    with_stages(puzzle, request, run, |mut stages, _, _| {
        let mut total = 0u64;
        stages.for_each(|_| {
            total += 1;
            Ok(ControlFlow::Continue(()))
        })?;
        let beside = (total == 0).then_some(Finding::Impossible(Obstacle::Exhausted));
        Ok(Outcome::counted(Count { total: total.into(), beside, ..Count::default() }, ALL))
    })
}

pub fn enumerate(puzzle: &Puzzle, request: Request, run: &Run, visit: Visit) -> Result<()> {
    with_stages(puzzle, request, run, |mut stages, reader, _| {
        stages.for_each(|placement| visit(Outcome::solution(reader.solution(placement), ALL)))
    })
}
