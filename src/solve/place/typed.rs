//! The engines that work on a puzzle's typed model, and have the first turn: clause learning and,
//! for a few variables that hold numbers, forward checking beside it.
//!
//! Most puzzles fall to them before a flat form could even be built. Their turn lasts about as long
//! as building one would. After that they go on among the other strategies, or alone if the flat form
//! is too large.

use std::sync::{Mutex, PoisonError};

use super::board;
use super::lex_leader::Leaders;
use crate::algo::domains::DomainSearch;
use crate::algo::forms;
use crate::algo::frontier::model::{self as sweep, ModelSweep};
use crate::algo::learning::{Learner, Progress};
use crate::algo::portfolio::{Incumbent, Outlook};
use crate::kernel::constraint::{ClauseSink, Lit, Var};
use crate::kernel::error::{Error, Result, Stop, ensure};
use crate::kernel::lower::place::{Lowered, Spot};
use crate::kernel::model::{Linear, Model};
use crate::kernel::question::place::Puzzle;
use crate::run::{Method, Run};

pub const METHOD: &str = "clause learning";
const METHODS: [&str; 2] = [METHOD, "forward checking"];
pub const SWEEP: &str = "sweep with components";
/// Where both engines suit, they take turns of this much work.
const SLICE: u64 = 1 << 20;

/// The shortest first turn, and what it grows by for each term of the flat form: for those that the
/// model has as they are, and for those that only encode what the learner propagates.
const LEAST_TURN: u64 = 1 << 21;
const WORK_PER_PLAIN_TERM: u64 = 40;
const WORK_PER_ENCODED_TERM: u64 = 2000;
/// With a goal, other strategies are more often the better, so the turn is shorter by this.
const GOAL_DISCOUNT: u64 = 4;

/// A sweep's share while its diagram is narrow, while that is wider than `WIDE_DIAGRAM`, and once it
/// is whole. No other method comes near it where it suits.
const SWEEP_SHARES: [f64; 3] = [24.0, 8.0, 64.0];
const WIDE_DIAGRAM: usize = 1 << 19;

pub fn sweep_outlook(sweep: &ModelSweep) -> Outlook {
    Outlook::Share(SWEEP_SHARES[sweep.building().map_or(2, |x| usize::from(x > WIDE_DIAGRAM))])
}

/// The two engines, each on its own way through the same solutions.
pub struct Engines {
    pub learner: Learner,
    /// It is built after the learner's first slice, if it suits.
    domains: Option<Option<DomainSearch>>,
    floor: Option<i64>,
    /// The solutions that each has counted.
    counts: [u64; 2],
    counts_leaders: bool,
}

/// Takes clauses over some inputs and new variables to the learner.
struct Renamed<'a> {
    learner: &'a mut Learner,
    names: Vec<Lit>,
}

impl ClauseSink for Renamed<'_> {
    fn variable_count(&self) -> u32 {
        self.names.len() as u32
    }

    fn add_variables(&mut self, count: u32) -> Var {
        self.names.extend((0..count).map(|_| self.learner.add_variable()));
        Var::new(self.variable_count() - count + 1)
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        let renamed = |x: &Lit| self.names[x.var().index() - 1].var().lit(x.is_positive());
        self.learner.restrict(&Vec::from_iter(clause.iter().map(renamed)));
    }
}

impl Engines {
    /// For clauses whose first variables are these inputs. Only the learner heeds them.
    pub fn sink(&mut self, inputs: impl Iterator<Item = Spot>) -> impl ClauseSink {
        let names = inputs.map(|input| Var::FIRST.offset(input).positive()).collect();
        Renamed { learner: &mut self.learner, names }
    }

    fn solution(&self, engine: usize) -> Vec<Spot> {
        match &self.domains {
            Some(Some(search)) if engine == 1 => search.solution(),
            _ => self.learner.solution(),
        }
    }

    pub fn work(&self) -> u64 {
        self.learner.work() + self.domains.iter().flatten().map(|search| search.work).sum::<u64>()
    }

