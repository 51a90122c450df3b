//! A 0/1 programme, and its independent parts.
//!
//! Once propagation has fixed what it can, variables that share no constraint have no bearing on
//! each other. The best solutions of the whole are then the combinations of a best solution of each
//! part: scores add, and counts multiply.

mod alike;
#[cfg(test)]
pub mod samples;
#[cfg(test)]
mod tests;

pub use alike::classes;

use super::graph::components;
use super::pseudo_boolean::Trail;
use crate::kernel::constraint::{Constraint, System, Var};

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

    /// `None` if propagation shows that there is no solution.
    pub fn split(&self) -> Option<Split> {
        let mut trail = Trail::new(&self.system);
        trail.propagate().ok()?;
        let mut constraints = Vec::new();
        for constraint in &self.system.constraints {
            match residual(constraint, |variable| trail.value(variable)) {
                Some(rest) if rest.terms().is_empty() => return None,
                rest => constraints.extend(rest),
            }
        }

        let pairs = constraints.iter().flat_map(|constraint| constraint.terms().windows(2));
        let edges = pairs.map(|pair| [pair[0].0.number(), pair[1].0.number()]);
        let first_of_part = components(self.weights.len(), edges);
        // The part of each open variable, and its name there.
        let mut homes = vec![(0, Var::FIRST); self.weights.len()];
        let mut split = Split { fixed_score: 0, parts: Vec::new() };
        for variable in self.variables() {
            let (weight, first) = (self.weights[variable.index()], first_of_part[variable.index()]);
            if let Some(value) = trail.value(variable) {
                split.fixed_score += weight * i64::from(value);
                continue;
            }
            if first == variable.number() {
                homes[variable.index()].0 = split.parts.len();
                let program = Self { system: System::default(), weights: vec![0] };
                split.parts.push(Part { program, variables: Vec::new() });
            }
            let place = homes[first as usize].0;
            let Part { program, variables } = &mut split.parts[place];
            variables.push(variable);
            program.weights.push(weight);
            program.system.variables += 1;
            homes[variable.index()] = (place, Var::new(program.system.variables));
        }
        for constraint in constraints {
            let system = &mut split.parts[homes[constraint.terms()[0].0.index()].0].program.system;
            system.constraints.push(renamed(&constraint, |variable| homes[variable.index()].1));
        }
        Some(split)
    }
}

/// The same constraint on other variables, which need not all differ.
pub fn renamed(constraint: &Constraint, name: impl Fn(Var) -> Var) -> Constraint {
    let terms = constraint.terms().iter().map(|&(variable, weight)| (name(variable), weight));
    Constraint::new(terms, constraint.lower, constraint.upper)
}

/// What a constraint asks of the variables that have no value; `None` if it is sure to hold.
fn residual(constraint: &Constraint, value: impl Fn(Var) -> Option<bool>) -> Option<Constraint> {
    let with = |wanted| {
        let value = &value;
        constraint.terms().iter().copied().filter(move |term| value(term.0) == wanted)
    };
    let fixed: i64 = with(Some(true)).map(|term| term.1).sum();
    let least: i64 = with(None).map(|term| term.1.min(0)).sum();
    let most: i64 = with(None).map(|term| term.1.max(0)).sum();
    let lower = constraint.lower.map(|lower| lower - fixed);
    let upper = constraint.upper.map(|upper| upper - fixed);
    let binds = lower.is_some_and(|lower| lower > least) || upper.is_some_and(|upper| upper < most);
    binds.then(|| Constraint::new(with(None), lower, upper))
}
