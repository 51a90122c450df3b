//! The files that come with the project: puzzles, frozen samples and the exported formula.

use std::time::Duration;

use boardsat::{Answer, Listener, Options, Progress, Question};

use super::known::term;
use crate::support::{Folder, json, repository, run};

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

/// Solves a file until it reports a best value and a bound that will do.
fn solve_until(path: &str, will_do: fn(&str, &str) -> bool) -> Answer {
    let mut options = Options::default();
    let interrupt = options.interrupt.clone();
    options.timeout = Some(Duration::from_secs(300));
    options.progress = Some(Listener::new(move |news| {
        if matches!(news, Progress::Improved { best, bound, .. } if will_do(&best, &bound)) {
            interrupt.trigger();
        }
    }));
    boardsat::solve(&Question::from_puzzle(&read(path)).unwrap(), &options).unwrap()
}

#[test]
fn august_2003_reaches_the_best_known_value_and_none_is_better() {
    let answer = json("solve puzzles/ponder-2003-08.toml");
    assert_eq!([&answer["value"], &answer["value_bound"]], ["299/224"; 2]);
    assert_eq!([&answer["optimal"], &answer["checked"]], [true; 2]);
}

#[test]
fn august_2008_is_proved() {
    let folder = Folder::new();
    folder.write("puzzle.toml", read("puzzles/ponder-2008-08.toml"));
    for (board, size) in [("", 10), ("--board 18", 24)] {
        let answer = folder
            .run(&format!("solve puzzle.toml {board} --json --proof proof.json"))
            .expect_status(0)
            .json();
        assert_eq!([&answer["size"], &answer["bound"]], [size; 2]);
        let checked = folder.run("check proof.json").expect_status(0).stdout;
        assert!(checked.contains(&format!("more than {size}")), "{checked}");
    }
}

/// Finding the 40 queens takes longer, and is left to the benchmark.
#[test]
fn august_2008_has_the_bound_40_on_the_large_board() {
    let answer = solve_until("puzzles/ponder-2008-08-30x30.toml", |_, bound| bound == "40");
    assert_eq!(
        (answer.bound, answer.placement.bound_certified, answer.checked),
        (Some(40), Some(true), true)
    );
}

#[test]
fn december_2001_has_no_tour() {
    for length in [3, 8, 41] {
        let answer = json(&format!("solve puzzles/ponder-2001-12.toml --board 4x{length}"));
        assert!(
            answer["answer"] == "no"
                && answer["checked"] == true
                && answer["question"]["kind"] == "tour"
        );
    }
}

#[test]
fn the_king_stage_has_41_ways() {
    for method in ["auto", "sat"] {
        assert_eq!(
            json(&format!("solve puzzles/ponder-2023-02-kings.toml --count --method {method}"))["count"],
            "41"
        );
    }
}

#[test]
fn peaceable_queens_are_proved_up_to_side_8() {
    for side in 1..=8 {
        let answer = json(&format!("solve puzzles/peaceable-queens.toml --board {side}"));
        assert!(answer["value"] == term("A250000", side) && answer["optimal"] == true, "{answer}");
    }
}

#[test]
fn frozen_files_still_open() {
    for file in [
        "answer.json",
        "puzzle-answer.json",
        "bound.json",
        "impossible.json",
        "puzzle-bound.json",
        "lrat.json",
        "domination.json",
        "ring.json",
    ] {
        run(&format!("check tests/frozen/place/{file}")).expect_status(0);
    }
    let stored: serde_json::Value =
        serde_json::from_str(&read("tests/frozen/place/puzzle-answer.json")).unwrap();
    let answer = json("solve tests/frozen/place/puzzle.toml");
    assert_eq!((&answer["question"], &answer["value"]), (&stored["question"], &stored["value"]));
    let decoded = json("decode tests/frozen/place/queens.cnf tests/frozen/place/queens.model");
    assert!(decoded["size"] == 4 && decoded["checked"] == true);
}

#[test]
fn the_sample_formula_is_current() {
    let formula = run("place rook 2x3 --pieces 2 --dimacs -").expect_status(0).stdout;
    assert_eq!(formula, read("encodings/placement.cnf"));
}

#[test]
fn a_picture_holds_a_users_title_as_text() {
    let folder = Folder::new();
    folder.write("puzzle.toml", "title = '<b> & co'\nboard = 3\narmy = [{piece = 'stone', count = 1}, {piece = '1,3', fixed = 'a1'}]");
    folder.run("solve puzzle.toml --svg picture.svg").expect_status(0);
    let svg = folder.read("picture.svg");
    assert!(
        roxmltree::Document::parse(&svg)
            .unwrap()
            .descendants()
            .any(|node| node.text() == Some("<b> & co"))
    );
}