    pub fn demand(&mut self, floor: i64) {
        if Some(floor) > self.floor {
            self.floor = Some(floor);
            self.learner.demand(floor);
        }
    }

    /// Gives the engine that is behind some of `work`. Says how that ended, and which it was.
    fn advance(&mut self, typed: &Typed, work: u64, run: &Run) -> Result<(Progress, usize)> {
        if self.learner.work() > 2 * SLICE && self.domains.is_none() {
            self.domains = Some(
                run.allows("forward-checking").then(|| DomainSearch::new(&typed.model)).flatten(),
            );
        }
        match &mut self.domains {
            Some(Some(search)) if search.work + SLICE < self.learner.work() => {
                self.floor.into_iter().for_each(|floor| search.demand(floor));
                Ok((search.search_until(search.work + work.min(SLICE)), 1))
            }
            _ => Ok((self.learner.search(work.min(SLICE), run)?, 0)),
        }
    }

    /// Searches until the work comes to `end`, and gives any solution with the method that found
    /// it. After one, more must be demanded.
    pub fn find(
        &mut self,
        typed: &Typed,
        end: u64,
        run: &Run,
    ) -> Result<(Progress, Vec<Spot>, &'static str)> {
        while self.work() < end {
            let (progress, engine) = self.advance(typed, end - self.work(), run)?;
            if progress != Progress::Paused {
                let solution = (progress == Progress::Solution).then(|| self.solution(engine));
                return Ok((progress, solution.unwrap_or_default(), METHODS[engine]));
            }
        }
        Ok((Progress::Paused, Vec::new(), METHOD))
    }
}

pub struct Typed {
    /// Its goal is the score.
    model: Model,
    /// The engines as their latest turn left them, until a strategy takes them over.
    engines: Mutex<Option<Engines>>,
    /// The work of the first turn.
    pub turn: u64,
    /// Whether the flat form is much larger than the model, and so much worse.
    pub is_rich: bool,
    pub is_optimum: bool,
    /// The inputs row by row, if a sweep suits the model.
    order: Option<Vec<Spot>>,
}

/// Whether the flat form cannot be had, which need not stop the learner.
pub fn is_too_large(error: &Error) -> bool {
    matches!(error, Error::Input(_) | Error::Stopped(Stop::Memory { .. }))
}

impl Typed {
    /// `None` if the model has nothing but rows, which the flat form has as they are.
    pub fn new(puzzle: &Puzzle, lowered: &Lowered, name: &str, run: &Run) -> Option<Self> {
        let has_nodes = !lowered.model.rules.is_empty()
            || lowered.model.goal.as_ref().is_some_and(|goal| {
                goal.terms
                    .iter()
                    .any(|term| lowered.model.node(term.0).is_some() || term.1.abs() > 1 << 20)
            });
        (has_nodes && run.options().method == Method::Auto && run.allows(name)).then_some(())?;
        let mut model = lowered.model.clone();
        model.goal = puzzle.goal.map(|_| lowered.score());
        let (plain, all) = (5 * model.size(), forms::flat_size(&model));
        let turn = LEAST_TURN
            + WORK_PER_PLAIN_TERM * plain
            + WORK_PER_ENCODED_TERM.saturating_mul(all - plain);
        let turn = if puzzle.is_optimum() { turn / GOAL_DISCOUNT } else { turn };
        let order = sweep::suits(&model).then(|| {
            let layout = board::positions(puzzle, lowered.layout.clone(), &lowered.unknowns);
            let mut order = Vec::from_iter(0..model.input_count());
            order.sort_by_cached_key(|&input| layout.position(input));
            order
        });
        let (is_rich, is_optimum) = (all > plain + plain / 2, puzzle.is_optimum());
        Some(Self { model, engines: Mutex::default(), turn, is_rich, is_optimum, order })
    }

    /// Only a sweep that `traces` can give a solution.
    pub fn sweep(&self, traces: bool) -> Option<ModelSweep> {
        ModelSweep::new(&self.model, self.order.clone()?, traces)
    }

