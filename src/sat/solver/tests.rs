//! One conformance suite for every back end.

use std::time::Duration;

use rand::Rng;

use super::*;
use crate::kernel::error::{Error, Stop};
use crate::run::Options;

fn embedded() -> Vec<SolverChoice> {
    let mut choices = vec![SolverChoice::Varisat, SolverChoice::Splr];
    choices.extend(cfg!(feature = "cadical").then_some(SolverChoice::Cadical));
    choices
}

fn options(solver: &SolverChoice) -> Options {
    Options { solver: solver.clone(), ..Options::default() }
}

fn loaded(formula: &Formula, options: &Options, purpose: Purpose) -> Box<dyn Solver> {
    let mut solver = new_solver(&Run::new(options), purpose).unwrap();
    formula.copy_to(solver.as_mut());
    solver
}

/// Literals may repeat or clash, and now and then a clause is a unit or empty.
fn random_clause(random: &mut impl Rng, variables: u32) -> Vec<Lit> {
    let length = match random.random_range(0..200) {
        _ if variables == 0 => 0,
        0 => 0,
        1..8 => 1,
        8..50 => 2,
        _ => 3,
    };
    let mut literal = || Var::new(random.random_range(1..=variables)).lit(random.random());
    (0..length).map(|_| literal()).collect()
}

fn random_formula(random: &mut impl Rng, most_variables: u32) -> Formula {
    let mut formula = Formula::default();
    let variables = random.random_range(0..=most_variables);
    formula.add_variables(variables);
    for _ in 0..random.random_range(0..=5 * variables + 1) {
        formula.add_clause(&random_clause(random, variables));
    }
    formula
}

fn brute_force(formula: &Formula) -> Vec<Assignment> {
    let variables = formula.variable_count();
    (0..1u32 << variables)
        .map(|bits| (0..variables).map(|place| bits >> place & 1 == 1).collect())
        .filter(|assignment| formula.first_false_clause(assignment).is_none())
        .collect()
}

/// One more pigeon than there are holes: unsatisfiable, and exponentially hard.
fn pigeons(holes: u32) -> Formula {
    let mut formula = Formula::default();
    formula.add_variables(holes * (holes + 1));
    let sits = |pigeon: u32, hole: u32| Var::FIRST.offset(pigeon * holes + hole).positive();
    for pigeon in 0..=holes {
        formula.add_clause(&(0..holes).map(|hole| sits(pigeon, hole)).collect::<Vec<_>>());
        for (other, hole) in (0..pigeon).flat_map(|other| (0..holes).map(move |h| (other, h))) {
            formula.add_clause(&[!sits(pigeon, hole), !sits(other, hole)]);
        }
    }
    formula
}

fn projected_counts_match_brute_force(choice: &SolverChoice, rounds: u32, most_variables: u32) {
    let mut random = Run::new(&Options::default()).random(1);
    for _ in 0..rounds {
        let formula = random_formula(&mut random, most_variables);
        let projection: Vec<Var> =
            Var::all(formula.variable_count()).filter(|_| random.random_bool(0.8)).collect();
        let project = |model: &Assignment| projection.iter().map(|&x| model.holds(x)).collect();
        let mut expected: Vec<Vec<bool>> = brute_force(&formula).iter().map(project).collect();
        expected.sort();
        expected.dedup();
        let mut found = Vec::new();
        let mut solver = loaded(&formula, &options(choice), Purpose::Enumerate);
        for_each_model(solver.as_mut(), &projection, &mut |model| {
            assert_eq!(formula.first_false_clause(model), None);
            found.push(project(model));
            Ok(ControlFlow::Continue(()))
        })
        .unwrap();
        found.sort();
        assert_eq!(found, expected, "{choice:?} on {formula:?}");
    }
}

fn growing_formulas_match_brute_force(choice: &SolverChoice, rounds: u32) {
    let mut random = Run::new(&Options::default()).random(2);
    for _ in 0..rounds {
        let mut formula = Formula::default();
        let mut solver = loaded(&formula, &options(choice), Purpose::Decide);
        for step in 0..12 {
            if step % 3 == 0 {
                assert_eq!(solver.add_variables(2), formula.add_variables(2));
            }
            for _ in 0..2 {
                let clause = random_clause(&mut random, formula.variable_count());
                formula.add_clause(&clause);
                solver.add_clause(&clause);
            }
            let mut assumptions = random_clause(&mut random, formula.variable_count());
            assumptions.truncate(random.random_range(0..3));
            let mut models = brute_force(&formula);
            models.retain(|model| assumptions.iter().all(|&literal| model.holds(literal)));
            match solver.solve_within(&assumptions, None).unwrap() {
                Outcome::Satisfiable(model) => {
                    let variables = Var::all(formula.variable_count());
                    let model = variables.map(|variable| model.holds(variable)).collect();
                    assert!(models.contains(&model), "{choice:?}: {formula:?} {assumptions:?}");
                }
                Outcome::Unsatisfiable => {
                    assert!(models.is_empty(), "{choice:?}: {formula:?} {assumptions:?}");
                }
                Outcome::Undecided => panic!("{choice:?} gave up with no budget"),
            }
        }
    }
}

