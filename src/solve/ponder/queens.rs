//! The search for queens with a given number of ways, and the counts over all placements.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::bitboard::{self, ShapeCounter, Squares};
use super::count::Counter;
use super::placements::{Placements, class};
use super::{anneal, cells_of, kings, walk};
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::question::{KingsQuestion, PonderQuestion};
use crate::run::{Method, Run, Shard, Tally};
use crate::solve::{Count, Finding, Obstacle, Outcome, Request, Visit};

/// Below this, a count in floating point is exact.
const EXACT_FLOATS: f64 = (1u64 << 53) as f64;
/// Up to this size the placements are so few that no walk is taken.
const MAX_UNWALKED_SIZE: u32 = 10;

fn is_sat(run: &Run) -> bool {
    run.options().method == Method::Sat
}

/// Whether the placements can all be tried in minutes.
fn can_exhaust(question: &PonderQuestion, run: &Run) -> bool {
    question.size <= if is_sat(run) { 14 } else { 18 }
}

fn method(is_walk: bool, run: &Run) -> &'static str {
    match (is_walk, is_sat(run)) {
        (true, true) => "guided walk by SAT",
        (true, false) => "guided walk",
        (false, true) => "all placements by SAT",
        (false, false) => "all placements",
    }
}

/// How many placements, and how many classes of them, have some number of ways.
#[derive(Clone, Copy, Default)]
struct Share {
    placements: u64,
    classes: u64,
}

/// A number of ways, which takes no allocation where it is small.
#[derive(PartialEq, Eq, Hash)]
enum Ways {
    Small(u64),
    Large(BigUint),
}

impl From<BigUint> for Ways {
    fn from(ways: BigUint) -> Self {
        ways.to_u64().map_or(Self::Large(ways), Self::Small)
    }
}

/// Counts the ways of many placements by the run's method.
struct Judge<'a> {
    shapes: ShapeCounter,
    exact: Counter<'a>,
    run: &'a Run,
}

impl<'a> Judge<'a> {
    fn new(kings: u32, run: &'a Run) -> Self {
        Self {
            shapes: ShapeCounter::new(kings),
            exact: Counter::new(kings, run.options().method, run),
            run,
        }
    }

    fn ways(&mut self, files: &[u32]) -> Result<Ways> {
        if !is_sat(self.run) {
            let ways = self.shapes.ways(Squares::safe(files), self.run)?;
            if ways < EXACT_FLOATS {
                return Ok(Ways::Small(ways as u64));
            }
        }
        Ok(self.exact.count(&cells_of(files))?.ways.into())
    }
}

/// Judges that are not in use. Passing them on from unit to unit keeps the shapes that they know.
struct Bench<'a> {
    idle: std::sync::Mutex<Vec<Judge<'a>>>,
    placements: Placements,
    kings: u32,
    run: &'a Run,
}

type VisitJudged<'a> = &'a mut dyn FnMut(&[u32], u32, Ways) -> Result<ControlFlow<()>>;

impl<'a> Bench<'a> {
    fn new(question: &PonderQuestion, run: &'a Run) -> Result<Self> {
        let placements = Placements::new(question.size)?;
        Ok(Self { idle: Default::default(), placements, kings: question.kings, run })
    }

    /// Visits each class of one unit, with its size and its ways.
    fn go_through(&self, unit: usize, run: &Run, visit: VisitJudged) -> Result<ControlFlow<()>> {
        let idle = || self.idle.lock().expect("no worker panicked");
        let mut judge = idle().pop().unwrap_or_else(|| Judge::new(self.kings, self.run));
        let mut judged = |files: &[u32], weight| visit(files, weight, judge.ways(files)?);
        let flow = self.placements.for_each_class(unit, run, &mut judged);
        idle().push(judge);
        flow
    }
}

/// Why no placement can have the ways, where that is plain without trying any.
fn plainly_impossible(question: &PonderQuestion, target: &BigUint) -> Option<Obstacle> {
    let PonderQuestion { size, kings, .. } = *question;
    let blocks = size.div_ceil(2).pow(2);
    if kings == 0 && *target != BigUint::from(1u8) {
        Some(Obstacle::NoKings)
    } else if kings > blocks && !target.is_zero() {
        Some(Obstacle::FewBlocks { blocks, kings })
    } else {
        let bits = u64::from(kings) * u64::from((size * size).ilog2() + 1);
        (kings > 0 && target.bits() > bits).then_some(Obstacle::FewSquares { kings })
    }
}

fn take_walk(
    question: &PonderQuestion,
    target: &BigUint,
    number: u64,
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    let PonderQuestion { size, kings, .. } = *question;
    if is_sat(run) || size as usize > bitboard::MAX_SIZE {
        return walk::take(size, kings, target, number, run);
    }
    let near = target.to_f64().unwrap_or(f64::MAX).min(f64::MAX);
    let accept = |files: &[u32]| {
        Ok(near < EXACT_FLOATS / 16384.0
            || Counter::new(kings, Method::Auto, run).count(&cells_of(files))?.ways == *target)
    };
    anneal::Walk::new(kings, near, &accept, run).take(size as usize, number)
}

