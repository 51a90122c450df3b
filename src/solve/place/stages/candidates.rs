//! The first stage: the variables that the chosen part depends on, and a search over them.

use super::Value;
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::constraint::{Constraint, Lit, System, Var};
use crate::kernel::encode::Affine;
use crate::solve::place::problem::{Problem, variable};

/// The dead ends after which a listing hands back.
const STRETCH: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Reached {
    Candidate,
    Pause,
    End,
}

pub struct Candidates<'a> {
    chosen: &'a [Affine],
    /// The spots that the part depends on.
    pub spots: Vec<Var>,
    /// The constraints on those spots and their gates alone.
    system: System,
}

impl<'a> Candidates<'a> {
    pub fn new(problem: &Problem, chosen: &'a [Affine]) -> Self {
        let variables = Var::all(problem.system.variables);
        let mut is_first = vec![false; problem.system.variables as usize + 1];
        chosen.iter().flat_map(|sum| &sum.terms).for_each(|term| is_first[term.0.index()] = true);
        let gates =
            || variables.clone().filter_map(|output| Some((output, problem.definition(output)?)));
        for (output, gate) in gates().rev() {
            if is_first[output.index()] {
                gate.inputs.iter().for_each(|input| is_first[input.var().index()] = true);
            }
        }
        for (output, gate) in gates() {
            is_first[output.index()] =
                gate.inputs.iter().all(|input| is_first[input.var().index()]);
        }
        let is_own = |constraint: &&Constraint| {
            constraint.terms().iter().all(|term| is_first[term.0.index()])
        };
        let constraints = problem.system.constraints.iter().filter(is_own).cloned().collect();
        Self {
            chosen,
            spots: problem.spots().map(variable).filter(|spot| is_first[spot.index()]).collect(),
            system: System { variables: problem.system.variables, constraints },
        }
    }
}

/// A depth-first search with propagation, which tries each literal of a list before its negation.
pub struct Search<'a> {
    candidates: &'a Candidates<'a>,
    trail: Trail<'a>,
    is_possible: bool,
    /// Each open decision: its place in the list, and whether it has been negated.
    decisions: Vec<(usize, bool)>,
}

impl<'a> Search<'a> {
    pub fn new(candidates: &'a Candidates) -> Self {
        let mut trail = Trail::new(&candidates.system);
        trail.forget_proof();
        let is_possible = trail.propagate().is_ok();
        Self { candidates, trail, is_possible, decisions: Vec::new() }
    }

    pub fn restart(&mut self) {
        self.decisions.drain(..).for_each(|_| self.trail.retract());
    }

    fn decide(&mut self, order: &[Lit], place: usize, is_negated: bool) -> bool {
        self.decisions.push((place, is_negated));
        self.trail.assume(if is_negated { !order[place] } else { order[place] });
        self.trail.propagate().is_ok()
    }

    /// Goes on through at most so many dead ends: from the start, or from where it stopped.
    pub fn advance(&mut self, order: &[Lit], is_start: bool, mut dead_ends: usize) -> Reached {
        let mut holds = self.is_possible && is_start;
        loop {
            if holds {
                let start = self.decisions.last().map_or(0, |last| last.0 + 1);
                let Some(place) =
                    (start..order.len()).find(|&place| self.trail.value(order[place]).is_none())
                else {
                    return Reached::Candidate;
                };
                holds = self.decide(order, place, false);
                continue;
            }
            if dead_ends == 0 {
                return Reached::Pause;
            }
            let Some((place, is_negated)) = self.decisions.pop() else { return Reached::End };
            self.trail.retract();
            if !is_negated {
                dead_ends -= 1;
                holds = self.decide(order, place, true);
            }
        }
    }

    pub fn holds(&self, variable: Var) -> bool {
        self.trail.value(variable) == Some(true)
    }

    /// The part's value on the candidate that it is at. Propagation has fixed the gates.
    pub fn value(&self) -> Value {
        let total = |sum: &Affine| {
            sum.terms.iter().filter(|term| self.holds(term.0)).map(|term| term.1).sum()
        };
        self.candidates.chosen.iter().map(total).collect()
    }
}

/// Every candidate in turn.
pub struct Listing<'a> {
    search: Search<'a>,
    order: Vec<Lit>,
    has_begun: bool,
}

impl<'a> Listing<'a> {
    pub fn new(candidates: &'a Candidates) -> Self {
        let order = candidates.spots.iter().map(|spot| spot.positive()).collect();
        Self { search: Search::new(candidates), order, has_begun: false }
    }

    /// `None` at the end, and no value if it pauses first.
    pub fn next(&mut self) -> Option<Option<Value>> {
        let is_start = !std::mem::replace(&mut self.has_begun, true);
        let reached = self.search.advance(&self.order, is_start, STRETCH);
        (reached != Reached::End)
            .then(|| (reached == Reached::Candidate).then(|| self.search.value()))
    }
}
