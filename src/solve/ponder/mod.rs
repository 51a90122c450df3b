//! IBM's Ponder This for February 2023: queens, their safe squares, and the kings on those.

mod anneal;
mod bitboard;
mod by_sat;
mod core;
mod count;
mod certify;
mod kings;
mod placements;
mod polynomial;
mod queens;
mod sweep;
mod walk;

#[cfg(test)]
mod tests;

use super::{Outcome, Request, Solution, Visit};
use crate::kernel::board::Cell;
use crate::kernel::constraint::Assignment;
use crate::kernel::error::{Error, Result, bail};
use crate::kernel::lower::ponder::king_cells;
use crate::kernel::question::{KingsQuestion, PonderQuestion, Question};
use crate::run::{Options, Run};
use crate::sat::encode::ponder::{chosen, export_kings, export_queens};
use crate::sat::encode::{Export, ExportFormat};

/// The queens whose files these are, rank by rank.
fn cells_of(files: &[u32]) -> Vec<Cell> {
    (0..).zip(files).map(|(row, &col)| Cell::new(row, col)).collect()
}

/// Calls the function that fits the question.
fn either<T>(
    question: &Question,
    ponder: impl FnOnce(&PonderQuestion) -> Result<T>,
    kings: impl FnOnce(&KingsQuestion) -> Result<T>,
) -> Result<T> {
    match question {
        Question::Ponder(question) => ponder(question),
        Question::Kings(question) => kings(question),
        _ => bail!(Failed, "the question is not about queens and kings"),
    }
}

pub fn solve(question: &Question, request: Request, run: &Run) -> Result<Outcome> {
    let ponder = |ponder: &PonderQuestion| match &ponder.ways {
        Some(target) => queens::find(ponder, target, run),
        None => queens::count(ponder, request, run),
    };
    either(question, ponder, |given| Ok(kings::describe(given, None, run)?.0))
}

pub fn count(question: &Question, request: Request, run: &Run) -> Result<Outcome> {
    either(
        question,
        |ponder| queens::count(ponder, request, run),
        |given| kings::count(given, request, run),
    )
}

pub fn enumerate(question: &Question, request: Request, run: &Run, visit: Visit) -> Result<()> {
    match question {
        Question::Kings(given) => kings::enumerate(given, request, run, visit),
        Question::Ponder(ponder @ PonderQuestion { ways: Some(target), .. }) => {
            queens::enumerate(ponder, target, request, run, visit)
        }
        _ => bail!(
            Input,
            Field("ways"),
            "a spectrum is one table: to list placements, give the setting `ways` in its place"
        ),
    }
}

pub fn export(question: &Question, format: ExportFormat, run: &Run) -> Result<Export> {
    either(
        question,
        |queens| export_queens(queens, format, run),
        |kings| export_kings(kings, format, run),
    )
}

/// What a model of an export stands for. The queens stage knows nothing of the target, so queens
/// that miss it are answered as the question of their kings.
pub fn decode(question: &Question, model: &Assignment) -> Result<(Question, Outcome)> {
    let ponder = |ponder: &PonderQuestion| {
        let cells: Vec<Cell> = ponder.board()?.cells().collect();
        let given = KingsQuestion { queens: chosen(&cells, model), kings: ponder.kings };
        let is_whole = given.queens.len() == ponder.size as usize && given.validate().is_ok();
        is_whole
            .then_some(())
            .ok_or_else(|| Error::rejected("the model is no placement of the queens"))?;
        let run = Run::new(&Options::default());
        let (described, ways) = kings::describe(&given, None, &run)?;
        if Some(ways) == ponder.ways {
            Ok((question.clone(), kings::describe(&given, Some("model"), &run)?.0))
        } else {
            Ok((given.into(), described))
        }
    };
    either(question, ponder, |given| {
        let kings = chosen(&king_cells(&given.queens), model);
        let shown = kings::position(&given.queens, Some(kings));
        Ok((question.clone(), Outcome::solution(Solution::Queens(shown), "model")))
    })
}
