//! Systems made from others: a part under some fixed values, and an image under a permutation.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kernel::constraint::{Constraint, System, Var};

/// The constraints with the fixed variables taken out, over `variables` numbered from 1 in the
/// order given. Any solution that has the fixed values is a solution of the part, under that
/// numbering.
///
/// `None` if a variable is listed twice, or one that is needed is neither fixed nor listed.
pub fn part<'a>(
    constraints: impl IntoIterator<Item = &'a Constraint>,
    variables: &[Var],
    value: impl Fn(Var) -> Option<bool>,
) -> Option<System> {
    let count = variables.len() as u32;
    let renamed: FxHashMap<Var, Var> = variables.iter().copied().zip(Var::all(count)).collect();
    if renamed.len() < variables.len() {
        return None;
    }
    let reduced = |constraint: &Constraint| {
        let (mut terms, mut known) = (Vec::new(), 0);
        for &(variable, coefficient) in constraint.terms() {
            match value(variable) {
                Some(value) => known += coefficient * i64::from(value),
                None => terms.push((*renamed.get(&variable)?, coefficient)),
            }
        }
        let less_known = |limit: Option<i64>| limit.map(|limit| limit - known);
        Some(Constraint::new(terms, less_known(constraint.lower), less_known(constraint.upper)))
    };
    let constraints = constraints.into_iter().map(reduced).collect::<Option<_>>()?;
    Some(System { variables: count, constraints })
}

/// Whether variable `v` going to `images[v - 1]` is a permutation that takes each constraint to
/// one.
pub fn is_automorphism(system: &System, images: &[Var]) -> bool {
    let mut sorted = images.to_vec();
    sorted.sort_unstable();
    let all: FxHashSet<&Constraint> = system.constraints.iter().collect();
    let keeps = |constraint: &Constraint| {
        let terms = constraint.terms().iter().map(|term| (images[term.0.index() - 1], term.1));
        all.contains(&Constraint::new(terms, constraint.lower, constraint.upper))
    };
    sorted.into_iter().eq(Var::all(system.variables)) && system.constraints.iter().all(keeps)
}
