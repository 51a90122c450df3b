//! A puzzle as input to the sweep over linear constraints, mostly along the board's longer side.
//!
//! Each orbit of the puzzle's symmetry is one variable. For kings and leapers few constraints are
//! open at once, whatever the rules and however long the board.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::algo::frontier::linear::{LinearSweep, Plan, WORK_PER_STATE};
use crate::algo::frontier::{Best, order};
use crate::kernel::board::Transform;
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::error::Result;
use crate::kernel::model::place::{Layout, Model, Role, Spot};
use crate::kernel::question::place::Puzzle;
use crate::run::Run;

/// A larger model is not even planned for.
const MAX_VARIABLES: u32 = 1 << 20;
/// A line's pieces are written out for each of its cells, which suits only a small board.
const MAX_WRITTEN_SPOTS: u32 = 1 << 10;

pub struct Sweep<'a> {
    layout: &'a Layout,
    group: &'a [Transform],
    plan: Plan,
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

/// The first variable of each orbit, cell by cell; and each gate, if they are wanted, right after
/// its last input.
fn straight_order(puzzle: &Puzzle, model: &Model, has_gates: bool) -> Vec<Var> {
    let leader = |variable| model.layout.leading_variable(puzzle.group(), variable);
    let mut order: Vec<_> = Var::all(model.layout.spot_count()).collect();
    order.retain(|&variable| leader(variable) == variable);
    let place = straight_place(puzzle, &model.layout);
    order.sort_by_cached_key(|&variable| place(variable));
    let mut steps = vec![0; model.system.variables as usize + 1];
    (0..).zip(&order).for_each(|(step, variable)| steps[variable.index()] = step);
    for variable in Var::all(model.system.variables).filter(|_| has_gates) {
        steps[variable.index()] = match model.gate(variable) {
            Some(inputs) => {
                order.push(variable);
                inputs.iter().map(|input| steps[input.var().index()]).fold(0, u32::max)
            }
            None => steps[leader(variable).index()],
        };
    }
    order.sort_by_key(|variable| steps[variable.index()]);
    order
}

/// Where a sweep along the board's longer side first meets a variable's orbit.
fn straight_place(puzzle: &Puzzle, layout: &Layout) -> impl Fn(Var) -> Option<(u32, u32)> {
    let board = &puzzle.board;
    // Both ends of a ring are open at once, so it is twice as wide to sweep along.
    let by_files = board.cols() * (1 + u32::from(board.wraps_ranks()))
        > board.rows() * (1 + u32::from(board.wraps_files()));
    move |variable| {
        let orbit = layout.orbit(puzzle.group(), Layout::spot_of(variable));
        let cells = orbit.into_iter().map(|spot| layout.cell(spot));
        cells.map(|cell| if by_files { (cell.col, cell.row) } else { (cell.row, cell.col) }).min()
    }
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
        let mut order = order::by_component(straight_order(puzzle, model, has_gates), &constraints);
        // Gates stand for riders, whose lines keep nearly every cell open in any order.
        if model.gates.is_empty() {
            order = order::narrowed(order, &constraints);
        }
        constraints.extend(merged_constraints(model, group, &[Role::Count]));
        let weight = |variable| match model.gate(variable) {
            Some(_) => 0,
            None => model.score(&layout.orbit(group, Layout::spot_of(variable))),
        };
        Some(Self { layout, group, plan: Plan::new(&constraints, &order, weight)? })
    }

    /// Roughly the nanoseconds that a sweep takes for each state of its widest layer.
    pub fn cost_per_state(&self) -> u64 {
        WORK_PER_STATE * self.plan.steps().min(256) as u64
    }

    /// Sweeps the placements that score at least `floor`, unless a layer passes `max_states`.
    pub fn run(
        &self,
        floor: Option<i64>,
        max_states: usize,
        traces: bool,
        run: &Run,
    ) -> Result<Swept> {
        let mut sweep = self.start(traces);
        sweep.raise_floor(floor);
        if !sweep.advance(u64::MAX, max_states, run)? {
            return Ok(Swept::TooWide);
        }
        Ok(sweep.best().map_or(Swept::NoSolution, |(best, chosen)| {
            Swept::Solved(best, self.placement(&chosen))
        }))
    }

    /// A sweep to be advanced a little at a time.
    pub fn start(&self, traces: bool) -> Box<dyn LinearSweep> {
        self.plan.start(traces)
    }

    /// The spots that a solution's true variables fill, in order.
    pub fn placement(&self, chosen: &[Var]) -> Vec<Spot> {
        let spots = chosen.iter().map(|&variable| Layout::spot_of(variable));
        let pieces = spots.filter(|&spot| spot < self.layout.spot_count());
        let mut spots: Vec<_> =
            pieces.flat_map(|spot| self.layout.orbit(self.group, spot)).collect();
        spots.sort_unstable();
        spots
    }
}
