//! Solutions that together show everything in which any two solutions differ.
//!
//! Invariant: every solution met so far has each literal of `agreed`. The next must break one of
//! them. When none can, those literals hold in every solution.

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::{self, Reader};
use super::optimise;
use super::problem::variable;
use super::typed::{self, Typed};
use crate::algo::learning::Progress;
use crate::kernel::constraint::{Constraint, Lit};
use crate::kernel::error::{Result, ensure};
use crate::kernel::lower::expression;
use crate::kernel::lower::place::{Lowered, Spot};
use crate::kernel::question::place::{Fraction, Puzzle};
use crate::run::Run;
use crate::solve::Outcome;

/// For each input, a number that it shares with the others of its cell or of its unknown. Once one
/// of them varies, the rest are of no interest. Each item of a subset stands alone.
fn subjects(puzzle: &Puzzle, lowered: &Lowered) -> Result<Vec<u32>> {
    let (layout, spots) = (&lowered.layout, lowered.layout.spot_count());
    let of_spot = |spot| {
        let (army, cell) = (layout.army(spot), layout.cell(spot));
        layout.spot(puzzle.armies_in(puzzle.placement_of(army)).next().map_or(army, |x| x.0), cell)
    };
    let (program, mut firsts) = (puzzle.program()?, FxHashMap::default());
    let of_unknowns = (spots..).zip(expression::inputs(&lowered.unknowns)).map(|(place, input)| {
        match program.unknowns[input.unknown].is_subset {
            true => place,
            false => *firsts.entry((input.unknown, input.keys)).or_insert(place),
        }
    });
    Ok((0..spots).map(of_spot).chain(of_unknowns).collect())
}

/// Visits such solutions. `best` is the value that they must have, if the puzzle has a goal.
pub fn vary(
    puzzle: &Puzzle,
    best: Option<Fraction>,
    run: &Run,
    visit: &mut dyn FnMut(Outcome) -> Result<()>,
) -> Result<()> {
    ensure!(
        puzzle.expressions.stages.is_none(),
        Input,
        Field("forced"),
        "the solutions of a question in two stages are not compared: drop the setting `forced`"
    );
    let reaching = Puzzle { reach: puzzle.reach.or(best), ..puzzle.clone() };
    let lowered = board::lower(&reaching, run)?;
    let (reader, subjects) = (Reader::new(puzzle, &lowered), subjects(puzzle, &lowered)?);
    let floor = reaching.reach.map(|value| lowered.scoring.reaching(value));
    let typed = Typed::new(&reaching, &lowered, "learning", run);
    let mut engines = typed.as_ref().map(|typed| typed.take(floor, run)).transpose()?;
    let (mut agreed, mut flat): (Option<Vec<Lit>>, _) = (None, None);
    loop {
        let differs = agreed.as_ref().map(|all| Vec::from_iter(all.iter().map(|&x| !x)));
        let mut progress = Progress::Paused;
        if let Some((typed, engines)) = typed.as_ref().zip(engines.as_mut()) {
            differs.iter().for_each(|clause| engines.learner.seek_any(clause));
            progress =
                engines.learner.search(if typed.is_rich { u64::MAX } else { typed.turn }, run)?;
        }
        let (solution, method): (Vec<Spot>, _) = match (progress, &engines) {
            (Progress::Exhausted, _) => return Ok(()),
            (Progress::Solution, Some(engines)) => {
                (engines.learner.solution(), typed::METHOD.into())
            }
            _ => {
                let whole = match &flat {
                    Some(problem) => problem,
                    None => flat.insert(board::problem(&reaching, run)?),
                };
                let problem =
                    whole.restricted(differs.map(|clause| Constraint::at_least(1, clause)));
                let found = optimise::settle(&problem, run)?.incumbent;
                let Some(solution) = found.solution() else { return Ok(()) };
                (solution.clone(), found.method())
            }
        };
        visit(Outcome::solution(reader.solution(&solution), &method))?;

        let truth = |input: Spot| variable(input).lit(solution.binary_search(&input).is_ok());
        let agreed = agreed.get_or_insert_with(|| (0..subjects.len() as u32).map(truth).collect());
        let subject = |literal: &Lit| subjects[literal.var().index() - 1];
        let broken = agreed.iter().filter(|&&literal| literal != truth(literal.var().number() - 1));
        let varied = FxHashSet::from_iter(broken.map(subject));
        agreed.retain(|literal| !varied.contains(&subject(literal)));
    }
}
