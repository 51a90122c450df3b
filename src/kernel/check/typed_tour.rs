//! Checks a path that somebody typed, and describes it: what it misses and how it is symmetric.

use rustc_hash::FxHashMap;

use crate::kernel::board::{Board, Cell, Piece, Squares, Symmetry, Transform};
use crate::kernel::error::{Result, bail};

/// A message names this many cells of a list.
const MAX_NAMED: usize = 12;
/// A report lists this many of the cells that a path misses.
const MAX_MISSED: usize = 1_000_000;

/// A path that passed: every step is a move, and no cell comes twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckedPath {
    /// In order, without a repeat of the start.
    pub cells: Vec<Cell>,
    /// Whether the last cell is a move from the first, with at least three cells.
    pub closed: bool,
    /// The colour of the path, for a piece that never changes colour.
    pub squares: Squares,
    /// How many cells of that colour the path leaves out, and the first [`MAX_MISSED`] of them.
    pub missed_count: usize,
    pub missed: Vec<Cell>,
    /// The greatest symmetry of its moves, with the closing move if there is one.
    pub symmetry: Option<Symmetry>,
}

/// The first few of so many cells, and how many more there are.
pub fn named(cells: &[Cell], count: usize) -> String {
    let mut names: Vec<String> = cells.iter().take(MAX_NAMED).map(Cell::to_string).collect();
    if count > names.len() {
        names.push(format!("and {} more", count - names.len()));
    }
    names.join(", ")
}

/// The lengths of the shortest way between two cells of the board, the smallest first.
fn leap(board: &Board, from: Cell, to: Cell) -> [u32; 3] {
    let mut lengths = [0, 1, 2].map(|axis| {
        let length = from.axes()[axis].abs_diff(to.axes()[axis]);
        if board.wraps()[axis] { length.min(board.sides()[axis] - length) } else { length }
    });
    lengths.sort_unstable();
    lengths
}

/// The leaper that makes more than half of the path's moves, if one does.
pub fn usual_leaper(board: &Board, cells: &[Cell]) -> Option<Piece> {
    let mut counts: FxHashMap<[u32; 3], usize> = FxHashMap::default();
    for pair in cells.windows(2).filter(|pair| pair.iter().all(|&cell| board.contains(cell))) {
        *counts.entry(leap(board, pair[0], pair[1])).or_default() += 1;
    }
    let (lengths, _) = counts.into_iter().find(|&(_, count)| 2 * count >= cells.len())?;
    Piece::leaping(lengths).ok()
}

/// "a camel's move", or "a {2,5} leap" if no piece has that name.
fn move_of(piece: &Piece) -> String {
    match piece.name() {
        Some(name) if name.starts_with(['a', 'e']) => format!("an {name}'s move"),
        Some(name) => format!("a {name}'s move"),
        None => format!("a {{{piece}}} move"),
    }
}

/// Checks the path, which may end by repeating its start. Messages number its cells from `first`.
pub fn check(piece: &Piece, board: &Board, typed: &[Cell], first: u32) -> Result<CheckedPath> {
    let number = |place: usize| place as u64 + u64::from(first);
    if let Some(place) = typed.iter().position(|&cell| !board.contains(cell)) {
        let cell = typed[place];
        let is_hole = board.has_place(cell);
        let fault = if is_hole { "a hole in" } else { "off" };
        bail!(Rejected, "cell {} of the path, {cell}, is {fault} the {board} board", number(place));
    }
    let returns = typed.len() > 3 && typed.first() == typed.last();
    let cells = &typed[..typed.len() - usize::from(returns)];
    let squares = match cells.first() {
        Some(start) if piece.keeps_colour(board) && start.is_dark() => Squares::Dark,
        Some(_) if piece.keeps_colour(board) => Squares::Light,
        _ => Squares::All,
    };
    let mut visits = vec![0u8; board.area()];
    for &cell in cells {
        visits[board.index(cell)] = visits[board.index(cell)].saturating_add(1);
    }
    let times = |cell: &Cell| visits[board.index(*cell)];
    let repeated: Vec<Cell> = board.cells().filter(|cell| times(cell) > 1).collect();
    let mut unvisited = board.cells().filter(|cell| times(cell) == 0 && squares.include(*cell));
    let missed: Vec<Cell> = unvisited.by_ref().take(MAX_MISSED).collect();
    let missed_count = missed.len() + unvisited.count();

    let can_move = piece.mover(board);
    let mut faults = Vec::new();
    let mut bad = typed.windows(2).enumerate().filter(|(_, pair)| !can_move(pair[0], pair[1]));
    if let Some((place, pair)) = bad.next() {
        let made =
            Piece::leaping(leap(board, pair[0], pair[1])).ok().filter(|_| board.graph().is_none());
        let what = made.map_or("no move at all".into(), |other| move_of(&other));
        let (from, to) = (number(place), number((place + 1) % cells.len()));
        faults.push(format!(
            "move {from} to {to} ({} to {}) is {what}, not {}",
            pair[0],
            pair[1],
            move_of(piece)
        ));
        faults.extend(
            Some(bad.count())
                .filter(|&more| more > 0)
                .map(|more| format!("bad moves after it: {more}")),
        );
    }
    if !repeated.is_empty() {
        faults.push(format!("repeated: {}", named(&repeated, repeated.len())));
    }
    if !faults.is_empty() {
        faults.extend(
            (!missed.is_empty()).then(|| format!("missed: {}", named(&missed, missed_count))),
        );
        bail!(Rejected, "{}", faults.join("; "));
    }
    let closed = cells.len() >= 3 && can_move(cells[cells.len() - 1], cells[0]);
    // A re-entrant path may be symmetric as it stands and not once it is closed.
    let symmetry = symmetry(board, cells, closed)
        .or_else(|| symmetry(board, cells, false).filter(|_| !returns));
    Ok(CheckedPath { cells: cells.to_vec(), closed, squares, missed_count, missed, symmetry })
}

/// Whether the transform maps the moves to themselves, and if so whether it keeps their direction.
fn keeps_direction(
    board: &Board,
    cells: &[Cell],
    closed: bool,
    transform: Transform,
) -> Option<bool> {
    let length = cells.len();
    let image = |place: usize| board.image(transform, cells[place]);
    let start =
        board.is_fixed_by(transform).then(|| cells.iter().position(|&cell| cell == image(0)))??;
    let forwards =
        (closed || start == 0) && (0..length).all(|at| image(at) == cells[(start + at) % length]);
    let backwards = (closed || start == length - 1)
        && (0..length).all(|at| image(at) == cells[(start + length - at) % length]);
    (forwards || backwards).then_some(forwards)
}

fn symmetry(board: &Board, cells: &[Cell], closed: bool) -> Option<Symmetry> {
    cells.first()?;
    let kept = |&transform: &Transform| keeps_direction(board, cells, closed, transform);
    let group: Vec<_> = board.transforms().filter(|transform| kept(transform).is_some()).collect();
    let is_held =
        |symmetry: &Symmetry| symmetry.group().iter().all(|member| group.contains(member));
    let largest =
        Symmetry::ALL.into_iter().rev().filter(is_held).max_by_key(|held| held.group().len());
    match largest? {
        other if !board.is_flat() => Some(other),
        Symmetry::HalfTurn if closed && kept(&Transform::HalfTurn)? => Some(Symmetry::Eulerian),
        Symmetry::HalfTurn if closed => Some(Symmetry::Bergholtian),
        other => Some(other),
    }
}
