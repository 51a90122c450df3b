//! Placements as text.

use rustc_hash::FxHashMap;

use super::{Style, Tint, footer, grid, group, paint, reason};
use crate::api::answer::Answer;
use crate::format::place::{is_only_a_symbol, outcome, pieces, title, troop};
use crate::kernel::board::Cell;
use crate::kernel::question::place::{PLACEMENTS, Puzzle};

pub fn answer(answer: &Answer, style: Style) -> String {
    let Ok(puzzle) = answer.question.puzzle() else { return footer(answer, style) };
    let mut text = format!("{}\n{}\n", title(&answer.question, &puzzle), outcome(&puzzle, answer));
    text += &counts(answer);
    if answer.cells.is_some() {
        text.extend(
            (0..puzzle.placement_count()).map(|which| placement(&puzzle, which, answer, style)),
        );
        text.extend(answer.placement.report.iter().map(|report| {
            report.trim_end().replace(|c: char| c.is_control() && c != '\n', " ") + "\n"
        }));
    }
    text += &reason(answer, &puzzle.board, style);
    text + &footer(answer, style)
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
    text += &group(answer);
    let orbits = &answer.placement.orbits;
    let width = orbits.iter().map(|class| class.count.to_string().len()).max().unwrap_or(0);
    for class in orbits {
        let symmetry = if class.symmetry == "none" { "no" } else { &class.symmetry };
        text += &format!("  {:>width$} of {}, with {symmetry} symmetry\n", class.count, class.size);
    }
    text
}

fn cells_of(pieces: &[(Cell, usize)], army: usize) -> Vec<String> {
    pieces.iter().filter(|piece| piece.1 == army).map(|piece| piece.0.to_string()).collect()
}

fn placement(puzzle: &Puzzle, which: u8, answer: &Answer, style: Style) -> String {
    let (mut pieces, marks) = (pieces(puzzle, answer), puzzle.symbols());
    pieces.retain(|piece| puzzle.placement_of(piece.1) == which);
    let occupants: FxHashMap<_, _> = pieces.iter().copied().collect();
    let label = |cell| {
        let Some(&army) = occupants.get(&cell) else { return puzzle.blank.clone() };
        let is_second = match &puzzle.armies[..] {
            [only] => only.fixed.contains(&cell),
            _ => army % 2 == 1,
        };
        Some(paint(style, if is_second { Tint::Secondary } else { Tint::Primary }, &marks[army]))
    };
    let mut text = match puzzle.placement_count() {
        1 => String::new(),
        _ => format!("\nThe {} placement:\n", PLACEMENTS[usize::from(which)]),
    };
    if let Some(grid) = grid(&puzzle.board, style, label) {
        text += &format!("\n{grid}\n");
        if puzzle.armies.iter().all(is_only_a_symbol) {
            return text;
        }
    }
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
