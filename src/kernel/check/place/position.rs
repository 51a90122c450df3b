//! A placement held against a puzzle's rules, by moving each piece over the board as in chess.
//! Nothing here knows of constraints, clauses or lines.

use crate::kernel::board::{Cell, Places, Transform, Vector};
use crate::kernel::error::{Result, bail, ensure};
use crate::kernel::question::place::{Armies, Occupants, Puzzle, Rule};

pub struct Position<'a> {
    puzzle: &'a Puzzle,
    pieces: &'a [(Cell, usize)],
    /// The army on each place of the rectangle, for one placement after another.
    occupant: Vec<Option<u8>>,
    /// The places where the first placement has a piece.
    taken: Places,
    /// Each army's leaps and rides.
    moves: Vec<[Vec<Vector>; 2]>,
}

impl<'a> Position<'a> {
    pub fn new(puzzle: &'a Puzzle, pieces: &'a [(Cell, usize)]) -> Result<Self> {
        let board = &puzzle.board;
        let mut occupant = vec![None; board.area() * usize::from(puzzle.placement_count())];
        let mut taken = Places::with_capacity(board.area());
        for &(cell, army) in pieces {
            ensure!(board.contains(cell), Rejected, "{cell} is not a cell of the {board} board");
            let start = board.area() * usize::from(puzzle.armies[army].placement);
            let other = occupant[start + board.index(cell)].replace(army as u8);
            ensure!(other.is_none(), Rejected, "two pieces stand on {cell}");
            if start == 0 {
                taken.insert(board.index(cell));
            }
        }
        let moves =
            puzzle.armies.iter().map(|army| [army.leaps(board), army.rides(board)]).collect();
        Ok(Self { puzzle, pieces, occupant, taken, moves })
    }

    pub fn check(&self) -> Result<()> {
        self.check_armies()?;
        let places = self.puzzle.board.cell_count() * usize::from(self.puzzle.placement_count());
        ensure!(
            !self.puzzle.filled || self.pieces.len() == places,
            Rejected,
            "a cell is empty, and none may be"
        );
        self.puzzle.group().iter().try_for_each(|&transform| self.check_symmetry(transform))?;
        self.puzzle.rules.iter().try_for_each(|rule| self.check_rule(rule))
    }

    fn at(&self, cell: Cell) -> Option<usize> {
        self.occupant[self.puzzle.board.index(cell)].map(usize::from)
    }

    fn has(&self, army: usize, cell: Cell) -> bool {
        let board = &self.puzzle.board;
        let start = board.area() * usize::from(self.puzzle.armies[army].placement);
        self.occupant[start + board.index(cell)] == Some(army as u8)
    }

    fn of(&self, armies: &Armies) -> impl Iterator<Item = (Cell, usize)> {
        self.pieces.iter().copied().filter(|piece| armies.contains(&piece.1))
    }

    fn describe(&self, cell: Cell) -> String {
        match self.at(cell) {
            Some(army) => format!("the {} on {cell}", self.puzzle.armies[army].piece_name()),
            None => format!("the empty cell {cell}"),
        }
    }

    /// Visits each wanted cell that the piece on `from` attacks, once. `marks` remembers the last piece
    /// to reach each place.
    fn for_each_attacked(
        &self,
        (from, army): (Cell, usize),
        marks: &mut [u32],
        wanted: &Occupants,
        mut visit: impl FnMut(Cell),
    ) {
        let board = &self.puzzle.board;
        let mark = board.index(from) as u32 + 1;
        let mut reach = |to: Cell| {
            if to != from
                && wanted.include(self.at(to))
                && std::mem::replace(&mut marks[board.index(to)], mark) != mark
            {
                visit(to);
            }
        };
        let [leaps, rides] = &self.moves[army];
        board.landings(from, leaps).for_each(&mut reach);
        let mut passes = |to: Cell| {
            reach(to);
            !self.puzzle.blocking || self.at(to).is_none()
        };
        for &ride in rides {
            if wanted.empty {
                board.ray(from, ride).all(&mut passes);
            } else {
                board.ray_among(from, ride, &self.taken).all(&mut passes);
            }
        }
    }

    fn check_armies(&self) -> Result<()> {
        let count = |army| self.pieces.iter().filter(|piece| piece.1 == army).count() as u64;
        for (index, army) in self.puzzle.armies.iter().enumerate() {
            let (name, size) = (army.name.escape_debug(), count(index));
            ensure!(
                army.count.admit(size),
                Rejected,
                "the {name} army has {size} pieces, and must have {}",
                army.count
            );
            if let Some(other) = army.as_many_as.map(count) {
                ensure!(
                    size == other,
                    Rejected,
                    "the {name} army has {size} pieces, and must have {other} like the other"
                );
            }
            for &cell in &army.fixed {
                ensure!(self.has(index, cell), Rejected, "the {name} fixed on {cell} is missing");
            }
        }
        for &(cell, army) in self.pieces {
            let is_allowed = self.puzzle.armies[army].within.contains(cell);
            ensure!(is_allowed, Rejected, "{} is outside its army's region", self.describe(cell));
        }
        Ok(())
    }

    fn check_symmetry(&self, transform: Transform) -> Result<()> {
        for &(cell, army) in self.pieces {
            let image = self.puzzle.board.image(transform, cell);
            ensure!(
                self.has(army, image),
                Rejected,
                "the placement lacks its symmetry: {} has no match on {image}",
                self.describe(cell)
            );
        }
        Ok(())
    }

    fn check_rule(&self, rule: &Rule) -> Result<()> {
        let (board, within, times) = (&self.puzzle.board, rule.within(), rule.times());
        match rule {
            Rule::Attacked { each, by, .. } => {
                let (mut attacks, mut marks) = (vec![0u32; board.area()], vec![0; board.area()]);
                for piece in self.of(by) {
                    self.for_each_attacked(piece, &mut marks, each, |to| {
                        attacks[board.index(to)] += 1
                    });
                }
                for cell in within.cells(board).filter(|&cell| each.include(self.at(cell))) {
                    let count = attacks[board.index(cell)].into();
                    ensure!(
                        times.admit(count),
                        Rejected,
                        "the attacks on {} number {count}, and must be {times}",
                        self.describe(cell)
                    );
                }
            }
            Rule::Attacks { each, targets, .. } => {
                let mut marks = vec![0; board.area()];
                for piece in self.of(each).filter(|piece| within.contains(piece.0)) {
                    self.check_targets(piece, targets, rule, &mut marks)?;
                }
            }
            Rule::Holds { armies, .. } => {
                let count = self.of(armies).filter(|piece| within.contains(piece.0)).count() as u64;
                let first =
                    within.cells(board).next().map_or("no cells".into(), |cell| cell.to_string());
                ensure!(
                    times.admit(count),
                    Rejected,
                    "the pieces in the region of {first} number {count}, and must be {times}"
                );
            }
        }
        Ok(())
    }

    fn check_targets(
        &self,
        piece: (Cell, usize),
        targets: &Occupants,
        rule: &Rule,
        marks: &mut [u32],
    ) -> Result<()> {
        let mut hit = Vec::new();
        self.for_each_attacked(piece, marks, targets, |to| hit.push(to));
        if rule.times().admit(hit.len() as u64) {
            return Ok(());
        }
        let (attacker, times) = (self.describe(piece.0), rule.times());
        match hit[..] {
            [only, ..] if times.at_most == Some(0) => {
                bail!(Rejected, "{attacker} attacks {}", self.describe(only))
            }
            _ => bail!(
                Rejected,
                "the attacks by {attacker} number {}, and must be {times}",
                hit.len()
            ),
        }
    }
}
