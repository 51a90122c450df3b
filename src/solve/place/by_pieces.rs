//! The placements of every number of pieces, in one sweep.

use num_bigint::BigUint;

use super::board;
use super::sweep::Reduced;
use crate::algo::frontier::linear;
use crate::kernel::constraint::Var;
use crate::kernel::error::Result;
use crate::kernel::question::place::Amount;
use crate::kernel::question::{PlaceQuestion, Question};
use crate::run::Run;

/// A state holds a count for each number of pieces, so far fewer fit than in a plain sweep.
const MAX_STATES: usize = 1 << 18;

/// The count for each number of pieces up to `most`, less any zeros at the end; or `None` if the
/// board is too wide to sweep.
pub fn count_by_pieces(
    question: &PlaceQuestion,
    most: u64,
    run: &Run,
) -> Result<Option<Vec<BigUint>>> {
    let question = Question::from(PlaceQuestion { pieces: Amount::Any, ..question.clone() });
    let problem = board::problem(&*question.puzzle()?, run)?;
    let Some(reduced) = Reduced::new(&problem) else { return Ok(None) };
    let pieces = |variable: Var| reduced.placement(&problem, &[variable]).len();
    linear::count_by_size(&reduced.program, &pieces, most as usize, MAX_STATES, run)
}