    pub fn flat_size(&self) -> u64 {
        forms::flat_size(&self.model)
    }

    /// The most that the score can be by its terms alone.
    pub fn plain_bound(&self) -> i64 {
        self.model.goal.as_ref().map_or(0, |goal| self.model.range_of(goal)[1])
    }

    fn put_by(&self, engines: Option<Engines>) -> Option<Engines> {
        std::mem::replace(&mut self.engines.lock().unwrap_or_else(PoisonError::into_inner), engines)
    }

    /// The engines that were put by, or else new ones, for the solutions that reach `floor`.
    pub fn take(&self, floor: Option<i64>, run: &Run) -> Result<Engines> {
        let new = |learner| Engines {
            learner,
            domains: None,
            floor: None,
            counts: [0; 2],
            counts_leaders: false,
        };
        let mut engines =
            self.put_by(None).map_or_else(|| Learner::new(&self.model, run).map(new), Ok)?;
        floor.into_iter().for_each(|floor| engines.demand(floor));
        Ok(engines)
    }

    fn score(&self, solution: &[Spot]) -> Result<i64> {
        let Some(Linear { constant, terms }) = &self.model.goal else { return Ok(0) };
        let values = self.model.evaluate(solution);
        ensure!(
            self.model.is_met_by(&values),
            Failed,
            "clause learning has a defect: its solution breaks the model"
        );
        Ok(constant + values.total(terms))
    }

    /// Finds ever better solutions for this much work, and tells `improved` of each.
    pub fn improve(
        &self,
        incumbent: &mut Incumbent<Vec<Spot>>,
        work: u64,
        improved: &mut dyn FnMut(&Incumbent<Vec<Spot>>),
        run: &Run,
    ) -> Result<()> {
        let mut engines = self.take(None, run)?;
        let end = engines.work().saturating_add(work);
        while !incumbent.is_closed() && engines.work() < end {
            incumbent.floor().into_iter().for_each(|floor| engines.demand(floor));
            match engines.find(self, end, run)? {
                (Progress::Solution, solution, method) => {
                    let score = self.score(&solution)?;
                    incumbent.offer(solution, score, method);
                    improved(incumbent);
                }
                (Progress::Exhausted, _, method) => incumbent.close(None, method),
                (Progress::Paused, ..) => {}
            }
        }
        self.put_by(Some(engines));
        Ok(())
    }

    /// Goes on counting the solutions that reach `floor`, for this much work. Gives how many have
    /// been met, and the method if those were all. With `leaders`, it first starts again.
    pub fn count(
        &self,
        floor: Option<i64>,
        leaders: Option<&Leaders>,
        work: u64,
        run: &Run,
    ) -> Result<(u64, Option<&'static str>)> {
        let mut engines = self.take(floor, run)?;
        if let Some(leaders) = leaders.filter(|_| !engines.counts_leaders) {
            engines = Engines { counts_leaders: true, ..self.take(floor, run)? };
            leaders.add_to(&mut engines.sink(0..self.model.input_count()));
        }
        let end = engines.work().saturating_add(work);
        while engines.work() < end {
            let advanced = engines.advance(self, end - engines.work(), run);
            match advanced
                .inspect_err(|_| run.note_solutions(engines.counts[0].max(engines.counts[1])))?
            {
                (Progress::Solution, engine) => {
                    engines.counts[engine] +=
                        leaders.map_or(1, |x| x.weight(&engines.solution(engine)));
                    if engine == 0 {
                        engines.learner.pass_solution();
                    }
                }
                (Progress::Exhausted, engine) => {
                    return Ok((engines.counts[engine], Some(METHODS[engine])));
                }
                (Progress::Paused, _) => {}
            }
        }
        let found = engines.counts[0].max(engines.counts[1]);
        self.put_by(Some(engines));
        Ok((found, None))
    }

    /// Drops the engines that were put by, before some are needed for something else.
    pub fn start_afresh(&self) {
        self.put_by(None);
    }
}
