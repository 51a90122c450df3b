//! The kings of given queens: their ways, their arrangements and a certificate.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::Zero;
use rustc_hash::FxHashSet;

use super::count::{Counted, Counter};
use super::polynomial::coefficient;
use super::sweep::Sweep;
use super::{by_sat, certify};
use crate::algo::pseudo_boolean::{Decision, NoLazyConstraints, SatSearch, Trail};
use crate::kernel::board::{Cell, Transform};
use crate::kernel::error::{Error, Result, Stop, ensure};
use crate::kernel::lower::ponder::{around, groups, king_cells, kings_system, safe_squares};
use crate::kernel::proof::shown::PonderDetails;
use crate::kernel::proof::ways::WaysCertificate;
use crate::kernel::proof::{Claim, Step};
use crate::kernel::question::KingsQuestion;
use crate::run::{Method, Run};
use crate::solve::{Count, Finding, Obstacle, Outcome, Request, Solution, Visit};

/// The SAT count is left out if its shapes pass this many cells in all.
const MAX_CONFIRMED_CELLS: u64 = 200_000;
/// A refutation by resolution is tried on up to this many safe squares, for this many conflicts.
const MAX_RESOLVED_CELLS: usize = 400;
const MAX_CONFLICTS: u64 = 200_000;

/// The queens and their safe squares, with these kings.
pub fn position(queens: &[Cell], kings: Option<Vec<Cell>>) -> PonderDetails {
    let mut queens = queens.to_vec();
    queens.sort_unstable();
    let safe = Some(safe_squares(&queens));
    PonderDetails { queens: Some(queens), safe, kings, ..PonderDetails::default() }
}

/// Whether the SAT count was made, for it to agree with a count of the tuned path.
fn confirm(given: &KingsQuestion, ways: &BigUint, run: &Run) -> Result<bool> {
    match Counter::new(given.kings, Method::Sat, run)
        .within(MAX_CONFIRMED_CELLS)
        .count(&given.queens)
    {
        Ok(Counted { ways: by_sat, .. }) => {
            ensure!(
                by_sat == *ways,
                Failed,
                "the sweep counts {ways} ways, but the SAT solver {by_sat}"
            );
            Ok(true)
        }
        Err(Error::Stopped(Stop::Memory { .. })) => Ok(false),
        Err(error) => Err(error),
    }
}

