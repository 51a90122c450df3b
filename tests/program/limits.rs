//! Limits hold in every phase, and no output costs an input.

use std::process::Command;

use crate::support::{Folder, Output, finish, repository};

/// Runs the program in the folder, with 1 GB of addresses.
fn capped(folder: &Folder, arguments: &str) -> Output {
    let line = format!("ulimit -v 1000000; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_boardsat")]).current_dir(folder.path(""));
    let output = finish(&mut shell, &[]);
    assert!(!output.stderr.contains("allocation"), "{output:?}");
    output
}

#[test]
fn the_time_limit_ends_a_read_that_would_never_finish() {
    use std::process::Stdio;
    for question in ["solve -", "tour --graph -", "place queen 8 --fixed -", "kings -"] {
        let mut command = crate::support::command(&format!("{question} --timeout 0"));
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let _open = child.stdin.take();
        assert_eq!(child.wait().unwrap().code(), Some(3), "{question}");
    }
}

#[test]
fn what_does_not_fit_is_unknown() {
    let folder = Folder::new();
    for question in [
        "tour queen 20 --uncrossed --memory 30M",
        "place knight 1200",
        "place queen 300 --dominate --memory 20M",
    ] {
        let answer = capped(&folder, &format!("{question} --json")).expect_status(3).json();
        assert!(answer["reason"]["text"].as_str().unwrap().contains("memory limit"), "{answer}");
    }
}

#[test]
fn a_short_proof_about_a_huge_board_is_neither_accepted_nor_rejected() {
    let folder = Folder::new();
    for (question, side) in
        [("tour knight 4", "5000x5000"), ("place knight 2 --pieces 5", "3000x3000")]
    {
        let proof = folder.run(&format!("{question} --proof -")).expect_status(0).stdout;
        folder.write("proof.json", proof.replace("4x4", side).replace("2x2", side));
        capped(&folder, "check proof.json").expect_error(3, "memory limit");
        capped(&folder, "check proof.json proof.json").expect_status(3);
    }
}

#[test]
fn a_short_path_on_a_large_board_counts_what_it_misses() {
    let folder = Folder::new();
    folder.write("path.txt", "(0,0) (1499,1499)");
    let output = capped(&folder, "check path.txt").expect_status(0);
    assert!(output.stdout.contains("Cells missed (1124998)"), "{output:?}");
}

#[test]
fn no_output_replaces_an_input() {
    let folder = Folder::new();
    let puzzle = std::fs::read_to_string(repository("puzzles/ponder-2023-02-kings.toml")).unwrap();
    for (text, arguments) in [
        (&puzzle[..], "solve input --svg input"),
        (&puzzle, "solve input --proof ./input"),
        (&puzzle, "solve - --dimacs input < input"),
        ("###\n#.#\n###\n", "tour knight input --svg link"),
        ("a1 b3 c1", "check input --svg input"),
        ("b1", "place queen 4 --fixed input --count --checkpoint input"),
    ] {
        folder.write("input", text);
        std::os::unix::fs::symlink("input", folder.path("link")).ok();
        capped(&folder, arguments).expect_error(2, "also read");
        assert_eq!(folder.read("input"), text);
    }
}

#[test]
#[ignore = "needs Python"]
fn large_questions_of_every_kind_keep_their_memory_limit() {
    let mut sweep = Command::new(repository("scripts/check_limits.py"));
    sweep.args([env!("CARGO_BIN_EXE_boardsat"), "--no-clock", "--questions", "24"]);
    assert!(finish(&mut sweep, &[]).expect_status(0).stdout.contains("24 of 24"));
}
