//! "No" for a family: one weighted count, whose middle ranks and files repeat.
//!
//! A tour meets each cell twice and the border of each set at least twice, where an end counts as a
//! move out of the board. That gives its least score. It can score no more than all the moves and
//! ends whose scores are positive. A board is refuted if the first exceeds the second, by its
//! *shortfall*.
//!
//! Each term depends on one cell or on the two cells of one move. Once the copies of the middle are
//! together as long as a move, each further copy adds the same pairs of files, or of ranks. From
//! there on the shortfall is a + bi + cj + dij, and four boards give the signs of a, b, c and d.

use serde::{Deserialize, Serialize};

use super::walk::after;
use super::{Family, Move, Sides, TheoremQuestion};
use crate::kernel::board::Cell;
use crate::kernel::error::{Result, ensure};

const MAX_SETS: usize = 64;

/// The pictures show the board with one copy of each middle, rank by rank from a1. The family's
/// first board has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Count {
    /// The first rank and the first file of the middles, each as long as the family's step.
    pub middle: [u32; 2],
    pub weights: Vec<Vec<i32>>,
    pub sets: Vec<Set>,
    /// The weight of an end of an open tour, beside that of its cell.
    pub end: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Set {
    pub weight: u32,
    /// `X` for a member, and `.` for any other cell.
    pub cells: Vec<String>,
}

impl Set {
    pub fn holds(&self, cell: Cell) -> bool {
        self.cells[cell.row as usize].as_bytes()[cell.col as usize] == b'X'
    }
}

/// The two sides of the count on one board.
#[derive(Default)]
pub struct Scores {
    /// No tour scores less.
    pub least: i128,
    /// The moves that score above 0, with their scores.
    pub moves: Vec<(Move, i128)>,
    /// The cells where an end scores above 0, with its scores.
    pub ends: Vec<(Cell, i128)>,
}

impl Scores {
    /// No tour scores more.
    pub fn most(&self) -> i128 {
        self.moves.iter().map(|gain| gain.1).chain(self.ends.iter().map(|gain| gain.1)).sum()
    }
}

/// The rank or file of the picture that stands at `at`, when there are so many copies of the
/// middle.
fn source(at: u32, middle: u32, Sides { step, .. }: Sides, copies: u32) -> u32 {
    match at.checked_sub(middle) {
        None => at,
        Some(beyond) if beyond < copies * step => middle + beyond % step,
        Some(_) => at + step - copies * step,
    }
}

impl Count {
    /// The cell of the pictures that a cell stands for, on the board with so many copies.
    pub fn source(&self, cell: Cell, family: Family, [i, j]: [u32; 2]) -> Cell {
        let row = source(cell.row, self.middle[0], family.rows, i);
        Cell::new(row, source(cell.col, self.middle[1], family.cols, j))
    }

    pub fn weight(&self, cell: Cell) -> i32 {
        self.weights[cell.row as usize][cell.col as usize]
    }

    /// The count on the board with so many copies. The pictures must have the family's size.
    pub fn scores(
        &self,
        question: &TheoremQuestion,
        family: Family,
        copies: [u32; 2],
    ) -> Result<Scores> {
        let tour = question.on(family.board(copies))?;
        let (cells, squares): (Vec<Cell>, _) = (tour.cells().collect(), tour.toured_squares());
        let source = |cell| self.source(cell, family, copies);
        ensure!(question.closed || cells.len() != 1, Rejected, "one cell alone is an open tour");

        let mut scores = Scores::default();
        for set in &self.sets {
            let members = cells.iter().filter(|&&cell| set.holds(source(cell))).count();
            ensure!(
                members > 0 && (members < cells.len() || !question.closed),
                Rejected,
                "a tour need not cross the border of one of the sets"
            );
            scores.least += 2 * i128::from(set.weight);
        }
        let sets_with = |test: &dyn Fn(&Set) -> bool| -> i128 {
            self.sets.iter().filter(|set| test(set)).map(|set| i128::from(set.weight)).sum()
        };
        let leaps = question.leaps();
        for &from in &cells {
            let (here, weight) = (source(from), i128::from(self.weight(source(from))));
            scores.least += 2 * weight;
            let end = weight + i128::from(self.end) + sets_with(&|set| set.holds(here));
            if !question.closed && end > 0 {
                scores.ends.push((from, end));
            }
            for to in leaps.iter().filter_map(|&leap| after(from, leap)) {
                if from < to && tour.board.contains(to) && squares.include(to) {
                    let there = source(to);
                    let crossed = sets_with(&|set| set.holds(here) != set.holds(there));
                    let score = weight + i128::from(self.weight(there)) + crossed;
                    scores.moves.extend((score > 0).then_some(([from, to], score)));
                }
            }
        }
        if !question.closed {
            scores.least += 2 * i128::from(self.end);
        }
        Ok(scores)
    }

    /// The numbers of copies from which each further one changes the count by the same amount.
    pub fn steady(question: &TheoremQuestion, family: Family) -> [u32; 2] {
        family.steps().map(|step| if step == 0 { 0 } else { question.reach().div_ceil(step) })
    }

    pub fn check(&self, question: &TheoremQuestion, family: Family) -> Result<()> {
        let [rows, cols] = family.board([1, 1]).map(|side| side as usize);
        let fits = |set: &Set| {
            let is_rank =
                |rank: &String| rank.len() == cols && rank.chars().all(|c| "X.".contains(c));
            set.cells.len() == rows && set.cells.iter().all(is_rank)
        };
        ensure!(
            self.weights.len() == rows
                && self.weights.iter().all(|rank| rank.len() == cols)
                && self.sets.iter().all(fits),
            Rejected,
            "a picture is not of the {rows}x{cols} board"
        );
        ensure!(
            self.middle[0] <= family.rows.from && self.middle[1] <= family.cols.from,
            Rejected,
            "the middle does not lie in the picture"
        );
        ensure!(self.sets.len() <= MAX_SETS, Rejected, "there are more than {MAX_SETS} sets");

        let [p, q] = Self::steady(question, family).map(|copies| copies as usize);
        let mut short = vec![vec![0; q + 2]; p + 2];
        for (i, j) in (0..=p + 1).flat_map(|i| (0..=q + 1).map(move |j| (i, j))) {
            let scores = self.scores(question, family, [i as u32, j as u32])?;
            short[i][j] = scores.least - scores.most();
            let [rows, cols] = family.board([i as u32, j as u32]);
            ensure!(short[i][j] > 0, Rejected, "the count does not rule out {rows}x{cols}");
        }
        ensure!(
            short.iter().all(|rank| rank[q + 1] >= rank[q])
                && (0..=q + 1).all(|j| short[p + 1][j] >= short[p][j])
                && short[p + 1][q + 1] - short[p + 1][q] >= short[p][q + 1] - short[p][q],
            Rejected,
            "the count weakens as the board grows, so it fails on a large enough board"
        );
        Ok(())
    }
}
