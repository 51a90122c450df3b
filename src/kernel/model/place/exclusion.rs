//! "No piece of these armies attacks one of those", as at-most-one constraints over lines and
//! blocks.
//!
//! Large constraints, not pairs, are what lets a count of constraints bound the number of pieces: a
//! line holds one rook, and a 2x2 block one king.
//!
//! Blocking is left out, where it cannot matter. Let an attacker and a target share a line. If
//! every piece between them is a target or an attacker that rides this line too, then some attacker
//! has a target as its neighbour on the line.

use super::Role;
use super::gates::{Builder, Signal};
use crate::kernel::board::{Board, Cell};
use crate::kernel::constraint::{Constraint, Lit};
use crate::kernel::question::place::{Armies, Army, Limits, Puzzle, Rule};

type Vector = (i32, i32);

/// How far along a ride the cells of a block are sought.
const BLOCK_RIDE: i32 = 3;

/// The attackers and targets of a rule that has this form.
pub fn of<'a>(puzzle: &Puzzle, rule: &'a Rule) -> Option<(&'a Armies, &'a Armies)> {
    let (attackers, targets) = match rule {
        Rule::Attacked { each, by, .. } => (by, each),
        Rule::Attacks { each, targets, .. } => (each, targets),
        Rule::Holds { .. } => return None,
    };
    let applies = rule.times() == Limits::exactly(0) && rule.within().is_whole() && !targets.empty;
    let passes_on = |index: usize, ride: &Vector| {
        targets.armies.contains(&index)
            || (attackers.contains(&index) && puzzle.armies[index].rides().contains(ride))
    };
    let never_shields = || {
        let rides = vectors(puzzle, attackers, Army::rides);
        rides.iter().all(|ride| (0..puzzle.armies.len()).all(|index| passes_on(index, ride)))
    };
    (applies && (!puzzle.blocking || never_shields())).then_some((attackers, &targets.armies))
}

pub fn terms_per_cell(puzzle: &Puzzle, attackers: &Armies, targets: &Armies) -> u64 {
    let rides = vectors(puzzle, attackers, Army::rides).len() as u64;
    let leaps = vectors(puzzle, attackers, Army::leaps).len() as u64;
    let armies = (attackers.len() + targets.len()) as u64;
    if attackers == targets && armies == 2 {
        rides / 2 + leaps
    } else {
        armies * (2 * rides + 2 * leaps)
    }
}

/// The leaps or the rides of any of the armies, sorted.
fn vectors(puzzle: &Puzzle, armies: &Armies, of: fn(&Army) -> Vec<Vector>) -> Vec<Vector> {
    let mut vectors: Vec<_> = armies.iter().flat_map(|&army| of(&puzzle.armies[army])).collect();
    vectors.sort_unstable();
    vectors.dedup();
    vectors
}

/// Whether some number of steps makes the vector.
pub fn is_on_ray(step: Vector, vector: Vector) -> bool {
    let times = if step.0 == 0 { vector.1 / step.1 } else { vector.0 / step.0 };
    times > 0
        && (step.0.checked_mul(times), step.1.checked_mul(times))
            == (Some(vector.0), Some(vector.1))
}

/// Patterns of cells that all attack each other, such that each leap joins two cells of one.
/// Each grows greedily from a leap that no ride or earlier pattern has, nearest cells first.
fn blocks(army: &Army, board: &Board) -> Vec<Vec<Vector>> {
    let (leaps, rides) = (army.leaps(), army.rides());
    let fits = |&(rows, cols): &Vector| {
        (board.wraps_ranks() || rows.unsigned_abs() < board.rows())
            && (board.wraps_files() || cols.unsigned_abs() < board.cols())
    };
    let is_ridden = |vector| rides.iter().any(|&ride| is_on_ray(ride, vector));
    let attack = |from: Vector, to: Vector| {
        let vector = (to.0 - from.0, to.1 - from.1);
        leaps.binary_search(&vector).is_ok() || is_ridden(vector)
    };
    let ridden = rides.iter().flat_map(|ride| (1..=BLOCK_RIDE).map(|k| (k * ride.0, k * ride.1)));
    let mut near: Vec<_> = leaps.iter().copied().chain(ridden).filter(fits).collect();
    let mut blocks: Vec<Vec<Vector>> = Vec::new();
    for &leap in leaps.iter().filter(|&&leap| leap > (0, 0) && fits(&leap) && !is_ridden(leap)) {
        let has_leap = |block: &Vec<Vector>| {
            block.iter().any(|at| block.contains(&(at.0 + leap.0, at.1 + leap.1)))
        };
        if blocks.iter().any(has_leap) {
            continue;
        }
        near.sort_by_key(|&at| ((2 * at.0 - leap.0).abs().max((2 * at.1 - leap.1).abs()), at));
        let mut block = vec![(0, 0), leap];
        for &candidate in &near {
            if block.iter().all(|&member| attack(member, candidate)) {
                block.push(candidate);
            }
        }
        blocks.push(block);
    }
    blocks
}

