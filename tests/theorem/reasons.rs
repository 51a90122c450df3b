//! Proofs for single boards that a reader can follow.

use serde_json::{Value, json};

use crate::support::json;

fn reason(arguments: &str) -> Value {
    json(&format!("tour {arguments}"))["reason"].take()
}

fn text(arguments: &str) -> String {
    reason(arguments)["text"].as_str().unwrap().into()
}

#[test]
fn a_count_has_the_boards_symmetry_and_all_its_exceptions() {
    let reason = reason("antelope 20");
    let labels = reason["figures"][0]["labels"].as_array().unwrap();
    for label in labels {
        let [row, col] = [0, 1].map(|axis| label[0][axis].as_u64().unwrap());
        let has = |cell: [u64; 2]| labels.contains(&json!([cell, label[1]]));
        assert!(has([col, row]) && has([row, 19 - col]), "{label}");
    }
    let printed = crate::support::run("tour antelope 20").stdout;
    let listed = printed.lines().find(|line| line.starts_with("Moves")).unwrap().matches('-');
    assert_eq!(listed.count(), reason["figures"][0]["moves"].as_array().unwrap().len());
    assert!(!printed.contains(" more"), "{printed}");
}

#[test]
fn the_sets_of_a_weighted_count_are_one_lettered_figure() {
    let reason = reason("zebra 5x12");
    assert!(reason["text"].as_str().unwrap().contains("\n  set A "), "{reason}");
    assert_eq!(reason["figures"][1]["labels"][0][1], "A");
}

#[test]
fn an_open_tour_has_no_short_circuit() {
    assert!(!reason("zebra 13").to_string().contains("circuit"));
}

#[test]
fn a_refused_symmetry_gives_the_deciding_fact() {
    for (question, fact) in [
        ("knight 8 --closed --symmetry quarter-turn", "16 of the 64 moves"),
        ("knight 6 --symmetry quarter-turn", "An open tour has ends"),
        ("knight 8 --closed --symmetry diagonal", "leaves in place 8 cells."),
        ("knight 8 --closed --symmetry bergholtian", "no cell and no move"),
    ] {
        assert!(text(question).contains(fact), "{question}: {}", text(question));
    }
}
