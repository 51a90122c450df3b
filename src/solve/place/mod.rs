//! Placements: the drivers for `place` and for puzzle files.
//!
//! Every question is a [`Model`] of linear constraints, which the SAT solver can always answer. The
//! other methods are accelerators, each used where the constraints have the shape that it needs.

mod backtrack;
mod clique_cover;
mod choices;
mod clauses;
mod count;
mod find;
mod optimise;
mod partition;
mod relaxation;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::Visit;
use crate::answer::{Answer, Reason, Verdict};
use crate::kernel::error::Result;
use crate::kernel::model::place::{Model, Spot};
use crate::kernel::proof::{Claim, Proof};
use crate::kernel::question::Question;
use crate::kernel::question::place::{Puzzle, Scoring};
use crate::run::{Method, Run};
use crate::sat::encode::{self, Export};
use backtrack::{Pause, Tree, Walk};
use choices::Choices;
use optimise::Search;

/// Roughly what the model and the searches hold for each term of the constraints.
const BYTES_PER_TERM: u64 = 48;

fn build_model(puzzle: &Puzzle, run: &Run) -> Result<Model> {
    run.require_memory(Model::estimate_terms(puzzle)? * BYTES_PER_TERM)?;
    Model::new(puzzle)
}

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
    let model = build_model(&puzzle, run)?;
    let mut search = Search::new(&puzzle, &model, run);
    let stop = search.settle_and_certify()?;
    let (method, is_certified) = (search.method(), search.certified.0 == search.bound);
    let (mut answer, claim) = match (&search.best, stop) {
        (None, Some(stop)) => return Ok(Answer::stopped(question.clone(), stop, &method)),
        (None, None) => {
            let reason = search.reason.take().or_else(|| Some(no_placement(&method)));
            (
                Answer { reason, ..Answer::new(question.clone(), Verdict::No, &method) },
                Claim::Impossible,
            )
        }
        (Some(best), _) => {
            let mut answer = encode::place::witness(question, &model.layout, best, &method);
            if puzzle.goal.is_none() {
                return Ok(answer);
            }
            state_bound(&mut answer, &puzzle, &model.scoring, search.bound);
            answer.optimal = Some(search.is_settled());
            answer.reason = stop.filter(|_| !search.is_settled()).map(Reason::stopped);
            answer.placement.bound_certified = Some(is_certified);
            (answer, Claim::Bound { bound: model.scoring.value(search.bound).to_string() })
        }
    };
    answer.proof = is_certified.then(|| Proof::new(question.clone(), claim, search.certified.1));
    Ok(answer)
}

pub fn count(question: &Question, run: &Run) -> Result<Answer> {
    let puzzle = question.puzzle()?;
    let counted = count::count(&puzzle, None, run)?;
    let is_zero = counted.count == BigUint::ZERO;
    if !is_zero && !counted.is_tallied() {
        run.require_undivided(&format!("a count by {}", counted.method))?;
    }
    let verdict = if is_zero { Verdict::No } else { Verdict::Yes };
    let mut answer = Answer::new(question.clone(), verdict, counted.method);
    if run.options().distinct {
        if let Some(score) = counted.score {
            let fixed_by = |symmetry| {
                Ok(count::count(&puzzle.with_symmetry(Some(symmetry)), Some(score), run)?.count)
            };
            answer.placement.orbits = count::orbits(&puzzle, &counted.count, fixed_by)?;
        }
        answer.distinct = Some(answer.placement.orbits.iter().map(|class| &class.count).sum());
    }
    answer.count = Some(counted.count);
    if is_zero {
        answer.reason = Some(no_placement(counted.method));
    } else if let Some(score) = puzzle.goal.and(counted.score) {
        state_bound(&mut answer, &puzzle, &puzzle.scoring()?, score);
        (answer.size, answer.placement.value) =
            (answer.bound, answer.placement.value_bound.clone());
        answer.optimal = Some(true);
    }
    Ok(answer)
}

pub fn enumerate(question: &Question, run: &Run, visit: Visit) -> Result<()> {
    run.require_undivided("a list of placements")?;
    let puzzle = question.puzzle()?;
    let model = build_model(&puzzle, run)?;
    // Even without a goal this is worth doing first: it can count where a listing cannot.
    let mut search = Search::new(&puzzle, &model, run);
    search.settle()?;
    let Some((first, best)) = search.best.as_ref().zip(search.score()) else { return Ok(()) };
    let floor = puzzle.goal.map(|_| best);
    let symmetries = if run.options().distinct { puzzle.symmetries() } else { Vec::new() };
    let image = |placement: &[Spot], transform| {
        let mut image: Vec<_> =
            placement.iter().map(|&spot| model.layout.image(transform, spot)).collect();
        image.sort_unstable();
        image
    };
    let has_symmetry =
        |placement: &[Spot]| puzzle.group().iter().all(|&by| image(placement, by) == placement);
    // Of each orbit, the first that has the symmetry asked for is listed.
    let mut show = |placement: &[Spot], method: &str| {
        let mut earlier =
            symmetries.iter().map(|&by| image(placement, by)).filter(|other| **other < *placement);
        if earlier.any(|other| has_symmetry(&other)) {
            return Ok(ControlFlow::Continue(()));
        }
        visit(encode::place::witness(question, &model.layout, placement, method))
    };
    let choices = (run.options().method == Method::Auto)
        .then(|| Choices::new(&model, puzzle.group()))
        .flatten();
    let Some((tree, choices)) =
        choices.as_ref().and_then(|choices| Some((Tree::new(&puzzle, choices)?, choices)))
    else {
        // The solver may take long over a large board, so what is in hand comes first.
        let images = puzzle.symmetries().into_iter().map(|by| image(first, by));
        let in_hand: BTreeSet<_> = images.filter(|other| has_symmetry(other)).collect();
        for placement in &in_hand {
            if show(placement, &search.method())?.is_break() {
                return Ok(());
            }
        }
        let implied = search.sum.consequences(&model, best);
        return clauses::for_each(&puzzle, &model, floor, implied, run, &mut |found| {
            if in_hand.contains(found) { Ok(ControlFlow::Continue(())) } else { show(found, "SAT") }
        });
    };
    let mut walk = Walk::new(&tree, tree.root(), Vec::new());
    loop {
        run.check()?;
        match walk.advance(floor, 1 << 20, false) {
            Pause::Solution(chosen)
                if show(&choices.placement(&chosen), "backtracking")?.is_break() =>
            {
                return Ok(());
            }
            Pause::Finished => return Ok(()),
            _ => {}
        }
    }
}

/// The formula of an optimum has the best placements as its models, so that is found first.
pub fn export(question: &Question, run: &Run) -> Result<Export> {
    let puzzle = question.puzzle()?;
    let model = build_model(&puzzle, run)?;
    let mut floor = None;
    if puzzle.goal.is_some() {
        let mut search = Search::new(&puzzle, &model, run);
        search.settle()?;
        floor = search.score();
    }
    encode::place::export(&puzzle, &model, floor)
}