fn for_each_arrangement(
    cells: &[Vec<Cell>],
    kings: u32,
    run: &Run,
    visit: &mut dyn FnMut(Vec<Cell>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    if run.options().method == Method::Sat {
        return by_sat::for_each_arrangement(&cells.concat(), kings, run, visit);
    }
    let mut sweep = Sweep::default();
    for group in cells {
        sweep.append(Sweep::along(group, run)?);
    }
    sweep.for_each_arrangement(kings as usize, run, visit)
}

/// Fills the groups in turn.
fn arrangement(counted: &Counted, kings: u32, run: &Run) -> Result<Vec<Cell>> {
    let mut placed = Vec::new();
    for (cells, counts) in &counted.groups {
        let share = (kings - placed.len() as u32).min(counts.len() as u32 - 1);
        if share > 0 {
            for_each_arrangement(std::slice::from_ref(cells), share, run, &mut |kings| {
                placed.extend(kings);
                Ok(ControlFlow::Break(()))
            })?;
        }
    }
    placed.sort_unstable();
    Ok(placed)
}

/// The solver's own refutation of the whole formula, where that is within its reach.
fn resolution(given: &KingsQuestion, run: &Run) -> Result<Option<Vec<Step>>> {
    let cells = king_cells(&given.queens);
    if cells.len() > MAX_RESOLVED_CELLS {
        return Ok(None);
    }
    let system = kings_system(&cells, Some(given.kings));
    let decision = SatSearch::new(Trail::new(&system), run)?.advance(
        &mut NoLazyConstraints,
        Some(MAX_CONFLICTS),
        run,
    )?;
    Ok(if let Decision::Refuted(steps) = decision { Some(steps) } else { None })
}

/// All there is to say of the given queens, and their ways. `search` names how they were found for
/// a `ponder` question; such queens are a solution even if they leave no way.
pub fn describe(
    given: &KingsQuestion,
    search: Option<&str>,
    run: &Run,
) -> Result<(Outcome, BigUint)> {
    let options = run.options();
    let counted = Counter::new(given.kings, options.method, run).count(&given.queens)?;
    let count = match options.method {
        Method::Sat => "SAT model count",
        _ if confirm(given, &counted.ways, run)? => "polynomial count, confirmed by SAT",
        _ => "polynomial count",
    };
    let method = search.into_iter().chain([count]).collect::<Vec<_>>().join(", ");
    let fits = !counted.ways.is_zero();
    let kings = fits.then(|| arrangement(&counted, given.kings, run)).transpose()?;
    let ways = counted.ways.clone();
    let shown = PonderDetails { ways: Some(ways.clone()), ..position(&given.queens, kings) };
    let evidence = || match fits {
        true => certify::by_groups(&counted),
        false => certify::no_way(&counted, given.kings),
    };
    let certificate = |evidence| {
        let (queens, ways) = (given.queens.clone(), ways.clone());
        (Claim::Ways(WaysCertificate { queens, ways, evidence }), Vec::new())
    };
    let (finding, certificate) = if fits || search.is_some() {
        (Finding::Solution(Solution::Queens(shown)), options.proof.then(evidence).map(certificate))
    } else {
        let (evidence, by_solver) = (evidence(), options.method == Method::Sat && options.proof);
        let certificate = match by_solver.then(|| resolution(given, run)).transpose()?.flatten() {
            Some(steps) => (Claim::Impossible, steps),
            None => certificate(evidence.clone()),
        };
        (Finding::Impossible(Obstacle::NoRoom(shown, evidence)), Some(certificate))
    };
    Ok((Outcome { certificate, ..Outcome::new(finding, &method) }, ways))
}

fn turned(given: &KingsQuestion, turn: Transform, cell: Cell) -> Cell {
    let last = given.queens.len() as u32 - 1;
    turn.apply(cell, Cell::new(last, last))
}

/// The turns that map the queens to themselves. No reflection does, if there are two or more.
fn turns(given: &KingsQuestion) -> Vec<Transform> {
    let queens: FxHashSet<Cell> = given.queens.iter().copied().collect();
    let all = [
        Transform::Identity,
        Transform::HalfTurn,
        Transform::QuarterTurn,
        Transform::ThreeQuarterTurn,
    ];
    let fixes = |&turn: &Transform| {
        queens.iter().all(|&queen| queens.contains(&turned(given, turn, queen)))
    };
    all.into_iter().filter(fixes).collect()
}

/// The arrangements that a group of turns fixes. They are made of whole orbits of squares, and all
/// orbits are full, since queens with such a symmetry occupy any centre square.
fn fixed_ways(given: &KingsQuestion, turns: &[Transform], run: &Run) -> Result<BigUint> {
    let (kings, order) = (given.kings as usize, turns.len());
    if !kings.is_multiple_of(order) {
        return Ok(BigUint::ZERO);
    }
    let orbit = |cell| turns.iter().map(move |&turn| turned(given, turn, cell));
    let size = given.queens.len() as u32;
    let rivals = |cell| {
        let inside = around(cell).filter(|near| near.row < size && near.col < size);
        inside.filter_map(|near| orbit(near).min())
    };
    let is_usable = |&cell: &Cell| {
        orbit(cell).min() == Some(cell) && rivals(cell).filter(|&rival| rival == cell).count() == 1
    };
    let usable: Vec<Cell> = safe_squares(&given.queens).into_iter().filter(is_usable).collect();
    let mut left: FxHashSet<Cell> = usable.iter().copied().collect();
    let mut factors = Vec::new();
    for first in usable {
        // Breadth first, so that rivals are near each other in the sweep.
        let (mut cells, mut next) = (Vec::from_iter(left.take(&first)), 0);
        while let Some(&cell) = cells.get(next) {
            cells.extend(rivals(cell).filter(|rival| left.remove(rival)));
            next += 1;
        }
        factors.push(Sweep::new(cells, rivals, run)?.counts(kings / order, run)?);
    }
    coefficient(factors.iter().map(Vec::as_slice), kings / order, &mut Vec::new(), run)
}

pub fn count(given: &KingsQuestion, request: Request, run: &Run) -> Result<Outcome> {
    let (described, total) = describe(given, None, run)?;
    let mut distinct = None;
    if request.distinct {
        // Burnside's lemma. The two quarter turns fix the same arrangements.
        let turns = turns(given);
        let mut fixed = total.clone();
        for order in [2, 4].into_iter().filter(|&order| order <= turns.len()) {
            fixed += fixed_ways(given, &turns[..order], run)? * (order / 2);
        }
        distinct = Some(fixed / turns.len());
    }
    let turns = Some(turns(given).len() as u32);
    Ok(described.beside(Count { total, distinct, turns, ..Count::default() }))
}

pub fn enumerate(given: &KingsQuestion, request: Request, run: &Run, visit: Visit) -> Result<()> {
    let method = if run.options().method == Method::Sat { "SAT model listing" } else { "sweep" };
    let bare = position(&given.queens, None);
    let turns = if request.distinct { turns(given) } else { Vec::new() };
    for_each_arrangement(&groups(&safe_squares(&given.queens)), given.kings, run, &mut |kings| {
        let has_less = turns.iter().any(|&turn| {
            let mut image: Vec<Cell> =
                kings.iter().map(|&king| turned(given, turn, king)).collect();
            image.sort_unstable();
            image < kings
        });
        if has_less {
            return Ok(ControlFlow::Continue(()));
        }
        let shown = PonderDetails { kings: Some(kings), ..bare.clone() };
        visit(Outcome::solution(Solution::Queens(shown), method))
    })
}
