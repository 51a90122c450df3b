//! Checking a tour or a placement that somebody typed or published.

use std::path::Path;

use serde_json::json;

use super::line_sums::LineSums;
use super::{Expectation, Report};
use crate::api::answer::{Answer, Verdict};
use crate::format::input::{self, Form, ReadAs, Reading};
use crate::format::place;
use crate::kernel::board::{Board, Cell, Piece, Squares};
use crate::kernel::check::tour::check_uncrossed;
use crate::kernel::check::typed_tour::{self, CheckedPath};
use crate::kernel::error::{Result, bail, ensure};
use crate::kernel::question::place::Amount;
use crate::kernel::question::{PlaceQuestion, TourQuestion};

/// The least board from a1 that holds the cells.
fn least_board(cells: &[Cell]) -> Result<Board> {
    let side = |of: fn(&Cell) -> u32| cells.iter().map(of).max().unwrap_or(0).saturating_add(1);
    Board::new(side(|cell| cell.row), side(|cell| cell.col))
}

/// How typed text is to be taken.
pub struct Reader<'a> {
    pub expected: &'a Expectation,
    pub read_as: &'a ReadAs,
    /// Gives holes or joined edges to a board that is taken from the text.
    pub reshape: &'a dyn Fn(Board) -> Result<Board>,
}

/// What a reading of the text claims, and what had to be assumed for that.
struct Claim<'a> {
    expected: &'a Expectation,
    reading: &'a Reading,
    piece: Piece,
    board: Board,
    is_tour: bool,
    notes: Vec<String>,
}

impl<'a> Claim<'a> {
    fn new(reader: &Reader<'a>, reading: &'a Reading) -> Result<Self> {
        let &Reader { expected, read_as, reshape } = reader;
        let (cells, mut notes) = (&reading.cells, Vec::new());
        let board = match (&expected.board, &reading.drawn) {
            (Some(board), Some(drawn))
                if board.rows() != board.cols()
                    && (drawn.rows(), drawn.cols()) == (board.cols(), board.rows()) =>
            {
                let (rows, cols) = (drawn.rows(), drawn.cols());
                bail!(
                    Input,
                    Field("board"),
                    "the numbered board has {rows} ranks and {cols} files: the setting `board` should be {drawn}, not {board}"
                )
            }
            (Some(board), _) => board.clone(),
            (None, Some(drawn)) => reshape(drawn.clone())?,
            (None, None) => {
                let least = least_board(cells)?;
                notes.push(format!("Took the board to be {least}, the least that holds the cells: the setting `board` says otherwise."));
                let board = reshape(least)?;
                // Other claims hold on a larger board too, or say what they miss.
                ensure!(
                    reading.form == Form::Columns || !(expected.dominate || board.wrap().is_some()),
                    Input,
                    Field("board"),
                    "the setting `dominate` and the setting `wrap` depend on the size of the board, and a list does not show it: add the setting `board`"
                );
                board
            }
        };
        let is_unordered = matches!(reading.form, Form::Drawing | Form::Columns);
        let wants_tour = read_as.heed(Form::Tour)
            || expected.closed
            || expected.uncrossed
            || expected.partial
            || reading.is_closed;
        let wants_placement = read_as.heed(Form::Placement) || expected.is_of_placement();
        ensure!(
            !(wants_tour && (is_unordered || wants_placement)),
            Input,
            "a placement has no order, so it is no tour: give a list of moves or a numbered board"
        );
        let (is_placement, usual) =
            (is_unordered || wants_placement, typed_tour::usual_leaper(&board, cells));
        let piece = match expected.piece.clone() {
            Some(piece) => piece,
            None => {
                let marked = reading.mark.and_then(|mark| mark.to_string().parse().ok());
                let Some(piece) = (if is_placement { marked } else { usual.clone() }) else {
                    bail!(
                        Input,
                        Field("piece"),
                        "no one leaper makes most of these moves, and no mark names a piece: name it with the setting `piece`"
                    )
                };
                let sign = if is_placement { "mark" } else { "moves" };
                notes.push(format!(
                    "Took the piece to be the {piece}, from its {sign}: the setting `piece` says otherwise."
                ));
                piece
            }
        };
        let is_open = !(is_placement || wants_tour || reading.is_path);
        let is_tour =
            !is_placement && (!is_open || looks_like_tour(&piece, &board, cells, usual.is_some())?);
        if is_open && !is_tour {
            notes.push(
                "Took the cells to be a placement: the setting `read_as` tour says otherwise."
                    .into(),
            );
        }
        Ok(Self { expected, reading, piece, board, is_tour, notes })
    }

