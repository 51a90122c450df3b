//! `check` on answers and proofs: it accepts what it verified, and nothing else.

use serde_json::{Value, json as value};

use crate::support::{Folder, Output, json, run, run_with_input};

fn check(claim: &Value) -> Output {
    run_with_input("check -", claim.to_string())
}

fn with(claim: &Value, pointer: &str, forged: Value) -> Value {
    let mut claim = claim.clone();
    *claim.pointer_mut(pointer).unwrap_or_else(|| panic!("no {pointer}")) = forged;
    claim
}

#[test]
fn each_kind_of_answer_and_its_proof_are_accepted() {
    let folder = Folder::new();
    for question in [
        "tour knight 5 --from c3",
        "tour zebra 6 --longest",
        "ponder --size 14 --ways 41",
        "kings 2,5,3,1,7,4,6,0 --kings 4",
        "kings 2,5,3,1,7,4,6,0",
        "place queen 6 --pieces 6",
        "place rook 4 --dominate",
    ] {
        let answer = folder.run(&format!("{question} --json --proof proof.json")).expect_status(0);
        assert!(check(&answer.json()).expect_status(0).stdout.starts_with("Accepted."));
        assert_eq!(folder.run("check proof.json --json").expect_status(0).json()["checked"], true);
    }
}

#[test]
fn a_forged_answer_is_rejected() {
    let tour = json("tour knight 6 --closed");
    let ponder = json("ponder --size 14 --ways 41");
    let kings = json("kings tests/data/typed/queens-14-pairs.txt --count");
    let place = json("place queen 6");
    for forged in [
        with(&tour, "/cells/3", tour["cells"][5].clone()),
        with(&tour, "/cells/3", value!([4_000_000_000u32, 0])),
        with(&tour, "/cells/3", value!([-1, 0])),
        with(&tour, "/cells", value!([])),
        with(&tour, "/cells", Value::Null),
        with(&tour, "/question/piece", "zebra".into()),
        with(&tour, "/question/board", "6x7".into()),
        with(&tour, "/answer", "no".into()),
        with(&ponder, "/ways", "48".into()),
        with(&ponder, "/question/ways", "48".into()),
        with(&ponder, "/answer", "no".into()),
        with(&kings, "/count", "42".into()),
        with(&kings, "/answer", "no".into()),
        with(&place, "/size", 7.into()),
        with(&place, "/cells/0", place["cells"][1].clone()),
    ] {
        assert_eq!(check(&forged).expect_error(1, "rejected: ").stdout, "");
    }
}

#[test]
fn a_misspelled_rule_is_not_passed_over() {
    let mut tour = json("tour knight 5");
    tour["question"]["longest"] = false.into();
    check(&tour).expect_status(0);
    tour["question"]["symetry"] = "full".into();
    check(&tour).expect_error(1, "unknown key \"symetry\"");
}

#[test]
fn a_claim_without_evidence_is_never_reported_as_verified() {
    check(&json("tour zebra 8")).expect_error(1, "no proof");
    check(&json("tour knight 5 --count")).expect_error(1, "no certificate");
    let mut bounded = json("tour zebra 6 --longest");
    bounded.as_object_mut().unwrap().remove("optimal");
    let output = check(&bounded);
    assert!(
        output.status == Some(1) || output.stdout.contains("Not checked: the bound"),
        "{output:?}"
    );
    let longest = run_with_input("check - --json", json("tour zebra 6 --longest").to_string());
    assert!(longest.expect_status(0).json()["unchecked"][0].as_str().unwrap().contains("the best"));
}

#[test]
fn unreadable_input_and_later_formats_are_refused_by_name() {
    let tour = json("tour knight 5");
    check(&with(&tour, "/format", 2.into())).expect_error(2, "answer has format 2");
    let proof = run("tour zebra 8 --proof -").json();
    check(&with(&proof, "/format", 7.into())).expect_error(2, "proof has format 7");
    check(&value!({"name": "x"})).expect_error(2, "an answer or a proof");
    run_with_input("check -", &tour.to_string()[..60]).expect_error(2, "cut off");
    run_with_input("check -", "").expect_error(2, "empty");
}

