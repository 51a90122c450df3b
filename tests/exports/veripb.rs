//! Proofs in the hands of VeriPB.

use boardsat::Encoding;

use super::questions::{folder, questions, shell};
use crate::support::{Folder, repository};

/// Among them, those whose own proofs rest on more than the question's constraints.
const QUESTIONS: [&str; 11] = [
    "tour giraffe 8",
    "tour zebra 6 --closed --longest",
    "tour knight 8 --closed --symmetry quarter-turn",
    "tour knight 6 --closed --symmetry left-right",
    "tour knight 5 --closed --longest --symmetry half-turn",
    "tour knight 4 --longest --reach 16",
    "tour wazir 3 --longest --clues clues.txt",
    "place queen 6 --attacks-at-most 1",
    "place king 4 --reach 5",
    "place king 4 --reach 9",
    "place king 5 --dominate --reach 2",
];

/// Whether the question has a "no" or a bound. VeriPB must then accept its proof.
fn is_verified(folder: &Folder, question: &str) -> bool {
    let answer = folder.run(&format!("{question} --veripb p --json")).expect_status(0).json();
    if answer["answer"] == "yes" && answer["optimal"].is_null() {
        return false;
    }
    let checked = shell(folder, "veripb p.opb p.pbp && rm p.pbp");
    assert!(checked.stdout.contains("s VERIFIED"), "{question}: {checked:?}");
    true
}

#[test]
fn the_formula_is_the_plain_question() {
    let folder = folder();
    folder.write("clues.txt", "b2=2 c1=4");
    for question in QUESTIONS {
        folder.run(&format!("{question} --veripb p")).expect_status(0);
        let constraints = |text: &str| -> Vec<String> {
            text.lines().filter(|line| !line.starts_with('*')).map(String::from).collect()
        };
        let plain = folder.run(&format!("{question} --opb -")).stdout;
        assert!(constraints(&folder.read("p.opb")) == constraints(&plain), "{question}");
        assert!(folder.read("p.pbp").ends_with("end pseudo-Boolean proof;\n"));
    }
    folder.run("tour knight 5 --veripb yes").expect_error(0, "No proof was written");
}

#[test]
#[ignore = "needs veripb"]
fn it_accepts_proofs_from_the_plain_question() {
    let folder = folder();
    folder.write("clues.txt", "b2=2 c1=4");
    assert!(QUESTIONS.iter().all(|question| is_verified(&folder, question)));
}

#[test]
#[ignore = "needs veripb"]
fn it_accepts_a_sample_of_the_known_refutations() {
    let table = std::fs::read_to_string(repository("tests/data/tour-existence.tsv")).unwrap();
    let folder = folder();
    for row in table.lines().filter(|row| row.ends_with("\tno")).step_by(25) {
        let [piece, board, squares, kind, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let closed = if kind == "closed" { "--closed" } else { "" };
        assert!(is_verified(
            &folder,
            &format!("tour {piece} {board} --squares {squares} {closed}")
        ));
    }
    folder.write("2008.toml", std::fs::read(repository("puzzles/ponder-2008-08.toml")).unwrap());
    for question in [
        "tour giraffe 11",
        "tour zebra 8 --closed --longest",
        "place knight 8 --dominate",
        "solve 2008.toml",
        "kings 2,5,3,1,7,4,6,0 --kings 20",
    ] {
        assert!(is_verified(&folder, question));
    }
}

#[test]
#[ignore = "needs veripb"]
fn it_accepts_random_proofs_by_each_method_and_encoding() {
    let (folder, mut verified) = (folder(), 0);
    for (round, question) in questions(7, 100).iter().enumerate() {
        for method in
            [String::new(), format!("--method sat --encoding {}", Encoding::ALL[round % 5])]
        {
            verified += usize::from(is_verified(&folder, &format!("{question} {method}")));
        }
    }
    assert!(verified > 100, "{verified}");
}

#[test]
#[ignore = "needs veripb"]
fn it_rejects_a_changed_weight_or_bound() {
    let folder = folder();
    for (question, from, to) in
        [("tour knight 7 --closed", " +", " 5 * +"), ("place king 6", "BOUNDS -9", "BOUNDS -8")]
    {
        folder.run(&format!("{question} --veripb p")).expect_status(0);
        shell(&folder, "veripb p.opb p.pbp").expect_status(0);
        folder.write("p.pbp", folder.read("p.pbp").replacen(from, to, 1));
        assert_ne!(shell(&folder, "veripb p.opb p.pbp").status, Some(0), "{question}");
    }
}
