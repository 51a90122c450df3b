//! Obstacles and proofs, put into words and marked boards.

mod lettering;
mod reason;
pub mod theorem;
mod tour;
mod words;

pub use reason::{Figure, Reason};

use crate::kernel::board::{Cell, file_name};
use crate::kernel::error::Result;
use crate::kernel::lower::ponder::groups;
use crate::kernel::lower::tour::{TourModel, TourProblem};
use crate::kernel::proof::Step;
use crate::kernel::proof::ways::{Evidence, covers};
use crate::kernel::question::{PonderQuestion, Question};
use crate::solve::Obstacle;

/// A larger board is not lettered.
const MAX_LETTERED_CELLS: usize = 2500;

/// Why the question has no solution. `steps` are those of its certificate.
pub fn obstacle(
    question: &Question,
    obstacle: &Obstacle,
    steps: &[Step],
    method: &str,
) -> Result<Reason> {
    Ok(match (obstacle, question) {
        (Obstacle::Refuted, Question::Tour(tour)) => {
            let graph = tour.graph()?;
            let problem = TourProblem::on_board(tour, &graph)?;
            tour::explain(tour, &graph, &TourModel::new(&problem, 1)?, steps)
        }
        (Obstacle::Refuted | Obstacle::Exhausted, _) => {
            Reason::new("exhausted", exhausted(question, method))
        }
        (Obstacle::Cliques { groups, fixed, needed }, _) => {
            let most = fixed + groups.len() as u64;
            let cells = match fixed {
                0 => "cells".into(),
                _ => format!("cells that the {fixed} fixed leave free"),
            };
            let text = format!(
                "The {cells} fall into groups that can each hold one piece at most, and the groups number {}. So at most {most} can be placed, not {needed}.",
                groups.len()
            );
            let is_lettered = question.puzzle()?.board.area() <= MAX_LETTERED_CELLS;
            let lettered = groups.iter().filter(|_| is_lettered);
            Reason::new("cliques", text).with_figure(
                "No two pieces can stand on cells with the same letter.",
                labelled(lettered, |group| file_name(group).to_uppercase()),
            )
        }
        (Obstacle::Clash([first, second]), _) => Reason::new(
            "fixed",
            format!("The pieces fixed on {first} and {second} break a rule between them."),
        ),
        (Obstacle::NoRoom(shown, evidence), _) => {
            let kings = if let Question::Kings(given) = question { given.kings } else { 0 };
            no_room(shown.safe.as_deref().unwrap_or_default(), evidence, kings)
        }
        (Obstacle::NoKings, _) => {
            Reason::new("bound", "There is always exactly one way to place no kings.")
        }
        (Obstacle::FewBlocks { blocks, kings }, _) => Reason::new(
            "bound",
            format!(
                "A 2x2 block holds one king at most, and the board is covered by {blocks}: {kings} kings never fit."
            ),
        ),
        (Obstacle::FewSquares { kings }, _) => Reason::new(
            "bound",
            format!("That is more than all the ways to choose {kings} of the board's squares."),
        ),
    })
}

fn exhausted(question: &Question, method: &str) -> String {
    match question {
        Question::Tour(_) => "A search of every path found none.".into(),
        Question::Ponder(PonderQuestion { size: size @ (2 | 3), .. }) => {
            format!("{size} queens cannot stand on this board without attacking each other.")
        }
        Question::Ponder(_) => "Every placement of the queens was tried.".into(),
        _ if let Some(value) = question.puzzle().ok().and_then(|puzzle| puzzle.reach) => {
            format!("No placement reaches {value}: every case is ruled out, by {method}.")
        }
        _ => format!("No placement meets the rules: every case is ruled out, by {method}."),
    }
}

/// Each cell with the name of its group.
fn labelled<'a>(
    groups: impl Iterator<Item = &'a Vec<Cell>>,
    name: fn(u32) -> String,
) -> Vec<(Cell, String)> {
    groups
        .zip(0..)
        .flat_map(|(cells, group)| cells.iter().map(move |&cell| (cell, name(group))))
        .collect()
}

fn no_room(safe: &[Cell], evidence: &Evidence, kings: u32) -> Reason {
    match evidence {
        Evidence::Blocks(blocks) if blocks.is_empty() => {
            Reason::new("blocks", "No square is safe.")
        }
        Evidence::Blocks(blocks) => {
            let text = format!(
                "Squares in one 2x2 block all touch, so a block holds one king at most. The number of blocks that cover the safe squares is {}, which is less than {kings}.",
                blocks.len()
            );
            let label = |cell| {
                let before = blocks.iter().take_while(|&&corner| !covers(corner, cell)).count();
                (cell, (before + 1).to_string())
            };
            Reason::new("blocks", text).with_figure(
                "Each safe square, with the number of its block:",
                groups(safe).into_iter().flatten().map(label).collect(),
            )
        }
        Evidence::Groups(groups) => {
            let rooms = || groups.iter().map(|group| group.counts.len() - 1);
            let text = format!(
                "The safe squares fall into groups that do not touch. Counted one by one, they have room for {} = {} kings, which is less than {kings}.",
                rooms().map(|room| room.to_string()).collect::<Vec<_>>().join(" + "),
                rooms().sum::<usize>()
            );
            Reason::new("groups", text).with_figure(
                "Each safe square, with the number of its group:",
                labelled(groups.iter().map(|group| &group.cells), |group| (group + 1).to_string()),
            )
        }
    }
}