/// The outcome for queens that a search, or its saved work, says have the ways.
fn found(question: &PonderQuestion, files: &[u32], search: &str, run: &Run) -> Result<Outcome> {
    let given = KingsQuestion { queens: cells_of(files), kings: question.kings };
    given.validate()?;
    Ok(kings::describe(&given, Some(search), run)?.0)
}

/// On a small board every placement is tried. A few walks come first, as they are quick where
/// answers are common.
pub fn find(question: &PonderQuestion, target: &BigUint, run: &Run) -> Result<Outcome> {
    if let Some(obstacle) = plainly_impossible(question, target) {
        return Ok(Outcome::new(Finding::Impossible(obstacle), "bound"));
    }
    let bench = can_exhaust(question, run).then(|| Bench::new(question, run)).transpose()?;
    let walks = 2 * u64::from(question.size.saturating_sub(MAX_UNWALKED_SIZE));
    let units = bench.as_ref().map(|bench| walks + bench.placements.units() as u64);
    let wanted = Ways::from(target.clone());
    let label = if bench.is_some() { "placements" } else { "walks" };
    let find = run.first(label, units, |unit, run| {
        let Some(bench) = bench.as_ref().filter(|_| unit >= walks) else {
            return Ok(take_walk(question, target, unit, run)?.map(|files| (files, true)));
        };
        let mut find = None;
        let _ = bench.go_through((unit - walks) as usize, run, &mut |files, _, ways| {
            find = (ways == wanted).then(|| (files.to_vec(), false));
            Ok(if find.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(find)
    })?;
    match find {
        Some((files, is_walk)) => found(question, &files, method(is_walk, run), &run.with_grace()),
        None => Ok(Outcome::new(Finding::Impossible(Obstacle::Exhausted), method(false, run))),
    }
}

/// The spectrum, or the one entry of it that the question names.
pub fn count(question: &PonderQuestion, request: Request, run: &Run) -> Result<Outcome> {
    let bench = Bench::new(question, run)?;
    let wanted = question.ways.clone().map(Ways::from);
    let tally = run.tally("placements", bench.placements.units(), |unit| {
        let mut shares: FxHashMap<Ways, Share> = FxHashMap::default();
        let _ = bench.go_through(unit, run, &mut |_, weight, ways| {
            if wanted.as_ref().is_none_or(|wanted| *wanted == ways) {
                let share = shares.entry(ways).or_default();
                share.placements += u64::from(weight);
                share.classes += 1;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let mut tally = Tally::default();
        for (ways, share) in shares {
            let name = match ways {
                Ways::Small(ways) => ways.to_string(),
                Ways::Large(ways) => ways.to_string(),
            };
            tally.add(name, share.placements);
            tally.add(CLASSES, share.classes);
        }
        Ok(tally)
    })?;
    let entry = |(name, count): (&str, &BigUint)| Some((name.parse().ok()?, count.clone()));
    let spectrum: Option<BTreeMap<BigUint, BigUint>> =
        tally.iter().filter(|sum| sum.0 != CLASSES).map(entry).collect();
    let spectrum = spectrum.ok_or_else(|| Error::input("the saved spectrum is damaged"))?;
    let total: BigUint = spectrum.values().sum();
    let count = Count {
        beside: total.is_zero().then_some(Finding::Impossible(Obstacle::Exhausted)),
        total,
        distinct: request.distinct.then(|| tally.get(CLASSES)),
        turns: Some(8),
        spectrum: question.ways.is_none().then_some(spectrum),
        ..Count::default()
    };
    Ok(Outcome::counted(count, method(false, run)))
}

/// The name in a tally of the number of classes. Every other name is a number of ways.
const CLASSES: &str = "classes";

/// Lists a small board's placements in order. On a larger one the list is of what the walks find,
/// each once, and never ends.
pub fn enumerate(
    question: &PonderQuestion,
    target: &BigUint,
    request: Request,
    run: &Run,
    visit: Visit,
) -> Result<()> {
    let (is_walk, shard) = (!can_exhaust(question, run), run.options().shard);
    ensure!(
        !is_walk || shard.is_none(),
        Input,
        Field("shard"),
        "at this size the list comes from walks, whose finds overlap: drop the setting `shard`, and vary the setting `seed`"
    );
    if plainly_impossible(question, target).is_some() {
        return Ok(());
    }
    let mut visit_class = |images: Vec<Vec<u32>>| {
        for files in images.iter().take(if request.distinct { 1 } else { usize::MAX }) {
            if visit(found(question, files, method(is_walk, run), run)?)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    };
    if is_walk {
        let mut seen = BTreeSet::new();
        for number in 0.. {
            let Some(images) = take_walk(question, target, number, run)?.as_deref().map(class)
            else {
                continue;
            };
            if seen.insert(images[0].clone()) && visit_class(images)?.is_break() {
                break;
            }
        }
        return Ok(());
    }
    let (bench, wanted) = (Bench::new(question, run)?, Ways::from(target.clone()));
    let shard = shard.unwrap_or(Shard::WHOLE);
    for turn in 0..shard.turns(bench.placements.units() as u64) {
        run.check()?;
        let flow = bench.go_through(shard.unit(turn) as usize, run, &mut |files, _, ways| {
            if ways == wanted { visit_class(class(files)) } else { Ok(ControlFlow::Continue(())) }
        })?;
        if flow.is_break() {
            break;
        }
    }
    Ok(())
}
