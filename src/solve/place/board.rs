//! The front end for boards: a puzzle as a typed model and then, once an engine needs it, as a flat
//! [`Problem`].

use std::rc::Rc;
use std::sync::Arc;

use super::problem::{Army, Problem};
use super::structure::{self, Counts, Derivation};
use super::symmetries;
use crate::algo::forms;
use crate::kernel::board::Symmetry;
use crate::kernel::constraint::Var;
use crate::kernel::encode::{Affine, Flat, Forms};
use crate::kernel::error::Result;
use crate::kernel::evaluate::Unknown;
use crate::kernel::graph::{Layout, Subset};
use crate::kernel::lower::expression::{self, Input};
use crate::kernel::lower::place::{self, Encoded, Lowered, Spot};
use crate::kernel::model::Model;
use crate::kernel::question::place::{Limits, Puzzle};
use crate::run::Run;
use crate::sat::encode;
use crate::solve::Solution;

/// Roughly what the constraints and the searches hold for each term of the flat form.
const BYTES_PER_TERM: u64 = 48;
/// So many evenly spaced cells make a line.
const LEAST_LINE: usize = 5;

/// The model, without the cells that fixed pieces keep empty.
pub fn lower(puzzle: &Puzzle, run: &Run) -> Result<Lowered> {
    let narrowed = place::Layout::narrowed(puzzle);
    let cells = narrowed.as_ref().map_or(puzzle.board.cell_count(), |layout| layout.cells().len());
    run.require_memory(Lowered::estimate_terms_on(puzzle, cells as u64)? * BYTES_PER_TERM)?;
    Lowered::new(puzzle, narrowed.unwrap_or_else(|| place::Layout::new(puzzle)))
}

/// The flat form, with its structure found.
pub fn encode(
    puzzle: &Puzzle,
    mut lowered: Lowered,
    choose: fn(&mut Model) -> Forms,
    run: &Run,
) -> Result<(Encoded, Derivation, Counts)> {
    run.require_memory(forms::flat_size(&lowered.model).saturating_mul(BYTES_PER_TERM / 4))?;
    let forms = choose(&mut lowered.model);
    let mut encoded = lowered.encode(&forms)?;
    let (derivation, counts) = structure::restate(puzzle, &mut encoded, forms)?;
    Ok((encoded, derivation, counts))
}

/// Leads from true inputs back to pieces and values.
#[derive(Clone)]
pub struct Reader<'a> {
    puzzle: &'a Puzzle,
    pub layout: Arc<place::Layout>,
    unknowns: Rc<[Unknown]>,
}

impl<'a> Reader<'a> {
    pub fn new(puzzle: &'a Puzzle, lowered: &Lowered) -> Self {
        Self { puzzle, layout: lowered.layout.clone().into(), unknowns: lowered.unknowns.clone() }
    }

    pub fn solution(&self, inputs: &[Spot]) -> Solution {
        let (pieces, values) =
            encode::place::read(self.puzzle, &self.layout, &self.unknowns, inputs);
        Solution::Placement(pieces, values)
    }
}

/// A flat problem, with what leads from it back to the model.
pub struct Flattened {
    /// With the goal left as it is, though the puzzle may have a value to reach.
    pub problem: Problem,
    pub derivation: Derivation,
    /// The terms of a score that is not by armies, which a value to reach does not take away.
    pub worth: Vec<(Var, i64)>,
    /// The symmetries of all but the expressions.
    pub candidates: Subset,
    /// The model's score is the second, plus the first times the problem's.
    pub score_in_model: [i64; 2],
    /// For a question in two stages: the numbers that make up the value of the first.
    pub chosen: Vec<Affine>,
}

impl Flattened {
    /// The score that the puzzle asks to reach, if it does.
    pub fn aim(&self, puzzle: &Puzzle) -> Option<i64> {
        Some(self.problem.goal.as_ref()?.reaching(puzzle.reach?))
    }

    /// With any value to reach as a constraint, and then no goal.
    pub fn reaching(mut self, puzzle: &Puzzle) -> Self {
        if let Some(floor) = self.aim(puzzle) {
            self.problem = self.problem.reaching(floor);
        }
        self
    }
}

/// The problem of a puzzle, with any value to reach as a constraint.
pub fn problem(puzzle: &Puzzle, run: &Run) -> Result<Problem> {
    Ok(flatten(puzzle, lower(puzzle, run)?, run)?.reaching(puzzle).problem)
}

