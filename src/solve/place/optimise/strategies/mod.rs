//! The strategies of the portfolio, one in each file.
//!
//! A file's `build` declines a problem that does not suit it.

mod annealing;
mod backtracking;
mod branch_and_cut;
mod circuit;
mod covering;
mod exact_cover;
mod flipping;
mod learning;
mod lines;
mod matching;
mod model_sweep;
mod relaxation;
mod replaying;
mod resweeping;
mod sat_climbing;
mod sat_probing;
mod sat_proving;
mod sweep;
mod symmetric_climbing;
mod symmetric_weighting;
mod tabu;
mod weighting;

pub use branch_and_cut::start as start_branch_and_cut;
pub use learning::Source;
pub use relaxation::restart_work;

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
    pub source: Option<Source<'a>>,
    pub run: &'a Run,
}

/// Within a round they go in this order, so those that find solutions come first.
pub fn all(given: Given<'_>) -> Portfolio<'_, Knowledge> {
    Portfolio::new()
        .with("matching", move || matching::build(given))
        .with("learning", move || learning::build(given))
        .with("tabu", move || tabu::build(given))
        .with("weighting", move || weighting::build(given))
        .with("symmetric-weighting", move || symmetric_weighting::build(given))
        .with("annealing", move || annealing::build(given))
        .with("flipping", move || flipping::build(given))
        .with("branch-and-cut", move || branch_and_cut::build(given, false))
        .with("relaxation", move || relaxation::build(given))
        .with("lines", move || lines::build(given))
        .with("backtracking", move || backtracking::build(given))
        .with("exact-cover", move || exact_cover::build(given))
        .with("covering", move || covering::build(given))
        .with("sweep", move || sweep::build(given))
        .with("model-sweep", move || model_sweep::build(given))
        .with("sat-probing", move || sat_probing::build(given))
        .with("symmetric-climbing", move || symmetric_climbing::build(given))
        .with("sat-climbing", move || sat_climbing::build(given))
}

/// The SAT solver alone.
pub fn by_sat(given: Given<'_>) -> Portfolio<'_, Knowledge> {
    Portfolio::new().with("sat-climbing", move || sat_climbing::build(given))
}

/// The strategies that leave a certificate, for a question that `method` has settled.
pub fn provers<'a>(
    given: Given<'a>,
    method: &'static str,
    floor: Option<i64>,
) -> Portfolio<'a, Knowledge> {
    let is_auto = given.run.options().method == Method::Auto;
    Portfolio::new()
        .with("replaying", move || replaying::build(given, method, floor))
        .with("resweeping", move || resweeping::build(given, method))
        .with("relaxation", move || relaxation::build(given).filter(|_| is_auto))
        .with("branch-and-cut", move || branch_and_cut::build(given, true).filter(|_| is_auto))
        .with("sat-proving", move || sat_proving::build(given))
}
