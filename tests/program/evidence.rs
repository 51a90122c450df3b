//! Each claim says what it rests on, and nothing is called verified that was not.

use boardsat::{Location, Options, Question, TourQuestion};
use serde_json::{Value, json};

use crate::support::{Folder, json, run, run_with_input};

#[test]
fn each_claim_has_its_evidence() {
    let kings = "kings 1,3,0,2 --kings 5";
    for (question, evidence) in [
        ("tour knight 5", json!({"solution": "certified"})),
        ("tour knight 4", json!({"none": "certified"})),
        ("tour knight 4 --count", json!({"none": "certified", "count": "certified"})),
        ("tour knight 5 --count", json!({"count": "search"})),
        ("tour knight 4 --longest", json!({"solution": "certified", "bound": "certified"})),
        (
            "tour knight 5 --longest --uncrossed",
            json!({"solution": "certified", "bound": "certified"}),
        ),
        ("place queen 6 --count", json!({"bound": "search", "count": "search"})),
        ("ponder --size 6 --ways 77", json!({"none": "search"})),
        (kings, json!({"none": "certified", "count": "certified"})),
    ] {
        assert_eq!(json(question)["evidence"], evidence, "{question}");
    }
}

#[test]
fn the_text_says_what_was_not_verified() {
    let text = run("tour knight 6 --longest --uncrossed").stdout;
    assert!(text.contains("the bound rests on the search alone"), "{text}");
    let text = run("tour knight 12 --longest --uncrossed --timeout 0.2").expect_status(3).stdout;
    assert!(text.contains("not that the solution is the best") && !text.contains("the proof"));
}

#[test]
fn a_checked_placement_proof_names_its_whole_question() {
    let proof = run("place queen 8 --symmetry diagonal --fixed a1 --proof -").stdout;
    let text = run_with_input("check -", proof).expect_status(0).stdout;
    for part in ["8x8 of queen", "fixed on a1", "attacks exactly 0 queen", "diagonal symmetry"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn what_is_edited_into_an_answer_is_listed_as_unchecked() {
    let mut answer = json("place queen 5");
    let fields = answer.as_object_mut().unwrap();
    fields.retain(|key, _| !["optimal", "bound", "evidence"].contains(&key.as_str()));
    answer["value_bound"] = "9".into();
    answer["orbits"] = json!([{"symmetry": "none", "size": 8, "count": "3"}]);
    answer["reason"] = json!({"kind": "snag", "text": "So there."});
    let report = run_with_input("check - --json", answer.to_string()).expect_status(0).json();
    assert_eq!(report["unchecked"], json!(["the bound", "the orbits", "the reason"]));
}

#[test]
fn a_merged_no_rests_on_its_file() {
    let mut lines = run("survey knight --rows 5 --cols 5 --shard 1/1 --json").json_lines();
    lines[1]["answer"] = "no".into();
    lines[1].as_object_mut().unwrap().remove("cells");
    let shard = format!("{}\n{}\n", lines[0], lines[1]);
    for merged in run_with_input("merge - --json", &shard).json_lines() {
        assert_eq!(merged["evidence"], json!({"none": "external"}));
        assert_eq!(merged["checked"], false);
    }
    assert!(run_with_input("merge -", shard).stdout.contains("accepted 0 of the 2"));
}

#[test]
fn a_resumed_no_rests_on_its_checkpoint() {
    let folder = crate::support::Folder::new();
    for (checked, basis) in [(true, "certified"), (false, "external")] {
        let survey = folder.run("survey knight --rows 3 --cols 3 --checkpoint saved --json");
        for answer in survey.expect_status(0).json_lines() {
            assert_eq!(
                [&answer["checked"], &answer["evidence"]["none"]],
                [&json!(checked), &json!(basis)]
            );
        }
    }
}

#[test]
fn the_ways_of_two_stages_are_listed_as_not_checked() {
    let report = run_with_input("check - --json", run("ponder 2014-12 --json").stdout).json();
    assert_eq!(report["unchecked"], json!(["the number of solutions that share the chosen part"]));
}

#[cfg(unix)]
#[test]
fn an_outside_unsatisfiable_is_caught_or_labelled() {
    let mut options = Options::default();
    options.method = boardsat::Method::Sat;
    let liar = ["sh", "-c", "echo s UNSATISFIABLE"];
    options.solver = boardsat::SolverChoice::External(liar.map(String::from).into());
    let ask = |question: &str| serde_json::from_value(json(question)["question"].take()).unwrap();
    for question in ["kings 1,3,0,2", "place queen 4", "ponder --size 5 --spectrum"] {
        let error = boardsat::solve(&ask(question), &options).unwrap_err();
        assert!(error.to_string().contains("says unsatisfiable"), "{question}: {error}");
    }
    let honest = boardsat::count(&ask("place queen 3 --pieces 3"), &options).unwrap();
    assert_eq!(honest.evidence.none, Some(boardsat::Basis::External));
}

#[test]
fn the_library_names_fields_and_the_program_flags() {
    let mut tour = TourQuestion::new("knight".parse().unwrap(), "6".parse().unwrap());
    (tour.closed, tour.to) = (true, "a1".parse().ok());
    let error = boardsat::solve(&tour.into(), &Options::default()).unwrap_err();
    assert_eq!(error.location(), Some(Location::Field("to")));
    assert!(!error.to_string().contains("--"));
    run("tour knight 6 --from a1 --to a1").expect_error(2, "--from and --to");
    let error = Question::from_puzzle("board = 4\nnonsense = 1").unwrap_err();
    assert_eq!(error.location(), Some(Location::Line(2)), "{error}");
}

#[test]
fn with_json_an_error_is_on_standard_output_too() {
    let folder = Folder::new();
    folder.write("bad.toml", "board = 4\nnonsense = 1");
    folder.run("tour giraffe 8 --proof proof.json").expect_status(0);
    let mut proof: Value = serde_json::from_str(&folder.read("proof.json")).unwrap();
    proof["steps"][0] = json!({"rule": "refute", "weights": []});
    folder.write("forged.json", proof.to_string());
    for (command, status, kind, cause, location) in [
        ("solve bad.toml", 2, "input", "nonsense", json!({"line": 2})),
        ("tour knight 6 --from a1 --to a1", 2, "input", "--from", json!({"field": "from"})),
        ("tour knight 6 --nonsense", 2, "input", "--nonsense", Value::Null),
        ("check forged.json", 1, "rejected", "step 1", json!({"step": 1})),
        // A name that looks like a location is none.
        ("tour 'the setting `to`' 6", 2, "input", "piece", Value::Null),
    ] {
        let output = folder.run(&format!("{command} --json")).expect_error(status, cause);
        let error = &output.json()["error"];
        assert_eq!((&error["kind"], &error["location"]), (&json!(kind), &location), "{command}");
        assert!(error["message"].as_str().unwrap().contains(cause), "{error}");
        assert_eq!(folder.run(command).expect_status(status).stdout, "");
    }
}
