//! Pictures of placements and puzzles.

use std::collections::{BTreeMap, BTreeSet};

use super::{Canvas, Colour, Picture, reason};
use crate::api::answer::Answer;
use crate::format::evidence;
use crate::format::place::{has_board, is_only_a_symbol, outcome, title, troop};
use crate::format::scene::{Clues, Drawn, Scene, mentions};
use crate::format::text::equations;
use crate::kernel::board::{Board, Cell};
use crate::kernel::error::Result;
use crate::kernel::question::place::{PLACEMENTS, Puzzle};

/// The entries of a table that are drawn as walls, on cells that hold nothing.
const WALLS: [&str; 2] = ["x", "#"];
/// A longer plan shows only its first steps and its last.
const MOST_STEPS: usize = 60;
const STEPS: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

pub fn answer(answer: &Answer) -> Result<Picture> {
    let puzzle = answer.question.puzzle()?;
    let mut picture = Picture::new(title(&answer.question, &puzzle));
    let Drawn { scene, mut steps, .. } = Drawn::of(&puzzle, answer);
    if answer.cells.is_some() || scene != Scene::default() {
        let (pieces, clues) = (answer.placed(&puzzle), Clues::of(&puzzle));
        for placement in 0..puzzle.placement_count() {
            if puzzle.placement_count() > 1 {
                picture.text(format!("The {} placement:", PLACEMENTS[usize::from(placement)]));
            }
            draw(&mut picture, &puzzle, placement, &pieces, (&scene, &clues));
        }
    }
    if steps.len() > MOST_STEPS {
        steps.drain(MOST_STEPS - 1..steps.len() - 1);
    }
    let step = |(name, scene): (String, Scene)| {
        let mut canvas = Canvas::new(&puzzle.board);
        outline(&mut canvas, &scene, &puzzle.board);
        scene.labels.iter().for_each(|(&cell, text)| canvas.label(cell, text));
        (name, canvas)
    };
    picture.strip(steps.into_iter().map(step).collect());
    picture.text(outcome(&puzzle, answer));
    if let Some(values) = answer.placement.values.as_ref().filter(|_| !has_board(&puzzle)) {
        picture.text(equations(&puzzle, values, true).join("\n"));
    }
    evidence::caveat(answer).into_iter().for_each(|caveat| picture.text(caveat));
    reason(&mut picture, answer, &puzzle.board);
    Ok(picture)
}

/// Draws the borders between cells of different groups. A cell in none is a group of its own kind.
fn enclose<G: PartialEq>(canvas: &mut Canvas, groups: &BTreeMap<Cell, G>) {
    let mut borders = BTreeSet::new();
    for (&Cell { row, col, .. }, group) in groups {
        let corners = [(0, 1), (1, 1), (1, 0), (0, 0), (0, 1)];
        for ((up, right), ends) in STEPS.into_iter().zip(corners.windows(2)) {
            let beyond = Cell::new(row.wrapping_add_signed(up), col.wrapping_add_signed(right));
            if groups.get(&beyond) != Some(group) {
                let [a, b] = [ends[0], ends[1]].map(|end| Cell::new(row + end.0, col + end.1));
                borders.insert((a.min(b), a.max(b)));
            }
        }
    }
    canvas.borders(borders, Colour::INK);
}

/// Tiles that touch get different hues, as far as there are enough.
fn outline(canvas: &mut Canvas, scene: &Scene, board: &Board) {
    let (mut tile_of, mut hues) = (BTreeMap::new(), Vec::new());
    for (number, tile) in scene.tiles.iter().enumerate() {
        let beside = tile.iter().flat_map(|&cell| STEPS.map(|step| board.step(cell, step)));
        let taken = Vec::from_iter(beside.filter_map(|cell| Some(hues[*tile_of.get(&cell?)?])));
        let free =
            (number..number + Colour::HUE_COUNT).map(Colour::nth).find(|x| !taken.contains(x));
        hues.push(free.unwrap_or(Colour::WHITE));
        tile_of.extend(tile.iter().map(|&cell| (cell, number)));
        tile.iter().for_each(|&cell| canvas.shade(cell, hues[number]));
    }
    enclose(canvas, &tile_of);
    canvas.borders(scene.borders.iter().copied(), Colour::BLUE);
    canvas.moves(scene.links.iter().copied(), Colour::BLUE);
}

