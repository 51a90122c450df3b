//! The strategies of the portfolio, one in each file.
//!
//! A file's `build` declines a problem that does not suit it.

use super::{Knowledge, tuning};
use crate::algo::portfolio::Portfolio;
use crate::run::{Method, Run};
use crate::solve::place::choices::Choices;
use crate::solve::place::problem::Problem;

/// What a strategy is built from.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub problem: &'a Problem,
    /// The same as items that exclude and cover, if its constraints have that shape.
    pub choices: Option<&'a Choices<'a>>,
    pub run: &'a Run,
}

/// Declares each module, and makes [`all`] of them.
macro_rules! strategies {
    ($(mod $name:ident;)+) => {
        $(mod $name;)+

        pub fn all(given: Given<'_>) -> Portfolio<'_, Knowledge> {
            Portfolio::new()$(.with(move || $name::build(given)))+
        }
    };
}

// Within a round they go in this order, so those that find solutions come first.
strategies! {
    mod tabu;
    mod weighting;
    mod symmetric_weighting;
    mod annealing;
    mod symmetric_annealing;
    mod relabelling;
    mod flipping;
    mod neighbourhoods;
    mod branch_and_cut;
    mod sparse_branch_and_cut;
    mod relaxation;
    mod backtracking;
    mod exact_cover;
    mod covering;
    mod sweep;
    mod sat_probing;
    mod sat_climbing;
}
mod circuit;
mod sat_proving;

pub use branch_and_cut::start as start_branch_and_cut;
pub use relaxation::restart_work;

/// The SAT solver alone.
pub fn by_sat(given: Given<'_>) -> Portfolio<'_, Knowledge> {
    Portfolio::new().with(move || sat_climbing::build(given))
}

/// The strategies that leave a certificate.
pub fn provers(given: Given<'_>) -> Portfolio<'_, Knowledge> {
    let is_auto = given.run.options().method == Method::Auto;
    Portfolio::new()
        .with(move || relaxation::build(given).filter(|_| is_auto))
        .with(move || branch_and_cut::build(given).filter(|_| is_auto))
        .with(move || sparse_branch_and_cut::build(given).filter(|_| is_auto))
        .with(move || sat_proving::build(given))
}
