//! What a user sees.

use super::FOURTEEN;
use crate::support::{Folder, json, repository, run};

#[test]
fn the_printed_queens_can_be_pasted_back() {
    let text = run("ponder").expect_status(0).stdout;
    let list = text.lines().skip_while(|&line| line != "Queens:").nth(1).unwrap();
    assert!(list.starts_with("[(0, "));
    assert_eq!(json(&format!("kings '{list}'"))["ways"], "48");
}

#[test]
fn lists_have_one_solution_on_each_line() {
    let different = |arguments: &str| {
        run(arguments)
            .expect_status(0)
            .stdout
            .lines()
            .collect::<std::collections::BTreeSet<_>>()
            .len()
    };
    assert_eq!(different(&format!("kings {FOURTEEN} --all")), 41);
    assert_eq!(different("ponder --limit 11"), 11);
}

#[test]
fn a_no_is_given_only_where_it_is_known() {
    for (question, kind) in [
        ("--size 3", "exhausted"),
        ("--size 11 --ways 99991", "exhausted"),
        ("--kings 101", "bound"),
    ] {
        let answer = json(&format!("ponder {question}"));
        assert!(
            answer["answer"] == "no"
                && answer["reason"]["kind"] == kind
                && answer["checked"] == false
        );
    }
    let stopped = run("ponder --size 64 --ways 0 --timeout 0.2 --json").expect_status(3).json();
    assert_eq!(stopped["answer"], "unknown");
}

#[test]
fn bad_questions_are_refused_with_their_cause() {
    for (arguments, cause) in [
        ("kings 0,2,3,1", "c2 (1, 2) and d3 (2, 3) attack each other"),
        ("ponder --size 0", "from 1 to 1000"),
        ("ponder --size 4000000000", "from 1 to 1000"),
        ("ponder --ways many", "whole number"),
        ("ponder --spectrum --ways 3", "cannot be used with"),
        ("ponder --size 40 --spectrum", "too many to go through"),
        ("ponder --size 8 --spectrum --proof p.json", "no certificate"),
    ] {
        run(arguments).expect_error(2, cause);
    }
}

#[test]
fn pictures_are_well_formed() {
    for question in [
        "ponder",
        "ponder --size 9 --spectrum",
        "ponder --size 2 --spectrum",
        "kings 2,5,3,1,7,4,6,0",
    ] {
        let svg = run(&format!("{question} --svg -")).expect_status(0).stdout;
        assert!(roxmltree::Document::parse(&svg).unwrap().root_element().has_tag_name("svg"));
    }
}

#[test]
fn the_samples_of_the_encodings_are_current() {
    let folder = Folder::new();
    for (question, name) in
        [("ponder --size 4", "queens"), ("kings 2,5,3,1,7,4,6,0 --kings 4", "kings")]
    {
        let sample = std::fs::read_to_string(repository(&format!("encodings/{name}.cnf"))).unwrap();
        assert_eq!(folder.run(&format!("{question} --dimacs -")).stdout, sample);
    }
}
