//! Each kind of constraint against brute force: in the learner, and in each form of the flat
//! encoding.

use super::{Learner, Progress};
use crate::algo::forms;
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::encode::{Flat, Form, Forms};
use crate::kernel::model::tests::{KINDS, sample, solutions};
use crate::kernel::model::{Model, Role, Row};
use crate::run::{Options, Run};

fn listed(model: &Model, run: &Run) -> Vec<Vec<u32>> {
    let (mut learner, mut all) = (Learner::new(model, run).unwrap(), Vec::new());
    // Short slices, so that pausing is tried too.
    loop {
        match learner.search(3000, run).unwrap() {
            Progress::Solution => all.push(learner.solution()),
            Progress::Paused => continue,
            Progress::Exhausted => break,
        }
        learner.pass_solution();
    }
    all.sort();
    all
}

fn best(model: &Model, run: &Run) -> Option<i64> {
    let (mut learner, mut best) = (Learner::new(model, run).unwrap(), None);
    while learner.search(u64::MAX, run).unwrap() == Progress::Solution {
        let goal = model.goal.as_ref().unwrap();
        let score = goal.constant + model.evaluate(&learner.solution()).total(&goal.terms);
        assert!(best.replace(score) < Some(score));
        learner.demand(score + 1);
    }
    best
}

#[test]
fn the_learner_lists_and_optimises_as_brute_force_does() {
    let (run, mut solvable) = (Run::new(&Options::default()), 0);
    for seed in 0..40 * KINDS {
        let model = sample(seed, if (seed / KINDS).is_multiple_of(2) { 1 } else { 700 });
        let (inputs, scores): (Vec<_>, Vec<_>) = solutions(&model).into_iter().unzip();
        assert_eq!(listed(&model, &run), inputs, "seed {seed}");
        assert_eq!(best(&model, &run), scores.into_iter().max(), "seed {seed}");
        solvable += u64::from(!inputs.is_empty());
    }
    assert!((20 * KINDS..39 * KINDS).contains(&solvable), "{solvable}");
}

#[test]
fn every_form_keeps_the_solutions_and_the_goal() {
    let run = Run::new(&Options::default());
    for seed in 0..8 * KINDS {
        let mut model = sample(seed, 1);
        let (expected, goal) = (solutions(&model), model.goal.clone().unwrap());
        let chosen = forms::choose(&mut model);
        let all = [Form::Direct, Form::Order, Form::Binary, Form::Halves];
        let each = |form: &dyn Fn(usize) -> Form| {
            Forms::from_iter(model.nodes().map(|x| (x.0, form(x.0.index()))))
        };
        let mixed = each(&|place| all[place * (seed as usize + 1) / 2 % all.len()]);
        for forms in all.map(|form| each(&|_| form)).into_iter().chain([mixed, chosen]) {
            let flat = Flat::new(model.clone(), &forms, std::slice::from_ref(&goal)).unwrap();
            // With its gates as inputs, the flat form must still have one solution for each.
            let mut plain = Model::new(flat.system.variables);
            plain
                .rows
                .extend(flat.system.constraints.iter().map(|x| Row::Linear(Role::Rule, x.clone())));
            let read = |variables: Vec<u32>| {
                let is_true =
                    |term: &&(Var, i64)| variables.binary_search(&(term.0.number() - 1)).is_ok();
                let score =
                    flat.sums[0].terms.iter().filter(is_true).map(|term| term.1).sum::<i64>();
                let inputs = variables.iter().copied().filter(|&input| input < model.input_count());
                (Vec::from_iter(inputs), flat.sums[0].constant + score)
            };
            let mut found = Vec::from_iter(listed(&plain, &run).into_iter().map(read));
            found.sort();
            assert_eq!(found, expected, "seed {seed}, {forms:?}");
        }
    }
}

/// Enough conflicts for restarts and for learnt clauses to be dropped, in the middle of a listing.
#[test]
fn a_long_listing_loses_and_repeats_nothing() {
    let size = 10;
    let mut model = Model::new(size * size);
    let line = |key: &dyn Fn(u32, u32) -> u32, line: u32| {
        let inputs = (0..size * size).filter(|input| key(input / size, input % size) == line);
        Vec::from_iter(inputs.map(|input| Var::FIRST.offset(input)))
    };
    for place in 0..2 * size {
        let lines = [line(&|r, f| r + f, place), line(&|r, f| size + r - f, place)];
        let full =
            [line(&|r, _| r, place), line(&|_, f| f, place)].into_iter().filter(|_| place < size);
        let rows = lines.map(|x| Constraint::at_most(1, x)).into_iter();
        let rows = rows.chain(full.map(|x| Constraint::exactly(1, x)));
        model.rows.extend(rows.map(|row| Row::Linear(Role::Rule, row)));
    }
    let mut queens = listed(&model, &Run::new(&Options::default()));
    assert_eq!(queens.len(), 724);
    queens.dedup();
    assert_eq!(queens.len(), 724);
}
