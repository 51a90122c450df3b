//! The tours of a strip, for every length at once.
//!
//! A sweep passes the cells file by file, and chooses each one's moves to the cells ahead. All that
//! those can see of the moves so far is a *window*: for each of the next few cells, whether it is
//! untouched, full, or the end of a path, and then where the other end is. The steps repeat with
//! the files, so they make a transfer matrix. A tour of the first n files is a walk that has
//! completed its path by then, and has touched no cell beyond.

use num_bigint::{BigInt, BigUint};

use crate::algo::recurrence::Recurrence;
use crate::algo::transfer::{TransferMatrix, Walks};
use crate::kernel::board::{Board, Cell, Squares};
use crate::kernel::error::Result;
use crate::kernel::question::{Length, TourConditions, TourQuestion};
use crate::run::Run;

/// The cells in a window. With its two counters it fills 32 bytes.
const WINDOW: usize = 30;
/// With more states than this, each length is better counted by itself.
const MAX_STATES: usize = 12 << 20;
/// The most additions of words that the proof of a recurrence may take.
const MAX_PROOF_WORK: f64 = 2e11;

// What a cell of a window holds. Any other number is how far ahead the other end of its path is.
const UNTOUCHED: i8 = 0;
const FULL: i8 = i8::MAX;
/// Its path runs to an end of the tour.
const LOOSE: i8 = i8::MIN;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Window {
    cells: [i8; WINDOW],
    /// The ends of the tour that are still to be placed.
    ends: u8,
    is_complete: bool,
}

impl Window {
    /// The far end of a cell's path, unless that is an end of the tour.
    fn far_end(&self, cell: usize) -> Option<usize> {
        (self.cells[cell] != LOOSE).then(|| cell.wrapping_add_signed(self.cells[cell].into()))
    }

    /// With a move from the first cell to another; or, with none, an end of the tour there.
    fn linked(mut self, to: Option<usize>, closed: bool) -> Option<Self> {
        if self.is_complete || to.map_or(self.ends == 0, |to| self.cells[to] == FULL) {
            return None;
        }
        let far_ends = [self.far_end(0), to.and_then(|to| self.far_end(to))];
        let closes = to.is_some() && far_ends[0] == to;
        self.ends -= u8::from(to.is_none());
        [0].into_iter().chain(to).for_each(|cell| self.cells[cell] = FULL);
        match far_ends {
            _ if closes && !closed => return None,
            [Some(a), Some(b)] if !closes => {
                (self.cells[a], self.cells[b]) = (b as i8 - a as i8, a as i8 - b as i8);
            }
            [Some(only), None] | [None, Some(only)] => self.cells[only] = LOOSE,
            _ if self.cells.iter().any(|&cell| cell != UNTOUCHED && cell != FULL) => return None,
            _ => self.is_complete = true,
        }
        Some(self)
    }

    fn shifted(mut self) -> Self {
        self.cells.copy_within(1.., 0);
        self.cells[WINDOW - 1] = UNTOUCHED;
        self
    }
}

/// The steps of a sweep, for one cycle of files.
struct Rules {
    /// For each cell, how far ahead its moves lead; `None` if it is not one to tour.
    moves: Vec<Option<Vec<usize>>>,
    closed: bool,
    may_skip: bool,
}

impl Rules {
    fn transitions(&self, step: usize, window: &Window, visit: &mut dyn FnMut(Window)) {
        let (moves, own) = (&self.moves[step], window.cells[0]);
        if own == FULL || (own == UNTOUCHED && (self.may_skip || moves.is_none())) {
            visit(window.shifted());
        }
        let Some(moves) = moves.as_ref().filter(|_| own != FULL) else { return };
        for (place, first) in moves.iter().copied().map(Some).chain([None]).enumerate() {
            let Some(linked) = window.linked(first, self.closed) else { continue };
            if own != UNTOUCHED {
                visit(linked.shifted());
                continue;
            }
            let both = moves[..place].iter().filter_map(|&to| linked.linked(Some(to), self.closed));
            both.for_each(|linked| visit(linked.shifted()));
        }
    }
}

/// A question on boards that differ only in their length.
pub struct Strip {
    /// The question on the first board, and whether it is the files that grow in number.
    question: TourQuestion,
    is_by_files: bool,
    matrix: TransferMatrix,
    /// The cells across the strip.
    width: usize,
    /// The length of the first board, and how much longer each is than the last.
    first: usize,
    stride: usize,
    directions: u32,
    walks: Walks,
}

/// The question on a whole rectangle that has its wrap.
fn resized(
    question: &TourQuestion,
    is_by_files: bool,
    width: u32,
    length: u32,
) -> Result<TourQuestion> {
    let flat = if is_by_files { Board::new(width, length) } else { Board::new(length, width) }?;
    let board = question.board.wrap().into_iter().fold(flat, Board::wrapped);
    Ok(TourQuestion { board, ..question.clone() })
}

