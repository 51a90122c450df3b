//! Each kind of file that release c1d302e stored opens whole.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, Output, command, finish, repository};

const SAMPLES: &str = "tests/frozen/c1d302e";

fn sample(name: &str) -> String {
    fs::read_to_string(repository(SAMPLES).join(name)).unwrap()
}

fn run(arguments: &str) -> Output {
    finish(command(arguments).current_dir(repository(SAMPLES)), &[])
}

#[test]
fn answers_keep_every_field_and_their_solutions_check() {
    let (mut read, mut solutions) = (0, 0);
    for entry in fs::read_dir(repository(SAMPLES).join("answers")).unwrap() {
        for line in fs::read_to_string(entry.unwrap().path()).unwrap().lines() {
            let answer: boardsat::Answer = serde_json::from_str(line).unwrap();
            let (mut kept, stored) = (json!(answer), serde_json::from_str::<Value>(line).unwrap());
            // The last digit of a float may change as it is read.
            kept["seconds"] = stored["seconds"].clone();
            assert_eq!(kept, stored);
            assert_eq!(boardsat::check(&answer).is_ok(), answer.cells.is_some(), "{line}");
            (read, solutions) = (read + 1, solutions + usize::from(answer.cells.is_some()));
        }
    }
    assert_eq!((read, solutions), (15, 7));
}

#[test]
fn proofs_theorems_and_a_survey_s_folder_check() {
    assert_eq!(run("check proofs").expect_status(0).stdout, "Accepted 11 of 11.\n");
    let board = run("check runs/empty-theorem.json --board 8 --json").expect_status(3).json();
    assert_eq!(board["answer"], "unknown");
}

#[test]
fn puzzle_files_have_their_answers() {
    for (name, count) in [("ruled-tour", "14"), ("stages", "2"), ("table", "1")] {
        let answer = run(&format!("solve puzzles/{name}.toml --count --json")).expect_status(0);
        assert_eq!(answer.json()["count"], count, "{name}");
    }
}

#[test]
fn shards_merge_and_checkpoints_resume() {
    let merged = |name| run(&format!("merge runs/{name}-1.json runs/{name}-2.json --json")).json();
    assert_eq!(merged("tours")["count"], "176");
    assert_eq!(merged("ponder")["ways"], "0");

    let folder = Folder::new();
    for (name, question, field, value) in [
        ("tours", "tour knight 3x12 --closed --count", "count", "176"),
        ("queens", "place queen 7 --pieces 7 --count", "count", "40"),
        ("ponder", "ponder --size 8 --kings 4 --ways 0", "ways", "0"),
    ] {
        folder.write(name, sample(&format!("runs/{name}.checkpoint")));
        let answer = folder.run(&format!("{question} --checkpoint {name} --json")).json();
        assert_eq!(answer[field], value, "{name}");
        // A count that was not taken from the file would rest on the search.
        assert!(field != "count" || answer["evidence"]["count"] == "external", "{answer}");
    }
}

#[test]
fn a_sequence_resumes_without_the_terms_that_its_format_cannot_vouch_for() {
    let folder = Folder::new();
    folder.write("saved", sample("runs/longest.sequence"));
    let report = folder
        .run("sequence 2..3 --json --checkpoint saved -- tour knight {n} --closed --longest")
        .json();
    assert_eq!((&report["terms"], &report["none"]), (&json!({"3": "8"}), &json!([2])));
    assert_eq!(report["evidence"]["solution"], "external");

    fs::create_dir(folder.path("runs")).unwrap();
    for (fixed, terms) in [("a1", "2 1\n3 4\n"), ("b2", "2 1\n3 1\n")] {
        folder.write("saved", sample("runs/fixed.sequence"));
        folder.write("runs/fixed.txt", fixed);
        let resumed =
            folder.run("sequence 2..3 --checkpoint saved -- place king {n} --fixed runs/fixed.txt");
        assert_eq!(resumed.expect_status(0).stdout, terms);
    }
}

#[test]
fn exports_decode() {
    let decoded = |name: &str| {
        run(&format!("decode exports/{name} exports/{name}.txt --json")).expect_status(0).json()
    };
    for format in ["cnf", "opb", "wcnf", "lp"] {
        let [path, table] = ["path", "table"].map(|name| decoded(&format!("{name}.{format}")));
        assert_eq!((&path["size"], &table["value"]), (&json!(8), &json!("18")), "{format}");
        assert_eq!([path["optimal"] == true, table["optimal"] == true], [format != "cnf"; 2]);
    }
    assert_eq!(decoded("veripb.opb")["bound"], 4);
    assert_eq!(decoded("kings.cnf")["kings"].as_array().unwrap().len(), 4);
    assert_eq!(decoded("ponder.cnf")["queens"].as_array().unwrap().len(), 5);
}
