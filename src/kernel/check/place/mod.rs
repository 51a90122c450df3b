//! Checks placements, and the certificates of their bounds and counts.

mod count;
mod position;
mod words;

pub use count::{exclusion, lists, same_sums, spot_images};
use position::Position;
use words::Pieces;

use super::{Checked, Claims, refutation};
use crate::kernel::board::{Cell, quoted};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::evaluate::{Evaluator, NamedValues};
use crate::kernel::lower::place::{Encoded, Layout, Lowered};
use crate::kernel::proof::shown::Verdict;
use crate::kernel::proof::{Claim, Proof};
use crate::kernel::question::Question;
use crate::kernel::question::place::{Fraction, Objective, Puzzle};

/// A solution of a puzzle: the cell and the army of each piece, and the values of its unknowns.
#[derive(Clone, Copy)]
pub struct Witness<'a> {
    pub pieces: &'a [(Cell, usize)],
    pub values: &'a NamedValues,
}

pub fn check_witness(claims: &Claims) -> Result<bool> {
    let puzzle = claims.question.puzzle()?;
    let Some(pieces) = pieces(&puzzle, claims)? else {
        let is_count = claims.count.is_some();
        ensure!(
            claims.verdict != Verdict::Yes || is_count,
            Rejected,
            "the answer is yes, but it shows no placement"
        );
        return Ok(false);
    };
    ensure!(
        claims.verdict == Verdict::Yes,
        Rejected,
        "the answer shows a placement, but does not say yes"
    );
    let none = NamedValues::new();
    let witness = Witness { pieces: &pieces, values: claims.values.unwrap_or(&none) };
    check_rules(&puzzle, witness)?;
    check_figures(&puzzle, claims, witness)?;
    // The ways are not counted again here, so the answer must make them a claim of their own.
    ensure!(
        claims.ponder.ways == puzzle.expressions.stages.as_ref().map(|stages| stages.ways.into()),
        Rejected,
        "the answer's ways are not those that the puzzle asks for"
    );
    Ok(true)
}

fn check_rules(puzzle: &Puzzle, witness: Witness) -> Result<()> {
    Position::new(puzzle, witness.pieces)?.check()?;
    ensure!(
        witness.values.len() == puzzle.expressions.unknowns.len(),
        Rejected,
        "the values are not one for each unknown"
    );
    evaluate(puzzle, witness, |evaluator| evaluator.check_rules())?;
    if let Some(reach) = puzzle.reach {
        let value = value(puzzle, witness)?;
        ensure!(
            puzzle.is_reached_by(value),
            Rejected,
            "the placement reaches {value}, not {reach}"
        );
    }
    Ok(())
}

/// Puts a question to the puzzle's expressions on this placement, unless it has none.
fn evaluate<T: Default>(
    puzzle: &Puzzle,
    witness: Witness,
    ask: impl FnOnce(&mut Evaluator) -> Result<T>,
) -> Result<T> {
    if puzzle.expressions.is_empty() {
        return Ok(T::default());
    }
    let (program, pieces) = (puzzle.program()?, Pieces::new(puzzle, witness.pieces));
    let mut evaluator = Evaluator::new(&program, &puzzle.board, &pieces);
    evaluator.assign(&puzzle.unknowns()?, witness.values)?;
    ask(&mut evaluator)
}

/// What a placement is worth: by the goal's expression, or else by its armies' values.
pub fn value(puzzle: &Puzzle, witness: Witness) -> Result<Fraction> {
    if puzzle.expressions.goal.is_some()
        && let Some(value) = evaluate(puzzle, witness, |evaluator| evaluator.goal())?
    {
        return Ok(value.into());
    }
    let scoring = puzzle.scoring()?;
    Ok(scoring.value(witness.pieces.iter().map(|piece| scoring.weights[piece.1]).sum()))
}

/// What the puzzle asks to have printed beside a placement.
pub fn report(puzzle: &Puzzle, witness: Witness) -> Result<Option<String>> {
    let report = puzzle.expressions.report.as_ref();
    report.map(|_| evaluate(puzzle, witness, |evaluator| evaluator.report())).transpose()
}

/// Each piece of the answer's placement, with its army.
fn pieces(puzzle: &Puzzle, claims: &Claims) -> Result<Option<Vec<(Cell, usize)>>> {
    let Some(listed) = claims.pieces else {
        let cells = claims.cells.map(|cells| of_only_army(puzzle, cells)).transpose()?;
        return Ok(cells.or(claims.values.map(|_| Vec::new())));
    };
    let mut pieces = Vec::new();
    for placed in listed {
        let Some(army) = puzzle.armies.iter().position(|army| army.name == placed.army) else {
            bail!(Rejected, "the puzzle has no army called {}", quoted(&placed.army));
        };
        ensure!(
            placed.piece == puzzle.armies[army].piece_name(),
            Rejected,
            "the army of the piece on {} has no {}",
            placed.cell,
            quoted(&placed.piece)
        );
        pieces.push((placed.cell, army));
    }
    ensure!(
        claims.cells.is_none_or(|cells| cells.iter().eq(pieces.iter().map(|piece| &piece.0))),
        Rejected,
        "the cells are not those of the pieces"
    );
    Ok(Some(pieces))
}

