//! Checks tours, and proofs about them.
//!
//! A witness is checked against the piece and the board alone. A proof is checked against the
//! constraints that are rebuilt from its question.

use rustc_hash::FxHashSet;

use super::recount::{MAX_STATES, Sweep};
use super::{Checked, Claims, classes, refutation, tour_rules};
use crate::kernel::board::move_bound;
use crate::kernel::board::{Cell, Symmetry, Transform, segments_cross};
use crate::kernel::budget;
use crate::kernel::constraint::{Formula, Var};
use crate::kernel::error::{Result, bail, ensure};
use crate::kernel::lower::tour::{RuledModel, TourModel, TourProblem, one_cell_paths};
use crate::kernel::proof::shown::Verdict;
use crate::kernel::proof::{Claim, CountCertificate, Proof};
use crate::kernel::question::place::Fraction;
use crate::kernel::question::{Length, TourQuestion};

/// Checks the path of an answer, and the figures that describe it. False if it shows none.
pub fn check_witness(question: &TourQuestion, claims: &Claims) -> Result<bool> {
    let Some(cells) = claims.cells else { return Ok(false) };
    ensure!(claims.verdict != Verdict::No, Rejected, "the answer is no, yet it shows a tour");
    check_path(question, cells)?;
    let size = cells.len() as u64;
    ensure!(
        claims.size.is_none_or(|claimed| claimed == size),
        Rejected,
        "the path has {size} cells, which is not its stated size"
    );
    let moves = size - u64::from(!question.closed);
    ensure!(
        claims.moves.is_none_or(|claimed| claimed == moves),
        Rejected,
        "the path has {moves} moves, which is not the stated number"
    );
    if question.conditions.goal.is_some() {
        return tour_rules::check_value(question, cells, claims).map(|()| true);
    }
    ensure!(
        claims.bounds.iter().all(|bound| bound.whole() >= Some(size)),
        Rejected,
        "the path has {size} cells, which is more than the stated bound"
    );
    ensure!(
        claims.optimal != Some(true) || claims.bounds == [cells.len().into()],
        Rejected,
        "the path is called optimal, but does not meet the stated bound"
    );
    Ok(true)
}

/// The moves of a path, with the closing one if it is a circuit.
fn moves(cells: &[Cell], closed: bool) -> impl Iterator<Item = (Cell, Cell)> + '_ {
    let closing = cells.last().zip(cells.first()).filter(|_| closed);
    cells.iter().zip(cells.iter().skip(1)).chain(closing).map(|(&from, &to)| (from, to))
}

/// Accepts only a path that meets every condition of the question.
pub fn check_path(question: &TourQuestion, cells: &[Cell]) -> Result<()> {
    let TourQuestion { piece, board, closed, .. } = question;
    let least = if *closed { 3 } else { 1 };
    ensure!(
        cells.len() >= least,
        Rejected,
        "the path has {} cells, and needs at least {least}",
        cells.len()
    );
    let squares = question.toured_squares();
    let mut visited = vec![false; board.area()];
    for &cell in cells {
        ensure!(
            board.contains(cell) && squares.include(cell),
            Rejected,
            "{cell} is not one of the cells to tour"
        );
        ensure!(
            !std::mem::replace(&mut visited[board.index(cell)], true),
            Rejected,
            "{cell} is visited twice"
        );
    }
    if !question.may_skip()
        && let Some(missed) = question.cells().find(|&cell| !visited[board.index(cell)])
    {
        bail!(Rejected, "{missed} is never visited");
    }
    let can_move = piece.mover(board);
    for (index, (from, to)) in moves(cells, *closed).enumerate() {
        ensure!(
            can_move(from, to),
            Rejected,
            "move {}, from {from} to {to}, is not a move of the {piece}",
            index + 1
        );
    }
    let ends = [cells[0], cells[cells.len() - 1]];
    for named in question.named_cells() {
        ensure!(visited[board.index(named)], Rejected, "{named} is never visited");
        ensure!(*closed || ends.contains(&named), Rejected, "{named} is not an end of the path");
    }
    if let Some(symmetry) = question.symmetry {
        check_symmetry(question, cells, symmetry)?;
    }
    if question.uncrossed {
        check_uncrossed(cells, *closed)?;
    }
    check_conditions(question, cells)
}

