//! Checks a count of placements: by a sweep, or by their list and a refutation of all others.
//!
//! The solutions of the flat form are the puzzle's, one to one, and its inputs fix its gates. For a
//! puzzle in two stages, only those count that make the same choice as the first in the list.

use num_traits::Zero;

use super::{fraction, model_of, pieces};
use crate::kernel::budget;
use crate::kernel::check::recount::{MAX_STATES, Sweep};
use crate::kernel::check::{Claims, classes, refutation};
use crate::kernel::constraint::{Assignment, Constraint, Lit, Var};
use crate::kernel::encode::Affine;
use crate::kernel::error::{Result, ensure};
use crate::kernel::lower::place::{Encoded, Layout};
use crate::kernel::proof::{CountCertificate, Proof};
use crate::kernel::question::place::Puzzle;

/// "The inputs are not as in this solution", which lists the true ones in order.
pub fn exclusion(solution: &[Var], inputs: u32) -> Constraint {
    Constraint::at_least(1, Var::all(inputs).map(|x| x.lit(solution.binary_search(&x).is_err())))
}

/// "Each sum is what it is in this assignment."
pub fn same_sums(sums: &[Affine], values: &Assignment) -> Vec<Constraint> {
    let equation = |Affine { terms, .. }: &Affine| {
        let total = terms.iter().filter(|term| values.holds(term.0)).map(|term| term.1).sum();
        Constraint::new(terms.clone(), Some(total), Some(total))
    };
    sums.iter().map(equation).collect()
}

/// Whether the list has the solution that an answer shows. That must be valid, and have no unknowns.
pub fn lists(claims: &Claims, proof: &Proof, solutions: &[Vec<Var>]) -> Result<bool> {
    let puzzle = claims.question.puzzle()?;
    let narrowed = Layout::narrowed(&puzzle).filter(|_| proof.narrowed);
    let layout = narrowed.unwrap_or_else(|| Layout::new(&puzzle));
    let shown = pieces(&puzzle, claims)?.filter(|_| puzzle.expressions.unknowns.is_empty());
    Ok(shown.is_some_and(|shown| {
        let mut inputs = Vec::from_iter(
            shown.iter().map(|&(cell, army)| Layout::variable(layout.spot(army, cell))),
        );
        inputs.sort_unstable();
        solutions.contains(&inputs)
    }))
}

fn assignment(model: &Encoded, solution: &[Var]) -> Assignment {
    let inputs = Var::all(model.input_count());
    let mut values = Vec::from_iter(inputs.map(|input| solution.binary_search(&input).is_ok()));
    for gate in &model.flat.gates {
        values.push(gate.evaluate(|x: Lit| values[x.var().index() - 1] == x.is_positive()));
    }
    values.into_iter().collect()
}

/// What each turn and reflection that keeps the puzzle's keys does to the pieces' variables, but for
/// the identity. `None` if solutions are compared in some other way.
pub fn spot_images(puzzle: &Puzzle, layout: &Layout) -> Option<Vec<Vec<Var>>> {
    let is_plain = puzzle.symmetry.is_none() && puzzle.expressions.unknowns.is_empty();
    let spots = || 0..layout.spot_count();
    let images = |by| spots().map(|spot| Layout::variable(layout.image(by, spot))).collect();
    (is_plain && puzzle.board.graph().is_none())
        .then(|| puzzle.symmetries_of_keys().into_iter().skip(1).map(images).collect())
}

/// Says what the certificate shows.
pub fn check(puzzle: &Puzzle, proof: &Proof, claim: &CountCertificate) -> Result<String> {
    let CountCertificate { count, best, order, solutions, distinct } = claim;
    let ways = puzzle.expressions.stages.as_ref().map(|stages| stages.ways);
    let is_listed =
        |ways: u64| ways > 0 && *count == ways.into() && order.is_none() && distinct.is_none();
    ensure!(ways.is_none_or(is_listed), Rejected, "two stages need a list of their ways");
    ensure!(
        best.is_some() == (puzzle.is_optimum() && !count.is_zero()),
        Rejected,
        "a count states a best value just if the question has a goal and a solution"
    );
    let (mut model, best) = (model_of(puzzle, proof)?, best.as_deref().map(fraction).transpose()?);
    let score = best.map_or(Vec::new(), |_| model.demand(0).terms().to_vec());
    // A sweep finds the best score by itself.
    let wanted = puzzle.reach.or(best.filter(|_| order.is_none()));
    let demand = wanted.map(|value| model.demand(model.scoring.reaching(value)));
    model.flat.system.constraints.extend(demand);

    let (mut scores, mut classes) = (Vec::new(), None);
    let group = distinct
        .as_ref()
        .and_then(|claim| Some((spot_images(puzzle, &model.layout)?, &claim.orders)));
    if let Some(order) = order {
        let is_alone = solutions.is_empty() && proof.steps.is_empty();
        ensure!(is_alone, Rejected, "a sweep has no list and no steps");
        let sweep = Sweep { system: &model.flat.system, score: &score, edges: None };
        scores.push(sweep.confirm(order, count)?);
        // Expressions need not keep the symmetries of the keys.
        if let Some((group, orders)) = group.filter(|_| puzzle.expressions.is_empty()) {
            let whole = (scores[0], count.clone());
            classes = classes::by_sweeps(&sweep, &whole, (&group, orders), MAX_STATES)?;
        }
    } else {
        let inputs = Var::FIRST..Var::FIRST.offset(model.input_count());
        let is_plain =
            |x: &Vec<Var>| x.is_sorted_by(|a, b| a < b) && x.iter().all(|v| inputs.contains(v));
        ensure!(
            solutions.is_sorted_by(|a, b| a < b) && solutions.iter().all(is_plain),
            Rejected,
            "the solutions and their inputs must be in order, each once"
        );
        ensure!(
            *count == solutions.len().into(),
            Rejected,
            "the list does not have {count} solutions"
        );
        if let Some(first) = solutions.first().filter(|_| ways.is_some()) {
            let same_choice = same_sums(&model.chosen, &assignment(&model, first));
            model.flat.system.constraints.extend(same_choice);
        }
        budget::require(16 * solutions.len() as u64 * u64::from(model.input_count()))?;
        for (place, solution) in solutions.iter().enumerate() {
            budget::poll()?;
            let values = assignment(&model, solution);
            let holds = model.flat.system.constraints.iter().all(|each| each.holds(&values));
            ensure!(holds, Rejected, "solution {} of the list breaks a constraint", place + 1);
            scores.push(score.iter().filter(|term| values.holds(term.0)).map(|term| term.1).sum());
        }
        let inputs = model.input_count();
        model.flat.system.constraints.extend(solutions.iter().map(|x| exclusion(x, inputs)));
        refutation::check(&model.flat.system, &proof.steps, None)?;
        classes = group.filter(|x| x.1.is_empty()).map(|x| classes::of_list(solutions, &x.0));
    }
    let classes = distinct.as_ref().map_or(Ok(String::new()), |x| classes::confirm(x, classes))?;
    Ok(match best {
        None if ways.is_some() => format!("One choice is shared by exactly {count} solutions"),
        None => format!("The number of solutions is {count}{classes}"),
        Some(best) => {
            let is_best = scores.into_iter().all(|score| model.scoring.value(score) == best);
            ensure!(is_best, Rejected, "the best solutions are not worth {best}");
            format!(
                "The best value is {best}, and the number of solutions that have it is {count}{classes}"
            )
        }
    })
}
