//! The checker, fed one particular fault at a time.

use serde_json::{Value, json};

use crate::support::{Folder, repository};

fn frozen(name: &str) -> Value {
    let text = std::fs::read_to_string(repository(&format!("tests/frozen/place/{name}"))).unwrap();
    serde_json::from_str(&text).unwrap()
}

/// Sets each of the fields in turn, and expects a refusal with the text.
fn refuses(original: &Value, faults: &[(&str, Value, &str)]) {
    let folder = Folder::new();
    for (path, value, text) in faults {
        let mut file = original.clone();
        *path.split('.').fold(&mut file, |at, key| match key.parse::<usize>() {
            Ok(index) => &mut at[index],
            Err(_) => &mut at[key],
        }) = value.clone();
        folder.write("file.json", file.to_string());
        let output = folder.run("check file.json").expect_status(1);
        assert!((output.stdout.clone() + &output.stderr).contains(text), "{path}: {output:?}");
    }
}

#[test]
fn a_wrong_placement_is_refused() {
    let mut answer = frozen("answer.json");
    answer["cells"] = json!([[0, 1], [1, 3], [2, 0], [3, 2]]);
    refuses(
        &answer,
        &[
            ("cells.0", json!([0, 0]), "the queen on a1 attacks the queen on a3"),
            ("cells.0", json!([1, 3]), "two pieces stand on d2"),
            ("cells.0", json!([0, 4]), "not a cell"),
            ("cells", Value::Null, "no placement"),
            ("size", json!(5), "there are 4"),
            ("bound", json!(3), "no bound"),
            ("bound", json!(5), "optimal"),
            ("bound", Value::Null, "no bound"),
            ("question.fixed", json!([[0, 0]]), "missing"),
            ("question.symmetry", json!("diagonal"), "symmetry"),
            ("question.pieces", json!(3), "exactly 3"),
            ("question.piece", json!("amazon"), "attacks"),
            ("question.wrap", json!("both"), "attacks"),
        ],
    );
}

#[test]
fn a_wrong_answer_to_a_puzzle_is_refused() {
    refuses(
        &frozen("puzzle-answer.json"),
        &[
            ("value", json!("100/3"), "worth"),
            ("pieces.0.army", json!("nobody"), "no army"),
            ("pieces.0.piece", json!("amazon"), "has no"),
            ("cells.0", json!([3, 3]), "not those of the pieces"),
            ("question.rules.0.times", json!({ "at_least": 9 }), "at least 9"),
            ("question.rules.1.times", json!({ "at_least": 9 }), "at least 9"),
            ("question.rules.2.times", json!({ "at_least": 9 }), "at least 9"),
        ],
    );
}

#[test]
fn a_certificate_proves_nothing_stronger_than_it_did() {
    refuses(
        &frozen("bound.json"),
        &[
            ("claim.bound", json!("9"), "step"),
            ("claim", json!({ "kind": "impossible" }), "step"),
            ("question.attacks_at_most", json!(2), "step"),
            ("question.pieces", json!("any"), "does not fit"),
            ("steps", json!([]), "without a contradiction"),
        ],
    );
    refuses(&frozen("impossible.json"), &[("question.pieces", json!(4), "step")]);
    refuses(&frozen("puzzle-bound.json"), &[("claim.bound", json!("1"), "step")]);
}