/// Where each input lies. One of an unknown is at the first cell that it speaks of, or else in a row.
pub fn positions(puzzle: &Puzzle, layout: place::Layout, unknowns: &[Unknown]) -> Layout<'static> {
    let position_of = puzzle.board.positions();
    let position = |(place, input): (u32, Input)| {
        let cell = input.keys.iter().chain([&input.value]).find_map(|value| value.first_point());
        cell.and_then(|point| point.nearest_cell(&puzzle.board)).map_or((place, 0), &position_of)
    };
    let later = Vec::from_iter((0..).zip(expression::inputs(unknowns)).map(position));
    Layout::new(move |input: Spot| match input.checked_sub(layout.spot_count()) {
        None => position_of(layout.cell(input)),
        Some(place) => later[place as usize],
    })
}

/// For each army: whether expressions clear whole lines of it, as a rider's attacks would.
fn keeps_to_lines(puzzle: &Puzzle, layout: &place::Layout, flat: &Flat) -> Vec<bool> {
    let (mut found, position_of) = (vec![false; puzzle.armies.len()], puzzle.board.positions());
    let rules = flat.system.constraints.iter().filter(|_| !puzzle.expressions.is_empty());
    for rule in rules.filter(|rule| matches!(rule.upper, Some(0 | 1))) {
        let spots = rule.terms().iter().filter(|term| term.1 == 1).map(|x| x.0.number() - 1);
        let spots = Vec::from_iter(spots.take(LEAST_LINE).filter(|&x| x < layout.spot_count()));
        let step = |pair: &[Spot]| {
            let [a, b] = [pair[0], pair[1]].map(|spot| position_of(layout.cell(spot)));
            (b.0.wrapping_sub(a.0), b.1.wrapping_sub(a.1))
        };
        if spots.len() == LEAST_LINE
            && layout.army(spots[0]) == layout.army(spots[LEAST_LINE - 1])
            && spots.windows(2).all(|pair| step(pair) == step(&spots))
        {
            found[layout.army(spots[0])] = true;
        }
    }
    found
}

pub fn flatten(puzzle: &Puzzle, lowered: Lowered, run: &Run) -> Result<Flattened> {
    flatten_by(puzzle, lowered, forms::choose, run)
}

pub fn flatten_by(
    puzzle: &Puzzle,
    lowered: Lowered,
    choose: fn(&mut Model) -> Forms,
    run: &Run,
) -> Result<Flattened> {
    let (permutations, candidates) = symmetries::of(puzzle, &lowered);
    let (encoded, derivation, counts) = encode(puzzle, lowered, choose, run)?;
    let inputs = encoded.input_count();
    let Encoded { layout, unknowns, flat, scoring, score_in_model, chosen } = encoded;
    let (cells, spots) = (layout.cell_count(), layout.spot_count());

    let keeps_to_lines = keeps_to_lines(puzzle, &layout, &flat);
    let armies = (0..).zip(&puzzle.armies).map(|(index, army)| Army {
        spots: index * cells..(index + 1) * cells,
        limits: counts.limits[index as usize],
        as_many_as: counts.as_many_as[index as usize],
        weight: scoring.weights[index as usize],
        rides: !army.rides(&puzzle.board).is_empty() || keeps_to_lines[index as usize],
        leaps: army
            .leaps(&puzzle.board)
            .iter()
            .filter(|_| puzzle.board.is_flat())
            .map(|leap| (leap.rows, leap.cols))
            .collect(),
    });
    // To the engines, the unknowns' inputs are one more army, of any number.
    let (limits, leaps) = (Limits::default(), Vec::new());
    let rest =
        Army { spots: spots..inputs, limits, as_many_as: None, weight: 0, rides: false, leaps };
    let armies = armies.chain((spots < inputs || spots == 0).then_some(rest)).collect();

    let problem = Problem {
        system: flat.system,
        roles: flat.roles,
        gates: flat.gates,
        armies,
        goal: puzzle.goal.map(|_| scoring),
        permutations: Arc::new(permutations),
        may_hide_symmetries: puzzle.board.wrap().is_some() || puzzle.board.graph().is_some(),
        demanded: Symmetry::subgroup(puzzle.symmetry),
        layout: Arc::new(positions(puzzle, layout, &unknowns)),
    };
    let worth = problem.goal.iter().flat_map(|scoring| scoring.terms.clone()).collect();
    Ok(Flattened { problem, worth, derivation, candidates, score_in_model, chosen })
}
