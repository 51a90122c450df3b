//! The kings of given queens: their ways, their arrangements and a certificate.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::Zero;
use rustc_hash::FxHashSet;

use super::count::{Counted, Counter};
use super::polynomial::coefficient;
use super::sweep::Sweep;
use super::{by_sat, explain};
use crate::algo::pseudo_boolean::{Decision, NoLazyConstraints, SatSearch, Trail};
use crate::answer::{Answer, Verdict};
use crate::kernel::board::{Cell, Transform};
use crate::kernel::error::{Error, Result, Stop, ensure};
use crate::kernel::model::ponder::{around, groups, king_cells, kings_system, safe_squares};
use crate::kernel::proof::ways::WaysCertificate;
use crate::kernel::proof::{Claim, Proof, Step};
use crate::kernel::question::{KingsQuestion, Question};
use crate::run::{Method, Run};
use crate::solve::Visit;

/// The SAT count is left out if its shapes pass this many cells in all.
const MAX_CONFIRMED_CELLS: u64 = 200_000;
/// A refutation by resolution is tried on up to this many safe squares, for this many conflicts.
const MAX_RESOLVED_CELLS: usize = 400;
const MAX_CONFLICTS: u64 = 200_000;

/// The answer with its queens and their safe squares.
pub fn with_queens(mut answer: Answer, queens: &[Cell]) -> Answer {
    let mut queens = queens.to_vec();
    queens.sort_unstable();
    answer.ponder.safe = Some(safe_squares(&queens));
    answer.ponder.queens = Some(queens);
    answer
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

/// All there is to say of the given queens, as the answer to `question`. `search` names how they
/// were found.
pub fn describe(
    question: &Question,
    given: &KingsQuestion,
    search: Option<&str>,
    run: &Run,
) -> Result<Answer> {
    let (options, is_ponder) = (run.options(), matches!(question, Question::Ponder(_)));
    let counted = Counter::new(given.kings, options.method, run).count(&given.queens)?;
    let count = match options.method {
        Method::Sat => "SAT model count",
        _ if confirm(given, &counted.ways, run)? => "polynomial count, confirmed by SAT",
        _ => "polynomial count",
    };
    let method = search.into_iter().chain([count]).collect::<Vec<_>>().join(", ");
    let fits = !counted.ways.is_zero();
    let verdict = if fits || is_ponder { Verdict::Yes } else { Verdict::No };
    let mut answer = with_queens(Answer::new(question.clone(), verdict, &method), &given.queens);
    let evidence = if fits {
        answer.ponder.kings = Some(arrangement(&counted, given.kings, run)?);
        options.proof.then(|| explain::by_groups(&counted))
    } else if is_ponder {
        options.proof.then(|| explain::no_way(&counted, given.kings).0)
    } else {
        let (evidence, reason) = explain::no_way(&counted, given.kings);
        answer.reason = Some(reason);
        Some(evidence)
    };
    answer.proof = evidence.map(|evidence| {
        let certificate =
            WaysCertificate { queens: given.queens.clone(), ways: counted.ways.clone(), evidence };
        Proof::new(question.clone(), Claim::Ways(certificate), Vec::new())
    });
    if verdict == Verdict::No
        && options.method == Method::Sat
        && options.proof
        && let Some(steps) = resolution(given, run)?
    {
        answer.proof = Some(Proof::new(question.clone(), Claim::Impossible, steps));
    }
    answer.ponder.ways = Some(counted.ways);
    Ok(answer)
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

pub fn count(given: &KingsQuestion, run: &Run) -> Result<Answer> {
    let mut answer = describe(&given.clone().into(), given, None, run)?;
    answer.count.clone_from(&answer.ponder.ways);
    if let Some(ways) = answer.count.as_ref().filter(|_| run.options().distinct) {
        // Burnside's lemma. The two quarter turns fix the same arrangements.
        let turns = turns(given);
        let mut fixed = ways.clone();
        for order in [2, 4].into_iter().filter(|&order| order <= turns.len()) {
            fixed += fixed_ways(given, &turns[..order], run)? * (order / 2);
        }
        answer.distinct = Some(fixed / turns.len());
    }
    Ok(answer)
}

pub fn enumerate(given: &KingsQuestion, run: &Run, visit: Visit) -> Result<()> {
    let method = if run.options().method == Method::Sat { "SAT model listing" } else { "sweep" };
    let bare = with_queens(Answer::new(given.clone(), Verdict::Yes, method), &given.queens);
    let turns = if run.options().distinct { turns(given) } else { Vec::new() };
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
        let mut answer = bare.clone();
        answer.ponder.kings = Some(kings);
        visit(answer)
    })
}
