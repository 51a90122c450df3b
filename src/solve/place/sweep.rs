//! A problem as a programme for the sweep and the model counter, in the order of its layout.
//!
//! Each orbit of the demanded symmetry is one variable. For kings and leapers few constraints are
//! open at once, whatever the rules and however long the board.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::problem::{Problem, variable};
use crate::algo::frontier::order;
use crate::algo::program::{Program, renamed};
use crate::kernel::constraint::{Constraint, Lit, System, Var};
use crate::kernel::lower::place::{Role, Spot};

pub const METHOD: &str = "row sweep";
/// A sweep with more states in a layer gives way to a search.
pub const MAX_STATES: usize = 1 << 22;
/// A larger problem is not even planned for.
const MAX_VARIABLES: u32 = 1 << 20;
/// A line's pieces are written out for each of its cells, which suits only a small board.
const MAX_WRITTEN_SPOTS: u32 = 1 << 10;

/// The first variable of a spot's orbit. A gate stands for itself.
fn leader(problem: &Problem, of: Var) -> Var {
    problem.spot(of).map_or(of, |spot| variable(problem.leader(problem.demanded, spot)))
}

/// The constraints with one of the roles, over the first variable of each orbit and without
/// repeats.
fn merged_constraints(problem: &Problem, roles: &[Role]) -> Vec<Constraint> {
    let merged = |(_, _, constraint)| renamed(constraint, |variable| leader(problem, variable));
    let mut seen = FxHashSet::default();
    let constraints =
        problem.constraints().filter(|constraint| roles.contains(&constraint.1)).map(merged);
    constraints.filter(|constraint| seen.insert(constraint.clone())).collect()
}

/// The rules with each gate written out, if gates only stand for "any of these pieces" in
/// constraints that need one. A cell is then settled by its first attacker, and need not wait for
/// the end of a line.
fn without_gates(problem: &Problem) -> Option<Vec<Constraint>> {
    let spots = problem.spot_count();
    let is_piece = |literal: Lit| literal.is_positive() && literal.var().number() <= spots;
    let written_out = |constraint: Constraint| {
        if constraint.terms().iter().all(|term| is_piece(term.0.into())) {
            return Some(constraint);
        }
        (constraint.lower == Some(1) && constraint.upper.is_none()).then_some(())?;
        let mut pieces = BTreeSet::new();
        for (variable, weight) in constraint.terms() {
            for &input in problem.gate(*variable).unwrap_or(&[variable.positive()]) {
                (*weight > 0 && is_piece(input)).then_some(())?;
                pieces.insert(leader(problem, input.var()));
            }
        }
        Some(Constraint::at_least(1, pieces))
    };
    let scores_gates = problem.objective().any(|term| !is_piece(term.0.into()) && term.1 != 0);
    if spots > MAX_WRITTEN_SPOTS || scores_gates {
        return None;
    }
    merged_constraints(problem, &[Role::Rule]).into_iter().map(written_out).collect()
}

/// The first variable of each orbit, cell by cell; and each gate, if they are wanted, right after
/// its last input.
fn straight_order(problem: &Problem, has_gates: bool) -> Vec<Var> {
    let mut leaders: Vec<_> = problem.spots().collect();
    leaders.retain(|&spot| problem.leader(problem.demanded, spot) == spot);
    leaders.sort_by_cached_key(|&spot| {
        let orbit = problem.permutations.orbit(problem.demanded, spot);
        orbit.map(|spot| problem.layout.position(spot)).min()
    });
    let mut order: Vec<_> = leaders.into_iter().map(variable).collect();
    let mut steps = vec![0; problem.system.variables as usize + 1];
    (0..).zip(&order).for_each(|(step, variable)| steps[variable.index()] = step);
    for variable in Var::all(problem.system.variables).filter(|_| has_gates) {
        steps[variable.index()] = match problem.definition(variable) {
            Some(gate) => {
                order.push(variable);
                gate.inputs.iter().map(|input| steps[input.var().index()]).fold(0, u32::max)
            }
            None => steps[leader(problem, variable).index()],
        };
    }
    order.sort_by_key(|variable| steps[variable.index()]);
    order
}

/// All the variables, for the checker: rank by rank or file by file, with each gate straight after its last input.
pub fn checkable_orders(problem: &Problem) -> [Vec<Var>; 2] {
    [false, true].map(|by_files| {
        let position = |spot| match problem.layout.position(spot) {
            (row, col) if by_files => (col, row),
            by_ranks => by_ranks,
        };
        let mut keys = Vec::from_iter(problem.spots().map(|spot| (position(spot), spot)));
        for gate in &problem.gates {
            let last = gate.inputs.iter().map(|input| keys[input.var().index() - 1]).max();
            keys.push(last.unwrap_or_default());
        }
        let mut order = Vec::from_iter(Var::all(problem.system.variables));
        order.sort_by_key(|each| keys[each.index() - 1]);
        order
    })
}

/// A programme whose solutions are the problem's placements, one to one and with the same scores.
pub struct Reduced {
    pub program: Program,
    /// What its variables are called in the problem.
    names: Vec<Var>,
    /// Whether another order may suit a sweep better. Gates stand mostly for riders, whose lines
    /// keep nearly every cell open in any order.
    pub may_reorder: bool,
}

impl Reduced {
    /// `None` if the problem is too large.
    pub fn new(problem: &Problem) -> Option<Self> {
        if problem.system.variables > MAX_VARIABLES {
            return None;
        }
        let (mut constraints, has_gates) = match without_gates(problem) {
            Some(constraints) => (constraints, false),
            None => (merged_constraints(problem, &[Role::Rule, Role::Gate]), true),
        };
        let names = order::by_component(straight_order(problem, has_gates), &constraints);
        constraints.extend(merged_constraints(problem, &[Role::Count]));

        let places = order::places(&names);
        let own = |variable: Var| Var::FIRST.offset(places[variable.index()] as u32);
        constraints.iter_mut().for_each(|constraint| *constraint = renamed(constraint, own));
        let mut weights = vec![0; names.len() + 1];
        for (variable, weight) in problem.objective().filter(|term| term.1 != 0) {
            weights[own(leader(problem, variable)).index()] += weight;
        }
        let system = System { variables: names.len() as u32, constraints };
        let may_reorder = problem.gates.is_empty();
        Some(Self { program: Program { system, weights }, names, may_reorder })
    }

    /// What a variable of the programme is called in the problem.
    pub fn name(&self, variable: Var) -> Var {
        self.names[variable.index() - 1]
    }

    /// The spots that a solution's true variables fill, in order.
    pub fn placement(&self, problem: &Problem, chosen: &[Var]) -> Vec<Spot> {
        let leaders = chosen.iter().filter_map(|&variable| problem.spot(self.name(variable)));
        let mut spots: Vec<_> =
            leaders.flat_map(|spot| problem.orbit(problem.demanded, spot)).collect();
        spots.sort_unstable();
        spots
    }
}