    fn first_number(&self) -> u32 {
        if self.reading.form == Form::Numbered { self.reading.base } else { 1 }
    }

    fn path(&self) -> Result<CheckedPath> {
        let cells = &self.reading.cells;
        let mut path = typed_tour::check(&self.piece, &self.board, cells, self.first_number())?;
        ensure!(
            path.closed || !(self.expected.closed || self.reading.is_closed),
            Rejected,
            "the path is not closed: that needs three cells or more, and a move from the last, {}, to the first, {}",
            cells[cells.len() - 1],
            cells[0]
        );
        if self.expected.uncrossed {
            self.board.require_flat("the setting `uncrossed`")?;
            ensure!(
                self.board.wrap().is_none(),
                Input,
                Field("uncrossed"),
                "moves on a wrapped board are not straight lines in the plane: drop the setting `uncrossed` or the setting `wrap`"
            );
            // A closing move that was neither typed nor asked for may cross the path.
            check_uncrossed(&path.cells, self.expected.closed || cells.len() > path.cells.len())?;
            path.closed &= check_uncrossed(&path.cells, true).is_ok();
        }
        Ok(path)
    }

    fn placement(&self) -> Result<Answer> {
        let (cells, Expectation { dominate, attacks_at_most, .. }) =
            (&self.reading.cells, self.expected);
        let question = PlaceQuestion {
            pieces: Amount::Exactly(cells.len() as u64),
            dominate: *dominate,
            attacks_at_most: attacks_at_most.or((!dominate).then_some(0)),
            ..PlaceQuestion::new(self.piece.clone(), self.board.clone())
        };
        Answer::of_placement(&question, cells)
    }
}

/// Whether a bare list of cells is a path. Each cell of a path attacks the next and no piece of a
/// peaceful placement does, so the share of moves tells them apart. A placement tends to be sorted.
fn looks_like_tour(piece: &Piece, board: &Board, cells: &[Cell], has_leaper: bool) -> Result<bool> {
    let can_move = piece.mover(board);
    let is_move = |pair: &&[Cell]| board.contains(pair[0]) && can_move(pair[0], pair[1]);
    let (moves, steps) = (cells.windows(2).filter(is_move).count(), cells.len() - 1);
    if !rides(piece) {
        let is_sorted = cells.is_sorted() || cells.is_sorted_by_key(|cell| (cell.col, cell.row));
        let is_short = steps < 3 || (has_leaper && 4 * cells.len() < board.cell_count());
        ensure!(
            moves > 0 || steps == 0 || !(is_sorted && is_short),
            Input,
            Field("read_as"),
            "the cells could be a placement, or a path with no move of this piece: say which with the setting `read_as` placement or tour"
        );
        return Ok(2 * moves >= steps || (!is_sorted && (moves > 0 || has_leaper)));
    }
    let is_one_a_rank = cells.iter().map(|cell| cell.row).eq(0..board.rows());
    ensure!(
        !(is_one_a_rank && moves == steps && board.cols() > 1 && steps > 1),
        Input,
        Field("read_as"),
        "the cells could be a path, or a placement whose pieces attack: say which with the setting `read_as` tour or placement"
    );
    Ok(2 * moves >= steps)
}

fn rides(piece: &Piece) -> bool {
    !piece.flat_vectors()[1].is_empty()
}

