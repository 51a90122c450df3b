//! Published values, and the puzzle itself.

use serde_json::json;

use super::{FOURTEEN, METHODS};
use crate::support::{Folder, finish, json, repository, run};

#[test]
fn the_published_placements_hold_by_both_methods() {
    let table = std::fs::read_to_string(repository("tests/data/ponder-2023-02.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(3).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 5);
    for row in rows {
        for method in METHODS {
            let answer = json(&format!("kings {} --kings {} --method {method}", row[1], row[2]));
            assert_eq!(answer["safe"].as_array().unwrap().len().to_string(), row[3]);
            assert_eq!((&answer["ways"], &answer["checked"]), (&json!(row[4]), &json!(true)));
        }
    }
}

#[test]
fn the_puzzle_and_its_bonus_are_solved_by_both_methods() {
    for (question, ways) in [("", "48"), ("--size 26 --ways 0", "0")] {
        for (method, seed) in [("auto", 0), ("auto", 1), ("auto", u64::MAX), ("sat", 1)] {
            let answer = json(&format!("ponder {question} --method {method} --seed {seed}"));
            assert_eq!((&answer["ways"], &answer["checked"]), (&json!(ways), &json!(true)));
            assert!(answer["method"].as_str().unwrap().contains("SAT"));
        }
    }
}

#[test]
fn each_solver_finds_41_ways_at_size_14() {
    let solvers =
        ["varisat", "splr"].into_iter().chain(cfg!(feature = "cadical").then_some("cadical"));
    for solver in solvers {
        let answer = json(&format!("ponder --size 14 --ways 41 --method sat --solver {solver}"));
        assert_eq!((&answer["ways"], &answer["checked"]), (&json!("41"), &json!(true)));
    }
}

#[test]
fn the_spectrum_at_size_14() {
    let answer = json("ponder --size 14 --spectrum --distinct");
    // The totals are A000170 and A002562 in the OEIS.
    assert_eq!((&answer["count"], &answer["distinct"]), (&json!("365596"), &json!("45752")));
    let spectrum = answer["spectrum"].as_object().unwrap();
    assert_eq!(spectrum.len(), 2454);
    assert_eq!([&spectrum["0"], &spectrum["41"], &spectrum["48"]], ["184100", "208", "2856"]);
}

#[test]
fn a_seed_gives_one_answer_at_any_number_of_threads() {
    for question in [
        "",
        "--size 12 --ways 16",
        "--size 31 --ways 0",
        "--size 32 --ways 0",
        "--size 66 --kings 600 --ways 0",
    ] {
        let queens = |threads| {
            json(&format!("ponder {question} --seed 5 --threads {threads}"))["queens"].take()
        };
        assert!(queens(1).is_array());
        assert_eq!(queens(1), queens(4), "{question}");
    }
}

#[test]
fn large_counts_and_large_groups_agree_by_both_methods() {
    // Queens a knight's move apart leave long chains of safe squares.
    for size in [22, 70] {
        let files: Vec<_> =
            (1..size).step_by(2).chain((0..size).step_by(2)).map(|col| col.to_string()).collect();
        let [tuned, by_sat] =
            METHODS.map(|method| json(&format!("kings {} --method {method}", files.join(","))));
        assert_eq!((&tuned["ways"], &tuned["checked"]), (&by_sat["ways"], &json!(true)));
        assert!(size < 70 || tuned["ways"].as_str().unwrap().len() > 40);
    }
}

#[test]
#[ignore = "needs cadical, and python3 with pyganak"]
fn outside_programs_solve_and_count_the_exports() {
    const COUNT: &str = "
import sys, pyganak
counter = pyganak.Counter()
for line in open('kings.cnf'):
    if line[0] not in 'cp':
        counter.add_clause([int(word) for word in line.split()[:-1]])
print(counter.count())";
    let folder = Folder::new();
    let outside = |program: &str, arguments: &[&str]| {
        finish(
            std::process::Command::new(program).args(arguments).current_dir(folder.path("")),
            &[],
        )
    };
    for (question, name) in [(format!("kings {FOURTEEN}"), "kings"), ("ponder".into(), "queens")] {
        folder.run(&format!("{question} --dimacs {name}.cnf")).expect_status(0);
        folder
            .write("model", outside("cadical", &[&format!("{name}.cnf")]).expect_status(10).stdout);
        let answer = folder.run(&format!("decode {name}.cnf model --json")).expect_status(0).json();
        assert!(answer[name].is_array() && answer["checked"] == true);
    }
    assert_eq!(
        outside("python3", &["-c", COUNT]).expect_status(0).stdout.lines().last(),
        Some("41")
    );
    let answer = run(&format!("kings {FOURTEEN} --method sat --external cadical --json")).json();
    assert_eq!(answer["ways"], "41");
}
