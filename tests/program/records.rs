//! The certificates that backtracking and sweeps leave, which every "no" and bound gets unasked.

use serde_json::{Value, json};

use super::certified::is_rejected;
use crate::support::Folder;

/// The innermost last step.
fn last(proof: &mut Value) -> &mut Value {
    let step = proof["steps"].as_array_mut().unwrap().last_mut().unwrap();
    if step["rule"] == "part" { last(step) } else { step }
}

/// A proof by one engine alone, whose last step has this rule.
fn proof(folder: &Folder, question: &str, engine: &str, rule: &str) -> Value {
    let exact = ["lines", "backtracking", "exact-cover", "sweep", "branch-and-cut", "relaxation"];
    let others = ["matching", "learning", "sat-probing", "sat-climbing", "sat-proving", "covering"];
    let without = Vec::from_iter(exact.into_iter().chain(others).filter(|&name| name != engine));
    let command = format!("{question} --proof p.json --json --without {}", without.join(","));
    let evidence = &folder.run(&command).expect_status(0).json()["evidence"];
    assert!(evidence["bound"] == "certified" || evidence["none"] == "certified", "{question}");
    let mut proof = serde_json::from_str(&folder.read("p.json")).unwrap();
    assert_eq!(last(&mut proof)["rule"], rule, "{question}");
    proof
}

#[test]
fn bounds_are_certified_with_no_flag() {
    let folder = Folder::new();
    // OEIS A075458, A075324, A250000 and A157416.
    for (question, size) in [
        ("place queen 10 --dominate", 5),
        ("place queen 9 --dominate --attacks-at-most 0", 5),
        ("solve peaceable-queens --board 7", 14),
        ("tour knight 5 --closed --longest --uncrossed", 8),
    ] {
        let answer = folder.run(&format!("{question} --json")).expect_status(0).json();
        assert_eq!(
            (&answer["size"], &answer["evidence"]["bound"]),
            (&json!(size), &json!("certified"))
        );
    }
}

#[test]
fn no_forged_tree_is_accepted() {
    let folder = Folder::new();
    for (question, engine) in [
        ("place queen 8 --dominate", "backtracking"),
        ("place queen 6 --wrap both", "backtracking"),
        ("place queen 8 --pieces 8 --wrap both", "exact-cover"),
        ("solve peaceable-queens --board 6", "lines"),
    ] {
        let proof = proof(&folder, question, engine, "tree");
        let forgeries: [fn(&mut Value); 7] = [
            |x| drop(last(x)["cases"].as_array_mut().unwrap().pop()),
            |x| last(x)["cases"] = json!([]),
            |x| last(x)["cases"][1] = last(x)["cases"][0].clone(),
            |x| last(x)["cases"][0] = json!(-100_000),
            |x| last(x)["rows"] = json!([0]),
            |x| last(x)["symmetries"][0].as_array_mut().unwrap().swap(0, 1),
            |x| x["claim"] = json!({"kind": "bound", "bound": if x["claim"]["bound"] == "5" && x["question"]["dominate"] == true { "6" } else { "3" }}),
        ];
        for (place, forge) in forgeries.into_iter().enumerate() {
            assert!(is_rejected(&folder, &proof, forge), "{question}: {place}");
        }
    }
    let dominating = proof(&folder, "place queen 8 --dominate", "backtracking", "tree");
    assert!(is_rejected(&folder, &dominating, |x| last(x)["tallies"] = json!([])));
    assert!(is_rejected(&folder, &dominating, |x| last(x)["tallies"][0]["budget"] = json!(0)));
}

#[test]
fn no_forged_sweep_of_a_bound_is_accepted() {
    let folder = Folder::new();
    let proof = proof(&folder, "place king 4x7 --attacks-at-most 1", "sweep", "sweep");
    let forgeries: [fn(&mut Value); 5] = [
        |x| x["claim"]["bound"] = json!("9"),
        |x| drop(last(x)["order"].as_array_mut().unwrap().pop()),
        |x| last(x)["order"][0] = last(x)["order"][1].clone(),
        |x| last(x)["demand"] = json!(100_000),
        |x| x["question"]["attacks_at_most"] = json!(2),
    ];
    for (place, forge) in forgeries.into_iter().enumerate() {
        assert!(is_rejected(&folder, &proof, forge), "{place}");
    }
}
