//! Small random programmes and their optima by brute force, for the tests of the engines.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::Program;
use crate::algo::frontier::Best;
use crate::kernel::constraint::{Assignment, Constraint, System, Var};

/// Clauses, cliques and weighted sums, each on variables that lie close together. Half of the
/// programmes have no objective.
pub fn random_program(random: &mut impl Rng) -> Program {
    let variables = random.random_range(1..=11);
    let mut weights = vec![0; variables as usize + 1];
    if random.random_bool(0.5) {
        weights[1..].fill_with(|| random.random_range(-2..3));
    }
    let negative = *[0.0, 0.3].choose(random).unwrap();
    let mut constraints = Vec::new();
    for _ in 0..random.random_range(0..=variables) {
        let (first, kind) = (random.random_range(0..variables), random.random_range(0..5));
        let mut terms = Vec::new();
        for variable in Var::all(variables).skip(first as usize).take(5) {
            let weight = if kind == 4 { random.random_range(1..4) } else { 1 };
            if terms.is_empty() || random.random_bool(0.7) {
                terms.push((variable.lit(!random.random_bool(negative)), weight));
            }
        }
        let least = random.random_range(0..3);
        let (lower, upper) = match kind {
            0 | 1 => (Some(1), None),
            2 => (None, Some(1)),
            _ => (Some(least), random.random_bool(0.7).then(|| least + random.random_range(0..3))),
        };
        constraints.push(Constraint::new(terms, lower, upper));
    }
    Program { system: System { variables, constraints }, weights }
}

/// `None` unless the values are a solution.
pub fn score(program: &Program, values: &Assignment) -> Option<i64> {
    let chosen = program.variables().filter(|&x| values.holds(x));
    let is_solution = program.system.constraints.iter().all(|constraint| constraint.holds(values));
    is_solution.then(|| chosen.map(|x| program.weights[x.index()]).sum())
}

pub fn brute_force(program: &Program) -> Option<Best> {
    let count = program.system.variables;
    let values = |bits: u32| (0..count).map(|bit| bits >> bit & 1 == 1).collect();
    let scores: Vec<_> = (0..1 << count).filter_map(|bits| score(program, &values(bits))).collect();
    let score = *scores.iter().max()?;
    Some(Best { score, count: scores.iter().filter(|&&other| other == score).count().into() })
}
