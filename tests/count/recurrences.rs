//! The `sequence` command: its terms, its checkpoint and its recurrences. A-numbers are the OEIS's.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use num_bigint::BigInt;
use serde_json::{Value, json};

use crate::support::{Folder, command, repository, run};

fn sequence(arguments: &str) -> Value {
    run(&format!("sequence --json {arguments}")).expect_status(0).json()
}

fn terms(report: &Value, range: std::ops::RangeInclusive<u32>) -> String {
    Vec::from_iter(range.map(|n| report["terms"][n.to_string()].as_str().unwrap())).join(",")
}

#[test]
fn it_prints_a_b_file_of_any_field() {
    let b_file = |arguments: &str| run(&format!("sequence {arguments}")).expect_status(0).stdout;
    assert_eq!(
        b_file("1..4 -- place queen {n+3} --pieces {n+3} --count"),
        "1 2\n2 10\n3 4\n4 40\n"
    );
    assert_eq!(b_file("2..3 -- place king {2n-1}"), "2 4\n3 9\n");
    assert_eq!(b_file("4..5 --field answer -- tour knight {n}"), "4 0\n5 1\n");
    assert_eq!(
        b_file("4..5 --field distinct -- tour knight {n} --count --distinct"),
        "4 0\n5 112\n"
    );
    assert_eq!(b_file("3..4 -- 'boardsat tour knight {n} --closed --longest'"), "3 8\n4 14\n");

    for (arguments, cause) in [
        ("1..3 -- tour knight 5", "no place for the number"),
        ("1..3 -- tour knight {n*n}", "no place for a number"),
        ("3..1 -- tour knight {n}", "the first and the last"),
        ("5..6 -- tour knight {n}", "--field"),
        ("5..6 -- tour knight {n} --all", "one whole answer"),
        ("5..6 -- tour nobody {n} --count", "nobody"),
        ("5..6 -- tour knight {n} --count --use=-", "only one term"),
    ] {
        run(&format!("sequence {arguments}")).expect_error(2, cause);
    }
}

#[test]
fn one_sweep_gives_what_each_board_does() {
    for (last, command) in [
        (12, "tour knight 3x{n} --closed"),
        (8, "tour knight {n+1}x3 --directed"),
        (9, "tour wazir 4x{n} --wrap ranks --closed"),
        (6, "tour king 2x{n} --length any"),
        (5, "tour wazir 3x{2n+1} --length any --closed"),
        (8, "tour 1,1+0,2 3x{n+1} --squares light"),
        (8, "tour 1,1+0,2 {n}x4 --closed"),
        (9, "place king 5 --pieces {n}"),
        (6, "place queen 5 --pieces {n+1} --dominate --fixed a1"),
        (8, "place knight 4 --pieces {n} --symmetry half-turn"),
    ] {
        let swept = sequence(&format!("1..{last} -- {command} --count"));
        let apart = sequence(&format!("1..{last} -- {command} --count --method auto"));
        assert_eq!(
            (&swept["method"], &apart["method"]),
            (&json!("one sweep"), &json!("term by term"))
        );
        assert_eq!(swept["terms"], apart["terms"], "{command}");
    }
}

#[test]
fn the_first_cells_of_a_strip_have_the_published_counts() {
    let a383660 = sequence("11..24 -- tour knight 3x16 --first-cells {2n} --closed --count");
    assert_eq!(terms(&a383660, 11..=24), "4,0,4,24,16,56,306,176,456,2632,1536,4828,26788,15424");
    let a383661 = sequence("9..17 -- tour knight 5x7 --first-cells {2n} --closed --count");
    assert_eq!(terms(&a383661, 9..=17), "1,0,1,30,0,148,8,78,9309");
}

#[test]
fn a_strip_has_a_proved_recurrence() {
    // A169764 has a denominator of degree 42. Far fewer terms are asked for than that needs.
    let report = sequence("1..12 --recurrence -- tour knight 3x{n} --closed --count");
    let recurrence = &report["recurrence"];
    let number = |value: &Value| value.as_str().unwrap().parse::<BigInt>().unwrap();
    let coefficients =
        Vec::from_iter(recurrence["coefficients"].as_array().unwrap().iter().map(number));
    assert_eq!((coefficients.len(), &recurrence["proved"]), (42, &json!(true)));

    let long = sequence("1..150 -- tour knight 3x{n} --closed --count");
    let term = |n: u64| number(&long["terms"][n.to_string()]);
    let holds =
        |n: u64| term(n) == (1..).zip(&coefficients).map(|(back, c)| c * term(n - back)).sum();
    let from = recurrence["from"].as_u64().unwrap();
    assert!((from..=150).all(holds) && !holds(from - 1));

    // A006864.
    let text = run("sequence 1..3 --recurrence -- tour wazir 4x{n} --closed --count").stdout;
    assert!(
        text.contains("# a(n) = 2*a(n-1) + 2*a(n-2) - 2*a(n-3) + a(n-4) for n >= 5."),
        "{text}"
    );
    assert!(text.contains("# G.f.: (x^2)/(1 - 2*x - 2*x^2 + 2*x^3 - x^4)."), "{text}");
}

