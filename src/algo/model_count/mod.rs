//! A model counter for linear constraints: the best score of a programme, and how many solutions
//! have it. Without an objective, that is the number of solutions.
//!
//! It branches and propagates, splits what is left into components that share no constraint, and
//! caches each component's count, as sharpSAT (Thurley, 2006) and Ganak do for clauses. With an
//! objective it is also a branch and bound, on the Lagrangian bound of each component.

mod bound;
mod branching;
mod cache;
mod decomposition;
mod formula;
mod rows;
mod search;
mod set;
#[cfg(test)]
mod tests;

use super::frontier::Best;
use super::program::Program;
use crate::kernel::error::Result;
use crate::run::Run;
use rows::Rows;
use search::Search;

/// The most variables, and the most rows that are not cliques.
const MAX_SIZE: usize = 1024;

/// A count that can be paused.
pub trait Counter {
    /// Goes on for about so many nanoseconds, and says whether the count is over.
    fn advance(&mut self, work: u64, run: &Run) -> Result<bool>;

    /// Once it is over: the best solutions, if any reach the floor.
    fn best(&self) -> Option<Best>;

    fn work(&self) -> u64;

    /// Roughly the most solutions that a component has had.
    fn largest_count(&self) -> f64;

    /// Whether a component has had more solutions than there have been nodes, so that the cache
    /// pays.
    fn is_crowded(&self) -> bool;

    /// A guess at the work of the whole count, if it follows a tree decomposition.
    fn expected_work(&self) -> Option<f64>;

    /// How much of the search tree lies behind it, from 0 to 1, if each branch is a half.
    fn part_done(&self) -> f64;
}

/// Starts a count of the best solutions that score at least `floor`. `None` if the programme is too
/// large.
pub fn start(program: &Program, floor: Option<i64>, run: &Run) -> Option<Box<dyn Counter>> {
    let variables = Some(program.system.variables as usize).filter(|&count| count <= MAX_SIZE)?;
    let rows = Rows::new(program);
    let floor = floor.unwrap_or_else(|| program.weights.iter().map(|&weight| weight.min(0)).sum());
    Some(match variables.max(rows.others.len()) {
        0..=128 => Box::new(Search::<2>::new(program, &rows, floor, run)),
        129..=192 => Box::new(Search::<3>::new(program, &rows, floor, run)),
        193..=384 => Box::new(Search::<6>::new(program, &rows, floor, run)),
        385..=MAX_SIZE => Box::new(Search::<16>::new(program, &rows, floor, run)),
        _ => return None,
    })
}
