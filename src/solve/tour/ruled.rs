//! Tours with rules and a goal in the language of puzzle files.
//!
//! Where the question without them has few solutions, each is held against the rules. Otherwise the
//! SAT solver gets the rules as constraints, which is also what gives a proof.

use std::ops::ControlFlow;
use std::rc::Rc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use super::count::{self, estimated_nodes};
use super::cuts::violated_cuts;
use super::lazy::SubtourCuts;
use super::quotient::subject::Subject;
use crate::algo::forms;
use crate::algo::pseudo_boolean::{Decision, SatSearch, Trail, as_point};
use crate::algo::uniform::Ranks;
use crate::kernel::board::{Cell, MoveGraph};
use crate::kernel::check::tour_rules::value;
use crate::kernel::constraint::Assignment;
use crate::kernel::encode::Plan;
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::expression::Program;
use crate::kernel::lower::tour::{RuledModel, TourModel, TourProblem, edge};
use crate::kernel::proof::Step;
use crate::kernel::question::TourQuestion;
use crate::kernel::question::place::{Fraction, Objective};
use crate::run::{Method, Run};
use crate::sat::encode::tour::{chosen_cycle, written_path};
use crate::sat::solver::{Purpose, new_solver};
use crate::solve::{Count, Finding, Obstacle, Outcome, Request, Solution, Visit};

/// The most nodes, by estimate, of a search that lists the solutions without the rules.
const MAX_LISTED_NODES: f64 = 2e7;
/// The same for rules with no word about the whole path, which the SAT solver propagates well.
const MAX_LISTED_NODES_IF_LOCAL: f64 = 4e3;

const LISTING: &str = "backtracking";
const SAT: &str = "SAT with cuts";

/// A solution's value, and a numbering that has it in each direction that does.
struct Valued {
    value: Option<Fraction>,
    writings: Vec<Vec<Cell>>,
}

type Flow = Result<ControlFlow<()>>;

struct Search<'a> {
    question: &'a TourQuestion,
    /// The question without its rules.
    plain: &'a TourQuestion,
    graph: &'a MoveGraph,
    problem: &'a TourProblem<'a>,
    program: Rc<Program>,
    has_steps: bool,
    is_listed: bool,
    run: &'a Run,
}

fn search<T>(
    question: &TourQuestion,
    run: &Run,
    work: impl FnOnce(&Search) -> Result<T>,
) -> Result<T> {
    run.require_undivided("a tour with rules")?;
    let (plain, graph) = (&question.without_rules(), &question.graph()?);
    let problem = &TourProblem::on_board(plain, graph)?;
    let is_local = !question.mentions(&["step", "number", "crossings", "area"]);
    let most_nodes = if is_local { MAX_LISTED_NODES_IF_LOCAL } else { MAX_LISTED_NODES };
    let is_listed = run.options().method == Method::Auto
        && !run.options().proof
        && estimated_nodes(problem, run)? <= most_nodes;
    let (program, has_steps) = (question.program()?, question.mentions_steps());
    work(&Search { question, plain, graph, problem, program, has_steps, is_listed, run })
}

/// One solution or the best one, or the reason that there is none.
pub fn solve(question: &TourQuestion, run: &Run) -> Result<Outcome> {
    search(question, run, |search| search.solve())
}

