//! The files that come with the project: puzzles, frozen samples and the exported formula.

use std::sync::mpsc;

use boardsat::{Options, Progress, Question};

use crate::known::term;
use crate::support::{Folder, json, repository, run};

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

#[test]
fn every_puzzle_names_its_source_and_has_a_test() {
    for entry in std::fs::read_dir(repository("puzzles")).unwrap() {
        let path = format!("puzzles/{}", entry.unwrap().file_name().to_str().unwrap());
        assert!(read(&path).contains("\nsource = "), "{path}");
        assert!(include_str!("samples.rs").contains(&path), "{path}");
    }
}

#[test]
fn august_2003_reaches_the_best_known_value() {
    let question = Question::from_puzzle(&read("puzzles/ponder-2003-08.toml")).unwrap();
    let (sender, news) = mpsc::channel();
    let mut options = Options::default();
    (options.progress, options.timeout) = (Some(sender), Some(std::time::Duration::from_secs(300)));
    let interrupt = options.interrupt.clone();
    std::thread::spawn(move || {
        news.iter()
            .find(|news| matches!(news, Progress::Improved { best, .. } if best == "299/224"));
        interrupt.trigger();
    });
    let answer = boardsat::solve(&question, &options).unwrap();
    assert_eq!((answer.placement.value.as_deref(), answer.checked), (Some("299/224"), true));
}

#[test]
fn august_2008_is_proved() {
    let folder = Folder::new();
    for (file, size) in
        [("puzzles/ponder-2008-08.toml", 10), ("puzzles/ponder-2008-08-30x30.toml", 40)]
    {
        folder.write("puzzle.toml", read(file));
        let answer =
            folder.run("solve puzzle.toml --json --proof proof.json").expect_status(0).json();
        assert_eq!([&answer["size"], &answer["bound"]], [size; 2]);
        let checked = folder.run("check proof.json").expect_status(0).stdout;
        assert!(checked.contains(&format!("more than {size}")), "{checked}");
    }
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
