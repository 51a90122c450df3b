//! Checking a tour that somebody typed or published.

use serde_json::json;

use super::{Args, Expected, REPORT_FORMAT};
use crate::api::answer::{Answer, Verdict};
use crate::cli::{Status, ask, output};
use crate::format::input;
use crate::kernel::board::{Board, Cell, Squares};
use crate::kernel::check::typed_tour::{self, CheckedPath};
use crate::kernel::error::{Result, bail, ensure};
use crate::kernel::question::{Question, TourQuestion};

/// The least board from a1 that holds the cells.
fn least_board(cells: &[Cell]) -> Result<Board> {
    let side = |of: fn(&Cell) -> u32| cells.iter().map(of).max().unwrap_or(0).saturating_add(1);
    Board::new(side(|cell| cell.row), side(|cell| cell.col))
}

pub fn check(args: &Args, expected: Expected, text: &str) -> Result<Status> {
    let typed = input::read_tour(text, expected.board.as_ref())?;
    let cells = &typed.reading.cells;
    typed.reading.note.iter().for_each(output::note);
    let board = match (expected.board, typed.drawn) {
        (Some(board), _) => board,
        (None, Some(drawn)) => args.shape.apply(drawn)?,
        (None, None) => {
            let least = least_board(cells)?;
            output::note(format_args!(
                "Took the board to be {least}, the least that holds the moves: --board says otherwise."
            ));
            args.shape.apply(least)?
        }
    };
    let piece = match expected.piece {
        Some(piece) => piece,
        None => {
            let Some(usual) = typed_tour::usual_leaper(&board, cells) else {
                bail!(Input, "no one leaper makes most of these moves: name the piece with --piece")
            };
            output::note(format_args!(
                "Took the piece to be the {usual}, from its moves: --piece says otherwise."
            ));
            usual
        }
    };
    let path = typed_tour::check(&piece, &board, cells, typed.first_number)?;
    ensure!(
        path.closed || !args.closed,
        Rejected,
        "the path is not closed: that needs three cells or more, and a move from the last, {}, to the first, {}",
        cells[cells.len() - 1],
        cells[0]
    );
    let question = TourQuestion {
        closed: path.closed,
        squares: (path.squares == Squares::Light).then_some(Squares::Light),
        longest: !path.missed.is_empty(),
        ..TourQuestion::new(piece, board)
    };
    let text = describe(&question, &path);
    let report = json!({
        "format": REPORT_FORMAT,
        "question": Question::from(question.clone()),
        "checked": true,
        "shown": text.lines().next().and_then(|line| line.strip_prefix("Accepted. ")),
        "cells": path.cells,
        "size": path.cells.len(),
        "complete": path.missed.is_empty(),
        "closed": path.closed,
        "missed": path.missed,
        "symmetry": path.symmetry,
    });
    let answer = Answer {
        cells: Some(path.cells),
        checked: true,
        ..Answer::new(question, Verdict::Yes, "typed")
    };
    ask::draw(&answer, &args.print)?;
    args.report(&report, &text)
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
    let mut text = format!(
        "Accepted. It is {kind} of the {} on {colour}{}: {} cells, from {} to {}.\n",
        question.piece,
        question.board.description(),
        path.cells.len(),
        path.cells[0],
        path.cells[path.cells.len() - 1]
    );
    if !path.missed.is_empty() {
        text += &format!(
            "Cells missed ({}): {}.\n",
            path.missed.len(),
            typed_tour::named(&path.missed)
        );
    }
    text + &format!("Symmetry: {}.\n", path.symmetry.map_or("none", |symmetry| symmetry.name()))
}
