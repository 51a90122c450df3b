//! The puzzle files that come with the project. The benchmark has those that take seconds.

use crate::support::{json, repository, run};

#[test]
fn the_quick_ones_have_their_published_values() {
    for (arguments, field, value) in [
        ("ponder 2021-02", "value", "35"),
        ("ponder 2021-03", "value", "1424"),
        ("ponder 2014-12 --set rows=3 --set columns=3 --set ways=6 --count", "count", "2"),
        ("solve puzzles/kings-one-pair.toml --count", "count", "1462"),
        ("solve puzzles/no-three-in-line.toml --set n=6 --count --distinct", "distinct", "11"),
        ("solve puzzles/still-life.toml --set n=5", "value", "16"),
        ("solve puzzles/queen-colouring.toml --set n=6", "value", "7"),
        ("solve puzzles/connected-kings.toml --set n=5", "value", "5"),
        ("solve puzzles/knight-domination.toml --set n=7", "value", "10"),
    ] {
        assert_eq!(json(arguments)[field], value, "{arguments}");
    }
}

#[test]
fn every_file_is_short_and_reads() {
    for entry in std::fs::read_dir(repository("puzzles")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            let text = std::fs::read_to_string(&path).unwrap();
            assert!(text.contains("\nsource = ") || !text.contains("Ponder"), "{path:?}");
            crate::question(&text);
            let statement = text.split("[data]").next().unwrap().lines();
            assert!(statement.filter(|line| !line.is_empty()).count() <= 25, "{path:?}");
        }
    }
}

#[test]
fn each_month_is_listed_and_shown() {
    let months = json("ponder --list");
    assert!(months.as_array().unwrap().len() >= 13);
    for month in months.as_array().unwrap() {
        let shown = run(&format!("ponder {} --show", month["month"].as_str().unwrap()));
        crate::question(&shown.expect_status(0).stdout);
    }
}

#[test]
fn the_frozen_answer_and_proof_still_check() {
    run("check tests/frozen/language/answer.json").expect_status(0);
    run("check tests/frozen/language/proof.json").expect_status(0);
}
