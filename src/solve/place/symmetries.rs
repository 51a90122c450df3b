//! What the board's turns and reflections do to a model's inputs, and which of them keep it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::algo::symmetry::mirror::Mirror;
use crate::kernel::board::{Board, Transform};
use crate::kernel::evaluate::Value;
use crate::kernel::graph::{Element, Permutations, Subset};
use crate::kernel::lower::expression::{self, Input, label_of, point_of};
use crate::kernel::lower::place::Lowered;
use crate::kernel::question::place::Puzzle;

/// The value with its cells moved. With `as_set`, a list of cells is then put in order, as an edge or
/// a tile has no first cell.
fn moved(value: &Value, transform: Transform, board: &Board, as_set: bool) -> Value {
    match value {
        Value::Cell(point) => Value::Cell(point.image(transform, board)),
        Value::List(items) => {
            let mut items =
                Vec::from_iter(items.iter().map(|item| moved(item, transform, board, as_set)));
            if as_set && items.iter().all(|item| matches!(item, Value::Cell(_))) {
                items.sort();
            }
            Value::list(items)
        }
        _ => value.clone(),
    }
}

/// The image of each of the unknowns' inputs, counted from the first, if the transform permutes them
/// and keeps each unknown's inputs together.
fn images(inputs: &[Input], transform: Transform, board: &Board) -> Option<Vec<u32>> {
    [false, true].into_iter().find_map(|as_set| {
        let image = |input: &Input, transform| Input {
            keys: input.keys.iter().map(|key| moved(key, transform, board, as_set)).collect(),
            value: moved(&input.value, transform, board, as_set),
            ..*input
        };
        let places: FxHashMap<_, u32> =
            inputs.iter().map(|x| image(x, Transform::Identity)).zip(0..).collect();
        let images: Vec<_> = inputs
            .iter()
            .map(|x| places.get(&image(x, transform)).copied())
            .collect::<Option<_>>()?;
        (FxHashSet::from_iter(&images).len() == images.len()).then_some(images)
    })
}

/// The symmetries that keep the rules as they are written, as the members. Also those that keep all
/// else, which may yet permute the solutions.
pub fn of(puzzle: &Puzzle, lowered: &Lowered) -> (Permutations<'static>, Subset) {
    let (board, layout) = (&puzzle.board, Arc::new(lowered.layout.clone()));
    let inputs = expression::inputs(&lowered.unknowns);
    let with_images =
        |transform| Some((Element::from(transform), images(&inputs, transform, board)?));
    let mut tables: FxHashMap<_, _> =
        puzzle.symmetries_of_keys().into_iter().filter_map(with_images).collect();
    // Unknowns that have nothing to do with the cells are not turned by turning the board.
    let is_still = |table: &Vec<u32>| table.iter().copied().eq(0..table.len() as u32);
    if puzzle.armies.is_empty() && tables.values().all(is_still) {
        tables.retain(|&by, _| Transform::from(by) == Transform::Identity);
    }
    let candidates: Subset = tables.keys().map(|&by| Transform::from(by)).collect();
    let spots = layout.spot_count();
    let image = move |by: Element, input: u32| match input.checked_sub(spots) {
        None => layout.image(by.into(), input),
        Some(later) => spots + tables.get(&by).map_or(later, |table| table[later as usize]),
    };

    let mut verified = candidates;
    if !puzzle.expressions.is_empty() && candidates != Subset::TRIVIAL {
        let mut model = lowered.model.clone();
        verified = Subset::TRIVIAL;
        for by in candidates.iter() {
            let input = |input| image(by, input);
            let label =
                |label| point_of(label).map_or(label, |x| label_of(x.image(by.into(), board)));
            if !verified.has(by) && Mirror::new(&mut model, &input, &label).keeps(&lowered.chosen) {
                verified = board.group().generated_by(verified.iter().chain([by]));
            }
        }
    }
    (Permutations::new(board.group(), verified, lowered.model.input_count(), image), candidates)
}
