//! Moves to use and to avoid, clues and lengths: against brute force, and published terms.
//!
//! `BOARDSAT_CASES` sets how many random questions, for a longer run.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::brute::{Cell, Question};
use super::properties::{cells_of, check_count, check_lists, random_question};
use crate::support::{Folder, json, run, run_with_input};

/// The paths that brute force may look at for one question.
pub const EFFORT: usize = 6000;

/// A question with conditions that are mostly taken from one of its solutions.
pub fn conditioned_question(random: &mut impl Rng) -> Option<Question> {
    let mut question = random_question(random)?;
    let cells = question.cells();
    if question.longest && random.random_bool(0.7) {
        let exactly =
            random.random_range(1..=cells.len() + 1).max(3 * usize::from(question.closed));
        question.conditions.length = Some(if random.random_bool(0.4) { 0 } else { exactly });
        question.conditions.or_more = random.random_bool(0.4);
        question.longest = false;
    }
    let solutions = question.solutions(EFFORT)?;
    let Some(model) = solutions.choose(random).filter(|path| path.len() > 1) else {
        return Some(question).filter(|_| random.random_bool(0.03));
    };
    if model.len() <= 8 && random.random_bool(0.7) {
        return None;
    }

    let pairs = cells.iter().flat_map(|&a| cells.iter().map(move |&b| (a, b)));
    let all: Vec<_> = pairs.filter(|&(a, b)| a < b && question.is_move(a, b)).collect();
    let own = Vec::from_iter(question.moves_of(model));
    let [used, avoided, clues] = [(); 3].map(|()| [0, 0, 0, 1, 2, 3][random.random_range(0..6)]);
    let pool = if random.random_bool(0.85) { &own } else { &all };
    question.conditions.used = pool.choose_multiple(random, used).copied().collect();
    question.conditions.avoided = all.choose_multiple(random, avoided).copied().collect();

    let mut numbered: Vec<_> = model.clone();
    if random.random() {
        numbered.reverse();
    }
    let numbered: Vec<(usize, Cell)> = (1..).zip(numbered).collect();
    question.conditions.clues = match random.random_range(0..4) {
        0 => numbered.iter().take(clues).copied().collect(),
        1 => numbered.iter().rev().take(clues).copied().collect(),
        _ => numbered.choose_multiple(random, clues).copied().collect(),
    };
    Some(question)
}

fn check_direction(question: &Question, solutions: &[Vec<Cell>]) {
    let command = format!("{} --directed", question.command());
    let expected: usize = solutions.iter().map(|path| question.directions(path)).sum();
    assert_eq!(json(&format!("{command} --count"))["count"], expected.to_string(), "{command}");
    if expected <= 500 {
        let lines = run(&format!("{command} --all --json")).expect_status(0).json_lines();
        let paths: BTreeSet<_> = lines.iter().map(|line| cells_of(&line["cells"])).collect();
        assert_eq!((lines.len(), paths.len()), (expected, expected), "{command}");
    }
}

/// A proof is accepted, and the export is satisfiable exactly when there is a solution.
fn check_proof_and_export(question: &Question, solutions: &[Vec<Cell>]) {
    let (folder, command) = (Folder::new(), question.command());
    let answer =
        folder.run(&format!("{command} --json --proof proof.json")).expect_status(0).json();
    assert_eq!(answer["answer"], if solutions.is_empty() { "no" } else { "yes" }, "{command}");
    folder.run("check proof.json").expect_status(0);

    let has_moves = question.conditions.length != Some(1) && question.cells().len() > 1;
    if has_moves && solutions.first().is_none_or(|path| path.len() > 1) {
        let question = serde_json::from_value(answer["question"].clone()).unwrap();
        let options = boardsat::Options::default();
        let solved = boardsat::export(&question, &options).unwrap().solve(&options).unwrap();
        assert_eq!(solved.is_none(), solutions.is_empty(), "{command}");
    }
}

#[test]
fn conditions_agree_with_brute_force() {
    let cases = std::env::var("BOARDSAT_CASES").map_or(40, |cases| cases.parse().unwrap());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(cases);
    let mut done = 0;
    while done < cases {
        let Some(question) = conditioned_question(&mut random) else { continue };
        let Some(solutions) = question.solutions(EFFORT) else { continue };
        if solutions.len() > 3000 {
            continue;
        }
        done += 1;
        let group = question.board_group();
        let orbits: Vec<_> = solutions.iter().map(|path| question.orbit(&group, path)).collect();
        check_count(&question, &solutions, &orbits, "");
        check_direction(&question, &solutions);
        check_proof_and_export(&question, &solutions);
        if solutions.len() <= 300 {
            let ends = if question.closed { "" } else { "--by-ends" };
            check_count(&question, &solutions, &orbits, ends);
            check_count(&question, &solutions, &orbits, "--method sat");
            check_lists(&question, &solutions, &orbits);
        }
    }
}

fn count(command: &str) -> u128 {
    json(&format!("tour {command} --count"))["count"].as_str().unwrap().parse().unwrap()
}

#[test]
fn using_a_move_and_avoiding_it_add_up() {
    for (question, step) in [
        ("knight 6 --closed", "c3-d5"),
        ("wazir 7 --from a1", "d4-d5"),
        ("wazir 8 --closed --symmetry half-turn", "b2-c2"),
        ("wazir 6 --closed --length any", "c3-c4"),
        ("king 4 --length 9", "b2-c3"),
    ] {
        let [used, avoided] =
            ["use", "avoid"].map(|flag| count(&format!("{question} --{flag} {step}")));
        assert!(used > 0 && avoided > 0, "{question}");
        assert_eq!(used + avoided, count(question), "{question}");
    }
}

