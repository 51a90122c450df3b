//! A puzzle as linear constraints. The solutions of the constraints are the placements, one to one.
//!
//! With `n` cells, numbered from 0 rank by rank from a1 and skipping holes, variable
//! `a * n + c + 1` says that a piece of army `a` stands on cell `c`. Each later variable is a gate:
//! an OR or a threshold of earlier literals, defined by an equivalence.
//!
//! The constraints come in this order, which stored proofs depend on: one piece to a cell; each
//! army's cells and number; the symmetry; the expressions, their gates first; each rule in turn,
//! with a gate's constraints where it is first used; and last, for a bound, the demand for a better
//! score. `encodings/placement.md` has the detail.

mod attacks;
mod cliques;
mod exclusion;
mod gates;
mod layout;
mod narrow;
mod pairs;
mod stated;
mod words;

pub use crate::kernel::constraint::Gate;
pub use layout::{Layout, Spot};

use gates::{Builder, Signal};
use stated::Stated;

use super::expression::Linear;
use crate::kernel::board::Transform;
use crate::kernel::budget;
use crate::kernel::constraint::{Constraint, Lit, System};
use crate::kernel::error::{Result, ensure};
use crate::kernel::question::place::{Armies, Limits, Puzzle, Rule, Scoring};

/// Terms in the constraints of one question.
const MAX_TERMS: u64 = 120_000_000;
/// Roughly what the constraints hold for each term.
const BYTES_PER_TERM: u64 = 32;

/// What a constraint is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Restricts the placement.
    Rule,
    /// Holds the number of an army's pieces.
    Count,
    /// Ties a cell to its image.
    Symmetry,
    /// Defines a gate.
    Gate,
    /// Follows from the other constraints, and is there to tighten the relaxation.
    Implied,
}

/// The constraints of a puzzle, with what a search needs to read them.
pub struct Model {
    pub layout: Layout,
    pub scoring: Scoring,
    pub system: System,
    /// The role of each constraint.
    pub roles: Vec<Role>,
    /// The gates, in the order of their variables.
    pub gates: Vec<Gate>,
    /// How many pieces each army has, as the constraints of [`Role::Count`] say.
    pub counts: Vec<Limits>,
    /// The transforms that map the question, apart from its `symmetry`, to itself.
    pub symmetries: Vec<Transform>,
    /// For a question in two stages: the numbers that make up the value of the first.
    pub chosen: Vec<Linear>,
}

impl Model {
    pub fn new(puzzle: &Puzzle) -> Result<Self> {
        budget::require(BYTES_PER_TERM * Self::estimate_terms(puzzle)?)?;
        Self::on(puzzle, Layout::new(puzzle))
    }

    /// The same over the cells of a layout, which may be [`Layout::narrowed`].
    pub fn on(puzzle: &Puzzle, layout: Layout) -> Result<Self> {
        budget::require(
            BYTES_PER_TERM * Self::estimate_terms_on(puzzle, layout.cell_count().into())?,
        )?;
        let stated = Stated::new(puzzle, &layout)?;
        let (scoring, chosen) = (stated.scoring(puzzle, &layout)?, stated.chosen());
        let (counts, symmetries) = (stated.counts.clone(), stated.symmetries.clone());
        let mut builder = Builder::new(puzzle, layout);
        builder.add_armies(&counts);
        builder
            .layout
            .ties(puzzle.group())
            .into_iter()
            .for_each(|tie| builder.push(Role::Symmetry, tie));
        stated.add_to(&mut builder);
        for rule in &puzzle.rules {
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
        let Builder { layout, constraints, roles, gates, .. } = builder;
        let system = System { variables: layout.spot_count() + gates.len() as u32, constraints };
        Ok(Self { layout, scoring, system, roles, gates, counts, symmetries, chosen })
    }

    /// Roughly how many terms the constraints will have, found without building them. Refuses too
    /// many.
    pub fn estimate_terms(puzzle: &Puzzle) -> Result<u64> {
        Self::estimate_terms_on(puzzle, puzzle.board.cell_count() as u64)
    }

    /// The same if only so many cells have variables.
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

    /// The constraint "the score is at least `floor`".
    pub fn demand(&self, floor: i64) -> Constraint {
        let weight = |spot| self.scoring.weights[self.layout.army(spot)];
        let terms =
            (0..self.layout.spot_count()).map(|spot| (Layout::variable(spot), weight(spot)));
        Constraint::new(terms.chain(self.scoring.terms.iter().copied()), Some(floor), None)
    }
}

/// "The number of true literals is within the limits."
fn cardinality(literals: Vec<Lit>, limits: Limits) -> Constraint {
    let clamp = |limit: u64| limit.min(literals.len() as u64 + 1) as i64;
    let lower = Some(clamp(limits.at_least)).filter(|&lower| lower > 0);
    Constraint::new(literals.iter().map(|&literal| (literal, 1)), lower, limits.at_most.map(clamp))
}

impl Builder<'_> {
    fn add_armies(&mut self, counts: &[Limits]) {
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
            if counts[index] != Limits::default() {
                self.push(
                    Role::Count,
                    cardinality(self.layout.pieces_of(index).collect(), counts[index]),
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