fn of_only_army(puzzle: &Puzzle, cells: &[Cell]) -> Result<Vec<(Cell, usize)>> {
    ensure!(puzzle.armies.len() == 1, Rejected, "the cells do not say which army stands on each");
    Ok(cells.iter().map(|&cell| (cell, 0)).collect())
}

pub fn fraction(text: &str) -> Result<Fraction> {
    text.parse().map_err(|error: Error| Error::rejected(error.to_string()))
}

/// The size and the value must be the placement's, and the bounds must agree with them.
fn check_figures(puzzle: &Puzzle, claims: &Claims, witness: Witness) -> Result<()> {
    let size = witness.pieces.len() as u64;
    if let Some(stated) = claims.size {
        ensure!(
            stated == size,
            Rejected,
            "the size is given as {stated}, but there are {size} pieces"
        );
    }
    let value = value(puzzle, witness)?;
    if let Some(stated) = claims.value {
        ensure!(
            stated == value,
            Rejected,
            "the value is given as {stated}, but the pieces are worth {value}"
        );
    }
    for &bound in &claims.bounds {
        ensure!(
            puzzle.goal.is_some_and(|goal| if goal == Objective::Most {
                value <= bound
            } else {
                value >= bound
            }),
            Rejected,
            "the placement reaches {value}, so {bound} is no bound"
        );
        ensure!(
            claims.optimal.is_none_or(|optimal| optimal == (bound == value)),
            Rejected,
            "the placement reaches {value} and the bound is {bound}, which is not what \"optimal\" says"
        );
    }
    ensure!(
        claims.optimal.is_none() || !claims.bounds.is_empty(),
        Rejected,
        "the answer speaks of an optimum, but gives no bound"
    );
    Ok(())
}

/// Whether nothing within a bound is good enough for the question.
pub fn is_out_of_reach(question: &Question, bound: Fraction) -> bool {
    question.puzzle().is_ok_and(|puzzle| !puzzle.is_reached_by(bound))
}

/// The constraints that a proof's steps are about. They leave out any value to reach.
pub fn model_of(puzzle: &Puzzle, proof: &Proof) -> Result<Encoded> {
    let layout = if proof.narrowed { Layout::narrowed(puzzle) } else { Some(Layout::new(puzzle)) };
    let Some(layout) = layout else {
        bail!(Rejected, "the proof is narrowed, but the question has no cells to leave out")
    };
    let mut encoded = Lowered::new(puzzle, layout)?.encode(&proof.plan.forms)?;
    proof.plan.gates.iter().try_for_each(|inputs| encoded.flat.define(inputs).map(drop))?;
    Ok(encoded)
}

pub fn check_proof(proof: &Proof) -> Result<Checked> {
    let puzzle = proof.question.puzzle()?;
    let refute = |bound: Option<Fraction>| {
        let model = model_of(&puzzle, proof)?;
        let demand = bound.map(|bound| model.demand(model.scoring.beating(bound)));
        let mut system = model.flat.system;
        system.constraints.extend(demand);
        refutation::check(&system, &proof.steps, None)
    };
    let (shown, formula) = match (&proof.claim, puzzle.goal) {
        (Claim::Impossible, _) => ("No placement meets these rules".into(), refute(None)?),
        (Claim::Bound { bound }, Some(goal)) => {
            let bound = fraction(bound)?;
            let beyond = match (goal, matches!(proof.question, Question::Place(_))) {
                (Objective::Most, true) => format!("has more than {bound} pieces"),
                (Objective::Fewest, true) => format!("has fewer than {bound} pieces"),
                (Objective::Most, false) => format!("is worth more than {bound}"),
                (Objective::Fewest, false) => format!("is worth less than {bound}"),
            };
            (format!("No placement that meets these rules {beyond}"), refute(Some(bound))?)
        }
        (Claim::Count(claim), _) => {
            let only = puzzle.reach.map(|value| format!("A solution must reach {value}. "));
            (only.unwrap_or_default() + &count::check(&puzzle, proof, claim)?, None)
        }
        (Claim::Witness { cells }, _) if puzzle.expressions.stages.is_none() => {
            ensure!(proof.steps.is_empty(), Rejected, "a witness has no steps");
            check_rules(
                &puzzle,
                Witness { pieces: &of_only_army(&puzzle, cells)?, values: &NamedValues::new() },
            )?;
            (format!("The {} pieces meet these rules", cells.len()), None)
        }
        _ => bail!(Rejected, "the claim does not fit this placement question"),
    };
    Ok(Checked { sentence: format!("{puzzle}. {shown}."), formula })
}
