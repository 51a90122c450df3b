//! A puzzle as a typed model. The solutions of the model are the puzzle's, one to one.
//!
//! With `n` cells, numbered from 0 rank by rank from a1 and skipping holes, input `a * n + c + 1`
//! says that a piece of army `a` stands on cell `c`. The inputs of any named unknowns follow.
//!
//! The rows come in this order, which stored proofs depend on: the unknowns' domains; one piece to
//! a cell; each army's cells and number; the symmetry; and each rule in turn, with a gate where it
//! is first used. The expressions are the model's rules. `encodings/placement.md` has the detail.

mod attacks;
mod cliques;
mod exclusion;
mod gates;
mod layout;
mod narrow;
mod recognise;
mod words;

use std::rc::Rc;

pub use layout::{Layout, Spot};

use gates::{Builder, Signal};
use words::Spots;

use super::expression::{self, Compiled};
use crate::kernel::budget;
pub use crate::kernel::constraint::Gate;
use crate::kernel::constraint::{Constraint, Lit};
use crate::kernel::encode::{Affine, Flat, Forms};
use crate::kernel::error::{Result, ensure};
use crate::kernel::evaluate::Unknown;
pub use crate::kernel::model::Role;
use crate::kernel::model::{Bit, Linear, Model};
use crate::kernel::question::place::{Armies, Limits, Objective, Puzzle, Rule, Scoring};

/// Terms in the constraints of one question.
const MAX_TERMS: u64 = 120_000_000;
/// Roughly what the constraints hold for each term.
const BYTES_PER_TERM: u64 = 32;

/// A puzzle's model, with what it takes to read a solution.
#[derive(Clone)]
pub struct Lowered {
    pub layout: Layout,
    pub unknowns: Rc<[Unknown]>,
    pub model: Model,
    /// What a score stands for. The score is the model's goal, or else is by the armies' weights.
    pub scoring: Scoring,
    /// For a question in two stages: the numbers that make up the value of the first.
    pub chosen: Vec<Linear>,
}

/// The same in the flat form.
pub struct Encoded {
    pub layout: Layout,
    pub unknowns: Rc<[Unknown]>,
    pub flat: Flat,
    pub scoring: Scoring,
    /// The model's score is the second, plus the first times the score here.
    pub score_in_model: [i64; 2],
    pub chosen: Vec<Affine>,
}

impl Encoded {
    /// The variables that are no gates.
    pub fn input_count(&self) -> u32 {
        self.flat.system.variables - self.flat.gates.len() as u32
    }

    /// The constraint "the score is at least `floor`".
    pub fn demand(&self, floor: i64) -> Constraint {
        let weight = |spot| self.scoring.weights[self.layout.army(spot)];
        let terms =
            (0..self.layout.spot_count()).map(|spot| (Layout::variable(spot), weight(spot)));
        Constraint::new(terms.chain(self.scoring.terms.iter().copied()), Some(floor), None)
    }
}

impl Lowered {
    /// Over the cells of a layout, which may be [`Layout::narrowed`].
    pub fn new(puzzle: &Puzzle, layout: Layout) -> Result<Self> {
        budget::require(
            BYTES_PER_TERM * Self::estimate_terms_on(puzzle, layout.cell_count().into())?,
        )?;
        let (unknowns, mut scoring) = (puzzle.unknowns()?, puzzle.scoring()?);
        let inputs = layout.spot_count() as u64 + expression::input_count(&unknowns) as u64;
        ensure!(
            inputs <= MAX_TERMS,
            Input,
            "the unknowns have more than {MAX_TERMS} values in all"
        );
        let (mut model, mut chosen, mut recognised) =
            (Model::new(inputs as u32), Vec::new(), Vec::new());
        if !puzzle.expressions.is_empty() {
            let spots = Spots::new(puzzle, &layout, &mut model);
            let compiled =
                Compiled::new(&*puzzle.program()?, &puzzle.board, model, &spots, &unknowns)?;
            (model, chosen, recognised) =
                (compiled.model, compiled.chosen, spots.recognised.take());
            if let Some((goal, scale)) = compiled.goal {
                let sign = if puzzle.goal == Some(Objective::Fewest) { -1 } else { 1 };
                (model.goal, scoring) = (Some(goal.times(sign)), scoring.in_units_of(sign * scale));
            }
        }
        let mut builder = Builder { puzzle, layout, model };
        builder.add_armies();
        for tie in builder.layout.ties(puzzle.group()) {
            builder.push(Role::Symmetry, tie);
        }
        for rule in puzzle.rules.iter().chain(&recognised) {
            budget::poll()?;
            match (rule, exclusion::of(puzzle, rule)) {
                (_, Some((attackers, targets))) => builder.add_exclusion(attackers, targets),
                (Rule::Holds { within, armies, times }, _) => {
                    let cells = within.cells(&puzzle.board);
                    let pieces = cells.flat_map(|cell| builder.layout.pieces_on(armies, cell));
                    builder.push(Role::Rule, cardinality(pieces.collect(), *times));
                }
                _ => builder.add_attack_rule(rule),
            }
        }
        let Builder { layout, model, .. } = builder;
        Ok(Self { layout, unknowns, model, scoring, chosen })
    }

    /// The score, as a sum of the model's terms.
    pub fn score(&self) -> Linear {
        let weight = |spot| (Bit::input(spot), self.scoring.weights[self.layout.army(spot)]);
        let by_armies = || Linear::of_bits((0..self.layout.spot_count()).map(weight));
        self.model.goal.clone().unwrap_or_else(by_armies)
    }

