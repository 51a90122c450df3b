//! The checker against forged proofs.

use boardsat::{Error, Method, Options, Proof, TourQuestion, Verdict};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};

use super::{question, solve};
use crate::support::{Folder, run};

fn proof_of(question: &TourQuestion, method: Method) -> Value {
    let mut options = Options::default();
    options.method = method;
    serde_json::to_value(
        boardsat::solve(&question.clone().into(), &options).unwrap().proof.unwrap(),
    )
    .unwrap()
}

fn check(proof: &Value) -> Result<(), String> {
    let proof: Proof = serde_json::from_value(proof.clone()).map_err(|error| error.to_string())?;
    match boardsat::check_proof(&proof) {
        Ok(_) => Ok(()),
        Err(Error::Rejected(why) | Error::Input(why)) => Err(why.to_string()),
        Err(other) => panic!("{other}"),
    }
}

#[track_caller]
fn assert_refused(proof: &Value, words: &str) {
    let why = check(proof).expect_err("a forged proof was accepted");
    assert!(why.contains(words), "{why}");
}

/// The wazir has one closed tour of 2x3. Its moves are a1-b1, a1-a2, b1-c1, b1-b2, c1-c2, a2-b2 and
/// b2-c2, as variables 1 to 7, and all but 4 are used. Rows 0 to 5 are the cells.
fn forged(steps: Value) -> Value {
    json!({"format": 1, "question": {"kind": "tour", "piece": "wazir", "board": "2x3", "closed": true},
           "claim": {"kind": "impossible"}, "steps": steps})
}

#[test]
fn each_rule_refuses_a_forged_step_by_its_number() {
    let cut = json!({"rule": "cut", "vertices": [0, 3]});
    for (step, words) in [
        (json!({"rule": "cut", "vertices": []}), "no cut"),
        (json!({"rule": "cut", "vertices": [0, 1, 2, 3, 4, 5]}), "no cut"),
        (json!({"rule": "cut", "vertices": [], "inside": 0}), "no cut"),
        (json!({"rule": "cut", "vertices": [0, 0, 1, 2, 3, 4]}), "in order"),
        (json!({"rule": "cut", "vertices": [6]}), "below 6"),
        (json!({"rule": "clique", "literals": [1, 2]}), "no constraint forbids"),
        (json!({"rule": "clique", "literals": [-1, -1]}), "no constraint forbids"),
        (json!({"rule": "round", "weights": [[1, [0]]], "divisor": 0}), "not positive"),
        (
            json!({"rule": "round", "weights": [[1, [0]]], "divisor": 2, "flipped": [2, 1]}),
            "not in order",
        ),
        (json!({"rule": "round", "weights": [[i64::MAX, [0]]], "divisor": 1}), "too large"),
        (json!({"rule": "force", "weights": [[1, [1]]], "literals": [4]}), "can hold without 4"),
        (json!({"rule": "force", "weights": [[1, [0]]], "literals": [-1]}), "can hold without -1"),
        (json!({"rule": "force", "weights": [[1, [0]]], "literals": [1, 1]}), "already fixed"),
        (json!({"rule": "assume", "literal": 8}), "no variable 8"),
        (json!({"rule": "assume", "literal": 0}), "no variable 0"),
        (json!({"rule": "assume", "literal": i32::MIN}), "no variable"),
        (json!({"rule": "clique", "literals": [1, 0]}), "no variable 0"),
        (json!({"rule": "force", "weights": [], "literals": [i32::MIN]}), "no variable"),
        (json!({"rule": "lrat", "rows": [], "units": [0], "lines": []}), "no variable 0"),
        (json!({"rule": "refute", "weights": [[1, [0]]]}), "can hold"),
        (
            json!({"rule": "refute", "weights": [[i64::MIN, [0, 0, 0]], [i64::MAX, [1, 1]]]}),
            "can hold",
        ),
        (json!({"rule": "refute", "weights": [[-1, [6]]]}), "no limit"),
        (json!({"rule": "refute", "weights": [[1, [7]]]}), "no constraint 7"),
        (json!({"rule": "lrat", "rows": [], "units": [-1], "lines": []}), "has not been shown"),
        (json!({"rule": "lrat", "rows": [9], "units": [], "lines": []}), "no constraint 9"),
        (json!({"rule": "lrat", "rows": [], "units": [], "lines": []}), "empty clause"),
        (
            json!({"rule": "lrat", "rows": [], "units": [], "lines": ["1 0 1 0"]}),
            "its id should be",
        ),
        (json!({"rule": "lrat", "rows": [], "units": [], "lines": ["17 0 1 2 0"]}), "no conflict"),
        (json!({"rule": "lrat", "rows": [], "units": [], "lines": ["17 0 17 0"]}), "no clause 17"),
        (
            json!({"rule": "lrat", "rows": [], "units": [], "lines": ["17 0 3 0"]}),
            "more than one literal",
        ),
        (
            json!({"rule": "lrat", "rows": [], "units": [], "lines": ["17 99999999999 0 0"]}),
            "32-bit",
        ),
    ] {
        let proof = forged(json!([cut, step]));
        assert_refused(&proof, &format!("step 2 ({})", step["rule"].as_str().unwrap()));
        assert_refused(&proof, words);
    }
}

#[test]
fn a_closed_case_proves_only_the_opposite_of_its_assumption() {
    let case =
        json!([{"rule": "assume", "literal": -1}, {"rule": "refute", "weights": [[1, [0]]]}]);
    assert_refused(&forged(case.clone()), "stops after step 2");
    assert_refused(&forged(json!([case[0], case[1], case[1]])), "step 3");
}