impl Reader<'_> {
    /// Checks the text of the file at `path`. `note` hears what had to be assumed, even if the
    /// claim is then rejected.
    pub fn check(&self, text: &str, path: &Path, note: &mut dyn FnMut(String)) -> Result<Report> {
        let Self { expected, read_as, .. } = self;
        let holds = |reading: &Reading| {
            let claim = Claim::new(self, reading)?;
            if claim.is_tour { claim.path().map(drop) } else { claim.placement().map(drop) }
        };
        let (board, is_rider) =
            (expected.board.as_ref(), expected.piece.as_ref().is_some_and(rides));
        let reading =
            match input::read_solution(text, path, board, read_as, expected.is_of_placement())? {
                Some(reading) => reading,
                None => input::read_claim(text, board, is_rider, read_as, holds)?,
            };
        reading.note("the text").into_iter().for_each(&mut *note);
        let claim = Claim::new(self, &reading)?;
        read_as.require_heeded()?;
        claim.notes.iter().cloned().for_each(note);
        if claim.is_tour { report_tour(claim, board.is_some()) } else { report_placement(&claim) }
    }
}

fn report_placement(claim: &Claim) -> Result<Report> {
    let answer = claim.placement()?;
    let title = place::title(&answer.question, &*answer.question.puzzle()?);
    let details = json!({"cells": answer.cells, "size": answer.size});
    let report = Report::new(&answer.question, format!("It is a placement of {title}."), details);
    Ok(Report { answer: Some(answer), ..report })
}

/// A path on a board that `is_given` must cover it. Any other board is only inferred from the path.
fn report_tour(claim: Claim, is_given: bool) -> Result<Report> {
    let path = claim.path()?;
    ensure!(
        path.missed.is_empty() || !is_given || claim.expected.partial,
        Rejected,
        Field("partial"),
        "the path is no tour, since it misses {} of the {}: {}; the setting `partial` accepts such a path",
        path.missed_count,
        claim.board.nouns().0,
        typed_tour::named(&path.missed, path.missed_count)
    );
    let sums = LineSums::of(&claim.board, &path, claim.first_number());
    let Claim { expected, piece, board, .. } = claim;
    let question = TourQuestion {
        closed: path.closed,
        uncrossed: expected.uncrossed,
        squares: (path.squares == Squares::Light).then_some(Squares::Light),
        longest: !path.missed.is_empty(),
        ..TourQuestion::new(piece, board)
    };
    let (shown, remarks) =
        (describe(&question, &path), remarks(&question, &path) + &sums.sentence());
    let mut details = json!({
        "cells": path.cells,
        "size": path.cells.len(),
        "complete": path.missed.is_empty(),
        "closed": path.closed,
        "missed_count": path.missed_count,
        "symmetry": path.symmetry,
    });
    if sums != LineSums::default() {
        details["line_sums"] = json!(sums);
    }
    let answer = Answer {
        cells: Some(path.cells),
        checked: true,
        ..Answer::new(question, Verdict::Yes, "typed")
    };
    let report = Report::new(&answer.question, shown, details);
    Ok(Report { missed: Some(path.missed), remarks, answer: Some(answer), ..report })
}

fn describe(question: &TourQuestion, path: &CheckedPath) -> String {
    let kind = match (path.missed.is_empty(), path.closed) {
        (true, false) => "an open tour",
        (true, true) => "a closed tour",
        (false, false) => "a partial path, not a tour,",
        (false, true) => "a circuit, not a tour,",
    };
    let colour = match path.squares {
        Squares::Dark => "the dark squares of ",
        Squares::Light => "the light squares of ",
        Squares::All => "",
    };
    format!(
        "It is {kind} of the {} on {colour}{}: {} cells, from {} to {}.",
        question.piece,
        question.board.description(),
        path.cells.len(),
        path.cells[0],
        path.cells[path.cells.len() - 1]
    )
}

fn remarks(question: &TourQuestion, path: &CheckedPath) -> String {
    let mut text = String::new();
    if !path.missed.is_empty() {
        text += &format!(
            "Cells missed ({}): {}.\n",
            path.missed_count,
            typed_tour::named(&path.missed, path.missed_count)
        );
    }
    if question.uncrossed {
        text += "No two of its moves cross.\n";
    }
    // Not every symmetry of a box has a name, and none of a graph is sought.
    if !question.board.is_flat() && path.symmetry.is_none() {
        return text;
    }
    text + &format!("Symmetry: {}.\n", path.symmetry.map_or("none", |symmetry| symmetry.name()))
}