pub fn count(question: &TourQuestion, request: Request, run: &Run) -> Result<Outcome> {
    ensure!(!request.by_ends, Input, "tours with rules are not broken down by their ends");
    search(question, run, |search| {
        let (mut total, mut orbits) = (0u64, Orbits::new(search)?);
        let optimum = search.for_each_best(&mut |cells| {
            total += 1;
            if request.distinct {
                orbits.is_new(&cells);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let count = Count {
            total: total.into(),
            distinct: request.distinct.then(|| orbits.seen.len().into()),
            turns: Some(orbits.subject.equivalences().order()),
            optimum,
            beside: (total == 0).then_some(Finding::Impossible(Obstacle::Exhausted)),
            ..Count::default()
        };
        Ok(Outcome::counted(count, search.method()))
    })
}

/// Visits each best solution, or with `distinct` one of each orbit; or uniform draws of those.
pub fn enumerate(question: &TourQuestion, request: Request, run: &Run, visit: Visit) -> Result<()> {
    search(question, run, |search| {
        let (mut orbits, mut all) = (Orbits::new(search)?, Vec::new());
        let mut show = |cells| visit(Outcome::solution(Solution::Path(cells), search.method()));
        search.for_each_best(&mut |cells| {
            if request.distinct && !orbits.is_new(&cells) {
                return Ok(ControlFlow::Continue(()));
            }
            if request.draws.is_none() {
                return show(cells);
            }
            run.require_memory((all.len() * size_of_val(cells.as_slice())) as u64)?;
            all.push(cells);
            Ok(ControlFlow::Continue(()))
        })?;

        let mut left = request.draws.filter(|_| !all.is_empty()).unwrap_or(0);
        let mut ranks = Ranks::new(vec![all.len().into()], 0, run);
        while left > 0 {
            let places =
                |_, ranks: Vec<BigUint>| Ok(ranks.iter().filter_map(BigUint::to_usize).collect());
            for place in ranks.batch(left, places)?.into_iter().take(left as usize) {
                left -= 1;
                if show(all[place].clone())?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    })
}

impl<'a> Search<'a> {
    fn method(&self) -> &'static str {
        if self.is_listed { LISTING } else { SAT }
    }

    fn model(&self) -> Result<RuledModel<'a>> {
        RuledModel::new(self.question, self.graph, self.problem, &forms::choose)
    }

    fn is_better(&self, value: Option<Fraction>, other: Option<Fraction>) -> bool {
        if self.question.conditions.goal == Some(Objective::Fewest) {
            value < other
        } else {
            value > other
        }
    }

    /// What a solution of the plain question is worth, unless no numbering of it keeps the rules.
    fn valued(&self, cells: Vec<Cell>) -> Result<Option<Valued>> {
        let question = self.question;
        let cells = question.as_numbered(cells);
        let starts = if question.closed && self.has_steps { cells.len() } else { 1 };
        let mut best: Option<Valued> = None;
        for mut cells in [cells.clone(), question.reversed(cells)] {
            let mut is_recorded = false;
            for _ in 0..starts {
                match question.fits_clues(&cells).then(|| value(question, &self.program, &cells)) {
                    None | Some(Err(Error::Rejected(_))) => {}
                    Some(Err(error)) => return Err(error),
                    Some(Ok(value)) => match &mut best {
                        Some(known) if known.value == value && !is_recorded => {
                            known.writings.push(cells.clone());
                            is_recorded = true;
                        }
                        Some(known) if !self.is_better(value, known.value) => {}
                        _ => {
                            (best, is_recorded) =
                                (Some(Valued { value, writings: vec![cells.clone()] }), true)
                        }
                    },
                }
                cells.rotate_left(1);
            }
        }
        Ok(best)
    }

    fn of_model(&self, model: &TourModel, solution: &Assignment) -> Result<Valued> {
        let cells =
            chosen_cycle(model, solution).map(|cycle| written_path(self.plain, self.graph, cycle));
        match cells.map(|cells| self.valued(cells)).transpose()?.flatten() {
            Some(valued) => Ok(valued),
            None => bail!(Failed, "a solution of the constraints breaks the rules"),
        }
    }

    fn for_each_listed(&self, visit: &mut dyn FnMut(Valued) -> Flow) -> Result<()> {
        count::enumerate(self.plain, Request::default(), self.run, &mut |outcome| {
            let valued = self.valued(outcome.path().unwrap_or_default().to_vec())?;
            valued.map_or(Ok(ControlFlow::Continue(())), &mut *visit)
        })
    }

    /// Each solution is blocked by its own edges, since no other cycle has them all.
    fn for_each_model(
        &self,
        model: &TourModel,
        visit: &mut dyn FnMut(Valued) -> Flow,
    ) -> Result<()> {
        model.system.require_translatable()?;
        let mut solver = new_solver(self.run, Purpose::Enumerate)?;
        model.system.add_to(solver.as_mut());
        while let Some(solution) = solver.solve()? {
            self.run.check()?;
            let cuts = violated_cuts(model, &as_point(&solution, model.system.variables));
            cuts.iter().filter_map(|cut| cut.1.clause()).for_each(|cut| solver.add_clause(&cut));
            if cuts.is_empty() {
                let used = model.edges().filter(|edge| solution.holds(edge.2));
                solver.add_clause(&used.map(|edge| edge.2.negative()).collect::<Vec<_>>());
                if visit(self.of_model(model, &solution)?)?.is_break() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Puts each better solution into `best`. Returns the proof that none is left, if there is one.
    fn improve(&self, best: &mut Option<Valued>) -> Result<Option<Vec<Step>>> {
        let has_goal = self.question.conditions.goal.is_some();
        if self.is_listed {
            self.for_each_listed(&mut |found| {
                if best.as_ref().is_none_or(|best| self.is_better(found.value, best.value)) {
                    *best = Some(found);
                }
                Ok(if has_goal { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            })?;
            return Ok(None);
        }
        while has_goal || best.is_none() {
            let mut ruled = self.model()?;
            best.iter().filter_map(|best| best.value).for_each(|value| ruled.demand(value, false));
            let (model, trail) = (&ruled.model, Trail::new(&ruled.model.system));
            let mut cuts = SubtourCuts::new(model, &trail, self.run);
            match SatSearch::new(trail, self.run)?.advance(&mut cuts, None, self.run)? {
                Decision::Solution(solution) => *best = Some(self.of_model(model, &solution)?),
                Decision::Refuted(steps) => return Ok(Some(steps)),
                Decision::Undecided => bail!(Failed, "the search ended without a verdict"),
            }
        }
        Ok(None)
    }

    fn solve(&self) -> Result<Outcome> {
        // It is the compiler that reports the mistakes in a rule.
        let (ruled, mut best) = (self.model()?, None);
        let (plain_bound, plan) =
            (ruled.plain_bound(), Plan { forms: ruled.forms, gates: Vec::new() });
        let (steps, stop) = match self.improve(&mut best) {
            Err(Error::Stopped(stop)) if best.is_some() => (None, Some(stop)),
            ended => (ended?, None),
        };
        let finding = match best {
            None => Finding::Impossible(Obstacle::Exhausted),
            Some(Valued { value, mut writings }) => {
                let best = Solution::Path(writings.swap_remove(0));
                match if stop.is_some() { plain_bound } else { value } {
                    Some(bound) => Finding::Optimum { best, bound, stop },
                    None => Finding::Solution(best),
                }
            }
        };
        Ok(Outcome { plan, ..Outcome::new(finding, self.method()).certified_by(steps) })
    }

    /// Visits the best solutions, in each direction if that is asked, and returns their value.
    fn for_each_best(&self, visit: &mut dyn FnMut(Vec<Cell>) -> Flow) -> Result<Option<Fraction>> {
        let (mut ruled, mut best) = (self.model()?, None);
        if self.question.conditions.goal.is_some() {
            self.improve(&mut best)?;
            let Some(value) = best.as_ref().and_then(|best| best.value) else { return Ok(None) };
            ruled.demand(value, true);
        }
        let optimum = best.and_then(|best| best.value);
        let directions = 1 + usize::from(self.question.conditions.directed);
        let mut each = |found: Valued| {
            for cells in
                found.writings.into_iter().take(directions).filter(|_| found.value == optimum)
            {
                if visit(cells)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        };
        match self.is_listed {
            true => self.for_each_listed(&mut each),
            false => self.for_each_model(&ruled.model, &mut each),
        }?;
        Ok(optimum)
    }
}

/// The solutions seen so far, each by its least image under the symmetries of the plain question.
struct Orbits<'a> {
    graph: &'a MoveGraph,
    subject: Subject<'a>,
    seen: FxHashSet<Vec<(u32, u32)>>,
}

impl<'a> Orbits<'a> {
    fn new(search: &Search<'a>) -> Result<Self> {
        let subject = Subject::new(search.problem, 0, search.run)?;
        Ok(Self { graph: search.graph, subject, seen: FxHashSet::default() })
    }

    fn is_new(&mut self, cells: &[Cell]) -> bool {
        let subject = &self.subject;
        let vertices = cells.iter().filter_map(|&cell| self.graph.vertex(cell));
        let cycle: Vec<_> = vertices.chain(subject.hub()).collect();
        let image = |by| {
            let steps = cycle.iter().zip(cycle.iter().cycle().skip(1));
            let mut edges: Vec<_> =
                steps.map(|(&u, &v)| edge(subject.image(by, u), subject.image(by, v))).collect();
            edges.sort_unstable();
            edges
        };
        self.seen.insert(subject.equivalences().iter().map(image).min().unwrap_or_default())
    }
}
