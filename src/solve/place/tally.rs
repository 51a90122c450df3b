//! Counts and lists of the best solutions: first by clause learning on the typed model, and then by
//! the counters and listers of the flat form.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::board::{self, Flattened, Reader};
use super::count::{self, Listed};
use super::equivalences::equivalences;
use super::optimise::{self, Knowledge, Source};
use super::typed::{self, Typed};
use super::{draw, find, list};
use crate::algo::learning::Progress;
use crate::algo::portfolio::Incumbent;
use crate::algo::symmetry::burnside;
use crate::kernel::board::subgroup_name;
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::{Lowered, Spot};
use crate::kernel::question::place::Puzzle;
use crate::run::Run;
use crate::solve::details::OrbitClass;
use crate::solve::{Count, Finding, Obstacle, Outcome, Request, Visit};

/// A puzzle's model, and its flat form once that has been asked for.
struct Forms<'a> {
    puzzle: &'a Puzzle,
    lowered: Option<Lowered>,
    flat: Option<Result<Flattened>>,
    run: &'a Run,
}

impl Forms<'_> {
    fn flat(&mut self) -> Result<&Flattened> {
        if let Some(lowered) = self.lowered.take() {
            let flat = board::flatten(self.puzzle, lowered, self.run);
            self.flat = Some(flat.map(|flat| flat.reaching(self.puzzle)));
        }
        self.flat.as_ref().expect("it is made from the model").as_ref().map_err(Clone::clone)
    }

    /// `None` if the flat form is too large.
    fn flat_if_any(&mut self) -> Result<Option<&Flattened>> {
        match self.flat() {
            Err(error) if typed::is_too_large(&error) => Ok(None),
            flat => flat.map(Some),
        }
    }

    /// Takes the search for the best score to its end.
    fn settle(&mut self, typed: &Typed, best: &mut Incumbent<Vec<Spot>>) -> Result<()> {
        let run = self.run;
        run.note_stage("the search for the best score", None);
        typed.improve(best, typed.turn, &mut |_| (), run)?;
        if !best.is_closed() {
            match self.flat_if_any()? {
                None => typed.improve(best, u64::MAX, &mut |_| (), run)?,
                Some(Flattened { problem, score_in_model, .. }) => {
                    let (mut known, inputs) =
                        (Knowledge::new(problem), Vec::from_iter(problem.spots()));
                    best.solution()
                        .into_iter()
                        .for_each(|x| known.offer(problem, x.clone(), typed::METHOD));
                    let source = Source { typed, inputs: &inputs, score_in_model: *score_in_model };
                    optimise::go_on(problem, Some(source), &mut known, run)?;
                    if let Some((found, score)) =
                        known.incumbent.solution().zip(known.incumbent.score())
                    {
                        best.offer(
                            found.clone(),
                            score_in_model[0] * score + score_in_model[1],
                            typed::METHOD,
                        );
                    }
                }
            }
        }
        typed.start_afresh();
        Ok(())
    }

    /// The least score in the model of the solutions that are wanted, if it has a goal. `None` if
    /// it is seen that there are none.
    fn floor(&mut self, typed: &Typed) -> Result<Option<Option<i64>>> {
        let Some(lowered) = &self.lowered else { return Ok(None) };
        let mut best = find::no_best(self.puzzle, lowered, typed);
        if !self.puzzle.is_optimum() {
            return Ok(Some(best.aim()));
        }
        self.settle(typed, &mut best)?;
        Ok(best.score().map(Some))
    }
}

