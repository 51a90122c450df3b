//! `boardsat theorem`, and `check` of its certificate.

use serde_json::json;

use crate::support::{Folder, finish, json, repository, run};

#[test]
fn a_strip_has_its_families_and_a_figure_of_what_repeats() {
    let strip = json("theorem knight --closed --rows 3");
    let tours =
        json!({"rows": {"from": 3, "step": 0}, "cols": {"from": 10, "step": 2}, "answer": "yes"});
    assert!(strip["families"].as_array().unwrap().contains(&tours), "{}", strip["families"]);
    assert_eq!(strip["evidence"], json!({"solution": "certified", "none": "certified"}));
    let text = run("theorem knight --closed --rows 3").expect_status(0).stdout;
    assert!(text.starts_with(strip["text"].as_str().unwrap()) && text.contains("^^"), "{text}");
}

#[test]
fn the_certificate_alone_gives_the_statement_and_any_tour() {
    let folder = Folder::new();
    let found =
        folder.run("theorem camel --proof camel.json --svg camel.svg --json").expect_status(0);
    let checked = folder.run("check camel.json --json").expect_status(0).json();
    assert_eq!(checked["shown"], found.json()["text"]);
    roxmltree::Document::parse(&folder.read("camel.svg")).unwrap();

    let tour = folder.run("check camel.json --board 100x62 --json").expect_status(0);
    assert_eq!(tour.json()["cells"].as_array().unwrap().len(), 3100);
    folder.write("tour.json", &tour.stdout);
    folder.run("check tour.json camel.json").expect_status(0);
    assert_eq!(folder.run("check camel.json --board 99x62 --json").json()["answer"], "no");

    folder.run("check camel.json --piece knight").expect_error(1, "about the camel");
    folder.run("check camel.json --board 8 --omit a1").expect_error(2, "whole rectangles");
    folder.write("statement.json", &found.stdout);
    folder.run("check statement.json").expect_error(2, "--proof");
}

#[test]
fn a_limit_leaves_families_unknown_and_a_certificate_for_the_rest() {
    let folder = Folder::new();
    let cut =
        folder.run("theorem 5,6 --timeout 0.2 --proof part.json --json").expect_status(3).json();
    assert!(cut["families"].as_array().unwrap().iter().any(|family| family["answer"] == "unknown"));
    assert_eq!(cut["reason"]["kind"], "timeout");
    // How far it gets depends on the machine, and a theorem that shows nothing is not written.
    assert_eq!(folder.path("part.json").exists(), cut["checked"] == true);

    folder.run("theorem knight --closed --rows 3 --proof whole.json").expect_status(0);
    let mut part: serde_json::Value = serde_json::from_str(&folder.read("whole.json")).unwrap();
    let rest = json!({"rows": {"from": 3, "step": 0}, "cols": {"from": 1, "step": 1}});
    part["cases"] = json!([part["cases"][0], {"family": rest, "by": {"rule": "unknown"}}]);
    folder.write("part.json", part.to_string());
    assert!(folder.run("check part.json").expect_status(0).stdout.contains("not settled"));
}

#[test]
fn what_makes_no_sense_is_refused() {
    run("theorem queen").expect_error(2, "rides");
    run("theorem 1,21").expect_error(2, "no step longer than 20");
    run("theorem 1,2,3").expect_error(2, "three axes");
    run("theorem knight --rows 0").expect_error(2, "--rows");
    run("theorem knight --method sat").expect_error(2, "--method");
}

#[test]
fn the_frozen_certificate_still_opens() {
    let shown = json("check tests/frozen/theorem/knight-open.json");
    assert!(shown["shown"].as_str().unwrap().contains("a side is 1 or 2"), "{shown}");
}

#[test]
#[ignore = "needs python3"]
fn the_page_of_results_is_what_its_script_writes() {
    let mut script = std::process::Command::new("python3");
    script.arg("-B").arg(repository("scripts/theorems.py"));
    script.args(["--check", "--binary", env!("CARGO_BIN_EXE_boardsat")]);
    finish(&mut script, &[]).expect_status(0);
}
