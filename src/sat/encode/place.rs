//! Placements as formulas, and a model as a placement.
//!
//! The clauses are those of the model's constraints. Gates and counters are defined by
//! equivalences, so each placement has exactly one model.

use rustc_hash::FxHashSet;

use super::{Export, ExportFormat, tight};
use crate::kernel::board::Cell;
use crate::kernel::constraint::{Assignment, Constraint, System, Var};
use crate::kernel::error::Result;
use crate::kernel::evaluate::{NamedValues, Unknown};
use crate::kernel::lower::expression::{self, Input};
use crate::kernel::lower::place::{Encoded, Layout, Lowered, Role, Spot};
use crate::kernel::proof::part::part;
use crate::kernel::question::place::Puzzle;
use crate::run::Run;

/// What an input of an unknown says, such as `x[2] = 5`.
fn meaning_of(input: &Input, puzzle: &Puzzle, unknowns: &[Unknown]) -> String {
    let keys = input.keys.iter().map(|key| format!("[{}]", key.json(&puzzle.board)));
    let (name, value) = (&unknowns[input.unknown].name, input.value.json(&puzzle.board));
    let verb = match input {
        Input { is_digit: true, .. } => "has the binary digit",
        Input { is_item: true, .. } => "has",
        _ => "=",
    };
    format!("{name}{} {verb} {value}", String::from_iter(keys))
}

/// An export with no constraints yet, whose first variables are these inputs.
pub fn named(puzzle: &Puzzle, model: &Encoded, inputs: &[Spot], format: ExportFormat) -> Export {
    let (layout, later) = (&model.layout, expression::inputs(&model.unknowns));
    let meaning = |&input: &Spot| match input.checked_sub(layout.spot_count()) {
        None => format!("{} {}", puzzle.armies[layout.army(input)].name, layout.cell(input)),
        Some(place) => meaning_of(&later[place as usize], puzzle, &model.unknowns),
    };
    let mut export =
        Export::new(format, Var::all(u32::MAX).zip(inputs.iter().map(meaning)).collect());
    if layout.is_narrowed() || inputs.len() < model.input_count() as usize {
        let whole = Layout::new(puzzle);
        let number = |&input: &Spot| match input.checked_sub(layout.spot_count()) {
            None => Layout::variable(whole.spot(layout.army(input), layout.cell(input))),
            Some(place) => Layout::variable(whole.spot_count() + place),
        };
        export.numbers = inputs.iter().map(number).collect();
    }
    let [zero, one] = [0, -1].map(|score| model.scoring.value(score));
    export.objective_meaning = format!(
        "The value is {zero} if the sum to be minimised is 0, {one} if it is 1, and so on."
    );
    export
}

/// "rank" or "file", if the count asks for a piece on each and one has no spot. Such a line has no
/// constraint in the system, and without its clause a solver is left with the pigeonhole principle.
fn empty_line(
    puzzle: &Puzzle,
    layout: &Layout,
    spots: &[Spot],
    system: &System,
) -> Option<&'static str> {
    let lacks = |lines: u32, line_of: fn(Cell) -> u32| {
        let used: FxHashSet<_> = spots.iter().map(|&spot| line_of(layout.cell(spot))).collect();
        let empty = (lines as usize).saturating_sub(used.len());
        tight::lacks_parts(system, lines, empty)
    };
    let board = &puzzle.board;
    if board.graph().is_some() || !puzzle.expressions.unknowns.is_empty() {
        return None;
    }
    let rank = lacks(board.rows(), |cell| cell.row).then_some("rank");
    rank.or_else(|| lacks(board.cols(), |cell| cell.col).then_some("file"))
}

