//! The checker accepts what is true, and names what is forged.

use serde_json::{Value, json};

use super::FOURTEEN;
use crate::support::{Folder, json, run, run_with_input};

fn proof(question: &str) -> Value {
    run(&format!("{question} --proof -")).expect_status(0).json()
}

/// Asserts that the file is accepted, and that with each one change it is refused in these words.
#[track_caller]
fn refuses(honest: &Value, forgeries: &[(&str, Value, &str)]) {
    run_with_input("check -", honest.to_string()).expect_status(0);
    for (place, value, words) in forgeries {
        let mut forged = honest.clone();
        *forged.pointer_mut(place).expect(place) = value.clone();
        let output = run_with_input("check -", forged.to_string()).expect_status(1);
        assert!((output.stdout.clone() + &output.stderr).contains(words), "{place}: {output:?}");
    }
}

#[test]
fn forged_counts_are_refused() {
    let honest = proof(&format!("kings {FOURTEEN}"));
    let groups = honest["claim"]["evidence"]["groups"].as_array().unwrap();
    let singles = |group: &Value| {
        let cells = group["cells"].as_array().unwrap().clone();
        cells.into_iter().map(|cell| json!({"cells": [cell], "counts": ["1", "1"]}))
    };
    let forgeries = [
        ("/claim/ways", json!("42"), "gives 41 ways, not 42"),
        ("/claim/evidence/groups/0/counts/1", json!("7"), "group 1: its counts are wrong"),
        ("/claim/evidence/groups/0/cells/0", json!([u32::MAX, u32::MAX]), "not a safe square"),
        ("/claim/evidence/groups/1", groups[0].clone(), "listed twice"),
        ("/claim/evidence/groups", json!(groups[1..]), "is in no group"),
        ("/claim/evidence/groups", groups.iter().flat_map(singles).collect(), "touches"),
        ("/claim/queens/0", json!([0, 0]), "not those of the question"),
        ("/question/kings", json!(15), "gives 2 ways, not 41"),
    ];
    refuses(&honest, &forgeries);
}

#[test]
fn forged_covers_are_refused() {
    let forgeries = [
        ("/claim/evidence/blocks/0", json!([u32::MAX, 0]), "no block covers"),
        ("/claim/ways", json!("1"), "gives 0 ways, not 1"),
        ("/question/kings", json!(15), "have room for 15 kings"),
    ];
    refuses(&proof(&format!("kings {FOURTEEN} --kings 16")), &forgeries);
}

#[test]
fn a_proof_of_the_puzzle_is_tied_to_its_question() {
    let honest = proof("ponder");
    let forgeries = [
        ("/question/ways", json!("47"), "asks for 47"),
        ("/question/size", json!(21), "20 queens, not 21"),
        ("/claim/queens/1", honest["claim"]["queens"][0].clone(), "attack each other"),
        ("/claim", json!({"kind": "impossible"}), "cannot be made"),
    ];
    refuses(&honest, &forgeries);
}

#[test]
fn a_sat_refutation_has_an_lrat_pair_and_proves_nothing_else() {
    let question = format!("kings {FOURTEEN} --kings 16 --method sat");
    refuses(&proof(&question), &[("/question/kings", json!(15), "step")]);
    let folder = Folder::new();
    folder.run(&format!("{question} --lrat pair")).expect_status(0);
    assert!(
        folder.read("pair.cnf").contains("p cnf") && folder.read("pair.lrat").ends_with(" 0\n")
    );
}

#[test]
fn every_field_of_an_answer_is_recomputed() {
    let honest = json(&format!("kings {FOURTEEN} --count"));
    let forgeries = [
        ("/ways", json!("40"), "41 ways, not 40"),
        ("/count", json!("40"), "41 ways, not 40"),
        ("/answer", json!("no"), "makes it a yes"),
        ("/safe/0", json!([0, 1]), "safe squares are not"),
        ("/kings/0", json!([0, 1]), "not on a safe square"),
        ("/kings/0", honest["kings"][1].clone(), "two kings"),
        ("/kings", json!([]), "0 kings, not 14"),
        ("/queens", Value::Null, "no queens"),
    ];
    refuses(&honest, &forgeries);
    refuses(&json("ponder --size 26 --ways 0"), &[("/question/kings", json!(10), "ways, not 0")]);
}

#[test]
fn the_frozen_files_are_still_accepted() {
    run("check tests/frozen/ponder").expect_status(0);
}
