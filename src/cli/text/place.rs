//! Placements as text.

use rustc_hash::FxHashMap;

use super::{Style, Tint, footer, grid, paint, reason};
use crate::api::answer::Answer;
use crate::format::place::{outcome, pieces, title, troop};
use crate::kernel::board::Cell;
use crate::kernel::question::place::Puzzle;

pub fn answer(answer: &Answer, style: Style) -> String {
    let Ok(puzzle) = answer.question.puzzle() else { return footer(answer) };
    let mut text = format!("{}\n{}\n", title(&answer.question, &puzzle), outcome(&puzzle, answer));
    text += &counts(answer);
    if answer.cells.is_some() {
        text += &placement(&puzzle, answer, style);
    }
    text += &reason(answer, &puzzle.board, style);
    text + &footer(answer)
}

fn counts(answer: &Answer) -> String {
    let label = match answer.shard.as_ref().filter(|shard| shard.of > 1) {
        Some(shard) => format!("Partial count, of shard {}/{} alone", shard.index, shard.of),
        None => "Placements".into(),
    };
    let mut text =
        answer.count.as_ref().map_or(String::new(), |count| format!("{label}: {count}\n"));
    if let Some(distinct) = &answer.distinct {
        text += &format!("Distinct up to symmetry: {distinct}\n");
    }
    let orbits = &answer.placement.orbits;
    let width = orbits.iter().map(|class| class.count.to_string().len()).max().unwrap_or(0);
    for class in orbits {
        let symmetry = if class.symmetry == "none" { "no" } else { &class.symmetry };
        text += &format!("  {:>width$} of {}, with {symmetry} symmetry\n", class.count, class.size);
    }
    text
}

/// A different mark for each army: its initial where that is free, with N for the knight.
fn marks(puzzle: &Puzzle) -> Vec<String> {
    let mut marks: Vec<String> = Vec::new();
    for army in &puzzle.armies {
        let name = if army.name.starts_with("knight") { "n" } else { &army.name };
        let initial = name.chars().next().filter(char::is_ascii_alphabetic).unwrap_or('x');
        let letters =
            [initial.to_ascii_uppercase(), initial.to_ascii_lowercase()].map(String::from);
        let mut candidates = letters.into_iter().chain((1..).map(|number| number.to_string()));
        marks.extend(candidates.find(|mark| !marks.contains(mark)));
    }
    marks
}

fn cells_of(pieces: &[(Cell, usize)], army: usize) -> Vec<String> {
    pieces.iter().filter(|piece| piece.1 == army).map(|piece| piece.0.to_string()).collect()
}

fn placement(puzzle: &Puzzle, answer: &Answer, style: Style) -> String {
    let (pieces, marks) = (pieces(puzzle, answer), marks(puzzle));
    let occupants: FxHashMap<_, _> = pieces.iter().copied().collect();
    let label = |cell| {
        let army: usize = *occupants.get(&cell)?;
        let is_second = match &puzzle.armies[..] {
            [only] => only.fixed.contains(&cell),
            _ => army % 2 == 1,
        };
        Some(paint(style, if is_second { Tint::Secondary } else { Tint::Primary }, &marks[army]))
    };
    let mut text =
        grid(&puzzle.board, style, label).map_or(String::new(), |grid| format!("\n{grid}\n"));
    for (index, army) in puzzle.armies.iter().enumerate() {
        let cells = cells_of(&pieces, index);
        if !cells.is_empty() {
            text += &match puzzle.armies.len() {
                1 if puzzle.board.graph().is_some() => format!("Vertices: {}\n", cells.join(" ")),
                1 => format!("Cells: {}\n", cells.join(" ")),
                _ => format!(
                    "{} = {}: {}\n",
                    marks[index],
                    troop(army, Some(cells.len() as u64)),
                    cells.join(" ")
                ),
            };
        }
    }
    text
}

pub fn line(answer: &Answer) -> String {
    let Ok(puzzle) = answer.question.puzzle() else { return "\n".into() };
    let pieces = pieces(&puzzle, answer);
    let armies = puzzle.armies.iter().enumerate().filter_map(|(index, army)| {
        let cells = Some(cells_of(&pieces, index).join(" ")).filter(|cells| !cells.is_empty())?;
        Some(if puzzle.armies.len() == 1 { cells } else { format!("{}: {cells}", army.name) })
    });
    let line = armies.collect::<Vec<_>>().join("; ");
    if line.is_empty() { "(no pieces)\n".into() } else { line + "\n" }
}
