//! Programmes that differ only in the names of their variables.
//!
//! Colour refinement (Weisfeiler and Leman) proposes names that do not depend on the given ones.
//! Two programmes count as alike only if they are equal under those names. So a poor proposal may
//! miss a likeness, and can never invent one.

use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Program, renamed};
use crate::kernel::constraint::{Constraint, Var};

/// The terms that the refinement of one programme may read. Ties that are left then go by the
/// given names, which still finds the copies that are only shifted.
const MAX_WORK: u64 = 1 << 20;

/// For each programme, the place of the first that is like it.
pub fn classes(programs: &[&Program]) -> Vec<usize> {
    let size = |program: &Program| (program.system.variables, program.terms());
    let mut of_size = FxHashMap::<_, usize>::default();
    programs.iter().for_each(|program| *of_size.entry(size(program)).or_default() += 1);

    let (mut by_text, mut by_form) = (FxHashMap::default(), FxHashMap::default());
    let class = |(place, &program): (usize, &&Program)| {
        if of_size[&size(program)] == 1 {
            return place;
        }
        let text = (program.weights.clone(), program.system.constraints.clone());
        *by_text.entry(text).or_insert_with(|| *by_form.entry(form(program)).or_insert(place))
    };
    programs.iter().enumerate().map(class).collect()
}

/// The weights and the constraints under the proposed names.
fn form(program: &Program) -> (Vec<i64>, Vec<Constraint>) {
    let colours = colours(program);
    let mut order: Vec<Var> = program.variables().collect();
    order.sort_by_key(|variable| colours[variable.index()]);
    let mut names = vec![Var::FIRST; colours.len()];
    order.iter().zip(program.variables()).for_each(|(old, new)| names[old.index()] = new);

    let rename = |constraint| renamed(constraint, |variable| names[variable.index()]);
    let mut constraints: Vec<_> = program.system.constraints.iter().map(rename).collect();
    constraints.sort_by_cached_key(|constraint| FxBuildHasher.hash_one(constraint));
    (order.iter().map(|variable| program.weights[variable.index()]).collect(), constraints)
}

/// Refines the colours until that tells no more variables apart. Then one of those that still share
/// a colour gets its own, and so on until all differ.
fn colours(program: &Program) -> Vec<u64> {
    let mut colours: Vec<u64> = program.weights.iter().map(mixed).collect();
    let mut different = 0;
    for _ in 0..MAX_WORK / (program.terms() + colours.len() as u64) {
        colours = refined(program, &colours);
        let mut seen = FxHashSet::default();
        let repeated = program.variables().filter(|x| !seen.insert(colours[x.index()]));
        let Some(tied) = repeated.min_by_key(|x| colours[x.index()]) else { break };
        if std::mem::replace(&mut different, seen.len()) == seen.len() {
            colours[tied.index()] ^= 1;
        }
    }
    colours
}

/// Each variable's colour, mixed with those of its constraints.
fn refined(program: &Program, colours: &[u64]) -> Vec<u64> {
    let mut next: Vec<u64> = colours.iter().map(mixed).collect();
    for constraint in &program.system.constraints {
        let terms = constraint.terms().iter().map(|term| mixed((colours[term.0.index()], term.1)));
        let own = mixed((terms.fold(0, u64::wrapping_add), constraint.lower, constraint.upper));
        for &(variable, weight) in constraint.terms() {
            next[variable.index()] = next[variable.index()].wrapping_add(mixed((own, weight)));
        }
    }
    next
}

/// A hash whose sums are as unlikely to collide as single ones.
fn mixed(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
