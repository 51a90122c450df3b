//! The best solution so far, where a watchdog can reach it if the search does not come back.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Run;
use crate::kernel::board::Cell;
use crate::kernel::evaluate::NamedValues;
use crate::kernel::question::place::Fraction;

/// Each cell of a solution with its army, its unknowns, and the bound on its value. It has not been
/// checked.
pub type Best = (Vec<(Cell, usize)>, NamedValues, Fraction);
type Naming = Box<dyn Fn(&[u32], i64) -> Option<Best> + Send>;

#[derive(Default)]
struct Kept {
    /// In the search's own numbers, with the bound on its score.
    solution: Option<(Vec<u32>, i64)>,
    naming: Option<Naming>,
}

/// Its clones share one state.
#[derive(Clone, Default)]
pub struct BestSoFar(Arc<Mutex<Kept>>);

impl std::fmt::Debug for BestSoFar {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("BestSoFar")
    }
}

impl BestSoFar {
    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self) -> Option<Best> {
        let kept = self.lock();
        let (solution, bound) = kept.solution.as_ref()?;
        kept.naming.as_ref().and_then(|naming| naming(solution, *bound))
    }
}

impl Run {
    /// A driver says how its search's numbers turn into cells.
    pub fn name_best(&self, naming: impl Fn(&[u32], i64) -> Option<Best> + Send + 'static) {
        if let Some(best) = &self.options().best_so_far {
            *best.lock() = Kept { solution: None, naming: Some(Box::new(naming)) };
        }
    }

    /// A search says what its best solution of the whole question is, and that none passes `bound`.
    pub fn keep_best(&self, solution: Option<&Vec<u32>>, bound: i64) {
        if let Some((best, solution)) = self.options().best_so_far.as_ref().zip(solution) {
            best.lock().solution = Some((solution.clone(), bound));
        }
    }
}