#[test]
fn the_flags_say_what_a_file_must_be_about() {
    let tour = json("tour knight 5").to_string();
    run_with_input("check - --piece 2,1 --board 5x5", &tour).expect_status(0);
    run_with_input("check - --piece zebra", &tour).expect_error(1, "the knight on 5x5");
    run_with_input("check - --board 6", &tour).expect_status(1);
}

#[test]
fn one_bad_claim_among_many_is_found() {
    let lines = run("tour knight 3x4 --all --json").stdout;
    assert!(run_with_input("check -", &lines).expect_status(0).stdout.contains("Accepted 8 of 8"));
    let forged = with(&json("tour knight 5"), "/question/board", "6".into());
    let output = run_with_input("check -", format!("{lines}{forged}\n{lines}")).expect_status(1);
    assert!(
        output.stdout.starts_with("line 9: ") && output.stdout.contains("16 of 17"),
        "{output:?}"
    );

    let folder = Folder::new();
    folder.run("check .").expect_error(2, "no .json");
    folder.write("list.jsonl", &lines);
    folder.run("tour zebra 8 --proof zebra.json").expect_status(0);
    assert!(folder.run("check .").expect_status(0).stdout.contains("Accepted 9 of 9"));
    folder.write("empty.json", "");
    folder.run("check .").expect_status(2);
    folder.write("forged.json", forged.to_string());
    assert_eq!(folder.run("check . --json").expect_status(1).json_lines().len(), 11);
}

#[test]
fn an_outside_checker_accepts_the_pair_of_a_sat_proof() {
    let folder = Folder::new();
    folder
        .run("tour knight 4 --method sat --proof proof.json --lrat direct")
        .expect_error(0, "on trust");
    folder.run("check proof.json --lrat again").expect_status(0);
    let cnf = folder.read("direct.cnf");
    let lines = cnf.lines().filter(|line| !line.starts_with(['c', 'p']));
    let literals = |line: &str| {
        line.split(' ').map(|word| word.parse().unwrap()).filter(|&x| x != 0).collect()
    };
    let clauses: Vec<Vec<i32>> = lines.map(literals).collect();
    assert_eq!(ordeal_lrat::check(&clauses, &folder.read("direct.lrat")), Ok(()));
    assert_eq!(
        (cnf, folder.read("direct.lrat")),
        (folder.read("again.cnf"), folder.read("again.lrat"))
    );
    folder.run("tour knight 5 --lrat none").expect_error(0, "Nothing was written");
    assert!(!folder.path("none.cnf").exists());
}

#[test]
fn the_library_checks_and_tells_as_the_program_does() {
    let mut expected = boardsat::Expectation::default();
    let (stored, proof) = (json("place queen 5").to_string(), run("tour zebra 8 --proof -").stdout);
    for text in ["1 4 7 10\r\n12 9 2 5\r\n3 6 11 8", "2Q1/Q3/3Q/1Q2", &stored, &proof] {
        let as_flags = |text: &str| text.replace("the setting `proof`", "--proof");
        let report = boardsat::check_text(text, &expected).unwrap();
        assert_eq!(as_flags(&report.text()), run_with_input("check -", text).stdout);
        let own: Value = serde_json::from_str(&as_flags(&value!(report).to_string())).unwrap();
        assert_eq!(own, run_with_input("check - --json", text).json());
    }
    let lines = format!("{stored}\n{}\n{proof}", json("tour zebra 8"));
    let outcomes = boardsat::check_each(&lines, &expected).map(|(line, end)| (line, end.is_ok()));
    assert_eq!(Vec::from_iter(outcomes), [(1, true), (2, false), (3, true)]);
    assert!(boardsat::check_text(&lines, &expected).is_err());
    expected.closed = true;
    assert!(matches!(boardsat::check_text(&stored, &expected), Err(boardsat::Error::Input(_))));

    for question in ["tour knight 5", "place queen 5", "kings 1,3,0,2"] {
        let mut answer: boardsat::Answer = serde_json::from_value(json(question)).unwrap();
        let text = boardsat::text(&answer, Default::default()).unwrap();
        let body = |text: &str| text.split("Method: ").next().unwrap().to_string();
        assert_eq!(body(&text), body(&run(question).stdout));
        answer
            .cells
            .iter_mut()
            .chain(&mut answer.ponder.queens)
            .for_each(|cells| cells[0] = cells[1]);
        assert!(boardsat::text(&answer, Default::default()).is_err(), "{question}");
    }
}
