//! Questions for pseudo-Boolean and MIP solvers, which read linear constraints as they are.

pub mod flow;
pub mod lp;
pub mod opb;
pub mod reply;

use crate::kernel::constraint::Var;

/// A whole number written in consecutive variables, the lowest bit first. The bits occur only
/// together, so a format that has numbers can use one in their place.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub first: Var,
    pub bits: u32,
}

impl Number {
    /// Its terms, times a factor.
    pub fn times(self, factor: i64) -> impl Iterator<Item = (Var, i64)> {
        (0..self.bits).map(move |bit| (self.first.offset(bit), factor << bit))
    }
}