/// The terms are those of the OEIS.
#[test]
fn circuits_of_a_length_have_the_published_counts() {
    let a140517 = [0, 1, 13, 213, 9349, 1222363, 487150371, 603841648931, 2318527339461265];
    for (side, term) in (1..).zip(a140517) {
        assert_eq!(count(&format!("wazir {side} --closed --length any")), term);
    }
    let a307670 = [0, 0, 0, 0, 0, 0, 3, 25146];
    for (side, term) in (1..).zip(a307670) {
        assert_eq!(count(&format!("antelope {side} --closed --length any")), term);
    }
    let a289181 = [0, 0, 0, 20, 164, 616, 1348, 2352, 3628, 5176];
    for (side, term) in (1..).zip(a289181) {
        assert_eq!(count(&format!("knight {side} --closed --length 6")), term);
    }
}

#[test]
fn reach_asks_for_either_side_of_a_longest_path_or_a_goal() {
    let folder = Folder::new();
    folder.write("induced.toml", include_str!("../../puzzles/induced-path.toml"));
    for (question, best) in [
        ("tour knight 4 --longest", 15),
        ("tour zebra 6 --longest --closed", 30),
        ("tour knight 5 --longest --uncrossed", 11),
        ("solve induced.toml --board 5", 15),
    ] {
        for (value, answer) in [(best - 2, "yes"), (best, "yes"), (best + 1, "no")] {
            let asked = format!("{question} --reach {value} --json --proof p.json");
            assert_eq!(folder.run(&asked).expect_status(0).json()["answer"], answer, "{asked}");
            folder.run("check p.json").expect_status(0);
        }
    }
    assert_eq!(count("knight 4 --longest --reach 15"), count("knight 4 --longest"));
    run("tour knight 5 --reach 20").expect_error(2, "--reach is for an optimum");
    run("tour knight 5 --longest --reach 2.5").expect_error(2, "whole number");
}

#[test]
fn a_count_says_whether_it_ignores_direction() {
    assert!(run("tour knight 5 --count").stdout.contains("Count: 864\nDirection is ignored"));
    assert_eq!(count("knight 5 --directed"), 1728);
    assert_eq!(count("knight 5 --directed --from a1"), 304);
}

#[test]
fn large_boards_take_conditions() {
    for flags in
        ["--closed --use j10-k12-m13 --avoid t20-u22", "--closed --length 500", "--length 777"]
    {
        assert_eq!(json(&format!("tour knight 40 {flags}"))["method"], "cycle joining", "{flags}");
    }
    assert_eq!(json("tour knight 12 --closed --length 51")["evidence"]["none"], "certified");
}

#[test]
fn a_puzzle_file_states_conditions() {
    let numbrix = "board = '3x4'\n[tour]\npiece = 'wazir'\nuse = ['a1-b1']\navoid = 'b2-c2'\nclues = '''\n1 . . .\n. . . .\n. . . 9\n'''\n";
    let answer = run_with_input("solve - --json", format!("{numbrix}length = 'any'"));
    assert_eq!(answer.expect_status(0).json()["answer"], "no");
    let answer =
        run_with_input("solve - --json", numbrix.replace('9', "8")).expect_status(0).json();
    assert_eq!((cells_of(&answer["cells"])[0], cells_of(&answer["cells"])[7]), ((2, 0), (0, 3)));
}

#[test]
fn a_graph_takes_conditions() {
    // The Petersen graph has 12, 10, 15 and 20 cycles of 5, 6, 8 and 9 vertices, and 15 edges
    // alike.
    let cycles = "--graph puzzles/petersen.g6 --closed";
    assert_eq!(count(&format!("{cycles} --length any")), 57);
    let found = json(&format!("tour {cycles} --length 9"));
    let [a, b, c] = [0, 1, 3].map(|at| found["vertices"][at].to_string().replace('"', ""));
    assert_eq!(count(&format!("{cycles} --length 9 --use {a}-{b}")), 20 * 9 / 15);
    let command = format!("tour {cycles} --length 9 --clues - --json");
    let numbered = run_with_input(&command, format!("{a}=2, {c} = 5")).expect_status(0).json();
    assert_eq!(numbered["vertices"][4], found["vertices"][3]);
}

#[test]
fn senseless_conditions_are_refused() {
    for (flags, cause) in [
        ("--use a1-a2", "not a move of the knight"),
        ("--use a1,b3", "no list of moves"),
        ("--avoid a1-z9", "z9"),
        ("--length 0", "at least one cell"),
        ("--length 2 --closed", "at least three"),
        ("--length 5 --longest", "drop one"),
        ("--length some", "no length"),
        ("--directed", "add --count"),
        ("--directed --count --distinct", "no regard to direction"),
    ] {
        run(&format!("tour knight 5 {flags}")).expect_error(2, cause);
    }
    run_with_input("tour wazir 2 --clues -", "2 .\n. 2\n").expect_error(2, "stands on both");
}

#[test]
fn check_sees_crossings_and_equal_sums() {
    let check = |flags: &str, tour: &str| run_with_input(&format!("check - {flags}"), tour);
    check("--uncrossed --closed", "a1 c2 d4 b3").expect_status(0);
    check("--uncrossed", "a1 b3 c1 a2").expect_error(1, "cross");

    let square = check("--json --piece king+knight", "2 7 6\n9 5 1\n4 3 8\n").expect_status(0);
    let sums = serde_json::json!({"ranks": 15, "files": 15, "diagonals": 15});
    assert_eq!(square.json()["line_sums"], sums);
    let snake = check("--json", "1 2 3\n6 5 4\n").expect_status(0);
    assert_eq!(snake.json()["line_sums"], serde_json::json!({"files": 7}));
}