fn check_conditions(question: &TourQuestion, cells: &[Cell]) -> Result<()> {
    let (conditions, size) = (&question.conditions, cells.len());
    match conditions.length {
        Some(Length::Any) => ensure!(size > 1, Rejected, "the path makes no move"),
        Some(Length::Exactly(wanted)) => {
            ensure!(size == wanted as usize, Rejected, "the path has {size} cells, not {wanted}")
        }
        Some(Length::AtLeast(least)) => {
            ensure!(
                size >= least as usize,
                Rejected,
                "the path has {size} cells, fewer than {least}"
            )
        }
        None => {}
    }

    let named = conditions.used.iter().chain(&conditions.avoided);
    let named: FxHashSet<_> = named.flat_map(|&(from, to)| [(from, to), (to, from)]).collect();
    let made: FxHashSet<_> =
        moves(cells, question.closed).filter(|step| named.contains(step)).collect();
    let is_made = |from, to| made.contains(&(from, to)) || made.contains(&(to, from));
    for &(from, to) in &conditions.used {
        ensure!(is_made(from, to), Rejected, "the move {from}-{to} is never made");
    }
    for &(from, to) in &conditions.avoided {
        ensure!(!is_made(from, to), Rejected, "the move {from}-{to} is made, and is to be avoided");
    }

    for (number, cell) in question.clues() {
        let has_number = cells.get(number as usize - 1) == Some(&cell);
        ensure!(has_number, Rejected, "{cell} does not have the number {number}");
    }
    ensure!(question.fits_clues(cells), Rejected, "the last number is not on the last cell");
    if question.has_rules() {
        tour_rules::value(question, &*question.program()?, cells)?;
    }
    Ok(())
}

fn check_symmetry(question: &TourQuestion, cells: &[Cell], symmetry: Symmetry) -> Result<()> {
    let directed: FxHashSet<_> = moves(cells, question.closed).collect();
    let image = |transform, (from, to)| {
        (question.board.image(transform, from), question.board.image(transform, to))
    };
    for &transform in symmetry.group() {
        let keeps_lone_cell =
            cells.len() > 1 || question.board.image(transform, cells[0]) == cells[0];
        let is_used = |(from, to)| directed.contains(&(from, to)) || directed.contains(&(to, from));
        ensure!(
            keeps_lone_cell && directed.iter().all(|&step| is_used(image(transform, step))),
            Rejected,
            "the path does not have {symmetry} symmetry"
        );
    }
    if symmetry.needs_closed_tour() {
        let keeps_direction = directed.contains(&image(Transform::HalfTurn, (cells[0], cells[1])));
        ensure!(
            keeps_direction == (symmetry == Symmetry::Eulerian),
            Rejected,
            "the tour has a half turn, but not the {symmetry} one"
        );
    }
    Ok(())
}

/// Accepts only a path whose moves meet nowhere but where one follows the other.
pub fn check_uncrossed(cells: &[Cell], closed: bool) -> Result<()> {
    let mut segments: Vec<_> =
        moves(cells, closed).map(|(from, to)| (from.min(to), from.max(to))).collect();
    segments.sort_unstable();
    for (place, &(a, b)) in segments.iter().enumerate() {
        for &(c, d) in segments[place + 1..].iter().take_while(|other| other.0.row <= b.row) {
            ensure!(
                !segments_cross((a, b), (c, d)),
                Rejected,
                "the moves {a}-{b} and {c}-{d} cross"
            );
        }
    }
    Ok(())
}

/// Checks a certificate about a tour question.
pub fn check_proof(question: &TourQuestion, proof: &Proof) -> Result<Checked> {
    let (shown, formula) = match &proof.claim {
        Claim::Witness { cells } => {
            ensure!(proof.steps.is_empty(), Rejected, "a witness has no steps");
            check_path(question, cells)?;
            (format!("there is one of {} cells", cells.len()), None)
        }
        Claim::Impossible if question.has_rules() => {
            ("there is none".to_string(), refute_with_rules(question, proof, None)?)
        }
        Claim::Bound { bound } if question.conditions.goal.is_some() => {
            let formula = refute_with_rules(question, proof, Some(super::place::fraction(bound)?))?;
            (format!("none is better than {bound}"), formula)
        }
        Claim::Impossible => {
            if let Some(cell) = one_cell_paths(question).next() {
                bail!(Rejected, "{cell} alone is a solution");
            }
            ("there is none".to_string(), refute(question, proof, 1)?)
        }
        Claim::Bound { bound } => {
            let most = bound
                .parse::<u32>()
                .ok()
                .filter(|most| question.longest && (1..u32::MAX).contains(most));
            let Some(most) = most else {
                bail!(Rejected, "a bound must be a positive number of cells, for a longest path")
            };
            (format!("none has more than {most} cells"), refute(question, proof, most + 1)?)
        }
        Claim::Count(claim) => (check_count(question, proof, claim)?, None),
        Claim::Ways(_) => bail!(Rejected, "a tour question has no number of ways"),
    };
    Ok(Checked { sentence: format!("{question}: {shown}."), formula })
}

