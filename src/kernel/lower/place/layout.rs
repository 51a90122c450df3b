//! The numbering of cells and of the variables that put pieces on them.

use crate::kernel::board::{Board, Cell, Places, Transform, Vector};
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::question::place::{Armies, Puzzle};

/// A piece of one army on one cell: its variable, less 1.
pub type Spot = u32;

const HOLE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Layout {
    board: Board,
    cells: Vec<Cell>,
    /// The number of the cell at each place of the rectangle.
    number_at: Vec<u32>,
    /// Which places have variables, if some cells were left out.
    open: Option<Places>,
    armies: u32,
}

impl Layout {
    pub fn new(puzzle: &Puzzle) -> Self {
        Self::of(puzzle, None)
    }

    /// Without the cells that the fixed pieces keep empty, if there are any.
    pub fn narrowed(puzzle: &Puzzle) -> Option<Self> {
        super::narrow::open_cells(puzzle).map(|open| Self::of(puzzle, Some(open)))
    }

    fn of(puzzle: &Puzzle, open: Option<Places>) -> Self {
        let board = puzzle.board.clone();
        let cells: Vec<_> = match &open {
            Some(open) => open.ones().map(|index| board.place(index)).collect(),
            None => board.cells().collect(),
        };
        let mut number_at = vec![HOLE; board.area()];
        for (number, &cell) in (0..).zip(&cells) {
            number_at[board.index(cell)] = number;
        }
        Self { board, cells, number_at, open, armies: puzzle.armies.len() as u32 }
    }

    pub fn is_narrowed(&self) -> bool {
        self.open.is_some()
    }

    /// Whether a cell of the board has variables.
    pub fn has(&self, cell: Cell) -> bool {
        self.open.as_ref().is_none_or(|open| open[self.board.index(cell)])
    }

    /// The cells that have variables, rank by rank.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn cell_count(&self) -> u32 {
        self.cells.len() as u32
    }

    pub fn spot_count(&self) -> u32 {
        self.armies * self.cell_count()
    }

    pub fn variable(spot: Spot) -> Var {
        Var::FIRST.offset(spot)
    }

    #[inline]
    pub fn spot(&self, army: usize, cell: Cell) -> Spot {
        army as u32 * self.cell_count() + self.number_at[self.board.index(cell)]
    }

    pub fn army(&self, spot: Spot) -> usize {
        (spot / self.cell_count()) as usize
    }

    pub fn cell(&self, spot: Spot) -> Cell {
        self.cells[(spot % self.cell_count()) as usize]
    }

    pub fn image(&self, transform: Transform, spot: Spot) -> Spot {
        self.spot(self.army(spot), self.board.image(transform, self.cell(spot)))
    }

    /// The least spot that a group of transforms, the identity first, takes this one to.
    pub fn leader(&self, group: &[Transform], spot: Spot) -> Spot {
        group[1..].iter().map(|&transform| self.image(transform, spot)).fold(spot, Spot::min)
    }

    /// The constraints that tie each variable to the first of its orbit.
    pub fn ties(&self, group: &[Transform]) -> Vec<Constraint> {
        if group.len() == 1 {
            return Vec::new();
        }
        let tie = |spot| {
            let leader = self.leader(group, spot);
            let terms = [(Self::variable(leader), 1), (Self::variable(spot), -1)];
            (leader != spot).then(|| Constraint::new(terms, Some(0), Some(0)))
        };
        (0..self.spot_count()).filter_map(tie).collect()
    }

    pub(super) fn piece_on(&self, army: usize, cell: Cell) -> Lit {
        Self::variable(self.spot(army, cell)).positive()
    }

    pub(super) fn pieces_on(&self, armies: &Armies, cell: Cell) -> impl Iterator<Item = Lit> {
        armies.iter().filter(move |_| self.has(cell)).map(move |&army| self.piece_on(army, cell))
    }

    /// The pieces of one army, cell by cell.
    pub(super) fn pieces_of(&self, army: usize) -> impl Iterator<Item = Lit> {
        self.cells.iter().map(move |&cell| self.piece_on(army, cell))
    }

    /// The cells, parted into the lines that a rider with this step travels, each in the step's
    /// direction. On a wrapped board a line may be a ring.
    pub(super) fn lines(&self, step: Vector) -> Vec<Vec<Cell>> {
        let board = &self.board;
        let mut seen = Places::with_capacity(board.area());
        let mut lines = Vec::new();
        for &cell in &self.cells {
            if seen[board.index(cell)] {
                continue;
            }
            let [mut line, ahead] = [-step, step].map(|step| {
                let mut passed = Vec::new();
                match &self.open {
                    Some(open) => passed.extend(board.ray_among(cell, step, open)),
                    None => board.ray(cell, step).for_each(|cell| passed.push(cell)),
                }
                passed
            });
            let is_ring = ahead.first() == line.last();
            line.reverse();
            line.push(cell);
            if !is_ring {
                line.extend(ahead);
            }
            line.iter().for_each(|&cell| seen.insert(board.index(cell)));
            lines.push(line);
        }
        lines
    }
}
