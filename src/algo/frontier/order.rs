//! The order in which a sweep decides the variables. Any order gives the right result, but the
//! states grow exponentially with the decided variables that still share a constraint with an
//! undecided one.
//!
//! The caller gives a straight order, such as along a strip, which suits local constraints. Where
//! they are sparse and reach far, growing the decided set greedily keeps far fewer open.

use crate::algo::bits::Bits;
use crate::algo::graph::components;
use crate::algo::program::Program;
use crate::kernel::constraint::{Constraint, Var};

/// A larger system is wide enough that no order beats a straight one by much.
const MAX_GREEDY_VARIABLES: usize = 400;
/// The most first variables that are tried.
const STARTS: usize = 24;
/// A straight sweep merges more states than its open variables suggest, by about this factor.
const STRAIGHT_ADVANTAGE: f64 = 16.0;

/// For each variable, its place in the order.
pub fn places(order: &[Var]) -> Vec<usize> {
    let mut places = vec![0; order.iter().max().map_or(0, |last| last.index()) + 1];
    order.iter().enumerate().for_each(|(place, variable)| places[variable.index()] = place);
    places
}

/// The same order within each set of variables that the rules tie together, one set after another.
pub fn by_component(mut order: Vec<Var>, rules: &[Constraint]) -> Vec<Var> {
    let pairs = rules.iter().flat_map(|rule| rule.terms().windows(2));
    let edges = pairs.map(|pair| [pair[0].0.number(), pair[1].0.number()]);
    let component = components(places(&order).len(), edges);
    order.sort_by_key(|variable| component[variable.index()]);
    order
}

/// Before each step: the decided variables that share a constraint with an undecided one.
pub(super) fn open_variables(program: &Program, order: &[Var]) -> Vec<u32> {
    let places = places(order);
    let mut open_until = Vec::from_iter(0..order.len());
    for constraint in &program.system.constraints {
        let steps = || constraint.terms().iter().map(|term| places[term.0.index()]);
        let last = steps().max().unwrap_or(0);
        steps().for_each(|step| open_until[step] = open_until[step].max(last));
    }
    let mut closing = vec![0; order.len()];
    open_until.into_iter().for_each(|step| closing[step] += 1);
    let before = |open: &mut u32, closed: u32| Some(std::mem::replace(open, *open + 1 - closed));
    closing.into_iter().scan(0, before).collect()
}

/// Roughly the most nanoseconds that [`narrowed`] takes.
pub(super) fn narrowing_work(program: &Program) -> u64 {
    let count = program.system.variables as usize;
    if count > MAX_GREEDY_VARIABLES { 0 } else { (8 * STARTS * count * count) as u64 }
}

/// A greedy order, if that is clearly narrower than the order of the variables.
pub(super) fn narrowed(program: &Program) -> Option<Vec<Var>> {
    let count = program.system.variables as usize;
    if count > MAX_GREEDY_VARIABLES {
        return None;
    }
    let mut neighbours = vec![Bits::new(count, []); count];
    let members = |constraint: &Constraint| {
        Bits::new(count, constraint.terms().iter().map(|term| term.0.number() - 1))
    };
    // A variable that is barred has one value, and adds no states.
    let mut barred = Bits::new(count, []);
    let is_ban = |constraint: &&Constraint| {
        constraint.upper == Some(0) && constraint.terms().iter().all(|term| term.1 > 0)
    };
    let rules = &program.system.constraints;
    rules.iter().filter(is_ban).for_each(|constraint| barred.add_all(&members(constraint)));
    // A sum over much of the system is open in any order.
    let is_local = |constraint: &&Constraint| constraint.terms().len() < count.max(96) / 3;
    for mut members in rules.iter().filter(is_local).map(members) {
        members.drop_all(&barred);
        members.iter().for_each(|member| neighbours[member as usize].add_all(&members));
    }
    let in_order = Growth::new(&neighbours).finish(|growth| growth.undecided.first());
    let is_dense = neighbours.iter().any(|others| others.len() as usize > count.max(64) / 2);
    // Growing one order takes about as long as sweeping so many states.
    let starts = ((in_order.states / count.max(1).pow(2) as f64) as usize).min(STARTS);
    if starts == 0 || is_dense {
        return None;
    }
    let from = |start: u32| {
        let mut growth = Growth::new(&neighbours);
        growth.decide(start);
        growth.finish(Growth::narrowest)
    };
    let greedy = (0..count as u32).step_by(count.div_ceil(starts)).map(from);
    let best = greedy.min_by(|a, b| a.states.total_cmp(&b.states))?;
    let is_narrower = best.states * STRAIGHT_ADVANTAGE < in_order.states;
    is_narrower.then(|| best.order.iter().map(|&place| Var::FIRST.offset(place)).collect())
}

/// An order in the making, over places in the straight order.
struct Growth<'a> {
    neighbours: &'a [Bits],
    order: Vec<u32>,
    undecided: Bits,
    /// The decided variables that have an undecided neighbour.
    open: Bits,
    /// The variables that have a decided neighbour.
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

    fn decide(&mut self, variable: u32) {
        self.order.push(variable);
        self.undecided.remove(variable);
        self.open.insert(variable);
        self.touched.add_all(&self.neighbours[variable as usize]);
        for other in self.open.clone().iter() {
            if !self.neighbours[other as usize].meets(&self.undecided) {
                self.open.remove(other);
            }
        }
        let width = self.open.len().min(self.touched.shared(&self.undecided));
        self.states += f64::from(width).exp2();
    }

    /// The touched variable that touches the fewest new ones, and of those has the most open
    /// neighbours.
    fn narrowest(&self) -> Option<u32> {
        let mut fresh = self.undecided.clone();
        fresh.drop_all(&self.touched);
        self.undecided.iter().min_by_key(|&variable| {
            let others = &self.neighbours[variable as usize];
            (others.shared(&fresh), !others.shared(&self.open))
        })
    }

    fn finish(mut self, next: impl Fn(&Self) -> Option<u32>) -> Self {
        while let Some(variable) = next(&self) {
            self.decide(variable);
        }
        self
    }
}
