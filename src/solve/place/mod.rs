//! Placements: the drivers for `place` and for puzzle files.
//!
//! Every question is a [`problem::Problem`] of linear constraints, which the SAT solver can always
//! answer. The other methods are accelerators, each used where the constraints have the shape that
//! it needs.

mod backtrack;
mod board;
mod choices;
mod clauses;
mod clique_cover;
mod count;
mod explain;
mod list;
mod optimise;
mod partition;
mod problem;
mod sweep;

use std::sync::Arc;

use num_bigint::BigUint;

use super::Visit;
use crate::algo::symmetry::burnside;
use crate::answer::place::OrbitClass;
use crate::answer::{Answer, Reason, Verdict};
use crate::kernel::board::Symmetry;
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::proof::{Claim, Proof};
use crate::kernel::question::Question;
use crate::kernel::question::place::{Puzzle, Scoring};
use crate::run::Run;
use crate::sat::encode::{self, Export};

/// States the bound on an optimum, as a number of pieces and as a value, where each applies.
fn state_bound(answer: &mut Answer, puzzle: &Puzzle, scoring: &Scoring, bound: i64) {
    let bound = scoring.value(bound).to_string();
    answer.bound = bound.parse().ok().filter(|_| puzzle.is_unweighted());
    answer.placement.value_bound = matches!(answer.question, Question::Puzzle(_)).then_some(bound);
}

fn no_placement(method: &str) -> Reason {
    Reason::new(
        "exhausted",
        format!("No placement meets the rules: every case is ruled out, by {method}."),
    )
}

pub fn solve(question: &Question, run: &Run) -> Result<Answer> {
    let puzzle = question.puzzle()?;
    let (problem, layout) = board::problem(&puzzle, run)?;
    let (known, stop) = optimise::settle_and_certify(&problem, run)?;
    let (incumbent, method) = (&known.incumbent, known.incumbent.method());
    let (mut answer, claim) = match (incumbent.solution(), stop) {
        (None, Some(stop)) => return Ok(Answer::stopped(question.clone(), stop, &method)),
        (None, None) => {
            let told =
                known.obstacle.as_ref().map(|why| explain::obstacle(why, &puzzle.board, &layout));
            let reason = told.or_else(|| Some(no_placement(&method)));
            (
                Answer { reason, ..Answer::new(question.clone(), Verdict::No, &method) },
                Claim::Impossible,
            )
        }
        (Some(best), _) => {
            let mut answer = encode::place::witness(question, &layout, best, &method);
            let Some(scoring) = &problem.goal else { return Ok(answer) };
            state_bound(&mut answer, &puzzle, scoring, incumbent.bound());
            answer.optimal = Some(incumbent.is_closed());
            answer.reason = stop.map(Reason::stopped);
            answer.placement.bound_certified = Some(incumbent.is_certified());
            (answer, Claim::Bound { bound: scoring.value(incumbent.bound()).to_string() })
        }
    };
    let steps = incumbent
        .certificate()
        .filter(|_| incumbent.is_certified())
        .map(|proof| proof.steps.clone());
    drop(known);
    answer.proof =
        steps.map(|steps| Proof::new(question.clone(), claim, Arc::unwrap_or_clone(steps)));
    Ok(answer)
}

fn symmetry_name(subgroup: Subset) -> &'static str {
    Symmetry::of_subgroup(subgroup).map_or("none", Symmetry::name)
}

pub fn count(question: &Question, run: &Run) -> Result<Answer> {
    let puzzle = question.puzzle()?;
    let (problem, _) = board::problem(&puzzle, run)?;
    let name = |subgroup| format!("symmetry {}", symmetry_name(subgroup));
    let counted = count::count(&problem, None, &name(problem.demanded), run)?;
    let is_zero = counted.count == BigUint::ZERO;
    let verdict = if is_zero { Verdict::No } else { Verdict::Yes };
    let mut answer = Answer::new(question.clone(), verdict, counted.method);
    if run.options().distinct {
        if let Some(score) = counted.score {
            let fixed_by = |subgroup| {
                if subgroup == problem.demanded {
                    return Ok(counted.count.clone());
                }
                Ok(count::count(&problem.demanding(subgroup), Some(score), &name(subgroup), run)?
                    .count)
            };
            let (group, acting) = (problem.permutations.group, problem.symmetries());
            let classes = burnside::orbits(group, acting, problem.demanded, fixed_by)?;
            let named = |burnside::OrbitClass { stabiliser, size, count }| OrbitClass {
                symmetry: symmetry_name(stabiliser).into(),
                size,
                count,
            };
            answer.placement.orbits = classes.into_iter().map(named).collect();
        }
        answer.distinct = Some(answer.placement.orbits.iter().map(|class| &class.count).sum());
    }
    answer.count = Some(counted.count);
    if is_zero {
        answer.reason = Some(no_placement(counted.method));
    } else if let Some((scoring, score)) = problem.goal.as_ref().zip(counted.score) {
        state_bound(&mut answer, &puzzle, scoring, score);
        (answer.size, answer.placement.value) =
            (answer.bound, answer.placement.value_bound.clone());
        answer.optimal = Some(true);
    }
    Ok(answer)
}

pub fn enumerate(question: &Question, run: &Run, visit: Visit) -> Result<()> {
    run.require_undivided("a list of placements")?;
    let (problem, layout) = board::problem(&*question.puzzle()?, run)?;
    list::for_each(&problem, run.options().distinct, run, &mut |placement, method| {
        visit(encode::place::witness(question, &layout, placement, method))
    })
}

/// The formula of an optimum has the best placements as its models, so that is found first.
pub fn export(question: &Question, run: &Run) -> Result<Export> {
    let puzzle = question.puzzle()?;
    let (problem, layout) = board::problem(&puzzle, run)?;
    let floor = match problem.goal {
        Some(_) => optimise::settle(&problem, run)?.incumbent.score(),
        None => None,
    };
    encode::place::export(&puzzle, &layout, &problem.system_with(floor), floor)
}
