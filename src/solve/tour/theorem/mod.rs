//! Finding a theorem: families of boards, until every rectangle is in one.
//!
//! Counts that repeat in both directions come first. Then the strips are taken by their number of
//! ranks, and each board that no family holds yet is decided, and made the first of a family if it
//! can be. Every case goes to the checker before it counts as covering anything.

mod boards;
mod counts;
mod covers;
mod joins;
mod pumps;
mod tuning;

use num_integer::Integer;

use crate::kernel::board::Cell;
use crate::kernel::error::{Error, Result, Stop};
use crate::kernel::theorem::{Argument, Case, Family, Sides, TheoremQuestion, Walk};
use crate::run::{Progress, Run};
use boards::{Decided, decide};
use joins::Joins;

struct Search<'a> {
    question: &'a TheoremQuestion,
    run: &'a Run,
    joins: Joins<'a>,
    cases: Vec<Case>,
    /// The least common multiple of the steps so far.
    period: u32,
    /// Whether it is the turn of the strips that no block fits, which are slow.
    is_pumping: bool,
    /// Boards that the first budget did not decide.
    hard: Vec<[u32; 2]>,
    has_gaps: bool,
}

/// The cases of the theorem, and the limit that cut the search short, if one did.
pub fn prove(question: &TheoremQuestion, run: &Run) -> Result<(Vec<Case>, Option<Stop>)> {
    let (joins, cases, hard) = (Joins::new(question, run), Vec::new(), Vec::new());
    let is_pumping = question.rows.is_some();
    let mut search =
        Search { question, run, joins, cases, period: 1, is_pumping, hard, has_gaps: false };
    let families = match question.rows {
        Some(rows) => search.strip(rows, 1, None).map(drop),
        None => search.every_strip(),
    };
    let stop = match families.and_then(|()| search.hard_boards()) {
        Ok(()) => None,
        Err(Error::Stopped(stop)) => Some(stop),
        Err(error) => return Err(error),
    };
    if stop.is_some() || search.has_gaps {
        let rows = question.rows.map_or(Sides { from: 1, step: 1 }, Sides::only);
        let family = Family { rows, cols: Sides { from: 1, step: 1 } };
        search.cases.push(Case { family, by: Argument::Unknown {} });
    }
    Ok((search.cases, stop))
}

/// Whether the progressions hold every number from `first` on.
fn hold_all(progressions: &[Sides], first: u32) -> bool {
    let period = progressions.iter().fold(1, |period, sides| period.lcm(&sides.step.max(1)));
    let last = progressions.iter().map(|sides| sides.from).fold(first, u32::max) + period;
    (first..=last).all(|side| progressions.iter().any(|sides| sides.place(side).is_some()))
}

