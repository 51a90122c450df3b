//! One solution, or the best one, or that there is none: first by clause learning on the typed model,
//! and then by the portfolio on the flat form.

use std::sync::Arc;

use super::board::{self, Flattened, Reader};
use super::cubes;
use super::optimise::{self, Knowledge, Source};
use super::typed::{self, Typed};
use crate::algo::portfolio::{Certificate, IMPOSSIBLE, Incumbent};
use crate::kernel::error::{Error, Result, Stop};
use crate::kernel::lower::place::{Layout, Lowered, Spot};
use crate::kernel::proof::Claim;
use crate::kernel::question::place::{Puzzle, Scoring};
use crate::run::{Progress, Run};
use crate::sat::encode;
use crate::solve::{Finding, Obstacle, Outcome};

/// Unless a proof was asked for, no larger flat form is built just to certify what is known.
const MOST_TERMS_TO_CERTIFY: u64 = 1_500_000;

type Best = Incumbent<Vec<Spot>>;

/// The search's obstacle, in cells.
fn on_board(obstacle: &optimise::Obstacle, layout: &Layout) -> Option<Obstacle> {
    let cell = |&spot: &Spot| (spot < layout.spot_count()).then(|| layout.cell(spot));
    Some(match *obstacle {
        optimise::Obstacle::Clash([a, b]) => Obstacle::Clash([cell(&a)?, cell(&b)?]),
        optimise::Obstacle::Cliques { ref parts, fixed, needed } => {
            let groups = parts.iter().map(|part| part.iter().map(cell).collect());
            Obstacle::Cliques { groups: groups.collect::<Option<_>>()?, fixed, needed }
        }
    })
}

struct Finder<'a> {
    puzzle: &'a Puzzle,
    reader: Reader<'a>,
    run: &'a Run,
}

impl Finder<'_> {
    /// Lets a watchdog read the best solution by this scoring.
    fn name_best(&self, scoring: &Scoring) {
        if self.puzzle.is_optimum() {
            let (layout, scoring) = (self.reader.layout.clone(), scoring.clone());
            let puzzle = self.puzzle.clone();
            self.run.name_best(move |best, bound| {
                let unknowns = puzzle.unknowns().ok()?;
                let (pieces, values) = encode::place::read(&puzzle, &layout, &unknowns, best);
                Some((pieces, values, scoring.value(bound)))
            });
        }
    }

    /// Says which limit ended the turn, if one did.
    fn learn(
        &self,
        typed: &Typed,
        best: &mut Best,
        scoring: &Scoring,
        work: u64,
    ) -> Result<Option<Stop>> {
        self.name_best(scoring);
        let mut improved = |best: &Best| {
            if let Some(score) = best.score().filter(|_| self.puzzle.goal.is_some()) {
                self.run.keep_best(best.solution(), best.bound());
                let [best, bound] =
                    [score, best.bound()].map(|score| scoring.value(score).to_string());
                self.run.report(Progress::Improved { best, bound });
            }
        };
        match typed.improve(best, work, &mut improved, self.run) {
            Err(Error::Stopped(stop)) => Ok(Some(stop)),
            ended => ended.map(|()| None),
        }
    }

    fn outcome(
        &self,
        best: &Best,
        scoring: &Scoring,
        obstacle: Option<Obstacle>,
        stop: Option<Stop>,
    ) -> Outcome {
        let (stop, method) = (stop.filter(|_| !best.is_closed()), best.method());
        let finding =
            match (best.solution().filter(|_| best.aim().is_none() || best.has_enough()), stop) {
                (None, Some(stop)) => return Outcome::stopped(stop, &method),
                (None, None) => Finding::Impossible(obstacle.unwrap_or(Obstacle::Exhausted)),
                (Some(found), _) if self.puzzle.is_optimum() => Finding::Optimum {
                    best: self.reader.solution(found),
                    bound: scoring.value(best.bound()),
                    stop,
                },
                (Some(found), _) => Finding::Solution(self.reader.solution(found)),
            };
        Outcome::new(finding, &method)
    }

    fn search_flat(&self, flat: Flattened, first_turn: Option<(&Typed, &Best)>) -> Result<Outcome> {
        let (problem, scoring) =
            (&flat.problem, flat.problem.goal.clone().unwrap_or_else(Scoring::by_number));
        let mut known = Knowledge::new(problem);
        flat.aim(self.puzzle).into_iter().for_each(|score| known.incumbent.aim_at(score));
        if let Some((_, best)) = first_turn {
            best.solution()
                .into_iter()
                .for_each(|x| known.offer(problem, x.clone(), typed::METHOD));
            // A proof is best made by the portfolio, which splits the problem into parts.
            if best.is_closed() && !self.run.options().proof {
                known.incumbent.close(None, typed::METHOD);
            }
        }
        self.name_best(&scoring);
        self.run.keep_best(known.incumbent.solution(), known.incumbent.bound());
        let inputs = Vec::from_iter(problem.spots().filter(|_| first_turn.is_some()));
        let source = first_turn.map(|(typed, _)| Source {
            typed,
            inputs: &inputs,
            score_in_model: flat.score_in_model,
        });
        let stop = match self.run.is_split() {
            false => optimise::settle_and_certify(problem, source, &mut known, self.run)?,
            true => {
                let ended = cubes::settle(problem, &mut known, self.run);
                optimise::limit_reached(ended, &mut known, self.run)?
            }
        };

        let obstacle = known.obstacle.as_ref().and_then(|why| on_board(why, &self.reader.layout));
        let mut outcome = self.outcome(&known.incumbent, &scoring, obstacle, stop);
        let has_claim = matches!(outcome.finding, Finding::Impossible(_) | Finding::Optimum { .. });
        let proof = known
            .incumbent
            .certificate()
            .filter(|_| has_claim && known.incumbent.is_certified())
            .cloned();
        drop(known);
        outcome.certificate = proof.map(|Certificate { bound, steps }| {
            let has_demand = problem.goal.is_some() && bound != IMPOSSIBLE;
            let claim =
                has_demand.then(|| Claim::Bound { bound: scoring.value(bound).to_string() });
            (
                claim.unwrap_or(Claim::Impossible),
                flat.derivation.carry_over(Arc::unwrap_or_clone(steps), has_demand.into()),
            )
        });
        Ok(Outcome {
            is_narrowed: self.reader.layout.is_narrowed(),
            plan: flat.derivation.plan,
            ..outcome
        })
    }
}

