//! What a run that is not settled does to the files of an earlier one.

use crate::support::Folder;

const UNSETTLED: &str = "tour knight 30 --method sat --timeout 0";

#[test]
fn a_run_with_no_proof_renames_that_of_another_question() {
    let folder = Folder::new();
    for name in ["p.json.previous", "p.json.previous-2"] {
        folder.run("tour giraffe 8 --proof p.json").expect_status(0);
        let proof = folder.read("p.json");
        folder.run(&format!("{UNSETTLED} --proof p.json")).expect_error(3, name);
        assert!(!folder.path("p.json").exists());
        assert_eq!(folder.read(name), proof);
    }
    // A "no" of this kind has no certificate, though it is settled.
    folder.run("tour giraffe 8 --proof p.json").expect_status(0);
    folder.run("ponder --size 6 --ways 999 --proof p.json").expect_error(0, "No proof");
    assert!(!folder.path("p.json").exists());
}

#[test]
fn a_proof_of_the_same_question_is_replaced_only_by_one_that_shows_more() {
    let (folder, question) = (Folder::new(), "tour knight 3x7 --closed --longest --proof p.json");
    folder.run(question).expect_status(0);
    let proof = folder.read("p.json");
    folder.run(&format!("{question} --timeout 0")).expect_error(3, "left as it is");
    assert_eq!(folder.read("p.json"), proof);
}

#[test]
fn a_pair_of_files_goes_together() {
    let folder = Folder::new();
    for (flag, extensions) in [("--lrat", ["cnf", "lrat"]), ("--veripb", ["opb", "pbp"])] {
        folder.run(&format!("tour knight 4x5 --closed --method sat {flag} p")).expect_status(0);
        let older = extensions.map(|extension| folder.read(&format!("p.{extension}")));
        folder.run(&format!("tour knight 5 {flag} p")).expect_status(0);
        assert!(!folder.path(&format!("p.{}", extensions[1])).exists());
        assert!(
            extensions.map(|extension| folder.read(&format!("p.{extension}.previous"))) == older
        );
    }
    // An export alone is the user's own.
    folder.run("tour knight 5 --dimacs own.cnf").expect_status(0);
    folder.run("tour knight 5 --lrat own").expect_status(0);
    assert!(folder.path("own.cnf").exists());
}

#[test]
fn a_theorem_that_shows_nothing_is_no_certificate() {
    let (folder, theorem) = (Folder::new(), "theorem knight --closed --rows 3 --proof t.json");
    folder.run(&format!("{theorem} --timeout 0")).expect_error(3, "No proof was written");
    assert!(!folder.path("t.json").exists());
    folder.run(theorem).expect_status(0);
    let whole = folder.read("t.json");
    folder.run(&format!("{theorem} --timeout 0")).expect_error(3, "left as it is");
    assert_eq!(folder.read("t.json"), whole);
    folder.run("theorem zebra --timeout 0 --proof t.json").expect_status(3);
    assert_eq!(folder.read("t.json.previous"), whole);

    let empty = "tests/frozen/c1d302e/runs/empty-theorem.json";
    for files in [empty.to_string(), format!("{empty} {empty}")] {
        crate::support::run(&format!("check {files}")).expect_status(1);
    }
}

#[test]
fn a_survey_leaves_the_proofs_of_another_alone() {
    let folder = Folder::new();
    let survey = |what: &str| folder.run(&format!("survey {what} --rows 3 --proof all"));
    survey("knight --cols 4").expect_status(0);
    let proof = folder.read("all/3x4-open.json");
    for other in ["zebra --cols 3..4", "knight --cols 3..4 --wrap both"] {
        survey(other).expect_error(2, "another folder");
    }
    assert_eq!(folder.read("all/3x4-open.json"), proof);
    assert!(!folder.path("all/3x3-open.json").exists());
    survey("knight --cols 3..4").expect_status(0);
}

#[test]
fn what_cannot_be_done_is_refused_before_the_search() {
    let folder = Folder::new();
    // A search would start this solver.
    folder.write("solver.sh", "touch searched");
    for (question, cause) in [
        ("solve puzzles/induced-path.toml --veripb v", "rules"),
        ("solve puzzles/ponder-2014-12.toml --veripb v", "two stages"),
        ("solve puzzles/ponder-2014-12.toml --random", "--random"),
        ("ponder --size 8 --veripb v", "--veripb"),
        ("tour knight 5 --length 1.. --veripb v", "one cell"),
        ("tour knight 5 --random --directed --distinct", "--directed"),
        ("place queen 6 --count --checkpoint c", "cannot be split"),
        ("place queen 6 --fen --svg -", "standard output"),
    ] {
        let root = crate::support::repository("puzzles/");
        let question = question.replace("puzzles/", &format!("'{}'/", root.display()));
        let refused = folder.run(&format!("{question} --method sat --external 'sh solver.sh'"));
        assert_eq!(refused.expect_error(2, cause).stdout, "");
        assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1, "{question}");
    }
}