fn limits_stop_a_hopeless_search(choice: &SolverChoice) {
    let hopeless = pigeons(14);
    let timed = Options { timeout: Some(Duration::from_millis(50)), ..options(choice) };
    let mut solver = loaded(&hopeless, &timed, Purpose::Decide);
    assert_eq!(solver.solve(), Err(Error::Stopped(Stop::Timeout)), "{choice:?}");
    assert_eq!(solver.solve(), Err(Error::Stopped(Stop::Timeout)), "{choice:?}");
    assert_eq!(refute(&hopeless, &Run::new(&timed)), Err(Error::Stopped(Stop::Timeout)));

    let interrupted = Options { timeout: Some(Duration::from_secs(3)), ..options(choice) };
    let mut solver = loaded(&hopeless, &interrupted, Purpose::Decide);
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(50));
        interrupted.interrupt.trigger();
    });
    assert_eq!(solver.solve(), Err(Error::Stopped(Stop::Interrupted)), "{choice:?}");
}

#[test]
fn embedded_solvers_conform() {
    for choice in embedded() {
        projected_counts_match_brute_force(&choice, 300, 9);
        growing_formulas_match_brute_force(&choice, 200);
        limits_stop_a_hopeless_search(&choice);
    }
}

#[test]
#[ignore = "needs cadical, cryptominisat5, minisat and picosat"]
fn solver_programs_conform() {
    for command in ["cadical -q", "cryptominisat5", "minisat", "minisat {cnf} {model}", "picosat"] {
        let choice = SolverChoice::External(command.split(' ').map(String::from).collect());
        projected_counts_match_brute_force(&choice, 15, 5);
        growing_formulas_match_brute_force(&choice, 3);
        limits_stop_a_hopeless_search(&choice);
    }
}

#[test]
#[cfg(unix)]
fn a_program_that_lies_or_breaks_gives_no_verdict() {
    let mut formula = Formula::default();
    formula.add_variables(2);
    formula.add_clause(&[1, 2].map(Lit::from_dimacs));
    for (script, complaint) in [
        ("echo s SATISFIABLE; echo v -1 -2 0", "leaves a clause false"),
        ("echo s SATISFIABLE; echo v 1 -1 0", "both true and false"),
        ("echo s SATISFIABLE", "gives no model"),
        ("echo s UNSATISFIABLE; exit 10", "without a usable verdict"),
        ("echo nothing; exit 7", "without a usable verdict"),
        ("echo out of memory >&2; exit 1", "out of memory"),
    ] {
        let choice = SolverChoice::External(["sh", "-c", script].map(String::from).into());
        let error = loaded(&formula, &options(&choice), Purpose::Decide).solve().unwrap_err();
        assert!(matches!(&error, Error::Failed(text) if text.contains(complaint)), "{error}");
    }
}

#[test]
fn a_formula_past_the_memory_limit_is_never_solved_in_part() {
    let small = Options { memory: Some(1 << 20), ..Options::default() };
    let error = loaded(&pigeons(60), &small, Purpose::Decide).solve().unwrap_err();
    assert!(matches!(error, Error::Stopped(Stop::Memory { .. })), "{error}");
}

fn assert_accepted(formula: &Formula, lines: &[String]) {
    let numbers = |clause: &[Lit]| clause.iter().map(|literal| literal.to_dimacs()).collect();
    let clauses: Vec<Vec<i32>> = formula.clauses().map(numbers).collect();
    assert_eq!(ordeal_lrat::check(&clauses, &lines.join("\n")), Ok(()), "{formula:?} {lines:?}");
}

#[test]
fn a_second_checker_accepts_our_lrat() {
    for choice in embedded() {
        let run = Run::new(&options(&choice));
        assert_accepted(&pigeons(6), &refute(&pigeons(6), &run).unwrap().unwrap());
        let mut random = run.random(3);
        for _ in 0..400 {
            let formula = random_formula(&mut random, 10);
            match refute(&formula, &run).unwrap() {
                Some(lines) => assert_accepted(&formula, &lines),
                None => assert!(!brute_force(&formula).is_empty()),
            }
        }
    }
}

#[test]
#[cfg(feature = "cadical")]
fn lrat_survives_variable_elimination() {
    let formula = pigeons(6);
    let eliminate = |solver: &mut cadical_sys::CaDiCal| {
        solver.simplify(3);
        assert!(solver.get_statistic_value("eliminated") > 0);
    };
    let derivation = cadical::derive(&formula, &Run::new(&Options::default()), eliminate);
    assert_accepted(&formula, &derivation.unwrap().unwrap().lines().unwrap());
}

#[test]
#[cfg(feature = "cadical")]
fn a_budget_of_conflicts_leaves_the_solver_usable() {
    let mut solver = loaded(&pigeons(6), &Options::default(), Purpose::Decide);
    assert_eq!(solver.solve_within(&[], Some(5)), Ok(Outcome::Undecided));
    assert_eq!(solver.solve(), Ok(None));
}

#[test]
fn the_stated_version_of_varisat_is_the_locked_one() {
    let entry = format!("name = \"varisat\"\nversion = \"{}\"", varisat::VERSION);
    assert!(include_str!("../../../Cargo.lock").contains(&entry));
}
