//! Proofs from before the typed model.
//!
//! Up to format 2, the steps of a proof about expressions, or about riders among walls, cited
//! constraints that are no longer built. Such a file still holds its question and its claim. So the
//! claim is proved again, and the new proof goes to the checker like any other.

use super::solve;
use crate::kernel::check::{self, place::fraction};
use crate::kernel::error::{Result, ensure};
use crate::kernel::lower::place::{self, Layout, Lowered};
use crate::kernel::proof::{Claim, Proof};
use crate::kernel::question::Question;
use crate::kernel::question::place::Objective;
use crate::run::Options;

/// The first format whose proofs are about the typed model.
const TYPED_FORMAT: u32 = 3;

pub fn is_outdated(proof: &Proof) -> bool {
    let has_new_constraints = match &proof.question {
        Question::Puzzle(puzzle) => !puzzle.expressions.is_empty() || place::has_walls(puzzle),
        Question::Tour(tour) => tour.has_rules(),
        _ => false,
    };
    let has_steps = matches!(proof.claim, Claim::Impossible | Claim::Bound { .. });
    proof.format < TYPED_FORMAT && has_new_constraints && has_steps
}

/// Says in a sentence what the new proof shows, which is the old claim or a stronger one.
pub fn prove_again(old: &Proof) -> Result<String> {
    let (mut question, mut goal) = (old.question.clone(), None);
    let bound = if let Claim::Bound { bound } = &old.claim { Some(fraction(bound)?) } else { None };
    match &mut question {
        // The bound need not be the optimum, which may be far harder to find.
        Question::Puzzle(puzzle) => {
            let scoring = Lowered::new(puzzle, Layout::new(puzzle))?.scoring;
            goal = puzzle.goal;
            puzzle.reach =
                bound.filter(|_| goal.is_some()).map(|x| scoring.value(scoring.beating(x)));
        }
        Question::Tour(tour) => goal = tour.conditions.goal,
        _ => {}
    }
    let new = solve(&question, &Options { proof: true, ..Options::default() })?.proof;
    let is_enough = match (new.as_ref().map(|new| &new.claim), bound.zip(goal)) {
        (Some(Claim::Impossible), _) => true,
        (Some(Claim::Bound { bound: new }), Some((bound, Objective::Most))) => {
            fraction(new)? <= bound
        }
        (Some(Claim::Bound { bound: new }), Some((bound, _))) => fraction(new)? >= bound,
        _ => false,
    };
    let new = new.filter(|_| is_enough);
    ensure!(
        new.is_some(),
        Rejected,
        "the proof is of format {}, and its claim could not be proved again",
        old.format
    );
    let shown = new.iter().map(check::check_proof).collect::<Result<String>>()?;
    Ok(format!(
        "{shown} The stored steps are of format {}, and were not used: this was proved again.",
        old.format
    ))
}
