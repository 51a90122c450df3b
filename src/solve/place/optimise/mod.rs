//! Finding a placement, or the best one, or that there is none.
//!
//! Presolve takes out what is fixed and splits the rest into parts. No one method suits every part,
//! and which does is not known in advance. So each is a strategy of one portfolio.

mod aim;
mod attempt;
mod dual_bound;
mod knowledge;
mod optima;
mod packing;
mod parts;
mod repair;
mod strategies;
mod tuning;

pub use aim::substituted;
pub use knowledge::{Knowledge, Obstacle};
pub use optima::Optima;
pub use strategies::Source;

use super::choices::Choices;
use super::problem::Problem;
use crate::algo::portfolio::{IMPOSSIBLE, Record};
use crate::algo::pseudo_boolean::{Standing, Trail, presolve};
use crate::kernel::error::{Error, Result, Stop};
use crate::kernel::lower::place::Role;
use crate::run::{Method, Run};
use knowledge::{Reporter, Share};
use parts::{Part, Parts};
use strategies::Given;

/// Searches until the best solution meets the bound.
pub fn settle(problem: &Problem, run: &Run) -> Result<Knowledge> {
    let mut known = Knowledge::new(problem);
    go_on(problem, None, &mut known, run).map(|()| known)
}

/// The same from what is known, with the model that the problem was made from.
pub fn go_on(
    problem: &Problem,
    source: Option<Source>,
    known: &mut Knowledge,
    run: &Run,
) -> Result<()> {
    optimise(problem, source, known, false, run)
}

/// Adds to `known` what a search of `work` units shows.
pub fn look(problem: &Problem, known: &mut Knowledge, work: u64, run: &Run) -> Result<()> {
    let (choices, mut reporter) =
        (Choices::new(problem, problem.demanded), Reporter::new(problem, run));
    choices.iter().try_for_each(|choices| packing::pack(choices, known, run))?;
    let all = strategies::all(Given { problem, choices: choices.as_ref(), source: None, run });
    all.within(work).watched(|known| reporter.report(known, Share::WHOLE)).run(known, run)
}

/// Settles it with a certificate, if one was asked for or is quickly had; or only until it is known
/// whether the incumbent's aim can be reached. Returns the limit that ended the search, if one did.
pub fn settle_and_certify(
    problem: &Problem,
    source: Option<Source>,
    known: &mut Knowledge,
    run: &Run,
) -> Result<Option<Stop>> {
    limit_reached(optimise(problem, source, known, true, run), known, run)
}

/// The limit that ended a search before it was settled, if one did.
pub fn limit_reached(ended: Result<()>, known: &mut Knowledge, run: &Run) -> Result<Option<Stop>> {
    match ended {
        Ok(()) => Ok(None),
        Err(Error::Stopped(stop)) => {
            if run.options().proof {
                known.incumbent.drop_uncertified_bound();
            }
            Ok(Some(stop).filter(|_| !known.incumbent.is_closed()))
        }
        Err(error) => Err(error),
    }
}

