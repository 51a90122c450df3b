//! What all the solutions of a puzzle agree on.

use serde_json::{Value as Json, json};

use super::answer::{Answer, Verdict};
use super::{finish, solve_in};
use crate::kernel::check::place::fraction;
use crate::kernel::error::{Error, Result, bail};
use crate::kernel::evaluate::{Domain, NamedValues};
use crate::kernel::question::Question;
use crate::kernel::question::place::Puzzle;
use crate::run::shard::Goal;
use crate::run::{Options, Run};
use crate::solve as drivers;

/// Makes `null` of each entry in which two grids differ.
fn keep_shared(kept: &mut Json, other: &Json) {
    match kept {
        Json::Array(items) => {
            items.iter_mut().enumerate().for_each(|(at, item)| keep_shared(item, &other[at]));
        }
        Json::Object(items) => items.iter_mut().for_each(|(at, x)| keep_shared(x, &other[at])),
        _ if kept != other => *kept = Json::Null,
        _ => {}
    }
}

/// What `kept` and one more value of an unknown agree on. `kept` is `None` for the first.
fn shared_value(domain: &Domain, kept: Option<&Json>, value: &Json) -> Json {
    let items = |list: &Json| list.as_array().cloned().unwrap_or_default();
    match (domain, kept) {
        (Domain::Array(entries), _) => (entries.iter().enumerate())
            .map(|(at, entry)| shared_value(&entry.1, kept.map(|kept| &kept[at]), &value[at]))
            .collect(),
        (Domain::Subsets(_), None) => json!({"always": value, "sometimes": []}),
        (Domain::Subsets(_), Some(kept)) => {
            let (now, before) = (items(value), items(&kept["always"]));
            let mut sometimes = items(&kept["sometimes"]);
            for item in before.iter().chain(&now) {
                if !(before.contains(item) && now.contains(item) || sometimes.contains(item)) {
                    sometimes.push(item.clone());
                }
            }
            let always = Vec::from_iter(before.iter().filter(|item| now.contains(item)));
            json!({"always": always, "sometimes": sometimes})
        }
        (_, Some(kept)) if kept != value => Json::Null,
        _ => value.clone(),
    }
}

/// Takes one more checked solution into what `all` says is forced.
fn take_in(all: &mut Answer, puzzle: &Puzzle, one: &Answer) -> Result<()> {
    if let Some(grid) = super::grid::symbols(puzzle, one) {
        keep_shared(all.placement.forced.get_or_insert_with(|| grid.clone()), &grid);
    }
    if let Some(values) = &one.placement.values {
        let kept = all.placement.forced_values.get_or_insert_with(NamedValues::new);
        for unknown in puzzle.unknowns()?.iter() {
            let name = &unknown.name;
            kept.insert(name.clone(), shared_value(&unknown.domain, kept.get(name), &values[name]));
        }
    }
    Ok(())
}

/// Finds a solution of a placement or a puzzle, and what all its solutions have in common. With a
/// goal, only the best solutions are compared.
///
/// ```
/// use boardsat::{Options, PlaceQuestion};
/// let kings = PlaceQuestion::new("king".parse()?, "1x4".parse()?).into();
/// assert_eq!(boardsat::forced(&kings, &Options::default())?.placement.forced, Some(
///     serde_json::json!([[null, null, null, null]])
/// ));
/// # Ok::<(), boardsat::Error>(())
/// ```
pub fn forced(question: &Question, options: &Options) -> Result<Answer> {
    question.validate()?;
    let Ok(puzzle) = question.puzzle() else {
        bail!(
            Input,
            Field("forced"),
            "only the solutions of a placement or a puzzle are compared: drop the setting `forced`"
        );
    };
    let run = Run::start(question, Goal::Solve, options)?;
    run.require_undivided("finding what is forced")?;
    let first = solve_in(question, &run)?;
    if first.verdict != Verdict::Yes || !first.is_settled() {
        return Ok(first);
    }
    let _budget = run.enter();
    let bound = first.placement.value_bound.clone().or(first.bound.map(|size| size.to_string()));
    let (best, mut all) = (bound.as_deref().map(fraction).transpose()?, first.clone());
    let ended = drivers::place::vary(&puzzle, best, &run, &mut |outcome| {
        take_in(&mut all, &puzzle, &finish(question, Ok(outcome), &run)?)
    });
    if let Err(stopped @ Error::Stopped(_)) = ended {
        return finish(question, Err(stopped), &run);
    }
    all.evidence.forced = Some(run.basis());
    ended.map(|()| Answer { seconds: run.seconds(), ..all })
}
