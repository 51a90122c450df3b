//! The answers for all boards as few families, whatever the families were that proved them.

use crate::kernel::error::{Result, ensure};
use crate::kernel::theorem::{Family, Sides, Table};

/// The checker's table, with the least threshold and period that its answers have.
pub struct Answers<'a> {
    pub table: &'a Table,
    threshold: u32,
    period: u32,
}

impl<'a> Answers<'a> {
    pub fn new(table: &'a Table) -> Self {
        let Table { threshold, period, .. } = *table;
        let alike = |side: u32, shift: u32| {
            let mut others = table.strip.map_or(1..=threshold + period, |rows| rows..=rows);
            others.all(|rows| table.answer([rows, side]) == table.answer([rows, side + shift]))
        };
        let repeats = |&shift: &u32| {
            period % shift == 0 && (threshold + 1..=threshold + period).all(|at| alike(at, shift))
        };
        let period = (1..=period).find(repeats).unwrap_or(period);
        let threshold = (1..=threshold).rfind(|&side| !alike(side, period)).unwrap_or(0);
        Self { table, threshold, period }
    }

    /// Sides that stand for all of these, whose step must divide the period.
    fn sides(&self, sides: Sides) -> impl Iterator<Item = u32> + Clone + use<> {
        sides.up_to(sides.from.max(self.threshold) + self.period)
    }

    /// Boards that stand for all of the family.
    pub fn boards(&self, family: Family) -> impl Iterator<Item = [u32; 2]> + use<> {
        let cols = self.sides(family.cols);
        self.sides(family.rows).flat_map(move |rows| cols.clone().map(move |cols| [rows, cols]))
    }

    /// Boards that stand for all, up to transposing.
    pub fn every_board(&self) -> Vec<[u32; 2]> {
        let strip = |rows, from| self.boards(Family::new([rows, from], [0, 1]));
        match self.table.strip {
            Some(rows) => strip(rows, 1).collect(),
            None => self.sides(Sides { from: 1, step: 1 }).flat_map(|at| strip(at, at)).collect(),
        }
    }

    /// Whether every long enough board of so many ranks has no tour.
    pub fn never_when_long(&self, rows: u32) -> bool {
        let long = Family::new([rows, self.threshold + 1], [0, 1]);
        self.boards(long).all(|board| self.table.answer(board) == Some(false))
    }

    /// A strip that holds only some of the boards shorter than it is high leaves them all to
    /// others.
    fn tidy(&self, family: Family) -> Family {
        let Family { rows, cols } = family;
        let is_ragged = family.steps() == [0, 1] && (2..rows.from).contains(&cols.from);
        if is_ragged && self.table.strip.is_none() {
            Family::new([rows.from; 2], [0, 1])
        } else {
            family
        }
    }

    /// Families that hold every board with this answer, and otherwise only those that are `spare`.
    /// The widest come first.
    pub fn with(&self, answer: Option<bool>, spare: impl Fn([u32; 2]) -> bool) -> Vec<Family> {
        let fits = |family: &Family| {
            self.boards(*family).all(|board| self.table.answer(board) == answer || spare(board))
        };
        let steps: Vec<u32> =
            (1..=self.period).filter(|&step| self.period.is_multiple_of(step)).collect();
        let mut both: Vec<_> =
            steps.iter().flat_map(|&up| steps.iter().map(move |&along| [up, along])).collect();
        both.sort_by_key(|[up, along]| up * along);
        both.retain(|_| self.table.strip.is_none());

        let mut boards = self.every_board();
        boards.retain(|&board| self.table.answer(board) == answer);
        let mut families: Vec<Family> = Vec::new();
        for shapes in [both, steps.iter().map(|&along| [0, along]).collect(), vec![[0, 0]]] {
            for &board in &boards {
                if families.iter().any(|family| family.holds(board)) {
                    continue;
                }
                let widest = shapes.iter().map(|&steps| Family::new(board, steps)).find(fits);
                let earlier = |family: &Family| {
                    let back = |Sides { from, step }| {
                        (step > 0 && from > step).then(|| Sides { from: from - step, step })
                    };
                    let cols = back(family.cols).map(|cols| Family { cols, ..*family });
                    let rows = back(family.rows).map(|rows| Family { rows, ..*family });
                    cols.into_iter().chain(rows).find(fits)
                };
                families
                    .extend(std::iter::successors(widest, earlier).last().map(|of| self.tidy(of)));
            }
        }
        families
    }

    /// Families that hold every board, each with the answer that all of its boards have.
    pub fn families(&self) -> Result<Vec<(Family, Option<bool>)>> {
        let with = |answer| self.with(answer, |_| false).into_iter().map(move |of| (of, answer));
        let families: Vec<_> = [Some(false), Some(true), None].into_iter().flat_map(with).collect();
        let again = Table::new(self.table.strip, &families)?;
        let span = self.table.threshold + self.table.period;
        let mut ranks = self.table.strip.map_or(1..=span, |rows| rows..=rows);
        let agrees = |board| again.answer(board) == self.table.answer(board);
        ensure!(
            ranks.all(|rows| (1..=span).all(|cols| agrees([rows, cols]))),
            Failed,
            "the statement does not agree with its certificate"
        );
        Ok(families)
    }
}
