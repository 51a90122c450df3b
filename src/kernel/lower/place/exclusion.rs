//! "No piece of these armies attacks one of those", as at-most-one constraints over lines and
//! blocks.
//!
//! Large constraints, not pairs, are what lets a count of constraints bound the number of pieces: a
//! line holds one rook, and a 2x2 block one king.
//!
//! Blocking is left out, where it cannot matter. Let an attacker and a target share a line. If
//! every piece between them is a target or an attacker that rides this line too, then some attacker
//! has a target as its neighbour on the line. Any other army must be a *wall*, whose pieces are all
//! fixed, and the lines end at those.

use super::Role;
use super::cliques::edge_cliques;
use super::gates::{Builder, Signal};
use crate::kernel::board::{Board, Cell, Vector};
use crate::kernel::constraint::{Constraint, Lit};
use crate::kernel::question::place::{Armies, Army, Limits, Puzzle, Rule};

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
            || (attackers.contains(&index)
                && puzzle.armies[index].rides(&puzzle.board).contains(ride))
    };
    let never_shields = || {
        let (rides, walls) =
            (vectors(puzzle, attackers, Army::rides), walls(puzzle, attackers, &targets.armies));
        let others = || (0..puzzle.armies.len()).filter(|index| !walls.contains(index));
        rides.iter().all(|ride| others().all(|index| passes_on(index, ride)))
    };
    (applies && (!puzzle.blocking || never_shields())).then_some((attackers, &targets.armies))
}

/// The armies that only stand in the way. A ring has no ends, and a block of a piece that leaps and
/// rides takes no account of walls, so with those there are none.
pub fn walls(puzzle: &Puzzle, attackers: &Armies, targets: &Armies) -> Armies {
    let (board, armies) = (&puzzle.board, &puzzle.armies);
    let does_both = |&army: &usize| {
        !(armies[army].leaps(board).is_empty() || armies[army].rides(board).is_empty())
    };
    let may_have = puzzle.blocking && board.wrap().is_none() && !attackers.iter().any(does_both);
    let rides = !vectors(puzzle, attackers, Army::rides).is_empty();
    let is_wall = |army: &usize| {
        let is_bystander = !attackers.contains(army) && !targets.contains(army);
        may_have && rides && is_bystander && armies[*army].is_wholly_fixed()
    };
    (0..armies.len()).filter(is_wall).collect()
}

pub fn terms_per_cell(puzzle: &Puzzle, attackers: &Armies, targets: &Armies) -> u64 {
    let rides = vectors(puzzle, attackers, Army::rides).len() as u64;
    let leaps = puzzle.board.mean_landings(&vectors(puzzle, attackers, Army::leaps));
    let armies = (attackers.len() + targets.len()) as u64;
    if attackers == targets && armies == 2 {
        rides / 2 + leaps
    } else {
        armies * (2 * rides + 2 * leaps)
    }
}

/// The leaps or the rides of any of the armies, sorted.
fn vectors(puzzle: &Puzzle, armies: &Armies, of: fn(&Army, &Board) -> Vec<Vector>) -> Vec<Vector> {
    let mut vectors: Vec<_> =
        armies.iter().flat_map(|&army| of(&puzzle.armies[army], &puzzle.board)).collect();
    vectors.sort_unstable();
    vectors.dedup();
    vectors
}

/// Patterns of cells that all attack each other, such that each leap joins two cells of one.
/// Each grows greedily from a leap that no ride or earlier pattern has, nearest cells first.
fn blocks(army: &Army, board: &Board) -> Vec<Vec<Vector>> {
    let (leaps, rides) = (army.leaps(board), army.rides(board));
    let fits = |step: &Vector| {
        (0..3).all(|axis| {
            board.wraps()[axis] || step.axes()[axis].unsigned_abs() < board.sides()[axis]
        })
    };
    let is_ridden = |vector: Vector| rides.iter().any(|&ride| vector.is_on_ray(ride));
    let attack = |from: Vector, to: Vector| {
        leaps.binary_search(&(to - from)).is_ok() || is_ridden(to - from)
    };
    let ridden = rides.iter().flat_map(|&ride| (1..=BLOCK_RIDE).map(move |times| ride * times));
    let mut near: Vec<_> = leaps.iter().copied().chain(ridden).filter(fits).collect();

    let mut blocks: Vec<Vec<Vector>> = Vec::new();
    for &leap in leaps.iter().filter(|&&leap| leap.is_positive() && fits(&leap) && !is_ridden(leap))
    {
        let has_leap = |block: &Vec<Vector>| block.iter().any(|&at| block.contains(&(at + leap)));
        if blocks.iter().any(has_leap) {
            continue;
        }
        near.sort_by_key(|&at| ((at * 2 - leap).axes().map(i32::abs).into_iter().max(), at));
        let mut block = vec![Vector::ZERO, leap];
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
    let [layers, ranks, files] = [0, 1, 2].map(|axis| {
        let offsets = || block.iter().map(|at| at.axes()[axis]).filter(|_| !board.wraps()[axis]);
        -offsets().fold(0, i32::max)..board.sides()[axis] as i32 - offsets().fold(0, i32::min)
    });
    let lines = layers.flat_map(move |layer| ranks.clone().map(move |row| (layer, row)));
    let shifts =
        lines.flat_map(move |(layer, row)| files.clone().map(move |col| [layer, row, col]));
    shifts.map(Vector::from).map(move |shift| {
        let under = |&at: &Vector| board.step(board.cell_at([0; 3]), shift + at);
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
        let walls = walls(puzzle, attackers, targets);
        let is_wall =
            |cell: &Cell| walls.iter().any(|&wall| puzzle.armies[wall].fixed.contains(cell));
        let having = |of: fn(&Army, &Board) -> Vec<Vector>, vector| -> Armies {
            attackers
                .iter()
                .copied()
                .filter(|&army| of(&puzzle.armies[army], &puzzle.board).contains(&vector))
                .collect()
        };
        for ride in
            vectors(puzzle, attackers, Army::rides).into_iter().filter(|&ride| ride.is_positive())
        {
            let riders = having(Army::rides, ride);
            let lines = self.layout.lines(ride);
            for line in
                lines.iter().flat_map(|line| line.split(is_wall)).filter(|line| line.len() > 1)
            {
                self.exclude_on_line(line, &riders, targets);
            }
        }
        for &army in attackers.intersection(targets) {
            for clique in
                puzzle.board.graph().into_iter().flat_map(|named| edge_cliques(named.graph()))
            {
                let cells = clique.into_iter().map(|vertex| puzzle.board.cell_at([0, 0, vertex]));
                let pieces = cells.filter(|&cell| self.layout.has(cell));
                self.push(
                    Role::Rule,
                    Constraint::at_most(1, pieces.map(|cell| self.layout.piece_on(army, cell))),
                );
            }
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