/// The placements that score at least `floor`, if one is given. A piece has no variable for a cell
/// where it may not stand.
pub fn export(
    puzzle: &Puzzle,
    model: &Encoded,
    floor: Option<i64>,
    lemmas: Option<Vec<Constraint>>,
    format: ExportFormat,
    run: &Run,
) -> Result<Export> {
    let layout = &model.layout;
    let is_barred = |variable: Var| {
        let spot = variable.number() - 1;
        spot < layout.spot_count()
            && !puzzle.armies[layout.army(spot)].may_stand_on(layout.cell(spot))
    };
    let kept: Vec<Var> = Var::all(model.flat.system.variables).filter(|&x| !is_barred(x)).collect();
    let renumbered = |constraints: &mut dyn Iterator<Item = &Constraint>| {
        let system = part(constraints, &kept, |x| is_barred(x).then_some(false));
        system.expect("each variable is kept or barred")
    };
    let spots = kept.iter().map(|x| x.number() - 1).take_while(|&spot| spot < model.input_count());
    let spots: Vec<Spot> = spots.collect();
    let mut export = named(puzzle, model, &spots, format);

    let having = |is_implied: bool| {
        let all = model.flat.system.constraints.iter().zip(&model.flat.roles);
        all.filter(move |each| (*each.1 == Role::Implied) == is_implied).map(|each| each.0)
    };
    let demand = floor.map(|floor| model.demand(floor));
    let mut system = renumbered(&mut having(false).chain(&demand));
    system.constraints.retain(|each| !(each.terms().is_empty() && each.admits(0)));
    if !format.is_linear()
        && let Some(line) = empty_line(puzzle, layout, &spots, &system)
    {
        system.constraints.push(Constraint::contradiction());
        export.notes.push(format!(
            "Each {line} needs a piece. One has no usable cell, so its clause is empty."
        ));
    }
    if !format.is_linear()
        && (layout.is_narrowed() || kept.len() < model.flat.system.variables as usize)
    {
        system.variables += 1;
        let never = Var::new(system.variables);
        system.constraints.push(Constraint::at_most(0, [never]));
        export.notes.push(format!(
            "Variable {never} is false, and stands for the cells that cannot be used."
        ));
        export.never = Some(never.positive());
    }
    export.state(system, run)?;

    if let Some(lemmas) = lemmas {
        let mut lemmas = renumbered(&mut having(true).chain(&lemmas)).constraints;
        lemmas.retain(|lemma| !lemma.terms().is_empty());
        export.add_lemmas(lemmas);
    }
    if let Some(value) = puzzle.reach {
        export.notes.push(format!("The solutions are the placements that reach {value}."));
    } else if let Some(floor) = floor {
        let value = model.scoring.value(floor);
        export.notes.push(format!("The models are the best placements, whose value is {value}."));
    } else if puzzle.goal.is_some() && format.has_objective() {
        let score = renumbered(&mut std::iter::once(&model.demand(0))).constraints.remove(0);
        export.objective = Some(score.terms().iter().map(|term| (term.0, -term.1)).collect());
    }
    Ok(export)
}

/// The cell and the army of each piece, rank by rank.
pub fn pieces(layout: &Layout, placement: &[Spot]) -> Vec<(Cell, usize)> {
    let mut pieces: Vec<_> =
        placement.iter().map(|&spot| (layout.cell(spot), layout.army(spot))).collect();
    pieces.sort_unstable();
    pieces
}

/// The pieces and the unknowns' values that some true inputs, in order, stand for.
pub fn read(
    puzzle: &Puzzle,
    layout: &Layout,
    unknowns: &[Unknown],
    inputs: &[Spot],
) -> (Vec<(Cell, usize)>, NamedValues) {
    let (spots, later) =
        inputs.split_at(inputs.partition_point(|&input| input < layout.spot_count()));
    let mut truths = (layout.spot_count()..).map(|input| later.binary_search(&input).is_ok());
    (pieces(layout, spots), expression::values_of(unknowns, &puzzle.board, &mut truths))
}

pub fn decode(puzzle: &Puzzle, model: &Assignment) -> Result<(Vec<(Cell, usize)>, NamedValues)> {
    let narrowed = Layout::narrowed(puzzle).map(|layout| layout.cells().len());
    Lowered::estimate_terms_on(puzzle, narrowed.unwrap_or(puzzle.board.cell_count()) as u64)?;
    let (layout, unknowns) = (Layout::new(puzzle), puzzle.unknowns()?);
    let inputs = 0..layout.spot_count() + expression::input_count(&unknowns) as u32;
    let inputs = Vec::from_iter(inputs.filter(|&input| model.holds(Layout::variable(input))));
    Ok(read(puzzle, &layout, &unknowns, &inputs))
}
