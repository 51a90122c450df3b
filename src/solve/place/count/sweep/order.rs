//! The order in which a sweep decides the variables. Any order gives the right result, but the
//! states grow exponentially with the decided cells that still share a constraint with an undecided
//! one.
//!
//! A straight sweep along the board suits short moves. Long leapers have sparse graphs, in which
//! growing the decided set greedily from some cell keeps far fewer open.

use crate::algo::bits::Bits;
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::model::place::{Layout, Model};
use crate::kernel::question::place::Puzzle;

/// A larger board is wide enough that no order beats a straight one by much.
const MAX_GREEDY_VARIABLES: usize = 400;
/// The most first cells that are tried.
const STARTS: usize = 24;
/// A straight sweep merges more states than its open cells suggest, by about this factor.
const STRAIGHT_ADVANTAGE: f64 = 16.0;

/// Component by component and cell by cell, each gate right after its last input. `rules` are the
/// constraints that tie cells together, over the first variable of each orbit.
pub fn order(puzzle: &Puzzle, model: &Model, rules: &[Constraint], component: &[u32]) -> Vec<Var> {
    let leader = |variable: Var| model.layout.leading_variable(puzzle.group(), variable);
    let mut pieces: Vec<_> = (0..model.layout.spot_count()).map(Layout::variable).collect();
    pieces.retain(|&variable| leader(variable) == variable);
    let place = straight_place(puzzle, &model.layout);
    pieces.sort_by_cached_key(|&variable| (component[variable.index()], place(variable)));
    // Gates stand for riders, whose lines keep nearly every cell open in any order.
    if model.gates.is_empty() && pieces.len() <= MAX_GREEDY_VARIABLES {
        pieces = improved(pieces, rules);
    }
    let mut turns = vec![0; model.system.variables as usize + 1];
    (0..).zip(&pieces).for_each(|(turn, &variable)| turns[variable.index()] = turn);
    let mut variables = pieces;
    for variable in Var::all(model.system.variables) {
        turns[variable.index()] = match model.gate(variable) {
            Some(inputs) => {
                variables.push(variable);
                inputs.iter().map(|input| turns[input.var().index()]).fold(0, u32::max)
            }
            None => turns[leader(variable).index()],
        };
    }
    variables.sort_by_key(|&variable| turns[variable.index()]);
    variables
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

fn improved(straight: Vec<Var>, rules: &[Constraint]) -> Vec<Var> {
    let count = straight.len();
    let mut place = vec![0; straight.iter().max().map_or(0, |last| last.index()) + 1];
    (0..).zip(&straight).for_each(|(at, &variable)| place[variable.index()] = at);
    let mut neighbours = vec![Bits::new(count, []); count];
    let members = |constraint: &Constraint| {
        Bits::new(count, constraint.terms().iter().map(|term| place[term.0.index()]))
    };
    // A cell that is barred has one value, and adds no states.
    let mut barred = Bits::new(count, []);
    let is_ban = |constraint: &&Constraint| {
        constraint.upper == Some(0) && constraint.terms().iter().all(|term| term.1 > 0)
    };
    rules.iter().filter(is_ban).for_each(|constraint| barred.add_all(&members(constraint)));
    for mut members in rules.iter().map(members) {
        members.drop_all(&barred);
        members.iter().for_each(|member| neighbours[member as usize].add_all(&members));
    }
    let in_turn = Growth::new(&neighbours).finish(|growth| growth.undecided.first());
    let is_dense = neighbours.iter().any(|others| others.len() as usize > count.max(64) / 2);
    // Growing one order takes about as long as sweeping so many states.
    let starts = ((in_turn.states / count.max(1).pow(2) as f64) as usize).min(STARTS);
    if starts == 0 || is_dense {
        return straight;
    }
    let from = |start: u32| {
        let mut growth = Growth::new(&neighbours);
        growth.decide(start);
        growth.finish(Growth::narrowest)
    };
    let greedy = (0..count as u32).step_by(count.div_ceil(starts)).map(from);
    match greedy.min_by(|a, b| a.states.total_cmp(&b.states)) {
        Some(best) if best.states * STRAIGHT_ADVANTAGE < in_turn.states => {
            best.order.iter().map(|&at| straight[at as usize]).collect()
        }
        _ => straight,
    }
}

/// An order in the making, over places in the straight order.
struct Growth<'a> {
    neighbours: &'a [Bits],
    order: Vec<u32>,
    undecided: Bits,
    /// The decided cells that have an undecided neighbour.
    open: Bits,
    /// The cells that have a decided neighbour.
    touched: Bits,
    /// A guess at the states so far.
    states: f64,
}

impl<'a> Growth<'a> {
    fn new(neighbours: &'a [Bits]) -> Self {
        let (none, undecided) = (Bits::new(neighbours.len(), []), Bits::full(neighbours.len()));
        Self {
            neighbours,
            order: vec![],
            undecided,
            open: none.clone(),
            touched: none,
            states: 0.0,
        }
    }

    fn decide(&mut self, cell: u32) {
        self.order.push(cell);
        self.undecided.remove(cell);
        self.open.insert(cell);
        self.touched.add_all(&self.neighbours[cell as usize]);
        for other in self.open.clone().iter() {
            if !self.neighbours[other as usize].meets(&self.undecided) {
                self.open.remove(other);
            }
        }
        let width = self.open.len().min(self.touched.shared(&self.undecided));
        self.states += f64::from(width).exp2();
    }

    /// The touched cell that touches the fewest new ones, and of those has the most open
    /// neighbours.
    fn narrowest(&self) -> Option<u32> {
        let mut fresh = self.undecided.clone();
        fresh.drop_all(&self.touched);
        self.undecided.iter().min_by_key(|&cell| {
            let others = &self.neighbours[cell as usize];
            (others.shared(&fresh), !others.shared(&self.open))
        })
    }

    fn finish(mut self, next: impl Fn(&Self) -> Option<u32>) -> Self {
        while let Some(cell) = next(&self) {
            self.decide(cell);
        }
        self
    }
}
