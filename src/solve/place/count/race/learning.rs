//! The engines of the typed model, which go on counting from their first turn. If the problem has
//! symmetries they start again, and count one solution of each orbit for all its images.

use super::tuning::{HOPELESS, LEARNING_SHARES};
use super::{Standing, Winner};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::place::lex_leader::Leaders;
use crate::solve::place::problem::Problem;
use crate::solve::place::typed::Typed;

/// The model, whose engines have been put by.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub typed: &'a Typed,
    /// The least score in the model that counts.
    pub floor: Option<i64>,
}

pub fn strategy(problem: &Problem, Listed { typed, floor }: Listed) -> impl Strategy<Standing> {
    let (mut spent, leaders) = (typed.turn, Leaders::new(problem));
    move |standing: &mut Standing, work: u64, run: &Run| -> Result<Outlook> {
        let (found, method) = typed.count(floor, leaders.as_ref(), work, run)?;
        standing.winner = method.map(|method| Winner::Listed(found.into(), method));
        spent += work;
        standing.note_found(found);
        let is_hopeless = found > 0 && standing.is_too_crowded(spent / found, spent);
        Ok(Outlook::Share(if is_hopeless {
            HOPELESS
        } else {
            LEARNING_SHARES[usize::from(typed.is_rich)]
        }))
    }
}
