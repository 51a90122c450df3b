//! The constraints that propagate by an algorithm of their own, one in each file.

mod connected;
mod diagram;
mod hull;
mod linear;
mod product;
mod regions;

pub use connected::Connected;
pub use diagram::Paths;
pub use hull::Hull;
pub use linear::AtMost;
pub use product::Product;
pub use regions::Regions;

use super::state::{Cost, Inference, Literal, Note, State, View};

/// The literals whose becoming true, and the views whose rising, wake a propagator; each with a tag
/// that is then left on its agenda.
pub type Watched = (Vec<(Literal, Option<u32>)>, Vec<(View, Option<u32>)>);

/// Each inference must follow from the constraint and its causes. When all its literals and
/// integers are fixed, `propagate` or `confirm` must find any violation.
pub trait Propagator: Send {
    fn cost(&self) -> Cost;

    fn watched(&self) -> Watched;

    fn propagate(&mut self, state: &mut State) -> Inference;

    /// Runs once every literal has a value, for a propagator that may have missed something.
    fn confirm(&mut self, _state: &mut State) -> Inference {
        Ok(())
    }

    /// Gives the causes of an inference that was made with a note, from the literals that were true
    /// before that place of the trail. Returns its work.
    fn explain(
        &mut self,
        _note: Note,
        _before: usize,
        _state: &State,
        _causes: &mut Vec<Literal>,
    ) -> u64 {
        0
    }
}
