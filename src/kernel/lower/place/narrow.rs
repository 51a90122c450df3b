//! Leaving out the cells that fixed pieces keep empty, before any constraint is built.
//!
//! Under a rule that excludes, no target stands where a fixed attacker reaches, and no attacker
//! where it would reach a fixed target. A cell that is so closed to every army is empty in every
//! solution. If all other rules only count pieces, such a cell adds nothing to any constraint, and
//! the solutions are the same without its variables.

use std::collections::BTreeSet;

use super::exclusion;
use crate::kernel::board::Places;
use crate::kernel::question::place::{Puzzle, Rule};

/// The cells where a piece can still stand. `None` if the rules do not allow this, or if none goes.
pub fn open_cells(puzzle: &Puzzle) -> Option<Places> {
    let board = &puzzle.board;
    let others = puzzle.rules.iter().filter(|rule| !matches!(rule, Rule::Holds { .. }));
    let exclusions: Vec<_> =
        others.map(|rule| exclusion::of(puzzle, rule)).collect::<Option<_>>()?;
    let fixed = || puzzle.armies.iter().flat_map(|army| &army.fixed);
    fixed().next().filter(|_| puzzle.is_stated_by_keys() && !super::has_walls(puzzle))?;
    // A demanded symmetry ties each cell to its image, so both must stay or go together.
    let symmetries = puzzle.symmetries();
    if !puzzle.group().iter().all(|transform| symmetries.contains(transform)) {
        return None;
    }

    let mut open = Places::with_capacity(board.area());
    for (index, army) in puzzle.armies.iter().enumerate() {
        // The army whose moves count, and the one whose fixed pieces they start from.
        let mut threats = BTreeSet::new();
        for &(attackers, targets) in &exclusions {
            if targets.contains(&index) {
                threats.extend(attackers.iter().map(|&attacker| (attacker, attacker)));
            }
            if attackers.contains(&index) {
                threats.extend(targets.iter().map(|&target| (index, target)));
            }
        }
        let mut closed = Places::with_capacity(board.area());
        for (mover, owner) in threats {
            let (leaps, rides) =
                (puzzle.armies[mover].leaps(board), puzzle.armies[mover].rides(board));
            for &from in &puzzle.armies[owner].fixed {
                board.landings(from, &leaps).for_each(|to| closed.insert(board.index(to)));
                for &ride in &rides {
                    board.ray_places(from, ride).for_each(|index| closed.insert(index));
                }
            }
        }
        let left = closed.zeroes().map(|index| board.place(index));
        left.filter(|&cell| board.contains(cell) && army.may_stand_on(cell))
            .for_each(|cell| open.insert(board.index(cell)));
    }
    fixed().for_each(|&cell| open.insert(board.index(cell)));
    (open.count_ones(..) < board.cell_count()).then_some(open)
}
