//! A 0/1 programme, and its independent parts.
//!
//! Once presolve has fixed what it can, variables that share no constraint have no bearing on
//! each other. The best solutions of the whole are then the combinations of a best solution of each
//! part: scores add, and counts multiply.

mod alike;
#[cfg(test)]
pub mod samples;
#[cfg(test)]
mod tests;

pub use alike::classes;

use rustc_hash::FxHashMap;

use super::pseudo_boolean::{Component, Standing, Trail, presolve};
use crate::kernel::constraint::{Constraint, System, Var};
use crate::kernel::proof::part::part;

/// Linear constraints, and a score to maximise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub system: System,
    /// What each variable scores when it is true. Place 0 is unused.
    pub weights: Vec<i64>,
}

pub struct Part {
    pub program: Program,
    /// What its variables are called in the whole, in order.
    pub variables: Vec<Var>,
}

pub struct Split {
    /// The score of the variables that every solution has.
    pub fixed_score: i64,
    pub parts: Vec<Part>,
}

impl Program {
    pub fn variables(&self) -> impl Iterator<Item = Var> + Clone + use<> {
        Var::all(self.system.variables)
    }

    pub fn has_objective(&self) -> bool {
        self.weights.iter().any(|&weight| weight != 0)
    }

    /// The number of terms in all constraints.
    pub fn terms(&self) -> u64 {
        self.system.constraints.iter().map(|constraint| constraint.terms().len() as u64).sum()
    }

    /// Whether a constraint only limits the score itself. Among the rows of a relaxation, it would
    /// hide how much the other constraints have to spare.
    pub fn restates_objective(&self, constraint: &Constraint) -> bool {
        let has_sign = |sign: i64| {
            constraint.terms().iter().all(|term| self.weights[term.0.index()] == sign * term.1)
        };
        constraint.lower == constraint.upper
            && (has_sign(1) || has_sign(-1))
            && self.weights.iter().filter(|&&weight| weight != 0).count()
                == constraint.terms().len()
    }

    /// `None` if presolve shows that there is no solution.
    pub fn split(&self) -> Option<Split> {
        let mut trail = Trail::new(&self.system);
        let mut components = presolve(&mut trail, |_| Standing::Plain).ok()?;
        let mut is_bound = vec![false; self.weights.len()];
        components.iter().flat_map(|x| &x.variables).for_each(|x| is_bound[x.index()] = true);
        let mut fixed_score = 0;
        for variable in self.variables().filter(|variable| !is_bound[variable.index()]) {
            match trail.value(variable) {
                Some(value) => fixed_score += self.weights[variable.index()] * i64::from(value),
                None => {
                    components.push(Component { constraints: vec![], variables: vec![variable] })
                }
            }
        }

        let part = |Component { constraints, variables }| {
            let constraints = constraints.iter().map(|&number| trail.constraint(number));
            let mut system = part(constraints, &variables, |variable| trail.value(variable))
                .expect("a component has all its variables");
            join_limits(&mut system.constraints);
            let weights = [0].into_iter().chain(variables.iter().map(|x| self.weights[x.index()]));
            Part { program: Self { system, weights: weights.collect() }, variables }
        };
        Some(Split { fixed_score, parts: components.into_iter().map(part).collect() })
    }
}

/// The same constraint on other variables, which need not all differ.
pub fn renamed(constraint: &Constraint, name: impl Fn(Var) -> Var) -> Constraint {
    let terms = constraint.terms().iter().map(|&(variable, weight)| (name(variable), weight));
    Constraint::new(terms, constraint.lower, constraint.upper)
}

/// Makes one constraint of those that limit the same sum, so that a sweep keeps that sum once.
fn join_limits(constraints: &mut Vec<Constraint>) {
    let mut firsts = FxHashMap::default();
    for constraint in std::mem::take(constraints) {
        let sign = constraint.terms().first().map_or(1, |term| term.1.signum());
        let sum = Vec::from_iter(constraint.terms().iter().map(|term| (term.0, sign * term.1)));
        let (place, first_sign) = *firsts.entry(sum).or_insert((constraints.len(), sign));
        let Some(first) = constraints.get_mut(place) else {
            constraints.push(constraint);
            continue;
        };
        let (mut lower, mut upper) = (constraint.lower, constraint.upper);
        if sign != first_sign {
            (lower, upper) = (upper.map(|limit| -limit), lower.map(|limit| -limit));
        }
        (first.lower, first.upper) =
            (first.lower.max(lower), first.upper.into_iter().chain(upper).min());
    }
}
