//! Exports, and what outside solvers make of them.

use std::fs;
use std::process::Command;

use crate::support::{Folder, Output, finish, json, repository, run, run_with_input};

const EXPORT: &str = "tests/frozen/export-1/knight-3x4.cnf";

fn sample(name: &str) -> String {
    fs::read_to_string(repository(EXPORT).with_file_name(name)).unwrap()
}

fn decode(output: &str) -> Output {
    run_with_input(&format!("decode {EXPORT} - --json"), output)
}

#[test]
fn the_frozen_export_decodes_with_the_recorded_output_of_four_solvers() {
    for solver in ["cadical", "cryptominisat", "minisat", "picosat"] {
        for ending in ["\n", "\r\n"] {
            let answer = decode(&sample(&format!("{solver}.txt")).replace('\n', ending))
                .expect_status(0)
                .json();
            assert_eq!((&answer["answer"], &answer["checked"]), (&"yes".into(), &true.into()));
            assert_eq!(answer["cells"].as_array().unwrap().len(), 12);
        }
    }
}

#[test]
fn a_false_model_is_rejected() {
    let model = sample("minisat.txt");
    let flipped = if model.contains("\n-1 ") {
        model.replace("\n-1 ", "\n1 ")
    } else {
        model.replace("\n1 ", "\n-1 ")
    };
    for wrong in [&flipped, "s SATISFIABLE\nv 0\n", "SAT\n1 -1 0\n"] {
        assert_eq!(decode(wrong).expect_status(1).json()["error"]["kind"], "rejected");
    }
}

#[test]
fn a_model_of_weakened_clauses_still_has_to_be_a_solution() {
    let folder = Folder::new();
    let export = sample("knight-3x4.cnf");
    folder.write("empty.cnf", format!("{}p cnf 999 0\n", &export[..export.find("p cnf").unwrap()]));
    folder.write("model", "v 1 2 3 0");
    folder.run("decode empty.cnf model").expect_status(1);
    folder.write("model", "s UNSATISFIABLE");
    assert_eq!(
        folder.run("decode empty.cnf model --json").expect_status(3).json()["answer"],
        "unknown"
    );
}

#[test]
fn an_outside_verdict_without_a_model_is_unchecked() {
    for said in ["c comment\ns UNSATISFIABLE\n", "UNSAT\n"] {
        let answer = decode(said).expect_status(0).json();
        assert_eq!((&answer["answer"], &answer["checked"]), (&"no".into(), &false.into()));
    }
    for said in ["s UNKNOWN\n", "INDET\n"] {
        assert_eq!(decode(said).expect_status(3).json()["answer"], "unknown");
    }
    decode("restarts : 1\nSATISFIABLE\n").expect_error(2, "result file");
    decode("c still thinking\n").expect_error(2, "no verdict");
    decode("s SATISFIABLE\ns UNSATISFIABLE\n").expect_error(2, "second, different verdict");
}

#[test]
fn a_damaged_export_is_refused_by_name() {
    let export = sample("knight-3x4.cnf");
    let arguments = "decode - tests/frozen/export-1/minisat.txt";
    for (damaged, cause) in [
        (export.replace("export format 1", "export format 99"), "format \"99\""),
        (export.replace("c question", "c"), "no boardsat header"),
        (export[..export.trim_end().rfind('\n').unwrap()].to_string(), "cut off"),
    ] {
        run_with_input(arguments, damaged).expect_error(2, cause);
    }
}

#[test]
fn the_header_counts_are_exact_and_each_shown_variable_has_a_meaning() {
    for question in
        ["tour knight 5", "tour knight 1", "kings 1,3,0,2", "ponder --size 5", "place rook 3"]
    {
        let export = run(&format!("{question} --dimacs -")).expect_status(0).stdout;
        let after = |start: &str| -> Vec<&str> {
            export.lines().filter_map(|line| line.strip_prefix(start)).collect()
        };
        let clauses = export.lines().filter(|line| !line.starts_with(['c', 'p'])).count();
        assert!(after("p cnf ")[0].ends_with(&format!(" {clauses}")), "{question}");
        assert_eq!(after("c t "), ["pmc"]);
        for variable in after("c p show ")[0].split(' ').filter(|&word| word != "0") {
            assert!(
                !after(&format!("c variable {variable} ")).is_empty(),
                "{question}: {variable}"
            );
        }
    }
}

#[test]
#[ignore = "needs cadical, cryptominisat5, minisat and picosat"]
fn four_solver_programs_decide_exports_and_their_output_decodes() {
    let folder = Folder::new();
    for question in [
        "tour knight 6 --closed",
        "tour knight 4",
        "kings 2,5,3,1,7,4,6,0 --kings 4",
        "place queen 6",
    ] {
        let verdict = &json(question)["answer"];
        folder.run(&format!("{question} --dimacs q.cnf")).expect_status(0);
        for line in [
            "cadical q.cnf >out",
            "cryptominisat5 q.cnf >out",
            "minisat q.cnf out",
            "picosat q.cnf >out",
        ] {
            let solved =
                finish(Command::new("sh").args(["-c", line]).current_dir(folder.path("")), &[]);
            solved.expect_status(if verdict == "yes" { 10 } else { 20 });
            let answer = folder.run("decode q.cnf out --json").expect_status(0).json();
            assert_eq!(
                (&answer["answer"], &answer["checked"]),
                (verdict, &(verdict == "yes").into()),
                "{question}"
            );
            let program = line.split(' ').next().unwrap();
            assert_eq!(
                &json(&format!("{question} --method sat --external {program}"))["answer"],
                verdict
            );
        }
    }
}
