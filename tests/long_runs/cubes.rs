//! Placements in cubes, whose shards join into one answer and one certificate.

use serde_json::{Value, json};

use crate::support::{Folder, run};

/// The default method would settle these before it came to the cubes.
const DOMINATION: &str = "place queen 6 --dominate --method sat";

fn write_parts(folder: &Folder, question: &str) {
    for index in 1..=3 {
        let command = format!("{question} --shard {index}/3 --proof {index}.json --json");
        let part = folder.run(&command).expect_status(0).json();
        assert!(part["answer"] != "no" && part["evidence"]["count"] != "certified", "{part}");
        assert!(part["optimal"] != true || part["count"].is_string(), "{part}");
    }
}

#[test]
fn the_shards_certificates_merge_into_one() {
    let folder = Folder::new();
    // OEIS A075458, A002564, A000170 and A002562.
    for (question, field, expected, claim) in [
        (DOMINATION, "size", json!(3), "bound"),
        (&format!("{DOMINATION} --reach 2"), "answer", json!("no"), "none"),
        (&format!("{DOMINATION} --count"), "count", json!("4"), "count"),
        ("place queen 7 --pieces 7 --count", "count", json!("40"), "count"),
        ("place queen 7 --pieces 7 --count --distinct", "distinct", json!("6"), "count"),
        ("place queen 6 --wrap both --pieces 6 --method sat", "answer", json!("no"), "none"),
    ] {
        write_parts(&folder, question);
        let merged = folder.run("merge 2.json 3.json 1.json --proof all.json --json");
        let merged = merged.expect_status(0).json();
        assert_eq!(merged[field], expected, "{question}");
        assert_eq!(merged["evidence"][claim], "certified", "{question}");
        folder.run("check all.json").expect_status(0);
    }
}

#[test]
fn without_a_proof_the_merged_bound_rests_on_the_shards() {
    let folder = Folder::new();
    for index in 1..=2 {
        let part = run(&format!("{DOMINATION} --shard {index}/2 --json")).expect_status(0);
        folder.write(&index.to_string(), part.stdout);
    }
    let merged = folder.run("merge 1 2 --json").expect_status(0).json();
    assert_eq!((&merged["size"], &merged["optimal"]), (&json!(3), &json!(true)));
    assert_eq!(merged["evidence"]["bound"], "external");

    folder.write("2", run(&format!("{DOMINATION} --shard 2/2 --timeout 0.000001 --json")).stdout);
    folder.run("merge 1 2").expect_error(2, "unfinished");
}

#[test]
fn a_shard_that_hides_or_invents_a_solution_is_not_believed() {
    let folder = Folder::new();
    write_parts(&folder, "place queen 7 --pieces 7 --count");
    let part: Value = serde_json::from_str(&folder.read("1.json")).unwrap();
    for (solutions, status) in [(json!([]), 1), (json!([[0, 1, 2, 3, 4, 5, 99999]]), 2)] {
        let mut forged = part.clone();
        let job = forged["shard"]["jobs"].as_object_mut().unwrap().values_mut().next().unwrap();
        let mut changed = 0;
        for find in job["finds"].as_array_mut().unwrap() {
            let mut cube: Value = serde_json::from_str(find[1].as_str().unwrap()).unwrap();
            changed += usize::from(cube["solutions"] != json!([]));
            cube["solutions"] = solutions.clone();
            find[1] = cube.to_string().into();
        }
        assert!(changed > 0);
        folder.write("forged.json", forged.to_string());
        folder.run("merge forged.json 2.json 3.json --proof all.json").expect_status(status);
    }
}

#[test]
fn a_checkpoint_keeps_the_cubes_that_are_done() {
    let folder = Folder::new();
    let command = format!("{DOMINATION} --checkpoint saved --json");
    assert_eq!(folder.run(&command).expect_status(0).json()["evidence"]["bound"], "search");
    assert_eq!(folder.run(&command).expect_status(0).json()["evidence"]["bound"], "external");
    let proved = folder.run(&format!("{command} --proof p.json")).expect_status(0).json();
    assert_eq!((&proved["size"], &proved["evidence"]["bound"]), (&json!(3), &json!("certified")));
}

#[test]
fn the_frozen_cubes_still_merge() {
    let merged = run("merge tests/frozen/runs/cubes-1.json tests/frozen/runs/cubes-2.json --json");
    let merged = merged.expect_status(0).json();
    assert_eq!(
        (&merged["count"], &merged["evidence"]["count"]),
        (&json!("2"), &json!("certified"))
    );
}
