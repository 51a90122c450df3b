//! Checks placements, and the certificates of their bounds.

mod position;

use position::Position;

use super::{Checked, refutation};
use crate::answer::{Answer, Verdict};
use crate::kernel::board::{Cell, quoted};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::model::place::Model;
use crate::kernel::proof::{Claim, Proof};
use crate::kernel::question::Question;
use crate::kernel::question::place::{Fraction, Objective, Puzzle};

pub fn check_witness(answer: &Answer) -> Result<bool> {
    let puzzle = answer.question.puzzle()?;
    let Some(pieces) = pieces(&puzzle, answer)? else {
        let is_count = answer.count.is_some() || answer.shard.is_some();
        ensure!(
            answer.verdict != Verdict::Yes || is_count,
            Rejected,
            "the answer is yes, but it shows no placement"
        );
        return Ok(false);
    };
    ensure!(
        answer.verdict == Verdict::Yes,
        Rejected,
        "the answer shows a placement, but does not say yes"
    );
    Position::new(&puzzle, &pieces)?.check()?;
    check_figures(&puzzle, answer, &pieces)?;
    Ok(true)
}

/// Each piece of the answer's placement, with its army.
fn pieces(puzzle: &Puzzle, answer: &Answer) -> Result<Option<Vec<(Cell, usize)>>> {
    let Some(listed) = &answer.placement.pieces else {
        return answer.cells.as_deref().map(|cells| of_only_army(puzzle, cells)).transpose();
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
        answer
            .cells
            .as_ref()
            .is_none_or(|cells| cells.iter().eq(pieces.iter().map(|piece| &piece.0))),
        Rejected,
        "the cells are not those of the pieces"
    );
    Ok(Some(pieces))
}

fn of_only_army(puzzle: &Puzzle, cells: &[Cell]) -> Result<Vec<(Cell, usize)>> {
    ensure!(puzzle.armies.len() == 1, Rejected, "the cells do not say which army stands on each");
    Ok(cells.iter().map(|&cell| (cell, 0)).collect())
}

fn fraction(text: &str) -> Result<Fraction> {
    text.parse().map_err(|error: Error| Error::Rejected(error.to_string()))
}

/// The size and the value must be the placement's, and the bounds must agree with them.
fn check_figures(puzzle: &Puzzle, answer: &Answer, pieces: &[(Cell, usize)]) -> Result<()> {
    let size = pieces.len() as u64;
    if let Some(stated) = answer.size {
        ensure!(
            stated == size,
            Rejected,
            "the size is given as {stated}, but there are {size} pieces"
        );
    }
    let scoring = puzzle.scoring()?;
    let score = pieces.iter().map(|piece| scoring.weights[piece.1]).sum();
    let value = scoring.value(score);
    if let Some(stated) = &answer.placement.value {
        ensure!(
            fraction(stated)? == value,
            Rejected,
            "the value is given as {stated}, but the pieces are worth {value}"
        );
    }
    let stated =
        [answer.bound.map(|bound| bound.to_string()), answer.placement.value_bound.clone()];
    for bound in stated.iter().flatten() {
        let bound = fraction(bound)?;
        ensure!(
            puzzle.goal.is_some() && score < scoring.beating(bound),
            Rejected,
            "the placement reaches {value}, so {bound} is no bound"
        );
        ensure!(
            answer.optimal.is_none_or(|optimal| optimal == (bound == value)),
            Rejected,
            "the placement reaches {value} and the bound is {bound}, which is not what \"optimal\" says"
        );
    }
    ensure!(
        answer.optimal.is_none() || stated.iter().any(Option::is_some),
        Rejected,
        "the answer speaks of an optimum, but gives no bound"
    );
    Ok(())
}

pub fn check_proof(proof: &Proof) -> Result<Checked> {
    let puzzle = proof.question.puzzle()?;
    let refute = |bound: Option<Fraction>| {
        let model = Model::new(&puzzle)?;
        let demand = bound.map(|bound| model.demand(model.scoring.beating(bound)));
        let mut system = model.system;
        system.constraints.extend(demand);
        refutation::check(&system, &proof.steps, None)
    };
    let (board, pieces) =
        (puzzle.board.description(), matches!(proof.question, Question::Place(_)));
    match (&proof.claim, puzzle.goal) {
        (Claim::Impossible, _) => {
            let sentence = format!("No placement on {board} meets the rules.");
            Ok(Checked { sentence, formula: refute(None)? })
        }
        (Claim::Bound { bound }, Some(goal)) => {
            let bound = fraction(bound)?;
            let beyond = match (goal, pieces) {
                (Objective::Most, true) => format!("has more than {bound} pieces"),
                (Objective::Fewest, true) => format!("has fewer than {bound} pieces"),
                (Objective::Most, false) => format!("is worth more than {bound}"),
                (Objective::Fewest, false) => format!("is worth less than {bound}"),
            };
            let sentence = format!("No placement on {board} that meets the rules {beyond}.");
            Ok(Checked { sentence, formula: refute(Some(bound))? })
        }
        (Claim::Witness { cells }, _) => {
            Position::new(&puzzle, &of_only_army(&puzzle, cells)?)?.check()?;
            Ok(format!("The {} pieces on {board} meet the rules.", cells.len()).into())
        }
        _ => bail!(Rejected, "the claim does not fit this placement question"),
    }
}