pub fn count(puzzle: &Puzzle, request: Request, run: &Run) -> Result<Outcome> {
    let lowered = board::lower(puzzle, run)?;
    // A learner's count cannot be split into units, or saved.
    let typed = Typed::new(puzzle, &lowered, "count-learning", run).filter(|_| !run.is_split());
    let scoring = lowered.scoring.clone();
    let mut forms = Forms { puzzle, lowered: Some(lowered), flat: None, run };
    let (mut listed, mut whole) = (None, None);
    // The counters find the best score as they count, and may do that far sooner than a search.
    let is_due = |typed: &&Typed| typed.is_rich || !puzzle.is_optimum();
    if let Some(typed) = typed.as_ref().filter(is_due) {
        let distinct = request.distinct.then_some(BigUint::ZERO);
        let Some(floor) = forms.floor(typed)? else {
            return Ok(counted(Count { distinct, ..Count::default() }, typed::METHOD));
        };
        let mut so_far = typed.count(floor, None, typed.turn, run)?;
        if so_far.1.is_none() && forms.flat_if_any()?.is_none() {
            run.note_stage(typed::METHOD, None);
            so_far = typed.count(floor, None, u64::MAX, run)?;
        }
        whole = so_far.1.map(|method| (so_far.0, method));
        if let Some((found, method)) = whole.filter(|whole| !request.distinct || whole.0 == 0) {
            let optimum = floor.filter(|_| puzzle.is_optimum()).map(|score| scoring.value(score));
            return Ok(counted(
                Count { total: found.into(), distinct, optimum, ..Count::default() },
                method,
            ));
        }
        listed = Some(Listed { typed, floor });
    }

    let flat @ Flattened { problem, score_in_model: [step, base], .. } = forms.flat()?;
    let name = |subgroup| format!("symmetry {}", subgroup_name(subgroup));
    let known = listed
        .and_then(|listed| listed.floor)
        .filter(|_| puzzle.is_optimum())
        .map(|x| (x - base) / step);
    let all = match whole {
        Some((found, method)) => {
            count::Counted { count: found.into(), score: known.or(Some(0)), method }
        }
        None => count::count_beside(problem, known, listed, &name(problem.demanded), run)?,
    };
    let mut count = Count::default();
    if request.distinct {
        if let Some(score) = all.score {
            let fixed_by = |subgroup| {
                if subgroup == problem.demanded {
                    return Ok(all.count.clone());
                }
                Ok(count::count(&problem.demanding(subgroup), Some(score), &name(subgroup), run)?
                    .count)
            };
            let (group, acting) = (problem.permutations.group, equivalences(flat, run)?);
            let classes = burnside::orbits(group, acting, problem.demanded, fixed_by)?;
            let named = |burnside::OrbitClass { stabiliser, size, count }| OrbitClass {
                symmetry: subgroup_name(stabiliser),
                size,
                count,
            };
            count.turns = Some(acting.order());
            count.orbits = classes.into_iter().map(named).collect();
        }
        count.distinct = Some(count.orbits.iter().map(|class| &class.count).sum());
    }
    count.optimum =
        problem.goal.as_ref().zip(all.score).map(|(scoring, score)| scoring.value(score));
    Ok(counted(Count { total: all.count, ..count }, all.method))
}

fn counted(mut count: Count, method: &str) -> Outcome {
    if count.total == BigUint::ZERO {
        (count.beside, count.optimum) = (Some(Finding::Impossible(Obstacle::Exhausted)), None);
    }
    Outcome::counted(count, method)
}

pub fn enumerate(puzzle: &Puzzle, request: Request, run: &Run, visit: Visit) -> Result<()> {
    for_each(puzzle, request, run, &mut |reader, inputs, method| {
        visit(Outcome::solution(reader.solution(inputs), method))
    })
}

/// Receives the true inputs of a solution, and the method that found it.
type VisitInputs<'a> = &'a mut dyn FnMut(&Reader, &[Spot], &str) -> Result<ControlFlow<()>>;

pub fn for_each(puzzle: &Puzzle, request: Request, run: &Run, visit: VisitInputs) -> Result<()> {
    let lowered = board::lower(puzzle, run)?;
    let typed = Typed::new(puzzle, &lowered, "learning", run).filter(|_| request.draws.is_none());
    let reader = Reader::new(puzzle, &lowered);
    let mut forms = Forms { puzzle, lowered: Some(lowered), flat: None, run };
    let mut show = |inputs: &[Spot], method: &str| visit(&reader, inputs, method);

    let mut learner = None;
    if let Some(typed) = &typed {
        let Some(floor) = forms.floor(typed)? else { return Ok(()) };
        // A learner that finds a solution in its turn is left to find the rest.
        let mut ours = typed.take(floor, run)?.learner;
        if ours.search(typed.turn, run)? != Progress::Paused
            || typed.is_rich
            || forms.flat_if_any()?.is_none()
        {
            learner = Some(ours);
        }
    }
    let mut up_to = Subset::TRIVIAL;
    if request.distinct {
        up_to = equivalences(forms.flat()?, run)?;
    }
    let Some(mut learner) = learner else {
        let problem = &forms.flat()?.problem;
        return match request.draws {
            Some(draws) => draw::draw(problem, up_to, draws, run, &mut show),
            None => list::for_each(problem, up_to, run, &mut show),
        };
    };
    while learner.search(u64::MAX, run)? == Progress::Solution {
        let solution = learner.solution();
        let is_wanted =
            !request.distinct || list::leads_its_orbit(&forms.flat()?.problem, up_to, &solution);
        if is_wanted && show(&solution, typed::METHOD)? == ControlFlow::Break(()) {
            break;
        }
        run.check()?;
        learner.pass_solution();
    }
    Ok(())
}