/// No solution yet, with any value to reach as its aim.
pub fn no_best(puzzle: &Puzzle, lowered: &Lowered, typed: &Typed) -> Best {
    let mut best = Incumbent::new(typed.plain_bound());
    puzzle.reach.into_iter().for_each(|value| best.aim_at(lowered.scoring.reaching(value)));
    best
}

pub fn find(puzzle: &Puzzle, run: &Run) -> Result<Outcome> {
    let lowered = board::lower(puzzle, run)?;
    let finder = Finder { puzzle, reader: Reader::new(puzzle, &lowered), run };
    // A learner's work cannot be split into units, or saved.
    let typed = (!run.is_split()).then(|| Typed::new(puzzle, &lowered, "learning", run));
    let Some(typed) = typed.flatten() else {
        return finder.search_flat(board::flatten(puzzle, lowered, run)?, None);
    };
    let (mut best, scoring) = (no_best(puzzle, &lowered, &typed), lowered.scoring.clone());
    let mut stop = finder.learn(&typed, &mut best, &scoring, typed.turn)?;
    let is_shown = best.has_enough() || (puzzle.goal.is_none() && best.solution().is_some());
    let is_worth_certifying = run.options().proof || typed.flat_size() <= MOST_TERMS_TO_CERTIFY;
    let is_out_of_time = stop.is_some_and(|stop| !matches!(stop, Stop::Memory { .. }));
    if !is_shown && !is_out_of_time && (is_worth_certifying || !best.is_closed()) {
        let can_learn = stop.is_none();
        match board::flatten(puzzle, lowered, run) {
            Ok(flat) => return finder.search_flat(flat, can_learn.then_some((&typed, &best))),
            Err(error) if typed::is_too_large(&error) && can_learn && !run.options().proof => {
                log::info!("clause learning goes on alone: {error}");
                stop = finder.learn(&typed, &mut best, &scoring, u64::MAX)?;
            }
            Err(Error::Stopped(limit)) if !(best.is_closed() && run.options().proof) => {
                stop = Some(limit)
            }
            Err(error) => return Err(error),
        }
    }
    Ok(finder.outcome(&best, &scoring, None, stop))
}