/// One placement and its legend. A stone that has a symbol is written, and any other piece drawn.
fn draw(
    picture: &mut Picture,
    puzzle: &Puzzle,
    placement: u8,
    pieces: &[(Cell, usize)],
    (scene, clues): (&Scene, &Clues),
) {
    let armies: Vec<_> = puzzle.armies_in(placement).collect();
    let colour = |place: usize| match (armies.len(), place) {
        (1, _) | (2, 1) => Colour::BLACK,
        (2, _) => Colour::WHITE,
        _ => Colour::nth(place),
    };
    let (mut canvas, mut legend) = (Canvas::new(&puzzle.board), Vec::new());
    let blank = |blank| puzzle.board.cells().map(move |cell| (cell, blank));
    let mut labels: BTreeMap<Cell, &String> = puzzle.blank.iter().flat_map(blank).collect();
    let mut occupants = BTreeMap::new();
    // Where lines or clues say more, the shade of a lone symbol is enough.
    let is_shaded = armies.len() == 1 && (scene.has_outlines() || !clues.entries.is_empty());
    for (place, &(index, army)) in armies.iter().enumerate() {
        let own = || pieces.iter().filter(|piece| piece.1 == index).map(|piece| piece.0);
        for cell in own() {
            occupants.insert(cell, index);
            labels.remove(&cell);
            match (&army.piece, &army.symbol) {
                (Some(piece), _) => canvas.piece(cell, piece, colour(place)),
                (None, Some(symbol)) if is_only_a_symbol(army) => {
                    canvas.shade(cell, Colour::nth(place));
                    labels.extend((!is_shaded || puzzle.blank.is_some()).then_some((cell, symbol)));
                }
                (None, _) => canvas.dot(cell, colour(place)),
            }
        }
        army.fixed.iter().for_each(|&cell| canvas.shade(cell, Colour::GREEN));
        if armies.len() > 1 && !is_only_a_symbol(army) {
            legend.push((colour(place), troop(army, Some(own().count() as u64))));
        }
    }
    if armies.iter().any(|army| !army.1.fixed.is_empty()) {
        legend.push((Colour::GREEN.pale(), "fixed".into()));
    }

    outline(&mut canvas, scene, &puzzle.board);
    enclose(&mut canvas, &clues.regions);
    let has_regions = mentions(puzzle, &["region_size", "same_region", "region_count"]);
    if has_regions && !scene.has_outlines() && puzzle.board.is_flat() {
        enclose(&mut canvas, &occupants);
    }
    for (&cell, text) in &scene.labels {
        match labels.contains_key(&cell) || occupants.contains_key(&cell) {
            true => canvas.note(cell, text),
            false => _ = labels.insert(cell, text),
        }
    }
    for (&cell, clue) in &clues.entries {
        let is_covered =
            occupants.get(&cell).is_some_and(|&x| !is_only_a_symbol(&puzzle.armies[x]));
        match labels.get(&cell) {
            // Beside a number that was filled in, a 0 stood for the blank.
            Some(&label) if label != clue && clue == "0" => {}
            Some(&label) if label != clue => canvas.note(cell, clue),
            _ if is_covered => canvas.note(cell, clue),
            None if WALLS.contains(&&**clue) => canvas.shade(cell, Colour::BLACK),
            _ => {
                labels.remove(&cell);
                canvas.clue(cell, clue);
            }
        }
    }
    labels.into_iter().for_each(|(cell, text)| canvas.label(cell, text));
    picture.board(canvas);
    picture.legend(legend);
}
