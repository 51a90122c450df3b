//! The sum that a search should press against: the score, or else a required number of pieces.

use std::collections::BTreeMap;

use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::lower::place::Role;
use crate::solve::place::problem::Problem;

/// A shorter constraint says too little of the whole to steer by.
const LEAST_SHARE_OF_SPOTS: u32 = 2;
/// An equation is long if so many like it have a term for each spot.
const MOST_EQUATIONS: usize = 6;

/// For a problem without a goal: its longest constraint if that is long, with the sign of the limit
/// that is the harder to meet. Where most rules ask for pieces, that is the upper one.
pub fn binding_limit(problem: &Problem) -> Option<(u32, i64)> {
    let rules = || problem.constraints().filter(|each| matches!(each.1, Role::Rule | Role::Count));
    let (number, _, longest) = rules().max_by_key(|each| each.2.terms().len())?;
    if problem.goal.is_some()
        || LEAST_SHARE_OF_SPOTS * (longest.terms().len() as u32) < problem.spot_count()
    {
        return None;
    }
    let is_pressed_down = 2 * rules().filter(|each| each.2.admits(0)).count() < rules().count();
    let has_upper = longest.upper.is_some() && (is_pressed_down || longest.lower.is_none());
    Some((number, if has_upper { -1 } else { 1 }))
}

/// For a problem without a goal: the sum of a few long equations that share no variable, such as the
/// sizes of its armies. It follows from them, and lets a search trade a piece for one of another army.
pub fn binding_total(problem: &Problem) -> Option<Constraint> {
    let spots = problem.spot_count() as usize;
    let (mut terms, mut total) = (BTreeMap::new(), 0i64);
    for (_, role, each) in problem.constraints() {
        if matches!(role, Role::Rule | Role::Count)
            && let Some(sum) = each.lower.filter(|_| each.lower == each.upper)
            && MOST_EQUATIONS * each.terms().len() >= spots
            && each.terms().iter().all(|term| term.1 == 1 && !terms.contains_key(&term.0))
        {
            terms.extend(each.terms().iter().copied());
            total += sum;
        }
    }
    (problem.goal.is_none() && LEAST_SHARE_OF_SPOTS as usize * terms.len() >= spots)
        .then(|| Constraint::new(terms, Some(total), Some(total)))
}

/// The constraint with each variable replaced.
pub fn substituted(constraint: &Constraint, by: impl Fn(Var) -> Var) -> Constraint {
    let terms = constraint.terms().iter().map(|&(of, coefficient)| (by(of), coefficient));
    Constraint::new(terms, constraint.lower, constraint.upper)
}
