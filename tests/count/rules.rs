//! Rules and goals over a tour: published values, and the listing against the SAT solver.

use serde_json::Value;

use crate::support::{Folder, json, run_with_input};

fn puzzle(board: &str, tour: &str, rules: &str) -> String {
    format!("board = '{board}'\n{rules}\n[tour]\n{}\n", tour.replace("; ", "\n"))
}

fn solve(puzzle: &str, flags: &str) -> Value {
    run_with_input(&format!("solve - --json {flags}"), puzzle).expect_status(0).json()
}

/// One method evaluates the rules on each path, and the other compiles them.
#[test]
fn both_methods_agree_on_every_word() {
    let circuits = "piece = 'king'; closed = true; length = 5";
    for (board, tour, rules) in [
        ("3x3", "piece = 'wazir'", "require = 'step(a1) < step(c2) and step(b2) % 2 == 1'"),
        ("3x3", "piece = 'wazir'; to = 'c3'; directed = true", "require = 'step(b1) > 3'"),
        ("2x4", "piece = 'king'; closed = true", "require = 'step(a1) == 2 and step(d2) > 6'"),
        ("2x3", "piece = 'wazir'; length = 'any'", "minimise = 'step(a1) - 2 * step(c2)'"),
        ("3x4", "piece = 'knight'; length = 8", "require = 'used(a1, b3) != visited(d2)'"),
        ("3x3", circuits, "require = 'crossings == 1'"),
        ("3x3", circuits, "require = 'area == 3/2'"),
        ("3x3", circuits, "maximise = 'area'"),
        ("3x4", "piece = 'wazir'", "minimise = 'sum(angle(c) == 90 for c in cells)'"),
    ] {
        let puzzle = puzzle(board, tour, rules);
        let flags = if tour.contains("directed") { "--count" } else { "--count --distinct" };
        let [listed, by_sat] =
            ["auto", "sat"].map(|method| solve(&puzzle, &format!("{flags} --method {method}")));
        assert_eq!(
            (&listed["answer"], &listed["method"]),
            (&"yes".into(), &"backtracking".into()),
            "{puzzle}"
        );
        for field in ["count", "distinct", "value"] {
            assert_eq!(listed[field], by_sat[field], "{puzzle}");
        }
    }
}

#[test]
fn a_no_and_a_bound_have_proofs() {
    let (folder, circuits) = (Folder::new(), "piece = 'wazir'; closed = true; length = 'any'");
    for (rules, claim) in [
        ("require = 'area == 7'", "none"),
        ("maximise = 'area'", "bound"),
        ("minimise = 'area'", "bound"),
    ] {
        folder.write("puzzle.toml", puzzle("3x4", circuits, rules));
        let answer =
            folder.run("solve puzzle.toml --json --proof proof.json").expect_status(0).json();
        assert_eq!(answer["evidence"][claim], "certified", "{rules}");
        folder.run("check proof.json").expect_status(0);
    }
    folder
        .write("wrong.json", folder.read("proof.json").replace(r#""bound":"1""#, r#""bound":"2""#));
    folder.run("check wrong.json").expect_status(1);
}

#[test]
fn the_sample_puzzles_have_the_published_answers() {
    // OEIS A357500.
    assert_eq!(json("solve puzzles/induced-path.toml --board 4")["value"], "9");
    assert_eq!(json("solve puzzles/equal-file-sums.toml --count --distinct")["distinct"], "5");
    // Chris Shannon's solution of July 2019 has the areas 15 and 8.
    assert_eq!(json("solve puzzles/ponder-2019-07.toml")["value"], "15");
    assert_eq!(json("solve puzzles/ponder-2019-07.toml --set sign=-1")["value"], "-8");
}

#[test]
fn what_rules_cannot_do_is_refused() {
    for (tour, flags, cause) in [
        ("piece = 'king'", "", "only a circuit"),
        ("piece = 'king'; closed = true; longest = true", "", "cannot go with longest"),
        ("piece = 'king'; closed = true", "--wrap files", "not straight lines"),
        ("piece = 'king'; closed = true", "--dimacs -", "not exported"),
    ] {
        run_with_input(&format!("solve - {flags}"), puzzle("3x3", tour, "require = 'area > 1'"))
            .expect_error(2, cause);
    }
}
