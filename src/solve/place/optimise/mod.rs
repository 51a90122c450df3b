//! Finding a placement, or the best one, or that there is none.
//!
//! No one method suits every problem, and which does is not known in advance. So each is a strategy
//! of one portfolio.

mod attempt;
mod dual_bound;
mod knowledge;
mod packing;
mod repair;
mod strategies;
mod tuning;

pub use knowledge::{Knowledge, Obstacle};

use super::choices::Choices;
use super::problem::Problem;
use crate::algo::portfolio::Record;
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::error::{Error, Result, Stop};
use crate::run::{Method, Run};
use strategies::Given;

/// Searches until the best solution meets the bound.
pub fn settle(problem: &Problem, run: &Run) -> Result<Knowledge> {
    let mut known = Knowledge::new(problem);
    close_gap(problem, &mut known, run).map(|()| known)
}

/// The same with a certificate, if one was asked for or is quickly had. A limit that ends the
/// search comes back beside what was known by then.
pub fn settle_and_certify(problem: &Problem, run: &Run) -> Result<(Knowledge, Option<Stop>)> {
    let mut known = Knowledge::new(problem);
    let ended =
        close_gap(problem, &mut known, run).and_then(|()| certify(problem, &mut known, run));
    match ended {
        Ok(()) => Ok((known, None)),
        Err(Error::Stopped(stop)) => {
            if run.options().proof {
                known.incumbent.drop_uncertified_bound();
            }
            let stop = Some(stop).filter(|_| !known.incumbent.is_closed());
            Ok((known, stop))
        }
        Err(error) => Err(error),
    }
}

fn close_gap(problem: &Problem, known: &mut Knowledge, run: &Run) -> Result<()> {
    let mut watch = knowledge::reporter(problem, run);
    if run.options().method == Method::Sat {
        return strategies::by_sat(Given { problem, choices: None, run })
            .watched(watch)
            .run(known, run);
    }
    let choices = Choices::new(problem, problem.demanded);
    if let Some(choices) = &choices {
        packing::pack(choices, known, run)?;
        watch(known);
    }
    if !known.is_settled() {
        refute_by_propagation(problem, choices.as_ref(), known);
    }
    strategies::all(Given { problem, choices: choices.as_ref(), run })
        .watched(watch)
        .run(known, run)
}

/// Fixed pieces often leave no choice at all.
fn refute_by_propagation(problem: &Problem, choices: Option<&Choices>, known: &mut Knowledge) {
    let mut trail = Trail::new(&problem.system);
    if let Some(steps) = trail.propagate().err().and_then(|found| trail.close(found)) {
        known.incumbent.close(Some(steps), "propagation");
        known.obstacle = choices.and_then(|choices| choices.clash).map(Obstacle::Clash);
    }
}

/// Refutes again what a search ruled out without a record. Unless a proof was asked for, that gets
/// only a moment.
fn certify(problem: &Problem, known: &mut Knowledge, run: &Run) -> Result<()> {
    let options = run.options();
    let is_small = strategies::restart_work(problem) <= tuning::MOMENT;
    if options.proof || (options.method == Method::Auto && is_small) {
        known.incumbent.require_certificate();
        let budget = if options.proof { u64::MAX } else { 3 * tuning::MOMENT };
        strategies::provers(Given { problem, choices: None, run })
            .within(budget)
            .run(known, run)?;
    }
    Ok(())
}