    pub fn encode(self, forms: &Forms) -> Result<Encoded> {
        let Self { layout, unknowns, model, mut scoring, mut chosen } = self;
        let has_goal = model.goal.is_some();
        chosen.extend(model.goal.clone());
        let mut flat = Flat::new(model, forms, &chosen)?;
        let (mut chosen, mut score_in_model) = (std::mem::take(&mut flat.sums), [1, 0]);
        if let Some(Affine { terms, constant }) = chosen.pop_if(|_| has_goal) {
            (scoring, score_in_model[0]) = scoring.of_terms(&terms, constant)?;
            score_in_model[1] = constant;
        }
        Ok(Encoded { layout, unknowns, flat, scoring, score_in_model, chosen })
    }

    /// Roughly how many terms the rows will have if this many cells have variables, found without
    /// building them. Refuses too many.
    pub fn estimate_terms_on(puzzle: &Puzzle, cells: u64) -> Result<u64> {
        let armies = puzzle.armies.len() as u64;
        let of_rule = |rule: &Rule| {
            let within = rule.within().listed().count() as u64;
            let within = if rule.within().is_whole() { cells } else { within };
            within.saturating_mul(match exclusion::of(puzzle, rule) {
                Some((attackers, targets)) => exclusion::terms_per_cell(puzzle, attackers, targets),
                None => attacks::terms_per_cell(puzzle, rule),
            })
        };
        let ties = 2 * (puzzle.group().len() as u64 - 1).min(1);
        let terms =
            puzzle.rules.iter().map(of_rule).fold(cells * armies * (1 + ties), u64::saturating_add);
        ensure!(
            terms <= MAX_TERMS,
            Input,
            "the rules take about {terms} terms on {}, and the limit is {MAX_TERMS}: choose a smaller board",
            puzzle.board
        );
        Ok(terms)
    }
}

/// Whether the lines of some rule end at fixed pieces.
pub fn has_walls(puzzle: &Puzzle) -> bool {
    let mut exclusions = puzzle.rules.iter().filter_map(|rule| exclusion::of(puzzle, rule));
    exclusions.any(|(attackers, targets)| !exclusion::walls(puzzle, attackers, targets).is_empty())
}

/// "The number of true literals is within the limits."
fn cardinality(literals: Vec<Lit>, limits: Limits) -> Constraint {
    let clamp = |limit: u64| limit.min(literals.len() as u64 + 1) as i64;
    let lower = Some(clamp(limits.at_least)).filter(|&lower| lower > 0);
    Constraint::new(literals.iter().map(|&literal| (literal, 1)), lower, limits.at_most.map(clamp))
}

impl Builder<'_> {
    fn add_armies(&mut self) {
        let puzzle = self.puzzle;
        let per_cell = Limits::new(puzzle.filled.into(), Some(1));
        for placement in 0..puzzle.placement_count() {
            let all: Armies = puzzle.armies_in(placement).map(|army| army.0).collect();
            if all.len() > 1 || puzzle.filled {
                for cell in self.layout.cells().to_vec() {
                    let pieces = self.layout.pieces_on(&all, cell).collect();
                    self.push(Role::Rule, cardinality(pieces, per_cell));
                }
            }
        }
        for (index, army) in puzzle.armies.iter().enumerate() {
            let barred =
                self.layout.cells().iter().copied().filter(|&cell| !army.may_stand_on(cell));
            let barred: Vec<_> = barred.map(|cell| self.layout.piece_on(index, cell)).collect();
            if !barred.is_empty() {
                self.push(Role::Rule, Constraint::at_most(0, barred));
            }
            for &cell in &army.fixed {
                self.push(Role::Rule, Constraint::at_least(1, [self.layout.piece_on(index, cell)]));
            }
            if army.count != Limits::default() {
                self.push(
                    Role::Count,
                    cardinality(self.layout.pieces_of(index).collect(), army.count),
                );
            }
            if let Some(other) = army.as_many_as {
                let ours = self.layout.pieces_of(index).map(|variable| (variable, 1));
                let theirs = self.layout.pieces_of(other).map(|variable| (variable, -1));
                self.push(Role::Count, Constraint::new(ours.chain(theirs), Some(0), Some(0)));
            }
        }
    }

    /// "If `condition` holds, the number of true signals is within the limits."
    fn add_conditional(&mut self, condition: Signal, signals: &[Signal], limits: Limits) {
        let known = signals.iter().filter(|&&signal| signal == Signal::True).count() as i64;
        let literals: Vec<_> = signals.iter().filter_map(|signal| signal.literal()).collect();
        let open = literals.len() as i64;
        let remaining = |limit: u64| limit.min((known + open + 1) as u64) as i64 - known;
        let (lower, upper) = (remaining(limits.at_least), limits.at_most.map_or(open, remaining));
        let terms = || literals.iter().map(|&literal| (literal, 1));
        let guard = condition.literal();
        if lower > open || upper < 0 {
            let constraint =
                guard.map_or(Constraint::contradiction(), |guard| Constraint::at_most(0, [guard]));
            return self.push(Role::Rule, constraint);
        }
        if lower > 0 {
            let escape = guard.map(|guard| (!guard, lower));
            self.push(Role::Rule, Constraint::new(terms().chain(escape), Some(lower), None));
        }
        if let (0, Some(guard)) = (upper, guard) {
            literals
                .iter()
                .for_each(|&other| self.push(Role::Rule, Constraint::at_most(1, [guard, other])));
        } else if upper < open {
            let limit = guard.map_or(upper, |_| open);
            let pressure = guard.map(|guard| (guard, open - upper));
            self.push(Role::Rule, Constraint::new(terms().chain(pressure), None, Some(limit)));
        }
    }
}
