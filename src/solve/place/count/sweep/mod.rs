//! The row sweep: the variables are decided one at a time, mostly along the board's longer side.
//!
//! All that the decided variables mean for the others is the partial sum of each constraint that
//! has some of both. So that is the state, and placements that agree on it are counted together.
//! For kings and leapers few constraints are open at once, whatever the rules and however long the
//! board.

mod order;
mod plan;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::algo::frontier::layer::{Best, Layer};
use crate::algo::graph::components;
use crate::kernel::board::Transform;
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::error::Result;
use crate::kernel::model::place::{Layout, Model, Role, Spot};
use crate::kernel::question::place::Puzzle;
use crate::run::Run;
use plan::{MAX_WORDS, Turn};

/// A larger model is not even planned for.
const MAX_VARIABLES: u32 = 1 << 20;
/// A line's pieces are written out for each of its cells, which suits only a small board.
const MAX_WRITTEN_SPOTS: u32 = 1 << 10;
/// What following one state through one turn takes.
const WORK_PER_STATE: u64 = 50;

pub struct Sweep<'a> {
    layout: &'a Layout,
    group: &'a [Transform],
    turns: Vec<Turn>,
    words: usize,
}

/// How a sweep ended.
pub enum Swept {
    TooWide,
    NoSolution,
    /// With one of the best placements, if it was asked for.
    Solved(Best, Vec<Spot>),
}

/// The constraints with one of the roles, over the first variable of each orbit and without
/// repeats.
fn merged_constraints(model: &Model, group: &[Transform], roles: &[Role]) -> Vec<Constraint> {
    let leader = |variable: Var| match model.gate(variable) {
        Some(_) => variable,
        None => model.layout.leading_variable(group, variable),
    };
    let merged = |(_, _, constraint): (_, _, &Constraint)| {
        let terms = constraint.terms().iter().map(|&(variable, weight)| (leader(variable), weight));
        Constraint::new(terms, constraint.lower, constraint.upper)
    };
    let mut seen = FxHashSet::default();
    let constraints =
        model.constraints().filter(|constraint| roles.contains(&constraint.1)).map(merged);
    constraints.filter(|constraint| seen.insert(constraint.clone())).collect()
}

/// The rules with each gate written out, if gates only stand for "any of these pieces" in
/// constraints that need one. A cell is then settled by its first attacker, and need not wait for
/// the end of a line.
fn without_gates(model: &Model, group: &[Transform]) -> Option<Vec<Constraint>> {
    let spots = model.layout.spot_count();
    let is_piece = |literal: Lit| literal.is_positive() && literal.var().number() <= spots;
    let written_out = |constraint: Constraint| {
        if constraint.terms().iter().all(|term| is_piece(term.0.into())) {
            return Some(constraint);
        }
        (constraint.lower == Some(1) && constraint.upper.is_none()).then_some(())?;
        let mut pieces = BTreeSet::new();
        for (variable, weight) in constraint.terms() {
            for &input in model.gate(*variable).unwrap_or(&[variable.positive()]) {
                (*weight > 0 && is_piece(input)).then_some(())?;
                pieces.insert(model.layout.leading_variable(group, input.var()));
            }
        }
        Some(Constraint::at_least(1, pieces))
    };
    (spots <= MAX_WRITTEN_SPOTS).then_some(())?;
    merged_constraints(model, group, &[Role::Rule]).into_iter().map(written_out).collect()
}