#[test]
fn a_path_that_may_skip_cells_has_fewer_cuts() {
    let mut proof = forged(json!([{"rule": "cut", "vertices": [0, 3]}]));
    proof["question"]["longest"] = true.into();
    proof["claim"] = json!({"kind": "bound", "bound": "3"});
    assert_refused(&proof, "no cut");
    proof["steps"] = json!([]);
    assert_refused(&proof, "without a contradiction");
}

#[test]
fn a_small_file_cannot_ask_for_an_endless_formula() {
    let mut proof = forged(json!([{"rule": "lrat", "rows": [], "units": [], "lines": []}]));
    (proof["question"]["board"], proof["question"]["longest"]) = ("200x200".into(), true.into());
    proof["claim"] = json!({"kind": "bound", "bound": "20000"});
    assert_refused(&proof, "limit");
}

#[test]
fn one_cell_is_a_tour_though_the_rows_have_no_solution() {
    let mut proof = forged(json!([{"rule": "refute", "weights": [[1, [0]]]}]));
    proof["question"]["board"] = "1x1".into();
    assert_eq!(check(&proof), Ok(()));
    proof["question"]["closed"] = false.into();
    assert_refused(&proof, "a1 alone");
}

#[test]
fn a_real_proof_fails_with_a_changed_weight_question_or_bound() {
    let proof = proof_of(&question("giraffe", "8", false), Method::Auto);
    assert_eq!(check(&proof), Ok(()));
    let changed = |path: &str, value: Value| {
        let mut changed = proof.clone();
        *changed.pointer_mut(path).unwrap() = value;
        changed
    };
    assert_refused(&changed("/steps/2/weights/0/0", 2.into()), "step 3");
    assert_refused(&changed("/question/piece", "knight".into()), "step 3");
    assert_refused(&changed("/question/board", "9x9".into()), "step 3");

    let mut longest = question("zebra", "8", true);
    longest.longest = true;
    let mut proof = proof_of(&longest, Method::Auto);
    assert_eq!((check(&proof), &proof["claim"]["bound"]), (Ok(()), &"54".into()));
    proof["claim"]["bound"] = "53".into();
    assert_refused(&proof, "step");
}

#[test]
fn a_damaged_file_is_never_accepted() {
    let folder = Folder::new();
    folder.run("tour zebra 5x12 --proof p.json").expect_status(0);
    folder.run("check p.json").expect_status(0);
    let text = folder.read("p.json");
    folder.write("cut.json", &text[..text.len() / 2]);
    folder.write(
        "huge.json",
        text.replacen("\"weights\":[[", "\"weights\":[[99999999999999999999", 1),
    );
    for name in ["cut.json", "huge.json"] {
        assert_ne!(folder.read(name), text);
        assert!(matches!(folder.run(&format!("check {name}")).status, Some(1 | 2)), "{name}");
    }
}

/// Every number in the value.
fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
        number if number.is_i64() => vec![number],
        _ => Vec::new(),
    }
}

fn mutate(steps: &mut Value, random: &mut impl Rng) {
    let count = steps.as_array().unwrap().len();
    let place = random.random_range(0..count);
    match random.random_range(0..6) {
        0 if count > 1 => drop(steps.as_array_mut().unwrap().remove(place)),
        1 => steps.as_array_mut().unwrap().swap(place, random.random_range(0..count)),
        2 if steps[place]["rule"] == "lrat" => {
            let lines = steps[place]["lines"].as_array_mut().unwrap();
            let line = random.random_range(0..lines.len());
            lines[line] = lines[line]
                .as_str()
                .unwrap()
                .replacen(&random.random_range(1..10).to_string(), "1", 1)
                .into();
        }
        _ => {
            let mut numbers = numbers(&mut steps[place]);
            if let Some(place) = (0..numbers.len()).collect::<Vec<_>>().choose(random) {
                let old = numbers[*place].as_i64().unwrap();
                *numbers[*place] =
                    (*[old + 1, old - 1, -old, 0, 2 * old].choose(random).unwrap()).into();
            }
        }
    }
}

/// The proofs are for boards one hole, one end or one condition away from a tour, so that most of
/// their steps still make sense.
#[test]
fn no_mutant_proves_a_question_that_has_a_tour() {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(7);
    let mut pairs = Vec::new();
    for (piece, board) in [
        ("knight", "3x4"),
        ("knight", "3x7"),
        ("knight", "4x5"),
        ("knight", "4x6"),
        ("giraffe", "5x8"),
        ("camel", "4x8"),
    ] {
        let open = question(piece, board, false);
        pairs.push((question(piece, board, true), open.clone()));
        let from = |cell| {
            let mut question = open.clone();
            question.from = Some(cell);
            question
        };
        let starts = open.board.cells().filter(|cell| piece != "camel" || cell.is_dark()).map(from);
        let (toured, untoured): (Vec<_>, Vec<_>) =
            starts.partition(|question| solve(question).verdict == Verdict::Yes);
        pairs.extend(untoured.into_iter().zip(toured));
    }
    assert!(pairs.len() > 20);
    for (impossible, possible) in pairs {
        assert_eq!(solve(&possible).verdict, Verdict::Yes);
        for method in [Method::Auto, Method::Sat] {
            let mut proof = proof_of(&impossible, method);
            proof["question"] =
                serde_json::to_value(boardsat::Question::from(possible.clone())).unwrap();
            for mutations in 0..60 {
                let mut mutant = proof.clone();
                (0..mutations % 4).for_each(|_| mutate(&mut mutant["steps"], &mut random));
                assert!(check(&mutant).is_err(), "{mutant}");
            }
        }
    }
}

#[test]
fn stored_proofs_and_answers_still_open() {
    let output = run("check tests/frozen/tour").expect_status(0).stdout;
    assert!(output.contains("Accepted 9 of 9"), "{output}");
}