impl Strip {
    /// The strip whose first two boards are those of these questions; or `None` if they differ in
    /// more than their length, or ask for what a window cannot see, or have too many windows.
    pub fn new(first: &TourQuestion, second: &TourQuestion, run: &Run) -> Result<Option<Self>> {
        let board = &first.board;
        let is_by_files = board.rows() == second.board.rows();
        // How far along the strip, and how far across it.
        let split = |row: u32, col: u32| if is_by_files { (col, row) } else { (row, col) };
        let (length, width) = split(board.rows(), board.cols());
        let (longer, _) = split(second.board.rows(), second.board.cols());
        let of_length = |length| resized(first, is_by_files, width, length);

        let [leaps, rides] = first.piece.flat_vectors();
        let reach = leaps.iter().map(|leap| leap.0.unsigned_abs()).max().unwrap_or(0);
        let is_ring = if is_by_files { board.wraps_files() } else { board.wraps_ranks() };
        let is_strip = board.is_flat()
            && longer > length
            && !is_ring
            && rides.is_empty()
            && u64::from(reach) * u64::from(width) < WINDOW as u64
            && of_length(length)? == *first
            && of_length(longer)? == *second;
        if !is_strip || !is_plain(first) {
            return Ok(None);
        }

        // Colours repeat after two files.
        let files = if first.toured_squares() == Squares::All { 1 } else { 2 };
        let graph = of_length(files + reach)?.graph()?;
        let step_of = |cell: Cell| {
            let (along, across) = split(cell.row, cell.col);
            (along * width + across) as usize
        };
        let mut moves = vec![None; (files * width) as usize];
        for (vertex, step) in (0..).zip(graph.cells().iter().copied().map(step_of)) {
            let reached = graph.neighbours(vertex).iter().map(|&next| step_of(graph.cell(next)));
            if let Some(own) = moves.get_mut(step) {
                *own = Some(reached.filter_map(|to| to.checked_sub(step)).collect::<Vec<_>>());
            }
        }
        if moves.iter().flatten().flatten().any(|&ahead| ahead >= WINDOW) {
            return Ok(None);
        }

        let (width, steps) = (width as usize, moves.len());
        let rules = Rules { moves, closed: first.closed, may_skip: first.may_skip() };
        let start = Window { ends: if first.closed { 0 } else { 2 }, ..Window::default() };
        let end = Window { is_complete: true, ..Window::default() };
        let matrix = TransferMatrix::explore(
            (start, steps),
            |step, window, visit| rules.transitions(step, window, visit),
            |step, window| step % width == 0 && *window == end,
            MAX_STATES,
            run,
        )?;
        Ok(matrix.map(|matrix| Self {
            question: first.clone(),
            is_by_files,
            walks: matrix.walks(),
            matrix,
            width,
            first: length as usize,
            stride: (longer - length) as usize,
            directions: 1 + u32::from(first.conditions.directed),
        }))
    }

    /// Whether this is the question that it answers for a board, numbered from 0.
    pub fn asks(&self, board: usize, question: &TourQuestion) -> bool {
        let length = u32::try_from(self.first + board * self.stride).unwrap_or(u32::MAX);
        resized(&self.question, self.is_by_files, self.width as u32, length)
            .is_ok_and(|own| own == *question)
    }

    fn steps_to(&self, board: usize) -> usize {
        (self.first + board * self.stride) * self.width
    }

    /// The count on a board, numbered from 0. Boards must be asked for in order.
    pub fn count(&mut self, board: usize, run: &Run) -> Result<BigUint> {
        Ok(self.walks.accepted(self.steps_to(board), run)? * self.directions)
    }

    /// The least recurrence of the counts on all the boards, with the terms that prove it; or
    /// `None` if that takes too many.
    pub fn recurrence(&self, run: &Run) -> Result<Option<(Recurrence, Vec<BigInt>)>> {
        let matrix = self.matrix.lumped(run)?;
        // Where the boards end in two different phases, the states of both make the one matrix.
        let ends = [0, 1].map(|board| self.steps_to(board) % matrix.phases());
        let states =
            matrix.states(ends[0]) + usize::from(ends[0] != ends[1]) * matrix.states(ends[1]);
        let steps = self.steps_to(states) as f64;
        log::debug!("the strip has {states} states");
        // A count gains about a bit in each step.
        if steps * matrix.additions() as f64 * (1.0 + steps / 128.0) > MAX_PROOF_WORK {
            return Ok(None);
        }

        let (mut walks, mut terms, mut length) = (matrix.walks(), Vec::new(), 0);
        loop {
            while terms.len() < states + length {
                let count = walks.accepted(self.steps_to(terms.len()), run)?;
                terms.push(BigInt::from(count * self.directions));
            }
            let likely = Recurrence::likely_length(&terms, run)?;
            if likely <= length {
                let least = Recurrence::least(&terms, 0, run)?;
                if let Some(proved) = least.filter(|least| states + least.length <= terms.len()) {
                    return Ok(Some((proved, terms)));
                }
            }
            length = likely.max(length + 1);
        }
    }
}

/// Whether the question asks for no more than a path or circuit, on a board that has a move to
/// make.
fn is_plain(question: &TourQuestion) -> bool {
    let length = question.conditions.length.filter(|&length| length == Length::Any);
    let plain = TourQuestion {
        closed: question.closed,
        squares: question.squares,
        conditions: TourConditions {
            length,
            directed: question.conditions.directed,
            ..TourConditions::default()
        },
        ..TourQuestion::new(question.piece.clone(), question.board.clone())
    };
    // One cell alone is an open tour, which no window shows.
    let is_lone = !question.closed && length.is_none() && question.cells().nth(1).is_none();
    *question == plain && !is_lone
}