impl<'a> Sweep<'a> {
    /// `None` if too many constraints are open at once.
    pub fn new(puzzle: &'a Puzzle, model: &'a Model) -> Option<Self> {
        let (layout, group) = (&model.layout, puzzle.group());
        (model.system.variables <= MAX_VARIABLES).then_some(())?;
        let (mut constraints, has_gates) = match without_gates(model, group) {
            Some(constraints) => (constraints, false),
            None => (merged_constraints(model, group, &[Role::Rule, Role::Gate]), true),
        };
        let pairs = constraints.iter().flat_map(|constraint| constraint.terms().windows(2));
        let edges = pairs.map(|pair| [pair[0].0.number(), pair[1].0.number()]);
        let component = components(model.system.variables as usize + 1, edges);
        let mut turn_of = vec![0; component.len()];
        let mut turns = Vec::new();
        for variable in order::order(puzzle, model, &constraints, &component) {
            let spot = Some(Layout::spot_of(variable)).filter(|_| model.gate(variable).is_none());
            if spot.is_none() && !has_gates {
                continue;
            }
            turn_of[variable.index()] = turns.len();
            let weight = spot.map_or(0, |spot| model.score(&layout.orbit(group, spot)));
            turns.push(Turn::new(variable, weight));
        }
        constraints.extend(merged_constraints(model, group, &[Role::Count]));
        let words = plan::add_constraints(&mut turns, &constraints, &turn_of)?;
        Some(Self { layout, group, turns, words })
    }

    /// Roughly the nanoseconds that a sweep takes for each state of its widest layer.
    pub fn cost_per_state(&self) -> u64 {
        WORK_PER_STATE * self.turns.len().min(256) as u64
    }

    /// Sweeps the placements that score at least `floor`, unless a layer passes `max_states`.
    pub fn run(
        &self,
        floor: Option<i64>,
        max_states: usize,
        traces: bool,
        run: &Run,
    ) -> Result<Swept> {
        match self.words {
            1 => self.run_with::<1>(floor, max_states, traces, run),
            2 => self.run_with::<2>(floor, max_states, traces, run),
            3 => self.run_with::<3>(floor, max_states, traces, run),
            _ => self.run_with::<MAX_WORDS>(floor, max_states, traces, run),
        }
    }

    fn run_with<const WORDS: usize>(
        &self,
        floor: Option<i64>,
        max_states: usize,
        traces: bool,
        run: &Run,
    ) -> Result<Swept> {
        let (mut layer, mut next) = (Layer::start([0u64; WORDS], 0), Layer::empty());
        let mut obtainable: i64 = self.turns.iter().map(|turn| turn.weight.max(0)).sum();
        // For each turn and state: twice the place of the state before it, plus the value taken.
        let (mut trail, mut trail_bytes) = (Vec::new(), 0);
        for turn in &self.turns {
            if layer.entries.len() > max_states {
                return Ok(Swept::TooWide);
            }
            run.require_memory(layer.bytes() + trail_bytes)?;
            obtainable -= turn.weight.max(0);
            let mut origins = Vec::new();
            next.clear();
            for (place, (state, score, ways)) in layer.entries.iter().enumerate() {
                if place % (1 << 14) == 0 {
                    run.check()?;
                }
                for value in 0..2 {
                    let score = score + turn.weight * value as i64;
                    if floor.is_none_or(|floor| score + obtainable >= floor)
                        && let Some(state) = turn.apply(*state, value)
                        && let Some(new) = next.add(state, score, ways).filter(|_| traces)
                    {
                        origins.resize(next.entries.len(), 0);
                        origins[new] = (2 * place + value) as u32;
                    }
                }
            }
            trail_bytes += 4 * origins.capacity() as u64;
            trail.extend(traces.then_some(origins));
            std::mem::swap(&mut layer, &mut next);
        }
        Ok(layer
            .best(|_| true)
            .map_or(Swept::NoSolution, |best| Swept::Solved(best, self.trace(&trail))))
    }

    /// Follows the trail back from the one state that is left when every constraint is closed.
    fn trace(&self, trail: &[Vec<u32>]) -> Vec<Spot> {
        let (mut spots, mut place) = (Vec::new(), 0);
        for (turn, origins) in self.turns.iter().zip(trail).rev() {
            let spot = Layout::spot_of(turn.variable);
            if origins[place] % 2 == 1 && spot < self.layout.spot_count() {
                spots.extend(self.layout.orbit(self.group, spot));
            }
            place = origins[place] as usize / 2;
        }
        spots.sort_unstable();
        spots
    }
}
