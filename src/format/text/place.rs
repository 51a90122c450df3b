//! Placements as text.

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::{Style, Tint, footer, grid, group, paint, reason, too_large, unknowns};
use crate::api::answer::Answer;
use crate::format::place::{is_only_a_symbol, outcome, title, troop};
use crate::format::scene::Drawn;
use crate::kernel::board::Cell;
use crate::kernel::question::place::{PLACEMENTS, Puzzle};

pub fn answer(answer: &Answer, style: Style) -> String {
    let Ok(puzzle) = answer.question.puzzle() else { return footer(answer, style) };
    let mut text = format!("{}\n{}\n", title(&answer.question, &puzzle), outcome(&puzzle, answer));
    text += &counts(&puzzle, answer);
    if answer.evidence.forced.is_some() {
        text += &forced(&puzzle, answer, style);
    } else {
        let placements = (0..puzzle.placement_count()).filter(|_| answer.cells.is_some());
        text.extend(placements.map(|which| placement(&puzzle, which, answer, style)));
        text += &values(&puzzle, answer, style);
        text += &report(answer);
    }
    text += &reason(answer, &puzzle.board, style);
    text + &footer(answer, style)
}

pub fn report(answer: &Answer) -> String {
    let is_hidden = |c: char| c.is_control() && c != '\n';
    let report = answer.placement.report.as_ref();
    report.map_or(String::new(), |report| report.trim_end().replace(is_hidden, " ") + "\n")
}

/// The unknowns' lines and tiles, and then the rest by name. A report takes the place of those.
fn values(puzzle: &Puzzle, answer: &Answer, style: Style) -> String {
    let Some(mut values) = answer.placement.values.clone() else { return String::new() };
    let (Drawn { scene, outlined, .. }, mut text) = (Drawn::of(puzzle, answer), String::new());
    if let Some(drawing) = unknowns::drawing(&scene, puzzle, style) {
        text = format!("{}{drawing}\n", if answer.cells.is_some() { "" } else { "\n" });
        values.retain(|name, _| !outlined.contains(name));
    }
    if answer.placement.report.is_none() {
        text.extend(unknowns::equations(puzzle, &values, true).into_iter().map(|line| line + "\n"));
    }
    text
}

fn forced(puzzle: &Puzzle, answer: &Answer, style: Style) -> String {
    let (board, mut text) =
        (&puzzle.board, "All solutions agree on this, and differ at ?:\n".to_string());
    let shown = |entry: &Json| entry.as_str().unwrap_or("?").replace(char::is_control, " ");
    for which in 0..puzzle.placement_count() {
        let Some(all) = &answer.placement.forced else { break };
        if let Some(vertices) = all.as_object() {
            text.extend(
                vertices.iter().map(|(name, entry)| format!("{name} = {}\n", shown(entry))),
            );
            break;
        }
        let own = if puzzle.placement_count() > 1 { &all[usize::from(which)] } else { all };
        let label = |cell: Cell| {
            let ranks = cell.layer().map_or(own, |layer| &own[layer as usize]);
            Some(shown(&ranks[(board.rows() - 1 - cell.row) as usize][cell.col as usize]))
        };
        text += &format!("\n{}\n", grid(board, style, label).unwrap_or_else(|| too_large(style)));
    }
    let values = answer.placement.forced_values.iter();
    text.extend(values.flat_map(|all| unknowns::equations(puzzle, all, true)).map(|x| x + "\n"));
    text
}

fn counts(puzzle: &Puzzle, answer: &Answer) -> String {
    let label = match answer.shard.as_ref().filter(|shard| shard.of > 1) {
        Some(shard) => format!("Partial count, of shard {}/{} alone", shard.index, shard.of),
        None if puzzle.expressions.unknowns.is_empty() => "Placements".into(),
        None => "Solutions".into(),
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
    let (mut pieces, marks) = (answer.placed(puzzle), puzzle.symbols());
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
    let pieces = answer.placed(&puzzle);
    let armies = puzzle.armies.iter().enumerate().filter_map(|(index, army)| {
        let cells = Some(cells_of(&pieces, index).join(" ")).filter(|cells| !cells.is_empty())?;
        Some(if puzzle.armies.len() == 1 { cells } else { format!("{}: {cells}", army.name) })
    });
    let values =
        answer.placement.values.iter().flat_map(|x| unknowns::equations(&puzzle, x, false));
    let line = armies.chain(values).collect::<Vec<_>>().join("; ");
    if line.is_empty() { "(no pieces)\n".into() } else { line + "\n" }
}