/// The cells under each copy of a pattern that touches the board.
fn copies<'a>(block: &'a [Vector], board: &'a Board) -> impl Iterator<Item = Vec<Cell>> + 'a {
    let shifts = |side: u32, wraps: bool, axis: fn(&Vector) -> i32| {
        let offsets = || block.iter().map(axis).filter(|_| !wraps);
        -offsets().fold(0, i32::max)..side as i32 - offsets().fold(0, i32::min)
    };
    let ranks = shifts(board.rows(), board.wraps_ranks(), |at| at.0);
    let files = shifts(board.cols(), board.wraps_files(), |at| at.1);
    ranks.flat_map(move |row| files.clone().map(move |col| (row, col))).map(move |(row, col)| {
        let under = |at: &Vector| board.step(Cell::new(0, 0), (row + at.0, col + at.1));
        let mut cells: Vec<_> =
            block.iter().filter_map(under).filter(|&cell| board.contains(cell)).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    })
}

impl Builder<'_> {
    pub fn add_exclusion(&mut self, attackers: &Armies, targets: &Armies) {
        let puzzle = self.puzzle;
        let having = |of: fn(&Army) -> Vec<Vector>, vector| -> Armies {
            attackers
                .iter()
                .copied()
                .filter(|&army| of(&puzzle.armies[army]).contains(&vector))
                .collect()
        };
        for ride in
            vectors(puzzle, attackers, Army::rides).into_iter().filter(|&ride| ride > (0, 0))
        {
            let riders = having(Army::rides, ride);
            for line in self.layout.lines(ride).iter().filter(|line| line.len() > 1) {
                self.exclude_on_line(line, &riders, targets);
            }
        }
        for &army in attackers.intersection(targets) {
            for block in blocks(&puzzle.armies[army], &puzzle.board) {
                for mut cells in copies(&block, &puzzle.board) {
                    cells.retain(|&cell| self.layout.has(cell));
                    if cells.len() > 1 {
                        let pieces = cells.iter().map(|&cell| self.layout.piece_on(army, cell));
                        self.push(Role::Rule, Constraint::at_most(1, pieces));
                    }
                }
            }
        }
        for leap in vectors(puzzle, attackers, Army::leaps) {
            let leapers = having(Army::leaps, leap);
            if leapers.len() > 1 || leapers != *targets {
                self.exclude_by_leap(leap, &leapers, targets);
            }
        }
    }

    fn pieces_along(&self, armies: &Armies, line: &[Cell]) -> Vec<Lit> {
        let mut pieces = Vec::with_capacity(armies.len() * line.len());
        for &army in armies {
            pieces.extend(line.iter().map(|&cell| self.layout.piece_on(army, cell)));
        }
        pieces
    }

    fn any_along(&mut self, armies: &Armies, line: &[Cell]) -> Option<Lit> {
        self.or(self.pieces_along(armies, line).into_iter().map(Signal::Literal)).literal()
    }

    fn exclude_on_line(&mut self, line: &[Cell], riders: &Armies, targets: &Armies) {
        let (mutual, passive) = (riders & targets, targets - riders);
        if !mutual.is_empty() {
            let others = self.any_along(&(riders - targets), line);
            self.push(
                Role::Rule,
                Constraint::at_most(1, self.pieces_along(&mutual, line).into_iter().chain(others)),
            );
        }
        if passive.is_empty() {
            return;
        }
        let ridden = self.any_along(riders, line);
        for &cell in line {
            self.push(
                Role::Rule,
                Constraint::at_most(1, self.layout.pieces_on(&passive, cell).chain(ridden)),
            );
        }
        if let Some(ridden) = ridden.filter(|_| !mutual.is_empty()) {
            // The relaxation would otherwise spread many riders thinly under a small gate.
            let pieces = self.pieces_along(&mutual, line).into_iter().map(|piece| (piece, 1));
            self.push(Role::Implied, Constraint::new(pieces.chain([(ridden, -1)]), None, Some(0)));
        }
    }

    /// A cell holds one piece at most, so one constraint serves all the leapers and all the
    /// targets.
    fn exclude_by_leap(&mut self, leap: Vector, leapers: &Armies, targets: &Armies) {
        let board = &self.puzzle.board;
        for from in board.cells() {
            if let Some(to) = board.step(from, leap).filter(|&to| to != from && board.contains(to))
                && self.layout.has(from)
                && self.layout.has(to)
            {
                let pieces =
                    self.layout.pieces_on(leapers, from).chain(self.layout.pieces_on(targets, to));
                self.push(Role::Rule, Constraint::at_most(1, pieces));
            }
        }
    }
}