fn optimise(
    problem: &Problem,
    source: Option<Source>,
    known: &mut Knowledge,
    certifies: bool,
    run: &Run,
) -> Result<()> {
    let mut reporter = Reporter::new(problem, run);
    if run.options().method == Method::Sat {
        let climbing = strategies::by_sat(Given { problem, choices: None, source: None, run });
        climbing.watched(|known| reporter.report(known, Share::WHOLE)).run(known, run)?;
        return if certifies { certify(problem, known, run) } else { Ok(()) };
    }
    let choices = Choices::new(problem, problem.demanded);
    if let Some(choices) = &choices {
        packing::pack(choices, known, run)?;
        reporter.report(known, Share::WHOLE);
    }
    if !known.is_settled() {
        let mut trail = Trail::new(&problem.system);
        let standing = |number| match problem.roles.get(number as usize) {
            Some(Role::Gate) => Standing::Needed,
            Some(Role::Implied) => Standing::Optional,
            _ => Standing::Plain,
        };
        match presolve(&mut trail, standing) {
            Err(contradiction) => {
                known.incumbent.limit(IMPOSSIBLE, trail.close(contradiction), "propagation");
                known.obstacle =
                    choices.as_ref().and_then(|choices| choices.clash).map(Obstacle::Clash);
            }
            // The typed model is not split, and one that is rich is worth more than parts are.
            Ok(components) if components.len() > 1 && source.is_some_and(|x| x.typed.is_rich) => {}
            Ok(components) if parts::is_reduction(&trail, &components) => {
                let source = source.filter(|_| components.len() == 1);
                let mut parts = Parts::new(problem, trail, components);
                known
                    .incumbent
                    .solution()
                    .into_iter()
                    .for_each(|found| parts.start_from(found, known.incumbent.methods().0));
                let ended = search_parts(
                    &mut parts,
                    source,
                    known.incumbent.aim(),
                    certifies,
                    &mut reporter,
                    run,
                );
                parts.report_to(known);
                return ended;
            }
            Ok(_) => {}
        }
    }
    let all = strategies::all(Given { problem, choices: choices.as_ref(), source, run });
    all.watched(|known| reporter.report(known, Share::WHOLE)).run(known, run)?;
    if certifies { certify(problem, known, run) } else { Ok(()) }
}

/// Every part gets a first look, so that a limit finds a solution of each in hand, and an easy
/// "no" does not wait behind a hard optimum.
fn search_parts(
    parts: &mut Parts,
    source: Option<Source>,
    aim: Option<i64>,
    certifies: bool,
    reporter: &mut Reporter,
    run: &Run,
) -> Result<()> {
    let budgets =
        if parts.parts.len() > 1 { &[tuning::FIRST_LOOK, u64::MAX][..] } else { &[u64::MAX] };
    for &budget in budgets {
        parts.parts.sort_by_key(|part| part.known.incumbent.solution().is_some());
        for place in 0..parts.parts.len() {
            if parts.parts[place].known.is_settled() {
                continue;
            }
            let share = parts.share(place);
            let (inputs, rest) = (parts.spots(place), parts.outside_score);
            let source = source.map(|Source { typed, score_in_model: [step, base], .. }| Source {
                typed,
                inputs: &inputs,
                score_in_model: [step, base + step * rest],
            });
            let Part { problem, known, .. } = &mut parts.parts[place];
            if let Some((aim, share)) = aim.zip(share) {
                share.pass_on(aim, known);
            }
            let choices = Choices::new(problem, problem.demanded);
            choices.iter().try_for_each(|choices| packing::pack(choices, known, run))?;
            let all = strategies::all(Given { problem, choices: choices.as_ref(), source, run });
            all.within(budget)
                .watched(|known| share.into_iter().for_each(|share| reporter.report(known, share)))
                .run(known, run)?;
            if known.incumbent.has_enough() {
                return Ok(());
            }
            if known.incumbent.bound() == IMPOSSIBLE {
                return if certifies { certify(problem, known, run) } else { Ok(()) };
            }
        }
    }
    let mut to_certify = parts.parts.iter_mut().filter(|_| certifies);
    to_certify.try_for_each(|part| certify(&part.problem, &mut part.known, run))
}

/// Refutes again what a search ruled out without a record, within the run's budget for that.
fn certify(problem: &Problem, known: &mut Knowledge, run: &Run) -> Result<()> {
    let budget = run.certifying_budget();
    // The relaxation takes a restart on credit, and needs several.
    let is_small = strategies::restart_work(problem) <= budget / 8;
    if known.incumbent.has_enough() || known.incumbent.is_certified() {
        return Ok(());
    }
    if run.options().proof || (run.options().method == Method::Auto && is_small) {
        known.incumbent.require_certificate();
        let choices = Choices::new(problem, problem.demanded);
        let given = Given { problem, choices: choices.as_ref(), source: None, run };
        let (method, floor) = (known.incumbent.methods().1, known.incumbent.floor());
        strategies::provers(given, method, floor).within(budget).run(known, run)?;
    }
    Ok(())
}