#[test]
fn any_other_recurrence_is_only_fitted_and_needs_spare_terms() {
    let fibonacci = sequence("1..8 --recurrence -- place wazir 1x{n} --any --count");
    assert_eq!(fibonacci["recurrence"]["coefficients"], json!(["1", "1"]));
    assert_eq!(
        (&fibonacci["recurrence"]["from"], &fibonacci["recurrence"]["proved"]),
        (&json!(3), &json!(false))
    );
    assert!(
        sequence("1..7 --recurrence -- place wazir 1x{n} --any --count")["recurrence"].is_null()
    );
    assert!(sequence("1..12 --recurrence -- place rook {n} --count")["recurrence"].is_null());
}

#[test]
fn a_limit_ends_the_terms_and_a_checkpoint_resumes_them() {
    let stopped = run("sequence 1..2 --timeout 1 -- tour knight {9n-6} --closed --count");
    assert_eq!(stopped.expect_error(3, "a(2) is unknown").stdout, "1 0\n");

    let folder = Folder::new();
    folder.write(
        "saved.json",
        std::fs::read(repository("tests/frozen/sequence/queens.json")).unwrap(),
    );
    let resume = |piece: &str| {
        folder.run(&format!(
            "sequence 4..7 --json --checkpoint saved.json -- place {piece} {{n}} --count"
        ))
    };
    let report = resume("queen").expect_status(0).json();
    assert_eq!(
        (terms(&report, 4..=7), &report["evidence"]["count"]),
        ("2,10,4,40".into(), &json!("external"))
    );
    let saved = folder.read("saved.json");
    assert!(saved.contains(r#""7":"40""#));
    resume("rook").expect_error(2, "another command");
    assert_eq!(folder.read("saved.json"), saved);
}

#[test]
fn a_b_file_has_no_term_for_none_and_no_fraction() {
    let b_file =
        |flags| run(&format!("sequence 2..3 {flags} -- tour knight {{n}} --closed --longest"));
    assert_eq!(b_file("").stdout, "# a(2) does not exist: there is no solution.\n3 8\n");
    assert_eq!(b_file("--none -1").stdout, "2 -1\n3 8\n");
    let report = b_file("--json").json();
    assert_eq!((&report["terms"], &report["none"]), (&json!({"3": "8"}), &json!([2])));

    let folder = Folder::new();
    folder
        .write("half.toml", "board = 1\ngoal = 'most'\narmy = [{piece = 'stone', value = '1/2'}]");
    let halves =
        |flags| folder.run(&format!("sequence 2..3 {flags} -- solve half.toml --board {{n}}"));
    assert_eq!(halves("").expect_error(2, "a(3) is 9/2").stdout, "2 2\n");
    assert_eq!(halves("--json").expect_status(0).json()["terms"]["3"], "9/2");
}

#[test]
fn a_saved_term_is_good_only_for_the_question_that_it_answered() {
    let folder = Folder::new();
    for (file, command, [before, after], terms) in [
        ("g3.txt", "tour --graph g{n}.txt --count", ["a b\nb c", "a b\nb c\nc a"], ["1", "3"]),
        ("moves.txt", "tour wazir 2x{n} --count --use=moves.txt", ["a1-a2", "b1-b2"], ["7", "2"]),
    ] {
        let resume = || {
            let report =
                folder.run(&format!("sequence 3 --json --checkpoint {file}.saved -- {command}"));
            let report = report.expect_status(0).json();
            [report["terms"]["3"].clone(), report["evidence"]["count"].clone()]
        };
        folder.write(file, before);
        assert_eq!([resume(), resume()], [[terms[0], "search"], [terms[0], "external"]]);
        folder.write(file, after);
        assert_eq!([resume(), resume()], [[terms[1], "search"], [terms[1], "external"]]);
    }
}

#[test]
fn a_sweep_serves_only_the_boards_that_it_is_about() {
    let folder = Folder::new();
    for (name, length) in [2, 3, 2, 5].into_iter().enumerate() {
        folder.write(&format!("b{name}.txt"), format!("{}\n", "#".repeat(length)).repeat(2));
    }
    let report = folder.run("sequence 0..3 -- tour wazir b{n}.txt --count");
    assert_eq!(report.expect_status(0).stdout, "0 4\n1 8\n2 4\n3 22\n");
}

#[test]
fn a_printed_term_is_in_the_checkpoint() {
    let folder = Folder::new();
    let mut program = command("sequence 1..100000 --checkpoint saved -- tour wazir 2x{n} --count");
    let mut program = program.current_dir(folder.path("")).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(program.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.next();
    program.kill().unwrap();
    program.wait().unwrap();
    let saved: Value = serde_json::from_str(&folder.read("saved")).unwrap();
    for line in first.into_iter().chain(lines) {
        let (n, term) = line.split_once(' ').unwrap();
        assert_eq!(saved["terms"][n], term);
    }
}

#[test]
fn the_flags_of_the_command_hold_for_each_term() {
    let folder = Folder::new();
    for command in ["-q sequence 4..5 -- place queen {n}", "sequence 4..5 -- place queen {n} -q"] {
        let output = folder.run(&format!("{command} --dominate --proof p{{n}}.json"));
        assert_eq!((output.stdout.as_str(), output.stderr.as_str()), ("4 2\n5 3\n", ""));
    }
    folder.run("check p4.json p5.json").expect_status(0);
}