/// The vertices of each variable's edge, if the tours are just the single cycles that meet the
/// constraints, one to one.
pub fn countable_edges(question: &TourQuestion, model: &TourModel) -> Option<Vec<[u32; 2]>> {
    let is_plain = !(question.may_skip() || question.has_rules() || question.conditions.directed)
        && question.symmetry.is_none()
        && !(model.problem.longest || model.problem.conditions.is_numbered)
        && model.vertex_count() > 2;
    let is_own = model.edges().map(|edge| edge.2).eq(Var::all(model.system.variables));
    (is_plain && is_own).then(|| model.edges().map(|(u, v, _)| [u, v]).collect())
}

/// What each turn and reflection of the board does to those edges, but for the identity. `None` if
/// the question names cells or moves, or is on a graph.
pub fn edge_images(question: &TourQuestion, model: &TourModel) -> Option<Vec<Vec<Var>>> {
    let problem = model.problem;
    let is_plain = problem.named.is_empty() && !problem.conditions.names_edges();
    (is_plain && question.board.graph().is_none()).then_some(())?;
    let images = |by| {
        let image = |(u, v, _)| model.edge(problem.image(by, u), problem.image(by, v));
        model.edges().map(image).collect()
    };
    problem.symmetries.members.iter().skip(1).map(images).collect()
}

fn check_count(question: &TourQuestion, proof: &Proof, claim: &CountCertificate) -> Result<String> {
    let (Some(order), None, [], []) =
        (&claim.order, &claim.best, &claim.solutions[..], &proof.steps[..])
    else {
        bail!(Rejected, "a count of tours has an order, and nothing else")
    };
    budget::require(BYTES_PER_MOVE * move_bound(&question.piece, &question.board)?)?;
    let graph = question.graph()?;
    let problem = TourProblem::on_board(question, &graph)?;
    let model = TourModel::new(&problem, 1)?;
    let Some(edges) = countable_edges(question, &model) else {
        bail!(Rejected, "a sweep does not count tours with these conditions")
    };
    let sweep = Sweep { system: &model.system, score: &[], edges: Some(&edges) };
    let whole = (sweep.confirm(order, &claim.count)?, claim.count.clone());
    let mut shown =
        format!("their number is {}, where a tour and its reverse are one", claim.count);
    if let Some(distinct) = &claim.distinct {
        let swept = |group: Vec<_>| {
            classes::by_sweeps(&sweep, &whole, (&group, &distinct.orders), MAX_STATES)
        };
        shown +=
            &classes::confirm(distinct, edge_images(question, &model).map_or(Ok(None), swept)?)?;
    }
    Ok(shown)
}

/// Roughly what the graph and the constraints hold for each move.
const BYTES_PER_MOVE: u64 = 80;

/// Checks that no solution keeps the rules, or that none which does is better than `bound`.
fn refute_with_rules(
    question: &TourQuestion,
    proof: &Proof,
    bound: Option<Fraction>,
) -> Result<Option<Formula>> {
    let (plain, graph) = (question.without_rules(), question.graph()?);
    let problem = TourProblem::on_board(&plain, &graph)?;
    let mut ruled = RuledModel::new(question, &graph, &problem, &|_| proof.plan.forms.clone())?;
    bound.into_iter().for_each(|bound| ruled.demand(bound, false));
    refute_model(&ruled.model, proof)
}

fn refute(question: &TourQuestion, proof: &Proof, least_cells: u32) -> Result<Option<Formula>> {
    if proof.steps.is_empty() {
        let is_trivial = question.cells().count() < least_cells as usize;
        ensure!(
            is_trivial,
            Rejected,
            "the proof has no steps, so it stops without a contradiction"
        );
        return Ok(None);
    }
    budget::require(BYTES_PER_MOVE * move_bound(&question.piece, &question.board)?)?;
    let graph = question.graph()?;
    let problem = TourProblem::on_board(question, &graph)?;
    refute_model(&TourModel::new(&problem, least_cells)?, proof)
}

fn refute_model(model: &TourModel, proof: &Proof) -> Result<Option<Formula>> {
    refutation::check(
        &model.system,
        &proof.steps,
        Some(&|vertices, inside, outside| model.cut(vertices, inside, outside)),
    )
}
