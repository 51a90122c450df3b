use rand::{Rng, SeedableRng};

use super::*;
use crate::kernel::constraint::{Formula, Var};

/// The number of ways to give the remaining variables values that satisfy the formula.
fn extensions(formula: &Formula, values: &mut Vec<bool>) -> usize {
    let is_false =
        |&literal: &Lit| values.get(literal.var().index() - 1) == Some(&(!literal.is_positive()));
    if formula.clauses().any(|clause| clause.iter().all(is_false)) {
        return 0;
    }
    if values.len() == formula.variable_count() as usize {
        return 1;
    }
    let mut total = 0;
    for value in [false, true] {
        values.push(value);
        total += extensions(formula, values);
        values.pop();
    }
    total
}

/// The constraint's clauses, once the given assignments have each had the right number of models.
fn held_to_truth_table(
    constraint: &Constraint,
    encoding: Encoding,
    variables: u32,
    rows: impl Iterator<Item = u64>,
) -> Formula {
    let mut formula = Formula::new(encoding);
    formula.add_variables(variables);
    add_constraint(&mut formula, constraint);
    for bits in rows {
        let mut values: Vec<_> = (0..variables).map(|bit| bits >> bit & 1 == 1).collect();
        let holds = constraint.holds(&values.iter().copied().collect());
        assert_eq!(
            extensions(&formula, &mut values),
            usize::from(holds),
            "{encoding}: {constraint:?} at {values:?}"
        );
    }
    formula
}

#[test]
fn each_solution_extends_to_one_model_and_nothing_else_does() {
    for encoding in Encoding::ALL {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let mut with_variables = 0;
        for _ in 0..200 {
            let variables = random.random_range(0..=10);
            let terms: Vec<_> = Var::all(variables)
                .map(|variable| (variable, [1, 1, 1, 2, -1, -3][random.random_range(0..6)]))
                .collect();
            let [lower, upper] =
                [(); 2].map(|()| random.random_bool(0.7).then(|| random.random_range(-4..7)));
            let constraint = Constraint::new(terms, lower, upper);
            let formula = held_to_truth_table(&constraint, encoding, variables, 0..1 << variables);
            with_variables += usize::from(formula.variable_count() > variables);
        }
        assert!(with_variables >= 10, "only {with_variables} needed a variable by {encoding}");
    }
}

#[test]
fn at_most_one_is_pairwise_while_short_and_a_product_when_long() {
    for (encoding, variables, added) in [
        (Encoding::Mixed, 32, 0),
        (Encoding::Mixed, 33, 12),
        (Encoding::Pairwise, 33, 0),
        (Encoding::Product, 7, 5),
    ] {
        let pairs = (0..variables).flat_map(|a| (0..=a).map(move |b| 1 << a | 1 << b));
        let constraint = Constraint::at_most(1, Var::all(variables));
        let formula = held_to_truth_table(&constraint, encoding, variables, pairs.chain([0]));
        assert_eq!(formula.variable_count() - variables, added, "{encoding}");
    }
}

#[test]
fn the_bound_on_literals_is_not_far_below_the_truth() {
    for encoding in Encoding::ALL {
        for (weights, limit) in [(1, 1), (1, 9), (1, 50), (3, 20), (7, 150)] {
            let terms = Var::all(100).map(|x| (x, 1 + i64::from(x.number() % weights)));
            let constraint = Constraint::new(terms, None, Some(limit));
            let formula = held_to_truth_table(&constraint, encoding, 100, std::iter::empty());
            let literals = formula.clauses().flatten().count() as u64;
            let bound = encoding.literal_bound(&constraint);
            assert!(literals <= 2 * bound, "{encoding} {weights} {limit}: {literals} > {bound}");
        }
    }
}