impl Search<'_> {
    /// The families and their transposes.
    fn families(&self) -> impl Iterator<Item = Family> + '_ {
        self.cases.iter().flat_map(|case| [case.family, case.family.transposed()])
    }

    fn holds(&self, board: [u32; 2]) -> bool {
        self.cases.iter().any(|case| case.family.holds(board))
    }

    /// Whether every board of so many ranks is covered, from this length on.
    fn holds_strip(&self, rows: u32, first: u32) -> bool {
        let families = self.families().filter(|family| family.rows.place(rows).is_some());
        hold_all(&families.map(|family| family.cols).collect::<Vec<_>>(), first)
    }

    /// Whether every board is covered whose sides are both at least this.
    fn holds_quadrant(&self, first: u32) -> bool {
        let growing = || self.families().filter(|family| family.rows.step > 0);
        let start = growing().map(|family| family.rows.from).fold(first, u32::max);
        (first..=start + self.period).all(|rows| self.holds_strip(rows, rows))
    }

    /// Whether a family may have this step. The checker's table grows with the common multiple.
    fn allows(&self, step: u32) -> bool {
        self.period.lcm(&step.max(1)) <= tuning::MAX_PERIOD
    }

    /// Adds the case if there is one and the checker accepts it, and says whether it did.
    fn offer(&mut self, case: Option<Case>) -> bool {
        let Some(case) = case else { return false };
        let [up, along] = case.family.steps().map(|step| step.max(1));
        if !self.allows(up.lcm(&along)) {
            return false;
        }
        if let Err(why) = case.check(self.question) {
            if !matches!(why, Error::Stopped(_)) {
                log::warn!("a case for {} was dropped: {why}", case.family);
            }
            self.has_gaps |= case.family.is_single();
            return false;
        }
        log::debug!("{}: {}", case.family, if case.answer() == Some(true) { "yes" } else { "no" });
        self.period = self.period.lcm(&up).lcm(&along);
        self.cases.push(case);
        true
    }

    fn every_strip(&mut self) -> Result<()> {
        let reach = self.question.reach();
        let large = tuning::sample_side(reach);
        // The colours tell apart only odd and even sides. Further remainders matter only to a piece
        // that cannot reach every cell, which has no tour of any large board.
        for size in [2, 2 * reach] {
            for [rows, cols] in (0..size).flat_map(|a| (a..size).map(move |b| [a, b])) {
                let board = [large + rows, large + cols];
                if !self.holds(board) {
                    self.offer(counts::sample(self.question, board, true, self.run)?);
                }
            }
            if !self.holds([large, large]) {
                break;
            }
        }

        let ruled_out = self.cases.iter().map(|case| case.family).collect::<Vec<_>>();
        let square = self.joins.square_side(&ruled_out)?;
        let (mut rows, mut narrow) = (1, Vec::new());
        while !self.holds_quadrant(rows) {
            if rows > tuning::most_ranks(reach) {
                self.has_gaps = true;
                break;
            }
            if !self.strip(rows, rows, square)? {
                narrow.push(rows);
            }
            rows += 1;
        }
        self.is_pumping = true;
        narrow.into_iter().try_for_each(|rows| self.strip(rows, rows, square).map(drop))
    }

    /// Covers the boards of so many ranks, from the length `first` on. With `square`, the side of a
    /// square block, its families may grow in both directions. False if the strip must wait for
    /// pumps.
    fn strip(&mut self, rows: u32, first: u32, square: Option<u32>) -> Result<bool> {
        let reach = self.question.reach();
        let long = tuning::sample_length(reach);
        for cols in long..long + tuning::most_step(reach) {
            if !self.holds([rows, cols])
                && !self.offer(counts::sample(self.question, [rows, cols], false, self.run)?)
                && cols > long
            {
                break;
            }
        }

        if !self.is_pumping && !self.holds_strip(rows, long) && self.width(rows, square)?.is_none()
        {
            return Ok(false);
        }

        for cols in first..first + tuning::most_lengths(reach) {
            if self.holds_strip(rows, cols) {
                return Ok(true);
            }
            if !self.holds([rows, cols]) {
                let (label, done) = (format!("boards of {rows} ranks"), u64::from(cols));
                self.run.report(Progress::Work { label, done, total: None });
                self.board([rows, cols], square)?;
            }
        }
        log::debug!("the boards of {rows} ranks are not all covered");
        self.has_gaps = true;
        Ok(true)
    }

    /// Decides one board, as the first of a family if it can.
    fn board(&mut self, board: [u32; 2], square: Option<u32>) -> Result<()> {
        let (question, run) = (self.question, self.run);
        let decided = decide(question, board, tuning::FIRST_BUDGET, run)?;
        let is_in_family = match &decided {
            Decided::Tour(tour) => self.grow(board, tour, square)?,
            Decided::Refuted(steps) if board[1] >= tuning::sample_side(question.reach()) => {
                self.offer(counts::from_proof(question, board, steps, run)?) && self.holds(board)
            }
            _ => false,
        };
        if !is_in_family {
            self.record(board, decided);
        }
        Ok(())
    }

    fn record(&mut self, board: [u32; 2], decided: Decided) {
        let by = match decided {
            Decided::Tour(cells) => Argument::Tour { tour: Walk::through(&cells, self.question) },
            Decided::Refuted(steps) => Argument::Refutation { steps },
            Decided::Open => return self.hard.push(board),
        };
        self.offer(Some(Case { family: Family::new(board, [0, 0]), by }));
    }

    /// Looks for a family that starts with a board that has this tour.
    fn grow(&mut self, board: [u32; 2], tour: &[Cell], square: Option<u32>) -> Result<bool> {
        let reach = self.question.reach();
        if let Some(side) = square {
            let case = self.joins.family(board, [side, side], tour)?;
            if self.offer(case) {
                return Ok(true);
            }
        }

        if let Some(width) = self.width(board[0], square)? {
            let case = self.joins.family(board, [0, width], tour)?;
            if self.offer(case) {
                return Ok(true);
            }
            if board[1] < board[0] + tuning::sample_length(reach) {
                return Ok(false);
            }
        }

        // Once a strip has a pump, only multiples of its step are tried, so that it has few
        // families.
        let is_here = |case: &&Case| {
            case.family.rows == Sides::only(board[0]) && matches!(case.by, Argument::Pump(_))
        };
        let known = self.cases.iter().find(is_here).map_or(1, |case| case.family.cols.step);
        for step in
            self.steps(tuning::most_step(reach)).into_iter().filter(|step| step % known == 0)
        {
            if self.offer(pumps::family(self.question, board, step, self.run)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The steps that a family of tours may have.
    fn steps(&self, most: u32) -> Vec<u32> {
        (2..=most).step_by(2).filter(|&step| self.allows(step)).collect()
    }

    /// The width of a block that repeats along the strip. Narrow ones come first, and then
    /// multiples of the square's side, since they keep the common multiple small.
    fn width(&mut self, rows: u32, square: Option<u32>) -> Result<Option<u32>> {
        let reach = self.question.reach();
        let mut widths = self.steps(tuning::most_width(reach));
        let is_awkward = |width: u32| square.is_some_and(|side| !width.is_multiple_of(side));
        widths.sort_by_key(|&width| (width > tuning::most_step(reach), is_awkward(width)));
        for width in widths {
            if self.joins.has_block([rows, width])? {
                return Ok(Some(width));
            }
        }
        Ok(None)
    }

    /// Gives the boards that were passed over more and more time, the smallest first.
    fn hard_boards(&mut self) -> Result<()> {
        for budget in tuning::LATER_BUDGETS {
            let mut boards = std::mem::take(&mut self.hard);
            boards.sort_by_key(|[rows, cols]| rows * cols);
            let total = Some(boards.len() as u64);
            for (done, board) in (0..).zip(boards) {
                self.run.report(Progress::Work { label: "hard boards".into(), done, total });
                if !self.holds(board) {
                    self.record(board, decide(self.question, board, budget, self.run)?);
                }
            }
        }
        self.has_gaps |= !self.hard.is_empty();
        Ok(())
    }
}
